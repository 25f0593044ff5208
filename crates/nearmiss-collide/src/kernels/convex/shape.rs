//! A convex shape that is built once, and two of them at a pose.

use fearless_simd::Level;
use nearmiss_geometry::convex::{Convex, Curved, Extremes};
use nearmiss_geometry::{Pose, Vec3};

use super::search::{Difference, TOLERANCES, scale_for};
use super::table::Table;

/// A convex shape, ready to meet any other from any thread.
#[derive(Clone)]
pub struct Shape {
    pub(super) core: Core,
    /// A sphere or a capsule is all that is within this of a point or a segment.
    pub(crate) radius: f64,
    pub(crate) reach: f64,
    pub(crate) centre: Vec3,
    /// Half the sides of a box, whose corners need no table.
    half: Option<Vec3>,
    pub(crate) level: Level,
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
            centre: convex.centre(),
            half: if let Convex::Box(size, _) = convex { Some(size / 2.0) } else { None },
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

    /// That of its core.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn support(&self, direction: &Vec3) -> Vec3 {
        let (x, y, z) = (direction.x, direction.y, direction.z);
        match (&self.core, &self.half) {
            (_, Some(half)) => {
                Vec3::new(half.x.copysign(x), half.y.copysign(y), half.z.copysign(z))
            }
            (Core::Polytope(table), None) => table.support(direction),
            (&Core::Curved(Curved::Cylinder { radius, length }), None)
                if x * x + y * y > 1e-250 =>
            {
                let stretch = radius / (x * x + y * y).sqrt();
                Vec3::new(x * stretch, y * stretch, (length / 2.0).copysign(z))
            }
            (Core::Curved(curved), None) => curved.support(direction),
        }
    }
}

/// The cores of two shapes at a pose.
pub(super) struct Pair<'a> {
    pub(super) shapes: [&'a Shape; 2],
    pub(super) pose: &'a Pose,
    pub(super) scale: f64,
}

impl<'a> Pair<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(shapes @ [a, b]: [&'a Shape; 2], pose: &'a Pose) -> Self {
        Self { shapes, pose, scale: scale_for(a.reach + b.reach + pose.translation().abs().sum()) }
    }

    pub(super) fn level(&self) -> Level {
        self.shapes[0].level
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn are_polytopes(&self) -> bool {
        self.shapes.iter().all(|shape| shape.table().is_some())
    }
}

impl Difference for Pair<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn scale(&self) -> f64 {
        self.scale
    }

    #[cfg_attr(optimised, inline(always))]
    fn tolerance(&self) -> f64 {
        TOLERANCES[usize::from(!self.are_polytopes())]
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_direction(&self) -> Vec3 {
        (self.pose.apply(&self.shapes[1].centre) - self.shapes[0].centre) * self.scale
    }

    #[cfg_attr(optimised, inline(always))]
    fn extremes(&self, direction: &Vec3) -> Extremes {
        let of_b = self.shapes[1].support(&self.pose.unrotate(&-direction));
        [self.shapes[0].support(direction), self.pose.apply(&of_b)]
    }
}
