//! One scene and query: the trials that are compared with each other.
//!
//! A group of trials take turns at their repeats, so a drift in the machine's speed hits all alike. Only
//! one is ever at work, and the lab waits while it is. A [`Reference`] ties the groups together.

use std::cell::OnceCell;
use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use nearmiss_core::{Answer, Query};

use super::reference::Reference;
use super::slices::Slicer;
use super::trial::Measurements;
use super::{Run, Stage, answers, drawings, pictures, summary};
use crate::RunError;
use crate::plan::Task;
use crate::store::Record;
use crate::worker::{Assignment, BuildReport, Failure, Pass, Seat};

/// After a pass this long, what was in the caches before it makes no difference.
const LONG_PASS: Duration = Duration::from_millis(50);

pub(super) struct Block<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stage: &'a Stage<'a>,
    pub(super) query: Query,
    pub(super) truth: Result<Vec<Answer>, String>,
    /// Filled by [`overlaps`](Self::overlaps).
    overlaps: OnceCell<Result<Vec<Answer>, String>>,
    /// All its tasks, finished or not, of every shard.
    pub(super) planned: &'a [Task<'a>],
    /// Whether some of them share a structure.
    shares: bool,
}

/// A trial of the current group.
pub(super) struct Member<'a> {
    pub(super) task: &'a Task<'a>,
    pub(super) seat: Seat,
    pub(super) measured: Measurements,
}

/// What one group hands on to the next.
#[derive(Default)]
struct Queue<'a> {
    /// Those that share a structure stand together.
    waiting: VecDeque<&'a Task<'a>>,
    /// The latest structure, with a seat that keeps it alive for the trials that wait, or why its build failed.
    latest: Option<(usize, Result<Seat, Failure>)>,
}

impl<'a> Queue<'a> {
    fn put_back(&mut self, task: &'a Task<'a>) {
        let at = self.waiting.partition_point(|other| other.trial.structure < task.trial.structure);
        self.waiting.insert(at, task);
    }
}

