//! The one number for a trial's error, on a scale where no constant answer has less than 1.
//!
//! A share of wrong samples, or an error over the diagonal, is small for an answer that ignores the sample whenever
//! the scene is lopsided or its gaps are narrow. So an error is divided by that of the best constant answer, as the
//! relative absolute error of a regression is.

use std::collections::BTreeMap;

use nearmiss_core::Answer;

use super::Verdict;
use crate::statistics::Sorted;

/// True values whose spread is below this share of their size differ by rounding alone.
const ALIKE: f64 = 1e-6;

/// `None` for a world, whose events are matched as whole contacts.
pub(crate) fn scaled_error(answers: &[Answer], truths: &[Answer], verdicts: &[Verdict]) -> Option<f64> {
    let wrong_members = || verdicts.iter().map(|it| it.false_negatives + it.false_positives).sum::<u64>() as f64;
    let wrong_share = || share(verdicts.iter(), Verdict::is_wrong);
    let [hits, others] = [|it: &&Verdict| it.positives > 0, |it: &&Verdict| it.suspects > 0]
        .map(|is_in_class| verdicts.iter().filter(is_in_class));
    let rates = share(hits, |it| it.false_negatives > 0) + share(others, |it| it.false_positives > 0);
    let sample = |((said, is), verdict): ((_, _), &Verdict)| {
        let is = value(is)?;
        let error = value(said).map_or(f64::INFINITY, |said| (said - is).abs());
        Some([is, if verdict.error == Some(0.0) { 0.0 } else { error }])
    };
    let of_lengths = || of_values(answers.iter().zip(truths).zip(verdicts).filter_map(sample).collect());
    let of_sets = |baseline: u64| if baseline > 0 { wrong_members() / baseline as f64 } else { wrong_share() };
    Some(match truths.first()? {
        Answer::Events(_) => return None,
        Answer::Hit(_) => rates,
        Answer::Contacts(_) => rates + of_lengths(),
        Answer::Set(_) => of_sets(constant_set(truths, |it| if let Answer::Set(set) = it { set } else { &[] })),
        Answer::Impacts(_) => of_sets(constant_set(truths, |it| if let Answer::Impacts(set) = it { set } else { &[] })),
        Answer::Bracket(_) => {
            let times = truths.iter().zip(verdicts).filter_map(|(is, verdict)| Some((value(is)?, verdict.error)));
            rates + of_values(times.map(|(is, error)| [is, error.unwrap_or(0.0)]).collect())
        }
        _ => of_lengths(),
    })
}

/// Zero among none.
fn share<T: Copy>(items: impl Iterator<Item = T>, counts: impl Fn(T) -> bool) -> f64 {
    let [part, all] = items.fold([0.0; 2], |[part, all], item| [part + f64::from(counts(item)), all + 1.0]);
    if all > 0.0 { part / all } else { 0.0 }
}

fn value(answer: &Answer) -> Option<f64> {
    let value = match answer {
        Answer::Distance(witness) => witness.distance,
        Answer::Penetration(reading) | Answer::SignedDistance(reading) => reading.value,
        Answer::Contacts(contacts) => super::deepest(contacts),
        Answer::Volume(value) | Answer::Bracket([_, value]) => *value,
        _ => return None,
    };
    value.is_finite().then_some(value)
}

/// For each sample, its true value and its error. The best constant is the median. Where that is right, the errors
/// are set against those of answering zero, and where that is right too, they are counted.
fn of_values(samples: Vec<[f64; 2]>) -> f64 {
    let median = Sorted::new(samples.iter().map(|[is, _]| *is)).map_or(0.0, |values| values.median());
    let [of_median, of_zero] = [median, 0.0].map(|said| samples.iter().map(|[is, _]| (said - is).abs()).sum::<f64>());
    let total: f64 = samples.iter().map(|[_, error]| error).sum();
    if of_zero == 0.0 {
        return share(samples.iter(), |[_, error]| *error > 0.0);
    }
    total / if of_median > ALIKE * of_zero { of_median } else { of_zero }
}

/// The wrong members of the best constant set, which holds whatever is in most of the true ones. Where that is right,
/// those of the empty set.
fn constant_set<T: Copy + Ord>(truths: &[Answer], members: fn(&Answer) -> &[T]) -> u64 {
    let mut counts = BTreeMap::<T, u64>::new();
    truths.iter().flat_map(members).for_each(|&member| *counts.entry(member).or_default() += 1);
    match counts.values().map(|&count| count.min(truths.len() as u64 - count)).sum() {
        0 => counts.values().sum(),
        wrong => wrong,
    }
}

#[cfg(test)]
mod tests {
    use nearmiss_core::{Scene, Touch};
    use nearmiss_geometry::Witness;

    use super::*;

    /// Of 999 samples with one truth, and one with another.
    fn lopsided(said: impl Fn(&Answer) -> Answer, [usual, rare]: [&Answer; 2]) -> f64 {
        let truths = [vec![usual.clone(); 999], vec![rare.clone()]].concat();
        let answers: Vec<Answer> = truths.iter().map(said).collect();
        let verdicts = Verdict::of_each(&answers, &truths, &Scene::Primitives([].into()));
        scaled_error(&answers, &truths, &verdicts).unwrap()
    }

    #[test]
    fn no_constant_has_less_than_one_however_lopsided_the_scene() {
        let (never, contact) = (f64::INFINITY, |time: Option<f64>| Answer::FirstContact(time.map(Touch::at)));
        let sets = [vec![], vec![[0, 1]], vec![[0, 1], [2, 3]]].map(Answer::Set);
        let distances = [0.0, 1e-4, 2e-4].map(|length| Answer::Distance(Witness::unplaced(length)));
        let volumes = [0.0, 1e-4, 1e3].map(Answer::Volume);
        let (times, brackets) = ([None, Some(0.0), Some(1e-3), Some(0.5)], [never, 1e-3, 0.5].map(|time| [time; 2]));
        let hits = [false, true].map(Answer::Hit);
        for (constants, truths) in [
            (&hits[..], &hits[..]),
            (&sets, &sets),
            (&distances, &distances),
            (&volumes, &volumes),
            (&times.map(contact), &brackets.map(Answer::Bracket)),
        ] {
            for pair in truths.iter().flat_map(|a| truths.iter().filter(move |b| a != *b).map(move |b| [a, b])) {
                for constant in constants {
                    let error = lopsided(|_| constant.clone(), pair);
                    assert!(error > 1.0 - 1e-9, "{constant:?} on {pair:?}: {error}");
                }
            }
        }
    }

    #[test]
    fn where_the_truth_is_constant_an_error_is_a_share_of_it() {
        let [none, two, near] = [0.0, 2.0, 2.5].map(Answer::Volume);
        assert_eq!(lopsided(|_| near.clone(), [&two, &two]), 0.25);
        assert_eq!(lopsided(|_| near.clone(), [&none, &none]), 1.0);
        assert_eq!(lopsided(Answer::clone, [&none, &two]), 0.0);
    }
}
