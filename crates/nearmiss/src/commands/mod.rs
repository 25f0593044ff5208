//! A module for each command.

pub(crate) mod check;
pub(crate) mod claims;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod export;
pub(crate) mod init;
pub(crate) mod inspect;
mod inspect_robot;
mod job;
pub(crate) mod list;
pub(crate) mod merge;
pub(crate) mod peers;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod reproduce;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod submit;
pub(crate) mod tune;

use std::error::Error;
use std::io::{self, Write};

use nearmiss_results::Results;

/// How a command ended, if its input was good.
pub(crate) enum Ending {
    Done,
    TrialsFailed,
}

impl Ending {
    fn of(results: &Results) -> Self {
        let failed =
            results.trials.iter().any(|row| row.status.is_failure() || row.guarantee_broken);
        if failed { Self::TrialsFailed } else { Self::Done }
    }
}

type Outcome = Result<Ending, Box<dyn Error>>;

/// Prints a text and a newline. A reader that has stopped listening, as `head` does, is no error.
fn print(text: &str) -> Outcome {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output: {error}").into())
        }
        _ => Ok(Ending::Done),
    }
}
