//! The test for a difference between two rows of a claim.

use std::path::Path;

use nearmiss_results::significance::{paired_p_value, unpaired_p_value};
use nearmiss_results::{BANDS, Facts, SampleRow, TrialRow};

use super::Pooled;
use super::rows::{interval, number};

/// The p-value for two rows' values in a column, and whether the test was paired. `None` if the
/// column has no interval, and is no sum over samples that both rows share.
///
/// `folder` is the run's, where its answers are.
pub(super) fn p_value(
    column: &str,
    both: [&Facts; 2],
    pooled: &Pooled,
    folder: &Path,
) -> Option<(f64, bool)> {
    let seeds = both.map(|facts| pooled.seeds_of(facts["trial"].as_str().unwrap_or_default()));
    let [level, other_level] = both.map(|facts| BANDS.iter().find_map(|name| number(facts, name)));
    if column == "mean_us" && level.is_none() {
        return pooled.times.ratio([&seeds[0], &seeds[1]])?.p_value().map(|it| (it, false));
    }
    let errors = |rows: &[&TrialRow]| {
        let mut mean: Vec<f64> = Vec::new();
        for row in rows {
            let (samples, kind) =
                (SampleRow::load(folder, row)?, pooled.manifest.query(&row.query).error);
            let meant = samples.iter().filter(|it| level.is_none_or(|level| it.is_at(level)));
            let own: Vec<f64> =
                meant.map(|it| it.share_of(column, row, kind)).collect::<Option<_>>()?;
            mean.resize(own.len(), 0.0);
            mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / rows.len() as f64);
        }
        Some(mean).filter(|mean| !mean.is_empty())
    };
    let share_samples =
        level == other_level && ["scene", "query"].iter().all(|&key| both[0][key] == both[1][key]);
    if share_samples
        && let Some(own) = errors(&seeds[0])
        && let Some(other) = errors(&seeds[1])
    {
        return Some((paired_p_value(own.iter().zip(other).map(|(own, other)| own - other)), true));
    }
    let [own, other] = both.map(|facts| number(facts, column).zip(interval(facts, column)));
    Some((unpaired_p_value([own?, other?]), false))
}
