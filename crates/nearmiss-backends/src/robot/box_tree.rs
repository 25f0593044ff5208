//! A binary tree of axis-aligned boxes that stand still, split at the median.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

/// A subtree of n boxes takes 2n − 1 nodes, of which its root is the first.
pub(super) struct BoxTree(Vec<(Aabb, usize)>);

/// That between two boxes.
#[inline]
pub(super) fn distance(a: &Aabb, b: &Aabb) -> f64 {
    (a.min - b.max).sup(&(b.min - a.max)).sup(&Vec3::zeros()).norm()
}

impl BoxTree {
    /// Each box comes with a number of the caller's.
    pub(super) fn new(mut boxes: Vec<(Aabb, usize)>) -> Self {
        let mut tree = Self(Vec::with_capacity((2 * boxes.len()).saturating_sub(1)));
        if !boxes.is_empty() {
            tree.add(&mut boxes);
        }
        tree
    }

    fn add(&mut self, boxes: &mut [(Aabb, usize)]) {
        let all = boxes.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.0));
        self.0.push((all, boxes[0].1));
        if boxes.len() > 1 {
            let (axis, middle) =
                (Aabb::around(boxes.iter().map(|it| it.0.centre())).size().imax(), boxes.len() / 2);
            boxes.select_nth_unstable_by(middle, |a, b| {
                a.0.centre()[axis].total_cmp(&b.0.centre()[axis])
            });
            self.add(&mut boxes[..middle]);
            self.add(&mut boxes[middle..]);
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// Gives the number and the distance of each box that is within `limit` of another, and returns
    /// how many nodes it tested.
    pub(super) fn near(
        &self,
        other: &Aabb,
        limit: f64,
        found: &mut impl FnMut(usize, f64),
    ) -> usize {
        search(&self.0, other, limit, found)
    }
}

fn search(
    nodes: &[(Aabb, usize)],
    other: &Aabb,
    limit: f64,
    found: &mut impl FnMut(usize, f64),
) -> usize {
    let Some(((bounds, number), below)) = nodes.split_first() else { return 0 };
    let distance = distance(bounds, other);
    if distance > limit {
        return 1;
    }
    if below.is_empty() {
        found(*number, distance);
        return 1;
    }
    let (low, high) = below.split_at(nodes.len().div_ceil(2) / 2 * 2 - 1);
    1 + search(low, other, limit, found) + search(high, other, limit, found)
}
