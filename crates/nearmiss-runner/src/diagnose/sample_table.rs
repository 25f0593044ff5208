//! The samples of a stored run as a table that a scene can read: all of a scene's, or those that a
//! trial got wrong.

use std::path::Path;

use nearmiss_core::problem::ExportedFiles;
use nearmiss_core::{Registry, suggest};
use nearmiss_results::{Results, TrialRow, answers_path, as_text, read_table};
use serde::Deserialize;

use super::stored::{find, reload, remake};

/// Which samples.
#[derive(Debug, Clone, Copy)]
pub enum Selection<'a> {
    /// Those of the scene of this name, or of the only one.
    Scene(Option<&'a str>),
    /// Those that the trial with this id got wrong.
    Wrong(&'a str),
}

#[derive(Deserialize)]
struct Answered {
    answer: String,
    truth: String,
    correct: u8,
}

/// The text of a CSV file, and its number of samples. Each has its `index` and its labels.
pub fn sample_table(
    run: &Path,
    selection: Selection,
    registry: &Registry,
) -> Result<(Vec<u8>, usize), String> {
    let results = Results::load(run).map_err(|error| error.to_string())?;
    let refuse = |problem: String| format!("{}: {problem}", run.display());
    let (row, answers) = match selection {
        Selection::Scene(name) => (of_scene(&results.trials, name).map_err(refuse)?, None),
        Selection::Wrong(id) => {
            let row = find(&results.trials, id).map_err(refuse)?;
            if row.wrong_samples.is_none() {
                return Err(refuse(format!(
                    "{} has no answers: its status is {}",
                    row.trial, row.status
                )));
            }
            (
                row,
                Some(
                    read_table::<Answered>(&answers_path(run, &row.trial))
                        .map_err(|it| it.to_string())?,
                ),
            )
        }
    };
    let experiment = reload(&results.manifest.experiment, false, registry).map_err(refuse)?;
    let planned = experiment
        .trials()
        .find(|(scene, query, _)| scene.name == row.scene && query.name() == row.query);
    let (spec, query, _) = planned
        .ok_or_else(|| refuse(format!("the files of `{}` are gone; restore them", row.scene)))?;
    let (made, mut files) =
        (remake(spec, &experiment, &results, run).map_err(|it| it.0)?, ExportedFiles::default());
    let question =
        registry.questions().find(|it| it.query() == query && it.kind() == made.scene.kind());
    question.and_then(|it| it.open(&made.scene).export(query, &spec.recipe.written(), &mut files));
    let is_of_samples = |(name, text): &&(String, String)| {
        name.ends_with(".csv") && (1..=2).contains(&text.lines().count().wrapping_sub(row.samples))
    };
    let (_, table) = files.made.iter().rfind(is_of_samples).ok_or_else(|| {
        refuse(format!(
            "the samples of `{}` are more than rows of one table; `nearmiss replay` writes a \
             single one",
            row.scene
        ))
    })?;
    let labels = made.samples_of(query).0;
    let write = || -> csv::Result<(Vec<u8>, usize)> {
        let (mut reader, mut writer) =
            (csv::Reader::from_reader(table.as_bytes()), csv::Writer::from_writer(Vec::new()));
        let mut header = reader.headers()?.clone();
        header.extend(
            ["index"]
                .into_iter()
                .chain(["answer", "truth"].into_iter().filter(|_| answers.is_some())),
        );
        let labels = Vec::from_iter(
            labels.iter().filter(|label| !header.iter().any(|name| name == label.name)),
        );
        header.extend(labels.iter().map(|label| as_text(&label.name).into_owned()));
        writer.write_record(&header)?;
        let (mut count, mut records) = (0, reader.records());
        // A robot's table has a row of units.
        for units in records.by_ref().take(table.lines().count() - row.samples - 1) {
            writer.write_record(units?.iter().chain(std::iter::repeat("")).take(header.len()))?;
        }
        for (index, record) in records.enumerate() {
            let (mut record, answered) = (record?, answers.as_ref().and_then(|all| all.get(index)));
            if answers.is_none() || answered.is_some_and(|it| it.correct == 0) {
                record.push_field(&index.to_string());
                let cells = answered.into_iter().flat_map(|it| [&it.answer, &it.truth]);
                record.extend(
                    cells
                        .chain(labels.iter().map(|it| &it.values[index]))
                        .map(|it| as_text(it).into_owned()),
                );
                writer.write_record(&record)?;
                count += 1;
            }
        }
        Ok((writer.into_inner().map_err(|error| error.into_error())?, count))
    };
    write().map_err(|error| refuse(error.to_string()))
}

/// The first trial of a scene.
fn of_scene<'a>(rows: &'a [TrialRow], name: Option<&str>) -> Result<&'a TrialRow, String> {
    let firsts = Vec::from_iter(rows.chunk_by(|a, b| a.scene == b.scene).map(|own| &own[0]));
    let advice = |name| suggest(name, firsts.iter().take(200).map(|row| &*row.scene));
    match (name, &firsts[..]) {
        (None, [only]) => Ok(only),
        (None, _) => {
            Err(format!("it has {} scenes; name one of summary.csv with --scene", firsts.len()))
        }
        (Some(name), _) => firsts
            .iter()
            .copied()
            .find(|row| row.scene == name)
            .ok_or_else(|| format!("there is no scene `{name}`; {}", advice(name))),
    }
}
