//! The geometry that a backend is given. It holds no labels and no truth.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_geometry::moving::FeaturePair;
use nearmiss_geometry::{Animation, Vec3};
use nearmiss_results::{Portrait, Record};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::drawing::Sketch;
use crate::export::{Arrays, ExportedFiles};
use crate::lab::Lab;
use crate::{Crowd, MovingScene, PairScene, PointsScene, Query, SceneKind, Unsupported};

/// Geometry, and the samples to be answered on it.
///
/// A backend may match on the first six kinds. The scenes of every other problem are
/// [`Other`](Self::Other), so a new problem adds nothing here.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scene {
    /// Two meshes in many poses.
    Pair(PairScene),
    /// One solid. Each sample is a point.
    Points(PointsScene),
    /// One mesh. Each sample is a frame, or for [`Query::Impacts`] the step from one to the next.
    Deforming(Arc<Animation>),
    /// Many boxes. Each sample is a frame.
    Crowd(Arc<Crowd>),
    /// Two rigid bodies in many motions.
    Moving(Box<MovingScene>),
    /// Each sample is four moving vertices. The query says what they make.
    Primitives(Arc<[FeaturePair]>),
    /// [`SceneData::of`] gives its own type back.
    Other(EncodedScene),
}

/// A scene as the bytes of its own type.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EncodedScene {
    kind: SceneKind,
    samples: usize,
    has_frames: bool,
    bytes: Arc<[u8]>,
}

impl Scene {
    fn parts(&self) -> (SceneKind, usize, bool) {
        fn of<S: SceneData>(scene: &S) -> (SceneKind, usize, bool) {
            (S::kind(), scene.samples(), scene.has_frames())
        }
        match self {
            Self::Pair(scene) => of(scene),
            Self::Points(scene) => of(scene),
            Self::Deforming(scene) => of(scene),
            Self::Crowd(scene) => of(scene),
            Self::Moving(scene) => of(&**scene),
            Self::Primitives(scene) => of(scene),
            Self::Other(scene) => (scene.kind, scene.samples, scene.has_frames),
        }
    }

    /// Which kind it is, and so which queries it poses.
    pub fn kind(&self) -> SceneKind {
        self.parts().0
    }

    /// How many poses, points, frames, motions or steps it has.
    pub fn samples(&self) -> usize {
        self.parts().1
    }

    /// Whether the geometry itself changes from sample to sample, so that each takes an update
    /// before its query.
    pub fn has_frames(&self) -> bool {
        self.parts().2
    }

    /// A hash of its geometry and its samples, by which `replay` knows the scene of a stored run.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        // Stored runs hold these hashes, so what is hashed of a scene must never change.
        let bytes = match self {
            Self::Pair(PairScene { a, b, poses, sequence, animations, arguments })
                if arguments.is_empty() =>
            {
                postcard::to_stdvec(&(0_u32, a, b, poses, sequence, animations))
            }
            Self::Other(scene) => Ok([&[6], &scene.bytes[..]].concat()),
            Self::Pair(_)
            | Self::Points(_)
            | Self::Deforming(_)
            | Self::Crowd(_)
            | Self::Moving(_)
            | Self::Primitives(_) => postcard::to_stdvec(self),
        };
        blake3::hash(&bytes.unwrap_or_default()).to_string()
    }
}

/// The type of a problem's scenes. Only its kind and its number of samples must be given: each
/// other method adds a feature, which is left out where the method gives nothing.
pub trait SceneData: Send + Sync + 'static {
    /// What an experiment calls the problem.
    fn kind() -> SceneKind
    where
        Self: Sized;

    /// How many samples it has.
    fn samples(&self) -> usize;

    /// See [`Scene::has_frames`].
    fn has_frames(&self) -> bool {
        false
    }

    /// It as one of all scenes.
    fn into_scene(self) -> Scene
    where
        Self: Sized + Serialize,
    {
        let bytes = postcard::to_stdvec(&self).expect("plain data can be written to memory").into();
        Scene::Other(EncodedScene {
            kind: Self::kind(),
            samples: self.samples(),
            has_frames: self.has_frames(),
            bytes,
        })
    }

    /// The way back. `None` for a scene of another kind.
    fn of(scene: &Scene) -> Option<Self>
    where
        Self: Sized + DeserializeOwned,
    {
        let Scene::Other(EncodedScene { kind, bytes, .. }) = scene else { return None };
        (*kind == Self::kind()).then(|| postcard::from_bytes(bytes).ok())?
    }

    /// For `replay`: these samples of a query alone.
    fn window(&self, _query: Query, _samples: Range<usize>) -> Option<Scene> {
        None
    }

    /// For `replay`: whether a backend may use what it learnt from the samples before.
    fn is_sequence(&self) -> bool {
        self.has_frames()
    }

    /// For `--dry-run`: a few samples that stand for all.
    fn thinned(&self) -> Option<Scene> {
        None
    }

    /// For shrinking a wrong answer: what a part is called, and for each mesh or crowd where its
    /// parts are in the last frame.
    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        ("triangle", Vec::new())
    }

    /// These of its parts alone. Each list is sorted.
    fn keep(&self, _parts: &[Vec<u32>]) -> Option<Scene> {
        None
    }

    /// The same geometry in a plainer form, with a sentence on that.
    fn plainer(&self) -> Option<(Scene, &'static str)> {
        None
    }

    /// For `replay` and `check`: the keys of a scene that reads as this one, from files that are
    /// added here. `written` are the keys that made it, where those are known.
    fn export(
        &self,
        _query: Query,
        _written: &serde_json::Value,
        _files: &mut ExportedFiles,
    ) -> Option<serde_json::Value> {
        None
    }

    /// For plug-ins: the arrays of the protocol.
    fn arrays(&self, _arrays: &mut Arrays) -> Result<(), Unsupported> {
        Err(Arrays::lack("scenes of this kind"))
    }

    /// What one sample looks like.
    fn sketch(&self, _query: Query, _sample: usize) -> Option<Sketch> {
        None
    }

    /// For the report: views of some of the query's `samples`. The scene's name is filled in later.
    fn portrait(&self, query: Query, samples: &[usize]) -> Option<Portrait> {
        let noun = if self.has_frames() { "frame" } else { "sample" };
        Sketch::portrait(
            samples
                .iter()
                .map(|&sample| Some((format!("{noun} {sample}"), self.sketch(query, sample)?))),
        )
    }

    /// For the report: adds pictures of what a trial has built.
    fn illustrate(&self, _lab: &mut dyn Lab, _record: &mut Record) {}
}

/// At most `most` of some items, spread evenly.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let taken = items.len().min(most);
    (0..taken).map(|turn| items[(2 * turn + 1) * items.len() / (2 * taken)].clone()).collect()
}

/// How many samples a thinned scene keeps: where each is slow to make or to answer, where each is
/// quick, and of frames.
pub const FEW_POSES: usize = 24;
pub(crate) const FEW_POINTS: usize = 500;
pub(crate) const FEW_FRAMES: usize = 3;

/// A few neighbours in time, for a method that pays for how far things move.
pub(crate) fn middle_frames(frames: usize) -> Range<usize> {
    let first = frames.saturating_sub(FEW_FRAMES) / 2;
    first..frames.min(first + FEW_FRAMES)
}
