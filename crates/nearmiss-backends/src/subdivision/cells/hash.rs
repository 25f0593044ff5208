//! Spatial hashing (Teschner, Heidelberger, Müller, Pomeranets and Gross 2003).
//!
//! The grid has no bounds: a cell's coordinates are hashed into a table of chains, so memory
//! follows the entries and not the extent. A bucket carries the stamp of the frame that last wrote
//! it, and one with an older stamp is empty, so the table is never cleared.
//!
//! The paper enters vertices and looks up tetrahedra, which misses crossing edges. Here whole boxes
//! are entered.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::{Items, LookUp, Subdivided, Subdivision, Visitor, held};
use super::oversize::{FREE_COVER, MOST_COVER, Oversize, any_overlapping};
use super::size::CellSize;
use super::{Block, FIRST_ON_ALL, RUN, clamped, nearest};
use crate::gather::Gather;

/// The end of a chain.
const NONE: u32 = u32::MAX;

/// The bits that a key keeps of each coordinate. No block is that long, so cells with one key are
/// the same cell, or else so far apart that the boxes in them cannot overlap.
const KEY_BITS: u32 = 20;

/// The chains that are walked at once.
const WALKERS: usize = 256;

#[derive(Clone)]
pub(in super::super) struct Hash {
    size: CellSize,
    /// Zero to follow the entries.
    buckets: u32,
}

#[derive(Default)]
pub(in super::super) struct Table {
    cells_per_unit: f64,
    /// The box around all that is entered. A look-up need not go beyond it.
    extent: Aabb,
    stamp: u32,
    /// The stamp in the upper half, and the chain's first entry in the lower.
    buckets: Vec<AtomicU64>,
    entries: Vec<Entry>,
    oversize: Oversize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The cell, above the three bits of the axes on which it is the item's first.
    key: u64,
    item: u32,
    next: u32,
}

impl Entry {
    /// Whether another entry is of the same cell, and that is where the two would be reported.
    #[inline(always)]
    fn is_reported_with(&self, key: u64) -> bool {
        self.key | key & u64::from(FIRST_ON_ALL) == key | u64::from(FIRST_ON_ALL)
    }
}

/// A cell's key, and its place in a table of any size.
#[inline(always)]
fn key_and_hash([i, j, k]: [i64; 3], first: u32) -> (u64, u32) {
    let part = |x: i64, axis: u32| (x as u64 & ((1 << KEY_BITS) - 1)) << (3 + KEY_BITS * axis);
    let hash = (i as u32).wrapping_mul(73_856_093)
        ^ (j as u32).wrapping_mul(19_349_663)
        ^ (k as u32).wrapping_mul(83_492_791);
    (part(i, 0) | part(j, 1) | part(k, 2) | u64::from(first), hash)
}

