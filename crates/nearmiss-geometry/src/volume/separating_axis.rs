//! Two boxes, compared along candidate axes (Gottschalk, Lin and Manocha 1996).
//!
//! An axis L separates boxes whose centres are D apart if |D·L| > Σ aᵢ|Aᵢ·L| + Σ bᵢ|Bᵢ·L|. Disjoint
//! boxes always have such an axis among their six face normals and the nine cross products of their
//! edges. Where parallel edges make a cross product vanish, both sides are rounding noise; the
//! slack on the right keeps that noise from separating anything.

use crate::{Mat3, Vec3};

/// Which axes a test of two boxes tries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// All fifteen, which decides.
    Full,
    /// The six face normals (van den Bergen 1997). Some disjoint boxes pass.
    Faces,
}

/// Box B as seen from box A, whose centre is the origin and whose axes are the coordinate axes.
pub(super) struct BoxPair<'a> {
    pub(super) half_a: &'a Vec3,
    pub(super) half_b: &'a Vec3,
    /// B's axes, as columns.
    pub(super) rotation: &'a Mat3,
    /// The absolute values of `rotation`.
    pub(super) magnitude: &'a Mat3,
    /// B's centre.
    pub(super) offset: Vec3,
}

impl BoxPair<'_> {
    /// The gaps along A's face normals.
    #[inline(always)]
    fn gaps_a(&self) -> Vec3 {
        self.offset.abs() - self.half_a - self.magnitude * self.half_b
    }

    /// The gaps along B's face normals.
    #[inline(always)]
    fn gaps_b(&self) -> Vec3 {
        seen_from(self.rotation, &self.offset).abs()
            - self.half_b
            - seen_from(self.magnitude, self.half_a)
    }

    /// Tests in a group are combined without branching: a wrong guess costs more than they do.
    #[inline(always)]
    pub(super) fn overlaps(&self, axes: Axes, slack: f64) -> bool {
        let apart = |gaps: Vec3| (gaps.x > slack) | (gaps.y > slack) | (gaps.z > slack);
        if apart(self.gaps_a()) | apart(self.gaps_b()) {
            return false;
        }
        let (r, m, t, a, b) =
            (self.rotation, self.magnitude, &self.offset, self.half_a, self.half_b);
        let gap = |i: usize, j: usize| {
            let (i1, i2, j1, j2) = ((i + 1) % 3, (i + 2) % 3, (j + 1) % 3, (j + 2) % 3);
            let radii =
                a[i1] * m[(i2, j)] + a[i2] * m[(i1, j)] + b[j1] * m[(i, j2)] + b[j2] * m[(i, j1)];
            (t[i2] * r[(i1, j)] - t[i1] * r[(i2, j)]).abs() - radii
        };
        let edge_apart = |i| apart(Vec3::new(gap(i, 0), gap(i, 1), gap(i, 2)));
        axes == Axes::Faces || !(edge_apart(0) | edge_apart(1) | edge_apart(2))
    }

    /// The first time at which no axis separates the boxes by more than `margin`, while B moves by
    /// `shift`.
    #[inline(always)]
    pub(super) fn earliest_overlap(&self, shift: &Vec3, margin: f64, limit: f64) -> Option<f64> {
        let (r, m, t, a, b) =
            (self.rotation, self.magnitude, &self.offset, self.half_a, self.half_b);
        let mut window = (0.0, limit);
        let narrow = |(first, last): &mut (f64, f64), offset: f64, radii: f64, speed: f64| {
            // Without speed the times are infinite, or NaN for boxes that just touch, which narrows
            // nothing.
            let (ahead, slowness) = (-offset * 1.0_f64.copysign(speed), speed.abs().recip());
            *first = larger((ahead - (radii + margin)) * slowness, *first);
            *last = -larger(-(ahead + (radii + margin)) * slowness, -*last);
        };
        let (radii_a, radii_b) = (a + m * b, b + seen_from(m, a));
        let (offset_b, shift_b) = (seen_from(r, t), seen_from(r, shift));
        for i in 0..3 {
            narrow(&mut window, t[i], radii_a[i], shift[i]);
            narrow(&mut window, offset_b[i], radii_b[i], shift_b[i]);
        }
        if window.0 > window.1 {
            return None;
        }
        for (i, i1, i2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            for (j, j1, j2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                let along = |v: &Vec3| v[i2] * r[(i1, j)] - v[i1] * r[(i2, j)];
                let radii = a[i1] * m[(i2, j)]
                    + a[i2] * m[(i1, j)]
                    + b[j1] * m[(i, j2)]
                    + b[j2] * m[(i, j1)];
                narrow(&mut window, along(t), radii, along(shift));
            }
        }
        (window.0 <= window.1).then_some(window.0)
    }

    /// A lower bound on the distance. Gaps along three orthogonal axes add like the sides of a box.
    /// For boxes that no face separates it is the widest gap, which is negative.
    #[inline(always)]
    pub(super) fn face_bound(&self) -> f64 {
        let (gaps_a, gaps_b) = (self.gaps_a(), self.gaps_b());
        let squared = |gaps: Vec3| gaps.map(|gap| larger(gap, 0.0)).norm_squared();
        let widest = gaps_a.zip_map(&gaps_b, larger);
        let widest = larger(larger(widest.x, widest.y), widest.z);
        if widest > 0.0 { larger(squared(gaps_a), squared(gaps_b)).sqrt() } else { widest }
    }

    /// The gap along any direction from A towards B: another lower bound on the distance.
    #[inline(always)]
    pub(super) fn gap_along(&self, direction: &Vec3) -> f64 {
        let radii = direction.abs().dot(self.half_a)
            + seen_from(self.rotation, direction).abs().dot(self.half_b);
        // The added term only lowers a positive gap, and guards against a length that has
        // underflowed.
        (direction.dot(&self.offset) - radii)
            / (direction.norm_squared() + f64::MIN_POSITIVE).sqrt()
    }
}

/// The coordinates of `v` along the columns of `axes`.
#[inline(always)]
pub(super) fn seen_from(axes: &Mat3, v: &Vec3) -> Vec3 {
    let along = |j: usize| axes[(0, j)] * v.x + axes[(1, j)] * v.y + axes[(2, j)] * v.z;
    Vec3::new(along(0), along(1), along(2))
}

/// `max` as one instruction. If either is NaN it gives `b`.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
