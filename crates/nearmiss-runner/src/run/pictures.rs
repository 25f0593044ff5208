//! Which scenes and trials get a picture, and asking their workers for it. None of it is timed.
//!
//! For scenes and trees the plan alone decides, so shards and resumed runs draw the same.

use std::collections::HashSet;

use nearmiss_core::problem::{AnswerList, Lab, Verdict};
use nearmiss_core::{Cut, Family, Picture, Query, Scene, Slice};
use nearmiss_experiment::Task;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Outline;
use nearmiss_results::{Film, Portrait, Record, Section, Snapshot};
use serde::de::DeserializeOwned;

use super::context::Block;
use super::measurements::Measurements;
use crate::worker::{Pass, Slot};

/// So many of the first scenes get three samples, one sample, and their trees.
const WITH_THREE: usize = 12;
const WITH_ONE: usize = 80;
const WITH_TREES: usize = 4;
const TREES_A_SCENE: usize = 10;

/// How many scenes come before a task's.
fn rank(block: &Block, task: &Task) -> usize {
    let scenes = block.run.plan.experiment.scenes.iter().take(WITH_ONE);
    scenes.take_while(|scene| !std::ptr::eq(*scene, task.scene)).count()
}

fn is_first_of_its_scene(block: &Block, task: &Task) -> bool {
    task.position == 0 || !block.run.plan.tasks[task.position - 1].has_scene_of(task)
}

/// For the first task of a scene.
pub(super) fn portrait(block: &Block, task: &Task) -> Option<Portrait> {
    let (scene, rank) = (&block.stage.made.scene, rank(block, task));
    (rank < WITH_ONE && is_first_of_its_scene(block, task)).then_some(())?;
    let last = block.question.samples(scene).checked_sub(1)?;
    let mut samples = if rank < WITH_THREE { vec![0, last / 2, last] } else { vec![last / 2] };
    samples.dedup();
    Some(Portrait {
        scene: task.scene.name.clone(),
        ..block.question.open(scene).portrait(task.query, &samples)?
    })
}

/// Adds a measured trial's pictures, and its query's slower scores. A picture that fails costs none
/// of its measurements.
pub(super) fn examine(
    block: &Block,
    task: &Task,
    slot: &mut Slot,
    measured: &Measurements,
    record: &mut Record,
) {
    let (Ok(truth), verdicts) = (&block.truth, &measured.scores.verdicts) else { return };
    let mut lab = Examiner { block, task, slot, failure: None };
    block.question.examine(
        &block.stage.made.scene,
        [&measured.answers, truth],
        verdicts,
        &mut lab,
        record,
    );
    record.picture = lab.snapshot(verdicts);
    super::failures::keep(block, measured, record);
    if let Some(failure) = lab.failure.filter(|_| record.row.message.is_empty()) {
        record.row.message = failure;
    }
}

struct Examiner<'a> {
    block: &'a Block<'a>,
    task: &'a Task<'a>,
    slot: &'a mut Slot,
    failure: Option<String>,
}

impl Examiner<'_> {
    fn ask<T: DeserializeOwned + Default>(&mut self, what: &str, pass: Pass) -> T {
        self.slot.pass(pass).unwrap_or_else(|failure| {
            self.failure.get_or_insert(format!("has no {what}: its worker {}", failure.message));
            T::default()
        })
    }

    fn family(&self, task: &Task) -> Option<Family> {
        self.block
            .run
            .plan
            .experiment
            .available
            .registry
            .get(task.trial.backend)
            .map(|entry| entry.about().family)
    }

    /// For the two ends of an image-space backend's sweep.
    fn snapshot(&mut self, verdicts: &[Verdict]) -> Option<Snapshot> {
        let Self { block, task, .. } = *self;
        (self.family(task) == Some(Family::Image)).then_some(())?;
        let mut sweep =
            block.planned.iter().filter(|other| other.trial.backend == task.trial.backend);
        let is_an_end = [sweep.next(), sweep.next_back()]
            .iter()
            .flatten()
            .any(|end| end.position == task.position);
        (is_an_end && block.run.store.count(|it| it.picture.is_some()) < Snapshot::MOST_IN_A_RUN)
            .then_some(())?;
        let sample = most_telling(verdicts, block.stage.made.gaps.as_deref())?;
        let is_hit = verdicts[sample].positives > 0;
        let said_hit =
            is_hit != (verdicts[sample].false_positives + verdicts[sample].false_negatives > 0);
        let picture = self.ask::<Option<Picture>>("picture", Pass::Picture(sample))?;
        Some(Snapshot { trial: task.id.clone(), sample, said_hit, is_hit, picture })
    }
}

