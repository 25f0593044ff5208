//! Whether two trials differ: ratios of times with their intervals, paired tests of errors, and the
//! correction for making many comparisons. Every test is two-sided.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use crate::statistics::Z;

/// A corrected p-value below this is a difference.
pub const LEVEL: f64 = 0.05;
/// The degrees of freedom at which Student's distribution is the normal one.
const MANY: f64 = 1e6;

fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.clamp(1.0, MANY)).unwrap_or_else(|_| student(1.0))
}

/// The chance of a difference of so many standard errors, where there is none.
fn chance(difference: f64, error: f64, freedom: f64) -> f64 {
    match difference.abs() / error {
        far if far.is_infinite() => 0.0,
        far if far > 0.0 => 2.0 * student(freedom).sf(far),
        _ => 1.0,
    }
}

/// One time over another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ratio {
    /// The best estimate.
    pub value: f64,
    /// The standard error of its logarithm, and the degrees of freedom of that.
    spread: Option<(f64, f64)>,
}

impl Ratio {
    /// The geometric mean of paired ratios.
    pub fn geometric(ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::without(0.0, ratios)
    }

    /// The same without the fifth at each end, since a busy machine spoils a few passes.
    pub fn trimmed(ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::without(0.2, ratios)
    }

    /// The error of a trimmed mean follows from the winsorised values (Yuen 1974).
    fn without(share: f64, ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut logs: Vec<f64> =
            ratios.into_iter().map(f64::ln).filter(|log| log.is_finite()).collect();
        logs.sort_unstable_by(f64::total_cmp);
        // Of five, three would be left, which tell too little.
        let cut = if logs.len() > 5 { (share * logs.len() as f64) as usize } else { 0 };
        let kept = &logs[cut..logs.len() - cut];
        let (&least, &most, count) = (kept.first()?, kept.last()?, kept.len() as f64);
        let winsorised = || logs.iter().map(|log| log.clamp(least, most));
        let centre = winsorised().sum::<f64>() / logs.len() as f64;
        let squares: f64 = winsorised().map(|log| (log - centre).powi(2)).sum();
        let spread =
            (count > 1.0).then(|| ((squares / (count * (count - 1.0))).sqrt(), count - 1.0));
        Some(Self { value: (kept.iter().sum::<f64>() / count).exp(), spread })
    }

    /// For two times that were not paired, each with its 95% interval if it has one.
    pub fn unpaired([own, other]: [(f64, Option<(f64, f64)>); 2]) -> Option<Self> {
        let error = |(low, high): (f64, f64)| (high / low).ln() / (2.0 * Z);
        let error = own.1.zip(other.1).map(|(own, other)| error(own).hypot(error(other)));
        let spread = error.filter(|error| error.is_finite()).map(|error| (error, MANY));
        Some(Self { value: own.0 / other.0, spread }).filter(|it| it.value.is_finite())
    }

    /// The geometric mean of independent ratios, as sure as they are together (Satterthwaite 1946).
    pub fn combined(ratios: &[Self]) -> Option<Self> {
        let value = Self::geometric(ratios.iter().map(|it| it.value))?.value;
        let sums = ratios.iter().try_fold([0.0; 2], |[variance, weights], it| {
            let (error, freedom) = it.spread?;
            Some([variance + error.powi(2), weights + error.powi(4) / freedom])
        });
        let spread = sums.map(|[variance, weights]: [f64; 2]| {
            (variance.sqrt() / ratios.len() as f64, (variance.powi(2) / weights).min(MANY))
        });
        Some(Self { value, spread })
    }

    /// The other time over the one.
    pub fn inverse(self) -> Self {
        Self { value: self.value.recip(), ..self }
    }

    /// The same, times a factor that is known exactly.
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, ..self }
    }

    /// Its 95% interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let (error, freedom) = self.spread?;
        let factor = (error * student(freedom).inverse_cdf(0.975)).exp();
        Some((self.value / factor, self.value * factor))
    }

    /// The p-value against a ratio of 1, before any correction.
    pub fn p_value(&self) -> Option<f64> {
        self.spread.map(|(error, freedom)| chance(self.value.ln(), error, freedom))
    }
}

