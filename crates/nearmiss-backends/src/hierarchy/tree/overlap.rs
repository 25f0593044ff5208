//! The simultaneous descent of two trees, to the triangles that meet.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::Volume;
use nearmiss_geometry::{Pose, triangles_intersect};

use super::{Node, Step, TreePair};

impl<V: Volume> TreePair<V> {
    /// Whether any triangles meet.
    pub(crate) fn intersect(&self, pose: &Pose, probe: &mut impl Probe) -> bool {
        self.any_contact(pose, probe, |_| true)
    }

    /// Pushes every pair of triangles that meet.
    pub(crate) fn pairs(&self, pose: &Pose, probe: &mut impl Probe, found: &mut Vec<[u32; 2]>) {
        self.any_contact(pose, probe, |pair| {
            found.push(pair);
            false
        });
    }

    /// Reports each pair of triangles that meet until `stop` says so, and tells whether it did.
    #[inline]
    fn any_contact(&self, pose: &Pose, probe: &mut impl Probe, stop: impl FnMut([u32; 2]) -> bool) -> bool {
        let setup = V::setup(pose, self.slack(pose), self.options);
        let placed = self.b.nodes[0].volume.place(&setup);
        let mut search = Search { trees: self, pose, setup, probe, stop };
        search.overlap(0, &placed) && search.descend(0, 0, &placed)
    }
}

struct Search<'a, V: Volume, P, F> {
    trees: &'a TreePair<V>,
    pose: &'a Pose,
    setup: V::Setup,
    probe: &'a mut P,
    stop: F,
}

impl<V: Volume, P: Probe, F: FnMut([u32; 2]) -> bool> Search<'_, V, P, F> {
    #[inline(always)]
    fn overlap(&mut self, a: usize, placed: &V::Placed) -> bool {
        self.probe.volume_tests(1);
        self.trees.a.nodes[a].volume.overlaps(placed, &self.setup)
    }

    /// Goes below two nodes that overlap. B's volume is placed once, for all that is tested against it.
    fn descend(&mut self, a: usize, b: usize, placed: &V::Placed) -> bool {
        let TreePair { a: tree_a, b: tree_b, .. } = self.trees;
        let (node_a, node_b) = (&tree_a.nodes[a], &tree_b.nodes[b]);
        match Step::after(node_a, node_b) {
            Step::OpenA => {
                for a in tree_a.children(a) {
                    if self.overlap(a, placed) && self.descend(a, b, placed) {
                        return true;
                    }
                }
                false
            }
            Step::OpenB => {
                for b in tree_b.children(b) {
                    let placed = tree_b.nodes[b].volume.place(&self.setup);
                    if self.overlap(a, &placed) && self.descend(a, b, &placed) {
                        return true;
                    }
                }
                false
            }
            Step::TestTriangles => self.test_triangles(node_a, node_b),
        }
    }

    #[inline(never)]
    fn test_triangles(&mut self, a: &Node<V>, b: &Node<V>) -> bool {
        self.trees.b.items(b).iter().any(|b| {
            let posed = self.pose.apply_triangle(&b.corners);
            self.trees.a.items(a).iter().any(|a| {
                self.probe.triangle_tests(1);
                triangles_intersect(&posed, &a.corners) && (self.stop)([a.id, b.id])
            })
        })
    }
}
