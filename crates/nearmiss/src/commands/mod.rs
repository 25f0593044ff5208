//! A module for each command.

pub(crate) mod inspect;
pub(crate) mod list;
pub(crate) mod report;
pub(crate) mod run;

use std::error::Error;
use std::io::{self, Write};

/// How a command ended, if its input was good.
pub(crate) enum Ending {
    Done,
    TrialsFailed,
}

type Outcome = Result<Ending, Box<dyn Error>>;

/// Prints a text and a newline. A reader that has stopped listening, as `head` does, is no error.
fn print(text: &str) -> Outcome {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("standard output: {error}").into()),
        _ => Ok(Ending::Done),
    }
}
