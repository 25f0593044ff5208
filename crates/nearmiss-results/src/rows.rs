//! The rows of `summary.csv`. A field is a column, and `None` an empty cell.
//!
//! In every table a new column must be an `Option`, which reads as empty from a run that lacks it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Score;

/// How a trial ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Every sample was answered. The answers may still be wrong.
    #[default]
    Ok,
    /// The backend does not take this query or scene. No failure.
    Unsupported,
    /// The trial used up `measure.timeout_s`.
    Timeout,
    /// The trial used up `measure.memory_mb`.
    OutOfMemory,
    /// The worker panicked or died.
    Crashed,
}

impl Status {
    /// Whether the run counts this as a failure.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ok | Self::Unsupported)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Unsupported => "unsupported",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out-of-memory",
            Self::Crashed => "crashed",
        })
    }
}

/// A row of `summary.csv`: one scene, query, backend, choice of parameters, seed and thread count.
///
/// Only a trial whose status is `ok` has measurements. Every interval is at 95%.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TrialRow {
    /// The trial's id, the same in every run. Safe as a file name.
    pub trial: String,
    /// The scene's name, followed by its swept values if it has any: `knots[a.triangles=2000]`.
    pub scene: String,
    /// The query.
    pub query: String,
    /// The backend's name.
    pub backend: String,
    /// Its parameters as a JSON object, with the defaults filled in.
    pub params: String,
    /// The seed that the backend was given.
    pub seed: u64,
    /// The threads for the build and for each pass.
    pub threads: usize,
    /// How the trial ended.
    pub status: Status,
    /// The samples in the scene.
    pub samples: usize,
    /// The time to build the structures of both meshes.
    pub build_ms: Option<f64>,
    /// The size of those structures, their copy of the geometry included. Empty if a plug-in cannot
    /// tell.
    pub memory_bytes: Option<u64>,
    /// The median, over the repeats, of a pass's time divided by its samples.
    pub mean_us: Option<f64>,
    /// The median time of a single sample.
    pub median_us: Option<f64>,
    /// The 99th percentile of the time of a single sample.
    pub p99_us: Option<f64>,
    /// Invented hits. For a set: invented members.
    pub false_positives: Option<u64>,
    /// Missed hits. For a set: missed members.
    pub false_negatives: Option<u64>,

    /// The backend with whatever tells this trial from the others on its scene and query: `kdop
    /// k=18`.
    pub label: String,
    /// Why the status is not `ok`, or how the guarantee was broken.
    pub message: String,
    /// `exact`, `conservative`, `sound` or `approximate`.
    pub guarantee: String,
    /// Whether an answer broke that guarantee.
    pub guarantee_broken: bool,
    /// The scene's name without its swept values.
    pub scene_group: String,
    /// The scene's swept values as a JSON object: `{"a.triangles":2000}`.
    pub scene_params: String,
    /// The triangles of A, or of a deforming scene's mesh. Zero for a crowd and for primitives.
    pub triangles_a: usize,
    /// The triangles of B. Zero unless the scene has two bodies.
    pub triangles_b: usize,
    /// For a crowd: its bodies.
    pub bodies: Option<usize>,
    /// For a crowd: the volume of its boxes over that of its container.
    pub density: Option<f64>,
    /// The timed passes.
    pub repeats: usize,
    /// The lower end of the interval of `mean_us`.
    pub mean_us_low: Option<f64>,
    /// The upper end of the interval of `mean_us`.
    pub mean_us_high: Option<f64>,
    /// Where the scene has frames: the part of `mean_us` that goes to updating, as a median of its
    /// own.
    pub update_us: Option<f64>,
    /// Where the scene has frames: the part that goes to the query, likewise.
    pub query_us: Option<f64>,
    /// Samples whose answer is wrong in any way.
    pub wrong_samples: Option<u64>,
    /// The indices of up to three of them, the worst first, with blanks between.
    pub worst_samples: Option<String>,
    /// `wrong_samples` over `samples`.
    pub error_rate: Option<f64>,
    /// The lower end of its Wilson interval.
    pub error_rate_low: Option<f64>,
    /// The upper end of its Wilson interval.
    pub error_rate_high: Option<f64>,
    /// `false_negatives` over the true hits, or the true members. Empty if there are none.
    pub miss_rate: Option<f64>,
    /// The lower end of its Wilson interval.
    pub miss_rate_low: Option<f64>,
    /// The upper end of its Wilson interval.
    pub miss_rate_high: Option<f64>,
    /// `false_positives` over the samples without a hit, or the reported members. Empty if there
    /// are none.
    pub false_hit_rate: Option<f64>,
    /// The lower end of its Wilson interval.
    pub false_hit_rate_low: Option<f64>,
    /// The upper end of its Wilson interval.
    pub false_hit_rate_high: Option<f64>,
    /// What the answers were scored against: the `exact` oracle, its `bracket` around a time, the
    /// `exact-run` of a world, or the scene's `file`.
    pub reference: Option<String>,
    /// Pairs of bounding volumes compared, in the mean over the samples.
    pub volume_tests: Option<f64>,
    /// Pairs of triangles compared, in the mean over the samples.
    pub triangle_tests: Option<f64>,
    /// For convex shapes: the directions in which both gave their extreme points, in the mean over
    /// the samples.
    pub support_calls: Option<f64>,
    /// The steps of an iterative method, likewise.
    pub iterations: Option<f64>,
    /// The queries after which this build has paid for itself against `break_even_against`. Empty
    /// if it never does.
    pub break_even_queries: Option<f64>,
    /// The label of the trial with the quickest build on this scene, query and thread count.
    pub break_even_against: String,
    /// The processor's model and SIMD level. Times are compared only where this is the same.
    pub processor: Option<String>,
    /// Under Slurm: the node.
    pub node: Option<String>,
    /// When the trial ended, in RFC 3339 form.
    pub finished: Option<String>,
    /// Whether the answers depend on the clock, and so may differ from run to run.
    pub reads_the_clock: Option<bool>,
    /// The graphics adapter that the trial ran on, if it used one.
    pub adapter: Option<String>,
    /// Whether that is a program on the processor, and no GPU. The label then says so too.
    pub software_adapter: Option<bool>,
    /// The error that budgets and figures use, on a scale where no constant answer has less than 1.
    /// Empty for a world.
    pub scaled_error: Option<f64>,
    /// As `worst_samples`, among those with a miss.
    pub worst_misses: Option<String>,
    /// Likewise, among those with a false hit.
    pub worst_false_hits: Option<String>,
    /// Trials of a scene and query with the same number here took turns at their passes. It counts
    /// from 0.
    pub timing_group: Option<usize>,
    /// The id of the trial that was timed in every such group. Times are compared only where this
    /// is the same.
    pub timing_reference: Option<String>,
    /// Its time in this group over that in group 0. Every time of this trial has been divided by
    /// it.
    pub drift: Option<f64>,
    /// For a robot: the three pairs that it misses most often, each with its count.
    pub missed_parts: Option<String>,
    /// Likewise, those to which it gives most false hits.
    pub false_hit_parts: Option<String>,
    /// For a plug-in in an interpreter: the `mean_us` of a function that does nothing.
    pub floor_us: Option<f64>,
    /// The longest time of a single sample.
    pub max_us: Option<f64>,
    /// The processes that made the timed passes.
    pub processes: Option<usize>,
    /// Whether `memory_bytes` is the allocator's count, and not what the backend declares.
    pub memory_counted: Option<bool>,
    /// The length of which gaps and errors are fractions, in the scene's unit.
    pub diagonal: Option<f64>,
    /// That unit, if the scene names it.
    pub unit: Option<String>,
    /// The [`Score`]s that its query declares, by their columns' names. One that does not apply is
    /// absent.
    #[serde(skip)]
    pub scores: BTreeMap<String, f64>,
}

impl TrialRow {
    /// The value of one of its query's scores.
    pub fn score(&self, score: &Score) -> Option<f64> {
        self.scores.get(&*score.name).copied()
    }

    /// Sets one, if it has a value.
    pub fn set(&mut self, score: &Score, value: impl Into<Option<f64>>) {
        self.scores.extend(value.into().map(|value| (score.name.to_string(), value)));
    }

    /// Whether it gave a wrong answer.
    pub fn errs(&self) -> bool {
        self.wrong_samples.is_some_and(|wrong| wrong > 0)
    }

    /// The label that it shares with its other seeds.
    pub fn label_without_seed(&self) -> String {
        without_seed(if self.label.is_empty() { &self.backend } else { &self.label })
    }

    /// Takes the plan's label. Every table and figure names a trial by it, so this is where a
    /// software adapter is marked.
    pub fn set_label(&mut self, label: &str) {
        self.label = match self.software_adapter {
            Some(true) => label.replacen(&self.backend, &format!("{} (software)", self.backend), 1),
            _ => label.to_owned(),
        };
    }
}

/// A trial's label, without its seed.
pub fn without_seed(label: &str) -> String {
    label.split(' ').filter(|word| !word.starts_with("seed=")).collect::<Vec<_>>().join(" ")
}
