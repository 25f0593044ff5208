//! The report in words: as a page, as Markdown and as LaTeX.

mod budgets;
mod cell;
mod failures;
mod films;
mod names;
pub(crate) mod overall;
mod parts;
mod requests;
mod scores;
mod sections;
mod table;
mod templates;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use minijinja::context;
use minijinja::value::Serde;
use nearmiss_results::{BackendRecord, Manifest, QueryDescription, Results, Samples};
use serde::Serialize;

use crate::analysis::{self, Block, Pooled, Sampling, Scene};
use crate::citation::{Reference, references};
use crate::figure::{Figure, Palette};
use crate::{svg, units};
use parts::{Chapter, Drawing, Line, Mention, Trouble};
pub(crate) use requests::Judged;
use sections::{Author, MOST_LINES};
use templates::render;

/// A report that is ready to be written.
pub(crate) struct Report {
    pub html: String,
    pub markdown: String,
    pub figures: Vec<Drawn>,
    /// Each file's path within the paper's folder, and its text.
    pub latex: Vec<(String, String)>,
}

pub(crate) struct Drawn {
    pub file: String,
    pub svg: String,
    pub figure: Figure,
}

#[derive(Serialize)]
struct Page<'a> {
    manifest: &'a Manifest,
    /// The run's, as a shell takes it.
    folder: String,
    findings: Vec<String>,
    lines: Vec<Line>,
    requirements: String,
    decisions: Vec<analysis::decision::Decided>,
    overall: Vec<overall::Overall>,
    claims: Vec<Judged>,
    own_figures: (Vec<Drawing>, Vec<String>),
    extent: String,
    has: Kinds,
    /// Those that were asked.
    queries: Vec<&'a QueryDescription>,
    warnings: Vec<(&'static str, String)>,
    broken: Vec<Trouble<'a>>,
    failed: Vec<Trouble<'a>>,
    chapters: Vec<Chapter<'a>>,
    mentions: Vec<Mention<'a>>,
    /// How many scenes have no section.
    left_out: usize,
    most_lines: usize,
    passes: Option<String>,
    /// What was done about drift.
    turns: String,
    backends: Vec<Backend<'a>>,
    experiment: String,
    /// For the 3D view, if any count of errors opens it.
    failures: Option<String>,
}

/// The kinds of scene in the run. The page explains no others.
#[derive(Serialize)]
struct Kinds {
    poses: bool,
    frames: bool,
    triangles: bool,
    images: bool,
    lengths: bool,
    seeds: bool,
    motions: bool,
    films: bool,
    given_truth: bool,
    counted_memory: bool,
}

impl Kinds {
    fn among(scenes: &[Scene], results: &Results) -> Self {
        let any =
            |test: fn(&Block) -> bool| scenes.iter().flat_map(|scene| &scene.blocks).any(test);
        Self {
            poses: scenes.is_empty() || any(|block| block.sampling == Sampling::Poses),
            frames: any(|block| block.sampling == Sampling::Frames),
            triangles: any(|block| !block.about.boxes_only),
            images: !results.pictures.is_empty(),
            lengths: any(|block| block.has_sizes()),
            films: !results.films.is_empty(),
            motions: any(|block| block.has_speeds()),
            counted_memory: results.trials.iter().any(|row| row.memory_counted == Some(true)),
            given_truth: any(|block| block.has_given_truth()),
            seeds: any(|block| block.trials.iter().any(|trial| trial.seeds.is_some())),
        }
    }
}

#[derive(Serialize)]
struct Backend<'a> {
    swatch: String,
    record: &'a BackendRecord,
    references: Vec<Reference>,
}

