//! How B moves in A's frame during one step.

use nalgebra::Quaternion;
use serde::{Deserialize, Serialize};

use crate::pose::{gram_schmidt, quaternion};
use crate::{LARGEST_COORDINATE, Mat3, Pose, PoseError, Vec3};

/// How an orientation is integrated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// Euler's method, of first order.
    Euler,
    /// The classic Runge–Kutta method, of fourth order.
    RungeKutta,
}

/// B's origin moves along a straight line, and B turns about it.
///
/// The step is cut into equal legs, in each of which the angular velocity is constant. A motion in
/// closed form has one. An integrated one has a leg for each step of its solver, which joins two of
/// the solver's orientations by the shortest turn. [`pose_at`](Self::pose_at) defines the motion
/// for every backend alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    start: Pose,
    velocity: Vec3,
    first_spin: Vec3,
    legs: Vec<Leg>,
    fastest_spin: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Leg {
    orientation: Quaternion<f64>,
    spin: Vec3,
}

impl Motion {
    /// The fastest angular velocity, in radians for the whole step.
    pub const MOST_SPIN: f64 = 1e4;

    /// At time t, B's origin has moved by t·`velocity`, and B has turned about it by the rotation
    /// vector t·`spin`. Both vectors are in A's frame.
    pub fn new(start: Pose, velocity: Vec3, spin: Vec3) -> Result<Self, PoseError> {
        if !(start.translation().abs() + velocity.abs()).iter().all(|&x| x <= LARGEST_COORDINATE) {
            return Err(PoseError::Translation);
        }
        Self::along(
            start,
            velocity,
            spin,
            vec![Leg { orientation: quaternion(start.rotation()), spin }],
        )
    }

    fn along(
        start: Pose,
        velocity: Vec3,
        first_spin: Vec3,
        legs: Vec<Leg>,
    ) -> Result<Self, PoseError> {
        if !legs.iter().all(|leg| leg.spin.norm() <= Self::MOST_SPIN) {
            return Err(PoseError::Spin);
        }
        Ok(Self {
            start,
            velocity,
            first_spin,
            fastest_spin: legs.iter().map(|leg| leg.spin.norm()).fold(0.0, f64::max),
            legs,
        })
    }

    /// The same start, with the orientation R taken from `steps` steps on R′ = ω × R, and made
    /// orthonormal after each.
    ///
    /// Without `inertia`, ω is constant. With B's principal moments about its own axes, B tumbles
    /// freely: its angular momentum is constant, and ω follows from that.
    pub fn integrated(
        &self,
        solver: Solver,
        steps: usize,
        inertia: Option<Vec3>,
    ) -> Result<Self, PoseError> {
        if self.fastest_spin == 0.0 || steps == 0 {
            return Ok(self.clone());
        }
        let (mut rotation, spin, step) =
            (*self.start.rotation(), self.first_spin, 1.0 / steps as f64);
        let momentum = inertia
            .map(|moments| (rotation * rotation.tr_mul(&spin).component_mul(&moments), moments));
        let slope = |r: Mat3| {
            let spin = momentum.map_or(spin, |(momentum, moments)| {
                r * r.tr_mul(&momentum).component_div(&moments)
            });
            spin.cross_matrix() * r
        };
        let leg = |_| {
            let (orientation, k1) = (quaternion(&rotation), slope(rotation));
            let change = match solver {
                Solver::Euler => k1,
                Solver::RungeKutta => {
                    let k2 = slope(rotation + k1 * (step / 2.0));
                    let k3 = slope(rotation + k2 * (step / 2.0));
                    (k1 + (k2 + k3) * 2.0 + slope(rotation + k3 * step)) / 6.0
                }
            };
            rotation = gram_schmidt(&(rotation + change * step));
            Leg {
                orientation,
                spin: rotation_vector(quaternion(&rotation) * orientation.conjugate()) / step,
            }
        };
        Self::along(self.start, self.velocity, spin, (0..steps).map(leg).collect())
    }

    /// The pose at time 0.
    #[inline]
    pub fn start(&self) -> &Pose {
        &self.start
    }

    /// How far B's origin moves in the whole step.
    #[inline]
    pub fn velocity(&self) -> &Vec3 {
        &self.velocity
    }

    /// The angular velocity that it was given.
    pub fn first_spin(&self) -> &Vec3 {
        &self.first_spin
    }

    /// Whether it keeps that throughout, as no solver's motion quite does.
    pub fn is_closed_form(&self) -> bool {
        matches!(self.legs[..], [only] if only.spin == self.first_spin)
    }

    /// The greatest angular speed. It is zero for a translation.
    #[inline]
    pub fn fastest_spin(&self) -> f64 {
        self.fastest_spin
    }

    /// The angular velocity just after `time`, and the later time until which it stays so.
    #[inline]
    pub fn spin_at(&self, time: f64) -> (Vec3, f64) {
        let index = self.leg_at(time);
        (self.legs[index].spin, self.start_of(index + 1))
    }

    /// Where B is at a time from 0 to 1.
    pub fn pose_at(&self, time: f64) -> Pose {
        let translation = self.start.translation() + self.velocity * time;
        if self.fastest_spin == 0.0 || time == 0.0 {
            return self.start.moved_to(translation);
        }
        let index = self.leg_at(time);
        let Leg { orientation, spin } = self.legs[index];
        let turn = spin * (time - self.start_of(index));
        let angle = turn.norm();
        let (sine, cosine) = libm::sincos(angle / 2.0);
        let turned =
            Quaternion::from_parts(cosine, turn * if angle > 0.0 { sine / angle } else { 0.0 })
                * orientation;
        Pose::turned(translation, turned.coords.into())
    }

    /// The size of the numbers that go into a point of a body B, for
    /// [`rounding_slack`](crate::rounding_slack). A rounded time or angle moves a point too, so the
    /// length of its path counts.
    pub fn reach(&self, reach_of_b: f64) -> f64 {
        self.start.translation().norm()
            + self.velocity.norm()
            + reach_of_b * (1.0 + self.fastest_spin)
    }

    #[inline]
    fn start_of(&self, leg: usize) -> f64 {
        leg as f64 / self.legs.len() as f64
    }

    #[inline]
    fn leg_at(&self, time: f64) -> usize {
        let guess = (time * self.legs.len() as f64) as usize;
        (guess + usize::from(self.start_of(guess + 1) <= time)).min(self.legs.len() - 1)
    }
}

/// The shorter of the two turns that a quaternion stands for.
fn rotation_vector(turn: Quaternion<f64>) -> Vec3 {
    let (axis, sine) = (turn.imag() * turn.w.signum(), turn.imag().norm());
    if sine == 0.0 { Vec3::zeros() } else { axis * (2.0 * libm::atan2(sine, turn.w.abs()) / sine) }
}
