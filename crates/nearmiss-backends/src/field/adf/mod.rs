//! Adaptively sampled distance fields (Frisken, Perry, Rockwood and Jones 2000).
//!
//! An octree's cell interpolates the distances at its corners, and is split where that errs. So
//! cells follow the curvature and the creases of the field, and not the surface as such.
//!
//! The eight cells of a split share their corners: 27 samples, not 64. With 16 bits for each, a
//! split fills one cache line.

mod build;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use nearmiss_core::{About, Cut, Family, Params, Unsupported};
use nearmiss_geometry::{Vec3, three};

use super::region::{Accuracy, Source};
use super::{Field, Method, in_cut, trilinear, trilinear_slope};
use crate::lanes::{LANES, Vectors};

/// The bits of a coordinate within the root. The least tolerance needs 17 levels.
const BITS: u32 = 30;

/// The set bits of each byte. The baseline of x86-64 has no instruction that counts them.
const ONES: [u8; 256] = {
    let (mut ones, mut byte) = ([0; 256], 0);
    while byte < 256 {
        ones[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    ones
};

#[derive(Clone)]
pub(super) struct Adaptive {
    accuracy: Accuracy,
    max_depth: u32,
}

pub(super) struct Octree {
    /// The root's, which serve if it is not split.
    corners: [f32; 8],
    splits: Vec<Split>,
    /// For each cube of a regular grid at depth `skipped`, x fastest, the deepest split that holds
    /// it: 8 · its index + its depth. A look-up starts there, and not at the root.
    shortcuts: Vec<u32>,
    skipped: u32,
    /// The levels from there to the deepest split.
    steps: u32,
    /// The root is the cube from the origin that holds the region.
    side: f64,
    /// From the region's coordinates to whole numbers of [`BITS`] bits.
    scale: f64,
    accuracy: Accuracy,
}

/// A cell that is split in eight.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Split {
    /// Three by three by three, x fastest. A sample is `base` + this · 2^`exponent`.
    samples: [i16; 27],
    exponent: i8,
    /// A bit for each of the eight that is split again.
    deeper: u8,
    base: f32,
    /// Those splits follow each other from here on.
    first: u32,
}

impl Split {
    #[inline(always)]
    fn step(&self) -> f32 {
        f32::from_bits(((127 + i32::from(self.exponent)) as u32) << 23)
    }

    /// 1 if an octant is split and else 0, and where that split would be.
    #[inline(always)]
    fn link(&self, octant: u32) -> (u32, u32) {
        let earlier = self.deeper & ((1_u32 << octant) - 1) as u8;
        (u32::from(self.deeper) >> octant & 1, self.first + u32::from(ONES[usize::from(earlier)]))
    }

    fn below(&self, octant: u32) -> Option<usize> {
        let (deeper, next) = self.link(octant);
        (deeper == 1).then_some(next as usize)
    }
}

/// The corners of one octant among the samples of a split.
#[inline(always)]
fn corners_of<T: Copy>(samples: &[T; 27], octant: u32) -> [T; 8] {
    let near =
        &samples[((octant & 1) + 3 * (octant >> 1 & 1) + 9 * (octant >> 2 & 1)) as usize..][..14];
    [near[0], near[1], near[3], near[4], near[9], near[10], near[12], near[13]]
}

impl Method for Adaptive {
    const ABOUT: About = About::new(
        "adf",
        Family::Field,
        "signed distances in an octree that is refined by its error",
    )
    .citing(
        "S. F. Frisken, R. N. Perry, A. P. Rockwood and T. R. Jones: Adaptively sampled \
             distance fields: a general representation of shape for computer graphics. Proc. \
             SIGGRAPH, 2000",
    )
    .departing(&[
        "The tolerance holds within a band around the surface, and loosens with the distance from \
         it; band=1 holds it everywhere.",
        "Samples have 16 bits, and the tree is built only top down.",
        "The paper describes the field and no collision query. Ours looks up each mesh's \
         vertices, culled by a tree of spheres.",
    ]);
    type Field = Octree;

    fn new(params: &mut Params) -> Self {
        Self {
            accuracy: Accuracy::read(params),
            max_depth: params.integer("max_depth", 20, 1..=20, "the most levels of the octree"),
        }
    }

    fn build(&self, source: &impl Source, size: Vec3, unit: f64) -> Result<Octree, Unsupported> {
        Ok(build::octree(source, size, self.accuracy.scaled(unit)?, self.max_depth))
    }
}

impl Octree {
    /// The split that holds each point's leaf, if there are any. The whole coordinates are shifted
    /// up level by level, until their highest bits tell its octant.
    #[inline(always)]
    fn descend<const N: usize>(&self, [x, y, z]: &mut [[u32; N]; 3]) -> [u32; N] {
        let (top, mut indices) = (|x: u32| (u64::from(x) << self.skipped >> 32) as usize, [0; N]);
        for i in 0..N {
            let cube = top(x[i]) | (top(y[i]) | top(z[i]) << self.skipped) << self.skipped;
            let (index, depth) = (self.shortcuts[cube] / 8, self.shortcuts[cube] % 8);
            (indices[i], x[i], y[i], z[i]) = (index, x[i] << depth, y[i] << depth, z[i] << depth);
        }
        // A leaf's depth cannot be predicted, so every look-up takes as many steps, and stays put
        // once it has arrived.
        for _ in 0..self.steps {
            for i in 0..N {
                let (deeper, next) =
                    self.splits[indices[i] as usize].link(octant(x[i], y[i], z[i]));
                indices[i] = std::hint::select_unpredictable(deeper == 1, next, indices[i]);
                (x[i], y[i], z[i]) = (x[i] << deeper, y[i] << deeper, z[i] << deeper);
            }
        }
        indices
    }

    fn add_walls(
        &self,
        split: &Split,
        (low, side): (Vec3, f64),
        cut: Cut,
        walls: &mut Vec<[Vec3; 2]>,
    ) {
        let ([u, v], half) = ([1, 2].map(|step| low[(cut.axis + step) % 3]), side / 2.0);
        walls.push([in_cut(cut, u + half, v), in_cut(cut, u + half, v + side)]);
        walls.push([in_cut(cut, u, v + half), in_cut(cut, u + side, v + half)]);
        let upper = u32::from(cut.level >= low[cut.axis] + half);
        for octant in (0..8).filter(|octant| octant >> cut.axis & 1 == upper) {
            if let Some(next) = split.below(octant) {
                self.add_walls(
                    &self.splits[next],
                    (low + offset_of(octant) * half, half),
                    cut,
                    walls,
                );
            }
        }
    }
}

#[inline(always)]
fn octant(x: u32, y: u32, z: u32) -> u32 {
    x >> 31 | y >> 31 << 1 | z >> 31 << 2
}

/// The least corner of an octant, in its own sides.
fn offset_of(octant: u32) -> Vec3 {
    Vec3::from_fn(|k, _| f64::from(octant >> k & 1))
}

impl Field for Octree {
    #[inline(always)]
    fn values<S: Simd>(&self, simd: S, points: Vectors<S>) -> f32x8<S> {
        const LAST: f32 = ((1 << BITS) as f32).next_down();
        let mut corners = [points[0]; 8];
        if self.shortcuts.is_empty() {
            for (corner, value) in corners.iter_mut().zip(self.corners) {
                *corner = f32x8::splat(simd, value);
            }
            return trilinear(corners, three!(k => points[k] / self.side as f32));
        }
        let whole = three!(k => (points[k] * self.scale as f32).min(LAST).to_int::<i32x8<S>>());
        let mut whole = three!(k => (whole[k].cast_unsigned() << (32 - BITS)).to_array());
        // Neighbours along x are read in pairs.
        let (mut pairs, mut steps, mut bases) = ([[0; LANES]; 4], [0.0; LANES], [0.0; LANES]);
        for (lane, index) in self.descend(&mut whole).into_iter().enumerate() {
            let (split, [x, y, z]) = (&self.splits[index as usize], three!(k => whole[k][lane]));
            let own = corners_of(&split.samples, octant(x, y, z));
            for (edge, pairs) in pairs.iter_mut().enumerate() {
                pairs[lane] = i32::from(own[2 * edge] as u16) | i32::from(own[2 * edge + 1]) << 16;
            }
            (steps[lane], bases[lane]) = (split.step(), split.base);
        }
        for (edge, pairs) in pairs.into_iter().enumerate() {
            let pairs = i32x8::load_array(simd, pairs);
            corners[2 * edge] = ((pairs << 16) >> 16).to_float();
            corners[2 * edge + 1] = (pairs >> 16).to_float();
        }
        let place = three!(k => ((u32x8::load_array(simd, whole[k]) << 1) >> 8).cast_signed());
        let place = three!(k => place[k].to_float::<f32x8<S>>() / (1 << 24) as f32);
        trilinear(corners, place) * f32x8::load_array(simd, steps) + f32x8::load_array(simd, bases)
    }

    #[inline(always)]
    fn slope(&self, point: &Vec3) -> (f64, Vec3) {
        let mut whole = three!(k => [((point[k] * self.scale) as i32 as u32) << (32 - BITS)]);
        let place = |x: u32| (x >> 8) as i32 as f32 / (1 << 24) as f32;
        if self.shortcuts.is_empty() {
            let (value, gradient) = trilinear_slope(self.corners, three!(k => place(whole[k][0])));
            return (value.into(), gradient);
        }
        let (split, [[x], [y], [z]]) = (&self.splits[self.descend(&mut whole)[0] as usize], whole);
        let [a, b, c, d, e, f, g, h] = corners_of(&split.samples, octant(x, y, z));
        let corners =
            [a.into(), b.into(), c.into(), d.into(), e.into(), f.into(), g.into(), h.into()];
        let (value, gradient) = trilinear_slope(corners, three!(k => place(whole[k][0] << 1)));
        ((split.base + split.step() * value).into(), gradient)
    }

    #[inline(always)]
    fn accuracy(&self) -> Accuracy {
        self.accuracy
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.splits) + size_of_val(&*self.shortcuts) + size_of_val(&self.corners)
    }

    fn walls(&self, cut: Cut, _: Vec3) -> Vec<[Vec3; 2]> {
        let mut walls = Vec::new();
        self.splits
            .first()
            .inspect(|root| self.add_walls(root, (Vec3::zeros(), self.side), cut, &mut walls));
        walls
    }
}