/// The p-value for two trials' errors on the same samples, from their differences.
///
/// Differences of one size get the exact sign test, which for right and wrong is McNemar's. So do
/// infinite ones. Others get the normal approximation to the test that flips their signs.
pub fn paired_p_value(differences: impl IntoIterator<Item = f64>) -> f64 {
    let unequal: Vec<f64> = differences.into_iter().filter(|it| it.abs() > 0.0).collect();
    let Some(first) = unequal.first() else { return 1.0 };
    let squares: f64 = unequal.iter().map(|it| it * it).sum();
    if squares.is_finite() && unequal.iter().any(|it| it.abs() != first.abs()) {
        return chance(unequal.iter().sum(), squares.sqrt(), MANY);
    }
    let (count, above) =
        (unequal.len() as u64, unequal.iter().filter(|&&it| it > 0.0).count() as u64);
    Binomial::new(0.5, count).map_or(1.0, |it| (2.0 * it.cdf(above.min(count - above))).min(1.0))
}

/// The p-value against the second of two trials having `factor` times the errors of the first, from
/// their errors on the same samples.
pub fn factor_p_value(pairs: impl Iterator<Item = (f64, f64)> + Clone, factor: f64) -> f64 {
    let differences = pairs.clone().map(|(low, high)| low * factor - high);
    let squares: f64 = differences.clone().map(|it| it * it).sum();
    if factor == 1.0 || !squares.is_finite() {
        return paired_p_value(differences);
    }
    // Where the first never errs, the squares understate the variance. For rare errors that is the
    // factor times the samples on which the two differ.
    let discordant: f64 = pairs.map(|(low, high)| (low - high).powi(2)).sum();
    chance(differences.sum(), squares.max(factor * discordant).sqrt(), MANY)
}

/// A mean, the square of its standard error, and the degrees of freedom of that.
fn mean_and_variance(values: &[f64]) -> Option<[f64; 3]> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|it| (it - mean).powi(2)).sum();
    (count > 1.0 && squares.is_finite()).then_some([
        mean,
        squares / (count * (count - 1.0)),
        count - 1.0,
    ])
}

/// The p-value against paired differences having a mean of 0, by Student's test.
pub fn mean_p_value(differences: impl IntoIterator<Item = f64>) -> Option<f64> {
    let [mean, variance, freedom] = mean_and_variance(&Vec::from_iter(differences))?;
    Some(chance(mean, variance.sqrt(), freedom))
}

/// The p-value against two independent samples having one mean, with the degrees of freedom of the
/// smaller.
pub fn means_p_value([one, other]: [&[f64]; 2]) -> Option<f64> {
    let [one, other] = [mean_and_variance(one)?, mean_and_variance(other)?];
    Some(chance(one[0] - other[0], (one[1] + other[1]).sqrt(), one[2].min(other[2])))
}

/// The p-value for two independent values, from the ends of their 95% intervals that face each
/// other (Newcombe 1998).
pub fn unpaired_p_value(mut both: [(f64, (f64, f64)); 2]) -> f64 {
    both.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(less, (_, top)), (more, (bottom, _))] = both;
    chance(more - less, (top - less).hypot(more - bottom) / Z, MANY)
}

/// Raises the p-values of a family of tests, so that the chance of any false finding among them
/// keeps to the level (Holm 1979).
pub fn correct<'a>(p_values: impl IntoIterator<Item = &'a mut f64>) {
    let mut all: Vec<&mut f64> = p_values.into_iter().collect();
    all.sort_by(|a, b| a.total_cmp(b));
    let (count, mut least) = (all.len(), 0.0_f64);
    for (rank, p_value) in all.into_iter().enumerate() {
        least = least.max((*p_value * (count - rank) as f64).min(1.0));
        *p_value = least;
    }
}

/// A rival's time over a leader's, in a family of such comparisons.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lead {
    /// The ratio.
    pub ratio: Ratio,
    /// Corrected for the family. A single pass gives none.
    pub p_value: Option<f64>,
}

