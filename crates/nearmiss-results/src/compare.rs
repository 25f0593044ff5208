//! Two runs, trial by trial: what became faster or slower, and which answers changed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::statistics::ratio;
use crate::{Results, Status, StoreError, TrialRow, answers_path, read_table};

/// What differs between two runs. Trials are paired by their ids.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The trials that both have, in the old run's order.
    pub pairs: Vec<Pair>,
    /// The trials that the new run lacks, each as its scene, query and label.
    pub only_old: Vec<String>,
    /// Those that the old run lacks.
    pub only_new: Vec<String>,
    /// The ratio above which a trial counts as slower.
    pub max_slowdown: f64,
    /// A phrase for each way in which the new run is worse or not the same. Empty if there is none.
    pub regressions: Vec<String>,
}

/// One trial in both runs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// Its id.
    pub trial: String,
    /// Its scene.
    pub scene: String,
    /// Its query.
    pub query: String,
    /// Its label in the new run.
    pub label: String,
    /// How it ended in the old run and in the new.
    pub status: [Status; 2],
    /// Why it did not end well in the new run.
    pub message: String,
    /// Whether it breaks its guarantee in the new run, and did not in the old.
    pub newly_broken: bool,
    /// Whether the scene had the same geometry. If not, neither times nor answers are compared.
    pub same_scene: bool,
    /// Whether the processors were alike, and any graphics adapters. If not, times are not
    /// compared.
    pub same_processor: bool,
    /// The old and the new parameters, if a default has changed.
    pub params: Option<[String; 2]>,
    /// `mean_us` in each.
    pub mean_us: [Option<f64>; 2],
    /// The new time over the old.
    pub ratio: Option<f64>,
    /// Its 95% interval. It takes four repeats in each run. Without `repeats.csv` it follows from
    /// the runs' own intervals.
    pub interval: Option<(f64, f64)>,
    /// Whether the answers depend on the clock, so that changes are to be expected.
    pub reads_the_clock: bool,
    /// Every sample whose answer differs.
    pub changes: Vec<Change>,
    /// If a run has no `answers` folder, what stands in for them: the wrong samples, false
    /// positives and false negatives of the old run and of the new.
    pub error_counts: Option<[[Option<u64>; 3]; 2]>,
}

/// One answer that differs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The sample.
    pub index: usize,
    /// The old and the new answer. A set's is its size and its digest.
    pub answer: [String; 2],
    /// Whether each was right. If both were, they differ by rounding.
    pub correct: [bool; 2],
}

/// The columns of a file of answers that are compared.
#[derive(Deserialize)]
struct AnswerRow {
    answer: String,
    correct: u8,
    digest: Option<String>,
}

struct Side<'a> {
    folder: &'a Path,
    results: &'a Results,
    scenes: HashMap<&'a str, &'a str>,
    times: HashMap<&'a str, Vec<f64>>,
    /// A published run may be only its manifest and its summary.
    has_answers: bool,
}

impl<'a> Side<'a> {
    fn new(folder: &'a Path, results: &'a Results) -> Self {
        let mut times: HashMap<&str, Vec<f64>> = HashMap::new();
        results
            .repeats
            .iter()
            .for_each(|row| times.entry(&row.trial).or_default().push(row.mean_us));
        let scenes =
            results.manifest.scenes.iter().map(|scene| (&*scene.name, &*scene.blake3)).collect();
        Self { folder, results, scenes, times, has_answers: folder.join("answers").is_dir() }
    }

    fn processor(&self, row: &TrialRow) -> String {
        row.processor.clone().unwrap_or_else(|| self.results.manifest.machine.kind())
    }

    fn answers(&self, row: &TrialRow) -> Result<Vec<AnswerRow>, StoreError> {
        let path = answers_path(self.folder, &row.trial);
        let answers: Vec<AnswerRow> = read_table(&path)?;
        if answers.len() != row.samples {
            let (found, samples) = (answers.len(), row.samples);
            return Err(StoreError::new(
                &path,
                format!("has {found} answers for {samples} samples; restore the file"),
            ));
        }
        Ok(answers)
    }

    fn lacking_in(&self, other: &Self) -> Vec<String> {
        let theirs: HashSet<&str> = other.results.trials.iter().map(|row| &*row.trial).collect();
        let lacking = self.results.trials.iter().filter(|row| !theirs.contains(&*row.trial));
        lacking.map(|row| format!("{}, {}: {}", row.scene, row.query, row.label)).collect()
    }
}

