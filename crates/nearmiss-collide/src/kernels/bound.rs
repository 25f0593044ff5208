//! One kind of volume that is exactly a box, a sphere, a capsule or a cylinder, and bounds any
//! other shape: a box, widened by a disc across its z, and then by a ball.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::Frame;
use nearmiss_geometry::volume::{Aabb, Obb};
use nearmiss_geometry::{Pose, Triangle, Vec3};

use crate::kernels::fused::Fused;
use crate::kernels::mesh::lanes::{
    BoxPairs, Boxes, Vectors, dot, dot_plus, greatest, load, magnitudes, positive_squared, splat,
    splat_lane, three,
};

/// A gap in `f32` errs by less than this share of how far the two bounds reach from the origin. The
/// tests of boxes stay under 192·2⁻²⁴, as `mesh::placement` derives, and the one across both z axes
/// divides an error of under 48·2⁻²⁴ by no less than [`LEAST_SINE`].
pub(crate) const BLUR: f32 = 256.0 * f32::EPSILON / 2.0;
const LEAST_SINE: f32 = 0.25;
/// Keeps a direction of no length from being divided by zero.
const TINY: f32 = 1e-30;
/// Beyond this, squares could overflow.
const REMOTE: f32 = 1e15;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bound {
    /// Its longest side is along z.
    pub(crate) frame: Frame,
    half: Vec3,
    disc: f64,
    ball: f64,
    /// Whether it is the shape itself.
    pub(crate) is_exact: bool,
}

impl Bound {
    pub(crate) fn of(convex: &Convex) -> Self {
        let round = |length: f64, disc, ball, is_exact| Self {
            frame: Frame::IDENTITY,
            half: Vec3::z() * (length / 2.0),
            disc,
            ball,
            is_exact,
        };
        match *convex {
            Convex::Hull(ref hull) => {
                let corners = |face: &[u32; 3]| face.map(|it| hull.vertices()[it as usize]);
                let triangles: Vec<Triangle> = hull.triangles().iter().map(corners).collect();
                let tightest = Obb::tightest(&triangles);
                Self::of_box(&tightest.pose(), tightest.half())
            }
            Convex::Box(size, _) => {
                Self { is_exact: true, ..Self::of_box(&Pose::IDENTITY, &(size / 2.0)) }
            }
            Convex::Curved(Curved::Ellipsoid(radii)) => Self::of_box(&Pose::IDENTITY, &radii),
            Convex::Curved(Curved::Sphere(radius)) => round(0.0, 0.0, radius, true),
            Convex::Curved(Curved::Capsule { radius, length }) => round(length, 0.0, radius, true),
            Convex::Curved(Curved::Cylinder { radius, length }) => round(length, radius, 0.0, true),
            Convex::Curved(Curved::Cone { radius, length }) => round(length, radius, 0.0, false),
        }
    }

    pub(crate) fn around(bounds: &Aabb) -> Self {
        Self::of_box(&Pose::IDENTITY.shifted(&bounds.centre()), &(bounds.size() / 2.0))
    }

