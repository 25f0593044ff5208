//! The body of the page: a chapter for each scaling study, and for each scene outside one.

use std::collections::HashMap;

use nearmiss_lab::results::Results;
use serde::Serialize;

use super::budgets::Budgets;
use super::names::Names;
use super::table::Table;
use crate::analysis::{self, Axis, Block, Sampling, Scene, Study, Trial, Verdict};
use crate::figure::{Figure, Palette};
use crate::{plots, svg, units};

#[derive(Serialize)]
pub(super) struct Chapter<'a> {
    anchor: String,
    name: String,
    /// For a study. A lone scene has none.
    scaling: Option<Scaling<'a>>,
    scenes: Vec<SceneSection<'a>>,
}

#[derive(Serialize)]
struct Scaling<'a> {
    /// What its heading opens with.
    topic: &'static str,
    /// What tells its scenes apart.
    varied: &'static str,
    figures: Vec<Drawing>,
    /// The builds of the queries after the first. They seldom differ from it, so the page folds them.
    folded: Vec<Drawing>,
    /// What the folded figures show.
    folded_topic: &'static str,
    /// The name and the anchor of each of its scenes that an earlier study has set out.
    elsewhere: Vec<(&'a str, String)>,
}

#[derive(Serialize)]
struct SceneSection<'a> {
    name: &'a str,
    description: &'a str,
    /// Whether a trial failed or broke its guarantee.
    troubled: bool,
    blocks: Vec<BlockSection<'a>>,
}

#[derive(Serialize)]
struct BlockSection<'a> {
    anchor: String,
    query: &'a str,
    extent: String,
    finding: Finding<'a>,
    figures: Vec<Drawing>,
    slices: Vec<Drawing>,
    /// Says that some fields have no slice.
    slices_note: Option<String>,
    budgets: Option<Budgets<'a>>,
    table: Table,
    accuracy: Option<Table>,
    /// The trials against which the break-even counts are taken.
    baselines: Vec<&'a str>,
}

#[derive(Serialize)]
struct Finding<'a> {
    winner: Option<Winner<'a>>,
    margin: String,
    caveat: Option<String>,
    sentence: String,
    refusals: Vec<String>,
    containment: Option<String>,
    broken: usize,
    failed: usize,
}

#[derive(Serialize)]
struct Winner<'a> {
    swatch: String,
    label: &'a str,
    time: String,
    /// Its update and its query.
    parts: [String; 2],
}

#[derive(Serialize)]
struct Drawing {
    file: String,
    svg: String,
    wide: bool,
}

/// A trial for the alerts at the top of the page.
#[derive(Serialize)]
pub(super) struct Trouble<'a> {
    anchor: String,
    scene: &'a str,
    query: &'a str,
    label: &'a str,
    /// The guarantee that was broken, or the status of the failure.
    kind: String,
    message: &'a str,
}

/// Builds the chapters, and collects on the way what the rest of the report needs from them.
pub(super) struct Author<'a> {
    results: &'a Results,
    palette: &'a Palette<'a>,
    anchors: Names,
    files: Names,
    /// The anchor of each scene that has been set out.
    places: HashMap<&'a str, String>,
    /// Each figure's file name and content.
    pub figures: Vec<(String, String)>,
    pub broken: Vec<Trouble<'a>>,
    pub failed: Vec<Trouble<'a>>,
}

impl<'a> Author<'a> {
    pub(super) fn new(results: &'a Results, palette: &'a Palette<'a>) -> Self {
        let (anchors, files, places, figures, broken, failed) = Default::default();
        Self { results, palette, anchors, files, places, figures, broken, failed }
    }

