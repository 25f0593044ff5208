//! A uniform grid (Ericson 2005, chapter 7).
//!
//! The cells are one dense array over the region of the boxes, and those at its border reach out
//! without end. It is filled by counting sort, in two stages so that each works within the cache:
//! the items are dealt to slabs of whole layers, and each slab then sorts its own.

mod lattice;
mod slab;

use std::sync::{Mutex, PoisonError};

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::{Items, LookUp, Subdivided, Subdivision, Visitor, held};
use super::RUN;
use super::oversize::{FREE_COVER, Oversize, any_overlapping};
use super::size::CellSize;
use crate::dispatch::with_baseline;
use crate::gather::Gather;
use lattice::{Lattice, Rounded};
use slab::{Bench, Slab};

#[derive(Clone)]
pub(in super::super) struct Grid(CellSize);

#[derive(Default)]
pub(in super::super) struct Cells {
    lattice: Lattice,
    slabs: Vec<Slab>,
    /// These two are working space, kept so that the next frame touches no new memory.
    hands: Vec<Hand>,
    benches: Vec<Bench>,
    oversize: Oversize,
}

/// What one run of items deals out.
#[derive(Default)]
#[repr(align(128))]
struct Hand {
    by_slab: Vec<Vec<Rounded>>,
    large: Vec<(f64, u32)>,
}

impl Hand {
    fn clear(&mut self, slabs: usize) {
        self.by_slab.resize_with(slabs, Vec::new);
        self.by_slab.iter_mut().for_each(Vec::clear);
        self.large.clear();
    }

    #[inline(always)]
    fn deal(&mut self, rounded: Rounded, lattice: &Lattice) {
        let [first, last] = lattice.slabs_of(&rounded);
        for pile in &mut self.by_slab[first..last + 1] {
            if pile.len() == pile.capacity() {
                pile.reserve_exact(pile.len() / 4 + 16);
            }
            pile.push(rounded);
        }
    }

    fn deal_run(&mut self, boxes: &[Aabb], first: u32, lattice: &Lattice) {
        for (bounds, id) in boxes.iter().zip(first..) {
            let rounded = lattice.round(bounds, id);
            // A box under three cells long touches at most four on each axis.
            let short = |k: usize| rounded.max[k] - rounded.min[k] < 3.0;
            if short(0) & short(1) & short(2) || lattice.block(&rounded).cover() <= FREE_COVER {
                self.deal(rounded, lattice);
            } else {
                self.large.push((lattice.block(&rounded).cover(), id));
            }
        }
    }
}

impl Subdivision for Grid {
    const ABOUT: About = About::new(
        "grid",
        Family::Subdivision,
        "a dense array of equal cubic cells",
    )
    .citing("C. Ericson: Real-Time Collision Detection. Book, Morgan Kaufmann, 2005")
    .departing(&[
        "Cells are filled by a counting sort for each frame, and are not linked lists that are \
         updated in place.",
        "Very large boxes go into a list that every look-up scans, and the cell is enlarged where \
         memory would not stay linear.",
    ]);
    type Cells = Cells;
    type Scratch = Gather;

    fn new(params: &mut Params) -> Self {
        Self(CellSize::read(params, 4.0))
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().self_pairs().broad_phase();
    }

    fn fill(&self, Cells { lattice, slabs, hands, benches, oversize }: &mut Cells, items: Items) {
        let boxes = items.boxes;
        // A surface leaves most cells empty, so it needs more of them than a crowd does.
        let automatic = if items.mesh.is_some() { 16 * boxes.len() } else { boxes.len() };
        let most_cells = if self.0.asked { (64 * boxes.len()).max(1 << 24) } else { automatic };
        *lattice = Lattice::new(self.0.survey(items), boxes.len(), most_cells);
        slabs.resize_with(lattice.slabs(), Slab::default);

        // Few hands keep the piles long, however many slabs there are.
        let run = RUN.max(boxes.len().div_ceil(4 * rayon::current_num_threads()));
        hands.resize_with(boxes.len().div_ceil(run) + 1, Hand::default);
        hands.iter_mut().for_each(|hand| hand.clear(slabs.len()));
        let (of_runs, of_large) = hands.split_at_mut(boxes.len().div_ceil(run));
        let runs = of_runs.par_iter_mut().zip(boxes.par_chunks(run)).enumerate();
        runs.for_each(|(index, (hand, boxes))| hand.deal_run(boxes, (index * run) as u32, lattice));
        let cover = |bounds: &Aabb| lattice.block(&lattice.round(bounds, 0)).cover();
        for id in oversize.admit(of_runs.iter().flat_map(|hand| &hand.large), items, cover) {
            of_large[0].deal(lattice.round(&boxes[id as usize], id), lattice);
        }
        benches.resize_with(rayon::current_num_threads().min(slabs.len()), Bench::default);
        let waiting = Mutex::new(slabs.iter_mut().enumerate());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        benches.par_iter_mut().for_each(|bench| {
            while let Some((index, slab)) = next() {
                bench.members.clear();
                hands.iter().for_each(|hand| bench.members.extend_from_slice(&hand.by_slab[index]));
                slab.fill(index, lattice, bench);
            }
        });
        if items.lasting {
            (*hands, *benches) = Default::default();
        }
    }

    fn memory_bytes(Cells { slabs, hands, benches, oversize, .. }: &Cells) -> usize {
        let of_hand = |hand: &Hand| {
            held(&hand.by_slab) + hand.by_slab.iter().map(held).sum::<usize>() + held(&hand.large)
        };
        let parts = slabs.iter().map(Slab::memory_bytes).chain(hands.iter().map(of_hand));
        held(slabs)
            + held(hands)
            + held(benches)
            + parts.chain(benches.iter().map(Bench::memory_bytes)).sum::<usize>()
            + oversize.memory_bytes()
    }

    fn pairs<P: Probe>(
        cells: &Cells,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(cells.slabs.len(), probe, found, |run, (), probe, found| {
            with_baseline!(simd => cells.slabs[run].iter().for_each(|slab| slab.pairs(simd, items, probe, found)));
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
        let rounded = lattice.round(bounds, 0);
        let block = lattice.block(&rounded);
        if block.cover() > boxes.len() as f64 {
            return any_overlapping(0..boxes.len() as u32, boxes, bounds, probe, &mut stop);
        }
        let in_cells = with_baseline!(simd => block.any(|cell, first| {
            let slab = lattice.slab_of(cell[lattice.stacked]);
            probe.volume_tests(1);
            slabs[slab].any_in(simd, (lattice.index(cell, slab), first), (&rounded, bounds), boxes, probe, &mut stop)
        }));
        in_cells || oversize.any_near(boxes, bounds, probe, &mut stop)
    }
}
