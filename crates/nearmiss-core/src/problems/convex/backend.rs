//! What a method on convex shapes implements.

use nearmiss_geometry::Pose;
use nearmiss_geometry::convex::{Convex, Separation};

use super::scene::ConvexScene;
use super::separation::SeparationQuery;
use super::within::WithinQuery;
use crate::problem::Answers;
use crate::{Backend, Capabilities, Probe, Unsupported};

/// Answers the queries of two convex shapes. In each, `pose` places B in A's frame.
pub trait ConvexBackend: Backend {
    /// What is built. It owns all that the queries read.
    type Model: Send + Sync + 'static;
    /// Working space for one thread, kept from sample to sample.
    type Scratch: Default + Send + 'static;

    /// Prepares A and B, or refuses them.
    fn build(&self, shapes: [&Convex; 2]) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// The distance, or minus the depth.
    fn separation(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Separation;

    /// Whether that is at most `margin`, which is not negative. With 0, this is `overlap`.
    fn within(
        &self,
        model: &Self::Model,
        pose: &Pose,
        margin: f64,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.separation(model, pose, scratch, probe).distance <= margin
    }

    /// Whether, in a sequence, a sample uses what the one before left in the scratch space.
    fn remembers(&self) -> bool {
        false
    }

    /// Is called before each sample that must not.
    fn forget(&self, _scratch: &mut Self::Scratch) {}
}

impl<B: ConvexBackend> Capabilities<B> {
    /// Claims `separation`, `overlap` and `within` on convex scenes.
    pub fn convex(&mut self) -> &mut Self {
        self.answers::<SeparationQuery>()
            .answers::<WithinQuery<false>>()
            .answers::<WithinQuery<true>>()
    }
}

/// All that the queries differ in is one call.
macro_rules! answers {
    ($query:ty, $answer:ty, $method:ident $(, $scene:ident => $margin:expr)?) => {
        impl<B: ConvexBackend> Answers<$query> for B {
            type Model = B::Model;
            type Scratch = B::Scratch;

            fn prepare(&self, scene: &ConvexScene, _: u64) -> Result<B::Model, Unsupported> {
                self.build(scene.pair())
            }

            fn model_bytes(&self, model: &B::Model) -> usize {
                self.memory_bytes(model)
            }

            #[inline]
            fn answer(&self, model: &B::Model, scene: &ConvexScene, sample: usize, scratch: &mut B::Scratch, probe: &mut impl Probe, answer: &mut $answer) {
                if sample == 0 || !(scene.sequence && self.remembers()) {
                    self.forget(scratch);
                }
                $(let $scene = scene;)?
                *answer = self.$method(model, &scene.poses[sample], $($margin,)? scratch, probe);
            }

            fn in_order(&self, scene: &ConvexScene) -> bool {
                scene.sequence && self.remembers()
            }
        }
    };
}

answers!(SeparationQuery, Separation, separation);
answers!(WithinQuery<false>, bool, within, _scene => 0.0);
answers!(WithinQuery<true>, bool, within, scene => scene.margin);
