//! Quantiles and 95% intervals.

use std::time::Duration;

/// The 97.5% point of the standard normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Measurements in ascending order. There is at least one.
pub struct Sorted(Vec<f64>);

impl Sorted {
    /// `None` if there are none.
    pub fn new(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    /// The arithmetic mean.
    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// The quantile of one half.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// Interpolates linearly between the two nearest ranks.
    pub fn quantile(&self, share: f64) -> f64 {
        let rank = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[rank.floor() as usize], self.0[rank.ceil() as usize]);
        // An error may be infinite, and the difference of two such is no number.
        if below == above { below } else { below + (above - below) * rank.fract() }
    }

    /// An interval for the median that assumes no distribution.
    ///
    /// The number of values below the true median is binomial, so the k-th from each end enclose it
    /// unless fewer than k fall on one side. Under six values even the extremes give less than 95%.
    pub fn median_interval(&self) -> (f64, f64) {
        let count = self.0.len();
        let (mut log_chance, mut tail, mut trimmed) = (-(count as f64) * 2_f64.ln(), 0.0, 0);
        for below in 0..count / 2 {
            tail += log_chance.exp();
            if tail > 0.025 {
                break;
            }
            trimmed = below;
            log_chance += ((count - below) as f64 / (below + 1) as f64).ln();
        }
        (self.0[trimmed], self.0[count - 1 - trimmed])
    }
}

/// The typical ratio of a `new` time to an `old` one, with an interval that assumes no
/// distribution.
///
/// The ratio is the median over all pairs of an old and a new time (Hodges and Lehmann). Its
/// interval leaves out as many pairs at each end as the Mann-Whitney test allows. With too few
/// times to reach 95% there is none.
pub fn ratio(old: &[f64], new: &[f64]) -> Option<(f64, Option<(f64, f64)>)> {
    // More repeats would add nothing but time.
    let [old, new] = [old, new].map(|times| &times[..times.len().min(200)]);
    let ratios = Sorted::new(
        old.iter().flat_map(|old| new.iter().map(move |new| new / old)).filter(|x| !x.is_nan()),
    )?;
    let (pairs, both) = (ratios.0.len(), (old.len() + new.len()) as f64);
    let unlikely = if old.len() * new.len() <= 900 {
        unlikely_counts(old.len(), new.len())
    } else {
        (pairs as f64 / 2.0 - Z * (pairs as f64 * (both + 1.0) / 12.0).sqrt() + 0.5) as usize
    };
    let interval = (1..=pairs / 2)
        .contains(&unlikely)
        .then(|| (ratios.0[unlikely - 1], ratios.0[pairs - unlikely]));
    Some((ratios.median(), interval))
}

/// How many of the least values of the Mann-Whitney count have a chance of at most 2.5% together.
fn unlikely_counts(m: usize, n: usize) -> usize {
    // The ways to get each count are the coefficients of the product of (1 - q^(n+i)) / (1 - q^i),
    // for i up to m.
    let mut ways = vec![0_i128; m * n + 1];
    ways[0] = 1;
    for i in 1..=m {
        (n + i..ways.len()).rev().for_each(|count| ways[count] -= ways[count - n - i]);
        (i..ways.len()).for_each(|count| ways[count] += ways[count - i]);
    }
    let all: i128 = ways.iter().sum();
    let tails = ways.iter().scan(0, |tail, more| {
        *tail += more;
        Some(*tail)
    });
    tails.take_while(|tail| 40 * tail <= all).count()
}

/// A proportion and the ends of its Wilson interval. All are `None` out of nothing.
pub fn proportion(count: u64, total: u64) -> (Option<f64>, Option<f64>, Option<f64>) {
    if total == 0 {
        return (None, None, None);
    }
    let (low, high) = wilson_interval(count as f64, total as f64);
    (Some(count as f64 / total as f64), Some(low), Some(high))
}

/// Wilson's 95% interval for a chance that came true `count` times in a positive `total`.
pub fn wilson_interval(count: f64, total: f64) -> (f64, f64) {
    let (centre, radius) =
        (count + Z * Z / 2.0, Z * (count * (total - count) / total + Z * Z / 4.0).sqrt());
    let low = if count == 0.0 { 0.0 } else { (centre - radius) / (total + Z * Z) };
    let high = if count == total { 1.0 } else { (centre + radius) / (total + Z * Z) };
    (low, high)
}

/// The number of trials for which no event at all gives Wilson's interval this upper end.
pub fn trials_behind(upper: f64) -> f64 {
    (Z * Z * (1.0 - upper) / upper).round()
}

/// Zero if there are no times.
pub fn median_time(times: impl Iterator<Item = Duration>) -> Duration {
    let nanoseconds = Sorted::new(times.map(|time| time.as_nanos() as f64));
    Duration::from_nanos(nanoseconds.map_or(0.0, |times| times.median()) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranks(count: u32) -> Sorted {
        Sorted::new((1..=count).rev().map(f64::from)).unwrap()
    }

    #[test]
    fn quantiles_interpolate() {
        assert_eq!(ranks(4).median(), 2.5);
        assert_eq!(ranks(101).quantile(0.99), 100.0);
        assert_eq!(ranks(1).quantile(0.99), 1.0);
    }

    #[test]
    fn the_median_interval_has_the_ranks_of_the_sign_test() {
        for (count, interval) in [
            (1, (1.0, 1.0)),
            (5, (1.0, 5.0)),
            (8, (1.0, 8.0)),
            (9, (2.0, 8.0)),
            (100, (40.0, 61.0)),
        ] {
            assert_eq!(ranks(count).median_interval(), interval);
        }
    }

    #[test]
    fn the_ratio_interval_has_the_ranks_of_the_mann_whitney_tables() {
        // The tables give the greatest count that is significant, which is one less.
        assert_eq!(
            [(3, 3), (4, 4), (7, 7), (5, 10), (20, 20)].map(|(m, n)| unlikely_counts(m, n)),
            [0, 1, 9, 9, 128]
        );
        assert_eq!(ratio(&[1.0; 4], &[2.0, 3.0, 3.0, 5.0]), Some((3.0, Some((2.0, 5.0)))));
        assert_eq!(ratio(&[2.0], &[1.0]), Some((0.5, None)));
    }

    #[test]
    fn no_error_in_a_hundred_still_allows_some() {
        let (rate, low, high) = proportion(0, 100);
        assert_eq!((rate, low), (Some(0.0), Some(0.0)));
        assert!((high.unwrap() - 0.036_99).abs() < 1e-5);
        let (_, low, high) = proportion(10, 100);
        assert!((low.unwrap() - 0.055_23).abs() < 1e-5 && (high.unwrap() - 0.174_37).abs() < 1e-5);
        assert_eq!(proportion(0, 0), (None, None, None));
    }
}
