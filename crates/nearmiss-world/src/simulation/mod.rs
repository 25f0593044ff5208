//! A scene in a context, step by step.

mod cast;
mod dynamics;
mod rigs;

use std::sync::Arc;

use crate::scene::{Moment, Proxy, Role, WorldScene};
use nearmiss_core::{Probe, Unsupported};
use nearmiss_geometry::rig::Affine;
use nearmiss_geometry::{LARGEST_COORDINATE, Pose, Vec3};

use crate::animation::Posture;
use crate::backend::{Response, World};
use crate::narrow::Outline;
use crate::response::RigidBody;
use crate::{Context, Part, Phase};

/// For the report: the points of contact of one pair, and of one step.
const POINTS_A_PAIR: usize = 4;
const MOST_POINTS: usize = 256;

pub(crate) struct Simulation {
    scene: Arc<WorldScene>,
    pub(crate) context: Context,
    /// One for each object, and likewise the next two.
    bodies: Vec<RigidBody>,
    sizes: Vec<f64>,
    members: Vec<Member>,
    outline: Outline,
    /// Where each body was before the last step, if it is to be taken back to a contact on its way.
    origins: Vec<Vec3>,
    /// The steps that were detected so far.
    steps: usize,
}

/// What an object is in the context.
#[derive(Default)]
struct Member {
    /// Its own shape or skin, unless proxies stand in for that.
    own: Option<Part>,
    proxies: Vec<(Part, Proxy)>,
    /// An actor's bones, as they are now.
    frames: Vec<Affine>,
    /// The step in which its last reaction began.
    hit: Option<usize>,
}

impl Simulation {
    pub(crate) fn advance(&mut self, world: &World) -> Result<(), Unsupported> {
        if self.steps > 0 {
            self.origins.clear();
            if world.sweeps && world.response != Response::Nothing {
                self.origins.extend(self.bodies.iter().map(|body| *body.pose().translation()));
            }
            dynamics::step(self, world.response)?;
        }
        self.place_all()
    }

    pub(crate) fn detect(&mut self, probe: &mut impl Probe) -> Result<(), Unsupported> {
        let mut narrow = Default::default();
        let collided = self.context.collide_counting(self.scene.dt, probe, &mut narrow);
        collided
            .map_err(|reason| Unsupported::because(format!("in step {}, {reason}", self.steps)))?;
        dynamics::take_back(self);
        probe.absorb(narrow);
        self.react();
        self.steps += 1;
        Ok(())
    }

    /// Starts the reaction of each actor that is hit, unless it is playing already.
    fn react(&mut self) {
        let objects = &self.scene.objects;
        for event in self.context.events().iter().filter(|event| event.phase == Phase::Begin) {
            let [a, b] = event.objects.map(|id| id.index());
            for (actor, other) in [(a, &objects[b]), (b, &objects[a])] {
                let Role::Actor { on_hit: Some(reaction), .. } = objects[actor].role else {
                    continue;
                };
                let moves = !matches!(other.role, Role::Fixed(_));
                let hit = &mut self.members[actor].hit;
                let posture = Posture::of(&self.scene, actor, self.steps as f64, *hit);
                if reaction.by.map_or(moves, |class| class == other.class)
                    && posture.is_some_and(|it| !it.is_reacting())
                {
                    *hit = Some(self.steps);
                }
            }
        }
    }

    fn place_all(&mut self) -> Result<(), Unsupported> {
        let scene = &self.scene;
        let astray =
            |fault: String| Unsupported::because(format!("in step {}, {fault}", self.steps));
        for (index, object) in scene.objects.iter().enumerate() {
            let pose = match object.role {
                Role::Held { by, bone, .. } => {
                    self.members[by].frames[bone].rigid().after(&object.pose)
                }
                Role::Free { .. } => *self.bodies[index].pose(),
                Role::Actor { .. } => Pose::IDENTITY,
                _ => continue,
            };
            if !pose.translation().iter().all(|x| x.abs() < LARGEST_COORDINATE / 2.0) {
                return Err(astray(format!(
                    "object {index} has flown out of the range of numbers"
                )));
            }
            let member = &mut self.members[index];
            let posture = Posture::of(scene, index, self.steps as f64, member.hit);
            match (posture, object.role, member.own) {
                (Some(posture), _, own) => {
                    posture.bones(&mut member.frames);
                    if let Some(part) = own {
                        let skin = posture.skin(&member.frames);
                        let skin = skin.map_err(|error| astray(error.to_string()))?;
                        self.context.deform(part, Arc::new(skin));
                    }
                }
                (_, Role::Free { shape, .. }, Some(part)) => {
                    match self.outline.around(&scene.shapes[shape], &pose) {
                        Some((shape, pose)) => {
                            self.context.reshape(part, shape);
                            self.context.place(part, pose);
                        }
                        None => self.context.place(part, pose),
                    }
                }
                (.., own) => own.into_iter().for_each(|part| self.context.place(part, pose)),
            }
            for (part, proxy) in &member.proxies {
                let frame = proxy.bone.map_or(pose, |bone| member.frames[bone].rigid());
                self.context.place(*part, frame.after(&proxy.pose));
            }
        }
        Ok(())
    }

    pub(crate) fn moment(&self) -> Moment {
        let in_phase = |phase: Phase| {
            let events = self.context.events().iter().filter(|event| event.phase == phase);
            events.map(|event| event.objects.map(|id| id.index() as u32)).collect()
        };
        let pairs =
            self.context.all_collisions().chunk_by(|a, b| (a.this, a.other) == (b.this, b.other));
        let some = pairs.flat_map(|pair| pair.iter().step_by(pair.len().div_ceil(POINTS_A_PAIR)));
        let mut moment = Moment { outline: self.outline, ..Moment::default() };
        (moment.begun, moment.ended) = (in_phase(Phase::Begin), in_phase(Phase::End));
        let members = (0..).zip(&self.members);
        let hit = members.filter(|(_, it)| it.hit.is_some_and(|step| step + 1 == self.steps));
        moment.reactions = hit.map(|(index, _)| index).collect();
        moment.points =
            some.filter_map(|collision| Some(collision.contact?.point)).take(MOST_POINTS).collect();
        moment.poses =
            self.bodies.iter().filter(|body| body.is_free()).map(|body| *body.pose()).collect();
        moment.kinetic_energy = self.bodies.iter().map(RigidBody::kinetic_energy).sum();
        moment.potential_energy =
            self.bodies.iter().map(|body| body.potential_energy(&self.scene.gravity)).sum();
        for (index, member) in self.members.iter().enumerate().filter(|_| self.steps == 1) {
            moment.proxies.extend(member.proxies.iter().map(|(_, proxy)| (index, proxy.clone())));
        }
        moment
    }
}
