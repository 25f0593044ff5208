//! Impulses between rigid bodies. A world of two dimensions is one in which all stays in the plane
//! of x and y.
//!
//! A contact is a collision only while its bodies approach. Its impulse along the normal n is then
//! j = −(1 + e)·v·n / (1/m_a + 1/m_b + n·(I_a⁻¹(r_a × n)) × r_a + n·(I_b⁻¹(r_b × n)) × r_b), where
//! v is the velocity of a's point relative to b's. Friction opposes the sliding, with at most μ·j.
//! Contacts that share a body are taken in turn, again and again, and each corrects its total so
//! far (Gauss–Seidel). They first stop the approach, and then all add e times what that took
//! (Poisson), so that several at once keep the energy at e = 1 as one does.

mod body;
mod mass;

use nearmiss_geometry::{ContactPoint, Vec3};

pub use self::body::RigidBody;
pub use self::mass::Mass;

/// Two bodies by their indices, and a contact whose normal points towards the first.
pub type Link = ([usize; 2], ContactPoint);

/// The most turns that each contact gets.
const ROUNDS: usize = 16;

/// What bodies do when they meet.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// From 0, for bodies that stay together, to 1, for bodies that lose no energy.
    pub restitution: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
}

impl Material {
    /// See the fields.
    pub fn new(restitution: f64, friction: f64) -> Self {
        Self { restitution, friction }
    }
}

/// Changes the velocities of the bodies that collide. Those that touch and separate get no impulse.
pub fn resolve(bodies: &mut [RigidBody], links: &[Link], material: Material) {
    let links = links.iter().filter(|(_, contact)| contact.normal != Vec3::zeros());
    let total = |link| Total {
        link,
        mass: inertia(bodies, link, &link.1.normal),
        pressed: 0.0,
        rubbed: Vec3::zeros(),
    };
    let mut totals: Vec<Total> = links.map(total).collect();
    let settle = |bodies: &mut [RigidBody], totals: &mut [Total], presses: bool| {
        for _ in 0..ROUNDS {
            let changes = totals.iter_mut().map(|total| {
                (presses && total.press(bodies)) | total.rub(bodies, material.friction)
            });
            if changes.filter(|&has_changed| has_changed).count() == 0 {
                break;
            }
        }
    };
    settle(bodies, &mut totals, true);
    if material.restitution > 0.0 {
        for Total { link, pressed, .. } in &mut totals {
            push(bodies, link, &(link.1.normal * (material.restitution * *pressed)));
            *pressed *= 1.0 + material.restitution;
        }
        settle(bodies, &mut totals, false);
    }
}

/// The impulses at one contact so far.
struct Total<'a> {
    link: &'a Link,
    mass: f64,
    pressed: f64,
    rubbed: Vec3,
}

impl Total<'_> {
    /// Stops the approach. Both this and the next tell whether they changed anything.
    fn press(&mut self, bodies: &mut [RigidBody]) -> bool {
        let normal = self.link.1.normal;
        let total = (self.pressed - velocity(bodies, self.link).dot(&normal) * self.mass).max(0.0);
        let change = total - std::mem::replace(&mut self.pressed, total);
        push(bodies, self.link, &(normal * change));
        change.abs() > 1e-9 * total
    }

    fn rub(&mut self, bodies: &mut [RigidBody], friction: f64) -> bool {
        if friction * self.pressed == 0.0 && self.rubbed == Vec3::zeros() {
            return false;
        }
        let total = rub(bodies, self.link, &self.rubbed, friction * self.pressed);
        let change = total - std::mem::replace(&mut self.rubbed, total);
        push(bodies, self.link, &change);
        change.norm() > 1e-9 * total.norm()
    }
}

/// The classic mistake: the formula's impulse at every contact, once, even where the bodies already
/// part.
pub(crate) fn resolve_every_touch(bodies: &mut [RigidBody], links: &[Link], material: Material) {
    for link @ (_, ContactPoint { normal, .. }) in
        links.iter().filter(|(_, contact)| contact.normal != Vec3::zeros())
    {
        let impulse = -(1.0 + material.restitution)
            * velocity(bodies, link).dot(normal)
            * inertia(bodies, link, normal);
        push(bodies, link, &(normal * impulse));
        let friction = rub(bodies, link, &Vec3::zeros(), material.friction * impulse.abs());
        push(bodies, link, &friction);
    }
}

/// The total impulse of friction that stops the sliding, or `most` if that is not enough.
fn rub(bodies: &[RigidBody], link: &Link, so_far: &Vec3, most: f64) -> Vec3 {
    let (velocity, normal) = (velocity(bodies, link), link.1.normal);
    let sliding = velocity - normal * velocity.dot(&normal);
    let stop = sliding
        .try_normalize(0.0)
        .map_or(Vec3::zeros(), |way| -sliding * inertia(bodies, link, &way));
    (so_far + stop).cap_magnitude(most)
}

pub(crate) fn velocity(bodies: &[RigidBody], ([a, b], contact): &Link) -> Vec3 {
    bodies[*a].velocity_at(&contact.point) - bodies[*b].velocity_at(&contact.point)
}

/// The impulse along a direction that changes the relative velocity along it by 1. Zero if neither
/// body can move.
fn inertia(bodies: &[RigidBody], (both, contact): &Link, way: &Vec3) -> f64 {
    let yielding: f64 = both.iter().map(|&body| bodies[body].yielding(&contact.point, way)).sum();
    if yielding > 0.0 { yielding.recip() } else { 0.0 }
}

fn push(bodies: &mut [RigidBody], ([a, b], contact): &Link, impulse: &Vec3) {
    bodies[*a].push(impulse, &contact.point);
    bodies[*b].push(&-impulse, &contact.point);
}
