//! The claims of several runs on one page.

use std::path::Path;

use nearmiss_results::{Results, as_text};

use crate::analysis::comparable;
use crate::page::{self, Judged};

/// Each file's path within the folder and its content, and a line for each claim.
pub(crate) fn files(runs: &[(&Results, &Path)]) -> (Vec<(String, Vec<u8>)>, Vec<String>) {
    let mut claims: Vec<Judged> =
        runs.iter().flat_map(|(run, folder)| page::judge(&comparable(run), folder)).collect();
    let (mut files, mut table) = (Vec::new(), csv::Writer::from_writer(Vec::new()));
    let mut rows = vec![["claim", "verdict", "evidence"].map(String::from)];
    for (claim, number) in claims.iter_mut().zip(1..) {
        claim.figures.truncate(1);
        for figure in &mut claim.figures {
            figure.file = format!("claim-{number:02}.svg");
            files.push((format!("figures/{}", figure.file), figure.svg.clone().into_bytes()));
        }
        rows.push(
            [&claim.statement, claim.verdict, &claim.evidence.join(" ")]
                .map(|cell| as_text(cell).into_owned()),
        );
    }
    rows.iter()
        .try_for_each(|row| table.write_record(row))
        .expect("rows of one length can be written to memory");
    files.push(("claims.csv".into(), table.into_inner().unwrap_or_default()));
    files.extend(
        page::claims_pages(&claims, runs).map(|(name, text)| (name.into(), text.into_bytes())),
    );
    (
        files,
        claims
            .iter()
            .map(|claim| {
                format!("{:<9} {}", claim.verdict, claim.statement.replace(char::is_control, " "))
            })
            .collect(),
    )
}
