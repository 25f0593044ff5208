//! Whether one case supports a test, contradicts it, or is within the noise.

use nearmiss_results::significance::{
    LEVEL, Ratio, factor_p_value, mean_p_value, means_p_value, unpaired_p_value,
};
use nearmiss_results::{BANDS, ErrorKind, Facts, Samples, Test, TrialRow};

use crate::analysis::Pooled;
use crate::analysis::rows::{interval, number};

/// A time without an interval decides only if it is off by this factor.
pub(super) const MARGIN: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Supports,
    Contradicts,
    Undecided,
}

/// What tells a difference from noise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Basis {
    /// A test on the same samples or in the same rounds, with its p-value.
    Paired(f64),
    /// A test on two independent values, or on one against a bound.
    Unpaired(f64),
    /// Whether the 95% interval lies on one side of the bound.
    Interval(bool),
    /// A time without an interval, and whether it is off by the [`MARGIN`].
    Margin(bool),
    /// Nothing: a size, or a quantile, is taken as it is.
    Value,
}

/// One value against another, or against a bound.
#[derive(Debug, Clone, Copy)]
pub(super) struct Comparison {
    /// The value, and what it is set against.
    pub(super) values: [f64; 2],
    /// Whether it meets the test, noise aside. `None` for values that are simply equal.
    pub(super) meets: Option<bool>,
    pub(super) basis: Basis,
}

impl Comparison {
    pub(super) fn p_value(&mut self) -> Option<&mut f64> {
        match &mut self.basis {
            Basis::Paired(chance) | Basis::Unpaired(chance) => Some(chance),
            Basis::Interval(_) | Basis::Margin(_) | Basis::Value => None,
        }
    }

    /// Once its p-value is corrected.
    pub(super) fn outcome(&self) -> Outcome {
        let is_clear = match self.basis {
            Basis::Paired(chance) | Basis::Unpaired(chance) => chance < LEVEL,
            Basis::Interval(is_clear) | Basis::Margin(is_clear) => is_clear,
            Basis::Value => true,
        };
        match self.meets.filter(|_| is_clear) {
            Some(true) => Outcome::Supports,
            Some(false) => Outcome::Contradicts,
            None => Outcome::Undecided,
        }
    }
}

pub(super) fn is_time(column: &str) -> bool {
    column.ends_with("_us") || column.ends_with("_ms") || column == "ns_per_volume_test"
}

/// An infinite error has no place in a figure, but it is a case like any other.
pub(super) fn value(facts: &Facts, column: &str) -> Option<f64> {
    number(facts, column).or((*facts.get(column)? == "inf").then_some(f64::INFINITY))
}

fn beyond_margin(one: f64, other: f64) -> Basis {
    Basis::Margin(one.max(other) >= MARGIN * one.min(other))
}

pub(super) fn against_bound(
    test: &Test,
    facts: &Facts,
    bound: f64,
    pooled: &Pooled,
    samples: &Samples,
) -> Comparison {
    let own = value(facts, &test.of).unwrap_or_default();
    let meets = |value: f64| if test.lower { value <= bound } else { value >= bound };
    let basis = match interval(facts, &test.of) {
        // No number of samples proves a rate of zero, so that is taken to mean: in these samples.
        _ if bound == 0.0 => Basis::Value,
        Some((low, high)) => Basis::Interval(meets(low) == meets(high)),
        None if is_time(&test.of) => beyond_margin(own, bound),
        None if test.of.ends_with("_tests") => {
            let seeds = pooled.seeds_of(facts["trial"].as_str().unwrap_or_default());
            let level = BANDS.iter().find_map(|name| number(facts, name));
            let counts = mean_over_seeds(&test.of, &seeds, level, pooled, samples);
            let chance = counts.and_then(|all| {
                let pairs = independent(&all, &vec![bound; all.len()]);
                mean_p_value(pairs.into_iter().map(|(count, bound)| count - bound))
            });
            chance.map_or(Basis::Value, Basis::Unpaired)
        }
        None => Basis::Value,
    };
    Comparison { values: [own, bound], meets: Some(meets(own)), basis }
}

/// A row against another, which it must beat by a factor. The noise is judged against that factor.
pub(super) fn against_row(
    test: &Test,
    by: f64,
    both: [&Facts; 2],
    pooled: &Pooled,
    samples: &Samples,
) -> Comparison {
    let values = both.map(|facts| value(facts, &test.of).unwrap_or_default());
    let order = if test.lower { [0, 1] } else { [1, 0] };
    let [low, high] = order.map(|side| values[side]);
    let tested = tested(&test.of, by, order.map(|side| both[side]), pooled, samples);
    let usual = if is_time(&test.of) { beyond_margin(low * by, high) } else { Basis::Value };
    let are_equal = low == high && low * by == high;
    Comparison {
        values,
        meets: (!are_equal).then_some(low * by <= high),
        basis: tested.unwrap_or(usual),
    }
}

