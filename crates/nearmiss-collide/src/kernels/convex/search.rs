//! GJK in floating point. It says what it has proved, and where it has proved nothing.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Extremes, Separation};

use super::simplex::{Point, Simplex};

/// What rounding may do to a height, along a direction whose components' sizes sum to 1. Turning
/// the direction, posing a vertex, choosing it and taking its height lose under 64 times 2⁻⁵³ of
/// the reach.
pub(super) const ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A distance is known when its bounds are this close: for polytopes, and for other shapes.
pub(super) const TOLERANCES: [f64; 2] = [5e-14, 2e-12];
const MOST_STEPS: usize = 128;

/// In the search's unit: curved shapes that are this close may be taken to touch.
pub(crate) const TOUCHING: f64 = 1e-10;

/// The set A − B of two convex shapes.
pub(crate) trait Difference {
    /// A power of two, times which none of its points is further than 1 from the origin. The
    /// searches work in that unit.
    fn scale(&self) -> f64;

    /// One of the [`TOLERANCES`].
    fn tolerance(&self) -> f64 {
        TOLERANCES[1]
    }

    /// A guess at the direction from A to B, in that unit.
    fn first_direction(&self) -> Vec3;

    fn extremes(&self, direction: &Vec3) -> Extremes;
}

/// The scale of a difference that reaches so far.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn scale_for(reach: f64) -> f64 {
    f64::from_bits((2045 - ((reach + 1e-300).to_bits() >> 52)) << 52)
}

/// How a search has ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    /// The cores are surely further apart than the margin.
    Beyond,
    /// The simplex is within the margin.
    Near,
    /// It is around the origin, as far as rounding can tell.
    Around,
    /// It is the nearest there is, and the cores are surely apart.
    Nearest,
    /// None of those is known.
    Undecided,
}

#[derive(Default)]
pub(crate) struct Search {
    pub(super) simplex: Simplex,
    pub(crate) steps: usize,
    found: Vec<Extremes>,
}

impl Search {
    /// With a margin, in the pair's unit, it ends as soon as it knows on which side of that the
    /// distance is.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn run(&mut self, pair: &impl Difference, margin: Option<f64>) -> End {
        let (scale, tolerance, first) = (pair.scale(), pair.tolerance(), pair.first_direction());
        let direction = if first.norm_squared() > 1e-30 { first } else { Vec3::x() };
        self.found.resize(MOST_STEPS, Extremes::default());
        let found = &mut self.found[..MOST_STEPS];
        let mut simplex = Simplex { direction, ..Simplex::default() };
        // Both bounds on the distance are times the direction's length.
        let (mut step, mut upper) = (0, f64::INFINITY);
        let end = loop {
            let (direction, squared) = (simplex.direction, simplex.direction.norm_squared());
            if step == MOST_STEPS || squared < 1e-200 {
                break End::Undecided;
            }
            if margin.is_some_and(|margin| upper * upper < margin * margin * squared) {
                break End::Near;
            }
            let extremes @ [a, b] = pair.extremes(&direction);
            let new = Point { at: (a - b) * scale, step };
            (found[step], step) = (extremes, step + 1);
            let lower = -direction.dot(&new.at);
            let sure = lower - ROUNDING * direction.abs().sum();
            if margin.is_some_and(|margin| sure > 0.0 && sure * sure >= margin * margin * squared) {
                break End::Beyond;
            }
            if (upper - lower) * (upper - lower).abs() <= tolerance * tolerance * squared {
                break if sure > 0.0 { End::Nearest } else { End::Undecided };
            }
            simplex.add(new);
            if simplex.len == 4 {
                break End::Around;
            }
            upper = -simplex.direction.dot(&new.at);
        };
        (self.simplex, self.steps) = (simplex, step);
        end
    }

    /// The points of A and B that make the simplex. Any beyond its length are stale.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn extremes(&self) -> [Extremes; 4] {
        self.simplex.points.map(|point| self.found[point.step])
    }

    /// After [`End::Around`]: whether its points still are, once `moved` has been applied to each.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn still_encloses(&self, moved: impl Fn(&Extremes) -> Vec3) -> bool {
        let mut simplex = self.simplex;
        for point in &mut simplex.points {
            point.at = moved(&self.found[point.step]);
        }
        simplex.surely_encloses()
    }

    /// The simplex's point that is nearest to the origin, as a separation.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn nearest(&self, scale: f64) -> Separation {
        let Simplex { points, len, direction } = &self.simplex;
        let length = direction.norm();
        let normal = if length > 1e-100 && *len < 4 { direction / length } else { Vec3::zeros() };
        let parts = self.simplex.weights().into_iter().zip(self.extremes()).take(*len);
        Separation::mixing(-normal.dot(&points[0].at) / scale, normal, parts)
    }
}
