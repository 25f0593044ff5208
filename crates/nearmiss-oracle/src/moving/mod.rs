//! A bracket around the time at which two moving bodies first touch.
//!
//! A queue holds pairs of nodes, each with a time until which it is proved to stay apart. The
//! earliest pair is either proved apart for longer, or split. So when two triangles at the head of
//! the queue are close, nothing was close before. That is done twice: for the tolerance of a
//! distance, which gives the earliest time that an answer may have, and then on to the rounding of
//! the coordinates, which gives the latest.

mod slab;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nearmiss_geometry::moving::{Body, Motion};
use nearmiss_geometry::{Pose, Triangle, Vec3, rounding_slack, triangle_distance};

use self::slab::Instant;
use crate::tree::{Content, Node, unit};

/// Bodies this close, as a fraction of their reach, may be said to touch.
const TOLERANCE: f64 = 1e-12;

/// Edges that turn past each other at a tiny gap take steps without end. The bracket is then left
/// open.
const MOST_STEPS: usize = 20_000_000;

/// Two bodies, of which the second moves.
pub struct Bodies<'a> {
    bodies: [&'a Body; 2],
    roots: [Node; 2],
}

impl<'a> Bodies<'a> {
    /// Prepares for any motion of `b`.
    pub fn new(a: &'a Body, b: &'a Body) -> Self {
        Self {
            bodies: [a, b],
            roots: rayon::join(|| Node::root(a.core()), || Node::root(b.core())).into(),
        }
    }

    /// Times between which the first contact lies. Both are infinite if there is none.
    pub fn bracket(&self, motion: &Motion) -> [f64; 2] {
        let [a, b] = self.bodies;
        let reach = a.reach() + motion.reach(b.reach());
        let (radii, slack) = (a.radius() + b.radius(), rounding_slack(reach));
        let mut search = Search {
            bodies: self.bodies,
            motion,
            slack,
            radii,
            pairs: vec![],
            queue: BinaryHeap::new(),
            steps: 0,
        };
        search.add(0.0, self.roots.each_ref());
        let tolerance = TOLERANCE * reach;
        let earliest =
            search.first_within(tolerance, tolerance / 2.0).unwrap_or_else(|reached| reached);
        // The gap has shrunk by a hundred times what is left of it. Even at a tangent, the rest
        // takes far less than a quarter as long.
        let latest = search.first_within(slack / 16.0, 0.0).ok().filter(|close| close.is_finite());
        [
            earliest,
            latest.map_or(f64::INFINITY, |close| (close + (close - earliest) / 4.0).min(1.0)),
        ]
    }
}

struct Search<'a> {
    bodies: [&'a Body; 2],
    motion: &'a Motion,
    slack: f64,
    radii: f64,
    pairs: Vec<[&'a Node; 2]>,
    /// The bits of a time, which order as it does, and an index into `pairs`. Of equal times the
    /// latest pair is first.
    queue: BinaryHeap<(Reverse<u64>, usize)>,
    steps: usize,
}

impl<'a> Search<'a> {
    fn add(&mut self, time: f64, pair: [&'a Node; 2]) {
        self.queue.push((Reverse(time.to_bits()), self.pairs.len()));
        self.pairs.push(pair);
    }

    /// A time at which the bodies are within `close`, and before which they are never within
    /// `floor`. It is infinite if there is none. If the steps run out, the error is the time that
    /// was reached.
    fn first_within(&mut self, close: f64, floor: f64) -> Result<f64, f64> {
        while let Some(&(Reverse(bits), index)) = self.queue.peek() {
            let (time, [a, b]) = (f64::from_bits(bits), self.pairs[index]);
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err(time);
            }
            let (pose, (spin, leg_ends)) = (self.motion.pose_at(time), self.motion.spin_at(time));
            let now =
                Instant { origin: *pose.translation(), velocity: *self.motion.velocity(), spin };
            let (step, is_far) = match (&a.content, &b.content) {
                (&Content::Triangle(i), &Content::Triangle(j)) => {
                    let (a, b) = (
                        self.bodies[0].core().triangle(i),
                        pose.apply_triangle(&self.bodies[1].core().triangle(j)),
                    );
                    let Some(step) =
                        triangles_stay_apart(&now, &a, &b, self.radii + close, self.radii + floor)
                    else {
                        return Ok(time);
                    };
                    (step, true)
                }
                _ => self.nodes_stay_apart(&now, &pose, [a, b], floor),
            };
            self.queue.pop();
            let until = time + step;
            if leg_ends == 1.0 && (until > 1.0 || time == 1.0 && is_far) {
                continue;
            }
            if is_far || until >= leg_ends && time < leg_ends {
                // A step too short to change the time is within rounding, which `close` allows for.
                self.queue
                    .push((Reverse(until.min(leg_ends).max(time.next_up()).to_bits()), index));
                continue;
            }
            match (&a.content, &b.content) {
                (Content::Halves(halves), Content::Triangle(_)) => {
                    halves.iter().for_each(|a| self.add(until, [a, b]))
                }
                (Content::Halves(halves), _) if a.bounds.length() >= b.bounds.length() => {
                    halves.iter().for_each(|a| self.add(until, [a, b]));
                }
                (_, Content::Halves(halves)) => halves.iter().for_each(|b| self.add(until, [a, b])),
                _ => {}
            }
        }
        Ok(f64::INFINITY)
    }

    /// For how long, and whether the boxes are so far apart that they are not worth splitting yet.
    fn nodes_stay_apart(
        &self,
        now: &Instant,
        pose: &Pose,
        [a, b]: [&Node; 2],
        floor: f64,
    ) -> (f64, bool) {
        let (posed, floor) = (b.bounds.posed(pose), self.radii + floor + self.slack);
        let (gap, direction) = a.bounds.gap(&posed);
        let step = now.stays_apart(&a.bounds.corners(), &posed.corners(), &direction, floor);
        (step, step > 1e-9 && gap - floor > a.bounds.length().max(posed.length()) / 8.0)
    }
}

/// How long two triangles stay `floor` apart. `None` if they are within `close`.
///
/// The direction of the closest points loses its digits as they meet, so the normals of the
/// features are tried too.
fn triangles_stay_apart(
    now: &Instant,
    a: &Triangle,
    b: &Triangle,
    close: f64,
    floor: f64,
) -> Option<f64> {
    let witness = Some(triangle_distance(a, b)).filter(|witness| witness.distance > close)?;
    let line = witness.on_b - witness.on_a;
    let edges: Vec<Vec3> =
        [a, b].iter().flat_map(|[p, q, r]| [q - p, r - q, p - r]).filter_map(unit).collect();
    let normals =
        edges.iter().enumerate().flat_map(|(i, e)| edges[..i].iter().map(move |f| e.cross(f)));
    let from_edges = edges.iter().map(|edge| edge.cross(&line.cross(edge)));
    let directions = normals.chain(from_edges).chain([line]).filter_map(unit);
    let steps = directions.map(|direction| {
        now.stays_apart(a, b, &(direction * direction.dot(&line).signum()), floor)
    });
    Some(steps.fold((witness.distance - floor) / now.top_speed(b), f64::max))
}
