//! The classic test (Provot 1997; Bridson, Fedkiw and Anderson 2002).
//!
//! Features can touch only while they are in one plane, which gives a cubic in time. At each of its
//! roots, and at the end of the step, they are tested for proximity. All is in plain floating
//! point. So a root that only touches zero can be lost to rounding, and features that stay in one
//! plane have no root to test at all.

use nearmiss_core::{About, Family, Guarantee, Params, Probe};
use nearmiss_geometry::moving::{FeaturePair, Pairing, Rounded};

use super::differences::{coplanarity, corners, diagonal};
use super::impacts::Solver;

#[derive(Clone)]
pub(crate) struct Cubic {
    tolerance: f64,
}

impl Solver for Cubic {
    const ABOUT: About = About::new(
        "ccd-cubic",
        Family::Continuous,
        "a test of proximity at the roots of the cubic of coplanarity",
    )
    .citing(
        "X. Provot: Collision and self-collision handling in cloth model dedicated to \
                 design garments. Proc. Computer Animation and Simulation, 1997",
    )
    .departing(&[
        "Proximity is tested at each root and at the end of the step, within a tolerance, as \
         Bridson et al. do. Candidates come from a tree of swept boxes, without Provot's normal \
         cones.",
    ]);
    const GUARANTEE: Guarantee = Guarantee::Approximate;

    fn new(params: &mut Params) -> Self {
        let help = "the distance that counts as touching, as a fraction of the diagonal around the \
            eight points";
        Self { tolerance: params.number("tolerance", 1e-6, 0.0..=1.0, help) }
    }

    #[inline]
    fn touch(&self, pairing: Pairing, features: &FeaturePair, probe: &mut impl Probe) -> bool {
        probe.triangle_tests(1);
        let corners @ [.., x, _, y, z] = corners(pairing, features);
        let bernstein @ [b0, b1, b2, b3] = coplanarity(&corners);
        let cubic = [b0, b1 - 3.0 * b0, b2 - 2.0 * b1 + 3.0 * b0, b3 - b2 + b1 - b0];
        let size = diagonal(features);
        let reach = self.tolerance * size;
        let is_near = |time: f64| distance(pairing, features, time) <= reach;
        // Most pairs end far from one plane, or never come into one.
        let may_end_near =
            b3.abs() <= reach * (y - x).cross(&(z - x)).abs().sum() + 1e-14 * size * size * size;
        if bernstein.iter().all(|&b| b > 0.0) || bernstein.iter().all(|&b| b < 0.0) {
            return may_end_near && is_near(1.0);
        }
        let [first, second] = turning_points(&cubic);
        let pieces = [[0.0, first], [first, second], [second, 1.0]]
            .into_iter()
            .filter(|[from, to]| from < to);
        pieces.filter_map(|piece| root(&cubic, piece)).any(is_near) || may_end_near && is_near(1.0)
    }
}

#[inline]
fn value([c0, c1, c2, c3]: &[f64; 4], t: f64) -> f64 {
    ((c3 * t + c2) * t + c1) * t + c0
}

/// The zeros of the derivative, in order, and clamped to [0, 1]. Between them the cubic is
/// monotonic.
#[inline]
fn turning_points(&[_, c1, c2, c3]: &[f64; 4]) -> [f64; 2] {
    // The coefficients are cubes of lengths, whose squares could leave the range of an `f64`.
    let largest = c1.abs().max(c2.abs()).max(c3.abs());
    let [c1, c2, c3] = [c1 / largest, c2 / largest, c3 / largest];
    let q = -(c2 + (c2 * c2 - 3.0 * c3 * c1).sqrt().copysign(c2));
    // Without real zeros these are NaN, which fails the comparison.
    let [s, t] = [q / (3.0 * c3), c1 / q].map(|t| if t > 0.0 { t.min(1.0) } else { 0.0 });
    [s.min(t), s.max(t)]
}

/// The root of a monotonic piece, by Newton's method with bisection as its safeguard.
#[inline]
fn root(cubic: &[f64; 4], [mut from, mut to]: [f64; 2]) -> Option<f64> {
    let (start, end) = (value(cubic, from), value(cubic, to));
    if start == 0.0 || end == 0.0 {
        return Some(if start == 0.0 { from } else { to });
    }
    if (start < 0.0) == (end < 0.0) {
        return None;
    }
    let mut time = from + (to - from) * (start / (start - end));
    for _ in 0..64 {
        let here = value(cubic, time);
        *if (here < 0.0) == (start < 0.0) { &mut from } else { &mut to } = time;
        let newton = time - here / ((3.0 * cubic[3] * time + 2.0 * cubic[2]) * time + cubic[1]);
        let next = if (from..=to).contains(&newton) { newton } else { from.midpoint(to) };
        if (next - std::mem::replace(&mut time, next)).abs() <= 1e-14 {
            break;
        }
    }
    Some(time)
}

#[inline]
fn distance(pairing: Pairing, FeaturePair { from, to }: &FeaturePair, time: f64) -> f64 {
    let [p, q, r, s] = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * time);
    let (first, second) = match pairing {
        Pairing::VertexFace => (Rounded::triangle([q, r, s], 0.0), Rounded::sphere(p, 0.0)),
        Pairing::EdgeEdge => (Rounded::capsule([p, q], 0.0), Rounded::capsule([r, s], 0.0)),
    };
    first.between_cores(&second).distance
}
