//! A uniform grid (Levinthal 1966; Ericson 2005, section 7.1).
//!
//! The cells are one dense array over the region of the boxes, and those at its border reach out
//! without end. It is filled by counting sort, in two stages so that each works within the cache:
//! the items are dealt to slabs of whole layers, and each slab then sorts its own.

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::{Items, LookUp, Subdivided, Subdivision, Visitor, held};
use super::oversize::{FREE_COVER, Oversize, any_overlapping};
use super::size::{CellSize, GROWTH, Survey};
use super::{Block, FIRST_ON_ALL, RUN, clamped, nearest};
use crate::gather::Gather;

/// A slab is given about this many items, or else a single layer.
const SLAB_ITEMS: usize = 4096;

#[derive(Clone)]
pub(in super::super) struct Grid(CellSize);

#[derive(Default)]
pub(in super::super) struct Cells {
    lattice: Lattice,
    slabs: Vec<Slab>,
    hands: Vec<Hand>,
    oversize: Oversize,
}

#[derive(Default)]
struct Lattice {
    /// The centre of the first cell.
    origin: Vec3,
    cells_per_unit: f64,
    /// The greatest coordinate on each axis.
    last: Vec3,
    strides: [i64; 3],
    /// Slabs are stacked along the axis with the most cells, and have 2^`shift` layers.
    stacked: usize,
    shift: u32,
}

#[derive(Default)]
struct Slab {
    /// A copy of each box that reaches the slab, so that a search stays within it.
    members: Vec<(Aabb, u32)>,
    /// Cell c has `entries[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    /// Each is 8 · member + the bits of the axes on which this is the member's first cell.
    entries: Vec<u32>,
}

/// What one run of items deals out.
#[derive(Default)]
struct Hand {
    by_slab: Vec<Vec<u32>>,
    large: Vec<(f64, u32)>,
}

impl Lattice {
    fn new(Survey { mut cell, region }: Survey, items: usize, most_cells: usize) -> Self {
        let counts = |cell: f64| (region.size() / cell).map(|cells| cells.ceil().max(1.0));
        while counts(cell).product() > most_cells.min(1 << 30) as f64 {
            cell *= GROWTH;
        }
        let (counts, mut strides, mut stride) = (counts(cell), [0; 3], 1);
        let stacked = counts.imax();
        for axis in [(stacked + 1) % 3, (stacked + 2) % 3, stacked] {
            (strides[axis], stride) = (stride, stride * counts[axis] as i64);
        }
        let shift = (counts[stacked] as usize / items.div_ceil(SLAB_ITEMS)).max(1).ilog2();
        let (origin, last) = (region.min.add_scalar(cell / 2.0), counts.add_scalar(-1.0));
        Self { origin, cells_per_unit: cell.recip(), last, strides, stacked, shift }
    }

    #[inline(always)]
    fn block(&self, bounds: &Aabb) -> Block {
        let cell = |p: &Vec3| {
            let along = |k: usize| nearest(clamped((p[k] - self.origin[k]) * self.cells_per_unit, 0.0, self.last[k]));
            [along(0), along(1), along(2)]
        };
        Block { low: cell(&bounds.min), high: cell(&bounds.max) }
    }

    fn layers(&self) -> i64 {
        self.last[self.stacked] as i64 + 1
    }

    /// A cell's index within the slab that starts at `layer`.
    #[inline(always)]
    fn index(&self, [x, y, z]: [i64; 3], layer: i64) -> usize {
        (x * self.strides[0] + y * self.strides[1] + z * self.strides[2] - layer * self.strides[self.stacked]) as usize
    }
}

impl Hand {
    fn clear(&mut self, slabs: usize) {
        self.by_slab.resize_with(slabs, Vec::new);
        self.by_slab.iter_mut().for_each(Vec::clear);
        self.large.clear();
    }

