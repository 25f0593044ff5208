//! One fixed step of the free bodies.
//!
//! It is a leapfrog, which keeps the energy of a flight exactly. Bodies bounce with the velocities
//! that they have at the step's start. What gravity adds before they move is then taken up without
//! a bounce, so that they can rest.

use nearmiss_core::Unsupported;
use nearmiss_geometry::{Pose, Vec3};

use super::Simulation;
use super::rigs::RigVelocities;
use crate::Phase;
use crate::backend::Response;
use crate::response::{Link, Material, RigidBody, resolve, resolve_every_touch, velocity};

/// Bodies are left this share of the smaller one's size in each other, so that a contact at rest
/// persists.
const SLOP: f64 = 0.002;
/// This share of any further depth is undone in a step, up to this share of that size.
const CORRECTION: f64 = 0.3;
const MOST_CORRECTION: f64 = 0.02;

pub(super) fn step(simulation: &mut Simulation, response: Response) -> Result<(), Unsupported> {
    if !simulation.bodies.iter().any(RigidBody::is_free) {
        return Ok(());
    }
    let (links, driven) =
        if response == Response::Nothing { Default::default() } else { links(simulation)? };
    let Simulation { scene, bodies, sizes, .. } = simulation;
    bodies.extend(driven);
    let material = Material { restitution: scene.restitution, friction: scene.friction };
    let kick = |bodies: &mut [RigidBody]| {
        bodies.iter_mut().for_each(|body| body.accelerate(&(scene.gravity * (scene.dt / 2.0))))
    };
    match response {
        Response::Approaching => resolve(bodies, &links, material),
        Response::EveryTouch => resolve_every_touch(bodies, &links, material),
        Response::Nothing => {}
    }
    kick(bodies);
    if response == Response::Approaching && scene.gravity != Vec3::zeros() {
        resolve(bodies, &links, Material { restitution: 0.0, ..material });
    }
    if response != Response::Nothing {
        push_apart(bodies, sizes, &links, scene.dt);
    }
    bodies.iter_mut().filter(|body| body.is_free()).for_each(|body| body.drift(scene.dt));
    kick(bodies);
    bodies.truncate(sizes.len());
    Ok(())
}

/// The contacts of the free bodies. Each point of a rig has its own velocity, so it is a body of
/// its own, after the others.
fn links(simulation: &Simulation) -> Result<(Vec<Link>, Vec<RigidBody>), Unsupported> {
    let (mut links, mut driven, mut rigs) =
        (Vec::new(), Vec::new(), RigVelocities::new(simulation));
    for collision in simulation.context.all_collisions() {
        let mut both = [collision.this.index(), collision.other.index()];
        if !both.iter().any(|&body| simulation.bodies[body].is_free()) {
            continue;
        }
        let Some(contact) = collision.contact else {
            return Err(Unsupported::because(format!(
                "objects {} and {} meet, and `narrow` says only yes or no, which gives no impulse; \
                 choose one that answers `contacts`, or set `response: none`",
                both[0], both[1]
            )));
        };
        for (side, body) in both.iter_mut().enumerate() {
            let triangle = contact.triangles.map(|pair| pair[side]);
            if let Some(velocity) = rigs.at(*body, collision.parts[side], &contact.point, triangle)
            {
                *body = simulation.bodies.len() + driven.len();
                driven.push(RigidBody::driven(Pose::IDENTITY, velocity));
            }
        }
        links.push((both, contact));
    }
    Ok((links, driven))
}

/// Puts each body back to where its first new contact of a swept step began, so that it bounces on
/// the near side.
pub(super) fn take_back(
    Simulation { scene, context, bodies, members, origins, .. }: &mut Simulation,
) {
    if origins.is_empty() {
        return;
    }
    let (mut shares, events) = (vec![1.0_f64; bodies.len()], context.events());
    for collision in context.all_collisions().iter().filter(|collision| collision.contact.is_some())
    {
        let objects = [collision.this, collision.other];
        if events
            .binary_search_by_key(&objects, |event| event.objects)
            .is_ok_and(|at| events[at].phase == Phase::Begin)
        {
            objects.iter().for_each(|id| {
                shares[id.index()] = shares[id.index()].min(collision.time / scene.dt)
            });
        }
    }
    for (index, body) in
        bodies.iter_mut().enumerate().filter(|(index, body)| body.is_free() && shares[*index] < 1.0)
    {
        let back = (origins[index] - body.pose().translation()) * (1.0 - shares[index]);
        body.shift(&back);
        let parts = members[index]
            .own
            .into_iter()
            .chain(members[index].proxies.iter().map(|&(part, _)| part));
        parts.for_each(|part| context.take_back(part, &back));
    }
}

/// Moves bodies that do not part fast enough by themselves. No velocity changes.
fn push_apart(bodies: &mut [RigidBody], sizes: &[f64], links: &[Link], dt: f64) {
    let mut shifts = vec![Vec3::zeros(); bodies.len()];
    for link @ &([a, b], contact) in (0..4).flat_map(|_| links) {
        let size = [a, b]
            .iter()
            .filter_map(|&body| sizes.get(body))
            .fold(f64::INFINITY, |least, &it| least.min(it));
        let wanted = (CORRECTION * (contact.depth - SLOP * size)).min(MOST_CORRECTION * size);
        let lacking =
            wanted - (velocity(bodies, link) * dt + shifts[a] - shifts[b]).dot(&contact.normal);
        if wanted > 0.0 && lacking > 0.0 {
            let shift = contact.normal
                * (lacking.min(wanted) / (bodies[a].inverse_mass() + bodies[b].inverse_mass()));
            shifts[a] += shift * bodies[a].inverse_mass();
            shifts[b] -= shift * bodies[b].inverse_mass();
        }
    }
    bodies.iter_mut().zip(&shifts).for_each(|(body, shift)| body.shift(shift));
}
