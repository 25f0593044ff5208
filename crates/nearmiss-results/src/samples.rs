//! The errors of single samples, as `answers/TRIAL.csv` has them, for paired tests.

use std::path::Path;

use serde::Deserialize;

use crate::{ErrorKind, TrialRow, answers_path, read_table};

/// The columns that tell how wrong an answer was, and the labels that give its band.
#[derive(Deserialize)]
pub struct SampleRow {
    /// 1 or 0.
    pub correct: u8,
    false_negatives: Option<f64>,
    false_positives: Option<f64>,
    abs_error: Option<f64>,
    gap: Option<String>,
    band: Option<String>,
    speed: Option<String>,
}

impl SampleRow {
    /// Those of a trial. `None` if the run was published without them.
    pub fn load(folder: &Path, row: &TrialRow) -> Option<Vec<Self>> {
        let samples: Vec<Self> = read_table(&answers_path(folder, &row.trial)).ok()?;
        (samples.len() == row.samples).then_some(samples)
    }

    /// Whether it has this gap or speed.
    pub fn is_at(&self, level: f64) -> bool {
        [&self.gap, &self.band, &self.speed].into_iter().flatten().any(|it| it.parse() == Ok(level))
    }

    /// Its part in a column of its trial, up to a factor that all trials of the scene share. `None`
    /// if the column is no sum over the samples.
    pub fn share_of(&self, column: &str, row: &TrialRow, kind: ErrorKind) -> Option<f64> {
        let weight = |rate: Option<f64>, count: Option<u64>| {
            rate.unwrap_or(0.0) / count.unwrap_or(0).max(1) as f64
        };
        match (column, kind) {
            ("wrong_samples" | "error_rate", _) => Some(f64::from(1 - self.correct.min(1))),
            ("false_negatives" | "miss_rate" | "recall", _) => self.false_negatives,
            ("false_positives", _) | ("false_hit_rate", ErrorKind::Hit) => self.false_positives,
            ("mean_abs_error", _) | ("scaled_error", ErrorKind::Size) => self.abs_error,
            ("scaled_error", ErrorKind::Set) => Some(self.false_negatives? + self.false_positives?),
            ("scaled_error", ErrorKind::Hit) => Some(
                self.false_negatives? * weight(row.miss_rate, row.false_negatives)
                    + self.false_positives? * weight(row.false_hit_rate, row.false_positives),
            ),
            _ => None,
        }
    }
}
