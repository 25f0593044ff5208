//! What an actor plays: its own clip over and over, and on top of that a reaction to a hit.

use nearmiss_geometry::rig::{Affine, Clip, Overlay, Rig};
use nearmiss_geometry::{Mesh, MeshError, Pose};

use crate::scene::{Role, WorldScene};

/// The seconds over which a reaction fades in, and out. A pose that jumped would teleport the skin.
const FADE: f64 = 0.08;

/// An actor at one time.
#[derive(Clone, Copy)]
pub(crate) struct Posture<'a> {
    pub(crate) rig: &'a Rig,
    root: &'a Pose,
    moment: Option<(&'a Clip, f64)>,
    overlay: Option<Overlay<'a>>,
}

impl<'a> Posture<'a> {
    /// Of an object at a step, which need not be whole. `hit` is the step at which its last
    /// reaction began. `None` unless the object is an actor.
    pub(crate) fn of(
        scene: &'a WorldScene,
        object: usize,
        step: f64,
        hit: Option<usize>,
    ) -> Option<Self> {
        let Role::Actor { figure, clip, start, rate, on_hit } = scene.objects[object].role else {
            return None;
        };
        let rig = &scene.figures[figure].rig;
        let overlay = on_hit.zip(hit).and_then(|(reaction, hit)| {
            let (clip, time) = (&rig.clips()[reaction.clip], (step - hit as f64) * scene.dt);
            let fade = FADE.min(clip.duration() / 2.0);
            let weight = time.min(clip.duration() - time).min(fade) / fade;
            (time >= 0.0 && time < clip.duration()).then_some(Overlay { clip, time, weight })
        });
        let moment = clip.map(|clip| (&rig.clips()[clip], start + rate * (step * scene.dt)));
        Some(Self { rig, root: &scene.objects[object].pose, moment, overlay })
    }

    pub(crate) fn is_reacting(&self) -> bool {
        self.overlay.is_some()
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.moment.is_none() && self.overlay.is_none()
    }

    /// Puts in `frames` the map from each bone into the world.
    pub(crate) fn bones(&self, frames: &mut Vec<Affine>) {
        self.rig.pose_under(self.root, self.moment, self.overlay, frames);
    }

    /// With its bones at `frames`.
    pub(crate) fn skin(&self, frames: &[Affine]) -> Result<Mesh, MeshError> {
        self.rig.skin(frames, self.moment)
    }
}
