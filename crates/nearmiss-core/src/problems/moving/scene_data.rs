//! What the tools do with a moving scene: cut it down, write it out, and draw it.

use std::ops::Range;

use nearmiss_formats::write;
use nearmiss_geometry::moving::{Body, Motion};
use nearmiss_geometry::{Pose, Vec3};
use serde_json::{Value, json};

use super::scene::MovingScene;
use crate::meshes::parts::{centres, some_triangles};
use crate::problem::{Arrays, ExportedFiles, Ink, SceneData, Sketch, spread};
use crate::scene::FEW_POSES;
use crate::{Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Moving`].
    pub const Moving: Self = Self::new("moving");
}

impl SceneData for MovingScene {
    fn kind() -> SceneKind {
        SceneKind::Moving
    }

    fn samples(&self) -> usize {
        self.motions.len()
    }

    fn into_scene(self) -> Scene {
        Scene::Moving(Box::new(self))
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Moving(scene) = scene { Some(Self::clone(scene)) } else { None }
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        Some(Self { motions: self.motions[samples].into(), ..self.clone() }.into_scene())
    }

    fn thinned(&self) -> Option<Scene> {
        Some(Self { motions: spread(&self.motions, FEW_POSES).into(), ..self.clone() }.into_scene())
    }

    /// A primitive has none.
    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        (
            "triangle",
            [&self.a, &self.b]
                .map(|it| if it.primitive().is_none() { centres(it.core()) } else { Vec::new() })
                .into(),
        )
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        let body = |body: &Body, kept: &[u32]| {
            if kept.is_empty() {
                Some(body.clone())
            } else {
                some_triangles(body.core(), kept).map(Body::mesh)
            }
        };
        Some(
            Self::new(body(&self.a, &parts[0])?, body(&self.b, &parts[1])?, self.motions.clone())
                .into_scene(),
        )
    }

    fn export(&self, _: Query, written: &Value, files: &mut ExportedFiles) -> Option<Value> {
        let mut motions = files.add("motions.csv", write::motions(&self.motions));
        if !self.motions.iter().all(Motion::is_closed_form) {
            let given = written["motions"].as_object()?.iter();
            let of_the_solver =
                given.filter(|(key, _)| ["solver", "steps", "inertia"].contains(&key.as_str()));
            of_the_solver.for_each(|(key, value)| motions[key] = value.clone());
        }
        let mut body = |name: &str, body: &Body, keys: Option<&Value>| {
            if body.primitive().is_some() {
                keys.cloned()
            } else {
                Some(files.mesh(name, body.core()))
            }
        };
        let b = body("b", &self.b, written.get("b").or(written.get("a")))?;
        Some(json!({"a": body("a", &self.a, written.get("a"))?, "b": b, "motions": motions}))
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        if self.a.radius() + self.b.radius() > 0.0 {
            return Err(Arrays::lack("rounded bodies"));
        } else if !self.motions.iter().all(Motion::is_closed_form) {
            return Err(Arrays::lack("integrated motions"));
        }
        arrays.mesh("a", self.a.core(), None);
        arrays.mesh("b", self.b.core(), None);
        arrays.poses(self.motions.iter().map(Motion::start));
        arrays.vectors(
            "velocities",
            self.motions.len(),
            self.motions.iter().map(|motion| *motion.velocity()),
        );
        arrays.vectors(
            "spins",
            self.motions.len(),
            self.motions.iter().map(|motion| *motion.first_spin()),
        );
        Ok(())
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        let motion = &self.motions[sample];
        let mut sketch = Sketch {
            legend: &["A", "B, at the start and at the end", "its path, from the dot"],
            ..Sketch::default()
        };
        for (side, body, pose) in [
            (0, &self.a, Pose::IDENTITY),
            (1, &self.b, motion.pose_at(0.0)),
            (1, &self.b, motion.pose_at(1.0)),
        ] {
            let triangles = Sketch::posed(body.core(), &pose);
            if body.radius() > 0.0 {
                sketch.hulls.push(([Ink::A, Ink::B][side], triangles.concat(), body.radius()));
            } else {
                sketch.triangles[side].extend(triangles);
            }
        }
        let centre = |step: i32| {
            motion.pose_at(f64::from(step) / 32.0).apply(&self.b.core().bounds().centre())
        };
        sketch.lines = (0..32).map(|step| (Ink::Mark, [centre(step), centre(step + 1)])).collect();
        sketch.dots.push((Ink::Mark, centre(0)));
        Some(sketch)
    }
}
