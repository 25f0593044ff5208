//! A brief trial of one candidate.

use std::time::{Duration, Instant};

use nearmiss_core::problem::{AnswerList, QueryEntry, spread};
use nearmiss_core::{Query, Scene};
use nearmiss_experiment::{Experiment, InputError, Plan, Task, Trial};
use nearmiss_results::significance::Ratio;
use nearmiss_results::{Reading, Status, TrialRow};

use super::climb::FAR;
use crate::progress::Progress;
use crate::run::{Means, Measurements, Stage, add_measurements};
use crate::store::Cache;
use crate::worker::{Assignment, Failure, Frame, LONG_PASS, Slot, ask_oracle};

/// Of more scenes than this, the search sees an even spread.
const MOST_SCENES: usize = 6;
/// For each second of its time, the search sees so many of a scene's samples that are slow to find,
/// and so many of others. It sees no fewer than in [`LEAST_SECONDS`].
const SAMPLES_A_SECOND: [f64; 2] = [10.0, 100.0];
const LEAST_SECONDS: f64 = 15.0;
/// What a first pass may take beyond its queries.
const SLACK: Duration = Duration::from_millis(100);

const FAR_BEHIND: &str = "it is far slower than the best so far";

/// How a candidate did.
#[derive(Clone)]
pub(super) struct Outcome {
    /// `None` if it was stopped.
    pub(super) mean_us: Option<f64>,
    /// How far it is beyond the requirements, each over its bound.
    pub(super) excess: f64,
    /// Its time on each scene. With fewer than all, it was far behind, and `mean_us` is an
    /// estimate.
    pub(super) times: Vec<f64>,
    pub(super) is_whole: bool,
    pub(super) is_right: bool,
    pub(super) is_exact: bool,
    pub(super) reason: String,
    pub(super) took: Duration,
}

impl Outcome {
    pub(super) fn meets(&self) -> bool {
        self.excess <= 0.0
    }

    pub(super) fn time(&self) -> f64 {
        self.mean_us.unwrap_or(f64::INFINITY)
    }
}

