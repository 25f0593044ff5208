//! The body of the page: a chapter for each scaling study, and for each scene outside one.

use std::collections::{HashMap, HashSet};

use nearmiss_results::Results;

use super::Drawn;
use super::budgets::Budgets;
use super::names::Names;
use super::parts::{
    BlockSection, Chapter, Drawing, Finding, Line, Mention, Scaling, SceneSection, Trouble, Winner,
};
use super::table::Table;
use crate::analysis::{self, Axis, Block, Sampling, Scene, Study, Trial, Verdict};
use crate::figure::{Figure, Palette};
use crate::{plots, svg, units};

/// A page that sets out more blocks, rows or studies than these is slow to open. The rest get a
/// line of the overview.
const MOST_BLOCKS: usize = 80;
const MOST_ROWS: usize = 1500;
const MOST_STUDIES: usize = 20;
/// Of each data set.
const MOST_OF_A_DATA_SET: usize = 10;
/// Figures are drawn again for a phone until those take so many bytes. Later ones are scaled down.
const MOST_NARROW_BYTES: usize = 600_000;
/// The most lines that a list on the page may have.
pub(super) const MOST_LINES: usize = 500;

/// Builds the chapters, and collects on the way what the rest of the report needs from them.
pub(super) struct Author<'a> {
    pub results: &'a Results,
    pub palette: &'a Palette<'a>,
    pub anchors: Names,
    pub lines: Vec<Line>,
    files: Names,
    /// The anchor of each scene that has been set out.
    places: HashMap<&'a str, String>,
    /// The blocks, and their rows, that have been set out.
    filled: [usize; 2],
    /// The scenes that there was no room for.
    pub left_out: HashSet<&'a str>,
    pub mentions: Vec<Mention<'a>>,
    pub figures: Vec<Drawn>,
    narrow_bytes: usize,
    /// The trials whose worst samples the page links to.
    pub replayed: HashSet<String>,
    pub broken: Vec<Trouble<'a>>,
    pub failed: Vec<Trouble<'a>>,
}

impl<'a> Author<'a> {
    pub(super) fn new(results: &'a Results, palette: &'a Palette<'a>) -> Self {
        let (anchors, files, places, filled, left_out, mentions, figures, broken, failed) =
            Default::default();
        Self {
            results,
            palette,
            anchors,
            lines: Vec::new(),
            files,
            places,
            filled,
            left_out,
            mentions,
            figures,
            narrow_bytes: 0,
            replayed: HashSet::new(),
            broken,
            failed,
        }
    }

