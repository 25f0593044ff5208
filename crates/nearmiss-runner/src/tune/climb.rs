//! One backend's way through its parameters: a pattern search (Hooke and Jeeves 1961).

use std::collections::{HashSet, VecDeque};

use std::time::Duration;

use nearmiss_core::{Entry, Query, Settings};
use nearmiss_experiment::{Plan, Trial};

use super::moves::{listed_neighbours, neighbours};
use super::trying::Outcome;

/// A gain of less than this may be noise.
const GAIN: f64 = 0.95;
/// A backend within this factor of the best time gets finer steps.
const IN_REACH: f64 = 1.5;
/// One beyond this factor moves only its numbers, and a candidate beyond it on the smaller scenes
/// is stopped.
pub(super) const FAR: f64 = 4.0;
/// In turn, the factors by which a number is moved.
const STRIDES: [f64; 4] = [2.0, 4.0, 1.41, 1.19];

/// One of the listed trials, with values for parameters that the experiment leaves open.
#[derive(Clone, Default)]
struct Point {
    listed: usize,
    open: Settings,
}

pub(super) struct Climb<'a> {
    entry: &'a Entry,
    query: Query,
    listed: Vec<&'a Trial>,
    /// The best point so far. `None` until the first is tried.
    at: Option<(Point, Outcome)>,
    /// Each with its trial, and the parameter that it moves.
    moves: VecDeque<(Point, Trial, &'static str)>,
    /// The parameter that brought the latest gain, which is moved first again.
    gainer: &'static str,
    /// The strides that have been planned from this point.
    strides: usize,
    /// On all its moves.
    spent: Duration,
    seen: HashSet<String>,
}

impl<'a> Climb<'a> {
    /// One for each backend that answers the query, with its trials that no scene excludes.
    pub(super) fn all(plan: &'a Plan, query: Query) -> Vec<Self> {
        let (experiment, mut all) = (plan.experiment, Vec::<Self>::new());
        let mut tasks = Vec::from_iter(&plan.tasks);
        tasks.retain(|task| task.query == query && task.trial.supported);
        let scenes = experiment.scenes.iter().filter(|scene| scene.poses(query)).count();
        let first_block = tasks.chunk_by(|a, b| a.has_block_of(b)).next().unwrap_or_default();
        for trial in first_block.iter().map(|task| task.trial) {
            let is_plain =
                trial.seed == experiment.seed && trial.threads == experiment.measure.threads[0];
            let is_everywhere =
                tasks.iter().filter(|task| std::ptr::eq(task.trial, trial)).count() == scenes;
            let Some(entry) = experiment
                .available
                .registry
                .get(trial.backend)
                .filter(|_| is_plain && is_everywhere)
            else {
                continue;
            };
            match all.iter_mut().find(|climb| climb.listed[0].backend == trial.backend) {
                Some(climb) => climb.listed.push(trial),
                None => {
                    let (at, moves, gainer, strides, spent, seen) = Default::default();
                    all.push(Self {
                        entry,
                        query,
                        listed: vec![trial],
                        at,
                        moves,
                        gainer,
                        strides,
                        spent,
                        seen,
                    });
                }
            }
        }
        all.iter_mut().for_each(|climb| climb.offer(Point::default(), ""));
        all
    }

    pub(super) fn is_begun(&self) -> bool {
        self.at.is_some() || self.moves.is_empty()
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    /// The least goes next. So a backend that is twice as slow as another gets a sixteenth of its
    /// time.
    ///
    /// One that falls short will pay for its accuracy, so it counts as at least half the `best`
    /// time.
    pub(super) fn promise(&self, best: f64) -> f64 {
        let time = |it: &Outcome| if it.meets() { it.time() } else { it.time().max(best / 2.0) };
        self.at
            .as_ref()
            .map_or(0.0, |(_, it)| time(it).min(1e30).powi(4) * self.spent.as_secs_f64())
    }

    /// Makes the next move. `try_out` gets its trial, and the time at which it may be stopped.
    pub(super) fn step(&mut self, best: f64, try_out: impl FnOnce(Trial, f64) -> Outcome) {
        let Some((point, trial, moved)) = self.moves.pop_front() else { return };
        self.seen.insert(trial.label.clone());
        let own = self
            .at
            .as_ref()
            .filter(|(_, it)| it.meets())
            .map_or(f64::INFINITY, |(_, it)| it.time());
        let outcome = try_out(trial, (8.0 * FAR * best).min(2.0 * own));
        let is_better = self.at.as_ref().is_none_or(|(_, old)| {
            match outcome.excess.total_cmp(&(GAIN * old.excess)) {
                _ if outcome.meets() || old.meets() => {
                    outcome.meets() && (!old.meets() || outcome.time() < GAIN * old.time())
                }
                order => order.is_lt(),
            }
        });
        self.spent += outcome.took;
        if is_better {
            // A stride that has gained is kept.
            (self.at, self.gainer) = (Some((point, outcome)), moved);
            self.strides = if self.strides > 2 { self.strides - 1 } else { 0 };
            self.moves.clear();
        }
    }

    /// Finds new moves once none is left, unless the `best` time of all is out of its reach.
    pub(super) fn plan_moves(&mut self, best: f64) {
        let Some((at, outcome)) = self.at.clone() else { return };
        // More accuracy would make it slower still.
        if outcome.mean_us.is_some() && !outcome.meets() && outcome.time() > IN_REACH * best {
            return self.moves.clear();
        }
        let strides = if outcome.time() <= IN_REACH * best { STRIDES.len() } else { 1 };
        while self.moves.is_empty() && self.strides < strides {
            let Some(trial) = self.trial(&at) else { return };
            for (listed, name) in listed_neighbours(&self.listed, at.listed) {
                self.offer(Point { listed, ..at.clone() }, name);
            }
            for param in trial.configured.params() {
                let is_open = self.listed.iter().all(|it| !it.given.contains(&param.name));
                if is_open && param.queries.is_none_or(|queries| queries.contains(&self.query)) {
                    for value in
                        neighbours(param, STRIDES[self.strides], outcome.time() > FAR * best)
                    {
                        let mut point = at.clone();
                        point.open.insert(param.name.into(), value);
                        self.offer(point, param.name);
                    }
                }
            }
            self.moves.make_contiguous().sort_by_key(|(.., moved)| *moved != self.gainer);
            self.strides += 1;
        }
    }

    fn offer(&mut self, point: Point, moved: &'static str) {
        let is_new = |it: &Trial| {
            !self.seen.contains(&it.label)
                && self.moves.iter().all(|(_, other, _)| other.label != it.label)
        };
        if let Some(trial) = self.trial(&point).filter(is_new) {
            self.moves.push_back((point, trial, moved));
        }
    }

    fn trial(&self, Point { listed, open }: &Point) -> Option<Trial> {
        let mut settings = self.listed[*listed].changed.clone();
        settings.extend(open.clone());
        self.listed[*listed].retuned(self.entry, &settings, self.query)
    }
}
