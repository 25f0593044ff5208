//! parry, through its trees and the functions of its `query` module.

mod convex;
mod crowd;
mod moving;

use std::cell::Cell;

use nearmiss_core::{
    About, Backend, Capabilities, Distance, Guarantee, Intersect, Meshes, PairBackend, Params,
    Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::{Mesh, Pose, Vec3, Witness};
use parry3d_f64::bounding_volume::BoundingVolume;
use parry3d_f64::math::{self, Matrix, Rotation, Vector};
use parry3d_f64::partitioning::{BvhBuildStrategy, BvhNode};
use parry3d_f64::query::{self, ClosestPoints, PointQuery};
use parry3d_f64::shape::TriMesh;

/// The one that the workspace's `Cargo.toml` pins.
const VERSION: &str = "0.31.1";

#[derive(Clone)]
pub(crate) struct Parry {
    strategy: BvhBuildStrategy,
    optimize_every: u32,
}

impl Backend for Parry {
    const ABOUT: About = crate::PARRY.of_version(VERSION);

    fn new(params: &mut Params) -> Self {
        let strategies = [("binned", BvhBuildStrategy::Binned), ("ploc", BvhBuildStrategy::Ploc)];
        params.only_for(&[Query::BroadPhase], |params| Self {
            strategy: params.choice(
                "strategy",
                BvhBuildStrategy::Binned,
                &strategies,
                "How the tree is first built",
            ),
            optimize_every: params.integer(
                "optimize_every",
                5,
                0..=1000,
                "Frames from one incremental optimisation to the next; 0 for none",
            ),
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().distance().first_contact().broad_phase().convex();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

fn vector(v: &Vec3) -> Vector {
    Vector::new(v.x, v.y, v.z)
}

fn ours(v: Vector) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

/// parry keeps a rotation as a quaternion, so its posed vertices differ from the oracle's by
/// rounding.
fn placed(pose: &Pose) -> math::Pose {
    let rotation = Rotation::from_mat3(&Matrix::from_cols_slice(pose.rotation().as_slice()));
    math::Pose::from_parts(vector(pose.translation()), rotation)
}

fn tri_mesh(mesh: &Mesh) -> Result<TriMesh, Unsupported> {
    let made = TriMesh::new(mesh.vertices().iter().map(vector).collect(), mesh.indices().to_vec());
    made.map_err(|error| Unsupported::because(format!("parry refuses the mesh: {error}")))
}

impl PairBackend for Parry {
    type Model = [TriMesh; 2];
    type Scratch = ();

    fn build(&self, meshes: Meshes) -> Result<[TriMesh; 2], Unsupported> {
        Ok([tri_mesh(meshes.a)?, tri_mesh(meshes.b)?])
    }

    fn update(&self, model: &mut [TriMesh; 2], meshes: Meshes) -> Result<(), Unsupported> {
        for ((shape, mesh), _) in
            model.iter_mut().zip([meshes.a, meshes.b]).zip(meshes.deform).filter(|it| it.1)
        {
            shape.update_vertices(|old| {
                old.iter_mut().zip(mesh.vertices()).for_each(|(old, new)| *old = vector(new))
            });
        }
        Ok(())
    }

    fn memory_bytes(&self, model: &[TriMesh; 2]) -> usize {
        model.iter().map(TriMesh::heap_memory_size).sum()
    }
}

impl Intersect for Parry {
    fn intersect(
        &self,
        [a, b]: &[TriMesh; 2],
        pose: &Pose,
        (): &mut (),
        _: &mut impl Probe,
    ) -> bool {
        // `intersection_test` on two meshes would search all of B's tree for each triangle of A
        // that is in B's box.
        let pose = placed(pose);
        let boxes_meet =
            |a: &BvhNode, b: &BvhNode| a.aabb().intersects(&b.aabb().transform_by(&pose));
        let inverse = pose.inverse();
        a.bvh().leaf_pairs(b.bvh(), boxes_meet).any(|(i, j)| {
            let (of_a, of_b) = (a.triangle(i), b.triangle(j));
            of_a.aabb(&inverse).intersects(&of_b.local_aabb())
                && query::details::intersection_test_support_map_support_map(&inverse, &of_b, &of_a)
        })
    }
}

impl Distance for Parry {
    fn distance(
        &self,
        [a, b]: &[TriMesh; 2],
        pose: &Pose,
        (): &mut (),
        _: &mut impl Probe,
    ) -> Witness {
        // `closest_points` on two meshes is slow for the same reason. `leaf_pairs` follows no
        // order, so it gets a bound to start from: the distance between two points that are
        // projected from mesh to mesh.
        let pose = placed(pose);
        let on_a = a.project_local_point(pose * b.local_aabb().center(), false).point;
        let on_b = b.project_point(&pose, on_a, false).point;
        let best =
            Cell::new(Witness::between(ours(a.project_local_point(on_b, false).point), ours(on_b)));
        let is_nearer = |a: &BvhNode, b: &BvhNode| {
            let (a, b) = (a.aabb(), b.aabb().transform_by(&pose));
            (a.mins - b.maxs).max(b.mins - a.maxs).max(Vector::ZERO).length() < best.get().distance
        };
        for (i, j) in a.bvh().leaf_pairs(b.bvh(), is_nearer) {
            let (of_a, of_b, margin) = (a.triangle(i), b.triangle(j), best.get().distance);
            match query::details::closest_points_support_map_support_map(
                &pose, &of_a, &of_b, margin,
            ) {
                ClosestPoints::Intersecting => return Witness::unplaced(0.0),
                ClosestPoints::WithinMargin(on_a, on_b) => {
                    let witness = Witness::between(ours(on_a), ours(pose * on_b));
                    best.set(if witness.distance < margin { witness } else { best.get() });
                }
                ClosestPoints::Disjoint => {}
            }
        }
        best.get()
    }
}
