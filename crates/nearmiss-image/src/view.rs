//! The box that is looked at, and the way from a body's vertices to its pixels and depths.
//!
//! Pixel (i, j) has its centre at x = i, y = j. Depths are whole levels: the box spans 1 to
//! [`View::last_level`], exclusive, and what lies in front of it or behind it is clamped to 0 or to
//! that last level.

use nearmiss_core::{Params, Picture, Raster, Shade};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mat3, Pose, Vec3};

use crate::body::Body;
use crate::inside::Inside;
use crate::raster::{self, Transform};

/// How far the box is grown, in units of the larger body's scale. A vertex is rounded to `f32`, and
/// meets three rounded factors and three rounded sums, in terms of at most √3 in all: under 2⁻²⁰.
///
/// So one of the meshes lies wholly behind the box's front, one wholly before its back, and clamped
/// depths never meet each other. It also gives a flat overlap some depth, and keeps every
/// coordinate below 2²³ times the box.
const MARGIN: f64 = 1.0 / (1 << 20) as f64;

/// A flat sheet within 6° of the view has less than this share of its face towards it.
const EDGE_ON: f64 = 0.01;

/// The most pixels along the side of a picture.
const PICTURE_RESOLUTION: u32 = 128;

/// The side of the box that the view looks along.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Axis {
    /// The longest if the meshes are taken as solids, and else the shortest along which neither is
    /// seen edge-on.
    Auto,
    /// It leaves the fewest gaps between a nearest and a farthest depth.
    Shortest,
    /// It gives the smallest pixels, and the fewest triangles over them.
    Longest,
    Fixed(usize),
}

/// The parameters that all the methods share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Camera {
    pub(crate) resolution: u32,
    axis: Axis,
    depth_bits: u32,
}

impl Camera {
    pub(crate) fn read(params: &mut Params) -> Self {
        let [x, y, z] = [0, 1, 2].map(Axis::Fixed);
        let axes = [
            ("auto", Axis::Auto),
            ("shortest", Axis::Shortest),
            ("longest", Axis::Longest),
            ("x", x),
            ("y", y),
            ("z", z),
        ];
        Self {
            resolution: params.integer(
                "resolution",
                64,
                1..=4096,
                "the pixels along each side of the image",
            ),
            axis: params.choice(
                "axis",
                Axis::Auto,
                &axes,
                "the side of the viewed box to look along, in A's frame",
            ),
            depth_bits: params.integer(
                "depth_bits",
                24,
                2..=24,
                "the bits of a depth, over the depth of that box",
            ),
        }
    }

    pub(crate) fn for_picture(self) -> Self {
        Self { resolution: self.resolution.min(PICTURE_RESOLUTION), ..self }
    }

    /// The view of one body's box.
    pub(crate) fn around(&self, body: &Body) -> View {
        self.view(
            std::slice::from_ref(body),
            &Pose::IDENTITY,
            Aabb { min: -body.half, max: body.half }.grown(MARGIN * body.scale),
        )
    }

    /// The view of the overlap of the boxes of A and of the posed B. `None` if they are apart.
    pub(crate) fn between(
        &self,
        bodies @ [a, b]: &[Body; 2],
        pose: &Pose,
        threads: usize,
    ) -> Option<View> {
        let (shift, margin) = (pose.apply(&b.centre) - a.centre, MARGIN * a.scale.max(b.scale));
        let (ours, reach) =
            (Aabb { min: -a.half, max: a.half }.grown(margin), pose.rotation().abs() * b.half);
        if !ours.overlaps(&Aabb { min: shift - reach, max: shift + reach }) {
            return None;
        }
        let turned = raster::bounds(b, &Transform::new(pose.rotation(), &Vec3::zeros()), threads);
        let theirs = Aabb { min: turned.min * b.scale + shift, max: turned.max * b.scale + shift }
            .grown(margin);
        let overlap = Aabb { min: ours.min.sup(&theirs.min), max: ours.max.inf(&theirs.max) };
        (overlap.size().min() >= margin).then(|| self.view(bodies, pose, overlap))
    }

    fn view(&self, bodies: &[Body], pose: &Pose, bounds: Aabb) -> View {
        let origin = bodies[0].centre;
        let axis = match self.axis {
            Axis::Auto if bodies.iter().any(|body| body.inside == Inside::Nothing) => {
                let is_edge_on = |axis: usize| {
                    let ways = [Vec3::ith(axis, 1.0), pose.rotation().row(axis).transpose()];
                    bodies
                        .iter()
                        .zip(ways)
                        .any(|(body, way)| way.dot(&(body.facing * way)) < EDGE_ON)
                };
                let size = bounds.size();
                (0..3)
                    .filter(|&axis| !is_edge_on(axis))
                    .min_by(|&i, &j| size[i].total_cmp(&size[j]))
                    .unwrap_or(size.imin())
            }
            Axis::Shortest => bounds.size().imin(),
            Axis::Auto | Axis::Longest => bounds.size().imax(),
            Axis::Fixed(axis) => axis,
        };
        View {
            resolution: self.resolution as usize,
            last_level: (1 << self.depth_bits) - 1,
            axis,
            origin,
            bounds,
        }
    }
}

/// An orthographic view of a box.
pub(crate) struct View {
    pub(crate) resolution: usize,
    pub(crate) last_level: i32,
    axis: usize,
    /// The point of A's frame that `bounds` is relative to.
    origin: Vec3,
    bounds: Aabb,
}

impl View {
    /// The axes of A's frame that x, y and depth run along. They are right-handed.
    pub(crate) fn axes(&self) -> [usize; 3] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3, self.axis]
    }

    /// The width and the height of a pixel, and the depth of a level.
    pub(crate) fn steps(&self) -> Vec3 {
        let counts =
            [self.resolution as f64, self.resolution as f64, f64::from(self.last_level - 1)];
        Vec3::from_fn(|k, _| self.bounds.size()[self.axes()[k]] / counts[k])
    }

    /// Whether the box around a posed body's own box may reach into the view.
    pub(crate) fn may_see(&self, body: &Body, pose: &Pose) -> bool {
        let (shift, reach) =
            (pose.apply(&body.centre) - self.origin, pose.rotation().abs() * body.half);
        self.bounds.overlaps(&Aabb { min: shift - reach, max: shift + reach })
    }

    /// From the stored vertices of a posed body to pixels and levels.
    pub(crate) fn transform(&self, body: &Body, pose: &Pose) -> Transform {
        let (axes, steps) = (self.axes(), self.steps());
        let shift = pose.apply(&body.centre) - self.origin - self.bounds.min;
        let linear = Mat3::from_fn(|k, j| pose.rotation()[(axes[k], j)] * (body.scale / steps[k]));
        Transform::new(
            &linear,
            &Vec3::from_fn(|k, _| shift[axes[k]] / steps[k] + [-0.5, -0.5, 1.0][k]),
        )
    }

    /// A raster from the level that each pixel has, if any. For an overlap, that is a number of
    /// levels.
    pub(crate) fn raster(
        &self,
        title: String,
        shade: Shade,
        level: impl Fn(usize, usize) -> Option<i32>,
    ) -> Raster {
        let (side, depth) = (self.resolution, f64::from(self.last_level));
        let share =
            |pixel: usize| level(pixel % side, pixel / side).map(|level| f64::from(level) / depth);
        Raster::new(title, shade, (0..side * side).map(share))
    }

    pub(crate) fn picture(&self, rasters: Vec<Raster>) -> Picture {
        Picture::new(
            self.axis,
            self.axes().map(|axis| self.bounds.size()[axis]),
            self.resolution as u32,
            rasters,
        )
    }
}
