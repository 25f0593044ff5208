//! Inclusion-based root finding (Wang, Ferguson, Schneider, Jiang, Attene and Panozzo 2021).
//!
//! A box of parameters is ruled out if its eight [corners](super::differences) all lie on one side
//! of zero, by more than their rounding. Otherwise it is halved, until it is within the tolerance.
//! Only ruling out needs proof, so no contact is ever missed.
//!
//! **Rounding**, with u = 2⁻⁵³. A first corner errs by u of itself. A later one is the mean of two
//! others, so it inherits no more than the larger of their errors, and adds u of itself. So on each
//! axis the error of a box is within u times the sum, over it and its ancestors, of their largest
//! coordinates. The search carries that sum. It is a few times the first term, where the paper's
//! bound for evaluating each corner afresh is some sixty times the cube of the largest input.
//!
//! **Directions.** The paper compares along the coordinate axes. Along any other direction a gap is
//! as good a proof, and features that pass each other closely need far fewer boxes along directions
//! that fit them.

use nearmiss_core::{About, Family, Guarantee, Params, Probe};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::{FeaturePair, Pairing};
use nearmiss_geometry::volume::Aabb;

use super::differences::{Corners, bounds, coplanarity, corners, diagonal};
use super::impacts::Solver;

/// 2⁻⁵³, and a little for the rounding of the bounds themselves.
const UNIT: f64 = f64::EPSILON * 0.5001;

/// For v, u and t: the bit that tells the two ends apart, and the corners at the lower end.
const ENDS: [(usize, [usize; 4]); 3] = [(1, [0, 2, 4, 6]), (2, [0, 1, 4, 5]), (4, [0, 1, 2, 3])];

#[derive(Clone)]
pub(crate) struct Inclusion {
    tolerance: f64,
    iterations: u32,
    fitted: bool,
    filter: bool,
    earliest: bool,
}

impl Solver for Inclusion {
    const ABOUT: About = About::new(
        "ccd-inclusion",
        Family::Continuous,
        "boxes of time and place are halved until each is ruled out or within a tolerance",
    )
    .citing(
        "B. Wang, Z. Ferguson, T. Schneider, X. Jiang, M. Attene and D. Panozzo: A large-scale \
         benchmark and an inclusion-based algorithm for continuous collision detection. ACM \
         Transactions on Graphics, 2021",
    )
    .departing(&[
        "Boxes are also ruled out along directions fitted to them, and a filter comes first; \
         directions=axes and filter=false give the paper's test.",
        "It stops at any impact; impact=earliest finds the first, as the paper does.",
        "The search is depth first, where the paper goes level by level in order of time. Its \
         bound on rounding is carried from box to box, and is tighter than the paper's.",
    ]);
    const GUARANTEE: Guarantee = Guarantee::Conservative;

    fn new(params: &mut Params) -> Self {
        let size = "the size of a box that counts as a hit, as a fraction of the diagonal around \
            the eight points";
        let most = "the most boxes in one test; after the last, the answer is a hit";
        let along = "along what a box is ruled out: the axes, as in the paper, or also directions \
            fitted to the box";
        let which =
            "stop at any impact, or go on to the earliest, as the paper and Tight-Inclusion do";
        Self {
            tolerance: params.number("tolerance", 1e-6, 0.0..=1.0, size),
            iterations: params.integer("iterations", 100_000, 1..=1_000_000_000, most),
            fitted: params.choice("directions", true, &[("axes", false), ("fitted", true)], along),
            filter: params.flag(
                "filter",
                true,
                "whether features that are never in one plane are ruled out first",
            ),
            earliest: params.choice("impact", false, &[("any", false), ("earliest", true)], which),
        }
    }

    #[inline]
    fn touch(&self, pairing: Pairing, features: &FeaturePair, probe: &mut impl Probe) -> bool {
        self.impact(pairing, features, probe).is_some()
    }
}

impl Inclusion {
    /// Where in time the box starts that was taken for an impact.
    #[inline]
    fn impact(
        &self,
        pairing: Pairing,
        features: &FeaturePair,
        probe: &mut impl Probe,
    ) -> Option<f64> {
        let mut corners = corners(pairing, features);
        let around = bounds(&corners);
        if excludes_zero(&around, &Vec3::zeros()) {
            return None;
        }
        // With the largest coordinate near 1, nothing overflows, and one tiny constant covers every
        // underflow.
        let exponent = (largest(&around).max().to_bits() >> 52).max(1);
        let scale = f64::from_bits((2046 - exponent) << 52);
        corners.iter_mut().for_each(|corner| *corner *= scale);
        if self.filter && is_never_coplanar(&corners, largest(&around) * scale) {
            return None;
        }
        let tolerance = self.tolerance * diagonal(features) * scale;
        let mut search =
            Search { solver: self, tolerance, boxes_left: self.iterations, found: None };
        search.visit(&corners, Vec3::zeros(), [0.0, 1.0]);
        probe.triangle_tests(1);
        probe.volume_tests((self.iterations - search.boxes_left) as usize);
        search.found
    }
}

#[inline(always)]
fn largest(around: &Aabb) -> Vec3 {
    around.max.zip_map(&around.min, |high, low| if high > -low { high } else { -low })
}

#[inline(always)]
fn excludes_zero(around: &Aabb, error: &Vec3) -> bool {
    !around.overlaps(&Aabb { min: -error, max: *error })
}

