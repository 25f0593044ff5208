//! The depth of round shapes that nearly share an axis.
//!
//! It then nearly ties along a whole circle of directions, which no polytope follows closely
//! enough. That circle is the normals of one shape's straight side, so it is searched by itself.

use std::f64::consts::TAU;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Curved, Separation};

use super::shape::{Core, Pair};

const SAMPLES: u32 = 16;
/// Each leaves two thirds of the angle.
const NARROWINGS: usize = 40;

/// The better of `best` and the widest gap on those circles. `support` gives that of A − B.
#[cold]
pub(super) fn widest_gap(
    pair: &Pair,
    mut best: Separation,
    support: &mut dyn FnMut(&Vec3) -> Vec3,
) -> Separation {
    for (side, shape) in pair.shapes.into_iter().enumerate() {
        let slope = match shape.core {
            Core::Curved(Curved::Cone { radius, length }) => libm::atan2(radius, length),
            // That of a capsule's core too. On another polytope, it does no harm.
            Core::Curved(Curved::Cylinder { .. }) | Core::Polytope(_) => 0.0,
            Core::Curved(Curved::Sphere(_) | Curved::Ellipsoid(_) | Curved::Capsule { .. }) => {
                continue;
            }
        };
        let mut along = |own: Vec3| {
            let normal = if side == 0 { own } else { -pair.pose.rotate(&own) };
            let found = Separation::along(-support(&normal).dot(&normal), normal);
            best = if found.distance > best.distance { found } else { best };
            found.distance
        };
        // The circle may have kept the polytope from ever reaching the ends.
        along(Vec3::z());
        along(-Vec3::z());
        // The system's own sines differ in their last bit from one system to the next.
        let (up, out) = libm::sincos(slope);
        let mut gap = |angle: f64| {
            let (sine, cosine) = libm::sincos(angle);
            along(Vec3::new(cosine * out, sine * out, up))
        };
        let step = TAU / f64::from(SAMPLES);
        let sampled =
            (0..SAMPLES).map(|sample| f64::from(sample) * step).map(|angle| (gap(angle), angle));
        let middle = sampled.max_by(|p, q| p.0.total_cmp(&q.0)).map_or(0.0, |(_, angle)| angle);
        let (mut low, mut high) = (middle - step, middle + step);
        for _ in 0..NARROWINGS {
            let (left, right) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
            (low, high) = if gap(left) < gap(right) { (left, high) } else { (low, right) };
        }
    }
    best
}
