//! The rows of the tables that take a trial apart: by gap or speed, by frame and by repeat.

use serde::{Deserialize, Serialize};

/// A row of `gaps.csv` or `speeds.csv`: the samples of one trial that share a gap, or a speed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BandRow {
    /// The trial's id.
    pub trial: String,
    /// The column `gap`: the gap before first contact, or if negative the travel past it. Or the
    /// column `speed`: the travel in a step. Both are in smaller diagonals.
    #[serde(rename = "gap", alias = "speed")]
    pub level: f64,
    /// The samples at this level.
    pub samples: usize,
    /// Their mean time, from the pass that times single samples.
    pub mean_us: f64,
    /// Their median time.
    pub median_us: f64,
    /// Those whose answer is wrong.
    pub wrong_samples: u64,
    /// Pairs of bounding volumes compared, in the mean. Empty for a backend that counts nothing.
    pub volume_tests: Option<f64>,
    /// Pairs of triangles compared, likewise.
    pub triangle_tests: Option<f64>,
    /// Missed hits, or members.
    pub false_negatives: Option<u64>,
    /// The true hits, or the true members.
    pub possible_misses: Option<u64>,
    /// The first over the second. Empty if there is nothing to miss.
    pub miss_rate: Option<f64>,
    /// The lower end of its Wilson interval.
    pub miss_rate_low: Option<f64>,
    /// The upper end of its Wilson interval.
    pub miss_rate_high: Option<f64>,
    /// Invented hits, or members.
    pub false_positives: Option<u64>,
    /// The samples without a hit, or the reported members.
    pub possible_false_hits: Option<u64>,
    /// The first over the second. Empty if that is zero.
    pub false_hit_rate: Option<f64>,
    /// The lower end of its Wilson interval.
    pub false_hit_rate_low: Option<f64>,
    /// The upper end of its Wilson interval.
    pub false_hit_rate_high: Option<f64>,
    /// For a length: the mean error, as a fraction of the smaller diagonal. For a time, of the
    /// step.
    pub mean_abs_error: Option<f64>,
}

/// A row of `frames.csv`: one frame of one trial on a deforming scene or a crowd.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameRow {
    /// The trial's id.
    pub trial: String,
    /// The frame, counting from 0.
    pub frame: usize,
    /// The time to follow the geometry to this frame: the median over the repeats.
    pub update_us: f64,
    /// The time of its query, likewise.
    pub query_us: f64,
    /// For a set: the members of the true one.
    pub true_pairs: Option<u64>,
    /// For a world with free bodies: how far the furthest is from its place in the exact run, over
    /// its size.
    pub divergence: Option<f64>,
}

/// A row of `repeats.csv`: one timed pass.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RepeatRow {
    /// The trial's id.
    pub trial: String,
    /// The round, counting from 0. The trials of a `timing_group` take turns within a round.
    pub repeat: usize,
    /// The pass's time divided by its samples.
    pub mean_us: f64,
    /// Which of the trial's processes made the pass, counting from 0.
    pub process: Option<usize>,
}
