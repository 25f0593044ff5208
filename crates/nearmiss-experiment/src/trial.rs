//! The trials of a block: each backend, choice of parameters, seed and thread count.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use nearmiss_core::yaml::{json_params, json_value};
use nearmiss_core::{Configured, Entry, Family, Query, Settings, Value};
use nearmiss_plugin::{Obstacle, Plugin};

use crate::backends::BackendSpec;
use crate::measure::Measure;

/// One way of answering a query. With a scene and that query it makes a row of the results.
#[derive(Clone)]
pub struct Trial {
    /// The backend's name.
    pub backend: &'static str,
    /// With its parameters.
    pub configured: Configured,
    /// If it is a program, or has one as a parameter.
    pub plugin: Option<Arc<Plugin>>,
    /// Whether the backend is there, and claims the query.
    pub supported: bool,
    /// What the backend gets.
    pub seed: u64,
    /// For the build and for each pass.
    pub threads: usize,
    /// What tells it from the others of its block.
    pub label: String,
    /// Trials of a block that have the same number here differ only in query-time settings.
    pub structure: usize,
    /// The parameters that are not at their default.
    pub changed: Settings,
    /// The names of those that the experiment gives, at their default or not.
    pub given: Vec<&'static str>,
}

impl Trial {
    /// The id of this trial on a scene and a query.
    ///
    /// It depends on nothing else in the experiment, and on no parameter that is at its default, so
    /// it also survives a release that adds one.
    pub fn id(&self, scene: &str, query: Query) -> String {
        let changed: serde_json::Value =
            self.changed.iter().map(|(name, value)| (name, json_value(value))).collect();
        let identity = serde_json::json!([
            scene,
            query.name(),
            self.backend,
            changed,
            self.seed,
            self.threads
        ]);
        let name: String =
            self.backend.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        format!("{name}-{}", &blake3::hash(identity.to_string().as_bytes()).to_hex()[..16])
    }

    /// For its id alone: the trial with other parameters.
    pub fn with_changes(&self, changed: Settings) -> Self {
        Self { changed, ..self.clone() }
    }

    /// The trial of its backend's entry with other parameters, if it takes them.
    pub fn retuned(&self, entry: &Entry, settings: &Settings, query: Query) -> Option<Self> {
        let configured = entry.configure(settings).ok()?;
        let changed = entry.changes(&configured, query);
        let words = changed.iter().map(|(name, value)| format!(" {name}={value}"));
        let label = words.fold(self.backend.to_owned(), |label, word| label + &word);
        Some(Self { configured, changed, label, ..self.clone() })
    }

    /// It as an item of `backends`.
    pub fn to_json(&self) -> serde_json::Value {
        backend_item(self.backend, &self.changed)
    }

    /// Whether its backend is a program, and does not only have one as a parameter.
    pub fn is_plugin(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| plugin.name == self.backend)
    }

    /// Why its plug-in cannot be used.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.plugin.as_ref()?.description.as_ref().err()
    }

    /// Every parameter as a JSON object.
    pub fn params(&self) -> String {
        json_params(self.configured.params()).to_string()
    }
}

/// A backend with some parameters, as an item of `backends`.
pub fn backend_item(name: &str, settings: &Settings) -> serde_json::Value {
    json_value(&Value::Backend((name.to_owned(), settings.clone()).into()))
}

/// How many seeds a backend is run with.
pub(crate) fn seeds(entry: &Entry, measure: &Measure) -> u64 {
    if entry.about().family == Family::Randomized { measure.seeds } else { 1 }
}

