//! One sample of a stored run once more, and if it is wrong, the least of it that still is.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nearmiss_core::problem::{AnswerList, QueryEntry};
use nearmiss_core::{Registry, Scene};
use nearmiss_experiment::{Experiment, InputError, Trial};
use nearmiss_results::{Ink, Results, SampleRow, Status, TrialRow, View, tell};
use serde_json::{Value, json};

use super::export::{Export, claim};
use super::shrink::shrink;
use super::stored::{FROM_THE_START, find, reload, remake};
use crate::error::RunError;

use crate::worker::{Failure, UntimedWorker};

/// A wrong answer, made small.
#[non_exhaustive]
pub struct Replayed {
    /// What is wrong, in a sentence.
    pub finding: String,
    /// What is left of the scene, in a sentence.
    pub remains: String,
    /// The experiment that shows it.
    pub experiment: PathBuf,
    /// Pictures of it.
    pub views: Vec<View>,
    /// What their colours stand for.
    pub keys: Vec<(Ink, String)>,
}

/// What shrinking must keep.
#[derive(Clone, Copy, PartialEq)]
enum Symptom {
    TooFar,
    TooClose,
    Misplaced,
    Failure(Status),
}

/// How the last sample of a scene went.
struct Outcome {
    symptoms: Vec<Symptom>,
    words: String,
    truth: AnswerList,
}

struct Subject<'a> {
    trial: &'a Trial,
    question: QueryEntry,
    runner: UntimedWorker,
    timeout: Duration,
}

/// Runs a sample again, and tells what happens. A wrong one is shrunk for up to `budget`, and
/// written to `out`.
///
/// The folder may be anybody's, so a command that it names is started only with `start_plugins`.
pub fn replay(
    run: &Path,
    trial: &str,
    index: usize,
    out: &Path,
    budget: Duration,
    start_plugins: bool,
    registry: &Registry,
) -> Result<Option<Replayed>, RunError> {
    let refuse =
        |problem: String| RunError::from(InputError(format!("{}: {problem}", run.display())));
    let results = Results::load(run)?;
    let row = find(&results.trials, trial).map_err(refuse)?;
    if index >= row.samples {
        return Err(refuse(format!(
            "{} has {}; give an index below that",
            row.trial,
            counted(row.samples, "sample")
        )));
    }
    let experiment = load(&results, &row.backend, start_plugins, registry).map_err(refuse)?;
    let found = experiment
        .trials()
        .find(|(scene, query, trial)| trial.id(&scene.name, *query) == row.trial);
    let (spec, query, trial) = found.ok_or_else(|| {
        refuse("the backend no longer has this trial's parameters; run the experiment again".into())
    })?;
    if let Some(obstacle) = trial.obstacle() {
        return Err(refuse(format!(
            "{}\n{FROM_THE_START}",
            Failure::of_plugin(trial.backend, obstacle).message
        )));
    }
    let made = remake(spec, &experiment, &results, run)?;
    let question = registry
        .question(made.scene.kind(), query)
        .ok_or_else(|| refuse(format!("this program has no query `{query}`")))?;
    claim(out)?;
    let mut subject = Subject {
        trial,
        question,
        runner: UntimedWorker::new(trial, &experiment.measure),
        timeout: experiment.measure.timeout,
    };
    let title = format!("{}, {query} on {}, sample {index}", row.label, row.scene);

    let start = Instant::now();
    let was_wrong = row.status.is_failure() || was_wrong(run, row, index);
    let (scene, outcome) = subject
        .isolate(&made.scene, index, was_wrong)
        .map_err(|reason| refuse(format!("{title}: {reason}")))?;
    tell(format!("{title}: {}", outcome.words));
    let Some(&symptom) = outcome.symptoms.first() else {
        let record = results
            .manifest
            .backends
            .iter()
            .find(|record| trial.plugin.as_ref().is_some_and(|it| it.name == record.name));
        let has_changed = trial
            .plugin
            .as_ref()
            .zip(record)
            .is_some_and(|(plugin, record)| plugin.code != record.code)
            || nearmiss_experiment::code_hash().is_ok_and(|code| code != results.manifest.code);
        let remark = match (was_wrong, row.status.is_failure(), has_changed) {
            (false, ..) => return Ok(None),
            (_, false, _) if made.true_scene.is_some() => {
                "That is for the stand-in. The true part gives another answer, so the error is the \
                 stand-in's; `nearmiss export` writes such poses."
            }
            (_, _, true) => "The run had a fault here, but the backend has changed since.",
            (_, true, _) => "The trial failed, but not up to this sample; replay its last.",
            _ => {
                "The run had a wrong answer here, which does not recur: the backend does not \
                 always answer alike."
            }
        };
        tell(remark);
        return Ok(None);
    };
    // A smaller scene that takes far longer has a fault of another kind.
    subject.timeout = subject.timeout.min(10 * start.elapsed() + Duration::from_secs(2));
    let (small, outcome, remains) = subject.shrink(&scene, outcome, symptom, budget);

    let finding = format!("{}, {query}: {}", row.label, outcome.words);
    let mut export = Export::default();
    export
        .add("replay", "", &small, question, &spec.recipe.written())
        .ok_or_else(|| refuse("this scene cannot be written out".into()))?;
    let description = format!("{finding}. From {title}. {remains}");
    let head = json!({"name": format!("replay-{}-{index}", row.trial), "description": description, "query": query.name()});
    let experiment =
        export.write(out, head, &experiment, trial, std::slice::from_ref(&trial.changed))?;
    let mut sketch =
        question.open(&small).sketch(query, question.samples(&small) - 1).unwrap_or_default();
    question.mark(&outcome.truth, &mut sketch);
    Ok(Some(Replayed { finding, remains, experiment, views: sketch.views(), keys: sketch.keys() }))
}

