//! The flat faces of two meshes that a pose makes parallel.

use nearmiss_geometry::{Probe, Vec3};

use super::best::Best;
use super::flats::{Across, MOST, gap};
use super::placement::Placement;
use super::sieve::Seeker;
use super::tree::Side;

#[derive(Default)]
pub(super) struct Facing {
    /// One direction in A's frame and in B's, and how far along it B's origin lies.
    ways: [([Across; 2], f64); MOST],
    count: usize,
}

impl Facing {
    /// `None` if there are no such faces, or only of a few triangles.
    #[inline]
    pub(super) fn of(placement: &Placement) -> Option<Self> {
        let [a, b] = placement.trees.map(|tree| &tree.flats);
        if !(a.is_fine || b.is_fine) || b.normals.is_empty() {
            return None;
        }
        let mut facing = None;
        for (index, normal) in a.normals.iter().enumerate() {
            if let Some(in_b) = b.across(&placement.pose.unrotate(normal)) {
                let Self { ways, count } = facing.get_or_insert_default();
                let origin = normal.dot(placement.pose.translation());
                ways[*count] = ([Across::normal(index), in_b], origin);
                *count += 1;
            }
        }
        facing
    }

    /// Whether a node of A and one of B are further apart than a length. It errs by under a
    /// sixteenth of the slack.
    #[inline]
    pub(super) fn parts(&self, placement: &Placement, [a, b]: [u32; 2], length: f64) -> bool {
        self.ways[..self.count].iter().any(|([in_a, in_b], origin)| {
            let of_b = in_b.span(placement.trees[1], b).map(|end| end + origin);
            gap(in_a.span(placement.trees[0], a), of_b) > length
        })
    }

    /// If one mesh lies wholly beyond such a face of the other, offers a pair from where the faces
    /// come closest, which `f32` could not find. Tells whether no other pair can be closer.
    ///
    /// It starts on B's lower side, and takes the nearest point of each mesh in turn.
    pub(super) fn settles(&self, best: &mut Best, probe: &mut impl Probe) -> bool {
        let placement @ &Placement { level, trees, meshes, pose, .. } = best.placement;
        let downhill = self.ways[..self.count].iter().find_map(|([in_a, in_b], origin)| {
            let (of_a, of_b) =
                (in_a.span(trees[0], 0), in_b.span(trees[1], 0).map(|it| it + origin));
            let sign = (of_a[0] - of_b[0]).signum();
            (gap(of_a, of_b) > placement.slack).then(|| in_b.tilt() * sign)
        });
        let Some(downhill) = downhill else { return false };
        let [a, b] = [0, 1].map(|side| Side { level, tree: trees[side], mesh: meshes[side] });
        let mut on_b = meshes[1].bounds().centre();
        if let Some(way) = downhill.try_normalize(1e-15) {
            on_b = b.nearest(&(on_b + way * (4.0 * meshes[1].diagonal())), f64::INFINITY, probe).0;
        }
        for _ in 0..2 {
            if self.parts(placement, [0, 0], best.limit()) {
                break;
            }
            let (on_a, of_a) = a.nearest(&pose.apply(&on_b), f64::INFINITY, probe);
            let seen: Vec3 = pose.unrotate(&(on_a - pose.translation()));
            let of_b;
            (on_b, of_b) = b.nearest(&seen, f64::INFINITY, probe);
            best.offer([of_a, of_b]);
        }
        self.parts(placement, [0, 0], best.limit())
    }
}
