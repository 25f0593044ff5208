//! The deepest point of B's surface in A: branch and bound down B's tree, and then within its
//! triangles.
//!
//! No point of a ball is deeper than its centre by more than its radius.

use nearmiss_geometry::Probe;
use nearmiss_geometry::solid::{Deepest, Reading};
use nearmiss_geometry::{Pose, Triangle, Vec3};

use super::solid::Solid;
use super::tree::{LEAF, Side, UNUSED, WIDTH};

/// Covers the rounding of a box in `f32`, as a share of how far it reaches.
const ROUNDING: f64 = 1e-5;

pub(super) struct Search<'a, P> {
    a: Solid<'a>,
    b: Side<'a>,
    pose: &'a Pose,
    /// The triangles that meet, sorted by B's.
    pairs: &'a [[u32; 2]],
    /// The last point that was read, with its signed distance.
    last: Option<(Vec3, f64)>,
    probe: &'a mut P,
}

impl<'a, P: Probe> Search<'a, P> {
    pub(super) fn new(
        a: Solid<'a>,
        b: Side<'a>,
        pose: &'a Pose,
        pairs: &'a mut [[u32; 2]],
        probe: &'a mut P,
    ) -> Self {
        pairs.sort_unstable_by_key(|&[i, j]| [j, i]);
        Self { a, b, pose, pairs, last: None, probe }
    }

    /// `pieces` has a vertex of each piece of B.
    pub(super) fn deepest(mut self, pieces: &[u32], deepest: &mut Deepest) -> Reading {
        let (a, b, pose) = (self.a.boundary, self.b, self.pose);
        deepest.start(a.mesh, b.mesh, pose);
        let mut points =
            pieces.iter().map(|&vertex| pose.apply(&b.mesh.vertices()[vertex as usize]));
        if !self.pairs.is_empty() || points.any(|point| self.bound(&point, 0.0) > 0.0) {
            self.descend(b.tree.root(), deepest);
        }
        deepest.reading()
    }

    fn descend(&mut self, link: u32, deepest: &mut Deepest) {
        let (a, b, pose, pairs) = (self.a.boundary, self.b, self.pose, self.pairs);
        let posed = |id: u32| pose.apply_triangle(&b.mesh.triangle(id));
        let below = if link & LEAF == 0 {
            b.tree.nodes[link as usize].links
        } else {
            b.tree.leaf(link).ids
        };
        let mut order = [(f64::NEG_INFINITY, UNUSED); WIDTH];
        for (lane, &next) in below.iter().enumerate().filter(|(_, next)| **next != UNUSED) {
            let (centre, radius) =
                if link & LEAF == 0 { self.ball(link, lane) } else { around(&posed(next)) };
            order[lane] = (self.bound(&centre, radius), next);
        }
        order.sort_unstable_by(|p, q| q.0.total_cmp(&p.0));
        for (bound, next) in order {
            if bound <= deepest.limit() {
                return;
            } else if link & LEAF == 0 {
                self.descend(next, deepest);
            } else {
                let own = pairs[pairs.partition_point(|pair| pair[1] < next)..].iter();
                let crossing =
                    own.take_while(|pair| pair[1] == next).map(|pair| a.mesh.triangle(pair[0]));
                deepest.search(&posed(next), crossing, &mut |point| self.read(point));
            }
        }
    }

    /// Around one of the boxes of a node of B, in A's frame.
    fn ball(&self, node: u32, lane: usize) -> (Vec3, f64) {
        let tree = self.b.tree;
        let node = &tree.nodes[node as usize];
        let [centre, half] =
            [&node.centre, &node.half].map(|rows| Vec3::from(rows.map(|row| f64::from(row[lane]))));
        let radius = half.norm() + ROUNDING * f64::from(node.reach[lane]);
        (self.pose.apply(&(centre / tree.scale + tree.centre)), radius / tree.scale)
    }

    /// No point of the ball is deeper than this.
    fn bound(&mut self, centre: &Vec3, radius: f64) -> f64 {
        let bounds = self.a.boundary.mesh.bounds();
        let beyond = (bounds.min - centre).sup(&(centre - bounds.max)).max();
        self.probe.volume_tests(1);
        radius - if beyond > radius { beyond } else { self.read(centre).0.value }
    }

    fn read(&mut self, point: &Vec3) -> (Reading, Triangle) {
        let known = self.last.as_ref().map(|(point, value)| (point, *value));
        let (reading, id) = self.a.read(point, known, self.probe);
        self.last = Some((*point, reading.value));
        (reading, self.a.boundary.mesh.triangle(id))
    }
}

fn around([a, b, c]: &Triangle) -> (Vec3, f64) {
    let centre = a + ((b - a) + (c - a)) / 3.0;
    (centre, [a, b, c].map(|corner| (corner - centre).norm()).into_iter().fold(0.0, f64::max))
}
