//! The trials of a query over all its scenes, and `overall.csv`.

use std::collections::HashMap;

use serde::Serialize;

use crate::significance::{Lead, Ratio};
use crate::times::mean_of;
use crate::{Status, TrialRow};

/// One query, on all the scenes where some trial was tried.
pub struct Contest<'a> {
    /// Its name.
    pub query: &'a str,
    /// Those of the scenes.
    pub scenes: Vec<&'a str>,
    /// Those that answered most scenes come first, among such those without error, and then the
    /// fastest. The first is the reference, which all times are set against.
    pub choices: Vec<Choice<'a>>,
}

/// A backend with its parameters and threads.
pub struct Choice<'a> {
    /// One of its trials.
    pub first: &'a TrialRow,
    /// For each scene, a row for each seed.
    pub rows: Vec<Vec<&'a TrialRow>>,
}

/// A row of `overall.csv`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct OverallRow {
    /// The query.
    pub query: String,
    /// The backend's name.
    pub backend: String,
    /// Its parameters as a JSON object.
    pub params: String,
    /// The threads.
    pub threads: usize,
    /// Its label.
    pub label: String,
    /// The scenes that it answered.
    pub scenes: usize,
    /// Those on which it crashed, or ran out of time or memory.
    pub failed_scenes: usize,
    /// Those that it refused, or was not run on.
    pub skipped_scenes: usize,
    /// The geometric mean of its time over the reference's, on the scenes that both answered.
    pub relative_time: Option<f64>,
    /// The lower end of its 95% interval, which takes the scenes for a sample of such scenes.
    pub relative_time_low: Option<f64>,
    /// The upper end.
    pub relative_time_high: Option<f64>,
    /// Against a ratio of 1, corrected for the other rows of the query.
    pub p_value: Option<f64>,
    /// The label of the reference.
    pub reference: String,
    /// The scenes on which it was the fastest without error, or where all erred, of all.
    pub fastest_scenes: usize,
    /// The scenes on which it gave a wrong answer.
    pub wrong_scenes: usize,
    /// The mean of that column over the scenes that it answered.
    pub scaled_error: Option<f64>,
    /// As `relative_time`, for the build.
    pub relative_build: Option<f64>,
    /// And for memory.
    pub relative_memory: Option<f64>,
}

impl<'a> Choice<'a> {
    /// The mean of a column over its seeds on a scene, if each has a result.
    pub fn mean(&self, scene: usize, column: fn(&TrialRow) -> Option<f64>) -> Option<f64> {
        let rows = &self.rows[scene];
        mean_of(rows, column).filter(|_| rows.iter().all(|row| row.status == Status::Ok))
    }

    /// That of `mean_us`.
    pub fn time(&self, scene: usize) -> Option<f64> {
        self.mean(scene, |row| row.mean_us)
    }

    /// Its label, without a seed.
    pub fn label(&self) -> String {
        self.first.label_without_seed()
    }

    /// The scenes on which some row is of a kind.
    pub fn count(&self, is_meant: impl Fn(&TrialRow) -> bool) -> usize {
        self.rows.iter().filter(|rows| rows.iter().any(|row| is_meant(row))).count()
    }

    fn times(&self) -> impl Iterator<Item = f64> {
        (0..self.rows.len()).filter_map(|scene| self.time(scene))
    }

    fn wrong_scenes(&self) -> usize {
        self.count(TrialRow::errs)
    }

    /// A column over that of another, on the scenes where both were timed on one scale.
    pub fn over(&self, other: &Self, column: fn(&TrialRow) -> Option<f64>) -> Option<Ratio> {
        let scale = |row: &'a TrialRow| (&row.processor, &row.timing_reference);
        Ratio::geometric((0..self.rows.len()).filter_map(|scene| {
            let ratio = self.mean(scene, column)? / other.mean(scene, column)?;
            (scale(self.rows[scene][0]) == scale(other.rows[scene][0])).then_some(ratio)
        }))
    }
}

impl<'a> Contest<'a> {
    /// One for each query that some trial has answered or failed on.
    pub fn all(trials: &'a [TrialRow]) -> Vec<Self> {
        let mut queries: Vec<&str> = Vec::new();
        for row in trials {
            queries.extend((!queries.contains(&&*row.query)).then_some(&*row.query));
        }
        queries.into_iter().filter_map(|query| Self::new(query, trials)).collect()
    }