#[cfg(test)]
mod tests {
    use super::super::value;
    use super::*;

    fn over_a_cube(function: impl Fn(Vec3) -> f64 + Sync, tolerance: f64) -> Octree {
        let source = |point: Vec3| (function(point.add_scalar(-1.0)), Vec3::zeros());
        build::octree(&source, Vec3::repeat(2.0), Accuracy { tolerance, band: 9.0 }, 20)
    }

    #[test]
    fn a_tilted_plane_needs_one_cell() {
        let plane = |p: Vec3| p.dot(&Vec3::new(0.36, 0.48, 0.8)) - 0.1;
        let octree = over_a_cube(plane, 2e-5);
        assert!(octree.splits.is_empty());
        assert!(
            (value(&octree, &Vec3::new(0.3, 1.9, 1.2)) - plane(Vec3::new(-0.7, 0.9, 0.2))).abs()
                < 1e-6
        );
    }

    #[test]
    fn a_saddle_is_split_though_its_corners_and_centre_are_zero() {
        let saddle = |p: Vec3| p.x * p.x - p.y * p.y;
        let octree = over_a_cube(saddle, 0.01);
        assert!(octree.splits.len() > 8);
        for point in (0..200).map(|i| Vec3::new(0.37, 0.59, 0.83).map(|k| (k * f64::from(i)) % 2.0))
        {
            assert!(
                (value(&octree, &point) - saddle(point.add_scalar(-1.0))).abs() <= 0.01,
                "{point}"
            );
        }
    }
}
