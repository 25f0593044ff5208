//! `scenes`: each read into a recipe at once, and made only when its turn comes.

use std::collections::{HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use nearmiss_core::problem::{Done, MadeScene, Making, ProblemEntry};
use nearmiss_core::yaml::{Files, InputError, Map, Node, Place, UNIT, file_name};
use nearmiss_core::{Query, Registry, SceneKind};
use nearmiss_formats::check_memory;

use crate::document::{Axes, Budget, Sweep, Variant};
use crate::recipe::{Keys, Recipe};
use crate::{key_sets, kind};

/// What a run takes for a sample: its pose and its truth, and the answer, verdict, times and row of
/// a trial and its reference.
const BYTES_A_SAMPLE: usize = 1600;

/// What ends the making of a scene from within its generator.
struct OutOfTime;

/// A scene at one point of its sweep.
pub struct SceneSpec {
    /// The group's name, followed by the swept values.
    pub name: String,
    /// The name as it was written.
    pub group: String,
    /// The swept values as a JSON object.
    pub params: String,
    /// What its problem has read.
    pub recipe: Recipe,
    /// What 1 is in its coordinates, if that is known.
    pub unit: Option<&'static str>,
    /// Whether a pattern has given one of its files.
    pub is_in_data_set: bool,
    /// A hash of the recipe and of its files' bytes. With the seed and the code it fixes the scene.
    pub(crate) digest: String,
    pub(crate) kind: SceneKind,
    /// Those that it poses, the usual one first.
    pub(crate) queries: Vec<Query>,
    pub(crate) place: Place,
}

/// An item of `scenes` with its sweep, whose values are not checked yet.
pub(crate) struct Group<'a> {
    name: String,
    pub(crate) problem: &'a ProblemEntry,
    declared: Arc<(ProblemEntry, Map)>,
    pub(crate) sweep: Sweep,
    item: &'a Node,
}

pub(crate) fn groups<'a>(
    list: &'a Node,
    registry: &'a Registry,
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Group<'a>>, InputError> {
    let (mut groups, mut names) = (Vec::new(), HashSet::new());
    for (index, item) in list.one_or_more()?.iter().enumerate() {
        let problem = kind::read(item, registry)?;
        let name =
            item.get(kind::SCENE_NAME.name).map_or(Ok(format!("scene-{index}")), Node::text)?;
        if !names.insert(name.clone()) {
            return Err(item.place.error(format!("two scenes are named `{name}`; rename one")));
        }
        let keys = kind::keys(problem);
        let [lists, whole, files] = [key_sets::is_list, key_sets::is_whole, key_sets::is_file]
            .map(|it| key_sets::having(std::slice::from_ref(&keys), it));
        groups.push(Group {
            name,
            problem,
            declared: Arc::new((problem.clone(), keys)),
            sweep: Axes { lists: &lists, files: &files, whole: &whole, seed, budget }
                .sweep(item)?,
            item,
        });
    }
    Ok(groups)
}

/// `listed` are the queries that the experiment names.
pub(crate) fn read_all(
    groups: &[Group],
    listed: &[Query],
    files: &mut Files,
) -> Result<Vec<SceneSpec>, InputError> {
    let (mut scenes, mut owners) = (Vec::new(), HashMap::new());
    for group @ Group { name, problem, sweep, item, .. } in groups {
        let first = scenes.len();
        for variant in sweep.variants() {
            let scene = SceneSpec::read(&variant, group, listed, files)?;
            match owners.insert(scene.name.clone(), name) {
                None => scenes.push(scene),
                Some(owner) if owner == name => {}
                Some(_) => {
                    return Err(item
                        .place
                        .error(format!("two scenes are named `{}`; rename one", scene.name)));
                }
            }
        }
        let own = &mut scenes[first..];
        match own
            .iter()
            .find(|it| it.recipe.fault().is_none())
            .map(|it| (it.queries.clone(), it.unit))
        {
            Some(sound) => own
                .iter_mut()
                .filter(|it| it.recipe.fault().is_some())
                .for_each(|it| (it.queries, it.unit) = sound.clone()),
            None => {
                own.iter().filter_map(|it| it.recipe.fault()).try_for_each(|it| Err(it.clone()))?
            }
        }
        (problem.check_sweep)(item)?;
    }
    Ok(scenes)
}

