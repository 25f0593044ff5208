//! Scenes and a backend, as an experiment with all its files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use nearmiss_core::{Query, Scene, Settings};
use nearmiss_geometry::moving::Body;
use nearmiss_geometry::{Animation, Mesh};
use nearmiss_scenes::write;
use serde_json::{Value, json};

use crate::Experiment;
use crate::document::{json_value, to_text};
use crate::plan::Trial;
use crate::results::StoreError;

const FILE: &str = "experiment.yaml";
/// The hash and the name of each file that was written, by which an earlier export is known to be unedited.
const HASHES: &str = ".export-by-nearmiss";
const SIGNATURE: &str = "# Written by nearmiss. Run it with: nearmiss run experiment.yaml\n";

#[derive(Default)]
pub(super) struct Export {
    scenes: Vec<Value>,
    files: Vec<(String, String)>,
}

impl Export {
    /// Adds a scene, whose files start with `prefix`. `keys` are those that made a moving scene.
    /// `None` if no experiment can describe it.
    pub(super) fn add(&mut self, name: &str, prefix: &str, scene: &Scene, query: Query, keys: &Value) -> Option<()> {
        let mut files = Files { prefix, made: Vec::new() };
        let own = match scene {
            Scene::Pair(pair) => {
                let [a, b] =
                    [("a", &pair.a, 0), ("b", &pair.b, 1)].map(|(name, mesh, side)| match &pair.animations[side] {
                        Some(animation) => files.frames(name, animation),
                        None => files.mesh(name, mesh),
                    });
                let mut poses = files.table("poses", write::poses(&pair.poses));
                if pair.sequence {
                    poses["sequence"] = true.into();
                }
                json!({"a": a, "b": b, "poses": poses})
            }
            Scene::Points(scene) => {
                json!({"mesh": files.mesh("mesh", &scene.mesh), "points": files.table("points", write::points(&scene.points))})
            }
            Scene::Deforming(animation) => files.frames("frame", animation),
            Scene::Crowd(crowd) => json!({"boxes": files.table("boxes", write::crowd(crowd))}),
            Scene::Moving(scene) => {
                let mut motions = files.table("motions", write::motions(&scene.motions));
                if !scene.motions.iter().all(|motion| motion.is_closed_form()) {
                    let given = keys["motions"].as_object()?.iter();
                    given
                        .filter(|(key, _)| ["solver", "steps", "inertia"].contains(&key.as_str()))
                        .for_each(|(key, value)| motions[key] = value.clone());
                }
                let b = files.body("b", &scene.b, keys.get("b").or(keys.get("a")))?;
                json!({"a": files.body("a", &scene.a, keys.get("a"))?, "b": b, "motions": motions})
            }
            Scene::Primitives(quartets) => {
                json!({"pairing": query.name(), "files": [files.table("queries", write::quartets(quartets))["file"]]})
            }
            _ => return None,
        };
        let mut all = json!({"name": name, "kind": scene.kind().name()});
        own.as_object()?.iter().for_each(|(key, value)| all[key] = value.clone());
        self.scenes.push(all);
        self.files.extend(files.made);
        Some(())
    }

    /// Writes the files, and gives the experiment's path. `head` has its name and its queries.
    pub(super) fn write(
        self,
        folder: &Path,
        mut head: Value,
        from: &Experiment,
        trial: &Trial,
        variants: &[Settings],
    ) -> Result<PathBuf, StoreError> {
        let backend = |settings: &Settings| match settings.is_empty() {
            true => json!(trial.backend),
            false => {
                json!({trial.backend: settings.iter().map(|(name, value)| (name, json_value(value))).collect::<Value>()})
            }
        };
        head["seed"] = trial.seed.into();
        head["scenes"] = self.scenes.into();
        head["backends"] = variants.iter().map(backend).collect();
        if let Some((name, program)) = from.cast.commands.iter().find(|(name, _)| name == trial.backend) {
            let folder = std::path::absolute(Path::new(".").join(&program.folder)).unwrap_or_default();
            head["plugins"] = json!({name: {"command": program.command, "folder": folder}});
        }
        head["measure"] =
            json!({"repeats": 1, "threads": trial.threads, "timeout_s": from.measure.timeout.as_secs_f64()});
        claim(folder)?;
        let mut all = self.files;
        all.push((FILE.to_owned(), SIGNATURE.to_owned() + &to_text(&head)));
        let hashes = all.iter().map(|(name, text)| format!("{} {name}\n", blake3::hash(text.as_bytes()))).collect();
        all.push((HASHES.to_owned(), hashes));
        for (path, text) in all.into_iter().map(|(name, text)| (folder.join(name), text)) {
            let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text));
            written.map_err(|error| StoreError::writing(&path, &error))?;
        }
        Ok(folder.join(FILE))
    }
}

/// Refuses a folder that holds anything but an earlier export as it was written.
pub(super) fn claim(folder: &Path) -> Result<(), StoreError> {
    let is_free = match fs::read_dir(folder) {
        Ok(mut files) => files.next().is_none(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    let is_unedited = |(hash, name): (&str, &str)| {
        fs::read(folder.join(name)).ok().is_none_or(|it| blake3::hash(&it).to_hex().as_str() == hash)
    };
    let hashes = fs::read_to_string(folder.join(HASHES));
    if is_free || hashes.is_ok_and(|text| text.lines().filter_map(|line| line.split_once(' ')).all(is_unedited)) {
        return Ok(());
    }
    Err(StoreError::new(folder, "holds something else, or your edits; choose another folder with --out"))
}

struct Files<'a> {
    prefix: &'a str,
    made: Vec<(String, String)>,
}

impl Files<'_> {
    fn add(&mut self, name: &str, text: String) -> Value {
        json!({"file": self.made.push_mut((format!("{}{name}", self.prefix), text)).0})
    }

    fn table(&mut self, name: &str, text: String) -> Value {
        self.add(&format!("{name}.csv"), text)
    }

    fn mesh(&mut self, name: &str, mesh: &Mesh) -> Value {
        self.add(&format!("{name}.obj"), write::obj(mesh))
    }

    fn frames(&mut self, name: &str, animation: &Animation) -> Value {
        let frames = (0..animation.frames())
            .map(|frame| self.mesh(&format!("{name}-{frame}"), &animation.frame(frame))["file"].take());
        json!({"frames": frames.collect::<Value>()})
    }

    fn body(&mut self, name: &str, body: &Body, keys: Option<&Value>) -> Option<Value> {
        if body.primitive().is_some() { keys.cloned() } else { Some(self.mesh(name, body.core())) }
    }
}