impl Lead {
    /// The leads over all rivals, in their order.
    pub fn family(ratios: impl IntoIterator<Item = Option<Ratio>>) -> Vec<Option<Self>> {
        let lead = |ratio: Ratio| Self { ratio, p_value: ratio.p_value() };
        let mut all: Vec<_> = ratios.into_iter().map(|ratio| ratio.map(lead)).collect();
        correct(all.iter_mut().filter_map(|it| it.as_mut()?.p_value.as_mut()));
        all
    }

    /// Whether the two cannot be told apart.
    pub fn is_tie(&self) -> bool {
        self.ratio.value == 1.0 || self.p_value.is_some_and(|p_value| p_value >= LEVEL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(got: f64, expected: f64) {
        assert!((got / expected - 1.0).abs() < 1e-3, "{got} for {expected}");
    }

    #[test]
    fn a_geometric_mean_has_the_interval_of_the_t_tables() {
        // The logarithms have the mean 2 and the standard error 1 / √3, and t is 4.303.
        let ratio = Ratio::geometric([1.0, 2.0, 3.0].map(f64::exp)).unwrap();
        assert_near(ratio.interval().unwrap().1.ln(), 2.0 + 4.303 / 3_f64.sqrt());
        assert_near(ratio.p_value().unwrap(), 0.07418);
        assert_eq!(Ratio::geometric([2.0]).unwrap().interval(), None);
    }

    #[test]
    fn one_spoilt_pass_hides_no_difference() {
        let ratios = [1.2, 1.21, 1.19, 0.3, 1.22, 1.2, 1.18];
        assert!(Ratio::trimmed(ratios).unwrap().p_value().unwrap() < 1e-3);
        assert!(Ratio::geometric(ratios).unwrap().p_value().unwrap() > 0.5);
    }

    #[test]
    fn equal_times_differ_in_one_test_of_twenty() {
        let mut bytes = blake3::Hasher::new().finalize_xof();
        let mut noise = || {
            let mut terms = [0; 12];
            bytes.fill(&mut terms);
            (terms.iter().map(|&it| f64::from(it)).sum::<f64>() / 2560.0).exp()
        };
        for rounds in [3, 7, 30] {
            let mut test = || Ratio::trimmed((0..rounds).map(|_| noise() / noise())).unwrap();
            let found = (0..4000).filter(|_| test().p_value().unwrap() < LEVEL).count();
            assert!((140..270).contains(&found), "{found} with {rounds}");
        }
    }

    #[test]
    fn errors_on_the_same_samples_get_mcnemars_test() {
        let differences =
            |above, below| [vec![1.0; above], vec![0.0; 900], vec![-1.0; below]].concat();
        assert_near(paired_p_value(differences(19, 0)), 2.0 * 0.5_f64.powi(19));
        assert_near(paired_p_value(differences(2, 8)), 0.1094);
        assert_eq!(paired_p_value(differences(0, 0)), 1.0);
    }

    #[test]
    fn a_factor_is_confirmed_only_by_enough_errors() {
        let errors = |low, high| {
            [vec![(1.0, 0.0); low], vec![(0.0, 1.0); high], vec![(0.0, 0.0); 900]].concat()
        };
        let p_value = |low, high, factor| factor_p_value(errors(low, high).into_iter(), factor);
        // Ten errors against none show a difference, but not one of ten times.
        assert!(p_value(0, 10, 1.0) < LEVEL && p_value(0, 10, 10.0) > LEVEL);
        assert!(p_value(0, 100, 10.0) < LEVEL && p_value(20, 40, 2.0) == 1.0);
    }

    #[test]
    fn means_get_students_test() {
        assert_near(mean_p_value([1.0, 2.0, 3.0]).unwrap(), 0.07418);
        assert_near(means_p_value([&[1.0, 2.0, 3.0], &[0.0; 5]]).unwrap(), 0.07418);
        assert_eq!(mean_p_value([1.0]), None);
    }

    #[test]
    fn holm_steps_down_and_keeps_the_order() {
        let mut p_values = [0.04, 0.01, 0.03, 0.5];
        correct(&mut p_values);
        p_values.into_iter().zip([0.09, 0.04, 0.09, 0.5]).for_each(|(a, b)| assert_near(a, b));
    }
}
