//! From the verdicts on a trial's samples to its scores.

use std::collections::BTreeMap;

use nearmiss_results::statistics::Sorted;
use nearmiss_results::{Score, scores};

use super::{Verdict, scaled};
use crate::answer::Member;

/// The judgement of all of a trial's answers.
#[derive(Debug, Default)]
pub struct Scores {
    /// One for each sample. The counts and the rates that every query has follow from them.
    pub verdicts: Vec<Verdict>,
    /// The error that is plotted, on a scale where no constant answer has less than 1.
    pub scaled_error: Option<f64>,
    /// The query's own scores, by name.
    pub values: BTreeMap<String, f64>,
}

impl Scores {
    /// Of answers that are yes or no.
    pub fn of_hits(answers: &[bool], truths: &[bool]) -> Self {
        Self::of_rates(
            answers.iter().zip(truths).map(|(&said, &is)| Verdict::of_hit(said, is)).collect(),
        )
    }

    /// The same from their verdicts.
    pub fn of_rates(verdicts: Vec<Verdict>) -> Self {
        Self { scaled_error: Some(scaled::of_rates(&verdicts)), verdicts, ..Self::default() }
    }

    /// Of sorted sets.
    pub fn of_sets<T: Member>(answers: &[Vec<T>], truths: &[Vec<T>]) -> Self {
        let verdicts: Vec<_> = answers
            .iter()
            .zip(truths)
            .map(|(said, is)| Verdict::of_set(said, is, T::spelled))
            .collect();
        let right = |wrong: fn(&Verdict) -> u64, all: fn(&Verdict) -> u64| {
            let [wrong, all] =
                [wrong, all].map(|count| verdicts.iter().map(count).sum::<u64>() as f64);
            (all > 0.0).then(|| 1.0 - wrong / all)
        };
        let precision = right(|it| it.false_positives, |it| it.suspects);
        let recall = right(|it| it.false_negatives, |it| it.positives);
        Self { scaled_error: Some(scaled::of_sets(&verdicts, truths)), verdicts, ..Self::default() }
            .with(&scores::PRECISION, precision)
            .with(&scores::RECALL, recall)
    }

    /// Of lengths or volumes, from [`Verdict::of_length`]; with their points and normals, where
    /// those are judged.
    pub fn of_sizes(verdicts: Vec<Verdict>) -> Self {
        let errors = |counts: fn(&&Verdict) -> bool| {
            Sorted::new(verdicts.iter().filter(counts).filter_map(|it| it.error))
        };
        let (all, telling) = (errors(|_| true), errors(|it| !it.both_zero));
        let angles = Sorted::new(verdicts.iter().filter_map(|it| it.placement.normal_degrees));
        let mut own =
            Self { scaled_error: Some(scaled::of_values(&verdicts)), verdicts, ..Self::default() }
                .with(&scores::MEAN_ERROR, all.as_ref().map(Sorted::mean))
                .with(&scores::MAX_ERROR, all.as_ref().map(|all| all.quantile(1.0)));
        for (values, quantiles) in [
            (
                telling.as_ref().or(all.as_ref()),
                [scores::MEDIAN_ERROR, scores::P90_ERROR, scores::P99_ERROR],
            ),
            (angles.as_ref(), [scores::MEDIAN_NORMAL, scores::P90_NORMAL, scores::P99_NORMAL]),
        ] {
            for (score, share) in quantiles.iter().zip([0.5, 0.9, 0.99]) {
                own = own.with(score, values.map(|values| values.quantile(share)));
            }
        }
        if own.verdicts.iter().any(|it| it.has_point) {
            own = own.counting(&scores::WRONG_POINTS, |it| it.placement.wrong_point);
        }
        if angles.is_some() {
            own.counting(&scores::WRONG_NORMALS, |it| it.placement.wrong_normal)
        } else {
            own
        }
    }

    /// The same, where a miss or a false hit is an error of its own beside that of the size.
    pub fn of_rates_and_sizes(verdicts: Vec<Verdict>) -> Self {
        let (rates, sizes) = (scaled::of_rates(&verdicts), Self::of_sizes(verdicts));
        Self { scaled_error: sizes.scaled_error.map(|error| rates + error), ..sizes }
    }

    /// Adds a score, if it has a value.
    pub fn with(mut self, score: &Score, value: impl Into<Option<f64>>) -> Self {
        self.values.extend(value.into().map(|value| (score.name.to_string(), value)));
        self
    }

    /// Adds one that counts some of the samples.
    pub fn counting(self, score: &Score, counts: impl Fn(&Verdict) -> bool) -> Self {
        let count = self.verdicts.iter().filter(|verdict| counts(verdict)).count();
        self.with(score, count as f64)
    }
}
