//! What the tools do with a crowd: cut it down, write it out, and draw it.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_geometry::moving::{Body, Primitive};
use nearmiss_geometry::volume::{Aabb, Obb};
use nearmiss_geometry::{Pose, Vec3};
use serde_json::{Value, json};

use super::file;
use super::scene::Crowd;
use crate::problem::{Arrays, ExportedFiles, Ink, SceneData, Sketch};
use crate::scene::middle_frames;
use crate::{Query, Scene, SceneKind, Unsupported};

/// Of a larger crowd, those nearest to one corner are shown.
const MOST_DRAWN: usize = 5000;

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Crowd`].
    pub const Crowd: Self = Self::new("crowd");
}

impl SceneData for Arc<Crowd> {
    fn kind() -> SceneKind {
        SceneKind::Crowd
    }

    fn samples(&self) -> usize {
        self.frames()
    }

    fn has_frames(&self) -> bool {
        true
    }

    fn into_scene(self) -> Scene {
        Scene::Crowd(self)
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Crowd(scene) = scene { Some(scene.clone()) } else { None }
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        part(self, samples, &(0..self.bodies() as u32).collect::<Vec<_>>())
    }

    fn thinned(&self) -> Option<Scene> {
        self.window(Query::BroadPhase, middle_frames(self.frames()))
    }

    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        ("box", vec![self.frame(self.frames() - 1)[0].to_vec()])
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        part(self, 0..self.frames(), &parts[0])
    }

    fn export(&self, _: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        Some(json!({"boxes": files.add("boxes.csv", file::write(self))}))
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        let boxes = (0..self.frames()).flat_map(|frame| self.boxes(frame));
        arrays.vectors(
            "boxes",
            2 * self.frames() * self.bodies(),
            boxes.flat_map(|it| [it.min, it.max]),
        );
        Ok(())
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        let (mut sketch, mut boxes) = (Sketch::default(), self.boxes(sample).collect::<Vec<_>>());
        if boxes.len() > MOST_DRAWN {
            let corner = Aabb::around(boxes.iter().map(Aabb::centre)).min;
            let far = |it: &Aabb| (it.centre() - corner).max();
            boxes.select_nth_unstable_by(MOST_DRAWN, |a, b| far(a).total_cmp(&far(b)));
            boxes.truncate(MOST_DRAWN);
        }
        for (index, aabb) in boxes.iter().enumerate() {
            let shape = Obb::new(aabb.size() / 2.0, &Pose::IDENTITY.shifted(&aabb.centre()));
            if boxes.len() <= 2 {
                sketch.hulls.push(([Ink::A, Ink::B][index], shape.corners().into(), 0.0));
            } else if let Ok(body) = Body::of(Primitive::Box(shape)) {
                sketch.triangles[0].extend(body.core().triangles());
            }
        }
        Some(sketch)
    }
}

fn part(crowd: &Crowd, frames: Range<usize>, bodies: &[u32]) -> Option<Scene> {
    let row = |frame: usize, part: usize| {
        bodies.iter().map(|&body| crowd.frame(frame)[part][body as usize]).collect()
    };
    let rows = |part: usize| frames.clone().map(|frame| row(frame, part)).collect();
    Crowd::new(rows(0), rows(1)).map(|crowd| Scene::Crowd(Arc::new(crowd)))
}
