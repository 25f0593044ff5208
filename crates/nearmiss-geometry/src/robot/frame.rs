//! A pose in the layout that SIMD instructions multiply fastest.

use crate::{Mat3, Pose, Vec3};

type Column = [f64; 4];

/// The three axes and the origin of a frame, each with a spare lane.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(32))]
pub struct Frame(pub [Column; 4]);

/// `[f(0), f(1), f(2), f(3)]`, without a closure that the compiler may leave as a call.
macro_rules! four {
    ($i:ident => $body:expr) => {{
        let mut all = [0.0; 4];
        for $i in 0..4 {
            all[$i] = $body;
        }
        all
    }};
}

impl From<&Pose> for Frame {
    #[inline]
    fn from(pose: &Pose) -> Self {
        let (r, t) = (pose.rotation(), pose.translation());
        let column = |j: usize| [r[(0, j)], r[(1, j)], r[(2, j)], 0.0];
        Self([column(0), column(1), column(2), [t.x, t.y, t.z, 0.0]])
    }
}

impl Frame {
    /// The world's.
    pub const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0; 4]]);

    #[inline(always)]
    fn turn(&self, v: &Column) -> Column {
        let [x, y, z, _] = &self.0;
        four!(i => x[i] * v[0] + y[i] * v[1] + z[i] * v[2])
    }

    /// Applies `inner` first, and then this.
    #[inline(always)]
    pub fn after(&self, inner: &Self) -> Self {
        let ([x, y, z, origin], shift) = (&inner.0, &self.0[3]);
        let turned = self.turn(origin);
        Self([self.turn(x), self.turn(y), self.turn(z), four!(i => turned[i] + shift[i])])
    }

    /// Another frame, as seen from this one.
    #[inline(always)]
    pub fn to(&self, other: &Self) -> Self {
        let [x, y, z, origin] = &self.0;
        let row = |i: usize| [x[i], y[i], z[i], 0.0];
        let (back, [u, v, w, at]) = (Self([row(0), row(1), row(2), [0.0; 4]]), &other.0);
        Self([back.turn(u), back.turn(v), back.turn(w), back.turn(&four!(i => at[i] - origin[i]))])
    }

    /// An axis, or with 3 the origin.
    #[inline(always)]
    pub fn column(&self, index: usize) -> Vec3 {
        Vec3::new(self.0[index][0], self.0[index][1], self.0[index][2])
    }

    /// Where a point of it lies.
    #[inline(always)]
    pub fn apply(&self, point: &Vec3) -> Vec3 {
        let [x, y, z, _] = self.turn(&[point.x, point.y, point.z, 0.0]);
        Vec3::new(x, y, z) + self.column(3)
    }

    /// The same as a pose.
    #[inline(always)]
    pub fn pose(&self) -> Pose {
        let [x, y, z, _] = &self.0;
        let rotation = Mat3::new(x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]);
        Pose::of_product(rotation, self.column(3))
    }

    /// Turned about its own z.
    #[inline(always)]
    pub(super) fn turned(&self, sine: f64, cosine: f64) -> Self {
        let [x, y, z, origin] = self.0;
        Self([
            four!(i => x[i] * cosine + y[i] * sine),
            four!(i => y[i] * cosine - x[i] * sine),
            z,
            origin,
        ])
    }

    /// Moved along its own z.
    #[inline(always)]
    pub(super) fn slid(&self, length: f64) -> Self {
        let [x, y, z, origin] = self.0;
        Self([x, y, z, four!(i => origin[i] + z[i] * length)])
    }
}

/// The sines and the cosines of four angles, within 10⁻¹⁵ up to a million turns.
///
/// A multiple of π is taken off in two parts, of which the first has so few bits that its product
/// is exact. What is left is at most π/2, where Taylor's series needs eleven terms.
#[inline(always)]
pub(super) fn sines_and_cosines(angles: &Column) -> [Column; 2] {
    /// Adding it rounds to a whole number, whose parity is then the last bit.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    const LEADING: f64 = f64::from_bits(std::f64::consts::PI.to_bits() & !0xFF_FFFF);
    const REST: f64 = std::f64::consts::PI - LEADING + 1.224_646_799_147_353_2e-16;
    /// ±1/n!, for the sine at odd n and the cosine at even.
    const TERMS: [f64; 22] = {
        let (mut terms, mut n) = ([1.0; 22], 2);
        while n < 22 {
            terms[n] = -terms[n - 2] / (n * (n - 1)) as f64;
            n += 1;
        }
        terms
    };
    let whole = four!(i => angles[i] * std::f64::consts::FRAC_1_PI + WHOLE);
    let left = four!(i => angles[i] - (whole[i] - WHOLE) * LEADING - (whole[i] - WHOLE) * REST);
    let square = four!(i => left[i] * left[i]);
    let fourth = four!(i => square[i] * square[i]);
    let mut series = [[TERMS[20]; 4], [TERMS[21]; 4]];
    for n in [16, 12, 8, 4, 0] {
        for (odd, sum) in series.iter_mut().enumerate() {
            *sum =
                four!(i => sum[i] * fourth[i] + (TERMS[n + odd] + TERMS[n + odd + 2] * square[i]));
        }
    }
    let signed = |value: f64, i: usize| f64::from_bits(value.to_bits() ^ whole[i].to_bits() << 63);
    [four!(i => signed(series[1][i] * left[i], i)), four!(i => signed(series[0][i], i))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_agree_with_the_library_up_to_a_million_turns() {
        for step in 0..20_000 {
            let angles = [1e-3, -0.0157, 1.1, -314.0].map(|rate| rate * f64::from(step));
            let [sines, cosines] = sines_and_cosines(&angles);
            for (lane, angle) in angles.into_iter().enumerate() {
                let off = (sines[lane] - libm::sin(angle), cosines[lane] - libm::cos(angle));
                assert!(off.0.abs().max(off.1.abs()) < 1e-15, "{angle}: {off:?}");
            }
        }
    }
}
