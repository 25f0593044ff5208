//! `nearmiss completions`.

use clap::Command;
use clap_complete::Shell;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub(crate) fn completions(arguments: &Arguments, grammar: &Command) -> Outcome {
    // The generators would offer hidden commands too.
    let shown = grammar.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut grammar =
        Command::new("nearmiss").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut grammar, "nearmiss", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