    #[inline(always)]
    fn deal(&mut self, id: u32, block: &Block, Lattice { stacked, shift, .. }: &Lattice) {
        for slab in block.low[*stacked] >> shift..(block.high[*stacked] >> shift) + 1 {
            self.by_slab[slab as usize].push(id);
        }
    }
}

impl Slab {
    /// `list` is working space.
    fn fill(&mut self, index: usize, lattice: &Lattice, hands: &[Hand], boxes: &[Aabb], list: &mut Vec<[u32; 2]>) {
        self.members.clear();
        make_room(&mut self.members, hands.iter().map(|hand| hand.by_slab[index].len()).sum());
        for hand in hands {
            self.members.extend(hand.by_slab[index].iter().map(|&id| (boxes[id as usize], id)));
        }
        let (axis, first) = (lattice.stacked, (index as i64) << lattice.shift);
        let (end, mut len) = (lattice.layers().min(first + (1 << lattice.shift)), 0);
        for ((bounds, _), member) in self.members.iter().zip(0..) {
            let mut block = lattice.block(bounds);
            let begun_earlier = u32::from(block.low[axis] < first) << axis;
            (block.low[axis], block.high[axis]) = (block.low[axis].max(first), block.high[axis].min(end - 1));
            block.list(list, &mut len, |cell, bits| {
                [lattice.index(cell, first) as u32, member << 3 | bits & !begun_earlier]
            });
        }
        assert!(len < 1 << 29, "a slab of the grid has too many entries; use larger cells");

        self.starts.clear();
        let cells = ((end - first) * lattice.strides[axis]) as usize;
        make_room(&mut self.starts, cells + 1);
        self.starts.resize(cells + 1, 0);
        list[..len].iter().for_each(|&[cell, _]| self.starts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.clear();
        make_room(&mut self.entries, len);
        self.entries.resize(len, 0);
        for &[cell, entry] in &list[..len] {
            self.starts[cell as usize] -= 1;
            self.entries[self.starts[cell as usize] as usize] = entry;
        }
    }

    fn pairs(&self, items: Items, probe: &mut impl Probe, found: &mut Vec<[u32; 2]>) {
        for ends in self.starts.windows(2).filter(|ends| ends[1] - ends[0] > 1) {
            let mut rest = &self.entries[ends[0] as usize..ends[1] as usize];
            while let [entry, others @ ..] = rest {
                let (bounds, id) = &self.members[(entry >> 3) as usize];
                probe.volume_tests(others.len());
                for other in others {
                    let (near, near_id) = &self.members[(other >> 3) as usize];
                    let here = (entry | other) & FIRST_ON_ALL == FIRST_ON_ALL;
                    if here & bounds.overlaps(near) && items.meet(*id, *near_id, probe) {
                        found.push([*id, *near_id]);
                    }
                }
                rest = others;
            }
        }
    }
}

/// Grows an empty vector by a little more than it needs, where doubling would waste up to half of the grid's memory.
fn make_room<T>(vector: &mut Vec<T>, needed: usize) {
    if vector.capacity() < needed {
        *vector = Vec::with_capacity(needed + needed / 8);
    }
}

impl Subdivision for Grid {
    const ABOUT: About = About::new("grid", Family::Subdivision, "a dense array of equal cubic cells")
        .citing("Ericson, Real-Time Collision Detection, Morgan Kaufmann 2005, chapter 7");
    type Cells = Cells;
    type Scratch = Gather;

    fn new(params: &mut Params) -> Self {
        Self(CellSize::read(params, 2.0))
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.intersect().pairs().self_pairs().broad_phase();
    }