    /// The studies lead, and the other scenes follow in the plan's order.
    pub(super) fn chapters(&mut self, scenes: &'a [Scene<'a>]) -> Vec<Chapter<'a>> {
        let mut studies = analysis::studies(scenes);
        studies.truncate(MOST_STUDIES);
        let mut chapters: Vec<_> = studies.iter().map(|study| self.study(study)).collect();
        let studied: HashSet<&str> =
            studies.iter().flat_map(|study| &study.scenes).map(|scene| scene.name).collect();
        let (in_data_sets, alone): (Vec<_>, Vec<_>) = scenes
            .iter()
            .filter(|scene| !studied.contains(scene.name))
            .partition(|scene| self.is_in_data_set(scene));
        let data_sets = analysis::group_by(in_data_sets, |scene| scene.group);
        chapters.extend(data_sets.iter().map(|scenes| self.data_set(scenes)));
        for scene in alone {
            let Some(section) = self.scene(scene) else { continue };
            self.lines.extend(scene.blocks.iter().zip(&section.blocks).map(|(block, section)| {
                Line {
                    anchor: section.anchor.clone(),
                    title: format!("{}, {}", scene.name, block.query),
                    text: analysis::findings::of_block(block),
                    has_table: true,
                }
            }));
            let anchor = self.anchors.claim(&["scene", scene.name]);
            chapters.push(Chapter {
                anchor,
                name: scene.name.into(),
                scaling: None,
                scenes: vec![section],
            });
        }
        chapters
    }

    /// A data set of one file is a scene like any other.
    fn is_in_data_set(&self, scene: &Scene) -> bool {
        self.results.manifest.scenes.len() > 1
            && self.results.manifest.data_sets.iter().any(|it| it == scene.group)
    }

    /// A few of its scenes are set out, those with failures first.
    fn data_set(&mut self, all: &[&'a Scene<'a>]) -> Chapter<'a> {
        let is_troubled = |scene: &Scene| {
            let mut trials = scene.blocks.iter().flat_map(|block| &block.trials);
            trials.any(|it| it.row.guarantee_broken || it.row.status.is_failure())
        };
        let (mut ranked, mut scenes) = (all.to_vec(), Vec::new());
        ranked.sort_by_key(|scene| !is_troubled(scene));
        for (rank, scene) in ranked.into_iter().enumerate() {
            if rank < MOST_OF_A_DATA_SET {
                scenes.extend(self.scene(scene))
            } else {
                self.leave_out(scene)
            }
        }
        let (figures, folded, folded_topic, elsewhere) = Default::default();
        let varied = if all.len() > MOST_OF_A_DATA_SET { "of a few scenes" } else { "scene" };
        Chapter {
            anchor: self.anchors.claim(&["data-set", all[0].group]),
            name: all[0].group.into(),
            scaling: Some(Scaling {
                topic: "Data set",
                varied,
                figures,
                folded,
                folded_topic,
                elsewhere,
            }),
            scenes,
        }
    }

    fn leave_out(&mut self, scene: &'a Scene<'a>) {
        if self.left_out.insert(scene.name) {
            scene.blocks.iter().for_each(|block| self.mention(block));
        }
    }

    fn study(&mut self, study: &Study<'a>) -> Chapter<'a> {
        let (topic, varied) =
            if study.axis == Axis::Density { ("Density", "density") } else { ("Scaling", "size") };
        let [figures, folded] = plots::of_study(study, self.palette).map(|figures| {
            figures.iter().map(|figure| self.drawing([&study.name, topic], figure)).collect()
        });
        let rigid = study
            .scenes
            .iter()
            .flat_map(|scene| &scene.blocks)
            .all(|block| block.sampling == Sampling::Poses);
        let folded_topic = if rigid { "Build time and memory" } else { "Build time" };
        let (mut scenes, mut elsewhere) = (Vec::new(), Vec::new());
        for scene in &study.scenes {
            match self.places.get(scene.name) {
                Some(anchor) => elsewhere.push((scene.name, anchor.clone())),
                None => scenes.extend(self.scene(scene)),
            }
        }
        let anchor = self.anchors.claim(&[topic, &study.name]);
        self.lines.extend(study.by_query().iter().map(|blocks| Line {
            anchor: anchor.clone(),
            title: format!("{}, {}", study.name, blocks[0].1.query),
            text: analysis::growth(study.axis, blocks),
            has_table: false,
        }));
        Chapter {
            anchor,
            name: study.name.clone(),
            scaling: Some(Scaling { topic, varied, figures, folded, folded_topic, elsewhere }),
            scenes,
        }
    }

    /// `None` once the page is full.
    fn scene(&mut self, scene: &'a Scene<'a>) -> Option<SceneSection<'a>> {
        if self.filled[0] >= MOST_BLOCKS || self.filled[1] >= MOST_ROWS {
            self.leave_out(scene);
            return None;
        }
        let record = self.results.manifest.scenes.iter().find(|record| record.name == scene.name);
        let blocks: Vec<_> = scene.blocks.iter().map(|block| self.block(block)).collect();
        self.places.extend(blocks.first().map(|block| (scene.name, block.anchor.clone())));
        let pictures = [
            Vec::from_iter(plots::portrait(scene.name, self.results)),
            plots::trees(scene, self.results, self.palette),
        ];
        let [picture, trees] =
            [("scene", &pictures[0]), ("tree", &pictures[1])].map(|(topic, figures)| {
                figures.iter().map(|figure| self.drawing([scene.name, topic], figure)).collect()
            });
        Some(SceneSection {
            picture,
            trees,
            name: scene.name,
            description: record.map_or("", |record| &record.description),
            troubled: blocks.iter().any(|block| block.finding.broken + block.finding.failed > 0),
            blocks,
        })
    }

    fn mention(&mut self, block: &'a Block<'a>) {
        self.note_troubles(block, "");
        if self.mentions.len() < MOST_LINES {
            self.mentions.push(Mention {
                scene: block.scene,
                query: block.query,
                finding: self.finding(block),
            });
        }
    }

    fn note_troubles(&mut self, block: &'a Block<'a>, anchor: &str) {
        for trial in &block.trials {
            let (scene, query, label, message) =
                (block.scene, block.query, trial.label(), &trial.row.message);
            let trouble =
                |kind| Trouble { anchor: anchor.to_owned(), scene, query, label, kind, message };
            self.broken
                .extend(trial.row.guarantee_broken.then(|| trouble(trial.row.guarantee.clone())));
            self.failed.extend(
                trial.row.status.is_failure().then(|| trouble(trial.row.status.to_string())),
            );
        }
    }

    /// Findings are those of the `whole` block, even where a digest is shown.
    fn block(&mut self, whole: &'a Block<'a>) -> BlockSection<'a> {
        let anchor = self.anchors.claim(&["scene", whole.scene, whole.query]);
        let block = &whole.digest_against(|trial| trial.time_us());
        self.note_troubles(whole, &anchor);
        self.filled = [self.filled[0] + 1, self.filled[1] + block.trials.len()];
        let against = block.trials.iter().map(|trial| trial.row.break_even_against.as_str());
        let baselines =
            analysis::group_by(against.filter(|label| !label.is_empty()), |&label| label);
        let figures = plots::of_block(whole, self.palette);
        let (mut slices, slices_note) = plots::slices(whole, self.results);
        slices.extend(plots::layers(whole, self.results));
        let reference =
            if whole.has_given_truth() { ", truth from the scene’s file" } else { "" };
        let groups = match analysis::turns::groups(whole) {
            0 | 1 => String::new(),
            groups => format!(", timed in {groups} groups with one reference"),
        };
        let table = Table::new(block, self.palette);
        self.replayed.extend(table.replayed());
        BlockSection {
            anchor,
            query: block.query,
            extent: format!(
                "{}, {}{reference}{groups}",
                units::counted(whole.trials.len(), "trial"),
                block.samples()
            ),
            finding: self.finding(whole),
            digest: Some(block.trials.len()).filter(|&shown| shown < whole.trials.len()),
            figures: figures
                .iter()
                .map(|figure| self.drawing([block.scene, block.query], figure))
                .collect(),
            slices: slices
                .iter()
                .map(|figure| self.drawing([block.scene, block.query], figure))
                .collect(),
            slices_note,
            budgets: Budgets::new(whole, self.palette),
            table,
            accuracy: Table::accuracy(block, self.palette).filter(|_| !block.is_simulation()),
            consequences: block.is_simulation().then(|| Table::consequences(block, self.palette)),
            films: super::films::of_block(whole, self.results),
            baselines: baselines.iter().map(|same| same[0]).collect(),
        }
    }

    fn finding(&self, block: &'a Block<'a>) -> Finding<'a> {
        let verdict = Verdict::new(block);
        let winner = |trial: &Trial<'a>| Winner {
            swatch: svg::swatch(self.palette.backend(trial.variant.backend)),
            label: trial.label(),
            time: trial.time_text(),
            parts: [trial.update_us(), trial.query_us()]
                .map(|time| trial.like_its_time(time).unwrap_or(units::MISSING.into())),
        };
        Finding {
            winner: verdict.winner.map(winner),
            margin: verdict.margin(),
            caveat: verdict.caveat(),
            sentence: verdict.sentence(),

            refusals: analysis::refusals(block),
            remarks: analysis::remarks(block),
            culprits: analysis::culprits(block),
            broken: block.trials.iter().filter(|trial| trial.row.guarantee_broken).count(),
            failed: block.trials.iter().filter(|trial| trial.row.status.is_failure()).count(),
        }
    }

    pub(super) fn drawing(&mut self, [subject, topic]: [&str; 2], figure: &Figure) -> Drawing {
        let file = self.files.claim(&[subject, topic, &figure.name]) + ".svg";
        let figure = &self.palette.with_families(figure.clone());
        let svg = svg::draw(figure);
        let narrow = (self.narrow_bytes < MOST_NARROW_BYTES).then(|| svg::draw_narrow(figure));
        self.narrow_bytes += narrow.as_ref().map_or(0, String::len);
        self.figures.push(Drawn { file: file.clone(), svg: svg.clone(), figure: figure.clone() });
        Drawing { file, svg, title: figure.title.clone(), wide: svg::is_wide(figure), narrow }
    }
}