/// The run's experiment. Of the commands that it names, at most that of `backend` is started.
fn load(
    results: &Results,
    backend: &str,
    start_plugins: bool,
    registry: &Registry,
) -> Result<Experiment, String> {
    let mut stored = results.manifest.experiment.clone();
    let preview = reload(&stored, false, registry)?;
    let Some((_, program)) = preview.available.commands.iter().find(|(name, _)| name == backend)
    else {
        return Ok(preview);
    };
    if !start_plugins {
        let (command, folder) = (&program.command, Path::new(".").join(&program.folder));
        return Err(format!(
            "the backend `{backend}` is the command {command:?} in the folder {folder:?}; if you \
             trust it, add --start-plugins"
        ));
    }
    // The command is written anew, so that it is the one that the message above shows, and the only
    // one.
    stored["plugins"] = json!({backend: {"command": program.command, "folder": program.folder}});
    let own = |item: &Value| match item.get(backend) {
        Some(params) => Some(json!({backend: params})),
        None => (item == backend).then(|| item.clone()),
    };
    let listed = stored["backends"]
        .as_array()
        .map_or(std::slice::from_ref(&stored["backends"]), Vec::as_slice);
    stored["backends"] = listed.iter().filter_map(own).collect();
    for key in ["exclude", "figures", "claims"] {
        stored[key] = Value::Null;
    }
    reload(&stored, true, registry)
}

/// By the stored answers, if they are there.
fn was_wrong(run: &Path, row: &TrialRow, index: usize) -> bool {
    let samples = SampleRow::load(run, row);
    samples.is_some_and(|samples| samples.get(index).is_some_and(|sample| sample.correct == 0))
}

