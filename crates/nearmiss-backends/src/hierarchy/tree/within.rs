//! A tree against itself.
//!
//! Two items are parted at exactly one node, so the pairs are those between the two children of
//! each node, and those within each leaf. Every node is thus a task of its own.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::Volume;
use nearmiss_geometry::{Mesh, rounding_slack};

use super::{Node, Step, Tree, children};
use crate::gather::Gather;

impl<V: Volume> Tree<V> {
    pub(crate) fn self_pairs(
        &self,
        mesh: &Mesh,
        gather: &mut Gather,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let slack = rounding_slack(2.0 * self.reach);
        pairs_within(&self.nodes, slack, gather, probe, found, |a, b, probe, found| {
            let (a, b) = (self.items[a].id, self.items[b].id);
            probe.triangle_tests(1);
            found.extend(mesh.faces_intersect(a, b).then_some([a, b]));
        });
    }
}

/// `test` is given two items by their places in the tree, and pushes what it finds between them.
pub(super) fn pairs_within<V: Volume, P: Probe, T: Send>(
    nodes: &[Node<V>],
    slack: f64,
    gather: &mut Gather<(), T>,
    probe: &mut P,
    found: &mut Vec<T>,
    test: impl Fn(usize, usize, &mut P, &mut Vec<T>) + Sync,
) {
    gather.run(nodes.len(), probe, found, |run, (), probe, found| {
        let mut search = Search { nodes, slack, probe, found, test: &test };
        for index in run {
            if nodes[index].count == 0 {
                let [low, high] = children(nodes, index);
                search.compare(low, high);
            } else {
                let items = nodes[index].items();
                items.clone().for_each(|a| (a + 1..items.end).for_each(|b| search.test(a, b)));
            }
        }
    });
}

struct Search<'a, V, P, T, F> {
    nodes: &'a [Node<V>],
    slack: f64,
    probe: &'a mut P,
    found: &'a mut Vec<T>,
    test: &'a F,
}

impl<V: Volume, P: Probe, T, F: Fn(usize, usize, &mut P, &mut Vec<T>)> Search<'_, V, P, T, F> {
    #[inline(always)]
    fn compare(&mut self, a: usize, b: usize) {
        self.probe.volume_tests(1);
        if self.nodes[a].volume.overlaps_in_place(&self.nodes[b].volume, self.slack) {
            self.descend(a, b);
        }
    }

    fn descend(&mut self, a: usize, b: usize) {
        let (opened, kept) = match Step::after(&self.nodes[a], &self.nodes[b]) {
            Step::OpenA => (a, b),
            Step::OpenB => (b, a),
            Step::TestTriangles => {
                return self.nodes[a]
                    .items()
                    .for_each(|a| self.nodes[b].items().for_each(|b| self.test(a, b)));
            }
        };
        let [low, high] = children(self.nodes, opened);
        self.compare(low, kept);
        self.compare(high, kept);
    }

    #[inline(always)]
    fn test(&mut self, a: usize, b: usize) {
        (self.test)(a, b, self.probe, self.found);
    }
}
