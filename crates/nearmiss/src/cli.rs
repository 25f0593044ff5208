//! The command line's grammar, and its exit status.

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use nearmiss_core::Registry;
use nearmiss_runner::WORKER_COMMAND;

use crate::commands::{
    Ending, check, claims, compare, completions, export, init, inspect, list, merge, peers, replay,
    report, reproduce, run, schema, submit, tune,
};

/// Compares collision-detection algorithms for accuracy and speed, against an exact oracle.
#[derive(Parser)]
#[command(name = "nearmiss", version)]
#[command(
    after_help = "Exit status: 0 done, 1 a trial failed or broke its guarantee, 2 bad input, 130 stopped."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an experiment, and write its results and report
    Run(run::Arguments),
    /// Search for the fastest backend and parameters that meet an experiment's `require`
    Tune(tune::Arguments),
    /// Send an experiment's shards to Slurm, with a job that merges them
    Submit(submit::Arguments),
    /// Join the shards of an experiment, and write their report
    Merge(merge::Arguments),
    /// Compare the times and the answers of two runs
    Compare(compare::Arguments),
    /// Run a stored experiment again, and say whether its answers and its ranking hold
    Reproduce(reproduce::Arguments),
    /// Write a run's poses or other samples as a table: all of a scene's, or a trial's wrong ones
    Export(export::Arguments),
    /// Draw a run's report again from its stored results, with figures and tables for a paper
    Report(report::Arguments),
    /// Judge the claims of one or more runs, and write their verdicts on one page
    Claims(claims::Arguments),
    /// Test a backend or a plug-in on hard cases with known answers
    Check(check::Arguments),
    /// Run one sample of a run again, and shrink a wrong answer to a small experiment
    Replay(replay::Arguments),
    /// Build the plug-ins of FCL, Coal, libccd and Tight-Inclusion, where their libraries are present
    Peers(peers::Arguments),
    /// Describe a mesh file or a URDF
    Inspect(inspect::Arguments),
    /// List the backends with their queries, guarantees and parameters
    List(list::Arguments),
    /// Write a commented experiment to start from, and the schema for editors
    Init(init::Arguments),
    /// Print the JSON Schema of experiment files, for editors
    Schema(schema::Arguments),
    /// Print a script that lets a shell complete commands and options
    Completions(completions::Arguments),
    #[command(name = WORKER_COMMAND, hide = true)]
    Worker,
}

pub(crate) fn main(registry: &Registry, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let ending = match Cli::parse_from(arguments).command {
        Command::Run(arguments) => run::run(&arguments, registry),
        Command::Tune(arguments) => tune::tune(&arguments, registry),
        Command::Reproduce(arguments) => reproduce::reproduce(&arguments, registry),
        Command::Export(arguments) => export::export(&arguments, registry),
        Command::Submit(arguments) => submit::submit(&arguments, registry),
        Command::Merge(arguments) => merge::merge(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Report(arguments) => report::report(&arguments),
        Command::Claims(arguments) => claims::claims(&arguments),
        Command::Check(arguments) => check::check(&arguments, registry),
        Command::Replay(arguments) => replay::replay(&arguments, registry),
        Command::Peers(arguments) => peers::peers(&arguments, registry),
        Command::Inspect(arguments) => inspect::inspect(&arguments),
        Command::List(arguments) => list::list(&arguments, registry),
        Command::Init(arguments) => init::init(&arguments, registry),
        Command::Schema(arguments) => schema::schema(&arguments, registry),
        Command::Completions(arguments) => completions::completions(&arguments, &Cli::command()),
        Command::Worker => {
            nearmiss_runner::serve(registry).map(|()| Ending::Done).map_err(Into::into)
        }
    };
    match ending {
        Ok(Ending::Done) => 0,
        Ok(Ending::TrialsFailed) => 1,
        Err(error) => {
            nearmiss_results::tell(format!("error: {error}"));
            2
        }
    }
}