/// The test of whether the second row's value is `by` times the first's. `None` if the column has
/// no interval, and is no mean over the samples.
fn tested(
    column: &str,
    by: f64,
    both: [&Facts; 2],
    pooled: &Pooled,
    samples: &Samples,
) -> Option<Basis> {
    let seeds = both.map(|facts| pooled.seeds_of(facts["trial"].as_str().unwrap_or_default()));
    let levels = both.map(|facts| BANDS.iter().find_map(|name| number(facts, name)));
    let share_samples = levels[0] == levels[1]
        && ["scene", "query"].iter().all(|&key| both[0][key] == both[1][key]);
    if ["mean_us", "ns_per_volume_test"].contains(&column) && levels == [None; 2] {
        let ratio: Ratio = pooled.times.ratio([&seeds[0], &seeds[1]])?;
        let [low, high] = both.map(|it| Some(number(it, column)? / number(it, "mean_us")?));
        let chance = ratio.times(by * low? / high?).p_value()?;
        let took_turns = share_samples && both[0]["timing_group"] == both[1]["timing_group"];
        return Some(if took_turns { Basis::Paired(chance) } else { Basis::Unpaired(chance) });
    }
    let each =
        [0, 1].map(|side| mean_over_seeds(column, &seeds[side], levels[side], pooled, samples));
    if let ([Some(low), Some(high)], true) = (&each, share_samples) {
        let kind = pooled.manifest.query(&seeds[0].first()?.query).error;
        let is_size =
            column == "mean_abs_error" || (column, kind) == ("scaled_error", ErrorKind::Size);
        let pairs = independent(low, high).into_iter();
        return Some(Basis::Paired(match column.ends_with("_tests") || is_size && by > 1.0 {
            true => mean_p_value(pairs.map(|(low, high)| low * by - high))?,
            false => factor_p_value(pairs, by),
        }));
    }
    if let [Some((low, (from, to))), Some(high)] =
        both.map(|facts| number(facts, column).zip(interval(facts, column)))
    {
        return Some(Basis::Unpaired(unpaired_p_value([(low * by, (from * by, to * by)), high])));
    }
    // The samples give a column only up to a factor, which differs from scene to scene.
    let [low, high] = [(0, by), (1, 1.0)].map(|(side, by)| {
        let own = each[side].as_ref()?;
        let mean = own.iter().sum::<f64>() / own.len() as f64;
        let scale = if mean > 0.0 { by * number(both[side], column)? / mean } else { 0.0 };
        Some(Vec::from_iter(own.iter().map(|it| it * scale)))
    });
    means_p_value([&low?, &high?]).map(Basis::Unpaired)
}

/// Two rows' samples in pairs. Where each difference resembles the one before, as in the frames of
/// a motion, runs of them are summed, so that a lasting error counts about once (batch means).
fn independent(one: &[f64], other: &[f64]) -> Vec<(f64, f64)> {
    let count = one.len() as f64;
    let mean = (one.iter().sum::<f64>() - other.iter().sum::<f64>()) / count;
    let centred = Vec::from_iter(one.iter().zip(other).map(|(one, other)| one - other - mean));
    let correlation = centred.windows(2).map(|it| it[0] * it[1]).sum::<f64>()
        / centred.iter().map(|it| it * it).sum::<f64>();
    // Twice the time over which such a correlation dies away, if chance cannot explain it.
    let run = match correlation > 2.0 / count.sqrt() {
        true => (2.0 * (1.0 + correlation) / (1.0 - correlation)).min(count / 2.0).ceil() as usize,
        false => 1,
    };
    let sums = |all: &[f64]| Vec::from_iter(all.chunks(run).map(|it| it.iter().sum::<f64>()));
    sums(one).into_iter().zip(sums(other)).collect()
}

fn mean_over_seeds(
    column: &str,
    seeds: &[&TrialRow],
    level: Option<f64>,
    pooled: &Pooled,
    samples: &Samples,
) -> Option<Vec<f64>> {
    let mut mean: Vec<f64> = Vec::new();
    for row in seeds {
        let own = samples.column(row, column, level, pooled.manifest.query(&row.query).error)?;
        mean.resize(own.len(), 0.0);
        mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / seeds.len() as f64);
    }
    Some(mean).filter(|mean| !mean.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_lasting_error_proves_less_than_as_many_scattered_ones() {
        let p_value = |is_wrong: fn(u32) -> bool| {
            let errors = Vec::from_iter((0..300).map(|frame| f64::from(is_wrong(frame))));
            factor_p_value(independent(&[0.0; 300], &errors).into_iter(), 1.0)
        };
        assert!(p_value(|frame| frame % 15 == 0) < 1e-5);
        assert!(p_value(|frame| (100..120).contains(&frame)) > LEVEL);
    }
}
