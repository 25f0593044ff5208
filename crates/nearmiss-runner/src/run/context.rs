//! What all trials of a run share, what those of a scene do, and what those of a block do.

use std::cell::RefCell;
use std::collections::HashMap;

use nearmiss_core::problem::{AnswerList, QueryEntry};
use nearmiss_core::{Family, Query, Scene};
use nearmiss_experiment::{InputError, Measure, Plan, Task};

use super::loaded::LoadedFiles;
use super::stage::{Means, Stage};
use crate::progress::Progress;
use crate::store::{Cache, Store};
use crate::worker::{Assignment, Frame, ask_oracle};

pub(super) struct Run<'a> {
    pub(super) plan: &'a Plan<'a>,
    pub(super) store: &'a Store,
    pub(super) cache: Cache,
    pub(super) loaded: LoadedFiles,
    pub(super) progress: Progress,
    /// No further structure is built while those alive hold more bytes than this.
    pub(super) memory_budget: u64,
}

/// One scene and query: the trials that are compared with each other.
pub(super) struct Block<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stage: &'a Stage<'a>,
    pub(super) question: QueryEntry,
    /// Or why there is none.
    pub(super) truth: Result<AnswerList, String>,
    /// All its tasks, finished or not, of every shard.
    pub(super) planned: &'a [Task<'a>],
    /// Whether some backend is not ours, so that the memory of all is counted as a plug-in's is.
    counts_heap: bool,
    /// The oracle's answers to other queries, or on other scenes, which go by their fingerprints.
    other_truths: RefCell<HashMap<Asked, Option<AnswerList>>>,
}

impl<'a> Run<'a> {
    pub(super) fn measure(&self) -> &Measure {
        &self.plan.experiment.measure
    }

    pub(super) fn means(&self) -> Means<'_> {
        (self.plan, &self.cache, &self.progress)
    }

    /// The block that these tasks are of.
    pub(super) fn block(
        &'a self,
        stage: &'a Stage<'a>,
        tasks: &[&Task],
    ) -> Result<Block<'a>, InputError> {
        let (first, all) = (tasks[0], &self.plan.tasks);
        let before =
            all[..first.position].iter().rev().take_while(|task| task.has_block_of(first)).count();
        let after =
            all[first.position..].iter().take_while(|task| task.has_block_of(first)).count();
        let truth = match tasks.iter().any(|task| task.trial.supported) {
            true => stage.truth(
                first.query,
                Some(first.question.samples(&stage.made.scene)),
                self.means(),
            )?,
            false => Ok(AnswerList::default()),
        };
        let planned = &all[first.position - before..first.position + after];
        let registry = &self.plan.experiment.available.registry;
        let is_peer = |name| registry.get(name).is_some_and(|it| it.about().family == Family::Peer);
        let counts_heap = planned.iter().any(|Task { trial, .. }| {
            trial.supported && (trial.is_plugin() || is_peer(trial.backend))
        });
        Ok(Block {
            counts_heap,
            run: self,
            stage,
            question: first.question,
            truth,
            planned,
            other_truths: RefCell::default(),
        })
    }
}

impl Block<'_> {
    /// What a worker is told, for a trial at some place in its group.
    pub(super) fn assignment(&self, task: &Task, index: usize) -> Assignment {
        let mut assignment = Assignment::new(task.trial, task.query, self.run.measure(), index);
        assignment.counts_heap = self.counts_heap && task.trial.plugin.is_none();
        assignment
            .setup
            .plugin
            .iter_mut()
            .for_each(|it| it.loaded = Some(self.run.loaded.list(it)));
        assignment
    }

    /// See [`Lab::truth`](nearmiss_core::problem::Lab::truth).
    pub(super) fn other_truth(&self, query: Query, other: Option<&Scene>) -> Option<AnswerList> {
        let ask = || match other {
            None => self.stage.truth(query, None, self.run.means()).ok()?.ok(),
            Some(scene) => ask_oracle(
                (self.stage.spec, &Frame::encode(scene)),
                query,
                self.run.measure(),
                &|_| (),
            )
            .ok()?
            .answers
            .ok(),
        };
        self.other_truths
            .borrow_mut()
            .entry((query, other.map(Scene::fingerprint)))
            .or_insert_with(ask)
            .clone()
    }
}

/// A query, and the fingerprint of its scene if that is another.
type Asked = (Query, Option<String>);
