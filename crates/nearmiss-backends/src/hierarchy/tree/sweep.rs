//! The simultaneous descent of two trees of boxes while one of them translates, to the first
//! contact.
//!
//! Of two children, the one that can touch earlier is searched first. Each contact that is found
//! then shortens the time in which the rest must touch to matter.

use nearmiss_core::Probe;
use nearmiss_geometry::moving::Polytope;
use nearmiss_geometry::volume::{Obb, Volume};
use nearmiss_geometry::{Pose, Triangle, Vec3, closest_point_on_triangle};

use super::{Item, Tree, TreePair};

/// B's translation from a pose.
pub(crate) struct Sweep {
    pub(crate) pose: Pose,
    pub(crate) shift: Vec3,
    /// Volumes further apart than this hold no contact.
    pub(crate) margin: f64,
}

impl TreePair<Obb> {
    /// Calls `test` on each triangle of A and posed triangle of B that may touch within the time
    /// limit, which is its last argument. `test` also gets their indices, and gives the new limit.
    pub(crate) fn sweep(
        &self,
        sweep: &Sweep,
        probe: &mut impl Probe,
        test: impl FnMut([&Triangle; 2], [u32; 2], f64) -> f64,
    ) {
        let placed = self.b.nodes[0].volume.posed(&sweep.pose);
        let mut search = Search { trees: self, sweep, limit: 1.0, probe, test };
        if search.boxes(0, &placed) <= 1.0 {
            search.descend(0, 0, &placed);
        }
    }

    /// Each triangle of A with each posed triangle of B, of those that are within `margin` of a
    /// point.
    pub(crate) fn pairs_at(
        &self,
        pose: &Pose,
        point: &Vec3,
        margin: f64,
        probe: &mut impl Probe,
    ) -> Vec<[Triangle; 2]> {
        let (of_a, of_b) = (
            self.a.near(point, margin, probe),
            self.b.near(&pose.inverse().apply(point), margin, probe),
        );
        of_a.iter().flat_map(|a| of_b.iter().map(|b| [*a, pose.apply_triangle(b)])).collect()
    }
}

impl Tree<Obb> {
    fn near(&self, point: &Vec3, margin: f64, probe: &mut impl Probe) -> Vec<Triangle> {
        let (mut found, mut waiting) = (Vec::new(), vec![0]);
        while let Some(index) = waiting.pop() {
            let (node, frame) = (&self.nodes[index], self.nodes[index].volume.pose());
            probe.volume_tests(1);
            if (frame.rotation().tr_mul(&(point - frame.translation())).abs() - node.volume.half())
                .max()
                > margin
            {
                continue;
            } else if node.count == 0 {
                waiting.extend(self.children(index));
                continue;
            }
            probe.triangle_tests(node.count as usize);
            let corners = self.items(node).iter().map(|item| item.corners);
            found.extend(
                corners
                    .filter(|it| (closest_point_on_triangle(it, point) - point).norm() <= margin),
            );
        }
        found
    }
}

impl Item {
    #[inline(always)]
    fn posed(&self, pose: &Pose) -> Self {
        Self { corners: pose.apply_triangle(&self.corners), id: self.id }
    }
}

struct Search<'a, P, F> {
    trees: &'a TreePair<Obb>,
    sweep: &'a Sweep,
    limit: f64,
    probe: &'a mut P,
    test: F,
}

impl<P: Probe, F: FnMut([&Triangle; 2], [u32; 2], f64) -> f64> Search<'_, P, F> {
    /// When a box of A and a placed box of B can first touch.
    #[inline(always)]
    fn boxes(&mut self, a: usize, placed: &Obb) -> f64 {
        self.probe.volume_tests(1);
        let Sweep { shift, margin, .. } = self.sweep;
        self.trees.a.nodes[a]
            .volume
            .earliest_overlap(placed, shift, *margin, self.limit)
            .unwrap_or(f64::INFINITY)
    }

    /// Visits two things in the order of their times, each unless the limit has passed it by then.
    #[inline(always)]
    fn in_order(&mut self, times: [f64; 2], mut visit: impl FnMut(&mut Self, usize)) {
        let first = usize::from(times[1] < times[0]);
        for which in [first, 1 - first] {
            if times[which] <= self.limit {
                visit(self, which);
            }
        }
    }

    fn descend(&mut self, a: usize, b: usize, placed: &Obb) {
        let (TreePair { a: tree_a, b: tree_b, .. }, pose) = (self.trees, &self.sweep.pose);
        let (node_a, node_b) = (&tree_a.nodes[a], &tree_b.nodes[b]);
        if node_b.count > 0 {
            tree_b.items(node_b).iter().for_each(|item| self.below_a(a, &item.posed(pose)));
        } else if node_a.count > 0 {
            tree_a.items(node_a).iter().for_each(|item| self.below_b(item, b));
        } else if node_a.volume.size() < node_b.volume.size() {
            let halves = tree_b.children(b);
            let placed = [
                tree_b.nodes[halves[0]].volume.posed(pose),
                tree_b.nodes[halves[1]].volume.posed(pose),
            ];
            let times = [self.boxes(a, &placed[0]), self.boxes(a, &placed[1])];
            self.in_order(times, |search, which| search.descend(a, halves[which], &placed[which]));
        } else {
            let halves = tree_a.children(a);
            let times = [self.boxes(halves[0], placed), self.boxes(halves[1], placed)];
            self.in_order(times, |search, which| search.descend(halves[which], b, placed));
        }
    }

    /// A subtree of A against one triangle of B.
    fn below_a(&mut self, a: usize, triangle: &Item) {
        let (tree, Sweep { shift, margin, .. }) = (&self.trees.a, self.sweep);
        if tree.nodes[a].count > 0 {
            return tree
                .items(&tree.nodes[a])
                .iter()
                .for_each(|item| self.triangles(item, triangle));
        }
        let times = self.children(tree, a, |volume, limit| {
            volume.earliest_contact(&triangle.corners, shift, *margin, limit)
        });
        self.in_order(times, |search, which| search.below_a(tree.children(a)[which], triangle));
    }

    /// One triangle of A against a subtree of B.
    fn below_b(&mut self, triangle: &Item, b: usize) {
        let (tree, Sweep { pose, shift, margin }) = (&self.trees.b, self.sweep);
        if tree.nodes[b].count > 0 {
            let posed = tree.items(&tree.nodes[b]).iter().map(|item| item.posed(pose));
            return posed.for_each(|posed| self.triangles(triangle, &posed));
        }
        let times = self.children(tree, b, |volume, limit| {
            triangle.corners.earliest_contact(&volume.posed(pose), shift, *margin, limit)
        });
        self.in_order(times, |search, which| search.below_b(triangle, tree.children(b)[which]));
    }

    #[inline(always)]
    fn children(
        &mut self,
        tree: &Tree<Obb>,
        node: usize,
        earliest: impl Fn(&Obb, f64) -> Option<f64>,
    ) -> [f64; 2] {
        self.probe.volume_tests(2);
        tree.children(node)
            .map(|child| earliest(&tree.nodes[child].volume, self.limit).unwrap_or(f64::INFINITY))
    }

    #[inline]
    fn triangles(&mut self, a: &Item, b: &Item) {
        if self.limit >= 0.0 {
            self.probe.triangle_tests(1);
            self.limit = (self.test)([&a.corners, &b.corners], [a.id, b.id], self.limit);
        }
    }
}