    fn of_box(pose: &Pose, half: &Vec3) -> Self {
        let (Frame(columns), order) =
            (Frame::from(pose), [1, 2, 3].map(|it| (half.imax() + it) % 3));
        let frame = Frame([order[0], order[1], order[2], 3].map(|column| columns[column]));
        Self { frame, half: order.map(|it| half[it]).into(), disc: 0.0, ball: 0.0, is_exact: false }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn posed(&self, frame: &Frame) -> Self {
        Self { frame: frame.after(&self.frame), ..*self }
    }

    pub(crate) fn grown(&self, by: f64) -> Self {
        Self { ball: self.ball + by, ..*self }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn centre(&self) -> Vec3 {
        self.frame.column(3)
    }

    /// No point of it is further from its centre.
    pub(crate) fn radius(&self) -> f64 {
        libm::hypot(self.half.xy().norm() + self.disc, self.half.z) + self.ball
    }

    pub(crate) fn aabb(&self) -> Aabb {
        let half = self.half + Vec3::new(self.disc, self.disc, 0.0);
        let extent = self.frame.pose().rotation().abs() * half;
        Aabb { min: self.centre() - extent, max: self.centre() + extent }.grown(self.ball)
    }

    /// The way to a point from its own nearest, if it had no ball.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn towards(&self, point: &Vec3) -> Vec3 {
        let pose = self.frame.pose();
        let local = pose.unrotate(&(point - pose.translation()));
        let mut beyond =
            local.zip_map(&self.half, |it, half| (it.abs() - half).max(0.0).copysign(it));
        if self.disc > 0.0 {
            let share = (1.0 - self.disc / beyond.xy().norm()).max(0.0);
            (beyond.x, beyond.y) = (beyond.x * share, beyond.y * share);
        }
        pose.rotate(&beyond)
    }

    /// From a point, and at most 0 inside.
    #[inline]
    pub(crate) fn distance(&self, point: &Vec3) -> f64 {
        self.towards(point).norm() - self.ball
    }

    /// Its sizes in a unit, for [`Block::set`].
    pub(crate) fn sizes(&self, scale: f64) -> Sizes {
        let Self { half, disc, ball, .. } = *self;
        Sizes([half.x, half.y, half.z, disc, ball, self.radius()].map(|it| (it * scale) as f32))
    }
}

/// A bound's half sides, disc, ball and radius.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes([f32; 6]);

/// Eight bounds in `f32`, each grown by its share of the [`BLUR`].
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Block {
    centre: [[f32; 8]; 3],
    axes: [[[f32; 8]; 3]; 3],
    half: [[f32; 8]; 3],
    disc: [f32; 8],
    ball: [f32; 8],
    radius: [f32; 8],
}

impl Block {
    /// Puts a bound into a lane, with its centre at this point of the block's own coordinates, and
    /// grown by a length there.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn set(
        &mut self,
        lane: usize,
        (frame, centre): (&Frame, Vec3),
        sizes: &Sizes,
        by: f32,
    ) {
        let (lane, mut centre) = (lane % 8, [centre.x as f32, centre.y as f32, centre.z as f32]);
        let mut sizes = sizes.0;
        let reach = centre[0].abs() + centre[1].abs() + centre[2].abs() + sizes[5];
        let mut by = by + BLUR * (reach + by);
        if reach > REMOTE {
            (centre, sizes, by) = ([0.0; 3], [0.0; 6], f32::INFINITY);
        }
        for k in 0..3 {
            (self.centre[k][lane], self.half[k][lane]) = (centre[k], sizes[k]);
            for i in 0..3 {
                self.axes[i][k][lane] = frame.0[i][k] as f32;
            }
        }
        (self.disc[lane], self.ball[lane], self.radius[lane]) =
            (sizes[3], sizes[4] + by, sizes[5] + by);
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn all<S: Simd>(&self, simd: S) -> Bounds<S> {
        let axes = three!(i => load(simd, &self.axes[i]));
        let boxes = Boxes { centre: load(simd, &self.centre), axes, half: load(simd, &self.half) };
        let (disc, ball) = (&self.disc, &self.ball);
        Bounds {
            boxes,
            disc: f32x8::load_array_ref(simd, disc),
            ball: f32x8::load_array_ref(simd, ball),
        }
    }

    /// One of them, in all lanes.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn one<S: Simd>(&self, simd: S, lane: usize) -> Bounds<S> {
        let boxes = Boxes {
            centre: splat_lane(simd, &self.centre, lane),
            axes: three!(i => splat_lane(simd, &self.axes[i], lane)),
            half: splat_lane(simd, &self.half, lane),
        };
        let [disc, ball, _] = splat(simd, &[self.disc[lane % 8], self.ball[lane % 8], 0.0]);
        Bounds { boxes, disc, ball }
    }

