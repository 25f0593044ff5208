//! A proof that a straight line between two configurations is free.
//!
//! Each near pair is followed by bisection (Schwarzer, Saha and Latombe 2005). Their test is that a
//! piece is free if the pair is further apart at its middle than it can travel. Ours tries a
//! sharper one first: a point strays from its chord by at most a·h²/8, where a bounds its
//! acceleration and h is the piece's length. So the piece is free if the hull of both ends' shapes
//! keeps that distance. Near a gap d, that takes pieces as long as √d in the place of d.

use nearmiss_geometry::robot::{Between, Frame, Travel};
use nearmiss_geometry::{Probe, Vec3};

use super::broad::{Pair, Scope};
use super::model::Model;
use super::workspace::{Side, Sides};
use super::{Robot, Workspace};
use crate::kernels::simd::vectorized;

/// In one piece of the broad phase, a part travels at most this share of the robot's diagonal.
const STRIDE: f64 = 0.4;
const MOST_STRIDES: f64 = 4096.0;
/// A pair that is not proved apart when it travels so little, in that unit, touches.
const TOUCHING: f64 = 1e-10;
/// Below this travel, the triangles are asked even if the hulls are apart.
const SHORT: f64 = 1e-3;
/// Above this, they are asked only for a hit, since so far apart they seldom are.
const LONG: f64 = 0.02;
/// After so many halved pieces, a pair that is still in doubt counts as a hit.
const MOST_HALVINGS: usize = 200_000;

/// A pair, and the middle of a piece on which it is still in doubt.
type Doubt = (f64, Pair);

#[derive(Default)]
pub(super) struct Edges {
    /// All of one length, and then those of half that.
    doubts: Vec<Doubt>,
    halves: Vec<Doubt>,
    /// At the start and the end of a piece.
    frames: [Vec<Frame>; 2],
    values: Vec<f64>,
}

/// A piece of an edge.
#[derive(Clone, Copy)]
struct Piece<'a> {
    model: &'a Model,
    ends: [&'a [f64]; 2],
    length: f64,
}

impl Piece<'_> {
    #[inline]
    fn place(&self, time: f64, values: &mut Vec<f64>, frames: &mut Vec<Frame>) {
        values.clear();
        values.extend(
            self.ends[0].iter().zip(self.ends[1]).map(|(from, to)| from + (to - from) * time),
        );
        self.model.place(values, frames);
    }

    /// Of a side relative to a frame, with the robot at the piece's middle.
    #[inline]
    fn travel(&self, frames: &[Frame], side: &Side, base: usize) -> Travel {
        if side.frame == base {
            return Travel::default();
        }
        let centre: Vec3 = frames[side.frame].apply(&side.pose.apply(&side.body.bound.centre()));
        let change =
            |variable: usize| (self.ends[1][variable] - self.ends[0][variable]) * self.length;
        self.model.chain.travel(frames, change, [side.frame, base], (centre, side.body.radius))
    }

    /// Of both sides together, and the frame in which that holds.
    #[inline]
    fn travels(&self, frames: &[Frame], Sides { sides: [a, b], .. }: &Sides) -> (Travel, usize) {
        let base = self.model.chain.common(a.frame, b.frame);
        let (a, b) = (self.travel(frames, a, base), self.travel(frames, b, base));
        (Travel { speed: a.speed + b.speed, acceleration: a.acceleration + b.acceleration }, base)
    }

    /// How far each member can get from where it is at the middle, in the model's unit.
    fn slack(&self, frames: &[Frame], slack: &mut Vec<f32>) {
        slack.clear();
        slack.extend(self.model.members.iter().map(|it| {
            let travel =
                self.travel(frames, &Side { body: &it.body, frame: it.frame, pose: &it.pose }, 0);
            ((travel.speed / 2.0 * self.model.scale) as f32).next_up()
        }));
    }
}

impl Workspace {
    /// A checked pair that shares a point somewhere on the straight line between two
    /// configurations, if there is one. It never misses.
    ///
    /// It also gives a pair that 200,000 halvings do not prove apart. That takes two meshes whose
    /// hulls overlap, and which slide at a gap of under about 10⁻⁵ of their travel.
    pub fn path_collides(
        &mut self,
        robot: &Robot,
        ends: [&[f64]; 2],
        probe: &mut impl Probe,
    ) -> Option<Between> {
        let scope = Scope::of(robot);
        assert_eq!(ends[0].len(), ends[1].len(), "both ends have a value for each variable");
        if scope.scenery.still.distance == 0.0 {
            return scope.scenery.still.between;
        }
        let mut piece = Piece { model: scope.model, ends, length: 1.0 };
        let found = self.first_doubts(&scope, &mut piece, probe);
        probe.volume_tests(std::mem::take(&mut self.broad.tests));
        if found.is_some() {
            return found;
        }
        let mut halvings = 0;
        while !self.edges.doubts.is_empty() {
            self.edges.halves.clear();
            let mut placed = None;
            for index in 0..self.edges.doubts.len() {
                let (middle, pair) = self.edges.doubts[index];
                let last = placed.replace(middle);
                if last != Some(middle) {
                    let follows = last.is_some_and(|last: f64| middle - last < 1.5 * piece.length);
                    let Edges { frames: [start, end], values, .. } = &mut self.edges;
                    if follows {
                        std::mem::swap(start, end);
                    } else {
                        piece.place(middle - piece.length / 2.0, values, start);
                    }
                    piece.place(middle, values, &mut self.broad.frames);
                    piece.place(middle + piece.length / 2.0, values, end);
                    probe.iterations(1);
                }
                let sides = scope.sides(pair);
                match self.is_free(&piece, &sides, probe) {
                    Some(true) => continue,
                    None if halvings < MOST_HALVINGS => halvings += 1,
                    Some(false) | None => return Some(sides.between),
                }
                self.edges
                    .halves
                    .extend([-0.25, 0.25].map(|side| (middle + side * piece.length, pair)));
            }
            self.edges.halves.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            std::mem::swap(&mut self.edges.doubts, &mut self.edges.halves);
            piece.length /= 2.0;
        }
        None
    }

