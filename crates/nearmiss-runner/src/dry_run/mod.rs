//! What a run would do, and how long it would take. Nothing is written.

mod pilot;

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use nearmiss_plugin::{Obstacle, Plugin, Program};

use crate::error::RunError;
use crate::run::RunOptions;
use crate::store::{self, Reuse};
use crate::worker::Failure;
use nearmiss_experiment::Task;
use nearmiss_experiment::{InputError, Plan};

/// The trials of a plan, and which of them a folder lacks.
pub struct DryRun<'a> {
    plan: &'a Plan<'a>,
    pending: Vec<&'a Task<'a>>,
}

impl<'a> DryRun<'a> {
    /// Fails where a run would refuse the folder.
    pub fn new(
        plan: &'a Plan<'a>,
        folder: &Path,
        reuse: Reuse,
        options: &RunOptions,
    ) -> Result<Self, RunError> {
        // What a plug-in has stored cannot be checked without starting it.
        if plan.tasks.iter().any(|task| task.trial.obstacle() == Some(&Obstacle::NotStarted)) {
            return Ok(Self {
                plan,
                pending: plan.tasks.iter().filter(|task| task.ours).collect(),
            });
        }
        Ok(Self { plan, pending: store::preview(folder, plan, reuse, options.retry_failed)? })
    }

    /// A line for each trial of this shard, one that counts them, and one for each program that the
    /// run starts.
    pub fn listing(&self) -> String {
        let pending: HashSet<usize> = self.pending.iter().map(|task| task.position).collect();
        let line = |task: &Task| {
            let note = match task.trial.obstacle() {
                _ if !pending.contains(&task.position) => " (done)",
                Some(Obstacle::NotStarted) => " (not checked)",
                Some(Obstacle::Broken(_) | Obstacle::Hung(_)) => " (will fail)",
                _ if task.trial.supported => "",
                _ => " (unsupported)",
            };
            format!(
                "{:<24}  {}  {}  {}{note}",
                task.id, task.scene.name, task.query, task.trial.label
            )
        };
        let mut lines: Vec<String> =
            self.plan.tasks.iter().filter(|task| task.ours).map(line).collect();
        let (ours, manifest) = (lines.len(), &self.plan.manifest);
        let mut total =
            format!("{}: {ours} trial{}", manifest.name, if ours == 1 { "" } else { "s" });
        total.extend(
            manifest.shard.map(|[index, count]| {
                format!(" of {}, in shard {index}/{count}", self.plan.trials())
            }),
        );
        total.extend(
            (pending.len() < ours)
                .then(|| format!("; {} done, {} to run", ours - pending.len(), pending.len())),
        );
        lines.push(total);
        lines.extend(
            self.plan.experiment.available.plugins.iter().map(|plugin| program_line(plugin)),
        );
        lines.iter().map(|line| line.replace(char::is_control, " ")).collect::<Vec<_>>().join("\n")
    }

    /// Makes a few samples of every scene, which finds any that cannot be made, and tries trials on
    /// them for about `budget`. Gives a sentence on how long the run would take here.
    pub fn estimate(&self, budget: Duration) -> Result<String, InputError> {
        let estimate = pilot::estimate(self.plan, &self.pending, budget)?;
        let bound = if estimate.cut_short > 0 { "at least" } else { "about" };
        let mut sentence = format!(
            "Estimated time: {bound} {}, from a pilot of {} trials on a few samples each.",
            spelled(estimate.seconds),
            estimate.tried
        );
        if estimate.cut_short > 0 {
            sentence += &format!(
                " {} did not end in their share of it; a longer --pilot tells more.",
                estimate.cut_short
            );
        }
        for failure in estimate.failures.iter().take(5) {
            sentence +=
                &format!("\nFailed in the pilot: {}", failure.replace(char::is_control, " "));
        }
        Ok(sentence)
    }
}

fn program_line(Plugin { name, program, description, .. }: &Plugin) -> String {
    let command = program.as_ref().map(|Program { command, folder }| {
        let words = shlex::try_join(command.iter().map(String::as_str))
            .unwrap_or_else(|_| command.join(" "));
        let place = if folder.as_os_str().is_empty() {
            String::new()
        } else {
            format!(" in {}", folder.display())
        };
        format!("`{name}` runs the command `{words}`{place}.")
    });
    let remark = match description {
        Ok(_) => String::new(),
        Err(Obstacle::NotStarted) => {
            " It was not started; add --start-plugins to check its parameters and its time.".into()
        }
        Err(obstacle) => format!(" {}.", Failure::of_plugin(name, obstacle).message),
    };
    (command.unwrap_or_default() + &remark).trim().into()
}

fn spelled(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("{:.0} s", seconds.max(1.0)),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} hours", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}
