//! The expanding polytope algorithm for the usual case: few points, and no close call.
//!
//! The faces lie in SIMD lanes, sets of them are bits, and nothing is decided exactly. None of that
//! can make an answer wrong. Whichever faces are buried, the surface stays closed. If the origin is
//! then at least d behind every face, the ball of radius d is inside A − B. And a support point
//! bounds the depth from above.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u64x4};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Extremes, Separation, unit_normal};

use super::search::{Difference, TOLERANCES};
use super::shape::Pair;

const MOST_POINTS: usize = 32;
const MOST_FACES: usize = 2 * MOST_POINTS;
/// Four faces, as rows of their normals' x, y and z, and of their distances.
type Planes = [[f64; 4]; 4];
/// No point sees these, and none is ever the nearest.
const UNUSED: Planes = [[0.0; 4], [0.0; 4], [0.0; 4], [2.0; 4]];
/// The rounding of a height above a face, or of a witness point, in the pair's unit.
const UNCERTAIN: f64 = 4e-12;

#[repr(align(64))]
pub(super) struct Shallow {
    planes: [Planes; MOST_FACES / 4],
    corners: [[u8; 4]; MOST_FACES],
    points: [Vec3; MOST_POINTS],
    extremes: [Extremes; MOST_POINTS],
}

impl Default for Shallow {
    fn default() -> Self {
        Self {
            planes: [UNUSED; _],
            corners: [[0; 4]; _],
            points: Default::default(),
            extremes: Default::default(),
        }
    }
}

