//! What the tools do with a deforming mesh: cut it down, write it out, and draw it.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_geometry::{Animation, Vec3};
use serde_json::Value;

use crate::drawing::FEW;
use crate::meshes::parts::{centres, some_frames, some_triangles_of_each_frame};
use crate::problem::{Arrays, ExportedFiles, Ink, SceneData, Sketch};
use crate::scene::middle_frames;
use crate::{Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Deforming`].
    pub const Deforming: Self = Self::new("deforming");
}

impl SceneData for Arc<Animation> {
    fn kind() -> SceneKind {
        SceneKind::Deforming
    }

    fn samples(&self) -> usize {
        self.frames()
    }

    fn has_frames(&self) -> bool {
        true
    }

    fn into_scene(self) -> Scene {
        Scene::Deforming(self)
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Deforming(scene) = scene { Some(scene.clone()) } else { None }
    }

    fn window(&self, query: Query, samples: Range<usize>) -> Option<Scene> {
        some_frames(self, samples.start..samples.end + usize::from(query == Query::Impacts))
            .map(Scene::Deforming)
    }

    fn thinned(&self) -> Option<Scene> {
        some_frames(self, middle_frames(self.frames())).map(Scene::Deforming)
    }

    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        ("triangle", vec![centres(&self.frame(self.frames() - 1))])
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        some_triangles_of_each_frame(self, &parts[0]).map(Scene::Deforming)
    }

    fn export(&self, _: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        Some(files.frames("frame", self))
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        arrays.mesh("a", self.first(), Some(self));
        Ok(())
    }

    fn sketch(&self, query: Query, sample: usize) -> Option<Sketch> {
        let mut sketch = Sketch::default();
        sketch.triangles[0] = self.frame(sample).triangles().collect();
        if query == Query::Impacts && self.first().triangle_count() <= FEW / 2 {
            sketch.triangles[1] = self.frame(sample + 1).triangles().collect();
            let [from, to] = sketch.triangles.each_ref().map(|own| own.as_flattened());
            sketch.lines =
                from.iter().zip(to).map(|(&from, &to)| (Ink::Mark, [from, to])).collect();
            sketch.legend = &["at the start", "at the end", "paths"];
        }
        Some(sketch)
    }
}
