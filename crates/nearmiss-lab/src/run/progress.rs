//! Progress bars. They are drawn only when told of a step, so never while a clock runs.

use std::io::IsTerminal;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

pub(super) struct Progress {
    trials: ProgressBar,
    stage: ProgressBar,
}

impl Progress {
    pub(super) fn new(trials: usize) -> Self {
        let bars = MultiProgress::new();
        let bar = |length: usize, template: &str| {
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            bars.add(ProgressBar::new(length as u64).with_style(style.progress_chars("=> ")))
        };
        Self { trials: bar(trials, "[{bar:30}] {pos}/{len} trials, {elapsed}"), stage: bar(1, "[{bar:30}] {wide_msg}") }
    }

    pub(super) fn stage(&self, name: String, steps: usize) {
        // A log file gets a line for each stage instead.
        if !std::io::stderr().is_terminal() {
            eprintln!("[{}/{}] {name}", self.trials.position(), self.trials.length().unwrap_or_default());
        }
        self.stage.set_position(0);
        self.stage.set_length(steps as u64);
        self.stage.set_message(name);
        self.trials.tick();
        self.stage.force_draw();
    }

    pub(super) fn step(&self) {
        self.stage.inc(1);
        self.trials.tick();
    }

    pub(super) fn trial_done(&self) {
        self.trials.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.stage.finish_and_clear();
        self.trials.finish_and_clear();
    }
}
