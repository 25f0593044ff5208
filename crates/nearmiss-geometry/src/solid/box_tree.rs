//! The boxes that meet a box, for preparing a solid. No query uses it.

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
        self.root.visit(&self.items, query, &mut found);
    }
}

impl Node {
    fn over(items: &mut [(Aabb, u32)]) -> Self {
        if items.len() <= LEAF {
            return Self { bounds: items.iter().fold(Aabb::EMPTY, |all, item| all.union(&item.0)), halves: None };
        }
        let (axis, middle) = (Aabb::around(items.iter().map(|item| item.0.centre())).size().imax(), items.len() / 2);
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

    fn visit(&self, items: &[(Aabb, u32)], query: &Aabb, found: &mut impl FnMut(u32)) {
        let Some(halves) = &self.halves else {
            return items.iter().filter(|item| item.0.overlaps(query)).for_each(|item| found(item.1));
        };
        for (half, items) in halves.iter().zip(<[_; 2]>::from(items.split_at(items.len() / 2))) {
            if half.bounds.overlaps(query) {
                half.visit(items, query, found);
            }
        }
    }
}