impl<'a> Block<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        stage: &'a Stage<'a>,
        planned: &'a [Task<'a>],
        truth: Result<Vec<Answer>, String>,
    ) -> Self {
        let mut structures = HashSet::new();
        // With frames every pass starts from a build of its own.
        let shares =
            !stage.made.scene.has_frames() && !planned.iter().all(|task| structures.insert(task.trial.structure));
        Self { run, stage, query: planned[0].query, truth, overlaps: OnceCell::new(), planned, shares }
    }

    /// Runs these tasks, and stores each as it ends.
    pub(super) fn run(&self, tasks: &[&'a Task<'a>]) -> Result<(), RunError> {
        let (repeats, scene) = (self.run.measure().repeats, &self.stage.made.scene);
        let steps = tasks.iter().filter(|task| task.trial.supported).count() * (repeats + 2);
        self.run.progress.stage(format!("{} {}: measuring", self.stage.spec.name, self.query), steps);
        let mut slicer = Slicer::new(scene, self.planned, || self.run.store.slices());
        let mut queue = Queue { waiting: tasks.iter().copied().collect(), latest: None };
        queue.waiting.make_contiguous().sort_by_key(|task| task.trial.structure);
        let mut reference = Reference::new(self);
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
                self.advance(&mut place, &mut queue, |member| member.measured.finish(&mut member.seat))?;
                let Some(Member { task, mut seat, mut measured }) = place else { continue };
                // A picture that fails costs the trial none of its measurements.
                let section =
                    slicer.as_mut().map_or(Ok(None), |slicer| slicer.ask(task, &mut seat)).unwrap_or_else(|failure| {
                        measured.remark = format!("has no slice: its worker {}", failure.message);
                        None
                    });
                let picture =
                    pictures::ask(self, self.planned, task, (&mut seat, &measured)).unwrap_or_else(|failure| {
                        measured.remark = format!("has no picture: its worker {}", failure.message);
                        None
                    });
                let tree = drawings::tree(self, self.planned, task, &mut seat).unwrap_or_else(|failure| {
                    measured.remark = format!("has no picture of its tree: its worker {}", failure.message);
                    None
                });
                let mut record = summary::record(self, task, Ok(&measured));
                (record.section, record.picture, record.tree) = (section, picture, tree);
                record.group = Some(tie.clone());
                self.store(task, record, Some(&answers::table(self, &measured)))?;
            }
        }
        Ok(())
    }

    /// Makes the timed passes of a group. `false` if they were cut short because the reference failed as a guest.
    fn take_turns(
        &self,
        group: &mut [Option<Member<'a>>],
        reference: &mut Reference,
        queue: &mut Queue<'a>,
    ) -> Result<bool, RunError> {
        let (size, mut previous) = (group.len() + usize::from(reference.guest.is_some()), None);
        let mut repeat = |Member { task, seat, measured }: &mut Member, is_guest: bool| {
            // A trial that follows another on the same structure finds it in the caches. So must all.
            let structure = (task.trial.structure, is_guest);
            let is_cold = previous.replace(structure) != Some(structure);
            if self.shares && is_cold && measured.passes.last().is_none_or(|pass| pass.total() < LONG_PASS) {
                seat.pass::<Duration>(Pass::Time)?;
            }
            measured.repeat(seat, &self.stage.made.scene)
        };
        // Each round starts one further on, so that no trial always follows the same wait.
        for turn in (0..self.run.measure().repeats).flat_map(|round| round..round + size) {
            if let Some(place) = group.get_mut(turn % size) {
                self.advance(place, queue, |member| repeat(member, false))?;
            } else if reference.guest.as_mut().is_some_and(|guest| repeat(guest, true).is_err()) {
                reference.dismiss();
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For `intersect` on two solids: whether they overlap in each sample. The oracle is asked on the first call.
    pub(super) fn overlaps(&self) -> Option<&[Answer]> {
        let ask = || self.run.truth(self.stage, Query::Overlap, false).unwrap_or_else(|error| Err(error.0));
        (self.query == Query::Intersect).then(|| self.overlaps.get_or_init(ask))?.as_deref().ok()
    }

    /// Starts trials until they are as many, or as large, as may be alive at once.
    fn start_group(&self, queue: &mut Queue<'a>) -> Result<Vec<Option<Member<'a>>>, RunError> {
        // The bytes of the workers, and those that the lab holds for them.
        let (mut group, mut structures, mut bytes, mut held) = (Vec::new(), HashSet::new(), 0, 0);
        while let Some(&task) = queue.waiting.front() {
            let is_new = !self.shares || !structures.contains(&task.trial.structure);
            if group.len() >= self.run.measure().workers
                || held + if is_new { bytes } else { 0 } > self.run.memory_budget
            {
                break;
            }
            queue.waiting.pop_front();
            match self.start(task, group.len(), queue) {
                Ok(member) => {
                    if is_new {
                        bytes += member.measured.build.memory_bytes + 2 * self.stage.frame.bytes().len() as u64;
                        structures.insert(task.trial.structure);
                    }
                    held += member.measured.bytes();
                    group.push(Some(member));
                    self.run.progress.step();
                }
                Err(failure) => self.fail(task, &failure)?,
            }
        }
        Ok(group)
    }

    fn start(&self, task: &'a Task<'a>, slot: usize, queue: &mut Queue) -> Result<Member<'a>, Failure> {
        if let Some(obstacle) = task.trial.obstacle() {
            return Err(Failure::of_plugin(task.trial.backend, obstacle));
        }
        if !task.trial.supported {
            return Err(Failure::unsupported(format!("{} does not answer {}", task.trial.backend, self.query)));
        }
        let truth = self.truth.as_ref().map_err(|reason| Failure::unsupported(reason.clone()))?;
        let (mut seat, build) = self.seat(task, slot, queue)?;
        let measured = Measurements::begin(&mut seat, build, &self.stage.made.scene, truth)?;
        Ok(Member { task, seat, measured })
    }

    /// A seat at the latest structure if that is the trial's, or else at a new one.
    fn seat(&self, task: &Task, slot: usize, queue: &mut Queue) -> Result<(Seat, BuildReport), Failure> {
        let (structure, measure) = (task.trial.structure, self.run.measure());
        queue.latest.take_if(|(latest, _)| *latest != structure || !self.shares);
        let seated = match &queue.latest {
            Some((_, Ok(seat))) if !seat.is_lost() => {
                seat.beside(slot, task.trial.configured.settings(), measure.timeout)
            }
            Some((_, Err(failure))) if !failure.from_outside => Err(failure.clone()),
            _ => {
                let mut assignment = Assignment::new(task, measure, slot);
                assignment.hire.plugin.iter_mut().for_each(|plugin| plugin.loaded = Some(self.run.loaded.list(plugin)));
                Seat::in_new_worker(assignment, &self.stage.frame, measure.timeout)
            }
        };
        let is_wanted = self.shares && queue.waiting.front().is_some_and(|next| next.trial.structure == structure);
        queue.latest =
            is_wanted.then(|| (structure, seated.as_ref().map(|(seat, _)| seat.clone()).map_err(Failure::clone)));
        seated
    }

    /// Takes one step of a trial that is still in its group. A failure ends it. If another trial has ended
    /// the worker that they share, it goes back to the queue.
    fn advance(
        &self,
        place: &mut Option<Member<'a>>,
        queue: &mut Queue<'a>,
        step: impl FnOnce(&mut Member) -> Result<(), Failure>,
    ) -> Result<(), RunError> {
        let Some(mut member) = place.take() else { return Ok(()) };
        if member.seat.is_lost() {
            queue.put_back(member.task);
            return Ok(());
        }
        match step(&mut member) {
            Ok(()) => *place = Some(member),
            Err(failure) => self.fail(member.task, &failure)?,
        }
        self.run.progress.step();
        Ok(())
    }

    fn fail(&self, task: &Task, failure: &Failure) -> Result<(), RunError> {
        self.store(task, summary::record(self, task, Err(failure)), None)
    }

    fn store(&self, task: &Task, record: Record, answers: Option<&[u8]>) -> Result<(), RunError> {
        if let Some(plugin) = &task.trial.plugin {
            self.run.store.add_files(task.trial.backend, &self.run.loaded.take(plugin)?)?;
        }
        self.run.store.add(record, answers)?;
        self.run.progress.trial_done();
        Ok(())
    }
}