impl Table {
    #[inline(always)]
    fn block(&self, bounds: &Aabb) -> Block {
        const LIMIT: f64 = (1_u64 << 50) as f64;
        let cell = |p: &Vec3| {
            let along =
                |k: usize| nearest(clamped(p[k] * self.cells_per_unit - 0.5, -LIMIT, LIMIT));
            [along(0), along(1), along(2)]
        };
        Block { low: cell(&bounds.min), high: cell(&bounds.max) }
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> &AtomicU64 {
        &self.buckets[(hash % self.buckets.len() as u32) as usize]
    }

    #[inline(always)]
    fn head(&self, bucket: u64) -> u32 {
        if (bucket >> 32) as u32 == self.stamp { bucket as u32 } else { NONE }
    }

    /// Pushes the pairs of some entries with those behind them in their chains.
    ///
    /// The chains are walked side by side, a link at a time, so that their cache misses overlap.
    fn walk(
        &self,
        entries: &[Entry],
        items: Items,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let (mut walkers, mut candidates, mut walking) =
            ([Entry::default(); WALKERS], [[0; 2]; WALKERS], 0);
        for entry in entries {
            walkers[walking % WALKERS] = *entry;
            walking += usize::from(entry.next != NONE);
        }
        while walking > 0 {
            probe.volume_tests(walking);
            let (mut still, mut sharing, mut overlapping) = (0, 0, 0);
            for index in 0..walking {
                let walker = walkers[index % WALKERS];
                let met = &self.entries[walker.next as usize];
                candidates[sharing % WALKERS] = [walker.item, met.item];
                sharing += usize::from(met.is_reported_with(walker.key));
                walkers[still % WALKERS] = Entry { next: met.next, ..walker };
                still += usize::from(met.next != NONE);
            }
            for index in 0..sharing {
                let [i, j] = candidates[index % WALKERS];
                candidates[overlapping % WALKERS] = [i, j];
                overlapping +=
                    usize::from(items.boxes[i as usize].overlaps(&items.boxes[j as usize]));
            }
            found.extend(
                candidates[..overlapping].iter().filter(|&&[i, j]| items.meet(i, j, probe)),
            );
            walking = still;
        }
    }

    /// Writes the entries of some items into `room`, which starts at entry `start`, and puts each
    /// at the head of its chain.
    fn enter(
        &self,
        ids: impl Iterator<Item = u32>,
        boxes: &[Aabb],
        start: usize,
        room: &mut [Entry],
    ) {
        let (mut list, mut len) = (vec![Entry::default(); room.len() + 8], 0);
        for item in ids {
            self.block(&boxes[item as usize]).list(&mut list, &mut len, |cell, first| {
                let (key, hash) = key_and_hash(cell, first);
                Entry { key, item, next: hash }
            });
        }
        let alone = rayon::current_num_threads() == 1;
        for ((slot, entry), index) in room.iter_mut().zip(&list).zip(start as u64..) {
            let (bucket, head) = (self.bucket(entry.next), u64::from(self.stamp) << 32 | index);
            // A swap waits for its cache miss, which a lone thread need not do.
            let old = if alone {
                (bucket.load(Relaxed), bucket.store(head, Relaxed)).0
            } else {
                bucket.swap(head, Relaxed)
            };
            *slot = Entry { next: self.head(old), ..*entry };
        }
    }
}

/// The hash spreads best over a prime number of buckets.
fn prime_from(least: usize) -> usize {
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| !n.is_multiple_of(d));
    (least.max(2)..).find(is_prime).unwrap_or(least)
}

impl Subdivision for Hash {
    const ABOUT: About = About::new(
        "hash",
        Family::Subdivision,
        "an unbounded grid, hashed into a table that timestamps keep clean",
    )
    .citing(
        "M. Teschner, B. Heidelberger, M. Müller, D. Pomeranets and M. Gross: Optimized \
                 spatial hashing for collision detection of deformable objects. Proc. Vision, \
                 Modeling and Visualization, 2003",
    );
    type Cells = Table;
    type Scratch = Gather;

    fn new(params: &mut Params) -> Self {
        let help = "the buckets of the table; 0 for a prime near the number of entries";
        Self {
            size: CellSize::read(params, 3.0),
            buckets: params.integer("table_size", 0, 0..=1 << 30, help),
        }
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().self_pairs().broad_phase();
    }

