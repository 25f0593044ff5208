//! When two meshes first touch: conservative advancement (Mirtich 1996), for each pair of boxes or
//! triangles by itself.
//!
//! A pair carries a time before which it surely does not touch, and the earliest pair goes on next.
//! So a place where the bodies slide past each other holds back no other. A step lasts as long as
//! a [slab](super::slabs) does, which for a translation is a step of Newton's method.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{Probe, Triangle, Vec3, parts, rounding_slack, triangle_distance};

use super::slabs::{Cell, Moment};
use super::tree::{LEAF, Row, Side, UNUSED, WIDTH};
use super::{Mesh, Workspace};

/// The search gives up after so many tests, and so many more for each triangle.
const MOST_TESTS: [usize; 2] = [10_000_000, 1000];
/// A pair takes so many steps before the others get their turn.
const STEPS_IN_A_TURN: usize = 4;
/// Below this share of the coordinates, a gap has no direction that can be trusted.
const NEAR: f64 = 1e-7;

/// A first contact.
#[derive(Debug, Clone, Copy)]
pub struct Arrival {
    /// The first time at which the bodies are within rounding of each other.
    pub time: f64,
    /// Where, in A's frame. `None` if the search gave up at that time.
    pub point: Option<Vec3>,
    /// A unit vector from B towards A. Zero if their triangles meet from the start.
    pub normal: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Triangle(u32),
    Slot(u32),
}

/// By the bits of their times, which are not negative and so sort as the times do.
pub(super) type Candidates = BinaryHeap<Reverse<(u64, [Piece; 2])>>;

struct Search<'a> {
    sides: [Side<'a>; 2],
    motion: &'a Motion,
    radii: f64,
    slack: f64,
    /// The size of the coordinates, and the speed of B's fastest point.
    reach: f64,
    fastest: f64,
    /// Of boxes, and of triangles.
    tests: [usize; 2],
}

impl Side<'_> {
    /// A stored box is the rounding of a true one, and strays from that by under 16·2⁻²⁴ of its
    /// reach.
    fn cell(&self, piece: Piece) -> Cell {
        let (node, lane) = match piece {
            Piece::Triangle(id) => return Cell::around(&self.mesh.triangle(id)),
            Piece::Slot(slot) => self.tree.slot(slot),
        };
        let vector = |rows: &[Row; 3]| Vec3::from(rows.each_ref().map(|row| f64::from(row[lane])));
        let (unit, axes) = (self.tree.scale.recip(), node.axes.each_ref().map(vector));
        let half = vector(&node.half) * unit;
        Cell {
            centre: vector(&node.centre) * unit + self.tree.centre,
            edges: [0, 1, 2].map(|axis| axes[axis] * half[axis]),
            axes,
            blur: (f64::from(8.0 * f32::EPSILON * node.reach[lane]) + 1e-12) * unit,
        }
    }

    fn children(&self, slot: u32) -> impl Iterator<Item = Piece> {
        let (node, lane) = self.tree.slot(slot);
        let link = node.links[lane];
        let is_leaf = link & LEAF != 0;
        let own =
            if is_leaf { self.tree.leaf(link).ids } else { self.tree.nodes[link as usize].links };
        (0..).zip(own).filter(|it| it.1 != UNUSED).map(move |(lane, id)| {
            if is_leaf { Piece::Triangle(id) } else { Piece::Slot(link * WIDTH as u32 + lane) }
        })
    }
}

