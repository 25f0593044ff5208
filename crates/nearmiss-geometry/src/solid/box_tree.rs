//! The boxes that meet a box, for preparing a solid. No query uses it.

use crate::Vec3;
use crate::volume::Aabb;

/// A run this short is searched box by box.
const LEAF: usize = 8;

/// A run this long is halved on two threads.
const WORTH_A_THREAD: usize = 4096;

pub(super) struct BoxTree {
    items: Vec<(Aabb, u32)>,
    root: Node,
}

struct Node {
    bounds: Aabb,
    halves: Option<Box<[Node; 2]>>,
}

impl BoxTree {
    pub(super) fn over(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut items: Vec<(Aabb, u32)> = boxes.zip(0..).collect();
        Self { root: Node::over(&mut items), items }
    }

    /// Gives `found` the index of each box that shares a point with `query`.
    pub(super) fn visit(&self, query: &Aabb, mut found: impl FnMut(u32)) {
        self.root.visit(&self.items, &|bounds| bounds.overlaps(query), &mut found);
    }

    /// The same for each box that a segment may come within `reach` of. The box around a long one
    /// would hold far more.
    pub(super) fn visit_along(
        &self,
        [from, to]: [Vec3; 2],
        reach: f64,
        mut found: impl FnMut(u32),
    ) {
        let (around, along) = (Aabb::around([from, to]).grown(reach), to - from);
        let is_near = |bounds: &Aabb| {
            let (aside, half) =
                (along.cross(&(bounds.centre() - from)), (bounds.size() / 2.0).add_scalar(reach));
            let within = |i: usize, j: usize, k: usize| {
                aside[i].abs() <= half[j] * along[k].abs() + half[k] * along[j].abs()
            };
            bounds.overlaps(&around) && within(0, 1, 2) && within(1, 2, 0) && within(2, 0, 1)
        };
        self.root.visit(&self.items, &is_near, &mut found);
    }
}

impl Node {
    fn over(items: &mut [(Aabb, u32)]) -> Self {
        if items.len() <= LEAF {
            return Self {
                bounds: items.iter().fold(Aabb::EMPTY, |all, item| all.union(&item.0)),
                halves: None,
            };
        }
        let (axis, middle) =
            (Aabb::around(items.iter().map(|item| item.0.centre())).size().imax(), items.len() / 2);
        let key = |(bounds, _): &(Aabb, u32)| bounds.min[axis] + bounds.max[axis];
        items.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = items.split_at_mut(middle);
        let (low, high) = if middle > WORTH_A_THREAD {
            rayon::join(|| Self::over(low), || Self::over(high))
        } else {
            (Self::over(low), Self::over(high))
        };
        Self { bounds: low.bounds.union(&high.bounds), halves: Some(Box::new([low, high])) }
    }

    fn visit(
        &self,
        items: &[(Aabb, u32)],
        meets: &impl Fn(&Aabb) -> bool,
        found: &mut impl FnMut(u32),
    ) {
        let Some(halves) = &self.halves else {
            return items.iter().filter(|item| meets(&item.0)).for_each(|item| found(item.1));
        };
        for (half, items) in halves.iter().zip(<[_; 2]>::from(items.split_at(items.len() / 2))) {
            if meets(&half.bounds) {
                half.visit(items, meets, found);
            }
        }
    }
}
