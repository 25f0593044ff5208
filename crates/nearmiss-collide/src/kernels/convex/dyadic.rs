//! Exact sums and products of floating-point numbers, on the stack.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use nearmiss_geometry::Vec3;

/// An integer of up to `N` digits of 64 bits, times a power of 2⁶⁴. Its first and last digits are
/// not zero.
#[derive(Clone, Copy)]
pub(super) struct Dyadic<const N: usize> {
    /// The least first.
    digits: [u64; N],
    len: usize,
    exponent: i32,
    is_negative: bool,
}

impl<const N: usize> Dyadic<N> {
    pub(super) const ZERO: Self = Self { digits: [0; N], len: 0, exponent: 0, is_negative: false };

    pub(super) fn new(number: f64) -> Self {
        let (field, fraction) =
            ((number.to_bits() >> 52 & 0x7FF) as i32, number.to_bits() & ((1 << 52) - 1));
        let (whole, power) = (fraction | u64::from(field > 0) << 52, field.max(1) - 1075);
        let shifted = u128::from(whole) << power.rem_euclid(64);
        let mut new = Self {
            len: 2,
            exponent: power.div_euclid(64),
            is_negative: number < 0.0,
            ..Self::ZERO
        };
        (new.digits[0], new.digits[1]) = (shifted as u64, (shifted >> 64) as u64);
        new.trimmed()
    }

    /// How it compares with zero.
    pub(super) fn sign(&self) -> Ordering {
        match (self.len, self.is_negative) {
            (0, _) => Ordering::Equal,
            (_, true) => Ordering::Less,
            (_, false) => Ordering::Greater,
        }
    }

    /// Some numbers, each rounded, after all are divided by the same power of 2⁶⁴. Its exponent
    /// comes second.
    pub(super) fn rounded<const M: usize>(numbers: &[Self; M]) -> ([f64; M], i32) {
        let top = numbers.iter().filter(|it| it.len > 0).map(Self::end).max().unwrap_or(0);
        let round = |number: &Self| {
            let size = (top - 3..top)
                .fold(0.0, |sum, place| (sum + number.digit(place) as f64) / 2_f64.powi(64));
            if number.is_negative { -size } else { size }
        };
        (numbers.each_ref().map(round), top)
    }

    fn end(&self) -> i32 {
        self.exponent + self.len as i32
    }

    fn digit(&self, place: i32) -> u64 {
        self.digits[..self.len].get((place - self.exponent) as usize).copied().unwrap_or(0)
    }

    fn trimmed(mut self) -> Self {
        self.len = self.digits[..self.len]
            .iter()
            .rposition(|&digit| digit != 0)
            .map_or(0, |last| last + 1);
        let zeros = self.digits[..self.len].iter().take_while(|&&digit| digit == 0).count();
        if zeros > 0 {
            self.digits.copy_within(zeros..self.len, 0);
            (self.len, self.exponent) = (self.len - zeros, self.exponent + zeros as i32);
        }
        self
    }
}

impl<const N: usize> Neg for Dyadic<N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }
}

impl<const N: usize> Add for Dyadic<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.len == 0 || other.len == 0 {
            return if self.len == 0 { other } else { self };
        }
        let places = self.exponent.min(other.exponent)..self.end().max(other.end()) + 1;
        let is_smaller = places
            .clone()
            .rev()
            .map(|place| self.digit(place).cmp(&other.digit(place)))
            .find(|order| order.is_ne());
        let (large, small) =
            if is_smaller == Some(Ordering::Less) { (&other, &self) } else { (&self, &other) };
        let mut sum = Self {
            len: places.len(),
            exponent: places.start,
            is_negative: large.is_negative,
            ..Self::ZERO
        };
        let (sign, mut carry) = (if self.is_negative == other.is_negative { 1 } else { -1 }, 0);
        for (index, place) in places.enumerate() {
            let total =
                i128::from(large.digit(place)) + sign * i128::from(small.digit(place)) + carry;
            (sum.digits[index], carry) = (total as u64, total >> 64);
        }
        sum.trimmed()
    }
}

impl<const N: usize> Sub for Dyadic<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<const N: usize> Mul for Dyadic<N> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (len, exponent) = (self.len + other.len, self.exponent + other.exponent);
        let mut product = Self {
            len,
            exponent,
            is_negative: self.is_negative != other.is_negative,
            ..Self::ZERO
        };
        for (i, &p) in self.digits[..self.len].iter().enumerate() {
            let mut carry = 0;
            for (j, &q) in other.digits[..other.len].iter().enumerate() {
                let total =
                    u128::from(p) * u128::from(q) + u128::from(product.digits[i + j]) + carry;
                (product.digits[i + j], carry) = (total as u64, total >> 64);
            }
            product.digits[i + other.len] = carry as u64;
        }
        product.trimmed()
    }
}

/// A vector of those.
#[derive(Clone, Copy)]
pub(super) struct Vector<const N: usize>(pub(super) [Dyadic<N>; 3]);

impl<const N: usize> Vector<N> {
    pub(super) const ZERO: Self = Self([Dyadic::ZERO; 3]);

    pub(super) fn new(vector: &Vec3) -> Self {
        Self([vector.x, vector.y, vector.z].map(Dyadic::new))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.0.iter().all(|it| it.len == 0)
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] - other.0[axis]))
    }

    pub(super) fn dot(&self, other: &Self) -> Dyadic<N> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub(super) fn cross(&self, other: &Self) -> Self {
        Self([[1, 2], [2, 0], [0, 1]].map(|[j, k]| self.0[j] * other.0[k] - self.0[k] * other.0[j]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_lost_between_the_largest_number_and_the_smallest() {
        let [large, small, one] = [1e60, 5e-324, 1.0].map(Dyadic::<96>::new);
        let (sum, difference) = (large + small, large - small);
        assert_eq!((sum * difference - large * large + small * small).sign(), Ordering::Equal);
        assert_eq!(
            (sum * sum * (difference * difference) - large * large * (large * large)).sign(),
            Ordering::Less
        );
        let ([three, half], _) = Dyadic::rounded(&[one + one + one, Dyadic::new(-0.5)]);
        assert_eq!(three / half, -6.0);
    }
}
