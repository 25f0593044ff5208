//! The queries. In each, `pose` places mesh B in mesh A's frame, and `probe` is told of the tests
//! that are made.

use std::ops::Range;

use nearmiss_geometry::solid::{Deepest, Defect, Reading};
use nearmiss_geometry::{Pose, Probe, Witness};

use super::best::Best;
use super::facing::Facing;
use super::first_contact::Candidates;
use super::overlap::Goal;
use super::placement::Placement;
use super::tasks::Scratch;
use super::{Mesh, distance, far, overlap, penetration, self_pairs};

/// One thread's working space. It grows as needed and never shrinks, so a warm query allocates
/// nothing.
#[derive(Default)]
pub struct Workspace {
    scratch: Scratch,
    warm_start: bool,
    /// For a depth: the triangles that meet, and the search within B's.
    pairs: Vec<[u32; 2]>,
    deepest: Deepest,
    pub(super) candidates: Candidates,
}

/// A mesh that a query takes as a solid has no inside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoSolid {
    /// 0 for mesh A, and 1 for mesh B.
    pub side: usize,
    /// Why.
    pub defect: Defect,
}

impl std::fmt::Display for NoSolid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "mesh {} bounds no solid: it {}",
            if self.side == 0 { 'A' } else { 'B' },
            self.defect
        )
    }
}

impl std::error::Error for NoSolid {}

impl Workspace {
    /// Forgets the queries so far. With `warm_start`, each from now on first tries the triangles
    /// that met, or were closest, in the one before. That helps along a path, and changes no more
    /// than the choice among equal witnesses.
    #[inline]
    pub fn restart(&mut self, warm_start: bool) {
        (self.scratch.witness, self.warm_start) = (None, warm_start);
    }

    /// Whether the surfaces share a point.
    #[inline]
    pub fn intersect(&mut self, meshes: [&Mesh; 2], pose: &Pose, probe: &mut impl Probe) -> bool {
        self.first_pair(meshes, pose, probe).is_some()
    }

    /// Any triangle of A and one of B that share a point.
    #[inline]
    pub fn first_pair(
        &mut self,
        [a, b]: [&Mesh; 2],
        pose: &Pose,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        self.contact(&Placement::new([a.surface(), b.surface()], pose), probe, Goal::First)
    }

    /// Appends all such pairs, in no order.
    #[inline]
    pub fn pairs(
        &mut self,
        [a, b]: [&Mesh; 2],
        pose: &Pose,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        overlap::search(
            &Placement::new([a.surface(), b.surface()], pose),
            &mut self.scratch,
            probe,
            Goal::All(found),
        );
    }

    /// The least distance between the surfaces, with its witness points in A's frame.
    #[inline]
    pub fn distance(&mut self, [a, b]: [&Mesh; 2], pose: &Pose, probe: &mut impl Probe) -> Witness {
        let placement = Placement::new([a.surface(), b.surface()], pose);
        self.nearest(Best::none(&placement), probe)
    }

    /// Whether that distance is at most `margin`. This is much quicker than finding it, unless the
    /// two are about equal.
    #[inline]
    pub fn within(
        &mut self,
        [a, b]: [&Mesh; 2],
        pose: &Pose,
        margin: f64,
        probe: &mut impl Probe,
    ) -> bool {
        let placement = Placement::new([a.surface(), b.surface()], pose);
        if margin == 0.0 {
            return self.contact(&placement, probe, Goal::First).is_some();
        }
        margin > 0.0 && self.nearest(Best::within(&placement, margin), probe).distance <= margin
    }

    /// Improves on `best` until it is the best there is, or good enough.
    #[inline]
    fn nearest(&mut self, mut best: Best, probe: &mut impl Probe) -> Witness {
        let placement = best.placement;
        if Facing::of(placement).is_some_and(|faces| faces.settles(&mut best, probe)) {
            return best.witness;
        }
        if placement.is_far() {
            return far::search(best, probe);
        }
        // The search for a contact takes cheaper steps and culls harder, so it goes first.
        if let Some(ids) = self.contact(placement, probe, Goal::FirstOrResume) {
            return placement.distance(ids);
        }
        distance::search(&mut best, &mut self.scratch, probe);
        best.witness
    }

    /// Whether the solids share a point. One may lie wholly inside the other.
    pub fn overlap(
        &mut self,
        [a, b]: [&Mesh; 2],
        pose: &Pose,
        probe: &mut impl Probe,
    ) -> Result<bool, NoSolid> {
        let no_solid = |side| move |defect| NoSolid { side, defect };
        let (solids, poses) = (
            [a.inside().map_err(no_solid(0))?, b.inside().map_err(no_solid(1))?],
            [&Pose::IDENTITY, pose],
        );
        if self
            .contact(
                &Placement::new([solids[0].shells, solids[1].shells], pose),
                probe,
                Goal::First,
            )
            .is_some()
        {
            return Ok(true);
        }
        Ok([(0, 1), (1, 0)].into_iter().any(|(outer, inner)| {
            let vertices = solids[inner].shells.mesh.vertices();
            let mut points =
                solids[inner].pieces.iter().map(|&it| poses[inner].apply(&vertices[it as usize]));
            points.any(|point| solids[outer].holds(poses[outer], &point, probe))
        }))
    }

    /// The depth of the deepest point of B's surface inside A, with that point and A's outward
    /// normal. Zero if none is.
    pub fn penetration(
        &mut self,
        [a, b]: [&Mesh; 2],
        pose: &Pose,
        probe: &mut impl Probe,
    ) -> Result<Reading, NoSolid> {
        let (solid, (surface, pieces)) =
            (a.solid().map_err(|defect| NoSolid { side: 0, defect })?, b.outer_surface());
        self.pairs.clear();
        let placement = Placement::new([solid.boundary, surface], pose);
        overlap::search(&placement, &mut self.scratch, probe, Goal::All(&mut self.pairs));
        Ok(penetration::Search::new(solid, surface, pose, &mut self.pairs, probe)
            .deepest(pieces, &mut self.deepest))
    }

    /// Appends the pairs of one mesh's triangles that meet, other than in a vertex or an edge that
    /// they share. The tasks `0..mesh.self_pair_tasks()` find each pair once, and may be shared
    /// among threads.
    #[inline]
    pub fn self_pairs(
        &mut self,
        mesh: &Mesh,
        tasks: Range<usize>,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let (side, vertices) = (mesh.surface(), mesh.leaf_vertices());
        probe.erased(|counters| {
            self_pairs::search(side, vertices, tasks, &mut self.scratch, counters, found)
        });
    }

    /// Any two triangles that meet. Those of the last query are tried first, where they are
    /// remembered.
    #[inline]
    fn contact(
        &mut self,
        placement: &Placement,
        probe: &mut impl Probe,
        goal: Goal,
    ) -> Option<[u32; 2]> {
        let exists = |ids: &[u32; 2]| {
            (0..2).all(|side| (ids[side] as usize) < placement.meshes[side].triangle_count())
        };
        let last = self.scratch.witness.filter(|ids| self.warm_start && exists(ids));
        let remembered = last.filter(|&ids| {
            probe.triangle_tests(1);
            placement.intersect(ids)
        });
        let is_kept = matches!(goal, Goal::FirstOrResume);
        let found =
            remembered.or_else(|| overlap::search(placement, &mut self.scratch, probe, goal));
        self.scratch.witness = found.or(last.filter(|_| is_kept));
        found
    }
}
