//! Two meshes in many poses.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, Pose};
use serde::{Deserialize, Serialize};

/// Two meshes. Each sample is one pose of B in A's frame, and one frame of each mesh that deforms.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairScene {
    /// The mesh that stays. If it deforms, its first frame.
    pub a: Arc<Mesh>,
    /// The mesh that is posed. If it deforms, its first frame.
    pub b: Arc<Mesh>,
    /// The samples.
    pub poses: Arc<[Pose]>,
    /// Whether each pose follows from the one before, so that a backend may use what it learnt
    /// there.
    pub sequence: bool,
    /// The frames of A and of B, where they deform: one for each pose.
    pub animations: [Option<Arc<Animation>>; 2],
    /// The numbers that the scene gives its queries, by their keys. One that is not here is 0.
    pub arguments: BTreeMap<String, f64>,
}

impl PairScene {
    /// A scene of rigid meshes in unrelated poses.
    pub fn new(
        a: impl Into<Arc<Mesh>>,
        b: impl Into<Arc<Mesh>>,
        poses: impl Into<Arc<[Pose]>>,
    ) -> Self {
        let (sequence, animations, arguments) = Default::default();
        Self { a: a.into(), b: b.into(), poses: poses.into(), sequence, animations, arguments }
    }

    /// Says whether the poses are consecutive frames of one motion.
    pub fn in_sequence(self, sequence: bool) -> Self {
        Self { sequence, ..self }
    }

    /// Puts an animation in the place of A, of B or of both, which makes the scene a sequence.
    /// `None` unless each has a frame for each pose.
    pub fn deforming(mut self, animations: [Option<Arc<Animation>>; 2]) -> Option<Self> {
        for (mesh, animation) in [&mut self.a, &mut self.b].into_iter().zip(&animations) {
            if let Some(animation) = animation {
                (animation.frames() == self.poses.len()).then_some(())?;
                (*mesh, self.sequence) = (Arc::new(animation.first().clone()), true);
            }
        }
        Some(Self { animations, ..self })
    }

    /// The number that it gives its queries under a key.
    pub fn argument(&self, name: &str) -> f64 {
        self.arguments.get(name).copied().unwrap_or_default()
    }

    /// A and B as they are in one sample.
    pub fn meshes_at(&self, sample: usize) -> [Cow<'_, Mesh>; 2] {
        [(&self.a, &self.animations[0]), (&self.b, &self.animations[1])].map(|(mesh, animation)| {
            match animation {
                Some(animation) => Cow::Owned(animation.frame(sample)),
                None => Cow::Borrowed(&**mesh),
            }
        })
    }
}
