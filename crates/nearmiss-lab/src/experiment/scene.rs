//! `scenes`: each read into a recipe at once, and made only when its turn comes.

use std::collections::HashSet;

use nearmiss_core::{PairScene, Scene, suggest};
use nearmiss_scenes::LabelColumn;

use super::files::Files;
use super::mesh::{self, MeshSpec};
use super::poses::PoseSpec;
use crate::InputError;
use crate::document::{Axes, Fields, MOST_VARIANTS, Node, Variant};

const KEYS: &[&str] = &["name", "kind", "a", "b", "poses"];

/// A scene at one point of its sweep.
pub(crate) struct SceneSpec {
    /// The group's name, followed by the swept values.
    pub(crate) name: String,
    pub(crate) group: String,
    /// The swept values as a JSON object.
    pub(crate) params: String,
    a: MeshSpec,
    /// Without one, B is a copy of A.
    b: Option<MeshSpec>,
    poses: PoseSpec,
}

/// A scene with what the lab knows of it beyond its geometry.
pub(crate) struct MadeScene {
    pub(crate) scene: Scene,
    pub(crate) description: String,
    pub(crate) triangles: [usize; 2],
    /// For a crowd.
    pub(crate) density: Option<f64>,
    pub(crate) labels: Vec<LabelColumn>,
    pub(crate) gaps: Option<Vec<f64>>,
}

pub(super) fn read_all(list: &Node, files: &mut Files) -> Result<Vec<SceneSpec>, InputError> {
    let whole = [mesh::whole_numbered(), vec!["count"]].concat();
    let axes = Axes { lists: &["gaps", "min", "max"], whole: &whole };
    let (mut scenes, mut groups, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
    for (index, item) in list.one_or_more()?.iter().enumerate() {
        let fields = Fields::of(item, KEYS)?;
        let group = fields.or("name", format!("scene-{index}"), Node::text)?;
        if !groups.insert(group.clone()) {
            return Err(item.place.error(format!("two scenes are named `{group}`; rename one")));
        }
        if let Some(node) = fields.get("kind")
            && let kind = node.text()?
            && kind != "pair"
        {
            return Err(node.place.error(format!("unknown kind of scene `{kind}`; {}", suggest(&kind, ["pair"]))));
        }
        for variant in axes.expand(item)? {
            let scene = SceneSpec::read(&variant, &group, files)?;
            if names.insert(scene.name.clone()) {
                scenes.push(scene);
            }
        }
        if scenes.len() > MOST_VARIANTS {
            return Err(item.place.error(format!("there are over {MOST_VARIANTS} scenes; use fewer values")));
        }
    }
    Ok(scenes)
}

impl SceneSpec {
    fn read(Variant { node, swept }: &Variant, group: &str, files: &mut Files) -> Result<Self, InputError> {
        let fields = Fields::of(node, KEYS)?;
        let values: Vec<String> = swept.iter().map(|(path, value)| format!("{path}={}", spelled(value))).collect();
        Ok(Self {
            name: if values.is_empty() { group.to_owned() } else { format!("{group}[{}]", values.join(", ")) },
            group: group.to_owned(),
            params: swept.iter().cloned().collect::<serde_json::Value>().to_string(),
            a: MeshSpec::read(fields.require("a", "{shape: torus}")?, files)?,
            b: fields.get("b").map(|node| MeshSpec::read(node, files)).transpose()?,
            poses: PoseSpec::read(fields.require("poses", "{gaps: [0.01, -0.01], count: 100}")?, files)?,
        })
    }

    pub(crate) fn samples(&self) -> usize {
        self.poses.samples()
    }

    /// Generates the scene, on all cores. `done` is called as poses are found.
    ///
    /// The scenes of one sweep share their random numbers, so that they differ only in what is swept.
    pub(crate) fn make(&self, seed: u64, done: &(dyn Fn() + Sync)) -> Result<MadeScene, InputError> {
        let stream = |part: &str| {
            let hash = blake3::hash(format!("{seed}/{}/{part}", self.group).as_bytes());
            u64::from_le_bytes(std::array::from_fn(|i| hash.as_bytes()[i]))
        };
        let a = self.a.make(stream("a"))?;
        let b = self.b.as_ref().map_or(Ok(a.clone()), |b| b.make(stream("b")))?;
        let poses = self.poses.make(&a, &b, stream("poses"), done)?;
        let triangles = [a.triangle_count(), b.triangle_count()];
        let description = format!(
            "{} ({} triangles) against {} ({} triangles); {}",
            self.a.name,
            triangles[0],
            self.b.as_ref().unwrap_or(&self.a).name,
            triangles[1],
            self.poses.describe()
        );
        let scene = Scene::Pair(PairScene::new(a, b, poses.poses).in_sequence(poses.sequence));
        Ok(MadeScene { scene, description, triangles, density: None, labels: poses.labels, gaps: poses.gaps })
    }
}

/// A swept value as it would be written in YAML.
fn spelled(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Object(map) => {
            let entries: Vec<String> = map.iter().map(|(key, value)| format!("{key}: {}", spelled(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}
