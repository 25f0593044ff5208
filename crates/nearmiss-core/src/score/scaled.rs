//! The one number for a trial's error, on a scale where no constant answer has less than 1.
//!
//! A share of wrong samples, or an error over the diagonal, is small for an answer that ignores the
//! sample whenever the scene is lopsided or its gaps are narrow. So an error is divided by that of
//! the best constant answer, as the relative absolute error of a regression is.

use std::collections::BTreeMap;

use nearmiss_results::statistics::Sorted;

use super::Verdict;

/// True values whose spread is below this share of their size differ by rounding alone.
const ALIKE: f64 = 1e-6;

/// The miss rate and the false-hit rate together.
pub(super) fn of_rates(verdicts: &[Verdict]) -> f64 {
    let [hits, others] = [|it: &&Verdict| it.positives > 0, |it: &&Verdict| it.suspects > 0]
        .map(|is_in_class| verdicts.iter().filter(is_in_class));
    share(hits, |it| it.false_negatives > 0) + share(others, |it| it.false_positives > 0)
}

pub(super) fn of_sets<T: Copy + Ord>(verdicts: &[Verdict], truths: &[Vec<T>]) -> f64 {
    match constant_set(truths) {
        0 => share(verdicts.iter(), Verdict::is_wrong),
        baseline => {
            verdicts.iter().map(|it| it.false_negatives + it.false_positives).sum::<u64>() as f64
                / baseline as f64
        }
    }
}

/// Zero among none.
fn share<T: Copy>(items: impl Iterator<Item = T>, counts: impl Fn(T) -> bool) -> f64 {
    let [part, all] =
        items.fold([0.0; 2], |[part, all], item| [part + f64::from(counts(item)), all + 1.0]);
    if all > 0.0 { part / all } else { 0.0 }
}

/// The best constant is the median. Where that is right, the errors
/// are set against those of answering zero, and where that is right too, they are counted.
pub(super) fn of_values(verdicts: &[Verdict]) -> f64 {
    let samples: Vec<[f64; 2]> = verdicts.iter().filter_map(|verdict| verdict.value).collect();
    let median =
        Sorted::new(samples.iter().map(|[is, _]| *is)).map_or(0.0, |values| values.median());
    let [of_median, of_zero] =
        [median, 0.0].map(|said| samples.iter().map(|[is, _]| (said - is).abs()).sum::<f64>());
    let total: f64 = samples.iter().map(|[_, error]| error).sum();
    if of_zero == 0.0 {
        return share(samples.iter(), |[_, error]| *error > 0.0);
    }
    total / if of_median > ALIKE * of_zero { of_median } else { of_zero }
}

/// The wrong members of the best constant set, which holds whatever is in most of the true ones.
/// Where that is right, those of the empty set.
fn constant_set<T: Copy + Ord>(truths: &[Vec<T>]) -> u64 {
    let mut counts = BTreeMap::<T, u64>::new();
    truths.iter().flatten().for_each(|&member| *counts.entry(member).or_default() += 1);
    match counts.values().map(|&count| count.min(truths.len() as u64 - count)).sum() {
        0 => counts.values().sum(),
        wrong => wrong,
    }
}