/// The scenes of a search.
pub(super) struct Trials<'a> {
    experiment: &'a Experiment,
    scenes: Vec<(Stage<'a>, QueryEntry, AnswerList)>,
    /// All the query's scenes, over these.
    pub(super) scale: f64,
    pub(super) halved: usize,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        [plan, fresh]: [&'a Plan<'a>; 2],
        query: Query,
        budget: Duration,
        cache: &Cache,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let firsts = plan.tasks.chunk_by(Task::has_block_of).map(|block| &block[0]);
        let all = Vec::from_iter(
            firsts.filter(|it| it.query == query && it.scene.recipe.fault().is_none()),
        );
        let mut own =
            Self { experiment: plan.experiment, scenes: Vec::new(), scale: 1.0, halved: 0 };
        let mut fault = None;
        for task in spread(&all, MOST_SCENES) {
            match own.prepare(task, budget, (fresh, cache, progress)) {
                Err(error) if task.scene.is_in_data_set => fault = Some(error),
                other => other?,
            }
        }
        own.scenes.sort_by_key(|(stage, ..)| stage.frame.bytes().len());
        own.scale = all.len() as f64 / own.scenes.len().max(1) as f64;
        fault.filter(|_| own.scenes.is_empty()).map_or(Ok(own), Err)
    }

    /// It also makes the scene of the confirmation, which tells whether a seed changes anything.
    fn prepare(
        &mut self,
        task: &'a Task,
        budget: Duration,
        means @ (fresh, _, progress): Means,
    ) -> Result<(), InputError> {
        let (Task { scene: spec, query, question, .. }, Experiment { seed, measure, .. }) =
            (task, self.experiment);
        let [found, others] =
            SAMPLES_A_SECOND.map(|rate| (rate * budget.as_secs_f64().max(LEAST_SECONDS)) as usize);
        let mut made =
            spec.make(*seed, found, measure.timeout, [&|| (), &|| progress.waiting(None)])?;
        let again = fresh.experiment.scenes.iter().find(|it| it.name == spec.name);
        let again = again.map(|spec| Stage::new(spec, means)).transpose()?;
        let is_fixed =
            again.is_some_and(|it| it.frame.bytes() == Frame::encode(&made.scene).bytes());
        let samples = question.samples(&made.scene);
        let seen = if is_fixed { samples.div_ceil(2) } else { samples.min(others) };
        let part = |scene: &Scene| question.open(scene).window(*query, 0..seen);
        if seen < samples
            && made.truth(*query).is_none()
            && let Some(scene) = part(&made.scene)
        {
            self.halved += usize::from(is_fixed);
            (made.true_scene, made.scene) = (made.true_scene.as_ref().and_then(part), scene);
        }
        let truth = match made.truth(*query) {
            Some(given) => Ok(given.clone()),
            None => {
                ask_oracle((spec, &Frame::encode(made.judged())), *query, measure, &|_| {
                    progress.waiting(None)
                })?
                .answers
            }
        };
        let stage = Stage::of(spec, made);
        let truth =
            truth.map_err(|reason| spec.refusal(&format!("{query} has no truth: {reason}")))?;
        self.scenes.push((stage, *question, truth));
        Ok(())
    }

    /// It is stopped once its time cannot come to under `most_us`, it is far behind the `best` on
    /// the smaller scenes, or a build outlasts `patience`.
    pub(super) fn outcome(
        &self,
        trial: &Trial,
        most_us: f64,
        best: Option<&Outcome>,
        patience: Duration,
    ) -> Outcome {
        let (start, mut rows) = (Instant::now(), Vec::new());
        let mut outcome = Outcome {
            mean_us: None,
            excess: 0.0,
            times: Vec::new(),
            is_whole: false,
            is_right: true,
            is_exact: true,
            reason: String::new(),
            took: Duration::ZERO,
        };
        // One scene may be much harder than the mean of all.
        let most_us = if self.scenes.len() > 1 { 4.0 * most_us } else { most_us };
        for scene in &self.scenes {
            let row = match self.measure(trial, scene, most_us, patience) {
                Ok(row) => row,
                Err(reason) => {
                    return Outcome {
                        excess: f64::INFINITY,
                        reason,
                        took: start.elapsed(),
                        ..outcome
                    };
                }
            };
            outcome.times.extend(row.mean_us);
            outcome.is_exact &= row.guarantee == "exact";
            outcome.is_right &= row.wrong_samples == Some(0);
            for reading in self.experiment.requirements.iter().filter_map(|it| it.read(&row)) {
                let excess = reading.excess_of(judged(
                    &reading,
                    row.samples as f64 / scene.0.spec.recipe.samples() as f64,
                ));
                if excess > 0.0 && outcome.meets() {
                    let (column, value, scene) =
                        (&reading.of.column, rounded(reading.value), &scene.0.spec.name);
                    let margin = if reading.excess() > 0.0 { "" } else { ", too near the bound" };
                    outcome.reason = format!("{column} is {value} on {scene}{margin}");
                }
                outcome.excess += excess.max(0.0);
            }
            rows.push(row);
            let behind = best.and_then(|best| {
                let ratio = Ratio::geometric(
                    outcome.times.iter().zip(&best.times).map(|(own, its)| own / its),
                )?;
                (ratio.value > FAR && outcome.times.len() < self.scenes.len())
                    .then(|| ratio.value * best.time())
            });
            if behind.is_some() {
                return Outcome {
                    mean_us: behind,
                    reason: FAR_BEHIND.into(),
                    took: start.elapsed(),
                    ..outcome
                };
            }
        }
        if let Some(it) = self.experiment.requirements.iter().find(|it| it.is_untested(rows.iter()))
        {
            outcome.reason =
                format!("no sample can test its {}, and it promises nothing", it.column);
            outcome.excess += 1.0;
        }
        let mean_us = Ratio::geometric(outcome.times.iter().copied()).map(|it| it.value);
        Outcome { mean_us, is_whole: true, took: start.elapsed(), ..outcome }
    }

    fn measure(
        &self,
        trial: &Trial,
        (stage, question, truth): &(Stage, QueryEntry, AnswerList),
        most_us: f64,
        patience: Duration,
    ) -> Result<TrialRow, String> {
        let explain = |late: &'static str| {
            move |failure: Failure| {
                if failure.status == Status::Timeout { late.into() } else { failure.message }
            }
        };
        let (measure, made) = (&self.experiment.measure, &stage.made);
        let assignment =
            Assignment { builds: 1, ..Assignment::new(trial, question.query(), measure, 0) };
        let (mut slot, build) =
            Slot::in_new_worker(assignment, &stage.frame, patience.min(measure.timeout))
                .map_err(explain("its build took over a fifth of --seconds"))?;
        let rebuild = if made.scene.has_frames() { 2 * build.time } else { Duration::ZERO };
        let pass = Duration::from_secs_f64(
            (most_us * truth.count() as f64 / 1e6).min(patience.as_secs_f64()),
        );
        slot.allow(pass + SLACK + rebuild);
        let late =
            if pass < patience { FAR_BEHIND } else { "a pass took over a fifth of --seconds" };
        let mut measured = Measurements::begin(&mut slot, build, *question, made.judged(), truth)
            .map_err(explain(late))?;
        slot.allow(measure.timeout);
        let start = Instant::now();
        while measured.times().is_empty()
            || measured.times().len() < 3 && start.elapsed() < LONG_PASS
        {
            measured.repeat(&mut slot, &made.scene).map_err(explain(late))?;
        }
        let mut row = TrialRow {
            samples: truth.count(),
            threads: trial.threads,
            guarantee: stage.guarantee(trial, question.query()).to_string(),
            diagonal: made.diagonal,
            unit: stage.spec.unit.map(Into::into),
            ..TrialRow::default()
        };
        add_measurements(&mut row, &measured, trial);
        if self.experiment.requirements.iter().any(|it| it.read(&row).is_none()) {
            measured.finish(&mut slot).map_err(explain(late))?;
            add_measurements(&mut row, &measured, trial);
        }
        // The least is what a busy machine spoils least.
        Ok(TrialRow {
            mean_us: measured.times().iter().map(|it| it.mean_us).reduce(f64::min),
            ..row
        })
    }
}

/// A rate gets a standard error added, since the search would otherwise settle on whichever
/// candidate was lucky. No error at all is as good as the samples can show. The end of a rate's
/// interval is taken at best as near as all samples will bring it, if the search has `seen` only a
/// share.
fn judged(reading: &Reading, seen: f64) -> f64 {
    let Reading { of, row, value, limit, .. } = *reading;
    match of.column.strip_suffix("_high") {
        Some(rate) => row
            .facts(None)
            .get(rate)
            .and_then(|it| it.as_f64())
            .map_or(value, |it| it + (value - it) * seen.min(1.0)),
        None => limit
            .filter(|_| value > 0.0 && of.column.ends_with("_rate"))
            .map_or(value, |it| value.midpoint(it)),
    }
}

fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
