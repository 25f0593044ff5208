//! A static test at evenly spaced times. What passes through between two of them is missed.

use nearmiss_core::{
    About, Backend, Capabilities, Configured, Family, FirstContact, Guarantee, Params,
    PosableScratch, Probe, Query, Scene, Touch, Unsupported,
};
use nearmiss_geometry::Witness;
use nearmiss_geometry::moving::{Body, Motion};

use super::inner::Inner;

#[derive(Clone)]
pub(crate) struct Stepped {
    pub(crate) inner: Result<Configured, Unsupported>,
    pub(crate) steps: u32,
    pub(crate) resolution: f64,
    bisections: u32,
}

pub(crate) struct Model(Test);

enum Test {
    Touch(Inner<bool>),
    /// With the sum of the radii.
    Distance(Inner<Witness>, f64),
}

/// A body with a radius touches what comes within that of its core.
fn query_for(a: &Body, b: &Body) -> Query {
    if a.radius() + b.radius() > 0.0 { Query::Distance } else { Query::Intersect }
}

impl Backend for Stepped {
    const ABOUT: About =
        About::new("stepped", Family::Continuous, "a static backend, asked at evenly spaced times");

    fn new(params: &mut Params) -> Self {
        let (steps, bisections, resolution) = params.at_query_time(|params| {
            let help = "the steps, each tested at its end, after time 0";
            let steps = params.integer("steps", 16, 1..=1_000_000, help);
            let help = "how often the first step that ends in a hit is halved";
            let bisections = params.only_for(&[Query::FirstContact], |params| {
                params.integer("bisections", 0, 0..=52, help)
            });
            let help = "the longest step in joint space; above 0, it takes the place of `steps`";
            let resolution = params.only_for(&[Query::PathCollides], |params| {
                params.number("resolution", 0.0, 0.0..=1e6, help)
            });
            (steps, bisections, resolution)
        });
        let able = (&[Query::Intersect, Query::Collides][..], false);
        let inner =
            params.backend_among("backend", "wide", able, "the static test, with its parameters");
        Self { inner, steps, resolution, bisections }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.first_contact().path_collides();
    }

    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee {
        let query = match scene {
            _ if query == Query::PathCollides => Query::Collides,
            Some(Scene::Moving(scene)) => query_for(&scene.a, &scene.b),
            _ => Query::Intersect,
        };
        match self
            .inner
            .as_ref()
            .map(|inner| inner.guarantee(query, super::as_pair(scene).as_ref()))
        {
            Ok(Guarantee::Exact | Guarantee::Sound) => Guarantee::Sound,
            _ => Guarantee::Approximate,
        }
    }

    fn reads_the_clock(&self) -> bool {
        self.inner.as_ref().is_ok_and(Configured::reads_the_clock)
    }

    fn device(&self) -> Result<Option<nearmiss_core::Device>, Unsupported> {
        self.inner.clone()?.device()
    }
}

impl FirstContact for Stepped {
    type Model = Model;
    type Scratch = PosableScratch;

    fn build(&self, a: &Body, b: &Body, seed: u64) -> Result<Model, Unsupported> {
        let (backend, query) = (self.inner.clone()?, query_for(a, b));
        if query == Query::Intersect {
            return Ok(Model(Test::Touch(Inner::build(&backend, query, [a, b], seed)?)));
        }
        let explain = |reason| {
            Unsupported::because(format!(
                "a shape with a radius is tested by distance, and {reason}"
            ))
        };
        Ok(Model(Test::Distance(
            Inner::build(&backend, query, [a, b], seed).map_err(explain)?,
            a.radius() + b.radius(),
        )))
    }

    fn memory_bytes(&self, Model(test): &Model) -> usize {
        match test {
            Test::Touch(inner) => inner.memory_bytes(),
            Test::Distance(inner, _) => inner.memory_bytes(),
        }
    }

    fn first_contact(
        &self,
        model: &Model,
        motion: &Motion,
        scratch: &mut PosableScratch,
        probe: &mut impl Probe,
    ) -> Option<Touch> {
        let mut hits = |time: f64| match &model.0 {
            Test::Touch(inner) => inner.ask(&motion.pose_at(time), scratch, probe),
            Test::Distance(inner, radii) => {
                inner.ask(&motion.pose_at(time), scratch, probe).distance <= *radii
            }
        };
        let time_of = |step: u32| f64::from(step) / f64::from(self.steps);
        let step = (0..=self.steps).find(|&step| hits(time_of(step)))?;
        let (mut clear, mut hit) = (time_of(step.saturating_sub(1)), time_of(step));
        for _ in 0..if step > 0 { self.bisections } else { 0 } {
            let middle = clear.midpoint(hit);
            *if hits(middle) { &mut hit } else { &mut clear } = middle;
        }
        Some(Touch::at(hit))
    }
}
