//! `boxes`: a ray is taken as blocked if it meets the box around any run of triangles.

use nearmiss::geometry::Vec3;
use nearmiss::geometry::volume::Aabb;
use nearmiss::problem::Answers;
use nearmiss::*;

use crate::problem::RayScene;
use crate::query::Blocked;

#[derive(Clone)]
pub struct Boxes {
    group: usize,
}

impl Backend for Boxes {
    const ABOUT: About = About::new("boxes", Family::Other, "a box around each run of triangles");

    fn new(params: &mut Params) -> Self {
        Self { group: params.integer("group", 8, 1..=1_000_000, "the triangles in a box") as usize }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.answers::<Blocked>();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Conservative
    }
}

impl Answers<Blocked> for Boxes {
    type Model = Vec<Aabb>;
    type Scratch = ();

    fn prepare(&self, RayScene { mesh, .. }: &RayScene, _: u64) -> Result<Vec<Aabb>, Unsupported> {
        let triangles: Vec<_> = mesh.triangles().collect();
        // Grown, so that rounding cannot lose a ray that grazes.
        let around =
            |run: &[_]| Aabb::around(run.as_flattened().iter().copied()).grown(1e-9 * mesh.reach());
        Ok(triangles.chunks(self.group).map(around).collect())
    }

    fn model_bytes(&self, boxes: &Vec<Aabb>) -> usize {
        size_of_val(&boxes[..])
    }

    fn answer(
        &self,
        boxes: &Vec<Aabb>,
        scene: &RayScene,
        sample: usize,
        (): &mut (),
        probe: &mut impl Probe,
        blocked: &mut bool,
    ) {
        *blocked = boxes
            .iter()
            .inspect(|_| probe.volume_tests(1))
            .any(|around| meets(&scene.rays[sample], around));
    }
}

/// Clips the segment to the three slabs of the box.
fn meets([from, to]: &[Vec3; 2], around: &Aabb) -> bool {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..3 {
        let [a, b] = [around.min, around.max]
            .map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    enters <= leaves
}