    /// The studies lead, and the other scenes follow in the plan's order.
    pub(super) fn chapters(&mut self, scenes: &'a [Scene<'a>]) -> Vec<Chapter<'a>> {
        let studies = analysis::studies(scenes);
        let mut chapters: Vec<_> = studies.iter().map(|study| self.study(study)).collect();
        let in_study = |scene: &Scene| studies.iter().flat_map(|study| &study.scenes).any(|s| s.name == scene.name);
        for scene in scenes.iter().filter(|scene| !in_study(scene)) {
            let anchor = self.anchors.claim(&["scene", scene.name]);
            chapters.push(Chapter { anchor, name: scene.name.into(), scaling: None, scenes: vec![self.scene(scene)] });
        }
        chapters
    }

    fn study(&mut self, study: &Study<'a>) -> Chapter<'a> {
        let (topic, varied) = if study.axis == Axis::Density { ("Density", "density") } else { ("Scaling", "size") };
        let [figures, folded] = plots::of_study(study, self.palette)
            .map(|figures| figures.iter().map(|figure| self.drawing([&study.name, topic], figure)).collect());
        let rigid = study.scenes.iter().flat_map(|scene| &scene.blocks).all(|block| block.sampling == Sampling::Poses);
        let folded_topic = if rigid { "Build time and memory" } else { "Build time" };
        let (mut scenes, mut elsewhere) = (Vec::new(), Vec::new());
        for scene in &study.scenes {
            match self.places.get(scene.name) {
                Some(anchor) => elsewhere.push((scene.name, anchor.clone())),
                None => scenes.push(self.scene(scene)),
            }
        }
        Chapter {
            anchor: self.anchors.claim(&[topic, &study.name]),
            name: study.name.clone(),
            scaling: Some(Scaling { topic, varied, figures, folded, folded_topic, elsewhere }),
            scenes,
        }
    }

    fn scene(&mut self, scene: &'a Scene<'a>) -> SceneSection<'a> {
        let record = self.results.manifest.scenes.iter().find(|record| record.name == scene.name);
        let blocks: Vec<_> = scene.blocks.iter().map(|block| self.block(block)).collect();
        self.places.extend(blocks.first().map(|block| (scene.name, block.anchor.clone())));
        SceneSection {
            name: scene.name,
            description: record.map_or("", |record| &record.description),
            troubled: blocks.iter().any(|block| block.finding.broken + block.finding.failed > 0),
            blocks,
        }
    }

    fn block(&mut self, block: &'a Block<'a>) -> BlockSection<'a> {
        let anchor = self.anchors.claim(&["scene", block.scene, block.query]);
        for trial in &block.trials {
            let (scene, query, label, message) = (block.scene, block.query, trial.label(), &trial.row.message);
            let trouble = |kind| Trouble { anchor: anchor.clone(), scene, query, label, kind, message };
            self.broken.extend(trial.row.guarantee_broken.then(|| trouble(trial.row.guarantee.clone())));
            self.failed.extend(trial.row.status.is_failure().then(|| trouble(trial.row.status.to_string())));
        }
        let against = block.trials.iter().map(|trial| trial.row.break_even_against.as_str());
        let baselines = analysis::group_by(against.filter(|label| !label.is_empty()), |&label| label);
        let figures = plots::of_block(block, self.palette);
        let (slices, slices_note) = plots::slices(block, self.results);
        BlockSection {
            anchor,
            query: block.query,
            extent: format!("{}, {}", units::counted(block.trials.len(), "trial"), block.samples()),
            finding: self.finding(block),
            figures: figures.iter().map(|figure| self.drawing([block.scene, block.query], figure)).collect(),
            slices: slices.iter().map(|figure| self.drawing([block.scene, block.query], figure)).collect(),
            slices_note,
            budgets: Budgets::new(block, self.palette),
            table: Table::new(block, self.palette),
            accuracy: Table::accuracy(block, self.palette),
            baselines: baselines.iter().map(|same| same[0]).collect(),
        }
    }

    fn finding(&self, block: &'a Block<'a>) -> Finding<'a> {
        let verdict = Verdict::new(block);
        let winner = |trial: &Trial<'a>| Winner {
            swatch: svg::swatch(self.palette.backend(trial.variant.backend)),
            label: trial.label(),
            time: units::or_missing(trial.time_us(), units::microseconds),
            parts: [trial.update_us(), trial.query_us()].map(|time| units::or_missing(time, units::microseconds)),
        };
        Finding {
            winner: verdict.winner.map(winner),
            margin: verdict.margin(),
            caveat: verdict.caveat(),
            sentence: verdict.sentence(),
            refusals: analysis::refusals(block),
            containment: analysis::containment(block),
            broken: block.trials.iter().filter(|trial| trial.row.guarantee_broken).count(),
            failed: block.trials.iter().filter(|trial| trial.row.status.is_failure()).count(),
        }
    }

    fn drawing(&mut self, [subject, topic]: [&str; 2], figure: &Figure) -> Drawing {
        let file = self.files.claim(&[subject, topic, &figure.name]) + ".svg";
        let svg = svg::draw(figure);
        self.figures.push((file.clone(), svg.clone()));
        Drawing { file, svg, wide: svg::is_wide(figure) }
    }
}
