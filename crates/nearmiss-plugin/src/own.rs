//! The running program: a binary, or the module of the Python package in its interpreter.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

/// Loads the module from its file, so that a start imports no package, and a copy of that file
/// serves as well.
const START: &str = "import sys; from importlib import machinery; _, file, *rest = sys.argv; \
    loader = machinery.ExtensionFileLoader('_native', file); \
    module = loader.create_module(machinery.ModuleSpec('_native', loader, origin=file)); \
    loader.exec_module(module); sys.exit(module.command(file, rest[0], rest[1:]))";

static PACKAGE: OnceLock<Package> = OnceLock::new();

/// Where the Python package is installed.
#[derive(Debug)]
pub struct Package {
    /// Its interpreter.
    pub python: PathBuf,
    /// Its extension module.
    pub module: PathBuf,
    /// The folder of its `nearmiss` command.
    pub scripts: PathBuf,
}

impl Package {
    /// Says that the program runs from it.
    pub fn enter(self) {
        _ = PACKAGE.set(self);
    }

    /// `None` in a binary.
    pub fn current() -> Option<&'static Self> {
        PACKAGE.get()
    }

    /// The command that starts a copy of the module, as if it were a program in this folder.
    pub fn command(&self, module: &Path, folder: &Path) -> Vec<OsString> {
        let options = ["-I", "-S", "-c", START].map(OsString::from);
        [vec![self.python.clone().into()], options.into(), vec![module.into(), folder.into()]]
            .concat()
    }
}

/// The file that holds the running code. For a binary on Linux this names the running image even
/// after a rebuild has replaced the file, so that all trials of a run use the same code.
pub fn own_code() -> io::Result<PathBuf> {
    let image = Path::new("/proc/self/exe");
    match Package::current() {
        Some(package) => Ok(package.module.clone()),
        None if cfg!(target_os = "linux") && image.exists() => Ok(image.to_owned()),
        None => env::current_exe(),
    }
}

/// The program and the first arguments that start it again.
pub fn own_command() -> io::Result<Vec<OsString>> {
    match Package::current() {
        Some(package) => Ok(package.command(&package.module, &package.scripts)),
        None => Ok(vec![own_code()?.into()]),
    }
}

/// The folder in which it is installed.
pub fn own_folder() -> io::Result<PathBuf> {
    match Package::current() {
        Some(package) => Ok(package.scripts.clone()),
        None => env::current_exe().map(|program| program.with_file_name("")),
    }
}

/// What `python3` stands for: the package's interpreter, which has the module for plug-ins, or else
/// the one on `PATH`.
pub fn python() -> &'static Path {
    Package::current().map_or(Path::new("python3"), |package| &package.python)
}
