//! Every triangle against every other, or every box: the baseline that all culling is measured
//! from.

use nearmiss_core::{
    About, Backend, Capabilities, Distance, Family, Guarantee, Intersect, Meshes, PairBackend,
    Pairs, PairsWithin, Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, Triangle, Witness, triangle_distance, triangles_intersect};

use crate::gather::Gather;

#[derive(Clone)]
pub(crate) struct Brute;

impl Backend for Brute {
    const ABOUT: About = About::new(
        "brute",
        Family::Hierarchy,
        "tests every pair of triangles or boxes, with no culling",
    );

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs().contacts_from_pairs().distance().self_pairs().broad_phase();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for Brute {
    type Model = [Vec<Triangle>; 2];
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Self::Model, Unsupported> {
        Ok([a.triangles().collect(), b.triangles().collect()])
    }

    fn memory_bytes(&self, [a, b]: &Self::Model) -> usize {
        (a.len() + b.len()) * size_of::<Triangle>()
    }
}

/// Visits the pairs until `stop` says so, and tells whether it did. Each triangle of B is posed
/// once.
#[inline]
fn any_pair(
    [a, b]: &[Vec<Triangle>; 2],
    pose: &Pose,
    probe: &mut impl Probe,
    mut stop: impl FnMut([u32; 2], &Triangle, &Triangle) -> bool,
) -> bool {
    b.iter().zip(0..).any(|(b, j)| {
        let b = pose.apply_triangle(b);
        a.iter().zip(0..).any(|(a, i)| {
            probe.triangle_tests(1);
            stop([i, j], a, &b)
        })
    })
}

impl Intersect for Brute {
    fn intersect(
        &self,
        model: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        any_pair(model, pose, probe, |_, a, b| triangles_intersect(b, a))
    }
}

impl Pairs for Brute {
    fn pairs(
        &self,
        model: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        any_pair(model, pose, probe, |ids, a, b| {
            if triangles_intersect(b, a) {
                found.push(ids);
            }
            false
        });
    }

    fn first_pair(
        &self,
        model: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        let mut first = None;
        any_pair(model, pose, probe, |ids, a, b| {
            triangles_intersect(b, a) && first.replace(ids).is_none()
        });
        first
    }
}

impl Distance for Brute {
    fn distance(
        &self,
        model: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Witness {
        let mut best = Witness::NONE;
        any_pair(model, pose, probe, |_, a, b| {
            let witness = triangle_distance(a, b);
            if witness.distance < best.distance {
                best = witness;
            }
            best.distance == 0.0
        });
        best
    }
}

/// Things that can be tested two at a time.
pub(crate) trait Members: Sync {
    fn count(&self) -> usize;
    fn meet(&self, i: usize, j: usize, probe: &mut impl Probe) -> bool;
}

impl Members for Mesh {
    fn count(&self) -> usize {
        self.triangle_count()
    }

    #[inline]
    fn meet(&self, i: usize, j: usize, probe: &mut impl Probe) -> bool {
        probe.triangle_tests(1);
        self.faces_intersect(i as u32, j as u32)
    }
}

impl Members for [Aabb] {
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn meet(&self, i: usize, j: usize, probe: &mut impl Probe) -> bool {
        probe.volume_tests(1);
        self[i].overlaps(&self[j])
    }
}

impl<G: Members + ?Sized> PairsWithin<G> for Brute {
    type Model = ();
    type Scratch = Gather;

    fn build(&self, _: &G, _: u64) -> Result<(), Unsupported> {
        Ok(())
    }

    fn memory_bytes(&self, (): &()) -> usize {
        0
    }

    fn update(&self, (): &mut (), _: &G) {}

    fn pairs_within(
        &self,
        (): &(),
        members: &G,
        gather: &mut Gather,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(members.count(), probe, found, |run, (), probe, found| {
            for i in run {
                found.extend(
                    (0..i).filter(|&j| members.meet(i, j, probe)).map(|j| [j as u32, i as u32]),
                );
            }
        });
    }
}
