//! One box in one cell.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

use super::super::{Block, FIRST_ON_ALL, clamped, nearest};

/// The end of a chain.
pub(super) const NONE: u32 = u32::MAX;

/// The bits that a key keeps of each coordinate. No block is that long, so cells with one key are
/// the same cell, or else so far apart that the boxes in them cannot overlap.
const KEY_BITS: u32 = 20;
const KEY_MASK: u64 = (1 << KEY_BITS) - 1;

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    /// The cell, above the three bits of the axes on which it is the item's first.
    pub(super) key: u64,
    /// A byte for each axis, with a bit for each eighth of the cell that the box touches. So most
    /// boxes that only share the cell need not be read.
    pub(super) eighths: u32,
    pub(super) item: u32,
    pub(super) next: u32,
}

impl Entry {
    /// Its cell's place in a table of any size.
    #[inline(always)]
    pub(super) fn hash(&self) -> u32 {
        let part = |axis: u32| (self.key >> (3 + KEY_BITS * axis) & KEY_MASK) as u32;
        part(0).wrapping_mul(73_856_093)
            ^ part(1).wrapping_mul(19_349_663)
            ^ part(2).wrapping_mul(83_492_791)
    }

    /// Whether two boxes may overlap in the same cell, and that is where they would be reported.
    #[inline(always)]
    pub(super) fn may_meet(&self, other: &Self) -> bool {
        let (all, shared) = (u64::from(FIRST_ON_ALL), self.eighths & other.eighths);
        (self.key | other.key & all == other.key | all)
            & (shared & 0xff != 0)
            & (shared & 0xff00 != 0)
            & (shared & 0xff_0000 != 0)
    }
}

/// Where a box lies in the grid.
pub(super) struct Footprint {
    pub(super) block: Block,
    /// Its eighths of the first cell and of the last, as if it went on beyond them.
    ends: [u32; 2],
}

impl Footprint {
    #[inline(always)]
    pub(super) fn of(bounds: &Aabb, cells_per_unit: f64) -> Self {
        const LIMIT: f64 = (1_u64 << 50) as f64;
        let eighths = |p: &Vec3| {
            let along =
                |k: usize| nearest(clamped(p[k] * (8.0 * cells_per_unit) - 0.5, -LIMIT, LIMIT));
            [along(0), along(1), along(2)]
        };
        let ([a, b, c], [x, y, z]) = (eighths(&bounds.min), eighths(&bounds.max));
        let (from, to) = (|at: i64| 0xff_u8 << (at & 7), |at: i64| 0xff_u8 >> (!at & 7));
        Self {
            block: Block { low: [a >> 3, b >> 3, c >> 3], high: [x >> 3, y >> 3, z >> 3] },
            ends: [[from(a), from(b), from(c), 0], [to(x), to(y), to(z), 0]]
                .map(u32::from_le_bytes),
        }
    }

    /// For a cell of its block, with the bits of the axes on which that is the first.
    #[inline(always)]
    pub(super) fn entry(&self, item: u32, cell: [i64; 3], first: u32) -> Entry {
        let (mut key, mut not_first, mut not_last) = (u64::from(first), 0, 0);
        for (axis, at) in cell.into_iter().enumerate() {
            key |= (at as u64 & KEY_MASK) << (3 + KEY_BITS as usize * axis);
            not_first |= (!first >> axis & 1) << (8 * axis);
            not_last |= u32::from(at != self.block.high[axis]) << (8 * axis);
        }
        let eighths = (self.ends[0] | (not_first * 0xff)) & (self.ends[1] | (not_last * 0xff));
        Entry { key, eighths, item, next: NONE }
    }
}
