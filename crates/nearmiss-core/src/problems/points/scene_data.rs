//! What the tools do with a points scene: cut it down, write it out, and draw it.

use std::ops::Range;

use nearmiss_formats::write;
use nearmiss_geometry::Vec3;
use nearmiss_results::Portrait;
use serde_json::{Value, json};

use super::scene::PointsScene;
use super::slice;
use crate::meshes::parts::{centres, some_triangles};
use crate::problem::{Arrays, ExportedFiles, Ink, Lab, Record, SceneData, Sketch, spread};
use crate::scene::FEW_POINTS;
use crate::{Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Points`].
    pub const Points: Self = Self::new("points");
}

impl SceneData for PointsScene {
    fn kind() -> SceneKind {
        SceneKind::Points
    }

    fn samples(&self) -> usize {
        self.points.len()
    }

    fn into_scene(self) -> Scene {
        Scene::Points(self)
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Points(scene) = scene { Some(scene.clone()) } else { None }
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        Some(Self::new(self.mesh.clone(), &self.points[samples]).into_scene())
    }

    fn thinned(&self) -> Option<Scene> {
        Some(Self::new(self.mesh.clone(), spread(&self.points, FEW_POINTS)).into_scene())
    }

    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        ("triangle", vec![centres(&self.mesh)])
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        Some(Self::new(some_triangles(&self.mesh, &parts[0])?, self.points.clone()).into_scene())
    }

    fn export(&self, _: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        Some(
            json!({"mesh": files.mesh("mesh", &self.mesh), "points": files.add("points.csv", write::points(&self.points))}),
        )
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        arrays.mesh("a", &self.mesh, None);
        arrays.vectors("points", self.points.len(), self.points.iter().copied());
        Ok(())
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        let (triangles, dots) =
            ([self.mesh.triangles().collect(), Vec::new()], vec![(Ink::B, self.points[sample])]);
        Some(Sketch { triangles, dots, legend: &["the mesh", "points"], ..Sketch::default() })
    }

    fn portrait(&self, query: Query, _: &[usize]) -> Option<Portrait> {
        let dots: Vec<_> =
            spread(&self.points, FEW_POINTS).into_iter().map(|point| (Ink::B, point)).collect();
        let title = format!("{} of the points", dots.len());
        Sketch::portrait(
            [self.sketch(query, 0).map(|sketch| (title, Sketch { dots, ..sketch }))].into_iter(),
        )
    }

    fn illustrate(&self, lab: &mut dyn Lab, record: &mut Record) {
        record.section = slice::section(self, lab, &record.row);
    }
}
