//! The capability of finding the pairs within one changing thing: a mesh's triangles, or a crowd's
//! boxes.

use std::borrow::Borrow;
use std::hint::black_box;

use crate::problem::{Question, SceneData};
use crate::{Backend, Built, Follower, Probe, Unsupported, follow};

/// Answers `self-pairs` if `G` is `Mesh`, and `broad-phase` if it is `[Aabb]`.
///
/// The model is built on the first frame. Then each frame, the first included, gets an update and a
/// query. The frame is handed to both, so the model need not copy it. All three may use rayon.
pub trait PairsWithin<G: ?Sized>: Backend {
    /// What is built, and kept up to date.
    type Model: Send + Sync + 'static;

    /// Working space, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Prepares for the first frame.
    fn build(&self, frame: &G, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Follows the geometry to another frame. The triangles' indices, or the number of boxes, stay
    /// the same.
    fn update(&self, model: &mut Self::Model, frame: &G);

    /// Pushes each pair once, in either order. `found` starts empty.
    fn pairs_within(
        &self,
        model: &Self::Model,
        frame: &G,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    );
}

/// A scene of stored frames.
pub(super) trait Recording: SceneData {
    type Geometry: ?Sized;
    type Frame: Borrow<Self::Geometry> + Send + 'static;

    fn first_frame(&self) -> Self::Frame;
    fn show_frame(&self, index: usize, frame: &mut Self::Frame);
}

/// Puts the lower of each pair first, and sorts them.
pub(super) fn normalise(pairs: &mut [[u32; 2]]) {
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
}

struct Within<Q: Question<Scene: Recording>, B: PairsWithin<<Q::Scene as Recording>::Geometry>> {
    backend: B,
    recording: Q::Scene,
    frame: <Q::Scene as Recording>::Frame,
    seed: u64,
    scratch: B::Scratch,
    found: Vec<[u32; 2]>,
}

pub(super) fn build<R, Q, B>(
    backend: &B,
    recording: R,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported>
where
    R: Recording,
    Q: Question<Scene = R, Answer = Vec<[u32; 2]>>,
    B: PairsWithin<R::Geometry>,
{
    let (backend, frame) = (backend.clone(), recording.first_frame());
    follow(Within::<Q, B> {
        backend,
        recording,
        frame,
        seed,
        scratch: Default::default(),
        found: Vec::new(),
    })
}

impl<R, Q, B> Follower for Within<Q, B>
where
    R: Recording,
    Q: Question<Scene = R, Answer = Vec<[u32; 2]>>,
    B: PairsWithin<R::Geometry>,
{
    type Question = Q;
    type Model = B::Model;

    fn frames(&self) -> usize {
        self.recording.samples()
    }

    fn show(&mut self, frame: usize) {
        self.recording.show_frame(frame, &mut self.frame);
    }

    fn build(&self) -> Result<B::Model, Unsupported> {
        self.backend.build(self.frame.borrow(), self.seed)
    }

    fn memory_bytes(&self, model: &B::Model) -> usize {
        self.backend.memory_bytes(model)
    }

    fn update(&self, model: &mut B::Model) -> Result<(), Unsupported> {
        self.backend.update(model, self.frame.borrow());
        Ok(())
    }

    fn query(
        &mut self,
        model: &mut B::Model,
        _: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        self.found.clear();
        self.backend.pairs_within(
            model,
            self.frame.borrow(),
            &mut self.scratch,
            probe,
            &mut self.found,
        );
        black_box(&self.found);
        Ok(())
    }

    fn answer(&self, _: &B::Model) -> Vec<[u32; 2]> {
        self.found.clone()
    }
}
