//! Polynomials with whole coefficients, their roots from 0 to 1, and the signs of others at those
//! roots.
//!
//! All rests on the theorem of Sturm and Tarski. Take the sequence of negated remainders that
//! starts with P and P′·Q. Between two points, it loses as many changes of sign as the signs of Q
//! at the roots of P add up to.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

/// The coefficients from the constant up. The last is not zero.
#[derive(Clone)]
pub(super) struct Polynomial(Vec<BigInt>);

/// A whole number over a power of two.
#[derive(Clone)]
pub(super) struct Dyadic(BigInt, usize);

pub(super) enum Root<'a> {
    At(Dyadic),
    /// The only root of the polynomial strictly between two points.
    Between(&'a Polynomial, [Dyadic; 2]),
}

impl Root<'_> {
    pub(super) const ZERO: Self = Self::At(Dyadic(BigInt::ZERO, 0));

    pub(super) fn sign_of(&self, other: &Polynomial) -> i32 {
        match self {
            Self::At(point) => other.sign_at(point),
            Self::Between(own, ends) => {
                lost_changes(&own.remainders(own.derivative().times(other)), ends)
            }
        }
    }
}

impl Polynomial {
    pub(super) fn new(mut coefficients: Vec<BigInt>) -> Self {
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(coefficients)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn negated(self) -> Self {
        Self(self.0.into_iter().map(|coefficient| -coefficient).collect())
    }

    pub(super) fn plus(mut self, other: &Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), BigInt::ZERO);
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
        Self::new(self.0)
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let mut product = vec![BigInt::ZERO; self.0.len() + other.0.len()];
        for (i, factor) in self.0.iter().enumerate() {
            product[i..].iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += factor * term);
        }
        Self::new(product)
    }

    /// Each distinct root from 0 to 1. The polynomial must not be zero.
    pub(super) fn roots(&self) -> Vec<Root<'_>> {
        let (sequence, whole) =
            (self.remainders(self.derivative()), [0, 1].map(|end| Dyadic(end.into(), 0)));
        let mut roots: Vec<Root> =
            whole.iter().filter(|end| self.sign_at(end) == 0).cloned().map(Root::At).collect();
        let mut spans = vec![whole];
        while let Some(ends) = spans.pop() {
            match lost_changes(&sequence, &ends) {
                0 => {}
                1 => roots.push(Root::Between(self, ends)),
                _ => {
                    let [Dyadic(low, power), Dyadic(high, _)] = ends;
                    let [low, middle, high] =
                        [&low << 1, &low + &high, high << 1].map(|n| Dyadic(n, power + 1));
                    roots.extend((self.sign_at(&middle) == 0).then(|| Root::At(middle.clone())));
                    spans.extend([[low, middle.clone()], [middle, high]]);
                }
            }
        }
        roots
    }

    fn derivative(&self) -> Self {
        Self(
            self.0
                .iter()
                .enumerate()
                .skip(1)
                .map(|(power, coefficient)| coefficient * power)
                .collect(),
        )
    }

    fn sign_at(&self, Dyadic(numerator, power): &Dyadic) -> i32 {
        let terms = self.0.iter().rev().enumerate();
        let value = terms.fold(BigInt::ZERO, |sum, (i, coefficient)| {
            sum * numerator + (coefficient << (i * power))
        });
        i32::from(value.is_positive()) - i32::from(value.is_negative())
    }

    /// The sign just after a point if `side` is 1, and just before it if −1.
    fn sign_beside(&self, point: &Dyadic, side: i32) -> i32 {
        match self.sign_at(point) {
            0 if !self.is_zero() => side * self.derivative().sign_beside(point, side),
            sign => sign,
        }
    }

    /// A positive multiple of the remainder.
    fn remainder(mut self, divisor: &Self) -> Self {
        let Some((lead, lower)) = divisor.0.split_last() else { return self };
        while self.0.len() > lower.len()
            && let Some(top) = self.0.pop()
        {
            let (factor, multiple, shift) =
                (lead.abs(), top * lead.signum(), self.0.len() - lower.len());
            self.0.iter_mut().for_each(|coefficient| *coefficient *= &factor);
            self.0[shift..]
                .iter_mut()
                .zip(lower)
                .for_each(|(coefficient, term)| *coefficient -= &multiple * term);
        }
        Self::new(self.0)
    }

    /// Reducing `second` first keeps the numbers short, and changes nothing at the roots.
    fn remainders(&self, second: Self) -> Vec<Self> {
        let (mut sequence, mut next) = (vec![self.clone()], second.remainder(self));
        while !next.is_zero() {
            let after = sequence[sequence.len() - 1].clone().remainder(&next).negated();
            sequence.push(std::mem::replace(&mut next, after));
        }
        sequence
    }
}

fn lost_changes(sequence: &[Polynomial], [low, high]: &[Dyadic; 2]) -> i32 {
    let changes = |point: &Dyadic, side: i32| {
        let signs: Vec<i32> =
            sequence.iter().map(|polynomial| polynomial.sign_beside(point, side)).collect();
        signs.windows(2).filter(|pair| pair[0] != pair[1]).count() as i32
    };
    changes(low, 1) - changes(high, -1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(coefficients: &[i64]) -> Polynomial {
        Polynomial::new(coefficients.iter().map(|&coefficient| coefficient.into()).collect())
    }

    #[test]
    fn each_root_is_found_once_and_has_the_right_signs() {
        // The roots are 0, 1/3 twice, 1/2, √½ and 1.
        let factors =
            [of(&[0, 1]), of(&[-1, 3]), of(&[-1, 3]), of(&[-1, 2]), of(&[-1, 0, 2]), of(&[-1, 1])];
        let product = factors.iter().fold(of(&[-5]), |product, factor| product.times(factor));
        let signs = |root: &Root| {
            [&factors[1], &factors[3], &factors[4]].map(|factor| root.sign_of(factor))
        };
        let mut found: Vec<_> = product.roots().iter().map(signs).collect();
        found.sort_unstable();
        assert_eq!(found, [[-1, -1, -1], [0, -1, -1], [1, 0, -1], [1, 1, 0], [1, 1, 1]]);
    }
}
