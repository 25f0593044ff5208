//! What the queries give.

use nearmiss_geometry::convex::Separation;
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{self as geometry, Vec3};

/// A distance, and where it is taken. The second point is the first plus `distance` · `normal`.
///
/// ```
/// # use nearmiss_collide::*;
/// let ball = Convex::sphere(1.0)?;
/// let Witness { distance, points, normal, .. } = separation(&ball, &ball, &Pose::translation([4.0, 0.0, 0.0])?);
/// assert_eq!((distance, normal), (2.0, Some([1.0, 0.0, 0.0])));
/// assert_eq!(points, Some([[1.0, 0.0, 0.0], [3.0, 0.0, 0.0]]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Witness {
    /// Negative for a depth.
    pub distance: f64,
    /// One on each shape, unless the query says that it has none.
    pub points: Option<[[f64; 3]; 2]>,
    /// The unit vector along which the second shape moves away from the first.
    pub normal: Option<[f64; 3]>,
}

/// The distance between two things that have names.
///
/// ```
/// # use nearmiss_collide::*;
/// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
/// # scene.add("left", &ball, &Pose::IDENTITY)?;
/// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
/// let Gap { names, witness, .. } = scene.nearest_pair().unwrap();
/// assert_eq!((names, witness.distance), (["left", "right"], 1.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// In the order in which they were added.
    pub names: [&'a str; 2],
    /// In the world's frame.
    pub witness: Witness,
}

/// One place where two meshes cross, in the first one's frame.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// let Contact { normal, depth, .. } = contacts(&cube, &cube, &Pose::translation([0.5, 0.25, 1.75])?)[0];
/// assert!(normal == [0.0, 0.0, -1.0] && (depth - 0.25).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The middle of the segment in which two triangles meet.
    pub point: [f64; 3],
    /// A unit vector from the second mesh towards the first. Zero if neither has a face there.
    pub normal: [f64; 3],
    /// How far the first must move along it until this contact, and all that hang together with it,
    /// are gone. Another direction may be shorter.
    pub depth: f64,
    /// The triangle of each.
    pub triangles: [u32; 2],
}

/// When and where a moving shape first touches another, in that one's frame.
///
/// ```
/// # use nearmiss_collide::*;
/// let (ball, start) = (Convex::sphere(1.0)?, Pose::translation([4.0, 0.0, 0.0])?);
/// let Impact { time, normal, .. } = first_contact(&ball, &ball, &start, [-8.0, 0.0, 0.0], [0.0; 3])?.unwrap();
/// assert!((time - 0.25).abs() < 1e-9 && normal == Some([-1.0, 0.0, 0.0]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// From 0 to 1.
    pub time: f64,
    /// `None` for shapes that touch from the start.
    pub point: Option<[f64; 3]>,
    /// A unit vector from the moving shape towards the other. `None` likewise.
    pub normal: Option<[f64; 3]>,
}

pub(crate) fn direction(way: Vec3) -> Option<[f64; 3]> {
    way.try_normalize(0.0).map(|unit| unit.add_scalar(0.0).into())
}

impl Witness {
    pub(crate) const TOUCHING: Self = Self { distance: 0.0, points: None, normal: None };

    pub(crate) fn between(distance: f64, on_a: Vec3, on_b: Vec3) -> Self {
        Self { distance, points: Some([on_a.into(), on_b.into()]), normal: direction(on_b - on_a) }
    }

    pub(crate) fn of_separation(Separation { distance, normal, on_a, on_b }: Separation) -> Self {
        let points = (!on_a.x.is_nan()).then(|| [on_a.into(), on_b.into()]);
        // Which of the two zeros a minimum gives depends on the processor. Adding zero makes them one.
        Self { distance: distance + 0.0, points, normal: direction(normal) }
    }

    /// For a point at a signed distance from a solid.
    pub(crate) fn of_reading(point: Vec3, distance: f64, reading: &Reading) -> Self {
        let points = Some([(point - reading.normal * distance).into(), point.into()]);
        Self { distance, points, normal: direction(reading.normal) }
    }

    pub(crate) fn posed(self, pose: &geometry::Pose) -> Self {
        let points = self.points.map(|both| both.map(|it| pose.apply(&it.into()).into()));
        Self { points, normal: self.normal.map(|it| pose.rotate(&it.into()).into()), ..self }
    }

    pub(crate) fn swapped(self) -> Self {
        let normal = self.normal.map(|it| it.map(|x| 0.0 - x));
        Self { points: self.points.map(|[a, b]| [b, a]), normal, ..self }
    }
}
