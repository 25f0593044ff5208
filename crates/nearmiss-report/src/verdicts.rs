//! For a terminal: the result over all scenes, the decision, the claims, and what a reproduction has shown.

use std::path::Path;

use comfy_table::{CellAlignment, LineStyle, Table, presets};
use nearmiss_results::reproduction::Reproduction;
use nearmiss_results::{Contest, Manifest, Results, Samples};

use crate::analysis::{Pooled, comparable, decision, judge, overall};
use crate::page::overall::cells;
use crate::ranking::{fitted, paragraph, tame};
use crate::units;

const MOST_LINES: usize = 25;

/// The table of a query over all its scenes.
pub(crate) fn over_all_scenes(contest: &Contest) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING.header_separator(LineStyle::none().fill('-')));
    table.set_header(["trial", "relative time", "interval", "answered", "fastest on", "errs on"]);
    for (row, lead) in contest.rows().iter().zip(contest.leads()).take(MOST_LINES) {
        let [time, interval, _, answered, fastest, errs, ..] = cells(row, lead);
        table.add_row([tame(&row.label), time, interval, answered, fastest, errs]);
    }
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    let heading = format!(
        "All {} scenes: {}",
        units::integer(contest.scenes.len() as u64),
        tame(contest.query)
    );
    [
        paragraph("", &heading),
        fitted(table),
        rest(contest.choices.len(), "overall.csv"),
        paragraph("   ", &overall::sentences(contest)),
    ]
    .concat()
}

fn rest(lines: usize, file: &str) -> String {
    match lines.saturating_sub(MOST_LINES) {
        0 => String::new(),
        more => paragraph("   ", &format!("... and {more} more; {file} has them all.")),
    }
}

/// For each query, the fastest trial within the experiment's requirements, and why no other has
/// won. Empty if it has none.
pub fn decisions(results: &Results) -> String {
    let required = decision::requirements(&results.manifest.requirements);
    let section = |it: &decision::Decided| {
        let others = it.others.iter().take(MOST_LINES).map(|[label, time, reason]| {
            format!(
                "{} ({time}): {}",
                tame(label),
                Vec::from_iter(reason.split("; ").map(tame)).join("; ")
            )
        });
        let mut text = paragraph("", &format!("Required of {}: {required}", it.query))
            + &paragraph("=> ", &it.answer);
        text.extend(it.checks.iter().map(|check| paragraph("   ", check)));
        text.extend(others.map(|line| paragraph(" - ", &line)));
        text + &rest(it.others.len() + it.more, "summary.csv")
    };
    Vec::from_iter(decision::decisions(results).iter().map(section)).join("\n")
}

/// The verdict on each claim of the run in `folder`, with what decided it. Empty if it has none.
pub fn claims(results: &Results, folder: &Path) -> String {
    let claims = &results.manifest.claims;
    if claims.is_empty() {
        return String::new();
    }
    let (pooled, samples) = (Pooled::new(&comparable(results)), Samples::of_run(folder));
    let lines = claims.iter().map(|claim| {
        let judgement = judge(claim, &pooled, &samples);
        let heading =
            format!("Claim: {} Verdict: {}.", claim.statement, <&str>::from(judgement.verdict));
        let [heading, summary] =
            [heading, judgement.summary].map(|it| it.replace(char::is_control, " "));
        format!("\n{}{}", paragraph("", &heading), paragraph("   ", &summary))
    });
    lines.collect()
}

/// Whether the second of two runs bears out the first, whose `inputs` files had their hashes.
pub fn reproduction(
    found: &Reproduction,
    inputs: usize,
    [first, second]: [&Manifest; 2],
) -> String {
    let mut text = paragraph(
        "",
        &match inputs {
            0 => "Inputs: its scenes read no file.".into(),
            _ => format!("Inputs: the same, by the hashes of {}.", units::counted(inputs, "file")),
        },
    );
    let mut part = |opening: String, faults: &[String]| {
        text += &paragraph("", &opening);
        text.extend(faults.iter().take(MOST_LINES).map(|fault| paragraph("!! ", &tame(fault))));
        text += &rest(faults.len(), "`nearmiss compare`");
    };
    let verdict = |faults: &[String]| if faults.is_empty() { "held" } else { "DID NOT HOLD" };
    let notes = [
        (
            found.by_counts,
            " The first run has no answers, so its counts of errors were compared.".into(),
        ),
        (
            found.by_the_clock > 0,
            format!(
                " Not compared, since they depend on the clock: {}.",
                units::counted(found.by_the_clock, "trial")
            ),
        ),
    ];
    let notes: String = notes.into_iter().filter(|it| it.0).map(|it| it.1).collect();
    part(
        format!(
            "Answers: {}, in {}.{notes}",
            verdict(&found.answers),
            units::counted(found.trials, "trial")
        ),
        &found.answers,
    );
    let ranking = match found.ordered {
        0 if found.ranking.is_empty() => {
            "Ranking: not tested, since the first run could tell no two times apart.".into()
        }
        ordered => format!(
            "Ranking: {}. Of {} of trials that the first run told apart, {} now a tie.",
            verdict(&found.ranking),
            units::counted(ordered, "pair"),
            if found.blurred == 1 { "1 is".into() } else { format!("{} are", found.blurred) }
        ),
    };
    part(ranking, &found.ranking);
    if first.code != second.code {
        part(
            format!(
                "The first run had another build of nearmiss: {}, commit {}.",
                first.version, first.commit
            ),
            &[],
        );
    }
    let unlike = second.backends.iter().filter(|it| {
        first
            .backends
            .iter()
            .any(|old| old.name == it.name && !old.code.is_empty() && old.code != it.code)
    });
    for name in unlike.map(|it| &*it.name).chain(first.unlike_file(second)) {
        part(format!("A plug-in has changed since the first run: {name}."), &[]);
    }
    if first.machine.kind() != second.machine.kind() {
        part(format!("The first run had another processor: {}.", first.machine.kind()), &[]);
    }
    text
}
