//! What a method on robots implements.

use std::sync::Arc;
use std::time::Instant;

use nearmiss_geometry::robot::Clearance;

use super::checker::Checker;
use super::clearance::ClearanceQuery;
use super::collides::{Collision, PathQuery, WithinQuery};
use super::pair_tests::PairTests;
use super::scene::{RobotScene, Workcell};
use crate::problem::Answers;
use crate::{Backend, Built, Capabilities, Probe, Query, Unsupported, samples};

/// What a model is built for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Task<'a> {
    /// The robot and the obstacles.
    pub cell: &'a Workcell,
    /// Whether it will be asked for a distance or with a margin, and not only about contact.
    pub measures: bool,
    /// The source of any randomness.
    pub seed: u64,
}

impl Task<'_> {
    /// The same, for distances.
    pub fn measuring(self) -> Self {
        Self { measures: true, ..self }
    }
}

/// A configuration, and which of the cell's settings it is in.
pub type At<'a> = (&'a [f64], usize);

/// Answers the queries on one configuration.
pub trait RobotBackend: Backend {
    /// What is built. It owns all that the queries read.
    type Model: Send + Sync + 'static;
    /// Working space for one thread, kept from sample to sample.
    type Scratch: Default + Send + 'static;

    /// Prepares the robot and every set of obstacles, or refuses them.
    fn build(&self, task: Task) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Whether some checked pair is at most `margin` apart. With 0, this is `collides`.
    fn within(
        &self,
        model: &Self::Model,
        at: At,
        margin: f64,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Collision;

    /// The least distance over those pairs.
    fn clearance(
        &self,
        model: &Self::Model,
        at: At,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Clearance;

    /// Those that the model uses, if any.
    #[doc(hidden)]
    fn pair_tests<'a>(&self, _model: &'a Self::Model) -> Option<&'a Arc<PairTests>> {
        None
    }
}

/// Answers `path-collides`.
pub trait PathBackend: Backend {
    /// What is built.
    type Model: Send + Sync + 'static;
    /// Working space for one thread.
    type Scratch: Default + Send + 'static;

    /// Prepares the robot and every set of obstacles, or refuses them.
    fn build(&self, task: Task) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Whether the robot collides anywhere between two configurations, in one of the cell's
    /// settings.
    fn path_collides(
        &self,
        model: &Self::Model,
        edge: ([&[f64]; 2], usize),
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Collision;

    /// Those that the model uses, if any.
    #[doc(hidden)]
    fn pair_tests<'a>(&self, _model: &'a Self::Model) -> Option<&'a Arc<PairTests>> {
        None
    }
}

impl<B: RobotBackend> Capabilities<B> {
    /// Claims `collides`, `clearance` and `within` on robots, and lets a backend for edges use
    /// them.
    pub fn robot(&mut self) -> &mut Self {
        self.claim::<WithinQuery<false>>(WithinQuery::<false>::build)
            .claim::<ClearanceQuery>(ClearanceQuery::build)
            .claim::<WithinQuery<true>>(WithinQuery::<true>::build)
            .offer(Query::Collides, Checker::builder)
    }
}

impl<B: PathBackend> Capabilities<B> {
    /// Claims `path-collides`.
    pub fn path_collides(&mut self) -> &mut Self {
        self.claim::<PathQuery>(PathQuery::build)
    }
}

/// All that the queries differ in is whether they measure, and one call.
macro_rules! answers {
    ($query:ty, $trait:ident, $answer:ty, $scene:ident => $measures:expr, $list:ident, $sample:ident => $method:ident($($argument:expr),*)) => {
        impl<B: $trait> Answers<$query> for B {
            type Model = <B as $trait>::Model;
            type Scratch = <B as $trait>::Scratch;

            fn prepare(&self, $scene: &RobotScene, seed: u64) -> Result<Self::Model, Unsupported> {
                $trait::build(self, Task { cell: &$scene.cell, measures: $measures, seed })
            }

            fn model_bytes(&self, model: &Self::Model) -> usize {
                $trait::memory_bytes(self, model)
            }

            #[inline]
            fn answer(&self, model: &Self::Model, $scene: &RobotScene, sample: usize, scratch: &mut Self::Scratch, probe: &mut impl Probe, answer: &mut $answer) {
                $trait::pair_tests(self, model).inspect(|tests| tests.begin(sample));
                let $sample = &$scene.$list[sample];
                *answer = self.$method(model, $($argument,)* scratch, probe);
            }
        }

        impl $query {
            fn build<B: $trait>(backend: &B, scene: RobotScene, seed: u64) -> Result<Box<dyn Built>, Unsupported> {
                let start = Instant::now();
                let model = Answers::<Self>::prepare(backend, &scene, seed)?;
                let (time, tests) = (start.elapsed(), $trait::pair_tests(backend, &model).cloned());
                PairTests::complete(tests, samples::around::<B, Self>(backend, (model, scene), time))
            }
        }
    };
}

answers!(WithinQuery<false>, RobotBackend, Collision, scene => false, configurations, it => within((&it.values, it.setting), 0.0));
answers!(WithinQuery<true>, RobotBackend, Collision, scene => scene.margin > 0.0, configurations, it => within((&it.values, it.setting), scene.margin));
answers!(ClearanceQuery, RobotBackend, Clearance, scene => true, configurations, it => clearance((&it.values, it.setting)));
answers!(PathQuery, PathBackend, Collision, scene => false, edges, it => path_collides((it.ends(), it.setting)));
