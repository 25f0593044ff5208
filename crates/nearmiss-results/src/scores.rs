//! The scores that several queries share, and those that the report has sentences for.

use crate::score::Unit::{Count, Degrees, Share};
use crate::score::{Better, Score};

/// The share of the reported members that are true.
pub const PRECISION: Score =
    Score::new("precision", Share, ["Precision", ""]).better(Better::Higher);
/// The share of the true members that are reported.
pub const RECALL: Score = Score::new("recall", Share, ["Recall", ""]).better(Better::Higher);
/// Those of a set.
pub const OF_SETS: [Score; 2] = [PRECISION, RECALL];

/// The mean size of an error, in the query's `error_unit`. Rounding counts as zero.
pub const MEAN_ERROR: Score = Score::new("mean_abs_error", Share, ["", ""]);
/// The largest.
pub const MAX_ERROR: Score = Score::new("max_abs_error", Share, ["", ""]).greatest();
/// The median, leaving out the samples where answer and truth are both zero.
pub const MEDIAN_ERROR: Score = Score::new("median_abs_error", Share, ["Error", "median"]);
/// The 90% quantile, likewise.
pub const P90_ERROR: Score = Score::new("p90_abs_error", Share, ["Error", "90%"]);
/// The 99% quantile, likewise.
pub const P99_ERROR: Score = Score::new("p99_abs_error", Share, ["Error", "99%"]);
/// Those of a length, a volume or a time.
pub const OF_SIZES: [Score; 5] = [MEAN_ERROR, MAX_ERROR, MEDIAN_ERROR, P90_ERROR, P99_ERROR];

/// The median angle to a right normal, over the samples where neither normal is zero.
pub const MEDIAN_NORMAL: Score = Score::new("median_normal_deg", Degrees, ["Normal", "median"]);
/// Its 90% quantile.
pub const P90_NORMAL: Score = Score::new("p90_normal_deg", Degrees, ["Normal", "90%"]);
/// Its 99% quantile.
pub const P99_NORMAL: Score = Score::new("p99_normal_deg", Degrees, ["Normal", "99%"]);
/// Samples with a normal that is none of the right ones.
pub const WRONG_NORMALS: Score = Score::new("wrong_normals", Count, ["", ""]);
/// Those of an answer with a normal.
pub const OF_NORMALS: [Score; 4] = [MEDIAN_NORMAL, P90_NORMAL, P99_NORMAL, WRONG_NORMALS];
/// Samples with a point that is not where the answer says.
pub const WRONG_POINTS: Score = Score::new("wrong_points", Count, ["", ""]);

/// Contacts that are found, but before the true time.
pub const EARLY: Score = Score::new("early", Count, ["Early", "contacts"]);
/// Likewise, after it.
pub const LATE: Score = Score::new("late", Count, ["Late", "contacts"]);
/// The samples on which the oracle cannot tell.
pub const UNDECIDED: Score = Score::new("undecided", Count, ["", ""]).better(Better::Neither);
/// The false hits where one mesh lies inside the other.
pub const CONTAINED: Score =
    Score::new("contained_false_hits", Count, ["False hits", "by containment"]).unless_zero();

/// The contacts of the exact run, each counted once from its beginning to its end.
pub const TRUE_EVENTS: Score =
    Score::new("true_events", Count, ["Events", "in the exact run"]).better(Better::Neither);
/// Those that this run has nothing to match.
pub const MISSED_EVENTS: Score = Score::new("missed_events", Count, ["Missed", ""]);
/// Those that this run sees only as the continuation of an earlier contact.
pub const MERGED_EVENTS: Score =
    Score::new("merged_events", Count, ["Merged", "into the one before"]);
/// Those of this run that match none.
pub const PHANTOM_EVENTS: Score = Score::new("phantom_events", Count, ["Phantom", ""]);
/// Those of a simulation.
pub const OF_EVENTS: [Score; 6] =
    [TRUE_EVENTS, MISSED_EVENTS, MERGED_EVENTS, PHANTOM_EVENTS, EARLY, LATE];