/// A cubic lies within the range of its Bernstein coefficients. Each of those sums at most 18
/// products of one coordinate on each axis, and each product passes through at most ten roundings.
#[inline(always)]
fn is_never_coplanar(corners: &Corners, largest: Vec3) -> bool {
    let (coefficients, error) =
        (coplanarity(corners), 192.0 * UNIT * largest.product() + f64::MIN_POSITIVE);
    coefficients.iter().all(|&b| b > error) || coefficients.iter().all(|&b| b < -error)
}

struct Search<'a> {
    solver: &'a Inclusion,
    tolerance: f64,
    boxes_left: u32,
    found: Option<f64>,
}

impl Search<'_> {
    /// Depth first, over a box with these `times`. `inherited` bounds the error of the parent's
    /// corners.
    fn visit(&mut self, corners: &Corners, inherited: Vec3, times @ [start, end]: [f64; 2]) {
        if self.found.is_some_and(|found| !self.solver.earliest || found <= start) {
            return;
        }
        let Some(left) = self.boxes_left.checked_sub(1) else { return self.found = Some(start) };
        self.boxes_left = left;
        let around = bounds(corners);
        let error = inherited + (largest(&around) * UNIT).add_scalar(f64::MIN_POSITIVE);
        if excludes_zero(&around, &error) {
            return;
        }
        let edges =
            ENDS.map(|(bit, lower)| lower.map(|corner| corners[corner + bit] - corners[corner]));
        if self.solver.fitted {
            // A dot product adds three roundings to the error of a corner.
            let error = error + largest(&around) * (3.0 * UNIT);
            match fitted_verdict(corners, edges.map(|[a, b, c, d]| (a + b) + (c + d)), &error) {
                Some(false) => return,
                Some(true) if !self.solver.earliest => return self.found = Some(start),
                _ => {}
            }
        }
        // Halving what is as small as its rounding would gain nothing.
        if around.size().max() <= self.tolerance.max(4.0 * error.max()) {
            return self.found = Some(start);
        }
        let widths =
            Vec3::from(edges.map(|edges| edges.iter().map(Vec3::norm_squared).fold(0.0, f64::max)));
        let (bit, lower) = ENDS[widths.imax()];
        let mut halves = [*corners; 2];
        for corner in lower {
            let middle = (corners[corner] + corners[corner + bit]) * 0.5;
            (halves[0][corner + bit], halves[1][corner]) = (middle, middle);
        }
        let remoteness = |offset: usize| {
            lower.iter().map(|corner| corners[corner + offset]).sum::<Vec3>().norm_squared()
        };
        let is_time = bit == ENDS[2].0;
        let spans = if is_time {
            [[start, start.midpoint(end)], [start.midpoint(end), end]]
        } else {
            [times; 2]
        };
        let first =
            usize::from(!(is_time && self.solver.earliest) && remoteness(bit) < remoteness(0));
        [first, 1 - first]
            .into_iter()
            .for_each(|half| self.visit(&halves[half], error, spans[half]));
    }
}

/// A box's corners are near those of a parallelepiped with these `sides`. Its face normals are
/// tried, and for one that is flat, the directions from each side's line through the centre to
/// zero.
///
/// If along each normal the two opposite faces lie on opposite sides of zero, there is a root
/// between them (Poincaré and Miranda), and the search is over.
#[inline(always)]
fn fitted_verdict(corners: &Corners, sides: [Vec3; 3], error: &Vec3) -> Option<bool> {
    let heights = |direction: Vec3| {
        (
            corners.map(|corner| corner.dot(&direction)),
            direction.abs().dot(error) + f64::MIN_POSITIVE,
        )
    };
    let is_apart = |(heights, error): &([f64; 8], f64)| {
        heights.iter().fold(true, |all, &h| all & (h > *error))
            | heights.iter().fold(true, |all, &h| all & (h < -error))
    };
    let mut surrounded = true;
    for (which, (bit, lower)) in ENDS.into_iter().enumerate().rev() {
        let along = heights(sides[(which + 1) % 3].cross(&sides[(which + 2) % 3]));
        if is_apart(&along) {
            return Some(false);
        }
        let (heights, error) = along;
        let sign = 1.0_f64.copysign(heights[bit]);
        surrounded &=
            lower.iter().all(|&i| heights[i] * sign < -error && heights[i + bit] * sign > error);
    }
    let centre: Vec3 = corners.iter().sum();
    if surrounded {
        Some(true)
    } else {
        sides
            .iter()
            .any(|side| is_apart(&heights(side.cross(&centre.cross(side)))))
            .then_some(false)
    }
}

#[cfg(test)]
mod tests {
    use nearmiss_core::NoProbe;

    use super::*;

    #[test]
    fn the_earliest_impact_is_found_where_there_are_many() {
        // In the plane of the face, the vertex enters it at 0.3 and stays in it until the end.
        let face = [Vec3::zeros(), Vec3::x() * 8.0, Vec3::y() * 8.0];
        let [from, to] = [-0.6, 1.4].map(|x| [Vec3::new(x, 1.0, 0.0), face[0], face[1], face[2]]);
        for fitted in [false, true] {
            let solver = Inclusion {
                tolerance: 1e-6,
                iterations: 100_000,
                fitted,
                filter: true,
                earliest: true,
            };
            let time = solver
                .impact(Pairing::VertexFace, &FeaturePair { from, to }, &mut NoProbe)
                .unwrap();
            assert!((0.2999..=0.3).contains(&time), "{time}");
        }
    }
}
