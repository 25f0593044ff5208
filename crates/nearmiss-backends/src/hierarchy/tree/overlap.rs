//! The simultaneous descent of two trees, to the triangles that meet.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::Volume;
use nearmiss_geometry::{Pose, triangles_intersect};

use super::{Node, Step, TreePair};

impl<V: Volume> TreePair<V> {
    /// Whether any triangles meet.
    pub(crate) fn intersect(&self, pose: &Pose, probe: &mut impl Probe) -> bool {
        self.first_pair(pose, probe).is_some()
    }

    /// The first pair of triangles that the search finds to meet.
    pub(crate) fn first_pair(&self, pose: &Pose, probe: &mut impl Probe) -> Option<[u32; 2]> {
        let mut first = None;
        self.any_contact(pose, probe, |pair| first.replace(pair).is_none());
        first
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
    pub(crate) fn any_contact(
        &self,
        pose: &Pose,
        probe: &mut impl Probe,
        stop: impl FnMut([u32; 2]) -> bool,
    ) -> bool {
        self.any_contact_placing(pose, probe, stop, |_, volume, setup| volume.place(setup))
    }

    /// The same, where `place` carries a node of B, with its index, into A's frame.
    #[inline]
    pub(crate) fn any_contact_placing(
        &self,
        pose: &Pose,
        probe: &mut impl Probe,
        stop: impl FnMut([u32; 2]) -> bool,
        place: impl Fn(usize, &V, &V::Setup) -> V::Placed,
    ) -> bool {
        let setup = V::setup(pose, self.slack(pose), self.options);
        let placed = place(0, &self.b.nodes[0].volume, &setup);
        let mut search = Search { trees: self, pose, setup, probe, stop, place };
        search.overlap(0, &placed) && search.descend(0, 0, &placed)
    }
}

struct Search<'a, V: Volume, P, F, G> {
    trees: &'a TreePair<V>,
    pose: &'a Pose,
    setup: V::Setup,
    probe: &'a mut P,
    stop: F,
    place: G,
}

impl<V: Volume, P: Probe, F, G> Search<'_, V, P, F, G>
where
    F: FnMut([u32; 2]) -> bool,
    G: Fn(usize, &V, &V::Setup) -> V::Placed,
{
    #[inline(always)]
    fn overlap(&mut self, a: usize, placed: &V::Placed) -> bool {
        self.probe.volume_tests(1);
        self.trees.a.nodes[a].volume.overlaps(placed, &self.setup)
    }

    /// Goes below two nodes that overlap. B's volume is placed once, for all that is tested against
    /// it.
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
                    let placed = (self.place)(b, &tree_b.nodes[b].volume, &self.setup);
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use nearmiss_core::{Counters, Meshes, Query};
    use nearmiss_geometry::volume::Kdop;
    use nearmiss_geometry::{Mesh, Triangle, Vec3};

    use super::super::{Layout, Split, Update};
    use super::*;

    static FITS: AtomicU32 = AtomicU32::new(0);
    static SETUPS: AtomicU32 = AtomicU32::new(0);

    #[derive(Clone, Copy)]
    struct Counted(Kdop<9>);

    impl Volume for Counted {
        type Options = ();
        type Setup = <Kdop<9> as Volume>::Setup;
        type Placed = Kdop<9>;

        fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, (): ()) -> Self {
            FITS.fetch_add(1, Relaxed);
            Self(Kdop::fit(triangles, ()))
        }

        fn around_both<'a>(
            _: [&Self; 2],
            triangles: impl Iterator<Item = &'a Triangle> + Clone,
        ) -> Self {
            Self::fit(triangles, ())
        }

        fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
            self.0.overlaps_in_place(&other.0, slack)
        }

        fn outline(&self) -> nearmiss_geometry::volume::Outline {
            self.0.outline()
        }

        fn size(&self) -> f64 {
            self.0.size()
        }

        fn setup(pose: &Pose, slack: f64, (): ()) -> Self::Setup {
            SETUPS.fetch_add(1, Relaxed);
            Kdop::setup(pose, slack, ())
        }

        fn place(&self, setup: &Self::Setup) -> Kdop<9> {
            self.0.place(setup)
        }

        fn overlaps(&self, other: &Kdop<9>, setup: &Self::Setup) -> bool {
            self.0.overlaps(other, setup)
        }
    }

    #[test]
    fn a_dop_query_finds_its_coefficients_once_and_refits_nothing() {
        let fan: Vec<Triangle> =
            (1..50).map(|k| [Vec3::zeros(), Vec3::new(1.0, k.into(), 0.0), Vec3::z()]).collect();
        let mesh = Mesh::from_triangles(&fan).unwrap();
        let trees = TreePair::<Counted>::build(
            Meshes::rigid(&mesh, &mesh, Query::Pairs, 1),
            Layout { split: Split::Mean, leaf_size: 1, update: Update::Refit },
            (),
        );
        let (fits, mut counters) = (FITS.load(Relaxed), Counters::default());
        trees.pairs(
            &Pose::new(Vec3::zeros(), [0.1, 0.2, 0.3, 1.0]).unwrap(),
            &mut counters,
            &mut Vec::new(),
        );
        assert!(counters.volume_tests > 1000);
        assert_eq!((FITS.load(Relaxed), SETUPS.load(Relaxed)), (fits, 1));
    }
}
