//! An experiment, read and checked in full before anything is timed.

use std::path::{Path, PathBuf};

use nearmiss_core::yaml::{Fields, Files, InputError, Node, Source};
use nearmiss_core::{Entry, Query, Registry, Settings};
use nearmiss_results::{Claim, FigureRequest, InputRecord, Requirement};

use crate::backends::{self, BackendSpec};
use crate::document::{self, Budget};
use crate::exclusions::{self, EXCLUDE, Exclusion};
use crate::measure::{MEASURE, Measure};
use crate::plugins::{Backends, PLUGINS};
use crate::requests::{self, CLAIMS, FIGURES};
use crate::requirements::{self, REQUIRE};
use crate::scenes::{self, SceneSpec};
use crate::top_keys::{self, BACKENDS, DESCRIPTION, NAME, QUERY, SCENES, SEED};
use crate::trial::{self, Trial};
use crate::{key_sets, kind, letter_case, queries};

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
    /// It fixes all that is generated.
    pub seed: u64,
    /// Each point of each sweep.
    pub scenes: Vec<SceneSpec>,
    /// How its trials are timed and confined.
    pub measure: Measure,
    /// The backends that it can name.
    pub available: Backends,
    /// What the first backend is given, for any query.
    pub first_settings: Settings,
    /// For each query, the trials of every scene that poses it.
    trials: Vec<(Query, Vec<Trial>)>,
    exclusions: Vec<Exclusion>,
    pub(crate) figures: Vec<FigureRequest>,
    pub(crate) claims: Vec<Claim>,
    /// Its `require`.
    pub requirements: Vec<Requirement>,
    pub(crate) resolved: serde_json::Value,
    /// Every file that was read for it.
    #[doc(hidden)]
    pub inputs: Vec<InputRecord>,
}

impl Experiment {
    /// Reads an experiment, applies each `KEY=VALUE` of `overrides` to it, and checks all of it.
    ///
    /// The plug-ins that it uses are started, to ask for their parameters.
    pub fn load(
        origin: Origin,
        overrides: &[String],
        registry: &Registry,
    ) -> Result<Self, InputError> {
        Self::read(origin, overrides, registry, true)
    }

    /// The same, but no command that the experiment names is started.
    pub fn preview(
        origin: Origin,
        overrides: &[String],
        registry: &Registry,
    ) -> Result<Self, InputError> {
        Self::read(origin, overrides, registry, false)
    }

