//! An experiment, read and checked in full before anything is timed.

mod backends;
mod files;
mod measure;
mod mesh;
mod poses;
mod queries;
mod scene;
mod settings;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use nearmiss_core::{Query, Registry};

pub(crate) use backends::BackendSpec;
pub(crate) use measure::Measure;
pub(crate) use scene::{MadeScene, SceneSpec};

use crate::InputError;
use crate::document::{self, Fields, MOST_VARIANTS, Node, Source};
use crate::plan::{self, Trial};
use crate::results::InputRecord;
use files::Files;

/// Where an experiment's YAML comes from.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Origin<'a> {
    /// A file. Paths in it are relative to its folder.
    File(&'a Path),
    /// Text in memory. Paths in it are relative to the working directory.
    Text {
        /// What messages call it.
        name: &'a str,
        /// The YAML.
        yaml: &'a str,
    },
}

/// A valid experiment with its sweeps expanded and its files read.
pub struct Experiment {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    pub(crate) scenes: Vec<SceneSpec>,
    pub(crate) measure: Measure,
    /// For each query, the trials of every scene that poses it.
    trials: Vec<(Query, Vec<Trial>)>,
    pub(crate) resolved: serde_json::Value,
    pub(crate) inputs: Vec<InputRecord>,
}

impl Experiment {
    /// Reads an experiment, applies each `KEY=VALUE` of `overrides` to it, and checks all of it.
    pub fn load(origin: Origin, overrides: &[String], registry: &Registry) -> Result<Self, InputError> {
        let mut inputs = Vec::new();
        let (mut root, stem) = match origin {
            Origin::File(path) => {
                (document::load_file(path, &mut inputs)?, path.file_stem().unwrap_or_default().to_string_lossy())
            }
            Origin::Text { name, yaml } => {
                let source = Source { name: name.into(), text: yaml.into(), folder: PathBuf::new(), has_lines: true };
                (document::load_text(source, &mut inputs)?, name.into())
            }
        };
        for setting in overrides {
            document::apply_override(&mut root, setting, &mut inputs)?;
        }

        let fields = Fields::of(&root, &["name", "description", "seed", "query", "scenes", "backends", "measure"])?;
        let name = fields.or("name", stem.into_owned(), Node::text)?;
        let description = fields.or("description", String::new(), |node| Ok(node.scalar("text")?.to_string()))?;
        let seed = fields.or("seed", 1, |node| node.whole(0..=i64::MAX as u64))?;
        let listed = fields.or("query", Vec::new(), queries::read)?;
        let measure = Measure::read(fields.get("measure"))?;
        let scene_list = fields.require("scenes", "[{a: {shape: torus}, poses: {gaps: [0.01, -0.01], count: 100}}]")?;
        let backends = backends::read(fields.require("backends", "[obb, wide]")?, registry)?;

        let mut files = Files::new(inputs);
        let scenes = scene::read_all(scene_list, &mut files)?;
        let too_many = || root.place.error(format!("the experiment has over {MOST_VARIANTS} trials; split it"));
        let queries = queries::fit(&listed, &scenes)?;
        let trials = plan::trials(&queries, &backends, &measure, seed, MOST_VARIANTS).ok_or_else(too_many)?;

        let mut resolved = root.to_json(true);
        resolved["name"] = name.clone().into();
        resolved["seed"] = seed.into();
        resolved["query"] = queries.iter().map(|(query, _)| query.name()).collect();
        resolved["measure"] = measure.to_json();
        Ok(Self { name, description, seed, scenes, measure, trials, resolved, inputs: files.into_records() })
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every trial with the name of its scene and its query, in the order in which they run.
    pub fn trials(&self) -> impl Iterator<Item = (&str, Query, &Trial)> {
        self.scenes.iter().flat_map(|scene| {
            let blocks = self.blocks(scene);
            blocks.flat_map(move |(query, trials)| trials.iter().map(move |trial| (scene.name.as_str(), query, trial)))
        })
    }

    /// The queries that a scene poses, each with its trials.
    pub(crate) fn blocks(&self, scene: &SceneSpec) -> impl Iterator<Item = (Query, &[Trial])> {
        self.trials.iter().filter(|(query, _)| scene.poses(*query)).map(|(query, trials)| (*query, &trials[..]))
    }
}
