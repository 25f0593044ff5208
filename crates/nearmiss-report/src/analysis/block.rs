//! The unit of comparison: the trials of one scene and query. Nothing is compared across blocks.

use std::collections::HashMap;

use nearmiss_results::{BandRow, ErrorKind, FrameRow, Manifest, QueryDescription, Times, TrialRow};

use nearmiss_results::significance::Lead;

use super::digest::digest;
use super::{ErrorMeasure, Pooled, Sampling, Seeds, Trial, Variant, group_by};
use crate::units;

#[derive(Debug)]
pub(crate) struct Scene<'a> {
    pub name: &'a str,
    pub group: &'a str,
    /// The swept values, as a JSON object.
    pub params: &'a str,
    /// The triangles of A and of B.
    pub triangles: [usize; 2],
    pub bodies: Option<usize>,
    pub density: Option<f64>,
    pub blocks: Vec<Block<'a>>,
}

#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub scene: &'a str,
    pub query: &'a str,
    pub about: &'a QueryDescription,
    pub sampling: Sampling,
    pub measure: ErrorMeasure,
    /// In the plan's order. Never empty.
    pub trials: Vec<Trial<'a>>,
}

/// The rows of the other tables, by their trial's id.
struct Details<'a> {
    manifest: &'a Manifest,
    times: &'a Times,
    gaps: HashMap<&'a str, Vec<&'a BandRow>>,
    frames: HashMap<&'a str, Vec<&'a FrameRow>>,
    seeds: HashMap<&'a str, &'a Seeds>,
}

pub(super) fn by_trial<T>(rows: &[T], trial: fn(&T) -> &str) -> HashMap<&str, Vec<&T>> {
    group_by(rows, |&row| trial(row)).into_iter().map(|rows| (trial(rows[0]), rows)).collect()
}

pub(crate) fn scenes(results: &Pooled) -> Vec<Scene<'_>> {
    let details = Details {
        manifest: &results.manifest,
        times: &results.times,
        gaps: by_trial(&results.gaps, |row| &row.trial),
        frames: by_trial(&results.frames, |row| &row.trial),
        seeds: results
            .trials
            .iter()
            .filter_map(|(row, seeds)| Some((row.trial.as_str(), seeds.as_ref()?)))
            .collect(),
    };
    let rows = results.trials.iter().map(|(row, _)| row);
    group_by(rows, |&row| &row.scene).into_iter().map(|rows| Scene::new(rows, &details)).collect()
}

impl<'a> Scene<'a> {
    fn new(rows: Vec<&'a TrialRow>, details: &Details<'a>) -> Self {
        let (first, sampling) = (rows[0], Sampling::of(&rows, details.manifest));
        Self {
            name: &first.scene,
            group: &first.scene_group,
            params: &first.scene_params,
            triangles: rows
                .iter()
                .map(|row| [row.triangles_a, row.triangles_b])
                .max()
                .unwrap_or_default(),
            bodies: first.bodies,
            density: first.density.filter(|density| density.is_finite() && *density >= 0.0),
            blocks: group_by(rows, |&row| &row.query)
                .iter()
                .map(|rows| Block::new(rows, sampling, details))
                .collect(),
        }
    }
}

impl<'a> Block<'a> {
    fn new(rows: &[&'a TrialRow], sampling: Sampling, details: &Details<'a>) -> Self {
        let about = details.manifest.query(&rows[0].query);
        let (mut seen, measure) = (HashMap::new(), ErrorMeasure::among(rows, about));
        let trials = rows.iter().map(|&row| {
            let replicate = *seen
                .entry((&row.backend, &row.params, row.threads))
                .and_modify(|n| *n += 1)
                .or_insert(0);
            let variant = Variant {
                backend: &row.backend,
                params: &row.params,
                threads: row.threads,
                replicate,
            };
            let gaps = details.gaps.get(row.trial.as_str()).cloned().unwrap_or_default();
            let frames = details.frames.get(row.trial.as_str()).cloned().unwrap_or_default();
            let seeds = details.seeds.get(row.trial.as_str()).copied();
            Trial {
                row,
                variant,
                about,
                sampling,
                measure,
                seeds,
                gaps,
                frames,
                times: details.times,
            }
        });
        Self {
            scene: &rows[0].scene,
            query: &rows[0].query,
            about,
            sampling,
            measure,
            trials: trials.collect(),
        }
    }

    /// With no more trials than a table, or a figure of their error against this cost, can show.
    pub(crate) fn digest_against(&self, cost: impl Fn(&Trial) -> Option<f64>) -> Self {
        Self { trials: digest(&self.trials, cost).unwrap_or_else(|| self.trials.clone()), ..*self }
    }

    /// The same trials, with another number for their error.
    pub(crate) fn measured_by(&self, measure: ErrorMeasure) -> Self {
        let trials = self.trials.iter().map(|trial| Trial { measure, ..trial.clone() }).collect();
        Self { measure, trials, ..*self }
    }

    /// Whether its trials are runs of a simulation, in which one error leads to others.
    pub(crate) fn is_simulation(&self) -> bool {
        self.about.error == ErrorKind::Event
    }

    /// Whether its answers are lengths or volumes.
    pub(crate) fn has_sizes(&self) -> bool {
        self.about.error == ErrorKind::Size
    }

    /// Whether it was scored against a file, and not by the oracle.
    pub(crate) fn has_given_truth(&self) -> bool {
        self.trials[0].row.reference.as_deref() == Some("file")
    }

    /// Whether its bands are speeds, and not gaps.
    pub(crate) fn has_speeds(&self) -> bool {
        self.about.error == ErrorKind::Time
    }

    /// The trials that have a time, fastest first.
    pub(crate) fn ranked(&self) -> Vec<&Trial<'a>> {
        let mut timed: Vec<_> =
            self.trials.iter().filter_map(|trial| Some((trial.time_us()?, trial))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        timed.into_iter().map(|(_, trial)| trial).collect()
    }

    /// Gives a trial's time over that of `leader`, corrected for comparing all the others with it.
    pub(crate) fn leads(&self, leader: &Trial) -> impl Fn(&Trial) -> Option<Lead> + use<'a> {
        let rivals = Vec::from_iter(self.trials.iter().filter(|it| it.variant != leader.variant));
        let leads = Lead::family(rivals.iter().map(|rival| rival.time_over(leader)));
        let leads: HashMap<_, _> =
            rivals.iter().map(|it| std::ptr::from_ref(it.row)).zip(leads).collect();
        move |trial| *leads.get(&std::ptr::from_ref(trial.row))?
    }

    /// The trials that [`ranked`](Self::ranked) leaves out.
    pub(crate) fn untimed(&self) -> impl Iterator<Item = &Trial<'a>> {
        self.trials.iter().filter(|trial| trial.time_us().is_none())
    }

    /// `100 samples`, or `100 frames`.
    pub(crate) fn samples(&self) -> String {
        units::counted(
            self.trials.iter().map(|trial| trial.row.samples).max().unwrap_or(0),
            self.sampling.sample(),
        )
    }
}
