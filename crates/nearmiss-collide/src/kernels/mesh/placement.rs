//! One pose, in the trees' coordinates, and the margin that makes culling in `f32` safe.
//!
//! # The margin
//!
//! Let u = 2⁻²⁴. For two boxes under test, let ρ bound how far a box's triangles reach from their
//! mesh's centre and τ be the distance between those centres, and write S = ρ_A + ρ_B + τ. So a
//! vast floor blurs only the boxes that hold it. Every stored number is the rounding of one that
//! belongs to an exactly orthonormal box around the rounded vertices. Such a box has its centre
//! within √3ρ and half extents of at most ρ. To first order in u, and in the Euclidean norm:
//!
//! - A vector v, once moved to the other tree, errs by u|v| from its own rounding, √3u|v| from the
//!   matrix's, and 4√3u|v| from the products and sums; a point errs by 5uτ more. That is 10u for an
//!   axis, and 17uρ + 5uτ for a centre.
//! - So the cosine between two axes errs by 10u + u + 3u = 14u, and the offset between two centres,
//!   which is at most √3S long, by 19uS. Along an unmoved axis that becomes 19uS + 4√3uS = 26uS,
//!   and along a moved one 19uS + 13√3uS = 42uS.
//! - A face test takes the offset (42), three cosines times extents (42), and the roundings of its
//!   own sums and extents (20): 104uS. An edge test takes two offsets times cosines (√2·(26 + 14√3)
//!   = 71), two cosines times extents on each side (28), and its own roundings (24): 123uS.
//! - The vertices were rounded before the boxes were fitted, which adds uS.
//!
//! So no test along an axis of at most unit length errs by 128uS. The tests between triangles chain
//! fewer operations, and stay under 48uS along any line. A bound on the distance of a box combines
//! three face gaps, or scales one by a rounded length, and so errs by under √3 · 104uS + 4√3uS <
//! 192uS.
//!
//! Every margin has a floor whose cube is still a normal number, so underflow adds nothing. The
//! `f64` rounding of posed vertices, which matters far from the origin, is covered by the usual
//! slack.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use nearmiss_geometry::{
    Mat3, Mesh, Pose, Triangle, Vec3, Witness, rounding_slack, triangle_distance,
    triangles_intersect,
};

use super::tree::{OF_B, Row, Side, Tree};
use crate::kernels::fused::Fused;

const ROUNDOFF: f64 = f32::EPSILON as f64 / 2.0;

const FLOOR: f64 = 1e-12;

/// Beyond this many radii the margin, which grows with τ, would blur a distance search.
const FAR: f64 = 16.0;

/// A rigid motion as columns of four lanes: the images of the three axes, and of the origin.
pub(super) type Motion = [[f32; 4]; 4];

/// An allowance for rounding, as a function of ρ_A + ρ_B.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    base: f32,
    slope: f32,
}