/// `folder` is where the run is, for the commands that the page shows.
pub(crate) fn compose(results: &Results, folder: &Path) -> Report {
    let (warnings, results) = (analysis::run_warnings(results), &*analysis::comparable(results));
    let manifest = &results.manifest;
    let pooled = Pooled::new(results);
    let scenes = analysis::scenes(&pooled);
    let palette = Palette::new(manifest, &scenes);
    let mut author = Author::new(results, &palette);
    let (claims, own_figures) =
        (author.claims(&pooled, &Samples::of_run(folder)), author.own_figures(&pooled));
    let overall = author.overall();
    let chapters = author.chapters(&scenes);
    let used = manifest
        .backends
        .iter()
        .filter(|record| results.trials.iter().any(|row| row.backend == record.name));
    let page = Page {
        manifest,
        folder: shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default().into_owned(),
        findings: analysis::findings::overall(&scenes),
        lines: author.lines,
        requirements: analysis::decision::requirements(&manifest.requirements),
        decisions: analysis::decision::decisions(results),
        overall,
        claims,
        own_figures,
        extent: format!(
            "{} on {}",
            units::counted(results.trials.len(), "trial"),
            units::counted(scenes.len(), "scene")
        ),
        has: Kinds::among(&scenes, results),
        queries: manifest
            .queries
            .iter()
            .filter(|query| results.trials.iter().any(|row| row.query == query.name))
            .collect(),
        warnings,
        broken: author.broken,
        failed: author.failed,
        chapters,
        mentions: author.mentions,
        left_out: author.left_out.len(),
        most_lines: MOST_LINES,
        passes: passes(results),
        turns: analysis::turns::sentences(&scenes),
        backends: used
            .map(|record| Backend {
                swatch: svg::swatch(palette.backend(&record.name)),
                record,
                references: references(&record.name, &record.citation),
            })
            .collect(),
        experiment: format!("{:#}", manifest.experiment),
        failures: (!author.replayed.is_empty()).then(|| failures::data(results, &author.replayed)),
    };
    let page = minijinja::Value::from(Serde(&page));
    let figures: Vec<String> =
        author.figures.iter().map(|drawn| drawn.file.trim_end_matches(".svg").into()).collect();
    let mut latex = templates::tables(&page);
    let tables: Vec<String> = latex.iter().map(|(path, _)| path.clone()).collect();
    let main = render("main.tex", context! { page => page.clone(), tables, figures });
    latex.extend(
        ["methods.tex", "findings.tex", "references.bib"]
            .map(|name| (name.into(), render(name, page.clone()))),
    );
    latex.push(("main.tex".into(), main));
    Report {
        html: render("page.html", page.clone()),
        markdown: render("report.md", page),
        figures: author.figures,
        latex,
    }
}

/// A run's claims alone.
pub(crate) fn judge(results: &Results, samples: &Samples) -> Vec<Judged> {
    let pooled = Pooled::new(results);
    let palette = Palette::new(&results.manifest, &analysis::scenes(&pooled));
    Author::new(results, &palette).claims(&pooled, samples)
}

/// The page of some runs' claims, in HTML and in Markdown, each under its file's name.
pub(crate) fn claims_pages(
    claims: &[Judged],
    runs: &[(&Results, &Path)],
) -> [(&'static str, String); 2] {
    let processors: BTreeSet<&str> =
        runs.iter().map(|(run, _)| run.manifest.machine.processor.as_str()).collect();
    let used = runs.iter().flat_map(|(run, _)| {
        let is_used = |it: &&BackendRecord| run.trials.iter().any(|row| row.backend == it.name);
        run.manifest.backends.iter().filter(is_used).filter(|it| !it.departures.is_empty())
    });
    let departures: BTreeMap<_, _> = used.map(|it| (&it.name, &it.departures)).collect();
    let page = context! {
        claims => minijinja::Value::from(Serde(claims)),
        processors => minijinja::Value::from(Serde(processors)),
        departures => minijinja::Value::from(Serde(Vec::from_iter(departures))),
    };
    [("index.html", render("claims.html", page.clone())), ("README.md", render("claims.md", page))]
}

/// How many timed passes the trials made: `5`, or `2 to 5`.
fn passes(results: &Results) -> Option<String> {
    let counts =
        || results.trials.iter().filter(|row| row.mean_us.is_some()).map(|row| row.repeats);
    let (fewest, most) = (counts().min()?, counts().max()?);
    Some(if fewest == most { most.to_string() } else { format!("{fewest} to {most}") })
}
