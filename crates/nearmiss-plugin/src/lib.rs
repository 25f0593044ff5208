//! A program as a backend. `docs/reference/protocol.md` specifies what the two sides say to each
//! other.
//!
//! A [`Program`] is asked once for its description, which makes a [`Plugin`]. That is plain data,
//! so a worker can be sent one, and registers it without asking again.

mod backend;
mod description;
pub mod kits;
mod loaded;
mod own;
mod process;
mod program;
mod supervised;

use std::path::PathBuf;
use std::time::Duration;

use nearmiss_core::{About, Registry};
use serde::{Deserialize, Serialize};

pub use backend::Fault;
pub use description::Description;
pub use own::{Package, own_code, own_command, own_folder, python};
pub use program::{PREFIX, Program};
pub use supervised::{Supervised, Tail, with_output};

/// The newest version of the protocol. Every earlier one is spoken too.
pub const PROTOCOL: u32 = 2;

/// How long a program may take to describe itself.
const PATIENCE: Duration = Duration::from_secs(30);

/// A backend that is a program, with all that is known of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plugin {
    /// What an experiment calls it.
    pub name: String,
    /// How it is started. `None` if it is not installed.
    pub program: Option<Program>,
    /// What it says of itself, or why that is not known.
    pub description: Result<Description, Obstacle>,
    /// A hash of the command, the files that it names, and the version that it declares.
    pub code: String,
    /// The file in which its processes list the files that they load, if that is wanted.
    pub loaded: Option<PathBuf>,
}

/// Why a plug-in cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// With how to install it.
    NotInstalled(String),
    /// With what it did in the place of describing itself.
    Broken(String),
    /// With its last output.
    Hung(String),
    /// Nobody has allowed it to run.
    NotStarted,
}

impl Plugin {
    /// Starts the program, and asks what it is. It gets `timeout` for that, and never over half a
    /// minute.
    pub fn describe(name: &str, program: Program, timeout: Duration, registry: &Registry) -> Self {
        let description = description::ask(&program, registry, timeout.min(PATIENCE));
        let code = program.hash(description.as_ref().map_or("", |it| &it.version));
        Self { name: name.into(), program: Some(program), description, code, loaded: None }
    }

    /// One that is not asked.
    pub fn unavailable(name: &str, program: Option<Program>, obstacle: Obstacle) -> Self {
        Self {
            name: name.into(),
            program,
            description: Err(obstacle),
            code: String::new(),
            loaded: None,
        }
    }

    /// Makes it a backend of the registry. Without a description it claims every query, and takes
    /// any value for each of `given`, so that an experiment which names it still has all its rows.
    pub fn register(&self, registry: &mut Registry, given: &[String]) {
        let known = registry
            .absent()
            .iter()
            .map(|absent| absent.about)
            .find(|about| about.name == self.name);
        let unknown = || About::new(backend::lasting(&self.name), nearmiss_core::Family::Other, "");
        backend::register(self, known.unwrap_or_else(unknown), given, Vec::new(), registry);
    }
}

/// For the fuzzer: registers a plug-in that prints `transcript`, whatever it is asked. It serves one
/// build, and no program is started.
#[doc(hidden)]
pub fn register_transcript(
    name: &'static str,
    transcript: &[u8],
    registry: &mut Registry,
) -> Result<(), String> {
    let mut process = process::Process::of_transcript(transcript);
    let description = Ok(description::parse(&process.greet()?, registry)?);
    let program = Some(Program { command: vec![String::new()], folder: PathBuf::new() });
    let plugin = Plugin { description, ..Plugin::unavailable(name, program, Obstacle::NotStarted) };
    let about = About::new(name, nearmiss_core::Family::Other, "");
    backend::register(&plugin, about, &[], vec![process], registry);
    Ok(())
}
