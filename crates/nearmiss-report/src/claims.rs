//! The claims of several runs on one page, with the data from which it can be drawn again.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use nearmiss_results::{Results, Samples, as_text};

use crate::analysis::comparable;
use crate::page::{self, Judged};

/// The files of a run that verdicts are drawn from, beside its samples.
const DATA: [&str; 5] = ["manifest.json", "summary.csv", "repeats.csv", "gaps.csv", "speeds.csv"];

/// Each file's path within the folder and its content, and a line for each claim.
pub(crate) fn files(runs: &[(&Results, &Path)]) -> (Vec<(String, Vec<u8>)>, Vec<String>) {
    let (mut files, mut claims, mut names) = (Vec::new(), Vec::<Judged>::new(), HashSet::new());
    for (run, folder) in runs {
        let samples = Samples::of_run(folder);
        claims.extend(page::judge(&comparable(run), &samples));
        let mut name = folder
            .file_name()
            .map_or("run".into(), |it| it.to_string_lossy().replace(char::is_control, "-"));
        while !names.insert(name.to_lowercase()) {
            name += "-again";
        }
        let tables =
            DATA.iter().filter_map(|&file| Some((file, fs::read(folder.join(file)).ok()?)));
        let all = tables.chain([(Samples::FILE, samples.packed())]);
        files.extend(all.map(|(file, content)| (format!("data/{name}/{file}"), content)));
    }
    for (claim, number) in claims.iter_mut().zip(1..) {
        claim.figures.truncate(1);
        for figure in &mut claim.figures {
            figure.file = format!("claim-{number:02}.svg");
            files.push((format!("figures/{}", figure.file), figure.svg.clone().into_bytes()));
        }
    }
    files.extend([("claims.csv".into(), verdicts(&claims)), ("cases.csv".into(), cases(&claims))]);
    let pages = page::claims_pages(&claims, runs);
    files.extend(pages.map(|(name, text)| (name.into(), text.into_bytes())));
    let line = |claim: &Judged| {
        let verdict: &str = claim.judgement.verdict.into();
        format!("{verdict:<12} {}", claim.statement.replace(char::is_control, " "))
    };
    (files, claims.iter().map(line).collect())
}

fn verdicts(claims: &[Judged]) -> Vec<u8> {
    let row = |Judged { statement, judgement, .. }: &Judged| {
        let parts = judgement.tests.iter().flat_map(|it| [&*it.sentence, &it.caveats, &it.control]);
        let controls = match judgement.tests.iter().filter_map(|it| it.can_fail).min() {
            None => "none",
            Some(true) => "fail",
            Some(false) => "not seen to fail",
        };
        [
            statement.clone(),
            <&str>::from(judgement.verdict).into(),
            Vec::from_iter(parts.filter(|it| !it.is_empty())).join(" "),
            judgement.summary.clone(),
            controls.into(),
        ]
    };
    table(["claim", "verdict", "evidence", "summary", "controls"], claims.iter().map(row))
}

fn cases(claims: &[Judged]) -> Vec<u8> {
    let mut rows = Vec::new();
    for (claim, number) in claims.iter().zip(1..) {
        for (test, place) in claim.judgement.tests.iter().zip(1..) {
            rows.extend(test.cases.iter().map(|it| {
                let [number, place, control] =
                    [number, place, u32::from(it.is_control)].map(|it| it.to_string());
                [
                    &*number,
                    &place,
                    &control,
                    &it.case,
                    &it.value,
                    &it.compared_with,
                    &it.basis,
                    it.outcome,
                ]
                .map(String::from)
            }));
        }
    }
    table(["claim", "test", "control", "case", "value", "compared_with", "basis", "outcome"], rows)
}

fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut rows = [header.map(String::from)].into_iter().chain(rows);
    rows.try_for_each(|row| table.write_record(row.map(|cell| as_text(&cell).into_owned())))
        .expect("rows of one length can be written to memory");
    table.into_inner().unwrap_or_default()
}