    /// Cuts the edge into pieces, and finds the pairs that may meet on each. It stops at one that
    /// meets at a piece's middle.
    fn first_doubts(
        &mut self,
        scope: &Scope,
        piece: &mut Piece,
        probe: &mut impl Probe,
    ) -> Option<Between> {
        let Self { broad, bodies, edges: Edges { doubts, values, .. } } = self;
        piece.place(0.5, values, &mut broad.frames);
        piece.slack(&broad.frames, &mut broad.slack);
        let farthest = 2.0 * f64::from(broad.slack.iter().copied().fold(0.0, f32::max));
        let count = (farthest / STRIDE).ceil().clamp(1.0, MOST_STRIDES) as usize;
        piece.length = 1.0 / count as f64;
        doubts.clear();
        for index in 0..count {
            let middle = (index as f64 + 0.5) * piece.length;
            if count > 1 {
                piece.place(middle, values, &mut broad.frames);
                piece.slack(&broad.frames, &mut broad.slack);
            }
            broad.search(scope, 0.0);
            for &(gap, pair) in &broad.found {
                let (sides, slack) = (scope.sides(pair), |it: u32| {
                    broad.slack.get(it as usize).map(|&it| f64::from(it))
                });
                let (own, other) = (slack(pair.member).unwrap_or(0.0), slack(pair.other));
                let gap = f64::from(gap) + own + other.unwrap_or(0.0);
                // Two links that are carried along together have been grown by far too much.
                if other.is_some()
                    && gap > piece.travels(&broad.frames, &sides).0.speed / 2.0 * scope.model.scale
                {
                    continue;
                }
                if gap <= 0.0
                    && bodies.within(
                        sides.bodies(),
                        &sides.pose(&broad.frames),
                        sides.padding,
                        probe,
                    )
                {
                    return Some(sides.between);
                }
                doubts.push((middle, pair));
            }
        }
        None
    }

    /// `None` if the piece must be halved.
    fn is_free(&mut self, piece: &Piece, pair: &Sides, probe: &mut impl Probe) -> Option<bool> {
        let (frames, [start, end]) = (&self.broad.frames, &self.edges.frames);
        let (Travel { speed, acceleration }, base) = piece.travels(frames, pair);
        let [a, b] = &pair.sides;
        let (a, b) = if a.frame == base { (b, a) } else { (a, b) };
        let seen = |side: &Side, origin: &Frame| {
            vectorized(
                piece.model.level,
                #[cfg_attr(optimised, inline(always))]
                || {
                    [
                        start[base].after(origin).to(&start[side.frame].after(side.pose)).pose(),
                        end[base].after(origin).to(&end[side.frame].after(side.pose)).pose(),
                    ]
                },
            )
        };
        let of_b = (b.frame != base).then(|| seen(b, &Frame::IDENTITY));
        let of_a = seen(a, if of_b.is_some() { &Frame::IDENTITY } else { b.pose });
        if self.bodies.stay_apart(
            [a.body, b.body],
            (&of_a, of_b.as_ref()),
            [pair.padding, acceleration / 8.0],
            probe,
        ) {
            return Some(true);
        }
        let (bodies, pose, travel) = (pair.bodies(), pair.pose(frames), speed * piece.model.scale);
        let are_convex = bodies[0].is_convex() && bodies[1].is_convex();
        // While the hulls are apart, halving is cheaper than the triangles.
        if !are_convex && travel > SHORT && !self.bodies.hulls_meet(bodies, &pose, pair.padding) {
            return None;
        }
        let mut within =
            |margin: f64| self.bodies.within(bodies, &pose, pair.padding + margin, probe);
        if (travel <= TOUCHING || !are_convex && travel < LONG) && !within(speed / 2.0) {
            return Some(true);
        }
        if within(0.0) {
            return Some(false);
        }
        (travel <= TOUCHING).then_some(false)
    }
}
