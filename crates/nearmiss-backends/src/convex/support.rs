//! The support function of A − B, by a scan of the vertices or by climbing.

use nearmiss_core::problems::convex::unit_of;
use nearmiss_core::{Params, Probe, Unsupported};
use nearmiss_geometry::convex::{Convex, Extremes, Polytope};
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

    #[inline]
    fn extreme(self, shape: &Convex, direction: &Vec3, last: &mut usize) -> Vec3 {
        let (Ok(polytope), Self::Climb) = (shape.polytope(), self) else {
            return shape.support(direction);
        };
        let vertices = polytope.vertices();
        let (mut best, mut height) = (*last, vertices[*last].dot(direction));
        loop {
            for &neighbour in polytope.neighbours(*last) {
                let other = vertices[neighbour as usize].dot(direction);
                if other > height {
                    (best, height) = (neighbour as usize, other);
                }
            }
            if std::mem::replace(last, best) == best {
                return vertices[best];
            }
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
        let of_b =
            self.support.extreme(b, &-(self.pose.rotation().transpose() * direction), last_b);
        let of_a = self.support.extreme(a, direction, last_a);
        self.point([of_a, self.pose.apply(&of_b)])
    }
}

/// For a method that works on features.
pub(super) fn solid_polytopes(shapes: [&Convex; 2]) -> Result<[Polytope; 2], Unsupported> {
    match shapes.map(|shape| shape.polytope().ok().filter(|polytope| polytope.has_volume())) {
        [Some(a), Some(b)] => Ok([a.clone(), b.clone()]),
        _ => Err(Unsupported::because("the method needs two polytopes that have a volume")),
    }
}
