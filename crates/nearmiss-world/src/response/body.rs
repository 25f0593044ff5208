//! The state of a rigid body, and its free motion.

use nearmiss_geometry::{Mat3, Pose, Vec3};

use super::Mass;

/// A body that impulses move, or one that they do not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RigidBody {
    pose: Pose,
    /// The centre of mass in its own frame, and in the world.
    own_centre: Vec3,
    centre: Vec3,
    velocity: Vec3,
    /// About the centre of mass. It is this that free motion keeps, and not the angular velocity.
    angular_momentum: Vec3,
    inverse_mass: f64,
    /// The inverse of the inertia in its own frame, and in the world.
    own_ease: Mat3,
    ease: Mat3,
}

impl RigidBody {
    /// A body that nothing moves.
    pub fn fixed(pose: Pose) -> Self {
        let (zero, none) = (Vec3::zeros(), Mat3::zeros());
        let centre = *pose.translation();
        Self {
            pose,
            own_centre: zero,
            centre,
            velocity: zero,
            angular_momentum: zero,
            inverse_mass: 0.0,
            own_ease: none,
            ease: none,
        }
    }

    /// A body that moves at a velocity whatever it meets.
    pub fn driven(pose: Pose, velocity: Vec3) -> Self {
        Self { velocity, ..Self::fixed(pose) }
    }

    /// A free body, with the velocity of its centre of mass and its angular velocity.
    pub fn new(mass: &Mass, pose: Pose, velocity: Vec3, spin: Vec3) -> Self {
        let (turn, size) = (pose.rotation(), mass.inertia.trace());
        let own_ease = (mass.inertia / size).try_inverse().unwrap_or_default() / size;
        Self {
            pose,
            own_centre: mass.centre,
            centre: pose.apply(&mass.centre),
            velocity,
            angular_momentum: turn * (mass.inertia * turn.tr_mul(&spin)),
            inverse_mass: mass.total.recip(),
            own_ease,
            ease: turn * own_ease * turn.transpose(),
        }
    }

    /// Where it is.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The velocity of its centre of mass.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Its angular velocity.
    pub fn spin(&self) -> Vec3 {
        self.ease * self.angular_momentum
    }

    /// Its momentum, and its angular momentum about the origin.
    pub fn momenta(&self) -> [Vec3; 2] {
        let linear = self.velocity * self.mass();
        [linear, self.angular_momentum + self.centre.cross(&linear)]
    }

    /// Of its translation and its rotation.
    pub fn kinetic_energy(&self) -> f64 {
        (self.mass() * self.velocity.norm_squared() + self.spin().dot(&self.angular_momentum)) / 2.0
    }

    /// From the level of the origin.
    pub fn potential_energy(&self, gravity: &Vec3) -> f64 {
        -self.mass() * gravity.dot(&self.centre)
    }

    /// Changes the velocity of a free body.
    pub fn accelerate(&mut self, change: &Vec3) {
        if self.is_free() {
            self.velocity += change;
        }
    }

    /// Moves freely for `dt`. It turns with the angular velocity that it has halfway, which keeps
    /// its energy.
    pub fn drift(&mut self, dt: f64) {
        let (start, mut spin) = (self.pose, self.spin());
        // The quaternion (ω·t/2, 1) turns by ω·t, to second order.
        let turned = |spin: Vec3, time: f64| {
            Pose::new(Vec3::zeros(), (spin * (time / 2.0)).push(1.0).into())
                .map_or(start, |turn| turn.after(&start))
        };
        for _ in 0..3 {
            let halfway = *turned(spin, dt / 2.0).rotation();
            spin = halfway * (self.own_ease * halfway.tr_mul(&self.angular_momentum));
        }
        let end = turned(spin, dt);
        self.centre += self.velocity * dt;
        self.pose = end.shifted(&(self.centre - end.apply(&self.own_centre)));
        self.ease = end.rotation() * self.own_ease * end.rotation().transpose();
    }

    pub(crate) fn is_free(&self) -> bool {
        self.inverse_mass > 0.0
    }

    pub(crate) fn inverse_mass(&self) -> f64 {
        self.inverse_mass
    }

    pub(crate) fn shift(&mut self, by: &Vec3) {
        (self.centre, self.pose) = (self.centre + by, self.pose.shifted(by));
    }

    pub(super) fn velocity_at(&self, point: &Vec3) -> Vec3 {
        self.velocity + self.spin().cross(&(point - self.centre))
    }

    /// The speed along a unit direction that a unit impulse along it gives a point.
    pub(super) fn yielding(&self, point: &Vec3, way: &Vec3) -> f64 {
        let lever = (point - self.centre).cross(way);
        self.inverse_mass + lever.dot(&(self.ease * lever))
    }

    pub(super) fn push(&mut self, impulse: &Vec3, point: &Vec3) {
        if self.is_free() {
            self.velocity += impulse * self.inverse_mass;
            self.angular_momentum += (point - self.centre).cross(impulse);
        }
    }

    /// Zero for a fixed body, which has no part in any sum.
    fn mass(&self) -> f64 {
        if self.is_free() { self.inverse_mass.recip() } else { 0.0 }
    }
}
