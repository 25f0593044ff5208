//! A subdivision as a backend on two meshes.
//!
//! One mesh, the host, is sorted into cells in its own frame, so no pose changes them. For each
//! pose the other's triangles are carried over and looked up one by one. The host is the rigid mesh
//! if only one is, and otherwise the one with more triangles.

use nearmiss_core::{Intersect, Meshes, PairBackend, Pairs, Probe, Unsupported};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, Vec3, rounding_slack, triangles_intersect};

use super::backend::{Filled, Subdivided};
use super::{LookUp, Visitor};

pub(super) struct Hosted<S: LookUp> {
    filled: Filled<S>,
    meshes: [Mesh; 2],
    /// 0 if the host is A, 1 if it is B.
    host: usize,
}

/// The guest's vertices in the host's frame.
#[derive(Default)]
pub(super) struct Carried {
    points: Vec<Vec3>,
    /// A bit for each face of the host's box that the vertex lies beyond.
    beyond: Vec<u8>,
}

impl<S: LookUp> PairBackend for Subdivided<S> {
    type Model = Hosted<S>;
    type Scratch = Carried;

    fn build(&self, Meshes { a, b, deform, .. }: Meshes) -> Result<Hosted<S>, Unsupported> {
        let host = usize::from(if deform[0] == deform[1] {
            b.triangle_count() > a.triangle_count()
        } else {
            deform[0]
        });
        let mut filled = Filled::empty(a.diagonal().min(b.diagonal()), !deform[host]);
        filled.fill(&self.0, [a, b][host]);
        Ok(Hosted { filled, meshes: [a.clone(), b.clone()], host })
    }

    fn update(
        &self,
        model: &mut Hosted<S>,
        Meshes { a, b, deform, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        (0..2)
            .filter(|&side| deform[side])
            .for_each(|side| model.meshes[side].follow([a, b][side]));
        if deform[model.host] {
            model.filled.fill(&self.0, [a, b][model.host]);
        }
        Ok(())
    }

    fn memory_bytes(&self, model: &Hosted<S>) -> usize {
        model.filled.memory_bytes() + model.meshes.iter().map(Mesh::memory_bytes).sum::<usize>()
    }
}

impl<S: LookUp> Intersect for Subdivided<S> {
    fn intersect(
        &self,
        model: &Hosted<S>,
        pose: &Pose,
        carried: &mut Carried,
        probe: &mut impl Probe,
    ) -> bool {
        model.any_contact(pose, carried, probe, |_| true)
    }
}

impl<S: LookUp> Pairs for Subdivided<S> {
    fn pairs(
        &self,
        model: &Hosted<S>,
        pose: &Pose,
        carried: &mut Carried,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        model.any_contact(pose, carried, probe, |pair| {
            found.push(pair);
            false
        });
    }

    fn first_pair(
        &self,
        model: &Hosted<S>,
        pose: &Pose,
        carried: &mut Carried,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        let mut first = None;
        model.any_contact(pose, carried, probe, |pair| first.replace(pair).is_none());
        first
    }
}

impl<S: LookUp> Hosted<S> {
    /// Reports each pair of triangles that meet until `stop` says so, and tells whether it did.
    fn any_contact<P: Probe>(
        &self,
        pose: &Pose,
        carried: &mut Carried,
        probe: &mut P,
        mut stop: impl FnMut([u32; 2]) -> bool,
    ) -> bool {
        let (host, guest) = (&self.meshes[self.host], &self.meshes[1 - self.host]);
        let motion = if self.host == 0 { *pose } else { pose.inverse() };
        let slack = rounding_slack(host.reach() + guest.reach() + pose.translation().norm());
        let home = host.bounds().grown(slack);
        let (centre, half) = (
            motion.apply(&guest.bounds().centre()),
            motion.rotation().abs() * guest.bounds().size() / 2.0,
        );
        probe.volume_tests(1);
        if !home.overlaps(&Aabb { min: centre - half, max: centre + half }) {
            return false;
        }
        carried.carry(guest.vertices(), &motion, &home);
        probe.volume_tests(guest.triangle_count());
        guest.indices().iter().zip(0..).any(|(corners, id)| {
            let [i, j, k] = corners.map(|vertex| vertex as usize);
            if carried.beyond[i] & carried.beyond[j] & carried.beyond[k] != 0 {
                return false;
            }
            let corners = [carried.points[i], carried.points[j], carried.points[k]];
            let visitor = Visitor { corners, slack, bounds: Aabb::of(&corners).grown(slack) };
            S::any_near(&self.filled.cells, &self.filled.boxes, &visitor, probe, |near, probe| {
                probe.triangle_tests(1);
                // The inverse pose serves only to cull. The exact test needs B where the pose
                // itself puts it.
                if self.host == 0 {
                    triangles_intersect(&corners, &host.triangle(near)) && stop([near, id])
                } else {
                    triangles_intersect(
                        &guest.triangle(id),
                        &pose.apply_triangle(&host.triangle(near)),
                    ) && stop([id, near])
                }
            })
        })
    }
}

impl Carried {
    fn carry(&mut self, vertices: &[Vec3], motion: &Pose, home: &Aabb) {
        self.points.resize(vertices.len(), Vec3::zeros());
        self.beyond.resize(vertices.len(), 0);
        for ((point, beyond), vertex) in self.points.iter_mut().zip(&mut self.beyond).zip(vertices)
        {
            let p = motion.apply(vertex);
            let faces = |k: usize| {
                (u8::from(p[k] < home.min[k]) | u8::from(p[k] > home.max[k]) << 1) << (2 * k)
            };
            (*point, *beyond) = (p, faces(0) | faces(1) | faces(2));
        }
    }
}