impl SceneSpec {
    fn read(
        Variant { node, swept, matched }: &Variant,
        group: &Group,
        listed: &[Query],
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let Group { name, problem, declared, .. } = group;
        let value = |(path, value): &(String, _)| match matched.iter().any(|(own, _)| own == path) {
            true => spelled(value),
            false => format!("{path}={}", spelled(value)),
        };
        let values: Vec<String> = swept.iter().map(value).collect();
        let paths = Vec::from_iter(matched.iter().map(|(_, path)| path.clone()));
        let keys = Keys { node: node.clone(), declared: declared.clone() };
        let (read, hashes) = (keys.read(files), files.take_used());
        files.forget(&paths);
        let mut identity = serde_json::json!([name, node.to_json(), hashes]);
        let (recipe, queries, unit) = match read {
            // A fault of one file in a data set costs only its scene.
            Err(error) if paths.iter().any(|path| error.0.contains(&*file_name(path))) => {
                (Recipe::unreadable(error), Ok(Vec::new()), None)
            }
            read => {
                let (read, all) = (read?, problem.queries.iter().map(|question| question.query()));
                let queries = read.posed(all.collect(), listed);
                let unit = node.get(UNIT.name).map(|it| UNIT.word(it)).transpose()?.or(read.unit());
                let recipe = match paths.is_empty() {
                    true => Recipe::whole(read),
                    false => Recipe::deferred(keys, hashes, &*read),
                };
                (recipe, queries, unit)
            }
        };
        identity.sort_all_objects();
        Ok(Self {
            name: if values.is_empty() {
                name.clone()
            } else {
                format!("{name}[{}]", values.join(", "))
            },
            group: name.clone(),
            params: swept.iter().cloned().collect::<serde_json::Value>().to_string(),
            digest: blake3::hash(identity.to_string().as_bytes()).to_string(),
            kind: problem.kind,
            queries: queries.map_err(|cure| node.place.error(format!("{cure} to `{name}`")))?,
            place: node.place.clone(),
            recipe,
            unit,
            is_in_data_set: !matched.is_empty(),
        })
    }

    /// Whether it can be asked this.
    pub fn poses(&self, query: Query) -> bool {
        self.queries.contains(&query)
    }

    /// Makes the scene, or `most` of its poses, unless it does not fit or outlasts the timeout.
    /// `done` is called for each sample that is slow to make, and `waiting` five times a second.
    pub fn make(
        &self,
        seed: u64,
        most: usize,
        timeout: Duration,
        [done, waiting]: [Done; 2],
    ) -> Result<MadeScene, InputError> {
        check_memory(self.recipe.samples(), "samples", BYTES_A_SAMPLE)
            .map_err(|error| self.place.error(error))?;
        let (is_late, (working, ended)) = (&AtomicBool::new(false), mpsc::channel::<()>());
        let done = || {
            if is_late.load(Ordering::Relaxed) {
                panic::resume_unwind(Box::new(OutOfTime))
            } else {
                done()
            }
        };
        let made = thread::scope(|scope| {
            // Counting the waits does not charge a run for being suspended.
            scope.spawn(move || {
                let (tick, mut waited) = (Duration::from_millis(200), Duration::ZERO);
                while ended.recv_timeout(tick) == Err(RecvTimeoutError::Timeout) {
                    waited += tick;
                    is_late.store(waited >= timeout, Ordering::Relaxed);
                    waiting();
                }
            });
            let _working = working;
            panic::catch_unwind(AssertUnwindSafe(|| {
                self.recipe.make(Making { seed, group: &self.group, most, done: &done })
            }))
        });
        made.unwrap_or_else(|cause| match cause.is::<OutOfTime>() {
            true => Err(self.overrun(self.recipe.work(), timeout)),
            false => panic::resume_unwind(cause),
        })
    }

    /// The error of a scene for which this work has used up the timeout.
    pub fn overrun(&self, work: &str, timeout: Duration) -> InputError {
        let cure = "raise measure.timeout_s, or use fewer samples or triangles";
        self.refusal(&format!("{work} took over {} s; {cure}", timeout.as_secs_f64()))
    }

    /// An error at the scene's place in its experiment.
    pub fn refusal(&self, problem: &str) -> InputError {
        self.place.error(format!("in the scene `{}`, {problem}", self.name))
    }
}

/// A swept value as it would be written in YAML.
pub(crate) fn spelled(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Object(map) => {
            let entries: Vec<String> =
                map.iter().map(|(key, value)| format!("{key}: {}", spelled(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}
