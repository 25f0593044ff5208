//! Position-based dynamics for a grid of particles, in many small steps of one iteration each.
//!
//! The cloth feels the ball but not itself, so its folds are free to cross. It is wide enough for
//! its corners to swing together under the ball, and the motion ends before they part again.

use std::f64::consts::TAU;

use nearmiss_geometry::Vec3;

use crate::random::{Purpose, Stream};

/// Along each side.
pub(super) const PARTICLES: usize = 48;
const SIDE: f64 = 2.4;
const START_HEIGHT: f64 = 0.6;
/// A little under the ball's radius, so that the cloth cuts the ball's mesh where it lies on it.
const BALL_RADIUS: f64 = 0.498;

const SNAPSHOTS: usize = 200;
const STEPS_PER_SNAPSHOT: usize = 10;
/// The whole motion takes one unit of time.
const STEP: f64 = 1.0 / (SNAPSHOTS * STEPS_PER_SNAPSHOT) as f64;
const GRAVITY: f64 = 11.0;
/// The rate at which air takes away velocity.
const DRAG: f64 = 2.0;
/// The share of its slip that a particle loses in a step on the ball.
const GRIP: f64 = 0.5;

/// The neighbours that a particle is tied to, and the share of a tie's error that a step corrects.
/// Threads hardly stretch; shear and bending give way.
const TIES: [([isize; 2], f64); 6] =
    [([1, 0], 1.0), ([0, 1], 1.0), ([1, 1], 0.1), ([-1, 1], 0.1), ([2, 0], 0.003), ([0, 2], 0.003)];

/// The particles, row by row, at evenly spaced times.
pub(super) struct Drape(Vec<Vec<Vec3>>);

impl Drape {
    pub(super) fn simulate(seed: u64) -> Self {
        let mut now = spread(seed);
        let (mut before, ties) = (now.clone(), ties(&now));
        let mut snapshots = vec![now.clone()];
        for step in 1..=SNAPSHOTS * STEPS_PER_SNAPSHOT {
            for (point, before) in now.iter_mut().zip(&mut before) {
                let travel =
                    (*point - *before) * (1.0 - DRAG * STEP) - Vec3::z() * (GRAVITY * STEP * STEP);
                (*before, *point) = (*point, *point + travel);
            }
            ties.iter().for_each(|tie| tie.pull(&mut now));
            now.iter_mut().zip(&before).for_each(|(point, before)| rest_on_ball(point, before));
            if step % STEPS_PER_SNAPSHOT == 0 {
                snapshots.push(now.clone());
            }
        }
        Self(snapshots)
    }

    /// The particles at a time from 0 to 1.
    pub(super) fn at(&self, time: f64) -> Vec<Vec3> {
        let position = time * SNAPSHOTS as f64;
        let earlier = (position as usize).min(SNAPSHOTS - 1);
        let share = position - earlier as f64;
        self.0[earlier]
            .iter()
            .zip(&self.0[earlier + 1])
            .map(|(from, to)| from + (to - from) * share)
            .collect()
    }
}

/// The cloth above the ball: a little off centre and rippled, so that no two folds are alike.
fn spread(seed: u64) -> Vec<Vec3> {
    let mut stream = Stream::new(seed, Purpose::Cloth, 0);
    let offset =
        stream.in_cube().component_mul(&Vec3::new(0.08, 0.08, 0.0)) + Vec3::z() * START_HEIGHT;
    let ripples: [(Vec3, f64); 4] =
        std::array::from_fn(|_| (stream.direction() * 8.0, TAU * stream.fraction()));
    let coordinate = |index: usize| SIDE * (index as f64 / (PARTICLES - 1) as f64 - 0.5);
    let particle = |index: usize| {
        let flat = Vec3::new(coordinate(index % PARTICLES), coordinate(index / PARTICLES), 0.0);
        let lift: f64 =
            ripples.iter().map(|(wave, phase)| 0.005 * libm::sin(wave.dot(&flat) + phase)).sum();
        flat + offset + Vec3::z() * lift
    };
    (0..PARTICLES * PARTICLES).map(particle).collect()
}

struct Tie {
    ends: [usize; 2],
    length: f64,
    stiffness: f64,
}

impl Tie {
    fn pull(&self, points: &mut [Vec3]) {
        let [i, j] = self.ends;
        let span = points[j] - points[i];
        // This is (1 − length / |span|) / 2 to first order, without a root, and finite when the
        // ends meet.
        let squared = self.length * self.length;
        let correction =
            span * (self.stiffness * (0.5 - squared / (squared + span.norm_squared())));
        points[i] += correction;
        points[j] -= correction;
    }
}

fn ties(rest: &[Vec3]) -> Vec<Tie> {
    let shifted =
        |index: usize, by: isize| index.checked_add_signed(by).filter(|&index| index < PARTICLES);
    let mut ties = Vec::new();
    for ([right, up], stiffness) in TIES {
        // Every third particle at a time: ties in a row then share no end, so the processor can
        // overlap them.
        for i in (0..3).flat_map(|first| (first..rest.len()).step_by(3)) {
            if let Some((column, row)) =
                shifted(i % PARTICLES, right).zip(shifted(i / PARTICLES, up))
            {
                let j = row * PARTICLES + column;
                ties.push(Tie { ends: [i, j], length: (rest[j] - rest[i]).norm(), stiffness });
            }
        }
    }
    ties
}

/// Lifts a particle that has sunk into the ball back to its surface, where friction holds it.
fn rest_on_ball(point: &mut Vec3, before: &Vec3) {
    if point.norm_squared() < BALL_RADIUS * BALL_RADIUS {
        *point = (*point + (before - *point) * GRIP).normalize() * BALL_RADIUS;
    }
}
