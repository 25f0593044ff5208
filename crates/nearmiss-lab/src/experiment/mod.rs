//! An experiment, read and checked in full before anything is timed.

mod backends;
mod exclusions;
mod files;
mod letter_case;
mod measure;
mod mesh;
mod plugins;
mod poses;
mod queries;
mod requests;
mod scene;
mod settings;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use nearmiss_core::{Entry, Query, Registry, Settings};

pub(crate) use backends::BackendSpec;
pub(crate) use measure::Measure;
pub(crate) use plugins::Cast;
pub use plugins::with_installed;
pub(crate) use scene::{MadeScene, SceneSpec, object_params, world_params};

use crate::InputError;
use crate::document::{self, Budget, Fields, Node, Source};
use crate::plan::{self, Trial};
use crate::results::{Claim, FigureRequest, InputRecord};
use exclusions::Exclusion;
use files::Files;

/// The most trials in an experiment, counted before repeated and excluded ones are dropped.
const MOST_TRIALS: usize = 250_000;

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
    pub(crate) cast: Cast,
    /// What the first backend is given, for any query.
    pub(crate) first_settings: Settings,
    /// For each query, the trials of every scene that poses it.
    trials: Vec<(Query, Vec<Trial>)>,
    exclusions: Vec<Exclusion>,
    pub(crate) figures: Vec<FigureRequest>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) resolved: serde_json::Value,
    pub(crate) inputs: Vec<InputRecord>,
}

impl Experiment {
    /// Reads an experiment, applies each `KEY=VALUE` of `overrides` to it, and checks all of it.
    ///
    /// The plug-ins that it uses are started, to ask for their parameters.
    pub fn load(origin: Origin, overrides: &[String], registry: &Registry) -> Result<Self, InputError> {
        Self::read(origin, overrides, registry, true)
    }

    /// The same, but no command that the experiment names is started.
    pub fn preview(origin: Origin, overrides: &[String], registry: &Registry) -> Result<Self, InputError> {
        Self::read(origin, overrides, registry, false)
    }

    fn read(origin: Origin, overrides: &[String], registry: &Registry, trusted: bool) -> Result<Self, InputError> {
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
        letter_case::respell(&mut root, registry);

        let fields = Fields::of(
            &root,
            &[
                "name",
                "description",
                "seed",
                "query",
                "scenes",
                "backends",
                "plugins",
                "exclude",
                "measure",
                "figures",
                "claims",
            ],
        )?;
        let name = fields.or("name", stem.into_owned(), Node::text)?;
        let description = fields.or("description", String::new(), |node| Ok(node.scalar("text")?.to_string()))?;
        let seed = fields.or("seed", 1, |node| node.whole(0..=i64::MAX as u64))?;
        let listed = fields.or("query", Vec::new(), queries::read)?;
        let measure = Measure::read(fields.get("measure"))?;
        let scene_list = fields.require("scenes", "[{a: {shape: torus}, poses: {gaps: [0.01, -0.01], count: 100}}]")?;
        let exclusions = fields.or("exclude", Vec::new(), exclusions::read)?;
        let budget = Budget::default();
        let backend_list = fields.require("backends", "[obb, wide]")?;
        let cast = Cast::read(&fields, backend_list, registry, measure.timeout, trusted)?;
        let sweeps = backends::sweeps(backend_list, &cast, seed, &budget)?;
        let groups = scene::groups(scene_list, seed, &budget)?;

        // Counted before anything is expanded, so that a refusal comes at once.
        let posed = |kind| listed.iter().filter(|(query, _)| query.scene_kind() == kind).count().max(1);
        let blocks: usize = groups.iter().map(|group| group.sweep.len() * posed(group.kind)).sum();
        let seeds = |entry: &Entry| plan::seeds(entry, &measure) as usize;
        let variants: usize = sweeps.iter().map(|(entry, sweep)| sweep.len() * seeds(entry)).sum();
        let count = blocks.saturating_mul(variants).saturating_mul(measure.threads.len());
        if count > MOST_TRIALS {
            let cure = "split it, or draw from its sweeps with `sweep: {sample: 100}`";
            return Err(root
                .place
                .error(format!("the experiment has {count} trials, over the limit of {MOST_TRIALS}; {cure}")));
        }

        let backends = backends::read(&sweeps, &cast)?;
        let first_settings = backends.iter().take(1).flat_map(BackendSpec::changes).collect();
        let mut files = Files::new(inputs);
        let scenes = scene::read_all(&groups, &mut files)?;
        let queries = queries::fit(&listed, &scenes)?;
        let trials = plan::trials(&queries, &backends, &measure, seed);
        exclusions.iter().try_for_each(|exclusion| exclusion.check(&scenes, &trials))?;

        let mut resolved = root.to_json(true);
        resolved["name"] = name.clone().into();
        resolved["seed"] = seed.into();
        resolved["query"] = queries.iter().map(|query| query.name()).collect();
        resolved["measure"] = measure.to_json();
        if !cast.commands.is_empty() {
            resolved["plugins"] = cast.to_json();
        }
        let inputs = files.into_records();
        let (figures, claims) = Default::default();
        let mut experiment = Self {
            name,
            description,
            seed,
            scenes,
            measure,
            cast,
            first_settings,
            trials,
            exclusions,
            figures,
            claims,
            resolved,
            inputs,
        };
        if experiment.trials().next().is_none() {
            return Err(fields
                .get("exclude")
                .unwrap_or(&root)
                .place
                .error("the exclusions leave no trial; remove one"));
        }
        if fields.get("figures").or(fields.get("claims")).is_some() {
            let known = requests::Vocabulary::of(&experiment);
            experiment.figures =
                fields.or("figures", Vec::new(), |list| requests::each(list, |it| known.figure(it)))?;
            experiment.claims = fields.or("claims", Vec::new(), |list| requests::each(list, |it| known.claim(it)))?;
        }
        Ok(experiment)
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The MiB that a trial's process may take.
    pub fn memory_mb(&self) -> u64 {
        self.measure.memory_mb
    }

    /// Every trial with its scene and its query, scene by scene and then query by query.
    pub(crate) fn trials(&self) -> impl Iterator<Item = (&SceneSpec, Query, &Trial)> {
        self.scenes.iter().flat_map(move |scene| {
            let rules: Vec<_> = self.exclusions.iter().filter(|rule| rule.covers_scene(scene)).collect();
            let posed = self.trials.iter().filter(|(query, _)| scene.poses(*query));
            let trials = posed.flat_map(move |(query, trials)| trials.iter().map(move |trial| (scene, *query, trial)));
            trials.filter(move |&(_, query, trial)| !rules.iter().any(|rule| rule.covers_trial(query, trial)))
        })
    }
}