    fn fill(&self, Cells { lattice, slabs, hands, oversize }: &mut Cells, items: Items) {
        let boxes = items.boxes;
        // A surface leaves most cells empty, so it needs more of them than a crowd does.
        let automatic = if items.mesh.is_some() { 16 * boxes.len() } else { boxes.len() };
        let most_cells = if self.0.is_fixed() { (64 * boxes.len()).max(1 << 24) } else { automatic };
        *lattice = Lattice::new(self.0.survey(items), boxes.len(), most_cells);
        slabs.resize_with(((lattice.layers() - 1) >> lattice.shift) as usize + 1, Slab::default);

        // Few hands keep the lists long, however many slabs there are.
        let run = RUN.max(boxes.len().div_ceil(4 * rayon::current_num_threads()));
        hands.resize_with(boxes.len().div_ceil(run) + 1, Hand::default);
        hands.iter_mut().for_each(|hand| hand.clear(slabs.len()));
        let (of_runs, of_large) = hands.split_at_mut(boxes.len().div_ceil(run));
        of_runs.par_iter_mut().zip(boxes.par_chunks(run)).enumerate().for_each(|(index, (hand, boxes))| {
            for (bounds, id) in boxes.iter().zip((index * run) as u32..) {
                let block = lattice.block(bounds);
                if block.cover() <= FREE_COVER {
                    hand.deal(id, &block, lattice)
                } else {
                    hand.large.push((block.cover(), id))
                }
            }
        });
        for id in oversize.admit(of_runs.iter().flat_map(|hand| &hand.large), boxes.len()) {
            of_large[0].deal(id, &lattice.block(&boxes[id as usize]), lattice);
        }
        let fill =
            |list: &mut Vec<[u32; 2]>, (index, slab): (usize, &mut Slab)| slab.fill(index, lattice, hands, boxes, list);
        slabs.par_iter_mut().enumerate().for_each_init(Vec::new, fill);
    }

    fn memory_bytes(Cells { slabs, hands, oversize, .. }: &Cells) -> usize {
        let of_slab = |slab: &Slab| held(&slab.members) + held(&slab.starts) + held(&slab.entries);
        let of_hand =
            |hand: &Hand| held(&hand.by_slab) + hand.by_slab.iter().map(held).sum::<usize>() + held(&hand.large);
        let parts = slabs.iter().map(of_slab).chain(hands.iter().map(of_hand));
        held(slabs) + held(hands) + parts.sum::<usize>() + oversize.memory_bytes()
    }

    fn pairs<P: Probe>(cells: &Cells, items: Items, gather: &mut Gather, probe: &mut P, found: &mut Vec<[u32; 2]>) {
        gather.run(cells.slabs.len(), probe, found, |run, (), probe, found| {
            cells.slabs[run].iter().for_each(|slab| slab.pairs(items, probe, found));
        });
        cells.oversize.pairs::<Self, P>(cells, items, gather, probe, found);
    }
}

impl LookUp for Grid {
    #[inline]
    fn any_near<P: Probe>(
        Cells { lattice, slabs, oversize, .. }: &Cells,
        boxes: &[Aabb],
        Visitor { bounds, .. }: &Visitor,
        probe: &mut P,
        mut stop: impl FnMut(u32, &mut P) -> bool,
    ) -> bool {
        let block = lattice.block(bounds);
        if block.cover() > boxes.len() as f64 {
            return any_overlapping(0..boxes.len() as u32, boxes, bounds, probe, &mut stop);
        }
        let in_cells = block.any(|cell, first| {
            let slab = cell[lattice.stacked] >> lattice.shift;
            let (index, slab) = (lattice.index(cell, slab << lattice.shift), &slabs[slab as usize]);
            probe.volume_tests(1);
            slab.entries[slab.starts[index] as usize..slab.starts[index + 1] as usize].iter().any(|entry| {
                let (near, id) = &slab.members[(entry >> 3) as usize];
                probe.volume_tests(1);
                ((entry | first) & FIRST_ON_ALL == FIRST_ON_ALL) & near.overlaps(bounds) && stop(*id, probe)
            })
        });
        in_cells || oversize.any_near(boxes, bounds, probe, &mut stop)
    }
}
