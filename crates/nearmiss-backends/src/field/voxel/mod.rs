//! Solids as occupancy grids (after McNeely, Puterbaugh and Troy 1999).
//!
//! A voxel is one bit, and a brick of four by four by four is one word. The centres of each solid's
//! outermost voxels are looked up in the other's grid. Nothing smaller than a voxel is seen.

mod occupancy;
mod search;

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, Overlap, PairBackend,
    Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::Pose;

use occupancy::Occupancy;

#[derive(Clone)]
pub(super) struct Voxel {
    resolution: u32,
    /// Whether a voxel is full as soon as the solid may touch it.
    generous: bool,
}

impl Backend for Voxel {
    const ABOUT: About = About::new("voxel", Family::Field, "each solid as a grid of bits").citing(
        "W. A. McNeely, K. D. Puterbaugh and J. J. Troy: Six degree-of-freedom haptic rendering \
         using voxel sampling. Proc. SIGGRAPH, 1999",
    )
    .departing(&[
        "A voxel is one bit, and only yes or no is answered. The paper's voxels also mark layers \
         of proximity, from which it computes a force.",
        "Each solid's surface voxels are looked up in the other's grid, pruned by a tree of \
         spheres. The paper looks up every point of one moving object.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help = "a voxel is full if its centre is inside, or if the solid comes within its \
            circumscribed ball";
        Self {
            resolution: params.integer(
                "resolution",
                64,
                1..=4096,
                "the voxels along the longest side of a mesh's box",
            ),
            generous: params.choice(
                "occupancy",
                false,
                &[("centre", false), ("touching", true)],
                help,
            ),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().overlap();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for Voxel {
    type Model = [Occupancy; 2];
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Self::Model, Unsupported> {
        Ok([Occupancy::new(self, a, "mesh A")?, Occupancy::new(self, b, "mesh B")?])
    }

    fn update(
        &self,
        grids: &mut Self::Model,
        Meshes { a, b, deform, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        let mut changed = (0..2).filter(|&side| deform[side]);
        changed.try_for_each(|side| {
            Occupancy::new(self, [a, b][side], ["mesh A", "mesh B"][side])
                .map(|grid| grids[side] = grid)
        })
    }

    fn memory_bytes(&self, grids: &Self::Model) -> usize {
        grids.iter().map(Occupancy::memory_bytes).sum()
    }
}

impl Intersect for Voxel {
    fn intersect(
        &self,
        [a, b]: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        a.catches(b, pose, probe) || b.catches(a, &pose.inverse(), probe)
    }
}

impl Overlap for Voxel {
    fn overlap(
        &self,
        grids: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(grids, pose, &mut (), probe)
    }
}
