//! The parts of the obstacles, in a binary tree of axis-aligned boxes. Each point of a cloud is
//! one.

use nearmiss_geometry::robot::{Obstacle, Shape};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Pose, Vec3};
use rayon::prelude::*;

use super::solids::Solid;

pub(super) struct Scenery<'a> {
    pub(super) obstacles: &'a [Obstacle],
    /// Each with its obstacle, and its pose.
    solids: Vec<(Solid, usize, &'a Pose)>,
    /// The root of a range is its middle.
    items: Vec<Item>,
}

struct Item {
    solid: usize,
    /// What a cloud's point adds to the pose.
    shift: Vec3,
    own: Aabb,
    /// Around the whole range of which it is the root.
    all: Aabb,
}

impl<'a> Scenery<'a> {
    pub(super) fn new(obstacles: &'a [Obstacle]) -> Self {
        let parts = (0..)
            .zip(obstacles)
            .flat_map(|(index, it)| it.parts.iter().map(move |part| (index, part)));
        let (parts, mut items) = (Vec::from_iter(parts), Vec::new());
        for (solid, (_, part)) in parts.iter().enumerate() {
            let item = |shift, own| Item { solid, shift, own, all: own };
            if let Shape::Cloud { points, radius } = &part.shape {
                let around = |it: &Vec3| Aabb::around([part.pose.apply(it)]).grown(*radius);
                items.extend(points.iter().map(|it| item(part.pose.rotate(it), around(it))));
            } else {
                items.push(item(Vec3::zeros(), part.bounds_at(&Pose::IDENTITY)));
            }
        }
        arrange(&mut items);
        let solids = parts
            .par_iter()
            .map(|&(index, part)| (Solid::new(&part.shape, false), index, &part.pose));
        Self { obstacles, solids: solids.collect(), items }
    }

    /// Visits each part whose box has a `bound` within the limit, with its obstacle and its pose. A
    /// visit gives the new limit.
    pub(super) fn search(
        &self,
        mut limit: f64,
        bound: impl Fn(&Aabb) -> f64,
        mut visit: impl FnMut(&Solid, usize, Pose) -> f64,
    ) {
        fn rated<'b>(
            items: &'b [Item],
            bound: &impl Fn(&Aabb) -> f64,
        ) -> Option<(f64, &'b [Item])> {
            Some((bound(&items.get(items.len() / 2)?.all), items))
        }
        let mut stack = Vec::from_iter(rated(&self.items, &bound));
        while let Some((least, items)) = stack.pop() {
            let (middle, first) = (items.len() / 2, stack.len());
            if least > limit {
                continue;
            }
            if bound(&items[middle].own) <= limit {
                let (solid, obstacle, pose) = &self.solids[items[middle].solid];
                limit = visit(solid, *obstacle, pose.shifted(&items[middle].shift));
            }
            stack.extend(
                [&items[..middle], &items[middle + 1..]]
                    .into_iter()
                    .filter_map(|it| rated(it, &bound)),
            );
            stack[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
        }
    }
}

fn arrange(items: &mut [Item]) {
    if items.len() > 1 {
        let all = items.iter().fold(Aabb::EMPTY, |all, item| all.union(&item.own));
        let axis = Aabb::around(items.iter().map(|item| item.own.centre())).size().imax();
        let height = |item: &Item| item.own.centre()[axis];
        let (low, root, high) =
            items.select_nth_unstable_by(items.len() / 2, |a, b| height(a).total_cmp(&height(b)));
        root.all = all;
        rayon::join(|| arrange(low), || arrange(high));
    }
}