    /// The centre and the radius of the ball around one.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn ball_of<S: Simd>(&self, simd: S, lane: usize) -> (Vectors<S>, f32) {
        (splat_lane(simd, &self.centre, lane), self.radius[lane % 8])
    }
}

/// Eight bounds in registers.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<S: Simd> {
    pub(crate) boxes: Boxes<S>,
    pub(crate) disc: f32x8<S>,
    pub(crate) ball: f32x8<S>,
}

impl<S: Simd> Bounds<S> {
    /// As [`Bound::towards`], in their own coordinates.
    #[cfg_attr(optimised, inline(always))]
    fn beyond(&self, local: Vectors<S>) -> Vectors<S> {
        let [x, y, z] =
            three!(k => (local[k].abs() - self.boxes.half[k]).max(0.0).copysign(local[k]));
        let radial = x.fma(x, y.fma(y, TINY)).sqrt();
        let share = (radial - self.disc).max(0.0) / radial;
        [x * share, y * share, z]
    }

    /// Whether a ball reaches them.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn meet_ball(&self, centre: Vectors<S>, radius: f32) -> fearless_simd::mask32x8<S> {
        let local = self.boxes.local(centre);
        let [x, y, z] = three!(k => (local[k].abs() - self.boxes.half[k]).max(0.0));
        let (radial, reach) = ((x.fma(x, y * y).sqrt() - self.disc).max(0.0), self.ball + radius);
        radial.fma(radial, z * z).simd_le(reach * reach)
    }

    /// The direction of [`beyond`](Self::beyond), no longer than 1.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn outwards(&self, local: Vectors<S>) -> Vectors<S> {
        let way = self.beyond(local);
        let stretch = f32x8::splat(way[0].simd, 1.0) / (dot(way, way) + TINY).sqrt();
        three!(k => way[k] * stretch)
    }

    /// How far they reach along a direction of their own, without their balls.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn extent(&self, way @ [x, y, _]: Vectors<S>) -> f32x8<S> {
        dot_plus(magnitudes(way), self.boxes.half, self.disc * x.fma(x, y * y).sqrt())
    }

    /// The boxes around them, without their balls.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn outer(&self) -> Boxes<S> {
        let [x, y, z] = self.boxes.half;
        Boxes { half: [x + self.disc, y + self.disc, z], ..self.boxes }
    }

    /// A lower bound on their distances from others, which is less the deeper they overlap. It
    /// tries the faces, the way from their nearest point to the other's centre, and the line across
    /// both z.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn gap(&self, other: &Self) -> f32x8<S> {
        let pairs = BoxPairs::new(&self.outer(), &other.outer());
        let ([own, others], cosines) = (pairs.face_gaps(), pairs.cosines);
        let apart = positive_squared(own).max(positive_squared(others)).sqrt();
        let faces = apart + greatest(own).max(greatest(others)).min(0.0);

        let way = self.outwards(pairs.offset);
        let turned = three!(j => dot(three!(i => cosines[i][j]), way));
        let straight = dot(way, pairs.offset) - self.extent(way) - other.extent(turned);

        let (x, y) = (cosines[1][2], cosines[0][2]);
        let (sine, [hx, hy, _], [kx, ky, _]) =
            (x.fma(x, y * y).sqrt(), self.boxes.half, other.boxes.half);
        let widths =
            x.abs().fma(hx, y.abs() * hy) + cosines[2][1].abs().fma(kx, cosines[2][0].abs() * ky);
        let between = y.fms(pairs.offset[1], x * pairs.offset[0]).abs();
        let across = (between - sine.fma(self.disc + other.disc, widths)) / sine.max(LEAST_SINE);

        let finer = straight.max(across);
        finer.simd_gt(0.0).select(finer.max(faces), faces) - (self.ball + other.ball)
    }
}
