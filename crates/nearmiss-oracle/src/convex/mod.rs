//! The separation of two convex shapes, as the widest gap between them along any direction.

mod directions;
mod side;
mod touching;

use nearmiss_geometry::convex::Convex;
use nearmiss_geometry::{Pose, Vec3};

use self::side::Side;

/// A search ends when its bounds are this share of the reach apart.
const PRECISION: f64 = 1e-13;
/// What rounding may add to either bound.
const ROUNDING: f64 = 32.0 * f64::EPSILON;
/// The most cells that are split, for two polytopes and for other shapes. Round ones may tie in a
/// whole circle of directions.
const MOST_SPLITS: [usize; 2] = [200_000, 2_000];

/// Two convex shapes, ready for any pose.
pub struct ConvexOracle<'a> {
    shapes: [&'a Convex; 2],
    sides: [Side; 2],
}

/// Proven bounds on a separation.
#[derive(Debug, Clone, Copy)]
pub struct SeparationBracket {
    /// The gap along `normal`.
    pub gap: f64,
    /// The best direction that was found.
    pub normal: Vec3,
    /// The separation is no less than the first, and no more than the second.
    pub bounds: [f64; 2],
}

impl<'a> ConvexOracle<'a> {
    /// Prepares them.
    pub fn new(shapes: [&'a Convex; 2]) -> Self {
        Self { shapes, sides: shapes.map(Side::new) }
    }

    /// No coordinate at this pose is larger. Every tolerance is a share of it.
    pub fn reach(&self, pose: &Pose) -> f64 {
        self.sides[0].reach + self.sides[1].reach + pose.translation().norm()
    }

    /// The support point of A − B, without their radii.
    fn support(&self, pose: &Pose, direction: &Vec3) -> Vec3 {
        self.sides[0].support(direction)
            - pose.apply(&self.sides[1].support(&-pose.rotation().tr_mul(direction)))
    }

    /// From the end of A to the beginning of B, along a unit vector.
    pub fn gap_along(&self, pose: &Pose, direction: &Vec3) -> f64 {
        -self.support(pose, direction).dot(direction)
            - (self.sides[0].radius + self.sides[1].radius)
    }

    /// For polytopes the bounds are within 10⁻¹² of the reach of each other.
    pub fn separation(&self, pose: &Pose) -> SeparationBracket {
        let (reach, radii) =
            (self.reach(pose).max(f64::MIN_POSITIVE), self.sides[0].radius + self.sides[1].radius);
        let most = MOST_SPLITS[usize::from(self.sides.iter().any(Side::is_curved))];
        let ([low, high], normal) = directions::least_height(
            &|direction| self.support(pose, direction) / reach,
            PRECISION,
            most,
        );
        let [gap, least, greatest] =
            [-high, -high - ROUNDING, ROUNDING - low].map(|gap| gap * reach - radii);
        SeparationBracket { gap, normal, bounds: [least, greatest] }
    }

    /// Whether two polytopes share a point, exactly for the posed vertices. `None` for other
    /// shapes.
    pub fn touch(&self, pose: &Pose) -> Option<bool> {
        touching::touch(self.shapes, pose)
    }

    /// Whether a point in A's frame is within `tolerance` of A, or with `side` 1 of B.
    pub fn holds(&self, side: usize, pose: &Pose, point: &Vec3, tolerance: f64) -> bool {
        touching::holds(
            self.shapes[side],
            &if side == 0 { *point } else { pose.inverse().apply(point) },
            tolerance,
        )
    }
}