impl Shallow {
    /// The depth of two polytopes, from a simplex that surely encloses the origin. `None` if it is
    /// not proved.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn depth<S: Simd>(
        &mut self,
        simd: S,
        pair: &Pair,
        simplex: &[Extremes; 4],
        steps: &mut usize,
    ) -> Option<Separation> {
        for (index, extremes @ [a, b]) in simplex.iter().enumerate() {
            (self.points[index], self.extremes[index]) = ((a - b) * pair.scale, *extremes);
        }
        for (face, corners) in [[1, 3, 2], [0, 2, 3], [0, 1, 2], [0, 3, 1]].into_iter().enumerate()
        {
            self.set_face(face, corners);
        }
        for apex in 4..MOST_POINTS {
            let faces = 2 * apex - 4;
            self.planes[faces.div_ceil(4)] = UNUSED;
            let nearest = self.nearest(simd, faces);
            let (normal, distance) = self.plane(nearest);
            if distance <= 0.0 {
                return None;
            }
            let extremes @ [a, b] = pair.extremes(&normal);
            let point = (a - b) * pair.scale;
            *steps += 1;
            if normal.dot(&point) - distance <= TOLERANCES[0] {
                return self.separation(nearest, faces, pair.scale);
            }
            (self.points[apex], self.extremes[apex]) = (point, extremes);
            self.roof(self.seen_from(simd, faces, &point) | 1 << nearest, faces, apex as u8)?;
        }
        None
    }

    #[cfg_attr(optimised, inline(always))]
    fn plane(&self, face: usize) -> (Vec3, f64) {
        let [x, y, z, distance] = &self.planes[face % MOST_FACES / 4];
        (Vec3::new(x[face % 4], y[face % 4], z[face % 4]), distance[face % 4])
    }

    #[cfg_attr(optimised, inline(always))]
    fn point(&self, corner: u8) -> &Vec3 {
        &self.points[usize::from(corner) % MOST_POINTS]
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_face(&mut self, face: usize, [a, b, c]: [u8; 3]) {
        let normal = unit_normal(self.point(a), self.point(b), self.point(c));
        let distance = normal.dot(self.point(c));
        let [x, y, z, distances] = &mut self.planes[face % MOST_FACES / 4];
        (x[face % 4], y[face % 4], z[face % 4]) = (normal.x, normal.y, normal.z);
        (distances[face % 4], self.corners[face % MOST_FACES]) = (distance, [a, b, c, 0]);
    }

    /// A face's index stands in for the last six bits of its distance.
    #[cfg_attr(optimised, inline(always))]
    fn nearest<S: Simd>(&self, simd: S, faces: usize) -> usize {
        let (mut least, mut indices) =
            (f64x4::splat(simd, 4.0), u64x4::load_array_ref(simd, &[0, 1, 2, 3]));
        for planes in &self.planes[..faces.div_ceil(4)] {
            let bits: u64x4<S> = f64x4::load_array_ref(simd, &planes[3]).bitcast();
            least = least.min((bits & !63 | indices).bitcast::<f64x4<S>>());
            indices += 4;
        }
        let [a, b, c, d] = least.to_array();
        let lower = |p: f64, q: f64| if p < q { p } else { q };
        lower(lower(a, b), lower(c, d)).to_bits() as usize % MOST_FACES
    }

    #[cfg_attr(optimised, inline(always))]
    fn seen_from<S: Simd>(&self, simd: S, faces: usize, point: &Vec3) -> u64 {
        let mut seen = 0;
        for (block, [x, y, z, distances]) in self.planes[..faces.div_ceil(4)].iter().enumerate() {
            let heights = f64x4::load_array_ref(simd, x) * point.x
                + f64x4::load_array_ref(simd, y) * point.y
                + f64x4::load_array_ref(simd, z) * point.z;
            let limits = f64x4::load_array_ref(simd, distances) + UNCERTAIN;
            seen |= heights.simd_gt(limits).to_bitmask() << (4 * block);
        }
        seen
    }

    /// Replaces some faces by a cone over their rim. `None` unless they make a disc.
    #[cfg_attr(optimised, inline(always))]
    fn roof(&mut self, seen: u64, faces: usize, apex: u8) -> Option<()> {
        let (mut edges, mut rest) = ([0_u32; MOST_POINTS], seen);
        let row = |corner: u8| usize::from(corner) % MOST_POINTS;
        while rest != 0 {
            let [a, b, c, _] = self.corners[rest.trailing_zeros() as usize];
            for (from, to) in [(a, b), (b, c), (c, a)] {
                edges[row(from)] |= 1 << row(to);
            }
            rest &= rest - 1;
        }
        let (mut rim, mut count, mut starts, mut rest) = ([[0; 2]; MOST_FACES], 0, 0_u32, seen);
        while rest != 0 {
            let [a, b, c, _] = self.corners[rest.trailing_zeros() as usize];
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let is_on_rim = !edges[row(to)] >> row(from) & 1;
                rim[count % MOST_FACES] = [from, to];
                (count, starts) = (count + is_on_rim as usize, starts | is_on_rim << row(from));
            }
            rest &= rest - 1;
        }
        let mut slots = seen | 3 << faces;
        if [slots.count_ones(), starts.count_ones()] != [count as u32; 2] {
            return None;
        }
        for &[from, to] in &rim[..count] {
            self.set_face(slots.trailing_zeros() as usize, [from, to, apex]);
            slots &= slots - 1;
        }
        Some(())
    }

    /// The foot of the origin on a face's plane may lie in another face of that plane.
    #[cfg_attr(optimised, inline(always))]
    fn separation(&self, nearest: usize, faces: usize, scale: f64) -> Option<Separation> {
        let (normal, distance) = self.plane(nearest);
        let foot = normal * distance;
        let is_tied = |&face: &usize| face != nearest && self.plane(face).1 <= distance + UNCERTAIN;
        for face in [nearest].into_iter().chain((0..faces).filter(is_tied)) {
            let [i, j, k, _] = self.corners[face % MOST_FACES];
            let [a, b, c] = [i, j, k].map(|corner| self.point(corner) - foot);
            let parts = [(i, b.cross(&c)), (j, c.cross(&a)), (k, a.cross(&b))].map(|(at, area)| {
                (area.dot(&normal).max(1e-200), self.extremes[usize::from(at) % MOST_POINTS])
            });
            let found = Separation::mixing(-distance / scale, normal, parts.into_iter());
            if ((found.on_a - found.on_b) * scale - foot).norm_squared() <= UNCERTAIN * UNCERTAIN {
                return Some(found);
            }
        }
        None
    }
}
