//! The support function of A − B, by a scan of the vertices or by climbing.

use nearmiss_core::problems::convex::unit_of;
use nearmiss_core::{Params, Probe, Unsupported};
use nearmiss_geometry::convex::{Convex, Extremes, Face, Polytope};
use nearmiss_geometry::{Pose, Vec3};

/// How a polytope's extreme vertex is found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Scan,
    /// From the last one, along edges while one leads up.
    Climb,
}

impl Support {
    pub(super) fn read(params: &mut Params) -> Self {
        let help = "a polytope's extreme vertex is found by climbing along its edges from the last \
            one, or by a scan of all";
        params.choice("support", Self::Climb, &[("climb", Self::Climb), ("scan", Self::Scan)], help)
    }

    /// A climb takes only steps that surely lead up, so it ends. Where heights differ by no more
    /// than `rounding`, the edge's own slope decides: CAD files have vertices that are all but the
    /// same. If that is nearly level all round, this may be the bottom of the shape, and a scan
    /// takes over.
    #[inline]
    fn extreme(self, shape: &Convex, direction: &Vec3, rounding: f64, last: &mut usize) -> Vec3 {
        let (Ok(polytope), Self::Climb) = (shape.polytope(), self) else {
            return shape.support(direction);
        };
        let vertices = polytope.vertices();
        let mut height = vertices[*last].dot(direction);
        loop {
            let mut best = (*last, f64::NEG_INFINITY);
            for &neighbour in polytope.neighbours(*last) {
                let other = vertices[neighbour as usize].dot(direction);
                if other > best.1 {
                    best = (neighbour as usize, other);
                }
            }
            if best.1 < height - rounding {
                return vertices[*last];
            }
            if best.1 <= height + rounding {
                let slopes = polytope.neighbours(*last).iter().map(|&neighbour| {
                    let edge = vertices[neighbour as usize] - vertices[*last];
                    (
                        neighbour as usize,
                        edge.dot(direction),
                        4.0 * f64::EPSILON * edge.abs().dot(&direction.abs()),
                    )
                });
                match slopes.clone().find(|(_, slope, error)| slope > error) {
                    Some((neighbour, ..)) => best = (neighbour, vertices[neighbour].dot(direction)),
                    None if slopes.clone().any(|(_, slope, error)| slope < -1e6 * error) => {
                        return vertices[*last];
                    }
                    None => return shape.support(direction),
                }
            }
            (*last, height) = best;
        }
    }
}

/// Two shapes.
pub(crate) struct Shapes {
    shapes: [Convex; 2],
    centres: [Vec3; 2],
    reach: f64,
    /// What a tolerance is a share of.
    unit: f64,
}

impl Shapes {
    pub(super) fn new(shapes: [&Convex; 2]) -> Self {
        let (centres, reach) = (shapes.map(Convex::centre), shapes[0].reach() + shapes[1].reach());
        Self { shapes: shapes.map(Convex::clone), centres, reach, unit: unit_of(shapes) }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.shapes.iter().map(Convex::memory_bytes).sum()
    }
}

/// A point of A − B.
#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    /// In the unit of its [`Difference`].
    pub(super) at: Vec3,
    pub(super) extremes: Extremes,
}

/// A − B at a pose, in a unit in which it reaches no further than 1.
pub(super) struct Difference<'a, P> {
    shapes: &'a Shapes,
    pose: &'a Pose,
    support: Support,
    /// The vertices at which the last climbs ended.
    last: &'a mut [usize; 2],
    pub(super) probe: &'a mut P,
    pub(super) scale: f64,
}

impl<'a, P: Probe> Difference<'a, P> {
    #[inline]
    pub(super) fn new(
        shapes: &'a Shapes,
        pose: &'a Pose,
        support: Support,
        last: &'a mut [usize; 2],
        probe: &'a mut P,
    ) -> Self {
        let scale = 1.0 / (shapes.reach + pose.translation().abs().sum() + 1e-300);
        Self { shapes, pose, support, last, probe, scale }
    }

    /// A share of the smaller diagonal, in this unit.
    pub(super) fn length(&self, share: f64) -> f64 {
        share * self.shapes.unit * self.scale
    }

    #[inline]
    fn point(&self, extremes @ [a, b]: Extremes) -> Point {
        Point { at: (a - b) * self.scale, extremes }
    }

    /// The point that the two centres make.
    #[inline]
    pub(super) fn centre(&self) -> Point {
        self.point([self.shapes.centres[0], self.pose.apply(&self.shapes.centres[1])])
    }

    #[inline]
    pub(super) fn extreme(&mut self, direction: &Vec3) -> Point {
        self.probe.support_calls(1);
        let ([a, b], [last_a, last_b]) = (&self.shapes.shapes, &mut *self.last);
        let rounding = 16.0 * f64::EPSILON * self.shapes.reach * direction.abs().sum();
        let of_b = self.support.extreme(b, &self.pose.unrotate(&-direction), rounding, last_b);
        let of_a = self.support.extreme(a, direction, rounding, last_a);
        self.point([of_a, self.pose.apply(&of_b)])
    }
}

/// A feature that is smaller than this share of its shape has no direction once it is posed.
const TINY: f64 = 1e-9;

/// Whether it is thicker than [`TINY`] everywhere. A flat hull that is tilted has a volume of
/// rounding.
pub(super) fn is_solid(shape: &Convex) -> bool {
    let Ok(polytope) = shape.polytope() else { return shape.bounds().size().min() > 0.0 };
    let (centre, least) = (shape.centre(), TINY * shape.bounds().size().norm());
    let is_deep = |face: &Face| {
        face.normal.dot(&(polytope.vertices()[face.corners[0] as usize] - centre)) > least
    };
    polytope.has_volume() && polytope.faces().iter().all(is_deep)
}

/// For a method that works on features. The ends of a tiny edge become one vertex.
pub(super) fn solid_polytopes(shapes: [&Convex; 2]) -> Result<[Polytope; 2], Unsupported> {
    let welded = |shape: &Convex| {
        let (polytope, least) = (
            shape.polytope().ok().filter(|_| is_solid(shape))?,
            TINY * shape.bounds().size().norm(),
        );
        let vertices = polytope.vertices();
        let is_twin = |vertex: usize| {
            let mut earlier =
                polytope.neighbours(vertex).iter().filter(|&&it| (it as usize) < vertex);
            earlier.any(|&it| (vertices[it as usize] - vertices[vertex]).norm() < least)
        };
        let kept =
            Vec::from_iter((0..vertices.len()).filter(|&it| !is_twin(it)).map(|it| vertices[it]));
        if kept.len() == vertices.len() {
            return Some(polytope.clone());
        }
        Convex::hull(kept).ok()?.polytope().ok().filter(|it| it.has_volume()).cloned()
    };
    match shapes.map(welded) {
        [Some(a), Some(b)] => Ok([a, b]),
        _ => Err(Unsupported::because("the method needs two polytopes that have a volume")),
    }
}
