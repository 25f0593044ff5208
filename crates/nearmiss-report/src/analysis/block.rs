//! The unit of comparison: the trials of one scene and query. Nothing is compared across blocks.

use std::collections::HashMap;

use nearmiss_lab::results::{GapRow, Results, TrialRow};

use super::{Trial, Variant, group_by};

#[derive(Debug)]
pub(crate) struct Scene<'a> {
    pub name: &'a str,
    pub group: &'a str,
    /// The swept values, as a JSON object.
    pub params: &'a str,
    /// The triangles of A and of B.
    pub triangles: [usize; 2],
    pub blocks: Vec<Block<'a>>,
}

#[derive(Debug)]
pub(crate) struct Block<'a> {
    pub scene: &'a str,
    pub query: &'a str,
    /// In the plan's order. Never empty.
    pub trials: Vec<Trial<'a>>,
}

pub(crate) fn scenes(results: &Results) -> Vec<Scene<'_>> {
    let gaps = group_by(&results.gaps, |&gap| &gap.trial);
    let gaps: HashMap<&str, _> = gaps.into_iter().map(|rows| (rows[0].trial.as_str(), rows)).collect();
    group_by(&results.trials, |&row| &row.scene).into_iter().map(|rows| Scene::new(rows, &gaps)).collect()
}

impl<'a> Scene<'a> {
    fn new(rows: Vec<&'a TrialRow>, gaps: &HashMap<&str, Vec<&'a GapRow>>) -> Self {
        let first = rows[0];
        Self {
            name: &first.scene,
            group: &first.scene_group,
            params: &first.scene_params,
            triangles: rows.iter().map(|row| [row.triangles_a, row.triangles_b]).max().unwrap_or_default(),
            blocks: group_by(rows, |&row| &row.query).iter().map(|rows| Block::new(rows, gaps)).collect(),
        }
    }
}

impl<'a> Block<'a> {
    fn new(rows: &[&'a TrialRow], gaps: &HashMap<&str, Vec<&'a GapRow>>) -> Self {
        let mut seen = HashMap::new();
        let trials = rows.iter().map(|&row| {
            let replicate = *seen.entry((&row.backend, &row.params, row.threads)).and_modify(|n| *n += 1).or_insert(0);
            let variant = Variant { backend: &row.backend, params: &row.params, threads: row.threads, replicate };
            Trial { row, variant, gaps: gaps.get(row.trial.as_str()).cloned().unwrap_or_default() }
        });
        Self { scene: &rows[0].scene, query: &rows[0].query, trials: trials.collect() }
    }

    /// The trials that have a time, fastest first.
    pub(crate) fn ranked(&self) -> Vec<&Trial<'a>> {
        let mut timed: Vec<_> = self.trials.iter().filter_map(|trial| Some((trial.time_us()?, trial))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        timed.into_iter().map(|(_, trial)| trial).collect()
    }

    /// The trials that [`ranked`](Self::ranked) leaves out.
    pub(crate) fn untimed(&self) -> impl Iterator<Item = &Trial<'a>> {
        self.trials.iter().filter(|trial| trial.time_us().is_none())
    }

    pub(crate) fn samples(&self) -> usize {
        self.trials.iter().map(|trial| trial.row.samples).max().unwrap_or(0)
    }

    pub(crate) fn answers_a_length(&self) -> bool {
        self.trials[0].answers_a_length()
    }
}
