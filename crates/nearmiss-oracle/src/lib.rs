//! The exact answers that every backend is scored against.
//!
//! The oracle shares with the backends the kernels on triangles, and what a mesh's solid is, and nothing
//! else: it has a tree, a bound and searches of its own, each written to be plainly right. They are
//! property-tested against loops over all triangles.

mod elementary;
mod moving;
mod pair;
mod placement;
mod solid;
mod tree;
mod volume;
mod within;

use nearmiss_core::{Answer, PairScene, Query, Scene, Unsupported};
use nearmiss_geometry::moving::Pairing;
use nearmiss_geometry::solid::{Shells, Solid};
use nearmiss_geometry::{Connectivity, Manifold, Mesh, Pose};
use rayon::prelude::*;

pub use pair::PairOracle;
pub use placement::{Placement, placements};
use solid::{Depths, SignedField, overlap};
use volume::Boundary;
pub use within::{overlapping_boxes, pairs_at};

/// The right answer to each sample, computed on all cores. `done` is called once for each.
///
/// There is none if the scene does not pose this query, or if that needs a solid and a mesh bounds none.
pub fn truth(scene: &Scene, query: Query, done: &(dyn Fn() + Sync)) -> Result<Vec<Answer>, Unsupported> {
    // A frame is large enough to keep the cores busy, and several at once would take much memory.
    let frames = |pairs: &dyn Fn(usize) -> Vec<[u32; 2]>| {
        Ok((0..scene.samples_of(query)).map(|frame| Answer::set(pairs(frame))).inspect(|_| done()).collect())
    };
    match (scene, query) {
        _ if scene.kind() != query.scene_kind() => Err(Unsupported::on(query, scene)),
        (Scene::Pair(pair), _) if !scene.has_frames() => at_poses(pair, [&pair.a, &pair.b], &pair.poses, query, done),
        (Scene::Pair(pair), _) => {
            let at = |frame: usize| {
                let [a, b] = pair.meshes_at(frame);
                let answers = at_poses(pair, [&a, &b], &pair.poses[frame..=frame], query, done);
                answers.map_err(|reason| Unsupported::because(format!("in frame {frame}, {reason}")))
            };
            Ok((0..pair.poses.len()).map(at).collect::<Result<Vec<_>, _>>()?.concat())
        }
        (Scene::Points(scene), _) => {
            let field = SignedField::new(&scene.mesh).map_err(|defect| Unsupported::no_solid("the mesh", &defect))?;
            let answer = |point| Answer::SignedDistance(field.read(point).0);
            Ok(scene.points.par_iter().map(answer).inspect(|_| done()).collect())
        }
        (Scene::Deforming(animation), Query::SelfPairs) => frames(&|frame| within::self_pairs(&animation.frame(frame))),
        (Scene::Deforming(animation), Query::SelfIntersect) => {
            let answer = |frame| Answer::Hit(!within::self_pairs(&animation.frame(frame)).is_empty());
            Ok((0..scene.samples_of(query)).map(answer).inspect(|_| done()).collect())
        }
        (Scene::Deforming(animation), Query::Impacts) if animation.frames() < 2 => Err(Unsupported::one_frame()),
        (Scene::Deforming(animation), Query::Impacts) => {
            let answer =
                |step| Answer::impacts(elementary::impacts(&animation.frame(step), &animation.frame(step + 1)));
            Ok((0..scene.samples_of(query)).map(answer).inspect(|_| done()).collect())
        }
        (Scene::Primitives(quartets), _) => {
            let pairing = if query == Query::VertexFace { Pairing::VertexFace } else { Pairing::EdgeEdge };
            let answer = |quartet| Answer::Hit(elementary::touch(pairing, quartet));
            Ok(quartets.par_iter().map(answer).inspect(|_| done()).collect())
        }
        (Scene::Moving(scene), _) => {
            let bodies = moving::Bodies::new(&scene.a, &scene.b);
            Ok(scene
                .motions
                .par_iter()
                .map(|motion| Answer::Bracket(bodies.bracket(motion)))
                .inspect(|_| done())
                .collect())
        }
        (Scene::Crowd(crowd), Query::BroadPhase) => frames(&|frame| within::box_pairs(crowd.boxes(frame), |_, _| true)),
        _ => Err(Unsupported::on(query, scene)),
    }
}

/// `meshes` are those of the scene in one frame.
fn at_poses(
    scene: &PairScene,
    meshes @ [a, b]: [&Mesh; 2],
    poses: &[Pose],
    query: Query,
    done: &(dyn Fn() + Sync),
) -> Result<Vec<Answer>, Unsupported> {
    let each =
        |answer: &(dyn Fn(&Pose) -> Answer + Sync)| Ok(poses.par_iter().map(answer).inspect(|_| done()).collect());
    let on_surfaces = |answer: &(dyn Fn(&PairOracle, &Pose) -> Answer + Sync)| {
        let oracle = PairOracle::new(a, b);
        each(&|pose| answer(&oracle, pose))
    };
    let [no_a, no_b] = ["mesh A", "mesh B"].map(|name| move |defect| Unsupported::no_solid(name, &defect));
    match query {
        Query::Intersect => on_surfaces(&|oracle, pose| Answer::Hit(oracle.intersect(pose))),
        Query::Pairs => on_surfaces(&|oracle, pose| Answer::Set(oracle.pairs(pose))),
        Query::Contacts => {
            let connectivity = [&scene.a, &scene.b].map(|first| Connectivity::of(first));
            on_surfaces(&|oracle, pose| {
                let mut contacts = Vec::new();
                Manifold::default().derive(meshes, &connectivity, pose, &oracle.pairs(pose), &mut contacts);
                Answer::Contacts(contacts)
            })
        }
        Query::Distance => on_surfaces(&|oracle, pose| Answer::Distance(oracle.distance(pose))),
        Query::Overlap => {
            let (a, b) = (Shells::of(a).map_err(no_a)?, Shells::of(b).map_err(no_b)?);
            let overlap = overlap([&a, &b]);
            each(&|pose| Answer::Hit(overlap(pose)))
        }
        Query::Volume => {
            let (a, b) = (Solid::of(a).map_err(no_a)?, Solid::of(b).map_err(no_b)?);
            let (overlap, ours, theirs) = (overlap([&a.shells, &b.shells]), Boundary::of(&a), Boundary::of(&b));
            each(&|pose| Answer::Volume(if overlap(pose) { ours.common_volume(&theirs, pose) } else { 0.0 }))
        }
        Query::Penetration => {
            let (field, surface) = (SignedField::new(a).map_err(no_a)?, Solid::surface(b));
            let depths = Depths::new(&field, &surface);
            each(&|pose| Answer::Penetration(depths.deepest(pose)))
        }
        _ => Err(Unsupported::because(format!("the oracle does not answer {query}"))),
    }
}
