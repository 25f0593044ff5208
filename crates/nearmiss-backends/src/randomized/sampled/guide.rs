//! A shallow tree of 18-DOPs that says where new pairs are worth drawing (Kimmerle, Nesme and Faure
//! 2004).
//!
//! Its leaves are whole patches of the mesh. The search stops at them, and never pairs up their
//! triangles. With a margin it is updated lazily: a leaf is grown by that much, and stands until one
//! of its vertices has moved as far.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::{Kdop, Volume};
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3, rounding_slack};

use crate::randomized::halves::{Halves, children};

type Dop = Kdop<9>;

/// With smaller patches the tree would do the work that the pairs are there to do.
const SMALLEST_PATCH: usize = 8;

pub(super) struct Guide {
    halves: Halves,
    volumes: Box<[Dop]>,
    /// Each leaf's vertices, once each and three at a time. Its triangles would name most of them
    /// six times.
    corners: Box<[Box<[[u32; 3]]>]>,
    margin: f64,
    /// With a margin, where those vertices were when each leaf was last fitted.
    anchors: Box<[Box<[Triangle]>]>,
    /// The mesh's.
    reach: f64,
}

impl Guide {
    pub(super) fn new(mesh: &Mesh, depth: u32, margin: f64) -> Self {
        let halves = Halves::new(mesh, depth, SMALLEST_PATCH);
        let volumes = vec![Dop::fit([].iter(), ()); halves.nodes()].into();
        let corners: Box<[Box<[[u32; 3]]>]> = (halves.nodes() / 2..halves.nodes())
            .map(|leaf| corners(mesh, halves.triangles(leaf)))
            .collect();
        let nowhere = |leaf: &[[u32; 3]]| vec![[Vec3::repeat(f64::INFINITY); 3]; leaf.len()].into();
        let anchors = corners.iter().filter(|_| margin > 0.0).map(|leaf| nowhere(leaf)).collect();
        let mut guide = Self { halves, volumes, corners, margin, anchors, reach: 0.0 };
        guide.refit(mesh);
        guide
    }

    pub(super) fn refit(&mut self, mesh: &Mesh) {
        let both = |a: &Dop, b: &Dop| Dop::around_both([a, b], [].iter());
        for node in (0..self.volumes.len()).rev() {
            self.volumes[node] = if self.is_leaf(node) {
                let leaf = node - self.volumes.len() / 2;
                let place = |three: &[u32; 3]| three.map(|vertex| mesh.vertices()[vertex as usize]);
                let points = self.corners[leaf].iter().map(place);
                if let Some(anchors) = self.anchors.get_mut(leaf) {
                    let mut moves = points.clone().flatten().zip(anchors.as_flattened());
                    if moves.all(|(now, then)| (now - then).norm_squared() <= self.margin.powi(2)) {
                        continue;
                    }
                    anchors.iter_mut().zip(points.clone()).for_each(|(then, now)| *then = now);
                }
                let fits = points.map(|three| Dop::fit([three].iter(), ()));
                fits.fold(Dop::fit([].iter(), ()), |all, fit| both(&all, &fit)).grown(self.margin)
            } else {
                let [low, high] = children(node);
                both(&self.volumes[low], &self.volumes[high])
            };
        }
        self.reach = mesh.reach();
    }

    /// The triangles of a leaf. There is at least one.
    #[inline]
    pub(super) fn patch(&self, leaf: usize) -> &[u32] {
        self.halves.triangles(leaf)
    }

    /// Appends the pairs of leaves that overlap, of this tree and of another at a pose.
    pub(super) fn overlaps(
        &self,
        other: &Self,
        pose: &Pose,
        probe: &mut impl Probe,
        leaves: &mut Vec<[u32; 2]>,
    ) {
        let mut descent = Descent::new([self, other], pose, probe, leaves);
        descent.compare([0, 0], &descent.place(0));
    }

    /// Appends the pairs of its own leaves that overlap. A patch can cross itself, so each is
    /// paired with itself too.
    pub(super) fn overlaps_within(&self, probe: &mut impl Probe, leaves: &mut Vec<[u32; 2]>) {
        let mut descent = Descent::new([self, self], &Pose::IDENTITY, probe, leaves);
        for node in 0..self.volumes.len() {
            if self.is_leaf(node) {
                descent.leaves.push([node as u32; 2]);
            } else {
                let halves = children(node);
                descent.compare(halves, &descent.place(halves[1]));
            }
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let corners: usize =
            self.corners.iter().map(|leaf| size_of_val(leaf) + size_of_val(&**leaf)).sum();
        let anchors: usize =
            self.anchors.iter().map(|leaf| size_of_val(leaf) + size_of_val(&**leaf)).sum();
        self.halves.memory_bytes() + size_of_val(&*self.volumes) + corners + anchors
    }

    #[inline]
    fn is_leaf(&self, node: usize) -> bool {
        node >= self.volumes.len() / 2
    }
}

fn corners(mesh: &Mesh, patch: &[u32]) -> Box<[[u32; 3]]> {
    let mut vertices: Vec<u32> =
        patch.iter().flat_map(|&face| mesh.indices()[face as usize]).collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices.chunks(3).map(|some| std::array::from_fn(|slot| some[slot % some.len()])).collect()
}

struct Descent<'a, P> {
    guides: [&'a Guide; 2],
    setup: <Dop as Volume>::Setup,
    probe: &'a mut P,
    leaves: &'a mut Vec<[u32; 2]>,
}

impl<'a, P: Probe> Descent<'a, P> {
    fn new(
        guides: [&'a Guide; 2],
        pose: &Pose,
        probe: &'a mut P,
        leaves: &'a mut Vec<[u32; 2]>,
    ) -> Self {
        let slack = rounding_slack(guides[0].reach + guides[1].reach + pose.translation().norm());
        Self { guides, setup: Dop::setup(pose, slack, ()), probe, leaves }
    }

    #[inline]
    fn place(&self, node: usize) -> Dop {
        self.guides[1].volumes[node].place(&self.setup)
    }

    fn compare(&mut self, [i, j]: [usize; 2], placed: &Dop) {
        let [a, b] = self.guides;
        self.probe.volume_tests(1);
        if !a.volumes[i].overlaps(placed, &self.setup) {
            return;
        }
        if a.is_leaf(i) && b.is_leaf(j) {
            self.leaves.push([i as u32, j as u32]);
        } else if b.is_leaf(j) || (!a.is_leaf(i) && a.volumes[i].size() >= b.volumes[j].size()) {
            children(i).into_iter().for_each(|i| self.compare([i, j], placed));
        } else {
            children(j).into_iter().for_each(|j| self.compare([i, j], &self.place(j)));
        }
    }
}
