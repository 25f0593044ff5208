//! The world as a backend. Its parameters are the choices whose consequences are measured.

use std::sync::Arc;

use crate::scene::{Mode, Moment, Role, WorldScene};
use nearmiss_core::problem::SceneData;
use nearmiss_core::{
    About, Backend, Capabilities, Configured, Device, Family, Follower, Guarantee, Params, Probe,
    Query, Scene, Unsupported, follow,
};

use crate::narrow::Outline;
use crate::problem::events::EventsQuery;
use crate::proxies::Kind;
use crate::simulation::Simulation;

/// What stands in for the meshes that move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StandIn {
    Nothing,
    Fitted(Kind),
    Attached,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Response {
    Approaching,
    EveryTouch,
    Nothing,
}

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) narrow: Result<Configured, Unsupported>,
    pub(crate) broad: Result<Configured, Unsupported>,
    /// In the place of each mode of the table but `ignore`.
    pub(crate) mode: Option<Mode>,
    pub(crate) stand_in: StandIn,
    pub(crate) outline: Outline,
    pub(crate) response: Response,
    pub(crate) perturb: f64,
    pub(crate) sweeps: bool,
    pub(crate) caches: bool,
}

impl Backend for World {
    const ABOUT: About = About::new(
        "world",
        Family::Other,
        "a collision world, with classes, proxies and impulses, on any two backends",
    );

    fn new(params: &mut Params) -> Self {
        let modes = [
            ("table", None),
            ("quick", Some(Mode::Quick)),
            ("contact", Some(Mode::Contact)),
            ("exact", Some(Mode::Exact)),
        ];
        let [sphere, cuboid, capsule] =
            [Kind::Sphere, Kind::Box, Kind::Capsule].map(StandIn::Fitted);
        let proxies = [
            ("none", StandIn::Nothing),
            ("sphere", sphere),
            ("box", cuboid),
            ("capsule", capsule),
            ("attached", StandIn::Attached),
        ];
        let outlines = [
            ("exact", Outline::Exact),
            ("circle", Outline::Circle),
            ("aabb", Outline::Aabb),
            ("8-dop", Outline::Dop8),
        ];
        let responses = [
            ("approaching", Response::Approaching),
            ("every-touch", Response::EveryTouch),
            ("none", Response::Nothing),
        ];
        let stand_in = "what stands in for each mesh that moves, or for each bone's part of it: \
            fitted, or attached by the scene";
        Self {
            narrow: params.backend("narrow", "wide", Query::Intersect, "what tests two meshes"),
            broad: params.backend(
                "broad",
                "hash",
                Query::BroadPhase,
                "what finds the boxes that overlap",
            ),
            stand_in: params.choice("proxy", StandIn::Nothing, &proxies, stand_in),
            outline: params.choice(
                "outline",
                Outline::Exact,
                &outlines,
                "what stands in for a free body of two dimensions",
            ),
            mode: params.choice(
                "mode",
                None,
                &modes,
                "the scene's modes, or one for all classes that are not ignored",
            ),
            response: params.choice(
                "response",
                Response::Approaching,
                &responses,
                "which contacts get an impulse",
            ),
            perturb: params.number(
                "perturb",
                0.0,
                0.0..=1.0,
                "how far each free body is moved at first, as a fraction of its size",
            ),
            sweeps: params.flag(
                "swept",
                false,
                "whether objects are tested on their way from one step to the next",
            ),
            caches: params.flag(
                "cache",
                true,
                "whether the mode `contact` tries the last step's pair first",
            ),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.claim::<EventsQuery>(|world, scene, seed| {
            follow(Run { world: world.clone(), scene: scene.into(), seed })
        });
    }

    /// Exact only if nothing can make it differ from the exact run by a single bit.
    fn guarantee(&self, _: Query, scene: Option<&Scene>) -> Guarantee {
        let (Some(scene), Ok(narrow), Ok(broad)) =
            (scene.and_then(WorldScene::of), &self.narrow, &self.broad)
        else {
            return Guarantee::Approximate;
        };
        let is_exact = |backend: &Configured, query| {
            backend.answers(query) && backend.guarantee(query, None) == Guarantee::Exact
        };
        let has_bodies =
            scene.objects.iter().any(|object| matches!(object.role, Role::Free { .. }));
        let is_whole = |mode: Mode| {
            mode == Mode::Exact || mode == Mode::Ignore || mode == Mode::Contact && !has_bodies
        };
        let finds_all = is_exact(narrow, Query::Contacts)
            && is_exact(broad, Query::BroadPhase)
            && scene.modes.iter().flatten().all(|&mode| is_whole(self.mode_for(mode)))
            && (self.stand_in, self.outline, self.sweeps)
                == (StandIn::Nothing, Outline::Exact, false);
        let moves_alike =
            !has_bodies || self.response == Response::Approaching && self.perturb == 0.0;
        if finds_all && moves_alike { Guarantee::Exact } else { Guarantee::Approximate }
    }

    fn reads_the_clock(&self) -> bool {
        self.narrow.as_ref().is_ok_and(Configured::reads_the_clock)
    }

    fn device(&self) -> Result<Option<Device>, Unsupported> {
        self.narrow.clone()?.device()
    }
}

impl World {
    pub(crate) fn mode_for(&self, in_table: Mode) -> Mode {
        self.mode.filter(|_| in_table != Mode::Ignore).unwrap_or(in_table)
    }
}

/// A world on a scene. Every pass starts from a build of its own.
struct Run {
    world: World,
    scene: Arc<WorldScene>,
    seed: u64,
}

impl Follower for Run {
    type Question = EventsQuery;
    type Model = Simulation;

    fn frames(&self) -> usize {
        self.scene.steps
    }

    fn show(&mut self, _: usize) {}

    fn build(&self) -> Result<Simulation, Unsupported> {
        Simulation::new(&self.world, &self.scene, self.seed)
    }

    fn memory_bytes(&self, simulation: &Simulation) -> usize {
        simulation.context.memory_bytes()
    }

    /// Answers to the last contacts, and moves everything to where it is in the next step.
    fn update(&self, simulation: &mut Simulation) -> Result<(), Unsupported> {
        simulation.advance(&self.world)
    }

    fn query(
        &mut self,
        simulation: &mut Simulation,
        _: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        simulation.detect(probe)
    }

    fn answer(&self, simulation: &Simulation) -> Moment {
        simulation.moment()
    }
}
