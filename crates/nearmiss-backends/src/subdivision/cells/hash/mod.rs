//! Spatial hashing (Teschner, Heidelberger, Müller, Pomeranets and Gross 2003).
//!
//! The grid has no bounds: a cell's coordinates are hashed into a table of chains, so memory
//! follows the entries and not the extent. A bucket carries the stamp of the frame that last wrote
//! it, and one with an older stamp is empty, so the table is never cleared.
//!
//! The paper enters vertices and looks up tetrahedra, which misses crossing edges. Here whole boxes
//! are entered.

mod chains;
mod entry;

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::{Items, LookUp, Subdivided, Subdivision, Visitor};
use super::RUN;
use super::oversize::{FREE_COVER, MOST_COVER, Oversize, any_overlapping};
use super::size::CellSize;
use crate::gather::Gather;
use chains::Chains;
use entry::{Entry, Footprint};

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
    chains: Chains,
    oversize: Oversize,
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
    )
    .departing(&[
        "The boxes of triangles or bodies are hashed. The paper hashes vertices and looks up \
         tetrahedra, which is cheaper and misses edges that cross.",
        "A cell is three mean box sides wide; cell_scale=1 is near the paper's advice. Very large \
         boxes go into a list that every look-up scans.",
    ]);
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
        let cells_per_unit = self.size.survey(items).cell.recip();
        let cover = |bounds: &Aabb| Footprint::of(bounds, cells_per_unit).block.cover();
        let ids = |run: usize| (run * RUN) as u32..boxes.len().min((run + 1) * RUN) as u32;
        let count = |run: usize| {
            let (mut entries, mut large, mut extent) = (0.0, Vec::new(), Aabb::EMPTY);
            for id in ids(run) {
                match cover(&boxes[id as usize]) {
                    cells @ ..=FREE_COVER => {
                        (entries, extent) = (entries + cells, extent.union(&boxes[id as usize]))
                    }
                    cells => large.push((cells, id)),
                }
            }
            ((entries as usize, large), extent)
        };
        let (runs, extents): (Vec<_>, Vec<_>) =
            (0..boxes.len().div_ceil(RUN)).into_par_iter().map(count).unzip();
        let admitted = table.oversize.admit(runs.iter().flat_map(|run| &run.1), items, cover);
        let entered = extents.iter().chain(admitted.iter().map(|&id| &boxes[id as usize]));
        table.extent = entered.fold(Aabb::EMPTY, |all, one| all.union(one));
        table.cells_per_unit = cells_per_unit;

        // The large boxes that are entered make a last run.
        let mut lengths: Vec<usize> = runs.iter().map(|run| run.0).collect();
        lengths.push(admitted.iter().map(|&id| cover(&boxes[id as usize]) as usize).sum());
        table.chains.fill(self.buckets as usize, &lengths, |run, list| {
            list.resize(list.len().max(lengths[run] + 8), Entry::default());
            let mut len = 0;
            let mut enter = |id: u32| {
                let place = Footprint::of(&boxes[id as usize], cells_per_unit);
                place.block.list(list, &mut len, |cell, first| place.entry(id, cell, first));
            };
            let Some((_, large)) = runs.get(run) else {
                return admitted.iter().copied().for_each(enter);
            };
            let mut large = large.iter().peekable();
            ids(run).filter(|&id| large.next_if(|it| it.1 == id).is_none()).for_each(&mut enter);
        });
    }

    fn memory_bytes(table: &Table) -> usize {
        table.chains.memory_bytes() + table.oversize.memory_bytes()
    }

    /// Each entry meets those behind it in its chain, so the buckets are not read at all.
    fn pairs<P: Probe>(
        table: &Table,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(table.chains.slices(), probe, found, |slices, (), probe, found| {
            let links = table.chains.walk(slices, |pairs| {
                // Without a branch, so that the cache misses overlap.
                let mut kept = 0;
                for index in 0..pairs.len() {
                    let [i, j] = pairs[index];
                    pairs[kept] = [i, j];
                    kept += usize::from(items.boxes[i as usize].overlaps(&items.boxes[j as usize]));
                }
                found.extend(pairs[..kept].iter().filter(|&&[i, j]| items.meet(i, j, probe)));
            });
            probe.volume_tests(links);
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
        let within =
            Aabb { min: bounds.min.sup(&table.extent.min), max: bounds.max.inf(&table.extent.max) };
        let place = Footprint::of(&within, table.cells_per_unit);
        if place.block.cover() > MOST_COVER.min(boxes.len() as f64) {
            return any_overlapping(0..boxes.len() as u32, boxes, bounds, probe, &mut stop);
        }
        let in_cells = place.block.any(|cell, first| {
            let own = place.entry(0, cell, first);
            probe.volume_tests(1);
            table.chains.chain(&own).any(|entry| {
                probe.volume_tests(1);
                entry.may_meet(&own)
                    && boxes[entry.item as usize].overlaps(bounds)
                    && stop(entry.item, probe)
            })
        });
        in_cells || table.oversize.any_near(boxes, bounds, probe, &mut stop)
    }
}
