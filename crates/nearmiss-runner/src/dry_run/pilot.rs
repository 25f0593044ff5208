//! The time of a run, scaled up from some of its trials on a few samples.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use nearmiss_core::problem::AnswerList;
use nearmiss_core::{FEW_POSES, Query, Scene};

use crate::progress::Progress;
use crate::worker::{Assignment, BUILD_BUDGET, Failure, Frame, LONG_PASS, Pass, Slot, ask_oracle};
use nearmiss_experiment::Measure;
use nearmiss_experiment::Task;
use nearmiss_experiment::{InputError, Plan};
use nearmiss_results::Status;

/// Storing and scoring a trial, which the pilot does not do.
const STORING_SECONDS: f64 = 0.003;
const SCORING_SECONDS_A_SAMPLE: f64 = 2e-6;

#[derive(Default)]
pub(super) struct Estimate {
    pub(super) seconds: f64,
    pub(super) tried: usize,
    /// Those that the pilot could not wait for. What they took so far is counted.
    pub(super) cut_short: usize,
    pub(super) failures: Vec<String>,
}

/// The seconds of one trial.
#[derive(Clone, Copy)]
struct Cost {
    /// Starting the worker and building, which trials with one structure share.
    setup: f64,
    passes: f64,
}

pub(super) fn estimate(
    plan: &Plan,
    pending: &[&Task],
    budget: Duration,
) -> Result<Estimate, InputError> {
    let (mut estimate, measure) = (Estimate::default(), &plan.experiment.measure);
    let (progress, mut known) = (Progress::new(pending.len()), Known::default());
    let (mut blocks_left, mut spent) =
        (pending.chunk_by(|a, b| a.has_block_of(b)).count(), Duration::ZERO);
    for tasks in pending.chunk_by(|a, b| a.has_scene_of(b)) {
        let spec = tasks[0].scene;
        progress.quiet_stage(format!("{}: trying a few samples", spec.name));
        let (start, first) = (Instant::now(), OnceLock::new());
        let done = || _ = first.get_or_init(|| start.elapsed());
        let made = spec.make(
            plan.experiment.seed,
            FEW_POSES,
            measure.timeout,
            [&done, &|| progress.waiting(None)],
        );
        let made = match made {
            Err(error) if spec.is_in_data_set => {
                estimate.failures.push(format!(
                    "{}: {}",
                    spec.name,
                    error.0.lines().next().unwrap_or_default()
                ));
                continue;
            }
            made => made?,
        };
        let times = [first.get().copied().unwrap_or_else(|| start.elapsed()), start.elapsed()];
        estimate.seconds +=
            scaled(times, spec.recipe.samples() as f64 / made.scene.samples() as f64);
        let scene =
            tasks[0].question.open(&made.scene).thinned().unwrap_or_else(|| made.scene.clone());
        let (frame, scale) =
            (Frame::encode(&scene), spec.recipe.samples() as f64 / scene.samples() as f64);

        for block in tasks.chunk_by(|a, b| a.has_block_of(b)) {
            let mut supported: Vec<&Task> =
                block.iter().copied().filter(|task| task.trial.supported).collect();
            if !supported.is_empty() && made.truth(block[0].query).is_none() {
                let truth = ask_oracle((spec, &frame), block[0].query, measure, &|_| {
                    progress.waiting(None)
                })?;
                estimate.seconds += scaled(truth.times, scale);
                supported.retain(|_| truth.answers.is_ok());
            }
            // Time that was overdrawn is made up for by leaving later blocks out.
            let (start, share) =
                (Instant::now(), budget.saturating_sub(spent) / blocks_left as u32);
            let mut costs = HashMap::new();
            for task in in_turn(&supported) {
                let is_new = known.mean(task).is_none();
                if start.elapsed() >= share && !is_new {
                    continue;
                }
                let patience = (budget / 5).min(measure.timeout);
                let cost = match try_out(task, &scene, &frame, scale, measure, patience) {
                    Ok(cost) => cost,
                    Err((failure, cost)) => {
                        estimate.note(task, &failure);
                        cost
                    }
                };
                estimate.tried += 1;
                known.add(task, cost, scene_size(&frame));
                costs.insert(task.position, cost);
            }
            (spent, blocks_left) = (spent + start.elapsed(), blocks_left - 1);
            estimate.seconds += block_seconds(&supported, &costs, &known, &scene, &frame, measure);
            estimate.seconds += block.len() as f64 * STORING_SECONDS;
            block.iter().for_each(|_| progress.trial_done());
        }
    }
    Ok(estimate)
}

impl Estimate {
    fn note(&mut self, task: &Task, failure: &Failure) {
        match failure.status {
            Status::Timeout => self.cut_short += 1,
            Status::Unsupported => {}
            _ => self.failures.push(format!(
                "{} on {}, {}: {}",
                task.trial.label, task.scene.name, task.query, failure.message
            )),
        }
    }
}

/// The seconds of some work at so many times its samples, from its times until the first and the
/// last. What comes before the first is taken as preparation, which does not grow with their
/// number.
fn scaled([first, last]: [Duration; 2], scale: f64) -> f64 {
    first.as_secs_f64() + last.saturating_sub(first).as_secs_f64() * scale
}