impl Search<'_> {
    fn triangles(&self, [a, b]: [u32; 2], moment: &Moment) -> [Triangle; 2] {
        let [of_a, of_b] = self.sides.map(|side| side.mesh);
        [of_a.triangle(a), moment.pose.apply_triangle(&of_b.triangle(b))]
    }

    /// A later time before which two cells do not touch.
    fn advance_cells(&mut self, [a, b]: &[Cell; 2], mut time: f64, now: &Moment) -> f64 {
        let margin = self.radii + 2.0 * self.slack;
        let mut step = now.cells_apart(a, b, margin);
        for _ in 1..STEPS_IN_A_TURN {
            (time, self.tests[0]) = (time + step, self.tests[0] + 1);
            if step < 1e-12 || time > 1.0 {
                return time;
            }
            step = Moment::of(self.motion, time).cells_apart(a, b, margin);
        }
        time + step
    }

    /// How long two triangles surely stay apart. `None` if they touch.
    fn step(&mut self, ids: [u32; 2], now: &Moment) -> Option<f64> {
        let pair = self.triangles(ids, now);
        let (witness, short) =
            (triangle_distance(&pair[0], &pair[1]), self.radii + self.slack / 2.0);
        self.tests[1] += 1;
        (witness.distance > self.radii + self.slack).then(|| {
            let (way, gap) = (witness.on_a - witness.on_b, witness.distance - short);
            // The way errs by a rounding over its length, which tilts a slab across all the reach.
            let is_blurred = gap * witness.distance < 10.0 * (NEAR * self.reach).powi(2);
            let step = now.triangles_apart(&pair, way, short);
            let step =
                if is_blurred { step.max(now.features_apart(&pair, way, short)) } else { step };
            step.max(gap / self.fastest)
        })
    }

    /// The time, and the triangles that touch then unless it gave up.
    #[inline(never)]
    fn run(&mut self, candidates: &mut Candidates) -> Option<(f64, Option<[u32; 2]>)> {
        let triangles: usize = self.sides.iter().map(|side| side.mesh.triangle_count()).sum();
        let keep = |candidates: &mut Candidates, time: f64, pieces| {
            candidates.extend((time <= 1.0).then_some(Reverse((time.to_bits(), pieces))));
        };
        candidates.clear();
        keep(candidates, 0.0, [Piece::Slot(0); 2]);
        while let Some(Reverse((bits, pieces))) = candidates.pop() {
            let time = f64::from_bits(bits);
            if self.tests[0] + self.tests[1] > MOST_TESTS[0] + MOST_TESTS[1] * triangles {
                return Some((time, None));
            }
            let now = Moment::of(self.motion, time);
            let cells = || [0, 1].map(|side| self.sides[side].cell(pieces[side]));
            let (mut cells, side, slot) = match pieces {
                [Piece::Triangle(a), Piece::Triangle(b)] => {
                    let Some(step) = self.step([a, b], &now) else {
                        return Some((time, Some([a, b])));
                    };
                    keep(candidates, (time + step).max(time.next_up()), pieces);
                    continue;
                }
                [Piece::Slot(a), Piece::Triangle(_)] => (cells(), 0, a),
                [Piece::Triangle(_), Piece::Slot(b)] => (cells(), 1, b),
                [Piece::Slot(a), Piece::Slot(b)] => {
                    let cells = cells();
                    let side = usize::from(cells[1].size_squared() > cells[0].size_squared());
                    (cells, side, [a, b][side])
                }
            };
            let (opened, mut pieces) = (self.sides[side], pieces);
            for child in opened.children(slot) {
                (pieces[side], cells[side]) = (child, opened.cell(child));
                keep(candidates, self.advance_cells(&cells, time, &now), pieces);
            }
        }
        None
    }
}

impl Workspace {
    /// When all that is within a radius of each mesh first touches, as B moves. It is never late.
    pub fn first_contact(
        &mut self,
        meshes @ [a, b]: [&Mesh; 2],
        radii: [f64; 2],
        motion: &Motion,
        probe: &mut impl Probe,
    ) -> Option<Arrival> {
        let (sides, both) = ([a.surface(), b.surface()], radii[0] + radii[1]);
        let reach = sides[0].tree.reach + motion.reach(sides[1].tree.reach) + both;
        let fastest = motion.velocity().norm() + motion.fastest_spin() * sides[1].tree.reach;
        let slack = rounding_slack(reach);
        let between = |time: f64, on_a: Vec3, on_b: Vec3, normal: Vec3| {
            let point = on_a.lerp(&on_b, if both > 0.0 { radii[0] / both } else { 0.5 });
            Some(Arrival {
                time,
                point: Some(point),
                normal: normal.try_normalize(0.0).unwrap_or_default(),
            })
        };
        if self.within(meshes, motion.start(), both + slack, probe) {
            let it = self.distance(meshes, motion.start(), probe);
            let normal = if it.distance > NEAR * reach { it.on_a - it.on_b } else { Vec3::zeros() };
            return between(0.0, it.on_a, it.on_b, normal);
        }
        let mut search =
            Search { sides, motion, radii: both, slack, reach, fastest, tests: [0; 2] };
        let found = search.run(&mut self.candidates);
        probe.volume_tests(search.tests[0]);
        probe.triangle_tests(search.tests[1]);
        let (time, Some(ids)) = found? else {
            return found.map(|(time, _)| Arrival { time, point: None, normal: Vec3::zeros() });
        };
        let at = |time: f64| search.triangles(ids, &Moment::of(motion, time));
        let nearest = |[a, b]: &[Triangle; 2]| triangle_distance(a, b);
        let (pair, earlier) = (at(time), (time - NEAR * reach / fastest).max(0.0));
        let (touch, mut normal) = (nearest(&pair), Vec3::zeros());
        if touch.distance > NEAR * reach {
            return between(time, touch.on_a, touch.on_b, touch.on_a - touch.on_b);
        }
        // Where faces land on each other, this pair may be reached from its side, across an edge
        // that the whole mesh does not have. A moment earlier, the nearest points know better.
        let of_meshes = self.distance(meshes, &motion.pose_at(earlier), probe);
        for witness in [nearest(&at(earlier)), of_meshes] {
            let way = (witness.on_a - witness.on_b).try_normalize(0.0).unwrap_or_default();
            if normal == Vec3::zeros() || parts(&pair, &way, 100.0 * NEAR * reach) {
                normal = way;
            }
        }
        between(time, touch.on_a, touch.on_b, normal)
    }
}