impl Subject<'_> {
    /// The outcome of the last sample, or why the oracle or the backend refuses the scene.
    fn attempt(&mut self, scene: &Scene) -> Result<Outcome, String> {
        let (question, truth) = (
            self.question,
            self.question.truth(scene, &|| ()).map_err(|reason| reason.to_string())?,
        );
        let last = truth.count().checked_sub(1).ok_or("there is no sample")?;
        let answers = match self.runner.answers(self.trial, question.query(), scene, self.timeout) {
            Ok(answers) if answers.count() == truth.count() => answers,
            Ok(answers) => {
                return Err(format!("{} answers to {} samples", answers.count(), truth.count()));
            }
            Err(Failure { status: Status::Unsupported, message, .. }) => return Err(message),
            Err(failure) => {
                return Ok(Outcome {
                    symptoms: vec![Symptom::Failure(failure.status)],
                    words: failure.message,
                    truth,
                });
            }
        };
        let verdict = &question.judge(scene, &answers, &truth).verdicts[last];
        let symptoms = [
            (verdict.too_far, Symptom::TooFar),
            (verdict.too_close, Symptom::TooClose),
            (verdict.is_misplaced(), Symptom::Misplaced),
        ];
        let words = verdict.describe(question.headlines([&answers, &truth], last));
        Ok(Outcome {
            symptoms: symptoms.into_iter().filter(|it| it.0).map(|it| it.1).collect(),
            words,
            truth,
        })
    }

    /// The sample alone, or with as few of those before it as it needs to go wrong. Even unrelated
    /// poses can matter to a backend that wrongly keeps something from one to the next.
    fn isolate(
        &mut self,
        scene: &Scene,
        index: usize,
        was_wrong: bool,
    ) -> Result<(Scene, Outcome), String> {
        let data = self.question.open(scene);
        let has_history = was_wrong || data.is_sequence();
        let mut before = 0;
        loop {
            let window = data.window(self.question.query(), index - before..index + 1)
.ok_or("no sample of this kind of scene can be run alone; see its pictures or its film in the report")?;
            let outcome = self.attempt(&window)?;
            if !outcome.symptoms.is_empty() || !has_history || before == index {
                return Ok((window, outcome));
            }
            before = (4 * before + 1).min(index);
        }
    }

    /// The smallest scene that is found with this symptom, its outcome, and a sentence on what is
    /// left.
    fn shrink(
        &mut self,
        scene: &Scene,
        outcome: Outcome,
        symptom: Symptom,
        budget: Duration,
    ) -> (Scene, Outcome, String) {
        // A solid with holes would be another question. Whatever refuses a single triangle takes
        // meshes as solids.
        let (question, data) = (self.question, self.question.open(scene));
        let (noun, centres) = data.parts();
        let first_parts: Vec<Vec<u32>> =
            centres.iter().map(|own| (0..own.len().min(1) as u32).collect()).collect();
        let of_solids = data.keep(&first_parts).is_some_and(|least| self.attempt(&least).is_err());
        let centres = if of_solids { Vec::new() } else { centres };
        let (start, mut best, mut is_cut_short) = (Instant::now(), (scene.clone(), outcome), false);
        let mut adopt = |best: &mut (Scene, Outcome), scene: Option<Scene>| {
            let tried = scene.and_then(|scene| Some((self.attempt(&scene).ok()?, scene)));
            tried
                .filter(|(outcome, _)| outcome.symptoms.contains(&symptom))
                .map(|(outcome, scene)| *best = (scene, outcome))
                .is_some()
        };
        let kept = shrink(&centres, |kept| {
            is_cut_short = start.elapsed() > budget;
            let mut kept = kept.to_vec();
            kept.iter_mut().for_each(|parts| parts.sort_unstable());
            (!is_cut_short).then(|| adopt(&mut best, data.keep(&kept)))
        });
        let plainer = question
            .open(&best.0)
            .plainer()
            .and_then(|(scene, remark)| adopt(&mut best, Some(scene)).then_some(remark));
        let side = |(index, kept): (usize, &Vec<u32>)| {
            let mut kept = kept.clone();
            kept.sort_unstable();
            let list = if kept.len() <= 8 {
                format!(" ({})", kept.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
            } else {
                String::new()
            };
            let owner = if centres.len() == 2 { [" of A's", " of B's"][index] } else { " of" };
            format!("{}{owner} {}{list}", kept.len(), centres[index].len())
        };
        let sides: Vec<String> =
            kept.iter().enumerate().filter(|(_, kept)| !kept.is_empty()).map(side).collect();
        let mut remains = match kept.iter().map(Vec::len).sum() {
            0 if of_solids => "Solids are kept whole.".to_owned(),
            0 => "There is nothing to leave out.".to_owned(),
            count => format!("It needs {}: {}.", counted(count, noun), sides.join(" and ")),
        };
        let samples = question.samples(&best.0);
        remains.extend((samples > 1).then(|| {
            format!(" It is the last of {samples} samples, and is right without the others.")
        }));
        remains.extend(plainer.map(|remark| format!(" {remark}")));
        remains.extend(is_cut_short.then_some(" More --seconds may leave fewer."));
        (best.0, best.1, remains)
    }
}

/// A count with its noun.
fn counted(count: usize, noun: &str) -> String {
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}
