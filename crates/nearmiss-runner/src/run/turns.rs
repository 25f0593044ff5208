//! Timing the trials of a block.
//!
//! A group of trials take turns at their repeats, so a drift in the machine's speed hits all alike.
//! Only one is ever at work, and the runner waits while it is. A [`Reference`] ties the groups
//! together.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use nearmiss_experiment::Task;
use nearmiss_results::Record;

use super::context::Block;
use super::measurements::{Measurements, Member};
use super::reference::Reference;
use super::{answers, pictures, processes, summary};
use crate::error::RunError;
use crate::worker::{BuildReport, Failure, Slot};

/// For the sake of precision, the repeats grow to at most so many times their least number.
const MOST_GROWTH: usize = 20;

struct Turns<'a> {
    block: &'a Block<'a>,
    /// Whether some of its trials share a structure.
    shares: bool,
}

/// What one group hands on to the next.
#[derive(Default)]
struct Queue<'a> {
    /// Those that share a structure stand together.
    waiting: VecDeque<&'a Task<'a>>,
    /// The latest structure, with a slot that keeps it alive for the trials that wait, or why its
    /// build failed.
    latest: Option<(usize, Result<Slot, Failure>)>,
}

impl<'a> Queue<'a> {
    fn put_back(&mut self, task: &'a Task<'a>) {
        let at = self.waiting.partition_point(|other| other.trial.structure < task.trial.structure);
        self.waiting.insert(at, task);
    }
}

/// Runs these tasks of a block, and stores each as it ends.
pub(super) fn run<'a>(block: &'a Block<'a>, tasks: &[&'a Task<'a>]) -> Result<(), RunError> {
    let mut structures = HashSet::new();
    // With frames every pass starts from a build of its own.
    let shares = !block.stage.made.scene.has_frames()
        && !block.planned.iter().all(|task| structures.insert(task.trial.structure));
    Turns { block, shares }.run(tasks)
}

impl<'a> Turns<'a> {
    fn run(&self, tasks: &[&'a Task<'a>]) -> Result<(), RunError> {
        let repeats = self.block.run.measure().repeats;
        let steps = tasks.iter().filter(|task| task.trial.supported).count() * (repeats + 2);
        self.block.run.progress.stage(
            format!("{} {}: measuring", self.block.stage.spec.name, self.block.question.query()),
            steps,
        );
        let mut queue = Queue { waiting: tasks.iter().copied().collect(), latest: None };
        queue.waiting.make_contiguous().sort_by_key(|task| task.trial.structure);
        let mut reference = Reference::new(self.block);
        while !queue.waiting.is_empty() {
            let mut group = self.start_group(&mut queue)?;
            if group.is_empty() {
                continue;
            }
            reference.join(&group, |task| self.start(task, 0, &mut Queue::default()));
            let lasted = self.take_turns(&mut group, &mut reference, &mut queue)?;
            let Some(tie) = lasted.then(|| reference.tie(&group)).flatten() else {
                group.into_iter().flatten().for_each(|member| queue.put_back(member.task));
                continue;
            };
            for mut place in group {
                self.advance(&mut place, &mut queue, |member| {
                    member.measured.finish(&mut member.slot)
                })?;
                let Some(Member { task, mut slot, measured }) = place else { continue };
                let mut record = summary::record(self.block, task, Ok(&measured));
                pictures::examine(self.block, task, &mut slot, &measured, &mut record);
                record.group = Some(tie.clone());
                self.store(task, record, Some(&answers::table(self.block, &measured)))?;
            }
        }
        Ok(())
    }

