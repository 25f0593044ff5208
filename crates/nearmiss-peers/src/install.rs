//! Building the peers that are plug-ins.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use nearmiss_plugin::{PREFIX, kits};

type Failure = Box<dyn Error>;

/// A header that both C++ plug-ins include.
const SHARED: (&str, &str) = ("meshes.hpp", include_str!("../plugins/meshes.hpp"));
const COAL_CONVEX: (&str, &str) = ("coal_convex.hpp", include_str!("../plugins/coal_convex.hpp"));

/// Eigen's types must stay aligned as the installed library has them.
const NATIVE: [&str; 4] = [
    "-march=native",
    "-DNEARMISS_NATIVE",
    "-DEIGEN_MAX_ALIGN_BYTES=16",
    "-DEIGEN_MAX_STATIC_ALIGN_BYTES=16",
];

/// Builds a peer's plug-in into `folder`, and gives its path. `None` if its library is not found.
///
/// A C++ library is looked for by `pkg-config`, in the active conda environment too, and compiled
/// by `CXX`. A Python package is looked for by `PYTHON`, or else `python3`. With `native`, FCL's
/// own code is compiled too, for this processor.
pub fn install(peer: &str, folder: &Path, native: bool) -> Result<Option<PathBuf>, Failure> {
    let unwritable =
        |error| format!("{}: {error}; choose a folder on PATH with --into", folder.display());
    // Made beside its place and then moved there, so that no run finds half a program.
    let work = fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempdir_in(folder))
        .map_err(unwritable)?;
    let made = work.path().join("program");
    let is_found = match peer {
        "fcl" => compile(
            peer,
            include_str!("../plugins/fcl.cpp"),
            if native { &NATIVE } else { &[] },
            &made,
        )?,
        "coal" => compile(peer, include_str!("../plugins/coal.cpp"), &[], &made)?,
        "libccd" => compile("ccd", include_str!("../plugins/libccd.cpp"), &[], &made)?,
        "tight-inclusion" => script("ipctk", include_str!("../plugins/tight_inclusion.py"), &made)?,
        _ => false,
    };
    let program = folder.join(format!("{PREFIX}{peer}"));
    Ok(is_found.then(|| fs::rename(made, &program).map(|()| program)).transpose()?)
}

/// The output of a command that succeeds.
fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The system's library comes before conda's, so that the one is never compiled with the other's
/// headers.
fn package(library: &str, options: &[&str]) -> Option<String> {
    let ask = || {
        let mut command = Command::new("pkg-config");
        command.args(options).arg(library);
        command
    };
    output(&mut ask()).or_else(|| {
        let prefix = PathBuf::from(env::var_os("CONDA_PREFIX")?);
        let path =
            env::join_paths(["lib/pkgconfig", "share/pkgconfig"].map(|part| prefix.join(part)))
                .ok()?;
        output(ask().env("PKG_CONFIG_PATH", path))
    })
}

fn compile(library: &str, source: &str, options: &[&str], program: &Path) -> Result<bool, Failure> {
    let Some(flags) = package(library, &["--cflags", "--libs"]) else { return Ok(false) };
    for (name, text) in [kits::CPP, SHARED, COAL_CONVEX, ("plugin.cpp", source)] {
        fs::write(program.with_file_name(name), text)?;
    }
    let compiler = env::var("CXX").unwrap_or_else(|_| "c++".into());
    let mut command = Command::new(&compiler);
    command
        .arg(program.with_file_name("plugin.cpp"))
        .arg("-o")
        .arg(program)
        .args(shlex::split(&flags).unwrap_or_default());
    // After the library's flags, which may name an older standard.
    command.args(["-std=c++17", "-O3", "-DNDEBUG"]).args(options);
    command.args(
        package(library, &["--variable=libdir"]).map(|folder| format!("-Wl,-rpath,{folder}")),
    );
    let ended = command
        .output()
        .map_err(|error| format!("{compiler}: {error}; install a C++ compiler, or set CXX"))?;
    if !ended.status.success() {
        let errors = String::from_utf8_lossy(&ended.stderr);
        let first: Vec<&str> =
            errors.lines().filter(|line| line.contains("error")).take(5).collect();
        return Err(format!("{compiler} failed ({}):\n{}", ended.status, first.join("\n")).into());
    }
    Ok(true)
}

/// Writes one file that holds the module and the plug-in, and starts the Python that has the
/// package.
fn script(package: &str, source: &str, program: &Path) -> Result<bool, Failure> {
    let mut python =
        Command::new(env::var_os("PYTHON").unwrap_or_else(|| nearmiss_plugin::python().into()));
    let Some(python) =
        output(python.args(["-c", &format!("import sys, {package}; print(sys.executable)")]))
    else {
        return Ok(false);
    };
    let own: Vec<&str> =
        source.lines().filter(|line| !line.starts_with("from nearmiss_plugin ")).collect();
    // A shell reads the second line as a command and Python as a string. A shebang could hold no
    // path with a blank.
    let start = format!("#!/bin/sh\n\'\'\'exec\' {} \"$0\"\n\'\'\'", shlex::try_quote(&python)?);
    fs::write(program, format!("{start}\n{}\n{}\n", kits::PYTHON.1, own.join("\n")))?;
    #[cfg(unix)]
    fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(true)
}
