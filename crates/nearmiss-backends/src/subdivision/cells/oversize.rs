//! Boxes that touch too many cells to be entered in them all.
//!
//! They are kept in a list instead, which every look-up goes through. That bounds the entries by a
//! multiple of the items, whatever their sizes.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::Aabb;

use super::super::{Items, LookUp, Visitor, held};
use crate::gather::Gather;

/// A box that touches no more cells than this is always entered.
pub(super) const FREE_COVER: f64 = 64.0;

/// The larger boxes may together have this many entries for each item.
const SHARED_COVER: f64 = 128.0;

/// A box that touches more than this is never entered. The hash's keys rely on it.
pub(super) const MOST_COVER: f64 = (1 << 18) as f64;

#[derive(Default)]
pub(super) struct Oversize {
    /// Sorted.
    ids: Vec<u32>,
    /// The large boxes, with the cells that they touch. The first of them are entered all the same.
    large: Vec<(f64, u32)>,
}

impl Oversize {
    /// Takes the boxes that touch over [`FREE_COVER`] cells, and gives back the smallest, as far as
    /// there is room for them and entering them saves work. `cover` counts the cells of any box.
    pub(super) fn admit<'a>(
        &mut self,
        large: impl Iterator<Item = &'a (f64, u32)>,
        Items { boxes, lasting, .. }: Items,
        cover: impl Fn(&Aabb) -> f64,
    ) -> Vec<u32> {
        self.large.clear();
        self.large.extend(large);
        self.large.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // In each of its cells, an entered box meets about this many others of its kind.
        let around =
            self.large.iter().fold(Aabb::EMPTY, |all, &(_, id)| all.union(&boxes[id as usize]));
        let crowding = if self.large.is_empty() {
            0.0
        } else {
            self.large.iter().map(|large| large.0).sum::<f64>() / cover(&around)
        };
        // In the list it meets every look-up: those of the other listed boxes, or of another mesh.
        let listed = if lasting { 4 * boxes.len() } else { self.large.len() } as f64;
        let mut room = SHARED_COVER * boxes.len() as f64;
        let fits = |&&(cover, _): &&(f64, u32)| {
            room -= cover;
            room >= 0.0 && cover <= MOST_COVER && cover * (1.0 + crowding) <= listed
        };
        let (admitted, refused) = self.large.split_at(self.large.iter().take_while(fits).count());
        self.ids.clear();
        self.ids.extend(refused.iter().map(|&(_, id)| id));
        self.ids.sort_unstable();
        admitted.iter().map(|&(_, id)| id).collect()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.ids) + held(&self.large)
    }

    #[inline]
    pub(super) fn any_near<P: Probe>(
        &self,
        boxes: &[Aabb],
        bounds: &Aabb,
        probe: &mut P,
        stop: &mut impl FnMut(u32, &mut P) -> bool,
    ) -> bool {
        any_overlapping(self.ids.iter().copied(), boxes, bounds, probe, stop)
    }

    /// Pushes the pairs with an oversize member, by looking each of those up.
    pub(super) fn pairs<S: LookUp, P: Probe>(
        &self,
        cells: &S::Cells,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(self.ids.len(), probe, found, |run, (), probe, found| {
            for &id in &self.ids[run] {
                let bounds = items.boxes[id as usize];
                let visitor =
                    Visitor { corners: [bounds.min, bounds.max, bounds.max], slack: 0.0, bounds };
                S::any_near(cells, items.boxes, &visitor, probe, |near, probe| {
                    if (near > id || self.ids.binary_search(&near).is_err())
                        && items.meet(id, near, probe)
                    {
                        found.push([id, near]);
                    }
                    false
                });
            }
        });
    }
}

/// Goes through some boxes without the help of any cell.
#[inline]
pub(super) fn any_overlapping<P: Probe>(
    mut ids: impl Iterator<Item = u32>,
    boxes: &[Aabb],
    bounds: &Aabb,
    probe: &mut P,
    stop: &mut impl FnMut(u32, &mut P) -> bool,
) -> bool {
    ids.any(|id| {
        probe.volume_tests(1);
        boxes[id as usize].overlaps(bounds) && stop(id, probe)
    })
}
