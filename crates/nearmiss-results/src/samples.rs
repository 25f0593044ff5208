//! The errors and the counts of single samples, as `answers/TRIAL.csv` has them, for paired tests.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use miniz_oxide::{deflate, inflate};
use serde::Deserialize;

use crate::{ErrorKind, TrialRow, answers_path, read_table, tell};

/// The most that a file of samples may unpack to.
const MOST_BYTES: usize = 1 << 30;

/// A trial, a column, and the bits of a gap or a speed.
type Request = (String, String, Option<u64>);

/// The samples of a run. It keeps the columns that it is asked for, so that these alone can be
/// published in the place of `answers/`, which is a hundred times as large.
pub struct Samples<'a> {
    folder: &'a Path,
    known: RefCell<BTreeMap<Request, Vec<f64>>>,
}

impl<'a> Samples<'a> {
    /// The file that holds [`packed`](Self::packed) samples.
    pub const FILE: &'static str = "samples.bin";

    /// Those in a run's `answers/`, or in its [file](Self::FILE) if it was published with one.
    pub fn of_run(folder: &'a Path) -> Self {
        let unpack = |bytes: Vec<u8>| {
            postcard::from_bytes(
                &inflate::decompress_to_vec_zlib_with_limit(&bytes, MOST_BYTES).ok()?,
            )
            .ok()
        };
        let known = std::fs::read(folder.join(Self::FILE)).ok().and_then(|bytes| {
            unpack(bytes).or_else(|| {
                let file = folder.join(Self::FILE);
                tell(format!(
                    "{} is damaged, so no paired test of samples is made; restore it",
                    file.display()
                ));
                None
            })
        });
        Self { folder, known: RefCell::new(known.unwrap_or_default()) }
    }

    /// Each sample's part in a column of its trial, up to a factor that all trials of the scene
    /// share; with a `level`, for those of that gap or speed. `None` if the column is no sum over
    /// the samples, or these are not there.
    pub fn column(
        &self,
        row: &TrialRow,
        column: &str,
        level: Option<f64>,
        kind: ErrorKind,
    ) -> Option<Vec<f64>> {
        let request = (row.trial.clone(), column.into(), level.map(f64::to_bits));
        if let Some(known) = self.known.borrow().get(&request) {
            return Some(known.clone());
        }
        let samples = SampleRow::load(self.folder, row)?;
        let meant = samples.iter().filter(|it| level.is_none_or(|level| it.is_at(level)));
        let own: Vec<f64> =
            meant.map(|it| it.share_of(column, row, kind)).collect::<Option<_>>()?;
        self.known.borrow_mut().insert(request, own.clone());
        Some(own)
    }

    /// The columns that it was asked for, as the content of its file.
    pub fn packed(&self) -> Vec<u8> {
        deflate::compress_to_vec_zlib(
            &postcard::to_stdvec(&*self.known.borrow()).unwrap_or_default(),
            9,
        )
    }
}

/// The columns that tell how wrong an answer was, and the labels that give its band.
#[derive(Deserialize)]
pub struct SampleRow {
    /// 1 or 0.
    pub correct: u8,
    volume_tests: Option<f64>,
    triangle_tests: Option<f64>,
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

    fn is_at(&self, level: f64) -> bool {
        [&self.gap, &self.band, &self.speed].into_iter().flatten().any(|it| it.parse() == Ok(level))
    }

    fn share_of(&self, column: &str, row: &TrialRow, kind: ErrorKind) -> Option<f64> {
        let weight = |rate: Option<f64>, count: Option<u64>| {
            rate.unwrap_or(0.0) / count.unwrap_or(0).max(1) as f64
        };
        match (column, kind) {
            ("wrong_samples" | "error_rate", _) => Some(f64::from(1 - self.correct.min(1))),
            ("false_negatives" | "miss_rate" | "recall", _) => self.false_negatives,
            ("false_positives", _) | ("false_hit_rate", ErrorKind::Hit) => self.false_positives,
            ("volume_tests", _) => self.volume_tests,
            ("triangle_tests", _) => self.triangle_tests,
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