    fn read(
        origin: Origin,
        overrides: &[String],
        registry: &Registry,
        trusted: bool,
    ) -> Result<Self, InputError> {
        let mut inputs = Vec::new();
        let (mut root, stem) = match origin {
            Origin::File(path) => (
                document::load_file(path, &mut inputs)?,
                path.file_stem().unwrap_or_default().to_string_lossy(),
            ),
            Origin::Text { name, yaml } => {
                let source = Source {
                    name: name.into(),
                    text: yaml.into(),
                    folder: PathBuf::new(),
                    has_lines: true,
                };
                (document::load_text(source, &mut inputs)?, name.into())
            }
        };
        for setting in overrides {
            document::apply_override(&mut root, setting, &mut inputs)?;
        }
        letter_case::respell(&mut root, registry);

        let (fields, known) = (Fields::of(&root, &top_keys::top())?, registry.queries());
        let name = fields.read(&NAME, Node::text)?.unwrap_or(stem.into_owned());
        let description = fields
            .read(&DESCRIPTION, |node| Ok(node.scalar("text")?.to_string()))?
            .unwrap_or_default();
        let seed = fields.whole(&SEED)?;
        let listed = fields.read(&QUERY, |node| queries::read(node, &known))?.unwrap_or_default();
        let measure = Measure::read(fields.get(&MEASURE))?;
        let scene_list = fields.require(&SCENES)?;
        let exclusions = fields.read(&EXCLUDE, exclusions::read)?.unwrap_or_default();
        let budget = Budget::default();
        let backend_list = fields.require(&BACKENDS)?;
        let available = Backends::read(&fields, backend_list, registry, measure.timeout, trusted)?;
        let sweeps = backends::sweeps(backend_list, &available, seed, &budget)?;
        let groups = scenes::groups(scene_list, registry, seed, &budget)?;

        // Counted before anything is expanded, so that a refusal comes at once.
        let asked: Vec<Query> = listed.iter().map(|(query, _)| *query).collect();
        let posed = |group: &scenes::Group| {
            group.problem.queries.iter().filter(|it| asked.contains(&it.query())).count()
        };
        let blocks: usize =
            groups.iter().map(|group| group.sweep.len() * posed(group).max(1)).sum();
        let seeds = |entry: &Entry| trial::seeds(entry, &measure) as usize;
        let variants: usize = sweeps.iter().map(|(entry, sweep)| sweep.len() * seeds(entry)).sum();
        let count = blocks.saturating_mul(variants).saturating_mul(measure.threads.len());
        if count > MOST_TRIALS {
            let cure = "split it, or draw from its sweeps with `sweep: {sample: 100}`";
            return Err(root.place.error(format!(
                "the experiment has {count} trials, over the limit of {MOST_TRIALS}; {cure}"
            )));
        }

        let backends = backends::read(&sweeps, &available)?;
        let first_settings = backends.iter().take(1).flat_map(BackendSpec::changes).collect();
        let mut files = Files::new(inputs);
        let scenes = scenes::read_all(&groups, &asked, &mut files)?;
        let queries = queries::fit(&listed, &scenes, registry)?;
        let trials = trial::trials(&queries, &backends, &measure, seed);
        exclusions.iter().try_for_each(|exclusion| exclusion.check(&scenes, &trials))?;

        let requirements = fields
            .read(&REQUIRE, |map| requirements::read(map, &queries, &scenes, registry))?
            .unwrap_or_default();
        let mut resolved = key_sets::with_paths_resolved(&root, &kind::all_keys(registry));
        resolved[NAME.name] = name.clone().into();
        resolved[SEED.name] = seed.into();
        resolved[QUERY.name] = queries.iter().map(|query| query.name()).collect();
        resolved[MEASURE.name] = measure.to_json();
        if !available.commands.is_empty() {
            resolved[PLUGINS.name] = available.to_json();
        }
        let inputs = files.into_records();
        let (figures, claims) = Default::default();
        let mut experiment = Self {
            name,
            description,
            seed,
            scenes,
            measure,
            available,
            first_settings,
            trials,
            exclusions,
            figures,
            claims,
            requirements,
            resolved,
            inputs,
        };
        if experiment.trials().next().is_none() {
            return Err(fields
                .get(&EXCLUDE)
                .unwrap_or(&root)
                .place
                .error("the exclusions leave no trial; remove one"));
        }
        if fields.get(&FIGURES).or(fields.get(&CLAIMS)).is_some() {
            let known = requests::Vocabulary::of(
                &experiment.scenes,
                &experiment.trials,
                &experiment.available.registry,
            );
            experiment.figures = fields
                .read(&FIGURES, |list| requests::each(list, |it| known.figure(it)))?
                .unwrap_or_default();
            experiment.claims = fields
                .read(&CLAIMS, |list| requests::each(list, |it| known.claim(it)))?
                .unwrap_or_default();
        }
        Ok(experiment)
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The experiment with only one query and the scenes and the requirements that bear on it, to
    /// be changed and read again.
    pub fn narrowed(&self, query: Query) -> serde_json::Value {
        let mut own = self.resolved.clone();
        let written = own[SCENES.name].take();
        let mut groups = self.scenes.chunk_by(|a, b| a.group == b.group);
        let items = written.as_array().map_or(std::slice::from_ref(&written), Vec::as_slice);
        let kept = items.iter().filter_map(|item| {
            let (first, mut item) = (&groups.next()?[0], item.clone());
            item[kind::SCENE_NAME.name] = first.group.clone().into();
            first.poses(query).then_some(item)
        });
        (own[SCENES.name], own[QUERY.name]) = (kept.collect(), query.name().into());
        let about = self.available.registry.descriptions();
        if let Some(required) = own[REQUIRE.name].as_object_mut() {
            required.retain(|column, _| {
                about.iter().any(|it| it.name == query.name() && requirements::measures(it, column))
            });
        }
        for key in [EXCLUDE, FIGURES, CLAIMS] {
            own[key.name] = serde_json::Value::Null;
        }
        own
    }

    /// The MiB that a trial's process may take.
    pub fn memory_mb(&self) -> u64 {
        self.measure.memory_mb
    }

    /// Every trial with its scene and its query, scene by scene and then query by query.
    pub fn trials(&self) -> impl Iterator<Item = (&SceneSpec, Query, &Trial)> {
        self.scenes.iter().flat_map(move |scene| {
            let rules: Vec<_> =
                self.exclusions.iter().filter(|rule| rule.covers_scene(scene)).collect();
            let posed = self.trials.iter().filter(|(query, _)| scene.poses(*query));
            let trials = posed.flat_map(move |(query, trials)| {
                trials.iter().map(move |trial| (scene, *query, trial))
            });
            trials.filter(move |&(_, query, trial)| {
                !rules.iter().any(|rule| rule.covers_trial(query, trial))
            })
        })
    }
}
