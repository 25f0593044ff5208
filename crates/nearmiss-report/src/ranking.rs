//! The ranked tables for a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, Table, presets};
use nearmiss_results::{Results, Status, scores};

use crate::analysis::{self, Block, ErrorMeasure, Pooled, Sampling, Trial, Verdict, group_by};
use crate::units::{self, MISSING, or_missing};
use crate::verdicts;

const COLUMNS: u16 = 100;
/// The rows of all tables together, within the bounds for one table that follow.
const ROW_BUDGET: usize = 240;
const MOST_TABLES: usize = 60;
const FEWEST_ROWS: usize = 5;
const MOST_ROWS: usize = 25;
/// The failures, and the broken guarantees, that are spelled out under one table.
const MOST_TROUBLES: usize = 6;
const LONGEST_TEXT: usize = 240;

/// One plain-text table for each scene and query, fastest first, in at most 100 columns.
///
/// Under each come its verdict, its broken guarantees, and its failed and unsupported trials. A
/// long table is cut short and says so, but always keeps the fastest trial that made no error.
pub fn ranking(results: &Results) -> String {
    let apart = analysis::comparable(results);
    let pooled = Pooled::new(&apart);
    let scenes = analysis::scenes(&pooled);
    // The scenes of a data set are shown together, and alone only where something went wrong.
    let is_shown = |block: &&Block| {
        scenes.len() == 1
            || !results.manifest.data_sets.contains(&block.trials[0].row.scene_group)
            || block.trials.iter().any(|it| it.row.guarantee_broken || it.row.status.is_failure())
    };
    let blocks: Vec<_> = scenes.iter().flat_map(|scene| &scene.blocks).filter(is_shown).collect();
    let rows = (ROW_BUDGET / blocks.len().max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
    let mut parts: Vec<_> =
        blocks.iter().take(MOST_TABLES).map(|block| section(block, rows)).collect();
    if blocks.len() > MOST_TABLES {
        parts.push(format!(
            "... and {}; summary.csv has them all.\n",
            units::counted(blocks.len() - MOST_TABLES, "more table")
        ));
    }
    parts.extend(analysis::overall::contests(&apart).iter().map(verdicts::over_all_scenes));
    parts.extend(Some(verdicts::decisions(results)).filter(|text| !text.is_empty()));
    if parts.is_empty() {
        parts.push("No trials.\n".into());
    }

    // Last, because the end is what stays on the screen.
    let broken = results.trials.iter().filter(|row| row.guarantee_broken).count();
    let failed = results.trials.iter().filter(|row| row.status.is_failure()).count();
    let mut warnings = String::new();
    for (count, what) in [(broken, "broke a guarantee"), (failed, "failed")] {
        if count > 0 {
            warnings += &paragraph("!! ", &format!("{} {what}.", units::counted(count, "trial")));
        }
    }
    for (heading, explanation) in analysis::run_warnings(results) {
        warnings += &paragraph("!! ", &format!("{heading}. {explanation}"));
    }
    parts.extend((!warnings.is_empty()).then_some(warnings));
    parts.join("\n")
}

fn section(block: &Block, most_rows: usize) -> String {
    let heading = format!("{}: {} ({})", tame(block.scene), tame(block.query), block.samples());
    let mut text = paragraph("", &heading);

    let (ranked, verdict) = (block.ranked(), Verdict::new(block));
    let is_winner = |trial| verdict.winner.is_some_and(|winner| std::ptr::eq(winner, trial));
    let shown =
        ranked.iter().enumerate().filter(|&(rank, &trial)| rank < most_rows || is_winner(trial));
    let shown: Vec<_> = shown.map(|(_, &trial)| trial).collect();
    if !shown.is_empty() {
        text += &table(block, &shown);
    }
    if shown.len() < ranked.len() {
        let rest = units::counted(ranked.len() - shown.len(), "more trial");
        text += &paragraph("   ", &format!("... and {rest}; summary.csv has them all."));
    }
    text += &paragraph("   ", &verdict.sentence());
    text.extend(analysis::remarks(block).iter().map(|sentence| paragraph("   ", sentence)));

    let broken = block.trials.iter().filter(|trial| trial.row.guarantee_broken);
    text += &troubles(broken.collect(), |trial| {
        format!("BROKE ITS GUARANTEE ({})", trial.row.guarantee)
    });
    let (mut unsupported, failed): (Vec<_>, _) =
        block.untimed().partition(|t| t.row.status == Status::Unsupported);
    text += &troubles(failed, |trial| match trial.row.status {
        Status::Ok => "has no time".into(),
        status => format!("FAILED ({status})"),
    });
    for refusal in analysis::refusals(block).iter().take(MOST_TROUBLES) {
        text += &paragraph(" ! ", &shorten(refusal, 3 * LONGEST_TEXT));
    }
    unsupported.retain(|trial| !trial.was_refused());
    if !unsupported.is_empty() {
        text += &paragraph("   ", &unsupported_line(unsupported));
    }
    text
}

fn table(block: &Block, shown: &[&Trial]) -> String {
    let errors = match block.measure {
        ErrorMeasure::Events => ["missed", "phantom"],
        _ if block.has_sizes() => ["error", "max err"],
        _ => ["misses", "false hits"],
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING.header_separator(LineStyle::none().fill('-')));
    // The parts of a frame take the place of the interval and the build, or the labels would have
    // no room.
    let times = match block.sampling {
        Sampling::Poses => ["time/query", "interval", "factor", "build"],
        Sampling::Frames => ["time/frame", "update", "query", "factor"],
    };
    table.set_header(["", "trial"].into_iter().chain(times).chain(["memory"]).chain(errors));
    let leads = block.leads(shown[0]);
    for (rank, trial) in shown.iter().enumerate() {
        let row = trial.row;
        let errors = if block.has_sizes() {
            [block.measure.of(row), row.score(&scores::MAX_ERROR)]
                .map(|error| or_missing(error, units::percent))
        } else {
            [
                (scores::MISSED_EVENTS, row.false_negatives),
                (scores::PHANTOM_EVENTS, row.false_positives),
            ]
            .map(|(events, count)| row.score(&events).map(|events| events as u64).or(count))
            .map(|count| count.map_or(MISSING.into(), units::integer))
        };
        let name = [
            if row.guarantee_broken { "!!" } else { "  " }.into(),
            tame(trial.label()) + &seeds(trial),
        ];
        let factor = match leads(trial) {
            _ if rank == 0 => "1×".into(),
            Some(lead) if lead.is_tie() => "tie".into(),
            lead => lead.map_or(MISSING.into(), |it| units::factor_within(&it.ratio).0),
        };
        let memory = or_missing(trial.memory_bytes(), units::bytes);
        table.add_row(
            name.into_iter().chain(time_cells(trial, factor)).chain([memory]).chain(errors),
        );
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding([(0, 1), (0, 0)].get(index).copied().unwrap_or((2, 0)));
        if index > 1 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    // Only the label wraps, unless absurd numbers leave it no room.
    let widths = table.column_max_content_widths();
    if widths[2..].iter().map(|width| width + 2).sum::<u16>() < COLUMNS - 15 {
        for column in table.column_iter_mut().filter(|column| column.index != 1) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    fitted(table)
}

/// A second line for the label of a trial that stands for several seeds.
fn seeds(trial: &Trial) -> String {
    let Some(seeds) = trial.seeds else { return String::new() };
    let spread =
        trial.error_range().map(|ends| format!(", error {}", units::percent_interval(ends)));
    format!("\n  {}{}", units::counted(seeds.finished.len(), "seed"), spread.unwrap_or_default())
}

fn time_cells(trial: &Trial, factor: String) -> [String; 4] {
    let [time, update, query] = [trial.time_us(), trial.update_us(), trial.query_us()]
        .map(|time| trial.like_its_time(time).unwrap_or(MISSING.into()));
    match trial.sampling {
        Sampling::Poses => {
            let interval = trial.time_texts().and_then(|it| it.1).unwrap_or(MISSING.into());
            let build = trial.like_its_time(trial.build_ms().map(|ms| ms * 1e3));
            [time, interval, factor, build.unwrap_or(MISSING.into())]
        }
        Sampling::Frames => [time, update, query, factor],
    }
}

fn troubles(trials: Vec<&Trial>, what: impl Fn(&Trial) -> String) -> String {
    let mut text = String::new();
    for trial in trials.iter().take(MOST_TROUBLES) {
        let colon = if trial.row.message.is_empty() { "" } else { ": " };
        text += &paragraph(
            "!! ",
            &format!("{} {}{colon}{}", tame(trial.label()), what(trial), tame(&trial.row.message)),
        );
    }
    if trials.len() > MOST_TROUBLES {
        text += &paragraph(
            "!! ",
            &format!("... and {} more; summary.csv has them all.", trials.len() - MOST_TROUBLES),
        );
    }
    text
}

/// Names backends and not trials, so that a sweep takes one word.
fn unsupported_line(trials: Vec<&Trial>) -> String {
    let backends = group_by(trials, |trial| trial.variant.backend);
    let name = |trials: &Vec<&Trial>| match trials.as_slice() {
        [only] => only.label().to_owned(),
        _ => format!("{} ({} trials)", trials[0].variant.backend, trials.len()),
    };
    let names: Vec<_> = backends.iter().map(name).collect();
    shorten(&format!("Unsupported: {}", names.join(", ")), 90)
}

/// Wraps text, with a hanging indent behind its prefix.
pub(crate) fn paragraph(prefix: &str, text: &str) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_row(
        [prefix, &text.replace(char::is_control, " ")].into_iter().filter(|cell| !cell.is_empty()),
    );
    for column in table.column_iter_mut() {
        column.set_padding((0, 0));
    }
    fitted(table)
}

pub(crate) fn fitted(mut table: Table) -> String {
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(COLUMNS).trim_fmt() + "\n"
}

/// Users' text must not steer the terminal, nor fill it.
pub(crate) fn tame(text: &str) -> String {
    shorten(&text.replace(char::is_control, " "), LONGEST_TEXT)
}

fn shorten(text: &str, most_letters: usize) -> String {
    text.char_indices()
        .nth(most_letters)
        .map_or(text.into(), |(end, _)| format!("{}...", &text[..end]))
}
