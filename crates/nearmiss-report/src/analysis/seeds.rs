//! Makes one trial of those that differ only in their seed, so that nothing can pick the luckiest.

use std::collections::HashMap;

use nearmiss_results::{
    BandRow, FrameRow, Manifest, Pooling, Results, Score, Status, Times, TrialRow, Unit,
    without_seed,
};

use super::group_by;

/// Results in which the finished seeds of a trial are one row, under the id of the first.
pub(crate) struct Pooled {
    pub(super) manifest: Manifest,
    pub(super) trials: Vec<(TrialRow, Option<Seeds>)>,
    /// By gap, or for a moving scene by speed.
    pub(super) gaps: Vec<BandRow>,
    pub(super) frames: Vec<FrameRow>,
    pub(crate) times: Times,
}

/// What a pooled row was made from.
#[derive(Debug)]
pub(crate) struct Seeds {
    pub finished: Vec<TrialRow>,
    /// The seeds that gave no result. They keep rows of their own.
    pub unfinished: usize,
}

impl Seeds {
    /// The least and the greatest. `None` unless every seed has a usable value.
    pub(crate) fn range(&self, value: impl Fn(&TrialRow) -> Option<f64>) -> Option<(f64, f64)> {
        let values = self
            .finished
            .iter()
            .map(|row| value(row).filter(|value| value.is_finite() && *value >= 0.0));
        let values: Vec<f64> = values.collect::<Option<_>>()?;
        Some((least(&values), greatest(&values)))
    }
}

impl Pooled {
    /// The rows that the pooled row with this id was made from.
    pub(super) fn seeds_of(&self, trial: &str) -> Vec<&TrialRow> {
        let found = self.trials.iter().find(|(row, _)| row.trial == trial);
        found.map_or(Vec::new(), |(row, seeds)| {
            seeds.as_ref().map_or(vec![row], |it| it.finished.iter().collect())
        })
    }

    pub(crate) fn new(results: &Results) -> Self {
        let groups = group_by(results.trials.iter().enumerate(), |&(index, row)| {
            let label = without_seed(&row.label);
            let alone = (label == row.label).then_some(index);
            (&row.scene, &row.query, &row.params, row.threads, label, alone)
        });
        let (mut trials, mut leaders) = (Vec::new(), HashMap::new());
        for group in groups {
            let (finished, mut apart): (Vec<_>, Vec<_>) =
                group.iter().map(|&(_, row)| row.clone()).partition(|row| row.status == Status::Ok);
            if group.len() == 1 || finished.is_empty() {
                apart.extend(finished);
            } else {
                leaders.extend(
                    finished.iter().map(|row| (row.trial.clone(), finished[0].trial.clone())),
                );
                let scores = &results.manifest.query(&finished[0].query).scores;
                trials.push((
                    pool(&finished, scores),
                    Some(Seeds { finished, unfinished: apart.len() }),
                ));
            }
            trials.extend(apart.into_iter().map(|row| (row, None)));
        }
        trials
            .iter_mut()
            .for_each(|(row, _)| row.break_even_against = without_seed(&row.break_even_against));
        // A row of no pool has its index for a key, and so stays as it is.
        let key = |index: usize, trial: &str| leaders.get(trial).ok_or(index);
        let gaps = group_by(results.gaps.iter().chain(&results.speeds).enumerate(), |(i, row)| {
            (key(*i, &row.trial), row.level.to_bits())
        });
        let frames = group_by(results.frames.iter().enumerate(), |(i, row)| {
            (key(*i, &row.trial), row.frame)
        });
        Self {
            manifest: results.manifest.clone(),
            times: Times::new(&results.repeats),
            trials,
            gaps: gaps.iter().map(|rows| pool_gaps(rows)).collect(),
            frames: frames.iter().map(|rows| pool_frames(rows)).collect(),
        }
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// Rounded up, so that one error in any seed still shows.
fn mean_count(counts: &[u64]) -> u64 {
    counts.iter().map(|&count| u128::from(count)).sum::<u128>().div_ceil(counts.len() as u128)
        as u64
}

/// Measurements are means over the seeds, and an interval spans those of all.
fn pool(rows: &[TrialRow], scores: &[Score]) -> TrialRow {
    let mut pooled = TrialRow::clone(&rows[0]);
    macro_rules! combine {
        ($how:ident: $($column:ident),+) => {$(
            let values: Vec<_> = rows.iter().filter_map(|row| row.$column).collect();
            pooled.$column = (!values.is_empty()).then(|| $how(&values));
        )+};
    }
    combine!(mean: build_ms, mean_us, median_us, p99_us, max_us, update_us, query_us, volume_tests, triangle_tests);
    combine!(mean: support_calls, iterations, scaled_error, error_rate, miss_rate, false_hit_rate);
    combine!(mean_count: memory_bytes, wrong_samples, false_negatives, false_positives);
    combine!(least: mean_us_low, error_rate_low, miss_rate_low, false_hit_rate_low);
    combine!(greatest: mean_us_high, error_rate_high, miss_rate_high, false_hit_rate_high);
    for score in scores {
        let mut values: Vec<f64> = rows.iter().filter_map(|row| row.score(score)).collect();
        if values.is_empty() {
            continue;
        }
        let value = match score.pooling {
            Pooling::Greatest => greatest(&values),
            Pooling::Mean if score.unit == Unit::Count => {
                values.resize(rows.len(), 0.0);
                mean(&values).ceil()
            }
            Pooling::Mean => mean(&values),
        };
        pooled.set(score, value);
    }
    let repaid: Option<Vec<_>> = rows.iter().map(|row| row.break_even_queries).collect();
    pooled.break_even_queries = repaid.as_deref().map(greatest);
    pooled.label = without_seed(&pooled.label);
    if let Some(broken) = rows.iter().find(|row| row.guarantee_broken) {
        (pooled.guarantee_broken, pooled.message) =
            (true, format!("with seed {}, {}", broken.seed, broken.message));
    }
    pooled
}

/// Counts are summed and times averaged. The report reads no other column.
fn pool_gaps(rows: &[(usize, &BandRow)]) -> BandRow {
    let sum = |count: fn(&BandRow) -> Option<u64>| {
        rows.iter().try_fold(0, |sum: u64, (_, row)| Some(sum.saturating_add(count(row)?)))
    };
    let average = |value: fn(&BandRow) -> Option<f64>| {
        rows.iter().map(|(_, row)| value(row)).collect::<Option<Vec<_>>>().as_deref().map(mean)
    };
    let mut pooled = rows[0].1.clone();
    pooled.samples = sum(|row| Some(row.samples as u64)).unwrap_or(0) as usize;
    pooled.wrong_samples = sum(|row| Some(row.wrong_samples)).unwrap_or(0);
    pooled.false_negatives = sum(|row| row.false_negatives);
    pooled.possible_misses = sum(|row| row.possible_misses);
    pooled.false_positives = sum(|row| row.false_positives);
    pooled.possible_false_hits = sum(|row| row.possible_false_hits);
    pooled.mean_us = average(|row| Some(row.mean_us)).unwrap_or(0.0);
    pooled.mean_abs_error = average(|row| row.mean_abs_error);
    pooled
}

fn pool_frames(rows: &[(usize, &FrameRow)]) -> FrameRow {
    let average = |time: fn(&FrameRow) -> f64| {
        mean(&rows.iter().map(|(_, row)| time(row)).collect::<Vec<_>>())
    };
    let mut pooled = rows[0].1.clone();
    (pooled.update_us, pooled.query_us) =
        (average(|row| row.update_us), average(|row| row.query_us));
    pooled
}
