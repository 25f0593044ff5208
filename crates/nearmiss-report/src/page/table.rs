//! The table of a block, as cells of text.

use nearmiss_lab::results::{Status, TrialRow};
use serde::Serialize;

use super::{accuracy, consequences};
use crate::analysis::{Block, Sampling, Trial, interval};
use crate::figure::Palette;
use crate::svg;
use crate::units::{self, MISSING, or_missing};

#[derive(Serialize)]
pub(super) struct Table {
    headings: Vec<Cell>,
    /// Fastest first, and then the trials without a time.
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    swatch: String,
    label: String,
    /// How many it stands for, if several.
    seeds: Option<usize>,
    params: String,
    /// Empty for a trial that has no measurements.
    cells: Vec<Cell>,
    guarantee: String,
    broken: bool,
    status: String,
    failed: bool,
    message: String,
    replays: Vec<Replay>,
}

/// The worst samples with one kind of error.
#[derive(Serialize)]
struct Replay {
    anchor: String,
    kind: &'static str,
    trial: String,
    samples: Vec<usize>,
}

/// Each kind of error that has samples to replay: the heading of its count, that count, and the samples.
type ErrorKind = (&'static str, fn(&TrialRow) -> (Option<u64>, &Option<String>));

const ERROR_KINDS: [ErrorKind; 3] = [
    ("Wrong", |row| (row.wrong_samples, &row.worst_samples)),
    ("Misses", |row| (row.false_negatives, &row.worst_misses)),
    ("False hits", |row| (row.false_positives, &row.worst_false_hits)),
];

impl Replay {
    /// Of several seeds, from the one with most errors of this kind. A step of a world cannot be replayed.
    fn of(trial: &Trial, (kind, errors): ErrorKind) -> Option<Self> {
        let seeds = trial.seeds.iter().flat_map(|seeds| &seeds.finished);
        let row = seeds.max_by_key(|row| errors(row).0).unwrap_or(trial.row);
        let samples = errors(row).1.as_ref().filter(|_| row.query != "events")?;
        Some(Self {
            anchor: format!("replay-{}-{}", row.trial, kind.to_lowercase().replace(' ', "-")),
            kind,
            trial: row.trial.clone(),
            samples: samples.split(' ').filter_map(|index| index.parse().ok()).collect(),
        })
    }
}

#[derive(Default, Serialize)]
pub(super) struct Cell {
    text: String,
    /// A second, smaller line.
    detail: String,
    /// Whether it reports an error.
    wrong: bool,
    /// The anchor of the samples that show that error.
    replay: Option<String>,
}

impl Cell {
    pub(super) fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// A heading, its second line, and a trial's cell if it has a value.
pub(super) type Column = (&'static str, &'static str, fn(&Trial) -> Option<Cell>);

/// All that a table may have. It leaves out those in which no trial has a value.
fn columns(query: &str, sampling: Sampling) -> [Column; 19] {
    let of_unit = match query {
        "volume" => "of smaller solid",
        "first-contact" => "of step",
        _ => "of diagonal",
    };
    let [per_step, peak, samples, steps] = match sampling {
        Sampling::Poses => ["per query", "", "samples", "queries"],
        Sampling::Frames => ["per frame", "peak", "frames", "frames"],
    };
    [
        ("Time", per_step, time),
        ("Update", per_step, |trial| plain(trial.update_us(), units::microseconds)),
        ("Query", per_step, |trial| plain(trial.query_us(), units::microseconds)),
        ("Median", "", |trial| plain(trial.measured(trial.row.median_us), units::microseconds)),
        ("p99", "", |trial| plain(trial.measured(trial.row.p99_us), units::microseconds)),
        ("Build", "", |trial| plain(trial.build_ms(), units::milliseconds)),
        ("Memory", peak, |trial| plain(trial.memory_bytes(), units::bytes)),
        ("Bytes", "per triangle", |trial| {
            bytes_for_each(trial, trial.row.triangles_a as f64 + trial.row.triangles_b as f64)
        }),
        ("Bytes", "per body", |trial| bytes_for_each(trial, trial.row.bodies? as f64)),
        ("Error", "scaled", |trial| length_error(trial.row.scaled_error)),
        ("Wrong", samples, |Trial { row, .. }| {
            rate(row.wrong_samples, row.error_rate, interval(row.error_rate_low, row.error_rate_high))
        }),
        ("Misses", "", |Trial { row, .. }| {
            rate(row.false_negatives, row.miss_rate, interval(row.miss_rate_low, row.miss_rate_high))
        }),
        ("False hits", "", |Trial { row, .. }| {
            rate(row.false_positives, row.false_hit_rate, interval(row.false_hit_rate_low, row.false_hit_rate_high))
        }),
        ("Mean error", of_unit, |trial| length_error(trial.row.mean_abs_error)),
        ("p99 error", of_unit, |trial| length_error(trial.row.p99_abs_error)),
        ("Max error", of_unit, |trial| length_error(trial.row.max_abs_error)),
        ("Volume", "tests", |trial| plain(trial.measured(trial.row.volume_tests), units::count)),
        ("Triangle", "tests", |trial| plain(trial.triangle_tests(), units::count)),
        ("Break-even", steps, break_even),
    ]
}

impl Table {
    pub(super) fn new(block: &Block, palette: &Palette) -> Self {
        let mut untimed: Vec<_> = block.untimed().collect();
        untimed.sort_by_key(|trial| trial.row.status == Status::Unsupported);
        Self::of(&[block.ranked(), untimed].concat(), &columns(block.query, block.sampling), palette)
    }

    /// The errors in detail, for the trials that have any to tell. `None` if all are right with one seed.
    pub(super) fn accuracy(block: &Block, palette: &Palette) -> Option<Self> {
        let mut trials = block.ranked();
        trials.retain(|trial| accuracy::COLUMNS.iter().any(|column| column.2(trial).is_some()));
        let telling = trials.iter().any(|trial| !trial.is_right() || trial.seeds.is_some());
        telling.then(|| Self::of(&trials, &accuracy::COLUMNS, palette))
    }

    /// For a world, in the plan's order.
    pub(super) fn consequences(block: &Block, palette: &Palette) -> Self {
        Self::of(
            &block.trials.iter().filter(|trial| trial.time_us().is_some()).collect::<Vec<_>>(),
            &consequences::COLUMNS,
            palette,
        )
    }

    fn of(trials: &[&Trial], columns: &[Column], palette: &Palette) -> Self {
        let answered = |trial: &Trial| trial.row.status == Status::Ok;
        let has_values = |column: &&Column| trials.iter().any(|t| answered(t) && column.2(t).is_some());
        let columns: Vec<_> = columns.iter().filter(has_values).copied().collect();
        let row = |trial: &Trial| {
            let replays: Vec<Replay> = ERROR_KINDS.into_iter().filter_map(|kind| Replay::of(trial, kind)).collect();
            let cell = |&(heading, _, cell): &Column| {
                let cell = cell(trial).unwrap_or_else(|| Cell::of(MISSING.into()));
                let kind = if ERROR_KINDS.iter().any(|(kind, _)| *kind == heading) { heading } else { "Wrong" };
                let replay = replays.iter().find(|replay| cell.wrong && replay.kind == kind);
                Cell { replay: replay.map(|replay| replay.anchor.clone()), ..cell }
            };
            let cells = columns.iter().filter(|_| answered(trial)).map(cell).collect();
            Row {
                swatch: svg::swatch(palette.backend(trial.variant.backend)),
                label: trial.label().into(),
                seeds: trial.seeds.map(|seeds| seeds.finished.len()),
                params: trial.row.params.clone(),
                cells,
                guarantee: trial.row.guarantee.clone(),
                broken: trial.row.guarantee_broken,
                status: trial.row.status.to_string(),
                failed: trial.row.status.is_failure(),
                message: trial.row.message.clone(),
                replays,
            }
        };
        let heading =
            |&(text, detail, _): &Column| Cell { text: text.into(), detail: detail.into(), ..Cell::default() };
        let rows = trials.iter().copied().map(row).collect();
        Self { headings: columns.iter().map(heading).collect(), rows }
    }
}

pub(super) fn plain(value: Option<f64>, format: fn(f64) -> String) -> Option<Cell> {
    value.map(|value| Cell::of(format(value)))
}

fn time(trial: &Trial) -> Option<Cell> {
    let time = trial.time_us()?;
    let detail = trial.time_interval_us().map(|ends| units::microsecond_interval(time, ends)).unwrap_or_default();
    Some(Cell { text: units::microseconds(time), detail, ..Cell::default() })
}

fn bytes_for_each(trial: &Trial, count: f64) -> Option<Cell> {
    plain(trial.measured(Some(trial.memory_bytes()? / count)), units::number)
}

fn rate(count: Option<u64>, rate: Option<f64>, interval: Option<(f64, f64)>) -> Option<Cell> {
    let (count, rate) = (count?, rate.filter(|rate| *rate > 0.0));
    let share = rate.map_or(String::new(), |rate| format!(" ({})", units::percent(rate)));
    let detail = interval.map(units::percent_interval).unwrap_or_default();
    Some(Cell { text: units::integer(count) + &share, detail, wrong: count > 0, replay: None })
}

fn length_error(error: Option<f64>) -> Option<Cell> {
    error.map(|size| Cell { text: or_missing(error, units::percent), wrong: size != 0.0, ..Cell::default() })
}

fn break_even(trial: &Trial) -> Option<Cell> {
    let against = trial.row.break_even_against.as_str();
    let text = match trial.measured(trial.row.break_even_queries) {
        _ if against.is_empty() => return None,
        _ if against == trial.label() => return Some(Cell { text: "baseline".into(), ..Cell::default() }),
        // Queries come whole, and the build has paid for itself only once the last of them is done.
        Some(queries) if queries < 1e6 => units::integer(queries.ceil() as u64),
        Some(queries) => units::count(queries),
        None => "never".into(),
    };
    Some(Cell { text, ..Cell::default() })
}
