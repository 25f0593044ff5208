//! `answers/TRIAL.csv`: a row for each sample.

use nearmiss_core::problem::number;
use nearmiss_results::as_text;

use super::context::Block;
use super::measurements::{Measurements, microseconds};

const COLUMNS: [&str; 7] =
    ["index", "answer", "truth", "correct", "time_us", "volume_tests", "triangle_tests"];
/// They follow the query's own.
const ERRORS: [&str; 3] = ["false_negatives", "false_positives", "abs_error"];

pub(super) fn table(block: &Block, measured: &Measurements) -> Vec<u8> {
    let (labels, verdicts) =
        (block.stage.made.samples_of(block.question.query()).0, &measured.scores.verdicts);
    let mut header: Vec<String> = COLUMNS
        .into_iter()
        .chain(block.question.columns())
        .chain(ERRORS)
        .map(String::from)
        .collect();
    for label in labels {
        let mut name = as_text(&label.name).into_owned();
        // Two runs are compared by their `digest`, whatever the query.
        while header.contains(&name) || name == "digest" {
            name.insert_str(0, "label_");
        }
        header.push(name);
    }
    let (mut writer, mut indices) = (csv::Writer::from_writer(Vec::new()), 0..);
    let mut write = |cells: Vec<String>| {
        writer.write_record(cells).expect("a query gives a cell for each of its columns")
    };
    write(header);
    let truth = block.truth.clone().unwrap_or_default();
    block.question.cells([&measured.answers, &truth], verdicts, &mut |[answer, truth], details| {
        let index = indices.next().unwrap_or_default();
        let counters = measured.counters.as_ref().map(|counters| counters[index]);
        let cells = [
            index.to_string(),
            answer,
            truth,
            u8::from(!verdicts[index].is_wrong()).to_string(),
            number(microseconds(measured.sample_time(index).total())),
            counters.map_or(String::new(), |it| it.volume_tests.to_string()),
            counters.map_or(String::new(), |it| it.triangle_tests.to_string()),
        ];
        let verdict = &verdicts[index];
        let [missed, invented] =
            [verdict.false_negatives, verdict.false_positives].map(|it| it.to_string());
        let errors = [missed, invented, verdict.error.map(number).unwrap_or_default()];
        let labels = labels.iter().map(|label| label.values[index].clone());
        write(
            cells
                .into_iter()
                .chain(details)
                .chain(errors)
                .chain(labels)
                .map(|cell| as_text(&cell).into_owned())
                .collect(),
        );
    });
    writer.into_inner().expect("it is written to memory")
}