/// One trial of each backend, then another of each, and so on. Ids are hashes, so their order is a
/// shuffle.
fn in_turn<'t, 'a>(tasks: &[&'t Task<'a>]) -> Vec<&'t Task<'a>> {
    let (mut tasks, mut turns) = (tasks.to_vec(), HashMap::new());
    tasks.sort_by_key(|task| &task.id);
    let mut turn = |task: &Task| {
        *turns.entry(task.trial.backend).and_modify(|turn| *turn += 1).or_insert(0_usize)
    };
    let mut numbered: Vec<_> = tasks.into_iter().map(|task| (turn(task), task)).collect();
    numbered.sort_by_key(|&(turn, _)| turn);
    numbered.into_iter().map(|(_, task)| task).collect()
}

/// One build and one or two passes. A failure comes with what the trial is known to cost at least.
fn try_out(
    task: &Task,
    scene: &Scene,
    frame: &Frame,
    scale: f64,
    measure: &Measure,
    patience: Duration,
) -> Result<Cost, (Failure, Cost)> {
    let (start, assignment) = (
        Instant::now(),
        Assignment { builds: 1, ..Assignment::new(task.trial, task.query, measure, 0) },
    );
    let placed = Slot::in_new_worker(assignment, frame, patience);
    let setup = start.elapsed().as_secs_f64();
    let (mut slot, report) = placed.map_err(|failure| (failure, Cost { setup, passes: 0.0 }))?;
    let build = report.time.as_secs_f64();
    let builds = (BUILD_BUDGET.as_secs_f64() / build).ceil().min(measure.repeats as f64);
    let is_quick = measure.processes > 1 && report.time < BUILD_BUDGET;
    let starts = if is_quick { measure.repeats } else { measure.processes.min(measure.repeats) };
    let setup = setup * starts as f64 + build * (builds - 1.0).max(0.0);
    // Beside the timed passes there is one for the answers, one for the counters, and without
    // frames one by sample.
    let (passes, rebuild) =
        if scene.has_frames() { (measure.repeats + 2, build) } else { (measure.repeats + 5, 0.0) };
    let cost = |pass: Duration| {
        let pass = pass.as_secs_f64() * scale;
        let is_warmed = pass < LONG_PASS.as_secs_f64() && !scene.has_frames();
        let passes = (passes + if is_warmed { measure.repeats } else { 0 }) as f64;
        let scoring = task.scene.recipe.samples() as f64 * SCORING_SECONDS_A_SAMPLE;
        Cost { setup, passes: passes * (pass + rebuild) + scoring }
    };
    let start = Instant::now();
    if let Err(failure) = slot.pass::<Result<(AnswerList, u64), String>>(Pass::Answers) {
        let cost = if failure.status == Status::Timeout {
            cost(start.elapsed())
        } else {
            Cost { setup, passes: 0.0 }
        };
        return Err((failure, cost));
    }
    let first = start.elapsed();
    Ok(cost(if first > patience / 10 { first } else { slot.pass(Pass::Time).unwrap_or(first) }))
}

fn scene_size(frame: &Frame) -> f64 {
    frame.bytes().len() as f64
}

/// For each query and backend, the sums over its trials so far: their number, setup seconds a byte
/// of scene, and seconds of passes a sample.
#[derive(Default)]
struct Known(HashMap<(Query, &'static str), [f64; 3]>);

impl Known {
    fn add(&mut self, task: &Task, cost: Cost, size: f64) {
        let [count, setup, passes] = self.0.entry((task.query, task.trial.backend)).or_default();
        (*count, *setup, *passes) = (
            *count + 1.0,
            *setup + cost.setup / size,
            *passes + cost.passes / task.scene.recipe.samples() as f64,
        );
    }

    fn mean(&self, task: &Task) -> Option<[f64; 2]> {
        self.0
            .get(&(task.query, task.trial.backend))
            .map(|[count, setup, passes]| [setup / count, passes / count])
    }
}

/// A trial that was not tried costs the mean of its backend's in this block, or else in those
/// before.
fn block_seconds(
    tasks: &[&Task],
    costs: &HashMap<usize, Cost>,
    earlier: &Known,
    scene: &Scene,
    frame: &Frame,
    measure: &Measure,
) -> f64 {
    let (mut here, size) = (Known::default(), scene_size(frame));
    tasks
        .iter()
        .filter_map(|task| Some((task, costs.get(&task.position)?)))
        .for_each(|(task, &cost)| here.add(task, cost, size));
    let mut built = std::collections::HashSet::new();
    let seconds = |task: &&Task| {
        let [setup, passes] = here.mean(task).or_else(|| earlier.mean(task)).unwrap_or_default();
        let guess =
            Cost { setup: setup * size, passes: passes * task.scene.recipe.samples() as f64 };
        let Cost { setup, passes } = costs.get(&task.position).copied().unwrap_or(guess);
        let builds = built.insert(task.trial.structure) || scene.has_frames();
        (passes + if builds { setup } else { 0.0 }).min(measure.timeout.as_secs_f64())
    };
    tasks.iter().map(seconds).sum()
}
