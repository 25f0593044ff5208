//! The exact answers that every backend is scored against.
//!
//! The oracle shares the triangle kernels with the backends, and nothing else: it has a tree, a
//! bound and searches of its own, each written to be plainly right. They are property-tested
//! against a loop over all pairs of triangles.

mod pair;
mod tree;
mod within;

use nearmiss_core::{Answer, PairScene, Query, Scene};
use nearmiss_geometry::Pose;
use rayon::prelude::*;

pub use pair::PairOracle;

/// The right answer to each sample, computed on all cores. `None` if the scene does not pose this query.
///
/// `done` is called once for each sample.
pub fn truth(scene: &Scene, query: Query, done: &(dyn Fn() + Sync)) -> Option<Vec<Answer>> {
    // A frame is large enough to keep the cores busy, and several at once would take much memory.
    let frames = |pairs: &dyn Fn(usize) -> Vec<[u32; 2]>| {
        Some((0..scene.samples()).map(|frame| Answer::set(pairs(frame))).inspect(|_| done()).collect())
    };
    match (scene, query) {
        (Scene::Pair(pair), _) if !scene.has_frames() => {
            let oracle = PairOracle::new(&pair.a, &pair.b);
            pair.poses.par_iter().map(|pose| answer(&oracle, pose, query)).inspect(|_| done()).collect()
        }
        (Scene::Pair(pair), _) => deforming_pair(pair, query, done),
        (Scene::Deforming(animation), Query::SelfPairs) => frames(&|frame| within::self_pairs(&animation.frame(frame))),
        (Scene::Crowd(crowd), Query::BroadPhase) => frames(&|frame| within::box_pairs(crowd.boxes(frame), |_, _| true)),
        _ => None,
    }
}

fn deforming_pair(pair: &PairScene, query: Query, done: &(dyn Fn() + Sync)) -> Option<Vec<Answer>> {
    let at = |(frame, pose)| {
        let [a, b] = pair.meshes_at(frame);
        answer(&PairOracle::new(&a, &b), pose, query)
    };
    pair.poses.iter().enumerate().map(at).inspect(|_| done()).collect()
}

fn answer(oracle: &PairOracle, pose: &Pose, query: Query) -> Option<Answer> {
    match query {
        Query::Intersect => Some(Answer::Hit(oracle.intersect(pose))),
        Query::Pairs => Some(Answer::Set(oracle.pairs(pose))),
        Query::Distance => Some(Answer::Distance(oracle.distance(pose))),
        _ => None,
    }
}
