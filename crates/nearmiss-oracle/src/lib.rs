//! The exact answers that every backend is scored against.
//!
//! The oracle shares the triangle kernels with the backends, and nothing else: it has a tree, a
//! bound and searches of its own, each written to be plainly right. They are property-tested
//! against a loop over all pairs of triangles.

mod pair;
mod tree;

use nearmiss_core::{Answer, Query, Scene};
use rayon::prelude::*;

pub use pair::PairOracle;

/// The right answer to each sample, computed on all cores. `None` if the scene does not pose this query.
///
/// `done` is called once for each sample.
pub fn truth(scene: &Scene, query: Query, done: &(dyn Fn() + Sync)) -> Option<Vec<Answer>> {
    let Scene::Pair(scene) = scene else { return None };
    let oracle = PairOracle::new(&scene.a, &scene.b);
    let answer = |pose| match query {
        Query::Intersect => Some(Answer::Hit(oracle.intersect(pose))),
        Query::Pairs => Some(Answer::Set(oracle.pairs(pose))),
        Query::Distance => Some(Answer::Distance(oracle.distance(pose))),
        _ => None,
    };
    scene.poses.par_iter().map(answer).inspect(|_| done()).collect()
}