/// The trials for each query, without repetitions.
pub(crate) fn trials(
    queries: &[Query],
    backends: &[BackendSpec],
    measure: &Measure,
    seed: u64,
) -> Vec<(Query, Vec<Trial>)> {
    let mut blocks = Vec::new();
    for &query in queries {
        let (mut block, mut seen, mut structures) = (Vec::new(), HashSet::new(), HashMap::new());
        for spec in backends {
            let trial = for_query(spec, query);
            let seeds = seed..seed + if trial.supported { seeds(spec.entry, measure) } else { 1 };
            let built = trial.configured.params().iter().filter(|param| !param.query_time);
            let built: Vec<String> = built.map(|param| param.value.to_string()).collect();
            for (seed, &threads) in
                seeds.flat_map(|seed| measure.threads.iter().map(move |t| (seed, t)))
            {
                let next = structures.len();
                let structure = *structures
                    .entry((trial.backend, built.clone(), seed, threads))
                    .or_insert(next);
                let trial = Trial { seed, threads, structure, ..trial.clone() };
                if seen.insert(trial.id("", query)) {
                    block.push(trial);
                }
            }
        }
        label(&mut block, measure.threads.len() > 1, seed);
        blocks.push((query, block));
    }
    blocks
}

/// The backend with the parameters that do not bear on `query` put back to their defaults.
fn for_query(
    BackendSpec { entry, configured, plugin, given }: &BackendSpec,
    query: Query,
) -> Trial {
    let changed = entry.changes(configured, query);
    Trial {
        backend: entry.about().name,
        configured: entry.configure(&changed).unwrap_or_else(|_| configured.clone()),
        plugin: plugin.clone(),
        supported: entry.queries().contains(&query)
            && plugin.as_ref().is_none_or(|plugin| plugin.description.is_ok()),
        seed: 0,
        threads: 1,
        label: String::new(),
        structure: 0,
        changed,
        given: given.clone(),
    }
}

/// A label shows each parameter that some trial of its backend changes. Where those are more than
/// two, it shows one that is at its default only if that alone sets it apart from another trial,
/// and at most one such.
fn label(block: &mut [Trial], show_threads: bool, first_seed: u64) {
    let mut shown: HashMap<&str, HashSet<String>> = HashMap::new();
    let mut seeded = HashSet::new();
    for trial in block.iter() {
        shown.entry(trial.backend).or_default().extend(trial.changed.keys().cloned());
        seeded.extend((trial.seed != first_seed).then_some(trial.backend));
    }
    let others = |trial: &Trial, name: &str| {
        let rest = trial.changed.iter().filter(|(other, _)| *other != name);
        (
            trial.backend,
            name.to_owned(),
            rest.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>(),
        )
    };
    let varied = block.iter().filter(|trial| shown[trial.backend].len() > 2);
    let swept: HashSet<_> =
        varied.flat_map(|trial| trial.changed.keys().map(|name| others(trial, name))).collect();
    let spell = |trial: &Trial, digits: usize| {
        let (shown, is_changed) =
            (&shown[trial.backend], |name: &str| trial.changed.contains_key(name));
        let telling: Vec<&String> = shown
            .iter()
            .filter(|name| !is_changed(name) && swept.contains(&others(trial, name)))
            .collect();
        let is_shown = |name: &str| {
            is_changed(name) || shown.len() <= 2 && shown.contains(name) || telling == [name]
        };
        let params = trial.configured.params().iter().filter(|param| is_shown(param.name));
        let mut words = vec![trial.backend.to_owned()];
        words.extend(params.map(|param| match param.value {
            Value::Number(x) => {
                format!(
                    "{}={}",
                    param.name,
                    Value::Number(format!("{x:.digits$e}").parse().unwrap_or(x))
                )
            }
            ref other => format!("{}={other}", param.name),
        }));
        words.extend(seeded.contains(trial.backend).then(|| format!("seed={}", trial.seed)));
        words.extend(show_threads.then(|| format!("threads={}", trial.threads)));
        words.join(" ")
    };
    // Numbers get three digits, or as many more as it takes to tell the trials apart.
    let distinct = |&digits: &usize| {
        block.iter().map(|trial| spell(trial, digits)).collect::<HashSet<_>>().len() == block.len()
    };
    let digits = [2, 3, 5, 8].into_iter().find(distinct).unwrap_or(16);
    let labels: Vec<String> = block.iter().map(|trial| spell(trial, digits)).collect();
    block.iter_mut().zip(labels).for_each(|(trial, label)| trial.label = label);
}
