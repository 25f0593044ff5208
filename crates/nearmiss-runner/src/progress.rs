//! Progress bars. They are drawn only when told of a step, so never while a clock runs.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

const STAGE: &str = "[{bar:30}] {wide_msg}";
/// How often a log hears of a stage that goes on.
const LOG_EVERY: Duration = Duration::from_secs(5);

pub(crate) struct Progress {
    trials: ProgressBar,
    stage: ProgressBar,
    /// Whether a log gets a line for each stage.
    logs: bool,
    /// The lines that it has got since the stage began.
    reminders: AtomicU32,
}

impl Progress {
    pub(crate) fn new(trials: usize) -> Self {
        let bars = MultiProgress::new();
        let bar = |length: usize, template: &str| {
            bars.add(ProgressBar::new(length as u64).with_style(style(template)))
        };
        Self {
            trials: bar(trials, "[{bar:30}] {pos}/{len} trials, {elapsed}"),
            stage: bar(1, STAGE),
            logs: !std::io::stderr().is_terminal(),
            reminders: AtomicU32::new(0),
        }
    }

    /// For work that has stages and no trials. A log hears nothing of it.
    pub(crate) fn of_stages() -> Self {
        Self {
            trials: ProgressBar::hidden(),
            stage: ProgressBar::new(1).with_style(style(STAGE)),
            logs: false,
            reminders: AtomicU32::new(0),
        }
    }

    pub(crate) fn stage(&self, name: String, steps: usize) {
        if self.logs {
            let (done, all) = (self.trials.position(), self.trials.length().unwrap_or_default());
            log(&format!("[{done}/{all}] {name}"));
        }
        self.stage.set_length(steps as u64);
        self.quiet_stage(name);
    }

    /// A stage that is worth no line in a log.
    pub(crate) fn quiet_stage(&self, name: String) {
        self.stage.reset();
        self.reminders.store(0, Ordering::Relaxed);
        self.stage.set_message(name.replace(char::is_control, " "));
        self.trials.tick();
        self.stage.force_draw();
    }

    pub(crate) fn warn(&self, text: &str) {
        self.trials.suspend(|| log(&format!("warning: {text}")));
    }

    pub(crate) fn step(&self) {
        // Repeats may go on beyond those that were planned.
        self.stage.set_length(self.stage.length().unwrap_or(0).max(self.stage.position() + 1));
        self.stage.inc(1);
        self.trials.tick();
    }

    /// Shows that a stage without a running clock goes on, with the steps that it has made if that
    /// is news.
    pub(crate) fn waiting(&self, steps: Option<usize>) {
        self.stage.set_position(steps.map_or(self.stage.position(), |steps| steps as u64));
        self.trials.tick();
        // Ever more seldom, so that a long stage fills no log.
        let (elapsed, reminders) = (self.stage.elapsed(), self.reminders.load(Ordering::Relaxed));
        if self.logs && elapsed > LOG_EVERY * (reminders + 1).pow(2) {
            self.reminders.store(reminders + 1, Ordering::Relaxed);
            let (name, done, all) = (
                self.stage.message(),
                self.stage.position(),
                self.stage.length().unwrap_or_default(),
            );
            log(&format!("{name}: {done} of {all} after {} s", elapsed.as_secs()));
        }
    }

    pub(crate) fn trial_done(&self) {
        self.trials.inc(1);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}

/// A log that is full, or a terminal that has gone, must not end the run.
fn log(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", line.replace(char::is_control, " "));
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.stage.finish_and_clear();
        self.trials.finish_and_clear();
    }
}
