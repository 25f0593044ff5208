//! Methods that follow a motion between two frames.

pub(crate) mod advancement;
mod cubic;
mod differences;
mod features;
mod impacts;
mod inclusion;
mod inner;
pub(crate) mod stepped;
mod swept;
mod wide;

use nearmiss_core::{Registry, Scene};

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<stepped::Stepped>();
    registry.add::<swept::Swept>();
    registry.add::<advancement::Advancement>();
    registry.add::<impacts::Ccd<cubic::Cubic>>();
    registry.add::<impacts::Ccd<inclusion::Inclusion>>();
}

/// The cores of a moving scene as a pair, of which an inner backend can be asked what it promises.
fn as_pair(scene: Option<&Scene>) -> Option<Scene> {
    let Some(Scene::Moving(scene)) = scene else { return None };
    let poses: Vec<_> = scene.motions.iter().map(|motion| *motion.start()).collect();
    Some(Scene::Pair(nearmiss_core::PairScene::new(
        scene.a.core().clone(),
        scene.b.core().clone(),
        poses,
    )))
}
