//! How long a slab that lies between two sets of points is sure to stay there.
//!
//! The slab may stand still with A, or turn with B. Either way the height of each point over it is
//! known with its rate of change, and its second derivative is bounded, so the height stays above a
//! parabola.

use nearmiss_geometry::Vec3;

/// B's motion at one instant, in A's frame.
pub(super) struct Instant {
    pub(super) origin: Vec3,
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
}

impl Instant {
    /// How long the hulls of `a` and `b` stay `floor` apart, while the spin is constant and for at
    /// most 1. `direction` is a unit vector from A towards B.
    pub(super) fn stays_apart(&self, a: &[Vec3], b: &[Vec3], direction: &Vec3, floor: f64) -> f64 {
        let top = a.iter().map(|point| point.dot(direction)).fold(f64::NEG_INFINITY, f64::max);
        let bottom = b.iter().map(|point| point.dot(direction)).fold(f64::INFINITY, f64::min);
        if bottom - top <= floor {
            return 0.0;
        }
        let (tilt, speed) = (self.spin.cross(direction).norm(), self.velocity.norm());
        let rise =
            |point: &Vec3| (self.velocity + self.spin.cross(&(point - self.origin))).dot(direction);
        // A point of B accelerates by ω × (ω × r).
        let with_a = b.iter().map(|point| {
            let bend = tilt * self.spin.cross(&(point - self.origin)).norm();
            until_zero(point.dot(direction) - top - floor, rise(point), bend)
        });
        // Seen from B, a point of A accelerates by ω × (ω × r + 2v), and r grows by at most |v|.
        let with_b = a.iter().map(|point| {
            let bend =
                tilt * (self.spin.norm() * ((point - self.origin).norm() + speed) + 2.0 * speed);
            until_zero(bottom - point.dot(direction) - floor, rise(point), bend)
        });
        with_a.fold(f64::INFINITY, f64::min).max(with_b.fold(f64::INFINITY, f64::min).min(1.0))
    }

    /// No point in the hull of `b` moves faster.
    pub(super) fn top_speed(&self, b: &[Vec3]) -> f64 {
        let around = b.iter().map(|point| self.spin.cross(&(point - self.origin)).norm());
        self.velocity.norm() + around.fold(0.0, f64::max)
    }
}

/// The positive root of height + rise·t − bend·t²/2, for a positive height. Each form is free of
/// cancellation.
fn until_zero(height: f64, rise: f64, bend: f64) -> f64 {
    let root = (rise * rise + 2.0 * bend * height).sqrt();
    match (rise < 0.0, bend > 0.0) {
        (true, _) => 2.0 * height / (root - rise),
        (false, true) => (root + rise) / bend,
        (false, false) => f64::INFINITY,
    }
}