    fn new(query: &'a str, trials: &'a [TrialRow]) -> Option<Self> {
        let own = || trials.iter().filter(|row| row.query == query);
        let (mut scenes, mut choices) = (Vec::new(), Vec::new());
        let (mut scene_places, mut choice_places) = (HashMap::new(), HashMap::new());
        // A backend that never answers the query has no guarantee for it, and a scene without a
        // truth no reference.
        let is_tried =
            |row: &&TrialRow| row.status != Status::Unsupported || !row.guarantee.is_empty();
        for row in own()
            .filter(is_tried)
            .filter(|row| row.status != Status::Unsupported || row.reference.is_some())
        {
            scene_places.entry(&row.scene).or_insert_with(|| {
                scenes.push(&*row.scene);
                scenes.len() - 1
            });
        }
        for row in own().filter(is_tried) {
            let Some(&scene) = scene_places.get(&row.scene) else { continue };
            let key = (&row.backend, &row.params, row.threads);
            let place = *choice_places.entry(key).or_insert_with(|| {
                choices.push(Choice { first: row, rows: vec![Vec::new(); scenes.len()] });
                choices.len() - 1
            });
            choices[place].rows[scene].push(row);
        }
        let fitness = |choice: &Choice| {
            let time = Ratio::geometric(choice.times()).map_or(f64::INFINITY, |it| it.value);
            (scenes.len() - choice.times().count(), choice.wrong_scenes() > 0, time.to_bits())
        };
        let reference = (0..choices.len()).min_by_key(|&place| fitness(&choices[place]))?;
        let rank = |(place, choice): (usize, &Choice<'a>)| {
            let time = choice.over(&choices[reference], |row| row.mean_us);
            let (unanswered, errs, _) = fitness(choice);
            (
                place != reference,
                unanswered,
                errs,
                time.map_or(f64::INFINITY, |it| it.value).to_bits(),
            )
        };
        let ranks: Vec<_> = choices.iter().enumerate().map(rank).collect();
        let mut ranked: Vec<_> = ranks.into_iter().zip(choices).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        Some(Self { query, scenes, choices: ranked.into_iter().map(|it| it.1).collect() })
    }

    /// For each choice, its time on each scene over the least. A trial with a wrong answer has
    /// none, unless all on that scene have one.
    pub fn over_the_best(&self) -> Vec<Vec<Option<f64>>> {
        let mut all = vec![Vec::new(); self.choices.len()];
        for scene in 0..self.scenes.len() {
            let errs = |choice: &Choice| choice.rows[scene].iter().any(|row| row.errs());
            let all_err = self.choices.iter().all(|it| errs(it) || it.time(scene).is_none());
            let time = |choice: &Choice| choice.time(scene).filter(|_| all_err || !errs(choice));
            let best = self.choices.iter().filter_map(time).fold(f64::INFINITY, f64::min);
            let ratios =
                self.choices.iter().map(|it| Some(time(it)? / best).filter(|it| it.is_finite()));
            all.iter_mut().zip(ratios).for_each(|(own, ratio)| own.push(ratio));
        }
        all
    }

    /// Each choice's time over the reference's. That itself has none.
    pub fn leads(&self) -> Vec<Option<Lead>> {
        Lead::family(self.choices.iter().enumerate().map(|(place, choice)| {
            choice.over(&self.choices[0], |row| row.mean_us).filter(|_| place > 0)
        }))
    }

    /// A row for each choice.
    pub fn rows(&self) -> Vec<OverallRow> {
        let reference = &self.choices[0];
        let row = |((choice, lead), best): ((&Choice<'a>, Option<Lead>), Vec<Option<f64>>)| {
            let (scenes, failed_scenes) =
                (choice.times().count(), choice.count(|row| row.status.is_failure()));
            let time = choice.over(reference, |row| row.mean_us);
            let (relative_time_low, relative_time_high) = time.and_then(|it| it.interval()).unzip();
            let errors: Vec<f64> = (0..best.len())
                .filter_map(|scene| choice.mean(scene, |row| row.scaled_error))
                .collect();
            OverallRow {
                query: self.query.into(),
                backend: choice.first.backend.clone(),
                params: choice.first.params.clone(),
                threads: choice.first.threads,
                label: choice.label(),
                scenes,
                failed_scenes,
                skipped_scenes: best.len() - scenes - failed_scenes,
                relative_time: time.map(|it| it.value),
                relative_time_low,
                relative_time_high,
                p_value: lead.and_then(|it| it.p_value),
                reference: reference.label(),
                fastest_scenes: best.iter().filter(|&&it| it == Some(1.0)).count(),
                wrong_scenes: choice.wrong_scenes(),
                scaled_error: (!errors.is_empty())
                    .then(|| errors.iter().sum::<f64>() / errors.len() as f64),
                relative_build: choice.over(reference, |row| row.build_ms).map(|it| it.value),
                relative_memory: choice
                    .over(reference, |row| row.memory_bytes.map(|bytes| bytes as f64))
                    .map(|it| it.value),
            }
        };
        self.choices.iter().zip(self.leads()).zip(self.over_the_best()).map(row).collect()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// A time of 0 stands for a timeout.
    pub(crate) fn rows(times: &[(&str, [f64; 2])]) -> Vec<TrialRow> {
        let row = |scene: usize, &(backend, times): &(&str, [f64; 2])| TrialRow {
            scene: scene.to_string(),
            backend: backend.into(),
            label: backend.into(),
            status: if times[scene] > 0.0 { Status::Ok } else { Status::Timeout },
            mean_us: Some(times[scene]).filter(|&time| time > 0.0),
            ..TrialRow::default()
        };
        (0..2).flat_map(|scene| times.iter().map(move |own| row(scene, own))).collect()
    }

    #[test]
    fn a_backend_that_fails_on_the_hard_scene_ranks_below_all_that_finish() {
        let trials =
            rows(&[("quitter", [0.5, 0.0]), ("slow", [2.0, 800.0]), ("fast", [1.0, 100.0])]);
        let overall = Contest::all(&trials)[0].rows();
        let shown = |row: &OverallRow| {
            format!(
                "{} {:.2} {} {}",
                row.label,
                row.relative_time.unwrap(),
                row.failed_scenes,
                row.fastest_scenes
            )
        };
        assert_eq!(
            Vec::from_iter(overall.iter().map(shown)),
            ["fast 1.00 0 1", "slow 4.00 0 0", "quitter 0.50 1 1"]
        );
    }
}
