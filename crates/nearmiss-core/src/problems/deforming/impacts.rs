//! `impacts`: what touches within a deforming mesh, between one frame and the next.

use std::hint::black_box;
use std::sync::Arc;

use nearmiss_geometry::moving::{Impact, Pairing};
use nearmiss_geometry::{Animation, Mesh};

use super::cases;
use crate::problem::{Case, Done, ErrorKind, Member, QueryDescription, Question, Scores};
use crate::{Backend, Built, Capabilities, Follower, Probe, Query, Unsupported, follow};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Which vertices and faces, and which edges, of one mesh touch between two frames?
    pub const Impacts: Self = Self::new("impacts");
}

/// Two consecutive frames of one mesh. Each vertex moves from the one to the other at a constant
/// velocity.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Step<'a> {
    /// At time 0.
    pub from: &'a Mesh,
    /// At time 1.
    pub to: &'a Mesh,
}

/// Answers [`Query::Impacts`].
///
/// The model is built on the first step. Then each step, the first included, gets an update and a
/// query. All three may use rayon.
pub trait Impacts: Backend {
    /// What is built, and kept up to date.
    type Model: Send + Sync + 'static;

    /// Working space, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Prepares for the first step.
    fn build(&self, step: Step, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Follows the mesh to another step. The triangles' indices stay the same.
    fn update(&self, model: &mut Self::Model, step: Step);

    /// Pushes, once, each vertex and face and each two edges that touch and have no vertex in
    /// common. `found` starts empty.
    fn impacts(
        &self,
        model: &Self::Model,
        step: Step,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<Impact>,
    );
}

impl<B: Impacts> Capabilities<B> {
    /// Claims [`Query::Impacts`].
    pub fn impacts(&mut self) -> &mut Self {
        self.claim::<ImpactsQuery>(build::<B>)
    }
}

pub(crate) struct ImpactsQuery;

impl Question for ImpactsQuery {
    const QUERY: Query = Query::Impacts;
    type Scene = Arc<Animation>;
    type Answer = Vec<Impact>;
    type Truth = Vec<Impact>;

    fn describe() -> QueryDescription {
        let definition = "For each step from one frame to the next, in which each vertex moves at \
            a constant velocity: the set of vertex-face and edge-edge pairs that touch and have no \
            vertex in common. A triangle test is a pair that reaches the solver, and a volume test \
            a box of the tree or of the solver’s search.";
        QueryDescription {
            has_frames: true,
            is_continuous: true,
            ..QueryDescription::new(ErrorKind::Set, definition)
        }
    }

    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<Self::Truth>, Unsupported> {
        has_a_step(scene)?;
        let answer = |step| {
            let mut impacts = nearmiss_oracle::impacts(&scene.frame(step), &scene.frame(step + 1));
            impacts.sort_unstable();
            impacts
        };
        Ok((0..Self::samples(scene)).map(answer).inspect(|_| done()).collect())
    }

    fn judge(_: &Self::Scene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores {
        Scores::of_sets(answers, truths)
    }

    fn samples(scene: &Self::Scene) -> usize {
        scene.frames() - 1
    }

    fn normalise(impacts: &mut Self::Answer) {
        impacts.sort_unstable();
    }

    /// The frames of the others jump so far that nearly all features pass through each other.
    fn hard_cases(_: Vec<Case>, seed: u64) -> Vec<Case> {
        cases::steps(seed)
    }
}

fn has_a_step(animation: &Animation) -> Result<(), Unsupported> {
    let reason = "impacts happen between frames, and this scene has one; give it two or more";
    if animation.frames() < 2 { Err(Unsupported::because(reason)) } else { Ok(()) }
}

impl Member for Impact {
    const FORM: &str = "0 or 1 and four indices for each impact";
    const INDICES: usize = 5;

    fn indices(self) -> Vec<u32> {
        [self.pairing() as u32].into_iter().chain(self.vertices()).collect()
    }

    fn from_indices(indices: &[u32]) -> Option<Self> {
        let (&kind, vertices) = indices.split_first()?;
        Some(Self::new(
            *[Pairing::VertexFace, Pairing::EdgeEdge].get(kind as usize)?,
            vertices.try_into().ok()?,
        ))
    }

    fn spelled(self) -> String {
        format!("({self})")
    }
}

struct StepFollower<B: Impacts> {
    backend: B,
    animation: Arc<Animation>,
    frames: [Mesh; 2],
    seed: u64,
    scratch: B::Scratch,
    found: Vec<Impact>,
}

fn build<B: Impacts>(
    backend: &B,
    animation: Arc<Animation>,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported> {
    has_a_step(&animation)?;
    let (backend, frames) = (backend.clone(), [0, 1].map(|frame| animation.frame(frame)));
    follow(StepFollower {
        backend,
        animation,
        frames,
        seed,
        scratch: Default::default(),
        found: vec![],
    })
}

impl<B: Impacts> Follower for StepFollower<B> {
    type Question = ImpactsQuery;
    type Model = B::Model;

    fn frames(&self) -> usize {
        self.animation.frames() - 1
    }

    fn show(&mut self, step: usize) {
        self.frames
            .iter_mut()
            .zip(step..)
            .for_each(|(mesh, frame)| self.animation.show(frame, mesh));
    }

    fn build(&self) -> Result<B::Model, Unsupported> {
        self.backend.build(between(&self.frames), self.seed)
    }

    fn memory_bytes(&self, model: &B::Model) -> usize {
        self.backend.memory_bytes(model)
    }

    fn update(&self, model: &mut B::Model) -> Result<(), Unsupported> {
        self.backend.update(model, between(&self.frames));
        Ok(())
    }

    fn query(
        &mut self,
        model: &mut B::Model,
        _: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        self.found.clear();
        self.backend.impacts(
            model,
            between(&self.frames),
            &mut self.scratch,
            probe,
            &mut self.found,
        );
        black_box(&self.found);
        Ok(())
    }

    fn answer(&self, _: &B::Model) -> Vec<Impact> {
        self.found.clone()
    }
}

fn between([from, to]: &[Mesh; 2]) -> Step<'_> {
    Step { from, to }
}