impl Margin {
    /// `roundoffs` · uS for this τ, the slack and the floor, all in the trees' unit.
    #[inline]
    pub(super) fn new(roundoffs: f64, separation: f64, slack: f64) -> Self {
        // The factor covers the rounding of the reaches, and of the margin itself.
        let widen = |length: f64| (length * (1.0 + 16.0 * ROUNDOFF)) as f32;
        Self {
            base: widen(roundoffs * ROUNDOFF * separation + slack + FLOOR),
            slope: widen(roundoffs * ROUNDOFF),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn at(self, reaches: f32) -> f32 {
        self.base + self.slope * reaches
    }

    /// For one box against eight.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn between<S: Simd>(self, simd: S, one: f32, eight: &Row) -> f32x8<S> {
        f32x8::load_array_ref(simd, eight).fma(self.slope, self.at(one))
    }
}

pub(super) struct Placement<'a> {
    pub(super) level: Level,
    /// In one unit.
    pub(super) trees: [&'a Tree; 2],
    pub(super) meshes: [&'a Mesh; 2],
    /// The trees' units in one unit of the meshes.
    pub(super) scale: f64,
    pub(super) pose: &'a Pose,
    /// Into A's frame from B's, and into B's from A's.
    pub(super) into: [Motion; 2],
    /// From A's centre to B's, in the trees' unit.
    pub(super) offset: Vec3,
    /// τ.
    separation: f64,
    /// ρ_A + ρ_B for the whole meshes.
    pub(super) radii: f64,
    /// The `f64` slack, in the meshes' unit.
    pub(super) slack: f64,
}

impl<'a> Placement<'a> {
    #[inline]
    pub(super) fn new([first, second]: [Side<'a>; 2], pose: &'a Pose) -> Self {
        let trees @ [a, b] =
            [first.tree.in_unit_of(second.tree), second.tree.in_unit_of(first.tree)];
        let offset = (pose.apply(&b.centre) - a.centre) * a.scale;
        let motion = |rotation: &Mat3, shift: Vec3| {
            let column = |v: Vec3| [v.x as f32, v.y as f32, v.z as f32, 0.0];
            [rotation.column(0).into(), rotation.column(1).into(), rotation.column(2).into(), shift]
                .map(column)
        };
        let back = pose.rotation().transpose();
        Self {
            level: first.level,
            trees,
            meshes: [first.mesh, second.mesh],
            scale: a.scale,
            pose,
            into: [motion(pose.rotation(), offset), motion(&back, -(back * offset))],
            offset,
            separation: offset.norm(),
            radii: a.radius + b.radius,
            slack: rounding_slack(a.reach + b.reach + pose.translation().norm()),
        }
    }

    /// The first task: the smaller mesh's box against the top node of the larger.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn start(&self) -> (u32, u32) {
        let [a, b] = self.trees;
        if b.nodes[0].half[0][0] > a.nodes[0].half[0][0] { (0, b.root()) } else { (OF_B, a.root()) }
    }

    /// Whether the balls around the meshes are apart.
    #[inline]
    pub(super) fn is_clear(&self) -> bool {
        self.separation > self.radii + self.slack * self.scale
    }

    /// Whether a distance must be searched in `f64`.
    #[inline]
    pub(super) fn is_far(&self) -> bool {
        self.separation > FAR * (self.radii + self.slack * self.scale)
    }

    #[inline]
    fn margin(&self, roundoffs: f64) -> Margin {
        Margin::new(roundoffs, self.separation, self.slack * self.scale)
    }

    /// Boxes whose computed gap exceeds this are apart.
    #[inline]
    pub(super) fn box_margin(&self) -> Margin {
        self.margin(128.0)
    }

    /// The same for triangles.
    #[inline]
    pub(super) fn triangle_margin(&self) -> Margin {
        self.margin(48.0)
    }

    /// How far a triangle's corner can be from where the pose places it: 10uρ + 5uτ.
    #[inline]
    pub(super) fn blur(&self) -> Margin {
        self.margin(11.0)
    }

    /// What must be taken off a computed bound on a distance.
    #[inline]
    pub(super) fn distance_margin(&self) -> Margin {
        self.margin(192.0)
    }

    /// Triangles further apart than this cannot beat the distance `best` by more than rounding.
    #[inline]
    pub(super) fn worth_testing(&self, best: f64) -> f64 {
        best - self.slack / 8.0
    }

    /// The same in the trees' unit, rounded up.
    #[inline]
    pub(super) fn distance_limit(&self, best: f64) -> f32 {
        ((self.worth_testing(best).max(0.0) * self.scale) as f32).next_up()
    }

    /// A triangle of A and one of B, exactly as the pose places them.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn triangles(&self, [a, b]: [u32; 2]) -> (Triangle, Triangle) {
        (self.meshes[0].triangle(a), self.pose.apply_triangle(&self.meshes[1].triangle(b)))
    }

    #[inline(never)]
    pub(super) fn intersect(&self, ids: [u32; 2]) -> bool {
        let (a, b) = self.triangles(ids);
        triangles_intersect(&a, &b)
    }

    pub(super) fn distance(&self, ids: [u32; 2]) -> Witness {
        let (a, b) = self.triangles(ids);
        triangle_distance(&a, &b)
    }
}
