//! The search of `nearmiss tune`: for the fastest backend and parameters within an experiment's
//! requirements.
//!
//! Each backend climbs from its first listed trial through neighbouring parameters. The one whose
//! time is most promising always goes next. A candidate is stopped as soon as it is far slower than
//! the best so far, and a backend is given up once it is out of reach.

mod climb;
mod moves;
mod trying;

use std::path::Path;
use std::time::{Duration, Instant};

use nearmiss_core::Query;
use nearmiss_experiment::{InputError, Plan, Trial};
use serde::Serialize;

use self::climb::Climb;
use self::trying::{Outcome, Trials};
use crate::progress::Progress;
use crate::store::Cache;

/// Times are this unsure on a busy machine, so all within this factor of the best are finalists.
const NEAR: f64 = 1.5;
const MOST_NEAR: usize = 3;
/// Confirming a candidate takes about so many times as long as trying it.
const CONFIRMING: f64 = 4.0;

/// For a build or a pass, where a fifth of the time is less.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

/// A candidate that was tried: a row of `search.csv`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Step {
    /// The backend with the parameters that are not at their default.
    pub label: String,
    /// The backend's name.
    pub backend: String,
    /// All its parameters, as a JSON object.
    pub params: String,
    /// The geometric mean over the scenes, from a few passes. Empty if it was stopped.
    pub mean_us: Option<f64>,
    /// `meets` the requirements, `falls short`, or `stopped`.
    pub outcome: &'static str,
    /// Why it falls short, or was stopped.
    pub reason: String,
    /// What trying it took.
    pub seconds: f64,
}

/// All that a search has tried.
pub struct Search {
    tried: Vec<(Trial, Outcome)>,
    /// Whether it ended before its time was up.
    pub is_exhausted: bool,
    /// The scenes whose samples no seed changes. The search saw only the first half of each.
    pub halved: usize,
}

impl Search {
    /// Searches on the scenes of `plan`, and leaves time to confirm the finalists within `budget`.
    /// `fresh` is the same experiment with the seed for that, whose scenes are put into `cache`.
    pub fn run(
        [plan, fresh]: [&Plan; 2],
        query: Query,
        budget: Duration,
        cache: &Path,
    ) -> Result<Self, InputError> {
        let (start, progress) = (Instant::now(), Progress::of_stages());
        let trials = Trials::new([plan, fresh], query, budget, &Cache(cache.into()), &progress)?;
        // The oracle has yet to answer the fresh scenes.
        let reserved = (start.elapsed() / 2).mul_f64(trials.scale);
        let (prepared, mut climbs) = (Instant::now(), Climb::all(plan, query));
        let mut search = Self { tried: Vec::new(), is_exhausted: false, halved: trials.halved };
        loop {
            let finalists = search.best_of(|_| true);
            let confirming: Duration = finalists.iter().map(|(_, it)| it.took).sum();
            let spent = start.elapsed() + reserved + confirming.mul_f64(CONFIRMING * trials.scale);
            // Even where the scenes take all the time, the search gets two thirds of it, and each
            // backend a try.
            let left = budget
                .saturating_sub(spent)
                .max((budget * 2 / 3).saturating_sub(prepared.elapsed()));
            if left.is_zero() && climbs.iter().all(Climb::is_begun) {
                return Ok(search);
            }
            let leader = finalists.first().map(|(_, it)| it.clone());
            let best = leader.as_ref().map_or(f64::INFINITY, Outcome::time);
            climbs.iter_mut().for_each(|climb| climb.plan_moves(best));
            let next = climbs
                .iter_mut()
                .filter(|it| it.has_moves())
                .min_by(|a, b| a.promise(best).total_cmp(&b.promise(best)));
            let Some(climb) = next else {
                return Ok(Self { is_exhausted: true, ..search });
            };
            climb.step(best, |trial, most_us| {
                progress.quiet_stage(format!(
                    "candidate {}: {}",
                    search.tried.len() + 1,
                    trial.label
                ));
                let outcome = trials.outcome(
                    &trial,
                    most_us,
                    leader.as_ref(),
                    (budget / 5).max(LEAST_PATIENCE),
                );
                search.tried.push((trial, outcome.clone()));
                outcome
            });
        }
    }

    /// In the order in which they were tried.
    pub fn steps(&self) -> Vec<Step> {
        let step = |(trial, outcome): &(Trial, Outcome)| Step {
            label: trial.label.clone(),
            backend: trial.backend.into(),
            params: trial.params(),
            mean_us: outcome.mean_us.filter(|_| outcome.is_whole),
            outcome: match outcome.mean_us.filter(|_| outcome.is_whole) {
                None => "stopped",
                Some(_) if outcome.meets() => "meets",
                Some(_) => "falls short",
            },
            reason: outcome.reason.clone(),
            seconds: outcome.took.as_secs_f64(),
        };
        self.tried.iter().map(step).collect()
    }

    /// The candidates to confirm, leaving out those with these labels.
    pub fn finalists(&self, rejected: &[String]) -> Vec<&Trial> {
        self.best_of(|trial| !rejected.contains(&trial.label))
            .into_iter()
            .map(|(trial, _)| trial)
            .collect()
    }

    /// Of each backend the candidate that came nearest to the requirements, with why it failed
    /// them.
    pub fn nearest_misses(&self) -> Vec<(&str, &str)> {
        let mut ranked = Vec::from_iter(&self.tried);
        ranked.sort_by(|a, b| a.1.excess.total_cmp(&b.1.excess));
        let mut seen = std::collections::HashSet::new();
        ranked.retain(|(trial, outcome)| !outcome.meets() && seen.insert(trial.backend));
        ranked.into_iter().map(|(trial, outcome)| (&*trial.label, &*outcome.reason)).collect()
    }

    /// The fastest that meet the requirements, the fastest of another backend, the plainest of the
    /// best one, since noise may have moved it, and in case those fail on new samples, the fastest
    /// that is exact, or else made no error.
    fn best_of(&self, is_open: impl Fn(&Trial) -> bool) -> Vec<&(Trial, Outcome)> {
        let mut ranked = Vec::from_iter(
            self.tried.iter().filter(|it| it.1.is_whole && it.1.meets() && is_open(&it.0)),
        );
        ranked.sort_by(|a, b| a.1.time().total_cmp(&b.1.time()));
        let Some(&(first, best)) = ranked.first().map(|it| (&it.0, &it.1)).as_ref() else {
            return ranked;
        };
        let rival = ranked
            .iter()
            .position(|it| it.0.backend != first.backend && it.1.time() < 2.0 * NEAR * best.time());
        let safe = ranked
            .iter()
            .position(|it| it.1.is_exact)
            .or(ranked.iter().position(|it| it.1.is_right));
        let own = ranked.iter().enumerate().filter(|(_, it)| it.0.backend == first.backend);
        let plainest = own.min_by_key(|(_, it)| it.0.changed.len()).map(|(rank, _)| rank);
        let is_kept = |&(rank, it): &(usize, &(Trial, Outcome))| {
            rank < MOST_NEAR && it.1.time() <= NEAR * best.time()
                || [rival, safe, plainest].contains(&Some(rank))
        };
        ranked.iter().copied().enumerate().filter(is_kept).map(|(_, it)| it).collect()
    }
}