impl Comparison {
    /// Compares the runs in two folders.
    pub fn new(old: &Path, new: &Path, max_slowdown: f64) -> Result<Self, StoreError> {
        let results = [Results::load(old)?, Results::load(new)?];
        let sides = [Side::new(old, &results[0]), Side::new(new, &results[1])];
        let rows: HashMap<&str, &TrialRow> =
            results[1].trials.iter().map(|row| (&*row.trial, row)).collect();
        let both = results[0].trials.iter().filter_map(|row| Some([row, rows.get(&*row.trial)?]));
        let pairs: Vec<Pair> = both.map(|rows| pair(&sides, rows)).collect::<Result<_, _>>()?;
        if pairs.is_empty() {
            let cure = "compare runs with the same scene names, queries, backends and seed";
            return Err(StoreError::new(
                new,
                format!("has no trial in common with {}; {cure}", old.display()),
            ));
        }
        let (only_old, only_new) = (sides[0].lacking_in(&sides[1]), sides[1].lacking_in(&sides[0]));
        let count = |test: &dyn Fn(&Pair) -> bool| pairs.iter().filter(|pair| test(pair)).count();
        let faults = [
            (count(&|pair| !pair.reads_the_clock && pair.has_changed()), "changed answers"),
            (count(&|pair| pair.newly_broken), "newly broken guarantees"),
            (count(&|pair| pair.is_newly_without_result()), "no result any more"),
            (count(&|pair| pair.is_slower_than(max_slowdown)), "slower"),
            (count(&|pair| !pair.same_scene), "another scene of the same name"),
            (only_old.len(), "missing"),
        ];
        let phrase = |(count, fault)| {
            format!("{fault} ({count} trial{})", if count == 1 { "" } else { "s" })
        };
        let regressions = faults.into_iter().filter(|&(count, _)| count > 0).map(phrase).collect();
        Ok(Self { pairs, only_old, only_new, max_slowdown, regressions })
    }
}

impl Pair {
    pub(crate) fn has_changed(&self) -> bool {
        !self.changes.iter().all(Change::is_rounding)
            || self.error_counts.is_some_and(|[old, new]| old != new)
    }

    pub(crate) fn is_newly_without_result(&self) -> bool {
        let [old, new] = self.status;
        old == Status::Ok && new != Status::Ok || new.is_failure() && !old.is_failure()
    }

    /// Whether its whole interval lies above a ratio.
    pub fn is_slower_than(&self, ratio: f64) -> bool {
        self.interval.is_some_and(|(low, _)| low > ratio)
    }
}

fn pair(
    [old, new]: &[Side; 2],
    rows @ [before, after]: [&TrialRow; 2],
) -> Result<Pair, StoreError> {
    let same_scene = old.scenes.get(&*before.scene) == new.scenes.get(&*after.scene);
    let same_processor =
        old.processor(before) == new.processor(after) && before.adapter == after.adapter;
    let comparable = same_scene && rows.iter().all(|row| row.status == Status::Ok);
    let times = old.times.get(&*before.trial).zip(new.times.get(&*after.trial));
    let speed =
        times.map_or_else(|| ratio_of_summaries(before, after), |(old, new)| ratio(old, new));
    let speed = speed.filter(|_| comparable && same_processor);
    let has_answers = old.has_answers && new.has_answers;
    let errors = |row: &TrialRow| [row.wrong_samples, row.false_positives, row.false_negatives];
    Ok(Pair {
        trial: after.trial.clone(),
        scene: after.scene.clone(),
        query: after.query.clone(),
        label: after.label.clone(),
        status: rows.map(|row| row.status),
        message: after.message.clone(),
        newly_broken: after.guarantee_broken && !before.guarantee_broken,
        same_scene,
        same_processor,
        params: (before.params != after.params).then(|| rows.map(|row| row.params.clone())),
        mean_us: rows.map(|row| row.mean_us),
        ratio: speed.map(|(ratio, _)| ratio),
        interval: speed.and_then(|(_, interval)| interval),
        reads_the_clock: rows.iter().any(|row| row.reads_the_clock == Some(true)),
        error_counts: (comparable && !has_answers).then(|| rows.map(errors)),
        changes: if comparable && has_answers {
            changes(old.answers(before)?, new.answers(after)?)
        } else {
            Vec::new()
        },
    })
}

/// The interval spans every ratio that the two intervals allow.
fn ratio_of_summaries(old: &TrialRow, new: &TrialRow) -> Option<(f64, Option<(f64, f64)>)> {
    let interval =
        || Some((new.mean_us_low? / old.mean_us_high?, new.mean_us_high? / old.mean_us_low?));
    Some((new.mean_us? / old.mean_us?, interval())).filter(|(ratio, _)| ratio.is_finite())
}

fn changes(old: Vec<AnswerRow>, new: Vec<AnswerRow>) -> Vec<Change> {
    let spelled = |row: &AnswerRow| match &row.digest {
        Some(digest) => format!("{} [{digest}]", row.answer),
        None => row.answer.clone(),
    };
    let change = |(index, (old, new)): (usize, (&AnswerRow, &AnswerRow))| {
        let (answer, correct) = ([old, new].map(spelled), [old, new].map(|row| row.correct == 1));
        (answer[0] != answer[1] || correct[0] != correct[1]).then_some(Change {
            index,
            answer,
            correct,
        })
    };
    old.iter().zip(&new).enumerate().filter_map(change).collect()
}

impl Change {
    /// Whether two right lengths differ in their last digits. Two right answers of another kind
    /// differ only if the oracle has changed, which is news.
    pub fn is_rounding(&self) -> bool {
        let lengths = self.answer.each_ref().map(|answer| answer.parse::<f64>().ok());
        self.correct == [true; 2]
            && matches!(lengths, [Some(old), Some(new)] if old.fract() != 0.0 || new.fract() != 0.0)
    }
}
