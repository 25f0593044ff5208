//! What the tools do with a primitives scene: cut it down, write it out, and draw it.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_geometry::moving::FeaturePair;
use serde_json::{Value, json};

use super::file;
use crate::problem::{Arrays, ExportedFiles, Ink, SceneData, Sketch, spread};
use crate::scene::FEW_POINTS;
use crate::{Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Primitives`].
    pub const Primitives: Self = Self::new("primitives");
}

impl SceneData for Arc<[FeaturePair]> {
    fn kind() -> SceneKind {
        SceneKind::Primitives
    }

    fn samples(&self) -> usize {
        self.len()
    }

    fn into_scene(self) -> Scene {
        Scene::Primitives(self)
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Primitives(scene) = scene { Some(scene.clone()) } else { None }
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        Some(Scene::Primitives(self[samples].into()))
    }

    fn thinned(&self) -> Option<Scene> {
        Some(Scene::Primitives(spread(self, FEW_POINTS).into()))
    }

    fn export(&self, query: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        Some(
            json!({"pairing": query.name(), "files": [files.add("queries.csv", file::write(self))["file"]]}),
        )
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        arrays.vectors(
            "quartets",
            8 * self.len(),
            self.iter().flat_map(|it| [it.from, it.to]).flatten(),
        );
        Ok(())
    }

    /// Both features at both times, with the path of each vertex.
    fn sketch(&self, query: Query, sample: usize) -> Option<Sketch> {
        let (mut sketch, FeaturePair { from, to }) = (Sketch::default(), self[sample]);
        for [p, q, r, s] in [from, to] {
            if query == Query::VertexFace {
                sketch.triangles[0].push([q, r, s]);
                sketch.dots.push((Ink::B, p));
                sketch.legend = &["the face, at the start and at the end", "the vertex", "paths"];
            } else {
                sketch.lines.extend([(Ink::A, [p, q]), (Ink::B, [r, s])]);
                sketch.legend = &["one edge, at the start and at the end", "the other", "paths"];
            }
        }
        sketch.lines.extend(from.into_iter().zip(to).map(|(from, to)| (Ink::Mark, [from, to])));
        Some(sketch)
    }
}
