//! `wide` on convex shapes. All its work is done by `nearmiss_collide::kernels::convex`.

use nearmiss_collide::kernels::convex::{Shape, Workspace};
use nearmiss_core::{ConvexBackend, Probe, Unsupported};
use nearmiss_geometry::Pose;
use nearmiss_geometry::convex::{Convex, Separation};

use crate::hierarchy::wide::Wide;

impl ConvexBackend for Wide {
    type Model = [Shape; 2];
    type Scratch = Workspace;

    fn build(&self, [a, b]: [&Convex; 2]) -> Result<[Shape; 2], Unsupported> {
        Ok(rayon::join(|| Shape::new(a), || Shape::new(b)).into())
    }

    fn memory_bytes(&self, [a, b]: &[Shape; 2]) -> usize {
        a.memory_bytes() + b.memory_bytes()
    }

    fn separation(
        &self,
        [a, b]: &[Shape; 2],
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Separation {
        space.separation([a, b], pose, probe)
    }

    fn within(
        &self,
        [a, b]: &[Shape; 2],
        pose: &Pose,
        margin: f64,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> bool {
        space.within([a, b], pose, margin, probe)
    }
}