    fn fill(&self, table: &mut Table, items: Items) {
        let boxes = items.boxes;
        table.cells_per_unit = self.size.survey(items).cell.recip();
        let cover = |table: &Table, id: u32| table.block(&boxes[id as usize]).cover();
        let ids = |run: usize| (run * RUN) as u32..boxes.len().min((run + 1) * RUN) as u32;
        let count = |run: usize| {
            let (mut entries, mut large, mut extent) = (0.0, Vec::new(), Aabb::EMPTY);
            for id in ids(run) {
                match cover(table, id) {
                    cells @ ..=FREE_COVER => {
                        (entries, extent) = (entries + cells, extent.union(&boxes[id as usize]))
                    }
                    cells => large.push((cells, id)),
                }
            }
            ((entries as usize, large), extent)
        };
        let (mut runs, extents): (Vec<_>, Vec<_>) =
            (0..boxes.len().div_ceil(RUN)).into_par_iter().map(count).unzip();
        let mut oversize = std::mem::take(&mut table.oversize);
        let admitted = oversize
            .admit(runs.iter().flat_map(|run| &run.1), items, |bounds| table.block(bounds).cover());
        let entered = extents.iter().chain(admitted.iter().map(|&id| &boxes[id as usize]));
        (table.extent, table.oversize) =
            (entered.fold(Aabb::EMPTY, |all, one| all.union(one)), oversize);
        runs.push((admitted.iter().map(|&id| cover(table, id) as usize).sum(), Vec::new()));

        let total: usize = runs.iter().map(|run| run.0).sum();
        assert!(total < NONE as usize / 2, "the hash table has too many entries; use larger cells");
        table.stamp = table.stamp.wrapping_add(1);
        if table.stamp <= 1 || self.buckets == 0 && total > 2 * table.buckets.len() {
            let buckets = if self.buckets == 0 { prime_from(total) } else { self.buckets as usize };
            (table.stamp, table.buckets) = (1, (0..buckets).map(|_| AtomicU64::new(0)).collect());
        }
        let mut entries = std::mem::take(&mut table.entries);
        if entries.capacity() < total {
            entries = Vec::with_capacity(total + total / 8);
        }
        entries.resize(total, Entry::default());
        let (mut rest, mut rooms) = (&mut entries[..], Vec::new());
        for (length, _) in &runs {
            let (start, room) =
                (total - rest.len(), rest.split_off_mut(..*length).unwrap_or_default());
            rooms.push((start, room));
        }
        rooms.into_par_iter().enumerate().for_each(|(run, (start, room))| {
            if run + 1 == runs.len() {
                return table.enter(admitted.iter().copied(), boxes, start, room);
            }
            let mut large = runs[run].1.iter().peekable();
            table.enter(
                ids(run).filter(|&id| large.next_if(|large| large.1 == id).is_none()),
                boxes,
                start,
                room,
            );
        });
        table.entries = entries;
    }

    fn memory_bytes(table: &Table) -> usize {
        held(&table.buckets) + held(&table.entries) + table.oversize.memory_bytes()
    }

    /// Each entry meets those behind it in its chain, so the buckets are not read at all.
    fn pairs<P: Probe>(
        table: &Table,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(table.entries.len(), probe, found, |run, (), probe, found| {
            table.entries[run]
                .chunks(WALKERS)
                .for_each(|entries| table.walk(entries, items, probe, found));
        });
        table.oversize.pairs::<Self, P>(table, items, gather, probe, found);
    }
}

impl LookUp for Hash {
    #[inline]
    fn any_near<P: Probe>(
        table: &Table,
        boxes: &[Aabb],
        Visitor { bounds, .. }: &Visitor,
        probe: &mut P,
        mut stop: impl FnMut(u32, &mut P) -> bool,
    ) -> bool {
        if !bounds.overlaps(&table.extent) {
            return table.oversize.any_near(boxes, bounds, probe, &mut stop);
        }
        let block = table.block(&Aabb {
            min: bounds.min.sup(&table.extent.min),
            max: bounds.max.inf(&table.extent.max),
        });
        if block.cover() > MOST_COVER.min(boxes.len() as f64) {
            return any_overlapping(0..boxes.len() as u32, boxes, bounds, probe, &mut stop);
        }
        let in_cells = block.any(|cell, first| {
            let (key, hash) = key_and_hash(cell, first);
            let mut next = table.head(table.bucket(hash).load(Relaxed));
            probe.volume_tests(1);
            while let Some(entry) = table.entries.get(next as usize) {
                probe.volume_tests(1);
                if entry.is_reported_with(key)
                    && boxes[entry.item as usize].overlaps(bounds)
                    && stop(entry.item, probe)
                {
                    return true;
                }
                next = entry.next;
            }
            false
        });
        in_cells || table.oversize.any_near(boxes, bounds, probe, &mut stop)
    }
}
