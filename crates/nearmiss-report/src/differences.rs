//! A comparison of two runs, for a terminal or the log of a CI job.

use comfy_table::{CellAlignment, LineStyle, Table, presets};
use nearmiss_results::Status;
use nearmiss_results::compare::{Comparison, Pair};

use crate::units::{self, MISSING, or_missing};

/// With more trials than this, those whose time has not clearly changed are only counted.
const MOST_ROWS: usize = 100;

/// The ratios of the times, then every changed answer and every other difference, and last the
/// verdict.
pub fn differences(comparison: &Comparison) -> String {
    let mut lines = times(comparison);
    for pair in &comparison.pairs {
        let notes = notes(pair);
        if !notes.is_empty() {
            lines.push(format!("{}, {}: {}", pair.scene, pair.query, pair.label));
            lines.extend(notes.iter().map(|note| format!("    {note}")));
        }
    }
    lines.extend(comparison.only_old.iter().map(|trial| format!("Only in the old run: {trial}")));
    lines.extend(comparison.only_new.iter().map(|trial| format!("Only in the new run: {trial}")));
    let changes: usize = comparison.pairs.iter().map(|pair| pair.changes.len()).sum();
    let (paired, changes) = (
        units::counted(comparison.pairs.len(), "trial"),
        units::counted(changes, "changed answer"),
    );
    lines.push(match comparison.pairs.iter().any(|pair| pair.error_counts.is_some()) {
        true => format!(
            "{paired} in both runs. One has no `answers` folder, so the counts of \
            errors are compared."
        ),
        false => format!("{paired} in both runs, with {changes}."),
    });
    lines.push(match &comparison.regressions[..] {
        [] => "PASS: nothing is worse.".into(),
        regressions => format!("FAIL: {}.", regressions.join(", ")),
    });
    lines.iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n")
}

fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn times(Comparison { pairs, max_slowdown, .. }: &Comparison) -> Vec<String> {
    let timed: Vec<&Pair> = pairs.iter().filter(|pair| pair.ratio.is_some()).collect();
    let verdict = |pair: &Pair| match pair.interval {
        None => "no interval",
        Some(_) if pair.is_slower_than(*max_slowdown) => "SLOWER",
        Some((low, _)) if low > 1.0 => "slower",
        Some((_, high)) if high < 1.0 => "faster",
        Some(_) => "tie",
    };
    let stands_out =
        |pair: &Pair| pair.interval.is_some_and(|(low, high)| low > *max_slowdown || high < 0.8);
    let shown: Vec<_> =
        timed.iter().filter(|pair| timed.len() <= MOST_ROWS || stands_out(pair)).collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING.header_separator(LineStyle::none().fill('-')));
    table.set_header(["scene", "query", "trial", "old", "new", "new/old", "95% interval", ""]);
    for pair in &shown {
        let [old, new] = pair.mean_us.map(|time| or_missing(time, units::microseconds));
        let interval =
            pair.interval.map_or(MISSING.into(), |(low, high)| format!("{low:.2} to {high:.2}"));
        let (ratio, verdict) =
            (or_missing(pair.ratio, |ratio| format!("{ratio:.2}")), verdict(pair).to_owned());
        table.add_row([
            plain(&pair.scene),
            plain(&pair.query),
            plain(&pair.label),
            old,
            new,
            ratio,
            interval,
            verdict,
        ]);
    }
    table
        .column_iter_mut()
        .skip(3)
        .take(4)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));

    let mut lines: Vec<String> =
        table.trim_fmt().lines().filter(|_| !shown.is_empty()).map(str::to_owned).collect();
    let mut remark = |count: usize, what: &str| {
        lines.extend((count > 0).then(|| format!("{}: {what}.", units::counted(count, "trial"))))
    };
    remark(
        timed.len() - shown.len(),
        "not listed, being neither over the limit nor clearly under 0.8; --json has all",
    );
    remark(
        timed.iter().filter(|pair| pair.interval.is_none()).count(),
        "speed is not judged; that takes 4 repeats in each run",
    );
    remark(
        pairs.iter().filter(|pair| !pair.same_processor).count(),
        "times are not compared, since the processors differ",
    );
    lines
}

fn notes(pair: &Pair) -> Vec<String> {
    let ([before, after], mut notes) = (pair.status, Vec::new());
    if before != after {
        let why = if after == Status::Ok { String::new() } else { format!(": {}", pair.message) };
        notes.push(format!("was {before}, is {after}{why}"));
    }
    notes.extend(pair.newly_broken.then(|| format!("now breaks its guarantee: {}", pair.message)));
    notes.extend(
        (!pair.same_scene)
            .then(|| "the scene's geometry differs, so nothing is compared".to_owned()),
    );
    notes.extend(
        pair.params.as_ref().map(|[old, new]| format!("the defaults differ: {old} became {new}")),
    );
    let recounted = pair.error_counts.filter(|[old, new]| old != new);
    if let Some([old, new]) = recounted {
        let spelled = |count: Option<u64>| count.map_or(MISSING.into(), |count| count.to_string());
        let counts = ["wrong samples", "false positives", "false negatives"]
            .into_iter()
            .zip(old.into_iter().zip(new));
        let changed = counts.filter(|(_, (old, new))| old != new);
        notes.extend(
            changed
                .map(|(name, (old, new))| format!("{name}: {} -> {}", spelled(old), spelled(new))),
        );
    }
    if pair.reads_the_clock && (!pair.changes.is_empty() || recounted.is_some()) {
        notes.push("its answers depend on the clock, so these changes do not count".into());
    }
    for change in &pair.changes {
        let judgement = match change.correct {
            [true, true] if change.is_rounding() => "rounding, which does not count",
            [true, true] => "the oracle changed too",
            [true, false] => "was right, is wrong",
            [false, true] => "was wrong, is right",
            [false, false] => "wrong both times",
        };
        notes.push(format!(
            "sample {}: {} -> {} ({judgement})",
            change.index, change.answer[0], change.answer[1]
        ));
    }
    notes
}
