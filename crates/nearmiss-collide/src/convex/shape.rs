//! A convex shape that is built once, and two of them at a pose.

use fearless_simd::Level;
use nearmiss_geometry::convex::{Convex, Curved, Extremes};
use nearmiss_geometry::{Pose, Vec3};

use super::table::Table;

/// A convex shape, ready to meet any other from any thread.
#[derive(Clone)]
pub struct Shape {
    pub(super) core: Core,
    /// A sphere or a capsule is all that is within this of a point or a segment.
    pub(super) radius: f64,
    pub(super) reach: f64,
    centre: Vec3,
    level: Level,
}

#[derive(Clone)]
pub(super) enum Core {
    Polytope(Table),
    Curved(Curved),
}

impl Shape {
    /// Builds what its queries need.
    pub fn new(convex: &Convex) -> Self {
        let ((core, radius), reach) =
            (convex.polytope().err().and_then(Curved::core).unzip(), convex.reach());
        let core = match core.as_ref().unwrap_or(convex).polytope() {
            Ok(polytope) => Core::Polytope(Table::new(polytope, reach)),
            Err(&curved) => Core::Curved(curved),
        };
        Self {
            core,
            radius: radius.unwrap_or(0.0),
            reach,
            centre: convex.bounds().centre(),
            level: Level::new(),
        }
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.table().map_or(0, Table::memory_bytes)
    }

    pub(super) fn table(&self) -> Option<&Table> {
        match &self.core {
            Core::Polytope(table) => Some(table),
            Core::Curved(_) => None,
        }
    }

    #[inline(always)]
    fn support(&self, direction: &Vec3) -> Vec3 {
        match &self.core {
            Core::Polytope(table) => table.support(direction),
            Core::Curved(curved) => curved.support(direction),
        }
    }
}

/// The cores of two shapes at a pose.
pub(super) struct Pair<'a> {
    pub(super) shapes: [&'a Shape; 2],
    pub(super) pose: &'a Pose,
    /// A power of two, times which no point of A − B is further than 1 from the origin. The
    /// searches work in that unit.
    pub(super) scale: f64,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub(super) fn new(shapes @ [a, b]: [&'a Shape; 2], pose: &'a Pose) -> Self {
        let reach = a.reach + b.reach + pose.translation().abs().sum() + 1e-300;
        Self { shapes, pose, scale: f64::from_bits((2045 - (reach.to_bits() >> 52)) << 52) }
    }

    pub(super) fn level(&self) -> Level {
        self.shapes[0].level
    }

    #[inline(always)]
    pub(super) fn are_polytopes(&self) -> bool {
        self.shapes.iter().all(|shape| shape.table().is_some())
    }

    /// From A's centre towards B's, or if they are as good as one, anywhere.
    #[inline(always)]
    pub(super) fn first_direction(&self) -> Vec3 {
        let between =
            (self.pose.apply(&self.shapes[1].centre) - self.shapes[0].centre) * self.scale;
        if between.norm_squared() > 1e-30 { between } else { Vec3::x() }
    }

    #[inline(always)]
    pub(super) fn extremes(&self, direction: &Vec3) -> Extremes {
        [
            self.shapes[0].support(direction),
            self.pose.apply(&self.shapes[1].support(&self.in_b(&-direction))),
        ]
    }

    #[inline(always)]
    pub(super) fn in_b(&self, direction: &Vec3) -> Vec3 {
        let r = self.pose.rotation();
        let column =
            |j: usize| r[(0, j)] * direction.x + r[(1, j)] * direction.y + r[(2, j)] * direction.z;
        Vec3::new(column(0), column(1), column(2))
    }
}
