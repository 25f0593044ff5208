//! The distance between meshes that are many times their size apart.
//!
//! In `f32` the margin grows with the separation, until it hides the meshes' shapes and nothing is
//! culled. This search reads the same boxes in `f64`, so only their own rounding remains. So far
//! apart, the gaps along the line of centres and between the best witnesses are all the bound it
//! needs.

use nearmiss_geometry::Probe;
use nearmiss_geometry::{Vec3, Witness};

use super::best::Best;
use super::facing::Facing;
use super::placement::Placement;
use super::sieve::Seeker;
use super::tree::{LEAF, Row, UNUSED, WIDTH};

pub(super) fn search(best: Best, probe: &mut impl Probe) -> Witness {
    let (placement, facing) = (best.placement, Facing::of(best.placement));
    let mut search = Search { placement, facing, probe, best, limit: 0.0 };
    search.set_limit();
    search.descend([search.read(0, 0), search.read(1, 0)]);
    search.best.witness
}

/// A box in A's frame, as its centre and its half edges.
#[derive(Clone, Copy)]
struct Placed {
    centre: Vec3,
    edges: [Vec3; 3],
    link: u32,
    /// The node that it links to, or for a leaf the one that holds it.
    node: u32,
}

struct Search<'a, P> {
    placement: &'a Placement<'a>,
    facing: Option<Facing>,
    probe: &'a mut P,
    best: Best<'a>,
    limit: f64,
}

impl<P: Probe> Search<'_, P> {
    fn read(&self, side: usize, slot: u32) -> Placed {
        let (node, lane) = self.placement.trees[side].slot(slot);
        let vector = |rows: &[Row; 3]| {
            let stored = Vec3::from(rows.each_ref().map(|row| f64::from(row[lane])));
            if side == 0 { stored } else { self.placement.pose.rotate(&stored) }
        };
        Placed {
            centre: vector(&node.centre) + self.placement.offset * side as f64,
            edges: [0, 1, 2].map(|i| vector(&node.axes[i]) * f64::from(node.half[i][lane])),
            link: node.links[lane],
            node: if node.links[lane] & LEAF == 0 { node.links[lane] } else { slot / WIDTH as u32 },
        }
    }

    fn descend(&mut self, boxes: [Placed; 2]) {
        let (nodes, limit) = (boxes.map(|placed| placed.node), self.best.limit());
        if self.facing.as_ref().is_some_and(|it| it.parts(self.placement, nodes, limit)) {
            return;
        }
        let length = |side: usize| {
            if boxes[side].link & LEAF == 0 { boxes[side].edges[0].norm_squared() } else { -1.0 }
        };
        let side = usize::from(length(1) > length(0));
        if length(side) < 0.0 {
            return self.compare_leaves(boxes.map(|placed| placed.link));
        }
        let mut children = [(f64::INFINITY, boxes); WIDTH];
        let mut used = 0;
        for slot in (0..WIDTH as u32).map(|lane| boxes[side].link * WIDTH as u32 + lane) {
            let mut pair = boxes;
            pair[side] = self.read(side, slot);
            if pair[side].link != UNUSED {
                self.probe.volume_tests(1);
                let between = pair[1].centre - pair[0].centre;
                let gap = |along: &Vec3| {
                    let radii: f64 = pair
                        .iter()
                        .flat_map(|placed| &placed.edges)
                        .map(|edge| edge.dot(along).abs())
                        .sum();
                    between.dot(along) - radii
                };
                children[used] = (gap(&between.normalize()).max(gap(&self.best.normal)), pair);
                used += 1;
            }
        }
        children[..used].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(bound, pair) in &children[..used] {
            if bound <= self.limit && !self.best.is_enough() {
                self.descend(pair);
            }
        }
    }

    fn compare_leaves(&mut self, links: [u32; 2]) {
        let placement = self.placement;
        let [of_a, of_b] = [0, 1].map(|side| {
            placement.trees[side].leaf(links[side]).ids.into_iter().take_while(|&id| id != UNUSED)
        });
        let fronts = of_a.clone().map(|a| self.best.front_of_a(&placement.meshes[0].triangle(a)));
        let (front, normal) = (fronts.fold(f64::NEG_INFINITY, f64::max), self.best.normal);
        for b in of_b {
            self.probe.volume_tests(1);
            let posed = placement.pose.apply_triangle(&placement.meshes[1].triangle(b));
            // `front` holds only until a better pair turns the normal.
            if normal == self.best.normal
                && self.best.rules_out(self.best.front_of_b(&posed) - front)
            {
                continue;
            }
            for a in of_a.clone() {
                self.probe.triangle_tests(1);
                self.best.offer([a, b]);
            }
        }
        self.set_limit();
    }

    fn set_limit(&mut self) {
        let placement = self.placement;
        // Rounding moved a vertex by uρ, a centre by √3uρ, and each of three half edges by 2uρ.
        let rounding = 5.0 * f64::from(f32::EPSILON) * placement.radii;
        self.limit =
            placement.worth_testing(self.best.witness.distance) * placement.scale + rounding;
    }
}
