//! The entries of some whole layers, sorted by cell. Each holds its box, so a search reads them in
//! order.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4};
use nearmiss_core::Probe;
use nearmiss_geometry::volume::Aabb;

use super::super::super::{Items, held};
use super::super::FIRST_ON_ALL;
use super::lattice::{Lattice, Rounded};

/// Entries are compared this many at a time. Cells seldom hold enough to fill more lanes.
const LANES: usize = 4;

/// The rows of [`Slab::table`]: the least and the greatest coordinates, and then these.
const TAGS: usize = 6;
const IDS: usize = 7;

#[derive(Default)]
pub(super) struct Slab {
    /// Cell c has the entries from `starts[c]` to `starts[c + 1]`.
    starts: Vec<u32>,
    /// Eight rows of `stride` words, a column for each entry. A tag is 8 · cell + the bits of the
    /// axes on which this is the item's first cell. Each row ends in spare columns, whose tags name
    /// no cell.
    table: Vec<u32>,
    stride: usize,
}

/// A thread's working space.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Bench {
    pub(super) members: Vec<Rounded>,
    /// Tags with their members, as they come and then by cell.
    listed: Vec<[u32; 2]>,
    sorted: Vec<[u32; 2]>,
}

impl Bench {
    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.members) + held(&self.listed) + held(&self.sorted)
    }
}

impl Slab {
    /// Sorts the bench's members into slab `index`.
    pub(super) fn fill(
        &mut self,
        index: usize,
        lattice: &Lattice,
        Bench { members, listed, sorted }: &mut Bench,
    ) {
        let (axis, [first, last], mut len) = (lattice.stacked, lattice.layers(index), 0);
        let on_axis =
            |stacked: i64, other: i64| [0, 1, 2].map(|k| if k == axis { stacked } else { other });
        let (floor, ceiling) = (on_axis(first, 0), on_axis(last, i64::MAX));
        for (rounded, member) in members.iter().zip(0..) {
            let (mut block, mut begun_earlier) = (lattice.block(rounded), 0);
            for k in 0..3 {
                begun_earlier |= u32::from(block.low[k] < floor[k]) << k;
                (block.low[k], block.high[k]) =
                    (block.low[k].max(floor[k]), block.high[k].min(ceiling[k]));
            }
            block.list(listed, &mut len, |cell, bits| {
                [(lattice.index(cell, index) as u32) << 3 | bits & !begun_earlier, member]
            });
        }
        assert!(
            u32::try_from(len).is_ok(),
            "a slab of the grid has too many entries; use larger cells"
        );

        self.starts.clear();
        resize(&mut self.starts, lattice.cells_in(index) + 1);
        listed[..len].iter().for_each(|[tag, _]| self.starts[(tag >> 3) as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        resize(sorted, len);
        for entry in &listed[..len] {
            let start = &mut self.starts[(entry[0] >> 3) as usize];
            *start -= 1;
            sorted[*start as usize] = *entry;
        }

        self.stride = len + LANES;
        resize(&mut self.table, 8 * self.stride);
        let mut rows = self.table.chunks_exact_mut(self.stride);
        let rows: [&mut [u32]; 8] = std::array::from_fn(|_| rows.next().unwrap_or_default());
        rows[TAGS][len..].fill(u32::MAX);
        let [x0, y0, z0, x1, y1, z1, tags, ids] = rows.map(|row| &mut row[..len]);
        for (at, &[tag, member]) in sorted[..len].iter().enumerate() {
            let Rounded { min, max, id } = &members[member as usize];
            [x0[at], y0[at], z0[at]] = [min[0].to_bits(), min[1].to_bits(), min[2].to_bits()];
            [x1[at], y1[at], z1[at]] = [max[0].to_bits(), max[1].to_bits(), max[2].to_bits()];
            (tags[at], ids[at]) = (tag, *id);
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.starts) + held(&self.table)
    }

    #[inline(always)]
    fn rows(&self) -> Rows<'_> {
        let row = |index: usize| &self.table[index * self.stride..][..self.stride];
        Rows([row(0), row(1), row(2), row(3), row(4), row(5), row(TAGS), row(IDS)])
    }

    /// Each entry against those after it in its cell.
    #[inline(always)]
    pub(super) fn pairs<S: Simd>(
        &self,
        simd: S,
        items: Items,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let rows = self.rows();
        for at in 0..self.stride - LANES {
            let (one, tag) = (rows.rounded(at), rows.0[TAGS][at]);
            rows.any(simd, at + 1, &one, tag, probe, |near, sure, probe| {
                if (sure || items.boxes[near as usize].overlaps(&items.boxes[one.id as usize]))
                    && items.meet(one.id, near, probe)
                {
                    found.push([one.id, near]);
                }
                false
            });
        }
    }

    /// Offers the items that are to be reported in a cell, and whose boxes overlap the visitor's.
    #[inline(always)]
    pub(super) fn any_in<S: Simd, P: Probe>(
        &self,
        simd: S,
        (cell, first): (usize, u32),
        (rounded, bounds): (&Rounded, &Aabb),
        boxes: &[Aabb],
        probe: &mut P,
        stop: &mut impl FnMut(u32, &mut P) -> bool,
    ) -> bool {
        let (start, tag) = (self.starts[cell], (cell as u32) << 3 | first);
        start < self.starts[cell + 1]
            && self.rows().any(simd, start as usize, rounded, tag, probe, |near, sure, probe| {
                (sure || boxes[near as usize].overlaps(bounds)) && stop(near, probe)
            })
    }
}

struct Rows<'a>([&'a [u32]; 8]);

