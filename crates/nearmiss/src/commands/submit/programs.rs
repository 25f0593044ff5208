//! The programs that the jobs run. They are copies, so that building again while the jobs wait
//! changes nothing.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use nearmiss_core::Registry;
use nearmiss_plugin::{PREFIX, Package, Program, own_code};

fn file_of(backend: &str) -> Option<PathBuf> {
    Program::find(backend)?.command.pop().map(PathBuf::from)
}

/// Copies the running program to `to`, and the peers beside it, where it looks first.
pub(super) fn copy(to: &Path, registry: &Registry) -> io::Result<()> {
    match Package::current() {
        Some(package) => copy_module(package, to)?,
        None => copy_whole(&own_code()?, to)?,
    }
    for peer in registry.absent() {
        let beside =
            to.with_file_name(format!("{PREFIX}{}{}", peer.about.name, env::consts::EXE_SUFFIX));
        match file_of(peer.about.name) {
            Some(file) => copy_whole(&file, &beside)?,
            None => _ = fs::remove_file(beside),
        }
    }
    Ok(())
}

/// From the Python package, `to` is a script that starts a copy of its module.
fn copy_module(package: &Package, to: &Path) -> io::Result<()> {
    let module = to.with_extension("so");
    copy_whole(&package.module, &module)?;
    let words = package.command(&module, &to.with_file_name(""));
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    let command = shlex::try_join(words.iter().map(|word| &**word)).map_err(io::Error::other)?;
    super::scripts::write(to, &format!("#!/bin/sh\nexec {command} \"$@\"\n"))
}

fn copy_whole(from: &Path, to: &Path) -> io::Result<()> {
    let partial = to.with_added_extension("partial");
    fs::copy(from, &partial).and_then(|_| fs::rename(&partial, to))
}

/// The folders of the other installed plug-ins. Those stay where they are, since they may need
/// files beside them.
pub(super) fn plugin_folders(registry: &Registry) -> Vec<PathBuf> {
    let others = Program::installed()
        .into_iter()
        .filter(|name| registry.absent().iter().all(|it| it.about.name != name));
    let mut folders: Vec<PathBuf> =
        others.filter_map(|name| Some(file_of(&name)?.parent()?.to_owned())).collect();
    folders.sort();
    folders.dedup();
    folders
}
