//! Discrete oriented polytopes (Klosowski et al. 1998), realigned as by Zachmann (1998).
//!
//! A k-DOP is k/2 slabs along fixed directions. One pair of disjoint slabs proves two volumes
//! apart; overlap in all of them proves nothing, so the descent goes on to the triangles.
//!
//! A pose turns B's slabs away from A's. Seen from B, each of A's directions is a sum of three of
//! B's with non-negative weights, so the same sum of three offsets bounds B along it. The weights
//! depend only on the pose: they are found once a query, and no vertex is read again.

use super::separating_axis::{larger, seen_from};
use super::{Outline, Volume};
use crate::{Pose, Triangle, Vec3};

type Direction = [i8; 3];

const FACES: [Direction; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const EDGES: [Direction; 6] = [[1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1], [0, 1, 1], [0, 1, -1]];
const CORNERS: [Direction; 4] = [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]];

/// A k-DOP with `SLABS` = k/2, for k = 6, 14, 18 or 26.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kdop<const SLABS: usize> {
    /// The greatest value of d·p, and of −d·p, for each direction d.
    pub(super) offsets: [[f64; 2]; SLABS],
}

/// For each of A's directions, how to bound B along it.
#[derive(Debug, Clone, Copy)]
pub struct Realignment<const SLABS: usize>([Blend; SLABS]);

#[derive(Debug, Clone, Copy)]
struct Blend {
    /// Indices into B's flattened offsets. The opposite direction is at index ^ 1.
    sources: [u8; 3],
    weights: [f64; 3],
    /// The translation's share, and the slack, along d and along −d.
    shift: [f64; 2],
}

impl<const SLABS: usize> Kdop<SLABS> {
    pub(super) const DIRECTIONS: [Direction; SLABS] = {
        assert!(matches!(SLABS, 3 | 7 | 9 | 13), "k is 6, 14, 18 or 26");
        let mut directions = [[0; 3]; SLABS];
        let mut i = 0;
        while i < SLABS {
            directions[i] = match i {
                0..3 => FACES[i],
                3..9 if SLABS != 7 => EDGES[i - 3],
                _ => CORNERS[i + 4 - SLABS],
            };
            i += 1;
        }
        directions
    };

    /// The index of each direction's offset, by the code 13 + 9x + 3y + z.
    const SOURCES: [u8; 27] = {
        let mut sources = [0; 27];
        let mut i = 0;
        while i < SLABS {
            let [x, y, z] = Self::DIRECTIONS[i];
            sources[(13 + 9 * x + 3 * y + z) as usize] = 2 * i as u8;
            sources[(13 - 9 * x - 3 * y - z) as usize] = 2 * i as u8 + 1;
            i += 1;
        }
        sources
    };

    /// Writes `v` as a non-negative sum of the three nearest directions.
    #[inline]
    fn decompose(v: &Vec3) -> ([u8; 3], [f64; 3]) {
        // By symmetry, it is enough to treat x ≥ y ≥ z ≥ 0. `i`, `j` and `k` are those axes' codes.
        let mut sorted = [(v.x, 9), (v.y, 3), (v.z, 1)]
            .map(|(x, code)| (x.abs(), if x < 0.0 { -code } else { code }));
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            if sorted[first].0 < sorted[second].0 {
                sorted.swap(first, second);
            }
        }
        let [(x, i), (y, j), (z, k)]: [(f64, i32); 3] = sorted;
        let (codes, weights) = match SLABS {
            3 => ([i, j, k], [x, y, z]),
            7 => ([i, j, i + j + k], [x - z, y - z, z]),
            9 if x >= y + z => ([i, i + j, i + k], [x - (y + z), y, z]),
            9 => ([i + j, i + k, j + k], [(x + y - z) / 2.0, (x + z - y) / 2.0, (y + z - x) / 2.0]),
            _ => ([i, i + j, i + j + k], [x - y, y - z, z]),
        };
        (codes.map(|code| Self::SOURCES[(13 + code) as usize]), weights)
    }

    #[inline(always)]
    pub(super) fn direction(slab: usize) -> Vec3 {
        Vec3::from(Self::DIRECTIONS[slab].map(f64::from))
    }

    /// One that holds every point within a distance of this.
    pub fn grown(&self, distance: f64) -> Self {
        let grown = |slab: usize| {
            self.offsets[slab].map(|offset| offset + distance * Self::direction(slab).norm())
        };
        Self { offsets: std::array::from_fn(grown) }
    }
}

impl<const SLABS: usize> Volume for Kdop<SLABS> {
    type Options = ();
    type Setup = Realignment<SLABS>;
    type Placed = Self;

    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, (): ()) -> Self {
        let directions: [Vec3; SLABS] = std::array::from_fn(Self::direction);
        let mut offsets = [[f64::NEG_INFINITY; 2]; SLABS];
        for [a, b, c] in triangles {
            for ([ahead, behind], direction) in offsets.iter_mut().zip(&directions) {
                let (a, b, c) = (direction.dot(a), direction.dot(b), direction.dot(c));
                *ahead = larger(*ahead, larger(larger(a, b), c));
                *behind = larger(*behind, larger(larger(-a, -b), -c));
            }
        }
        Self { offsets }
    }

    #[inline]
    fn around_both<'a>([a, b]: [&Self; 2], _: impl Iterator<Item = &'a Triangle> + Clone) -> Self {
        let mut both = *a;
        for (offset, other) in
            both.offsets.as_flattened_mut().iter_mut().zip(b.offsets.as_flattened())
        {
            *offset = larger(*offset, *other);
        }
        both
    }

    fn outline(&self) -> Outline {
        let slab = |(direction, [most, opposite]): (Direction, [f64; 2])| {
            (direction.map(f64::from).into(), [-opposite, most])
        };
        Outline::of_slabs(Self::DIRECTIONS.into_iter().zip(self.offsets).map(slab).collect())
    }

    #[inline]
    fn size(&self) -> f64 {
        self.offsets[..3].as_flattened().iter().sum()
    }

    #[inline]
    fn setup(pose: &Pose, slack: f64, (): ()) -> Realignment<SLABS> {
        Realignment(std::array::from_fn(|slab| {
            let direction = Self::direction(slab);
            let (sources, weights) = Self::decompose(&seen_from(pose.rotation(), &direction));
            let shift = direction.dot(pose.translation());
            Blend { sources, weights, shift: [slack + shift, slack - shift] }
        }))
    }

    #[inline(always)]
    fn place(&self, Realignment(blends): &Realignment<SLABS>) -> Self {
        let stored = self.offsets.as_flattened();
        let mut offsets = [[0.0; 2]; SLABS];
        for (offset, Blend { sources, weights, shift }) in offsets.iter_mut().zip(blends) {
            *offset = *shift;
            for (&source, weight) in sources.iter().zip(weights) {
                offset[0] += weight * stored[usize::from(source)];
                offset[1] += weight * stored[usize::from(source ^ 1)];
            }
        }
        Self { offsets }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self, _: &Realignment<SLABS>) -> bool {
        // Placing has added the slack.
        self.overlaps_in_place(other, 0.0)
    }

    #[inline(always)]
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
        let slabs = self.offsets.iter().zip(&other.offsets);
        slabs.fold(true, |all, (a, b)| all & (a[0] + b[1] >= -slack) & (a[1] + b[0] >= -slack))
    }
}
