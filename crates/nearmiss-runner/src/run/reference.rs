//! The trial that is timed in every group of a block, and so ties their times together.

use std::collections::VecDeque;
use std::time::SystemTime;

use nearmiss_experiment::Task;
use nearmiss_results::{Group, TimedPass};

use super::context::Block;
use super::measurements::Member;
use crate::worker::Failure;

pub(super) struct Reference<'a> {
    /// The first is the reference, until it fails. With none, the next group supplies one.
    candidates: VecDeque<&'a Task<'a>>,
    /// The reference in a worker of its own, for the groups that it is no member of.
    pub(super) guest: Option<Member<'a>>,
}

impl<'a> Reference<'a> {
    /// Stored trials have chosen theirs. Shards that split a block cannot confer, so each takes the
    /// first that works.
    pub(super) fn new(block: &Block<'a>) -> Self {
        let is_split = block.planned.iter().any(|task| !task.ours);
        let mut agreed: Vec<_> =
            block.planned.iter().filter(|task| is_split && task.trial.supported).collect();
        agreed.sort_by_key(|task| unfitness(task));
        Self {
            candidates: block
                .run
                .store
                .reference(block.planned)
                .into_iter()
                .chain(agreed)
                .collect(),
            guest: None,
        }
    }

    /// Makes it ready for the rounds of a group. `start` gives a trial a worker of its own.
    pub(super) fn join(
        &mut self,
        group: &[Option<Member>],
        start: impl Fn(&'a Task<'a>) -> Result<Member<'a>, Failure>,
    ) {
        while let Some(&task) = self.candidates.front() {
            if group.iter().flatten().any(|member| member.task.position == task.position) {
                self.guest = None;
                return;
            }
            self.guest = self.guest.take().or_else(|| start(task).ok());
            if let Some(guest) = &mut self.guest {
                guest.slot.renew();
                guest.measured.forget_passes();
                return;
            }
            self.candidates.pop_front();
        }
    }

    /// Gives up on a guest that has failed.
    pub(super) fn dismiss(&mut self) {
        self.guest = None;
        self.candidates.pop_front();
    }

    /// What ties a group to the others, once its rounds are over. `None` if the reference did not
    /// last through them.
    pub(super) fn tie(&mut self, group: &[Option<Member<'a>>]) -> Option<Group> {
        let mut timed: Vec<_> = group
            .iter()
            .flatten()
            .chain(&self.guest)
            .map(|it| (it.task, TimedPass::summary(&it.measured.times()).unwrap_or_default()))
            .collect();
        if self.candidates.is_empty() {
            // The quickest would be the noisiest, and the slowest would cost every later group
            // most.
            let fittest = timed.iter().map(|(task, _)| unfitness(task)).min()?;
            timed.retain(|(task, _)| unfitness(task) == fittest);
            timed.sort_by(|a, b| a.1[1].total_cmp(&b.1[1]));
            self.candidates.push_back(timed[(timed.len() - 1) / 2].0);
        }
        let chosen = self.candidates.front()?.position;
        let (task, time) = timed.into_iter().find(|(task, _)| task.position == chosen)?;
        let moment = humantime::format_rfc3339_nanos(SystemTime::now()).to_string();
        Some(Group { moment, reference: task.id.clone(), key: task.key.clone(), time })
    }
}

/// A trial under a time budget takes as long on a slow machine, and one with many threads feels a
/// load most.
fn unfitness(task: &Task) -> (bool, usize) {
    (task.trial.configured.reads_the_clock(), task.trial.threads)
}