impl Lab for Examiner<'_> {
    fn truth(&mut self, query: Query, other: Option<&Scene>) -> Option<AnswerList> {
        self.block.other_truth(query, other)
    }

    /// For the first trees of a scene's first query.
    fn levels(&mut self) -> Vec<Vec<Outline>> {
        let (block, task, first) = (self.block, self.task, &self.block.planned[0]);
        let is_tree = |task: &&Task| {
            task.trial.threads == first.trial.threads
                && matches!(self.family(task), Some(Family::Hierarchy | Family::Other))
        };
        let is_wanted = is_first_of_its_scene(block, first)
            && rank(block, task) < WITH_TREES
            && block
                .planned
                .iter()
                .filter(is_tree)
                .take(TREES_A_SCENE)
                .any(|it| it.position == task.position);
        if is_wanted { self.ask("picture of its tree", Pass::Levels) } else { Vec::new() }
    }

    /// For a few of each backend's choices of parameters, spread evenly from the first to the last.
    fn slice(&mut self, cut: Cut, points: Vec<Vec3>) -> Option<Slice> {
        let (block, task, pixels, mut seen) = (self.block, self.task, points.len(), HashSet::new());
        (block.run.store.count(|it| it.section.is_some()) < Section::MOST_IN_A_RUN).then_some(())?;
        let own = block.planned.iter().filter(|other| other.trial.backend == task.trial.backend);
        let (sweep, most): (Vec<_>, _) =
            (own.filter(|it| seen.insert(it.trial.params())).collect(), Section::MOST_OF_A_BACKEND);
        (0..most)
            .any(|turn| sweep[turn * (sweep.len() - 1) / (most - 1)].position == task.position)
            .then_some(())?;
        self.ask::<Option<Slice>>("slice", Pass::Slice(cut, points))
            .filter(|slice| slice.values.len() == pixels)
    }

    fn wants_film(&self) -> bool {
        let filmed = |is_here: bool| {
            self.block.run.store.count(|it| {
                !it.films.is_empty() && (!is_here || it.row.scene == self.task.scene.name)
            })
        };
        filmed(true) < Film::MOST_IN_A_SCENE && filmed(false) < Film::MOST_IN_A_RUN
    }
}

/// The false hit at the widest gap, if there is one. Otherwise the deepest hit, which is the same
/// for every trial.
fn most_telling(verdicts: &[Verdict], gaps: Option<&[f64]>) -> Option<usize> {
    let depth = |sample: usize| match verdicts[sample].value {
        Some([is, _]) if is < 0.0 => -is,
        Some(_) | None => gaps.map_or(0.0, |gaps| -gaps[sample]),
    };
    let (samples, deeper) =
        (0..verdicts.len(), |&a: &usize, &b: &usize| depth(a).total_cmp(&depth(b)));
    let invented =
        samples.clone().filter(|&sample| verdicts[sample].false_positives > 0).min_by(deeper);
    invented.or_else(|| {
        samples
            .max_by(|a, b| verdicts[*a].positives.cmp(&verdicts[*b].positives).then(deeper(a, b)))
    })
}
