//! The backend on two meshes.

use nearmiss_core::{Distance, Intersect, Meshes, Overlap, PairBackend, Pairs, Penetration, Probe, Query, Unsupported};
use nearmiss_geometry::solid::{Reading, Solid};
use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Mesh, Pose, Witness};

use super::forest::Forest;
use super::overlap::Goal;
use super::penetration::Search;
use super::placement::Placement;
use super::point::Side;
use super::solid::Inside;
use super::tasks::Scratch;
use super::{Update, Wide, build, distance, far, overlap};

pub(crate) struct Model {
    /// Of the meshes as the query takes them: as they are, as shells, or as boundaries.
    forest: Forest,
    /// For each mesh that the query takes as a solid: both for `overlap`, and A for `penetration`.
    insides: [Option<Inside>; 2],
    /// For those queries: a vertex of each piece of each mesh.
    pieces: [Vec<u32>; 2],
}

/// One mesh as a query takes it, with the rest of its part of the model.
type Prepared = (Mesh, Option<Inside>, Vec<u32>);

impl Wide {
    fn prepare(&self, Meshes { a, b, query, .. }: Meshes, side: usize) -> Result<Prepared, Unsupported> {
        let (mesh, solid) = ([a, b][side], |(mesh, inside)| (mesh, Some(inside)));
        let taken = match (query, side) {
            (Query::Overlap, _) => Inside::of_shells(mesh).map(solid),
            (Query::Penetration, 0) => Inside::of_solid(self.effort, mesh).map(solid),
            (Query::Penetration, _) => Ok((Solid::surface(mesh).into_owned(), None)),
            _ => return Ok((mesh.clone(), None, Vec::new())),
        };
        let (mesh, inside) = taken.map_err(|defect| Unsupported::no_solid(["mesh A", "mesh B"][side], &defect))?;
        let pieces = mesh.one_of_each_piece();
        Ok((mesh, inside, pieces))
    }

    /// Any two triangles that meet. Those of the last pose are tried first, where they are remembered.
    #[inline]
    fn contact(
        &self,
        placement: &Placement,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
        goal: Goal,
    ) -> Option<[u32; 2]> {
        let remembered = scratch.witness.filter(|&ids| {
            probe.triangle_tests(1);
            placement.intersect(ids)
        });
        let is_kept = matches!(goal, Goal::FirstOrResume);
        let found = remembered.or_else(|| overlap::search(self.level, placement, scratch, probe, goal));
        scratch.witness = found.or(scratch.witness.filter(|_| is_kept));
        found
    }
}

impl PairBackend for Wide {
    type Model = Model;
    type Scratch = Scratch;

    fn build(&self, meshes: Meshes) -> Result<Model, Unsupported> {
        let (a, b) = (self.prepare(meshes, 0)?, self.prepare(meshes, 1)?);
        Ok(Model { forest: build::owning(self.effort, vec![a.0, b.0]), insides: [a.1, b.1], pieces: [a.2, b.2] })
    }

    fn update(&self, model: &mut Model, meshes @ Meshes { a, b, deform, .. }: Meshes) -> Result<(), Unsupported> {
        let mut is_alike = self.update == Update::Refit;
        for side in (0..2).filter(|&side| deform[side]) {
            if model.insides[0].is_none() {
                model.forest.meshes[side].follow([a, b][side]);
                continue;
            }
            // A seam may have opened, or a fold passed through a wall, so a solid is found again in every frame.
            let mesh;
            (mesh, model.insides[side], model.pieces[side]) = self.prepare(meshes, side)?;
            is_alike &= mesh.indices() == model.forest.meshes[side].indices();
            model.forest.meshes[side] = mesh;
        }
        let own = std::mem::take(&mut model.forest.meshes);
        if is_alike {
            build::refit(self.level, &mut model.forest, &[&own[0], &own[1]], deform);
            model.forest.meshes = own;
        } else {
            model.forest = build::owning(self.effort, own);
        }
        Ok(())
    }

    fn level(&self, model: &Model, depth: u32) -> Vec<Outline> {
        model.forest.level(depth)
    }

    fn remembers(&self) -> bool {
        self.warm_start
    }

    fn forget(&self, scratch: &mut Scratch) {
        scratch.witness = None;
    }

    fn memory_bytes(&self, Model { forest, insides, pieces }: &Model) -> usize {
        let of_pieces = pieces.iter().map(|vertices| size_of_val(&**vertices));
        forest.memory_bytes() + insides.iter().flatten().map(Inside::memory_bytes).chain(of_pieces).sum::<usize>()
    }
}

impl Intersect for Wide {
    fn intersect(&self, model: &Model, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> bool {
        self.first_pair(model, pose, scratch, probe).is_some()
    }
}

impl Pairs for Wide {
    fn pairs(
        &self,
        model: &Model,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        overlap::search(self.level, &Placement::new(&model.forest, pose), scratch, probe, Goal::All(found));
    }

    fn first_pair(
        &self,
        model: &Model,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        self.contact(&Placement::new(&model.forest, pose), scratch, probe, Goal::First)
    }
}

impl Distance for Wide {
    fn distance(&self, model: &Model, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> Witness {
        let placement = Placement::new(&model.forest, pose);
        if placement.is_far() {
            return far::search(&placement, probe);
        }
        // The search for a contact takes cheaper steps and culls harder, so it goes first.
        match self.contact(&placement, scratch, probe, Goal::FirstOrResume) {
            Some(ids) => placement.distance(ids),
            None => distance::search(self.level, &placement, scratch, probe),
        }
    }
}

impl Overlap for Wide {
    fn overlap(&self, model: &Model, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> bool {
        let poses = [&Pose::IDENTITY, pose];
        self.intersect(model, pose, scratch, probe)
            || [(0, 1), (1, 0)].into_iter().any(|(outer, inner)| {
                let Some(inside) = &model.insides[outer] else { return false };
                let (shells, vertices) =
                    (Side::of(self.level, &model.forest, outer), model.forest.meshes[inner].vertices());
                let mut points = model.pieces[inner].iter().map(|&it| poses[inner].apply(&vertices[it as usize]));
                points.any(|point| inside.holds(&shells, poses[outer], &point, probe))
            })
    }
}

impl Penetration for Wide {
    fn penetration(&self, model: &Model, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> Reading {
        let Some(inside) = &model.insides[0] else { return Reading::default() };
        let (mut pairs, sides) =
            (std::mem::take(&mut scratch.pairs), [0, 1].map(|side| Side::of(self.level, &model.forest, side)));
        pairs.clear();
        self.pairs(model, pose, scratch, probe, &mut pairs);
        let reading =
            Search::new(inside, sides, pose, &mut pairs, probe).deepest(&model.pieces[1], &mut scratch.deepest);
        scratch.pairs = pairs;
        reading
    }
}
