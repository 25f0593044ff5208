//! All the trials of an experiment, each with the key under which its result may be reused.

mod shard;
mod task;

use std::time::SystemTime;

use nearmiss_core::About;
use nearmiss_core::yaml::InputError;

pub use shard::Shard;
pub use task::Task;

use crate::experiment::Experiment;
use crate::machine;
use crate::scenes::SceneSpec;
use nearmiss_results::{BackendRecord, FORMAT_VERSION, Manifest};

/// How the running program was made, for the manifest.
#[derive(Debug, Clone, Copy)]
pub struct Build {
    /// The commit of nearmiss.
    pub commit: &'static str,
    /// The compiler's version.
    pub compiler: &'static str,
}

/// What this program is to do for an experiment.
pub struct Plan<'a> {
    /// What it is made from.
    pub experiment: &'a Experiment,
    /// Those of every shard, scene by scene and then query by query.
    pub tasks: Vec<Task<'a>>,
    /// The manifest of a run that has no result yet.
    pub manifest: Manifest,
}

impl<'a> Plan<'a> {
    /// Plans the whole experiment, or one shard of it.
    pub fn new(
        experiment: &'a Experiment,
        build: Build,
        shard: Option<Shard>,
    ) -> Result<Self, InputError> {
        let unreadable = |error| {
            InputError(format!(
                "the nearmiss program cannot read its own file: {error}; make it readable"
            ))
        };
        let manifest = manifest(experiment, build, machine::code_hash().map_err(unreadable)?);
        let mut plan = Self { experiment, tasks: Vec::new(), manifest };
        let mut whole = blake3::Hasher::new();
        for (position, (scene, query, trial)) in experiment.trials().enumerate() {
            let id = trial.id(&scene.name, query);
            let code = trial.plugin.as_ref().map_or("", |plugin| &plugin.code);
            let key = hash(&[
                &plan.scene_key(scene),
                &id,
                &trial.params(),
                code,
                &experiment.measure.effort(),
            ]);
            whole.update(key.as_bytes());
            let question = experiment
                .available
                .registry
                .question(scene.kind, query)
                .expect("the experiment has checked its queries");
            plan.tasks.push(Task { scene, query, question, trial, id, key, position, ours: true });
        }
        if let Some(shard) = shard {
            let owners = shard::deal(&plan.tasks, shard.count);
            plan.tasks
                .iter_mut()
                .zip(owners)
                .for_each(|(task, owner)| task.ours = owner == shard.index);
        }
        plan.manifest.plan = whole.finalize().to_string();
        plan.manifest.planned_trials = plan.tasks.len();
        plan.manifest.shard = shard.map(|shard| [shard.index, shard.count]);
        Ok(plan)
    }

    /// The trials of the whole experiment.
    pub fn trials(&self) -> usize {
        self.tasks.len()
    }

    /// The most shards that the experiment can have without parting the trials of any scene and
    /// query.
    pub fn blocks(&self) -> usize {
        self.tasks.chunk_by(Task::has_block_of).count()
    }

    /// The most threads that any trial uses.
    pub fn threads(&self) -> usize {
        self.experiment.measure.threads.iter().copied().max().unwrap_or(1)
    }

    /// The hash of the running program.
    pub fn code(&self) -> &str {
        &self.manifest.code
    }

    /// The experiment's name, made safe for the name of a file or a job.
    pub fn slug(&self) -> String {
        let words = self
            .manifest
            .name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let slug: String = words.collect::<Vec<_>>().join("-").chars().take(50).collect();
        if slug.is_empty() { "unnamed".into() } else { slug }
    }

    /// A hash that is the same exactly when the code, the inputs and the trials are.
    pub fn fingerprint(&self) -> &str {
        &self.manifest.plan
    }

    /// A hash of all that a generated scene depends on.
    pub fn scene_key(&self, scene: &SceneSpec) -> String {
        scene_key(&self.manifest.code, self.experiment.seed, scene)
    }
}

/// See [`Plan::scene_key`].
pub fn scene_key(code: &str, seed: u64, scene: &SceneSpec) -> String {
    hash(&[code, &seed.to_string(), &scene.digest])
}

/// No part may hold a line break.
fn hash(parts: &[&str]) -> String {
    blake3::hash(parts.join("\n").as_bytes()).to_hex()[..32].to_owned()
}

fn manifest(experiment: &Experiment, build: Build, code: String) -> Manifest {
    let (available, registry) = (&experiment.available, &experiment.available.registry);
    // A backend's place in this list decides its colour, so those that can be installed have theirs
    // in every run.
    let mut all: Vec<&About> = registry
        .entries()
        .iter()
        .map(|entry| entry.about())
        .filter(|it| available.plugin(it.name).is_none())
        .collect();
    let installable = registry
        .absent()
        .iter()
        .map(|it| registry.get(it.about.name).map_or(&it.about, |entry| entry.about()));
    for about in installable.chain(registry.entries().iter().map(|entry| entry.about())) {
        if !all.iter().any(|known| known.name == about.name) {
            all.push(about);
        }
    }
    let backends = all.into_iter().map(|about| BackendRecord {
        name: about.name.into(),
        family: about.family.to_string(),
        summary: about.summary.into(),
        citation: about.citation.into(),
        departures: about.departures.iter().map(|&it| it.into()).collect(),
        version: about.version.into(),
        code: available.plugin(about.name).map(|plugin| plugin.code.clone()).unwrap_or_default(),
        files: Vec::new(),
    });
    let in_data_sets = experiment.scenes.iter().filter(|scene| scene.is_in_data_set);
    let mut data_sets = Vec::from_iter(in_data_sets.map(|scene| scene.group.clone()));
    data_sets.dedup();
    Manifest {
        format_version: FORMAT_VERSION,
        name: experiment.name.clone(),
        description: experiment.description.clone(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        version: env!("CARGO_PKG_VERSION").into(),
        commit: build.commit.into(),
        compiler: build.compiler.into(),
        profile: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        code,
        machine: machine::describe(),
        experiment: experiment.resolved.clone(),
        figures: experiment.figures.clone(),
        claims: experiment.claims.clone(),
        requirements: experiment.requirements.clone(),
        data_sets,
        inputs: experiment.inputs.clone(),
        backends: backends.collect(),
        queries: registry.descriptions(),
        ..Manifest::default()
    }
}
