//! What the tools do with a pair: cut it down, write it out, and draw it.

use std::ops::Range;

use nearmiss_formats::write;
use nearmiss_geometry::{Pose, Vec3};
use serde_json::{Value, json};

use super::scene::PairScene;
use super::tree_picture;
use crate::meshes::parts::{centres, some_frames, some_triangles, some_triangles_of_each_frame};
use crate::problem::{Arrays, ExportedFiles, Lab, Record, SceneData, Sketch, spread};
use crate::scene::{FEW_FRAMES, FEW_POSES};
use crate::{Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// [`Scene::Pair`].
    pub const Pair: Self = Self::new("pair");
}

impl PairScene {
    /// Another pair, with this one's arguments.
    fn with(&self, other: Self) -> Scene {
        Scene::Pair(Self { arguments: self.arguments.clone(), ..other })
    }
}

impl SceneData for PairScene {
    fn kind() -> SceneKind {
        SceneKind::Pair
    }

    fn samples(&self) -> usize {
        self.poses.len()
    }

    fn has_frames(&self) -> bool {
        self.animations.iter().any(Option::is_some)
    }

    fn into_scene(self) -> Scene {
        Scene::Pair(self)
    }

    fn of(scene: &Scene) -> Option<Self> {
        if let Scene::Pair(pair) = scene { Some(pair.clone()) } else { None }
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        let [a, b] = self.meshes_at(samples.start).map(|mesh| mesh.into_owned());
        let rigid = Self::new(a, b, &self.poses[samples.clone()])
            .in_sequence(self.sequence && samples.len() > 1);
        let animations =
            self.animations.each_ref().map(|it| some_frames(it.as_ref()?, samples.clone()));
        Some(self.with(if samples.len() > 1 { rigid.deforming(animations)? } else { rigid }))
    }

    fn is_sequence(&self) -> bool {
        self.sequence
    }

    fn thinned(&self) -> Option<Scene> {
        let all: Vec<usize> = (0..self.samples()).collect();
        let samples = spread(&all, if self.has_frames() { FEW_FRAMES } else { FEW_POSES });
        let poses: Vec<Pose> = samples.iter().map(|&sample| self.poses[sample]).collect();
        let animations =
            self.animations.each_ref().map(|it| some_frames(it.as_ref()?, samples.clone()));
        Some(self.with(Self::new(self.a.clone(), self.b.clone(), poses).deforming(animations)?))
    }

    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        ("triangle", self.meshes_at(self.samples() - 1).iter().map(|mesh| centres(mesh)).collect())
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        let rigid = Self::new(
            some_triangles(&self.a, &parts[0])?,
            some_triangles(&self.b, &parts[1])?,
            self.poses.clone(),
        );
        let animations = [0, 1].map(|side| {
            some_triangles_of_each_frame(self.animations[side].as_ref()?, &parts[side])
        });
        Some(self.with(rigid.in_sequence(self.sequence).deforming(animations)?))
    }

    fn plainer(&self) -> Option<(Scene, &'static str)> {
        let [pose] = self.poses[..] else { return None };
        let unposed = Self::new(
            self.a.clone(),
            self.b.map_vertices(|point| pose.apply(point)).ok()?,
            [Pose::IDENTITY],
        );
        Some((self.with(unposed), "B is written in its place, so the pose is the identity."))
    }

    fn export(&self, _: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        let [a, b] = [("a", &self.a, 0), ("b", &self.b, 1)].map(|(name, mesh, side)| {
            match &self.animations[side] {
                Some(animation) => files.frames(name, animation),
                None => files.mesh(name, mesh),
            }
        });
        let mut keys =
            json!({"a": a, "b": b, "poses": files.add("poses.csv", write::poses(&self.poses))});
        if self.sequence {
            keys["poses"]["sequence"] = true.into();
        }
        self.arguments.iter().for_each(|(name, &value)| keys[name] = value.into());
        Some(keys)
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        arrays.mesh("a", &self.a, self.animations[0].as_deref());
        arrays.mesh("b", &self.b, self.animations[1].as_deref());
        arrays.poses(self.poses.iter());
        self.arguments
            .iter()
            .for_each(|(name, &value)| arrays.numbers(name, 1, [value].into_iter()));
        Ok(())
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        let [a, b] = self.meshes_at(sample);
        let triangles = [a.triangles().collect(), Sketch::posed(&b, &self.poses[sample])];
        Some(Sketch { triangles, legend: &["A", "B"], ..Sketch::default() })
    }

    fn illustrate(&self, lab: &mut dyn Lab, record: &mut Record) {
        let levels = lab.levels();
        record.tree =
            (!levels.is_empty()).then(|| tree_picture::draw(&record.row.trial, &self.a, &levels));
    }
}