    /// Makes the timed passes of a group, until all are precise or its share of the budget is
    /// spent. `false` if they were cut short because the reference failed as a guest.
    fn take_turns(
        &self,
        group: &mut [Option<Member<'a>>],
        reference: &mut Reference<'a>,
        queue: &mut Queue<'a>,
    ) -> Result<bool, RunError> {
        let (measure, planned) = (self.block.run.measure(), &self.block.run.plan.tasks);
        let share = group.len() as f64 / planned.len() as f64;
        let (mut spare, mut spent) = (measure.budget.mul_f64(share), Duration::ZERO);
        for round in 0..measure.repeats * MOST_GROWTH {
            if round >= measure.repeats {
                if spare <= spent / round as u32
                    || group.iter().flatten().all(|it| it.measured.is_precise(measure))
                {
                    break;
                }
                group
                    .iter_mut()
                    .flatten()
                    .chain(&mut reference.guest)
                    .for_each(|it| it.slot.renew());
            }
            let start = Instant::now();
            if !self.take_turn(round, group, &mut reference.guest, queue)? {
                reference.dismiss();
                return Ok(false);
            }
            spent += start.elapsed();
            spare =
                if round < measure.repeats { spare } else { spare.saturating_sub(start.elapsed()) };
        }
        Ok(true)
    }

    /// One round. `false` if the guest failed.
    fn take_turn(
        &self,
        round: usize,
        group: &mut [Option<Member<'a>>],
        guest: &mut Option<Member<'a>>,
        queue: &mut Queue<'a>,
    ) -> Result<bool, RunError> {
        for (task, failure) in processes::renew(self.block, group, round, self.shares) {
            self.fail(task, &failure)?;
        }
        if !processes::renew(self.block, std::slice::from_mut(guest), round, false).is_empty() {
            return Ok(false);
        }
        let size = group.len() + usize::from(guest.is_some());
        let repeat = |Member { slot, measured, .. }: &mut Member| {
            measured.repeat(slot, &self.block.stage.made.scene)
        };
        // Each round starts one further on, so that no trial always follows the same wait.
        for turn in round..round + size {
            if let Some(place) = group.get_mut(turn % size) {
                self.advance(place, queue, repeat)?;
            } else if guest.as_mut().is_some_and(|guest| repeat(guest).is_err()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Starts trials until they are as many, or as large, as may be alive at once.
    fn start_group(&self, queue: &mut Queue<'a>) -> Result<Vec<Option<Member<'a>>>, RunError> {
        // The bytes of the workers, and those that the runner holds for them.
        let (mut group, mut structures, mut bytes, mut held) = (Vec::new(), HashSet::new(), 0, 0);
        while let Some(&task) = queue.waiting.front() {
            let is_new = !self.shares || !structures.contains(&task.trial.structure);
            if group.len() >= self.block.run.measure().workers
                || held + if is_new { bytes } else { 0 } > self.block.run.memory_budget
            {
                break;
            }
            queue.waiting.pop_front();
            match self.start(task, group.len(), queue) {
                Ok(member) => {
                    if is_new {
                        bytes += member.measured.build.memory_bytes
                            + 2 * self.block.stage.frame.bytes().len() as u64;
                        structures.insert(task.trial.structure);
                    }
                    held += member.measured.bytes();
                    group.push(Some(member));
                    self.block.run.progress.step();
                }
                Err(failure) => self.fail(task, &failure)?,
            }
        }
        Ok(group)
    }

    fn start(
        &self,
        task: &'a Task<'a>,
        index: usize,
        queue: &mut Queue,
    ) -> Result<Member<'a>, Failure> {
        if let Some((plugin, obstacle)) = task.trial.plugin.as_ref().zip(task.trial.obstacle()) {
            return Err(Failure::of_plugin(&plugin.name, obstacle));
        }
        if !task.trial.supported {
            return Err(Failure::unsupported(format!(
                "{} does not answer {}",
                task.trial.backend,
                self.block.question.query()
            )));
        }
        let truth =
            self.block.truth.as_ref().map_err(|reason| Failure::unsupported(reason.clone()))?;
        let (mut slot, build) = self.slot(task, index, queue)?;
        let measured = Measurements::begin(
            &mut slot,
            build,
            task.question,
            self.block.stage.made.judged(),
            truth,
        )?;
        Ok(Member { task, slot, measured })
    }

    /// A slot at the latest structure if that is the trial's, or else at a new one.
    fn slot(
        &self,
        task: &Task,
        index: usize,
        queue: &mut Queue,
    ) -> Result<(Slot, BuildReport), Failure> {
        let (structure, measure) = (task.trial.structure, self.block.run.measure());
        queue.latest.take_if(|(latest, _)| *latest != structure || !self.shares);
        let placed = match &queue.latest {
            Some((_, Ok(slot))) if !slot.is_lost() => {
                slot.beside(index, task.trial.configured.settings(), measure.timeout)
            }
            Some((_, Err(failure))) if !failure.from_outside => Err(failure.clone()),
            _ => {
                let assignment = self.block.assignment(task, index);
                Slot::in_new_worker(assignment, &self.block.stage.frame, measure.timeout)
            }
        };
        let is_wanted = self.shares
            && queue.waiting.front().is_some_and(|next| next.trial.structure == structure);
        queue.latest = is_wanted.then(|| {
            (structure, placed.as_ref().map(|(slot, _)| slot.clone()).map_err(Failure::clone))
        });
        placed
    }

    /// Takes one step of a trial that is still in its group. A failure ends it. If another trial
    /// has ended the worker that they share, it goes back to the queue.
    fn advance(
        &self,
        place: &mut Option<Member<'a>>,
        queue: &mut Queue<'a>,
        step: impl FnOnce(&mut Member) -> Result<(), Failure>,
    ) -> Result<(), RunError> {
        let Some(mut member) = place.take() else { return Ok(()) };
        if member.slot.is_lost() {
            queue.put_back(member.task);
            return Ok(());
        }
        match step(&mut member) {
            Ok(()) => *place = Some(member),
            Err(failure) => self.fail(member.task, &failure)?,
        }
        self.block.run.progress.step();
        Ok(())
    }

    fn fail(&self, task: &Task, failure: &Failure) -> Result<(), RunError> {
        self.store(task, summary::record(self.block, task, Err(failure)), None)
    }

    fn store(&self, task: &Task, record: Record, answers: Option<&[u8]>) -> Result<(), RunError> {
        if let Some(plugin) = &task.trial.plugin {
            self.block.run.store.add_files(&plugin.name, &self.block.run.loaded.take(plugin)?)?;
        }
        self.block.run.store.add(record, answers)?;
        self.block.run.progress.trial_done();
        Ok(())
    }
}
