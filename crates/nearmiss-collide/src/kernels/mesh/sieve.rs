//! Takes the tasks out of a search on which boxes in `f32` would do badly: those between
//! [parallel faces](super::flats), and those of a leaf of [large triangles](super::large).
//!
//! Most pairs of meshes can have neither, and their searches have no sieve.

use nearmiss_geometry::Probe;

use super::facing::Facing;
use super::large;
use super::placement::Placement;
use super::tasks::Stack;
use super::tree::{LEAF, OF_B, WIDTH, side_of};

/// What a search is for. Its lengths are in the meshes' unit.
pub(super) trait Seeker {
    /// Triangles that are further apart are not wanted. Below 0, none is.
    fn limit(&self) -> f64;

    /// Is given a triangle of A and one of B, and may lower the limit.
    fn offer(&mut self, ids: [u32; 2]);

    /// Is told of each task that the sieve takes out.
    fn note(&mut self, _task: (u32, u32)) {}
}

pub(super) struct Sieve<'a> {
    placement: &'a Placement<'a>,
    facing: Option<Facing>,
}

impl<'a> Sieve<'a> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of(placement: &'a Placement<'a>) -> Option<Self> {
        let ([a, b], facing) = (placement.trees, Facing::of(placement));
        let is_needed = facing.is_some() || a.coarsest > b.finest || b.coarsest > a.finest;
        is_needed.then_some(Self { placement, facing })
    }

    /// Whether the meshes as wholes are further apart than a length, across their flat faces.
    pub(super) fn parts_all(&self, length: f64) -> bool {
        self.facing.as_ref().is_some_and(|it| it.parts(self.placement, [0, 0], length))
    }

    /// Leaves only ordinary tasks among so many on top of the stack of boxes.
    #[inline(never)]
    pub(super) fn sift(
        &self,
        tasks: &mut Stack,
        batch: usize,
        seeker: &mut dyn Seeker,
        probe: &mut impl Probe,
    ) {
        let mut next = tasks.len;
        while next > 0 && tasks.len - next < batch {
            next -= 1;
            let task = (tasks.first[next], tasks.second[next]);
            if self.settles(task, seeker, probe) {
                seeker.note(task);
                tasks.len -= 1;
                (tasks.first[next], tasks.second[next]) =
                    (tasks.first[tasks.len], tasks.second[tasks.len]);
            }
        }
    }

    #[inline]
    fn settles(
        &self,
        (slot, open): (u32, u32),
        seeker: &mut dyn Seeker,
        probe: &mut impl Probe,
    ) -> bool {
        let (placement, side) = (self.placement, side_of(slot));
        let (home, lane) = placement.trees[side].slot(slot);
        let (link, is_leaf) = (home.links[lane], home.links[lane] & LEAF != 0);
        if let Some(facing) = &self.facing {
            let own = if is_leaf { (slot & !OF_B) / WIDTH as u32 } else { link };
            let nodes = if side == 0 { [own, open] } else { [open, own] };
            probe.volume_tests(1);
            if facing.parts(placement, nodes, seeker.limit()) {
                return true;
            }
        }
        let is_large = is_leaf && home.coarseness(lane) > placement.trees[1 - side].fineness(open);
        if is_large && seeker.limit() >= 0.0 {
            let [boxes, triangles] = large::search(placement, (side, link), open, seeker);
            probe.volume_tests(boxes);
            probe.triangle_tests(triangles);
        }
        is_large
    }
}