impl Rows<'_> {
    #[inline(always)]
    fn rounded(&self, at: usize) -> Rounded {
        let number = |row: usize| f32::from_bits(self.0[row][at]);
        Rounded {
            min: [number(0), number(1), number(2)],
            max: [number(3), number(4), number(5)],
            id: self.0[IDS][at],
        }
    }

    /// Goes through the entries of the cell of `tag`, from `at` on. Offers those that are to be
    /// reported there and may overlap `one`, each with whether it surely does.
    #[inline(always)]
    fn any<S: Simd, P: Probe>(
        &self,
        simd: S,
        mut at: usize,
        one: &Rounded,
        tag: u32,
        probe: &mut P,
        mut stop: impl FnMut(u32, bool, &mut P) -> bool,
    ) -> bool {
        loop {
            let words = |row: usize| u32x4::from_slice(simd, &self.0[row][at..at + LANES]);
            let in_cell = (words(TAGS) | FIRST_ON_ALL).simd_eq(tag | FIRST_ON_ALL).to_bitmask();
            let here = (words(TAGS) | tag & FIRST_ON_ALL).simd_eq(tag | FIRST_ON_ALL);
            let (mut maybe, mut sure) = (here, here);
            for k in 0..3 {
                let (min, max): (f32x4<S>, f32x4<S>) = (words(k).bitcast(), words(3 + k).bitcast());
                maybe &= min.simd_le(one.max[k]) & max.simd_ge(one.min[k]);
                sure &= min.simd_lt(one.max[k]) & max.simd_gt(one.min[k]);
            }
            probe.volume_tests(in_cell.count_ones() as usize);
            let (mut maybe, sure) = (maybe.to_bitmask(), sure.to_bitmask());
            while maybe != 0 {
                let lane = maybe.trailing_zeros() as usize;
                if stop(self.0[IDS][at + lane], sure >> lane & 1 == 1, probe) {
                    return true;
                }
                maybe &= maybe - 1;
            }
            if in_cell >> (LANES - 1) == 0 {
                return false;
            }
            at += LANES;
        }
    }
}

/// Sets the length, and need not keep the content. Growing by doubling would waste up to half of
/// the grid's memory.
fn resize<T: Copy + Default>(vector: &mut Vec<T>, len: usize) {
    if vector.capacity() < len {
        *vector = Vec::with_capacity(len + len / 8);
    }
    vector.resize(len, T::default());
}
