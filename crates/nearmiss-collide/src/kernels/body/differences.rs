//! The convex sets that GJK is run on.

use nearmiss_geometry::convex::Extremes;
use nearmiss_geometry::{Pose, Triangle, Vec3};

use super::surface::Core;
use crate::kernels::convex::Shape;
use crate::kernels::convex::search::{Difference, scale_for};

/// Two hulls, in the first one's frame.
pub(super) struct Hulls<'a> {
    pub(super) shapes: [&'a Shape; 2],
    pose: &'a Pose,
    scale: f64,
    first: Vec3,
}

impl<'a> Hulls<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(shapes @ [a, b]: [&'a Shape; 2], pose: &'a Pose, first: Vec3) -> Self {
        let scale = scale_for(a.reach + b.reach + pose.translation().abs().sum());
        Self { shapes, pose, scale, first: first * scale }
    }

    /// What they have around their cores.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn radii(&self) -> f64 {
        self.shapes[0].radius + self.shapes[1].radius
    }
}

impl Difference for Hulls<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn scale(&self) -> f64 {
        self.scale
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_direction(&self) -> Vec3 {
        self.first
    }

    #[cfg_attr(optimised, inline(always))]
    fn extremes(&self, direction: &Vec3) -> Extremes {
        let of_b = self.shapes[1].support(&self.pose.unrotate(&-direction));
        [self.shapes[0].support(direction), self.pose.apply(&of_b)]
    }
}

/// The same, each shrunk until it is inside its mesh.
pub(super) struct Cores<'a> {
    hulls: &'a Hulls<'a>,
    cores: [Core; 2],
}

impl<'a> Cores<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(hulls: &'a Hulls<'a>, [a, b]: [Core; 2]) -> Self {
        Self { hulls, cores: [a, Core { centre: hulls.pose.apply(&b.centre), ..b }] }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn shrunk(&self, [a, b]: &Extremes) -> Extremes {
        [self.cores[0].shrunk(a), self.cores[1].shrunk(b)]
    }
}

impl Difference for Cores<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn scale(&self) -> f64 {
        self.hulls.scale
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_direction(&self) -> Vec3 {
        self.hulls.first
    }

    #[cfg_attr(optimised, inline(always))]
    fn extremes(&self, direction: &Vec3) -> Extremes {
        self.shrunk(&self.hulls.extremes(direction))
    }
}

/// A convex shape, and a triangle in its frame.
pub(super) struct AndTriangle<'a> {
    pub(super) shape: &'a Shape,
    pub(super) corners: Triangle,
    pub(super) first: Vec3,
}

impl Difference for AndTriangle<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn scale(&self) -> f64 {
        let [a, b, c] = &self.corners;
        scale_for(self.shape.reach + a.abs().sup(&b.abs()).sup(&c.abs()).sum())
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_direction(&self) -> Vec3 {
        self.first * self.scale()
    }

    #[cfg_attr(optimised, inline(always))]
    fn extremes(&self, direction: &Vec3) -> Extremes {
        let [a, b, c] = &self.corners;
        let [a, b, c] = [a.dot(direction), b.dot(direction), c.dot(direction)];
        let lowest = if c < a.min(b) { 2 } else { usize::from(b < a) };
        [self.shape.support(direction), self.corners[lowest]]
    }
}

/// The hull of the differences of two shapes at two moments. Every straight motion of their points
/// from the one to the other stays in it.
pub(super) struct Swept<'a> {
    shapes: [&'a Shape; 2],
    of_a: &'a [Pose; 2],
    /// `None` if it stays at the origin.
    of_b: Option<&'a [Pose; 2]>,
    scale: f64,
    first: Vec3,
}

impl<'a> Swept<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn new(
        shapes: [&'a Shape; 2],
        (of_a, of_b): (&'a [Pose; 2], Option<&'a [Pose; 2]>),
        first: Vec3,
    ) -> Self {
        let shift = |[start, end]: &[Pose; 2]| {
            start.translation().abs().sup(&end.translation().abs()).sum()
        };
        let scale =
            scale_for(shapes[0].reach + shapes[1].reach + shift(of_a) + of_b.map_or(0.0, shift));
        Self { shapes, of_a, of_b, scale, first: first * scale }
    }
}

#[cfg_attr(optimised, inline(always))]
fn at_both(shape: &Shape, [start, end]: &[Pose; 2], direction: &Vec3) -> [Vec3; 2] {
    [
        start.apply(&shape.support(&start.unrotate(direction))),
        end.apply(&shape.support(&end.unrotate(direction))),
    ]
}

impl Difference for Swept<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn scale(&self) -> f64 {
        self.scale
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_direction(&self) -> Vec3 {
        self.first
    }

    #[cfg_attr(optimised, inline(always))]
    fn extremes(&self, direction: &Vec3) -> Extremes {
        let a = at_both(self.shapes[0], self.of_a, direction);
        let b = match self.of_b {
            Some(poses) => at_both(self.shapes[1], poses, &-direction),
            None => [self.shapes[1].support(&-direction); 2],
        };
        let moment = usize::from((a[1] - b[1]).dot(direction) > (a[0] - b[0]).dot(direction));
        [a[moment], b[moment]]
    }
}
