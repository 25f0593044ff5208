//! The table of a block, as cells of text.

use nearmiss_results::{ErrorKind, Status, TrialRow, scores};
use serde::Serialize;

use super::cell::{Cell, Column, column};
use super::scores as score_columns;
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

/// Each kind of error that has samples to replay: the heading of its count, that count, and the
/// samples.
type Replayable = (&'static str, fn(&TrialRow) -> (Option<u64>, &Option<String>));

const REPLAYABLE: [Replayable; 3] = [
    ("Wrong", |row| (row.wrong_samples, &row.worst_samples)),
    ("Misses", |row| (row.false_negatives, &row.worst_misses)),
    ("False hits", |row| (row.false_positives, &row.worst_false_hits)),
];

impl Replay {
    /// Of several seeds, from the one with most errors of this kind. A step of a world cannot be
    /// replayed.
    fn of(trial: &Trial, (kind, errors): Replayable) -> Option<Self> {
        let seeds = trial.seeds.iter().flat_map(|seeds| &seeds.finished);
        let row = seeds.max_by_key(|row| errors(row).0).unwrap_or(trial.row);
        let samples = errors(row).1.as_ref().filter(|_| trial.about.error != ErrorKind::Event)?;
        Some(Self {
            anchor: format!("replay-{}-{}", row.trial, kind.to_lowercase().replace(' ', "-")),
            kind,
            trial: row.trial.clone(),
            samples: samples.split(' ').filter_map(|index| index.parse().ok()).collect(),
        })
    }
}

/// All that a table may have. It leaves out those in which no trial has a value.
fn columns<'a>(block: &Block) -> [Column<'a>; 22] {
    let of_unit = &format!("of {}", block.about.error_unit);
    let [per_step, peak, samples, steps] = match block.sampling {
        Sampling::Poses => ["per query", "", "samples", "queries"],
        Sampling::Frames => ["per frame", "peak", "frames", "frames"],
    };
    [
        column("Time", per_step, time),
        column("Update", per_step, |trial| trial.like_its_time(trial.update_us()).map(Cell::of)),
        column("Query", per_step, |trial| trial.like_its_time(trial.query_us()).map(Cell::of)),
        column("Median", "", |trial| trial.like_its_time(trial.row.median_us).map(Cell::of)),
        column("p99", "", |trial| trial.like_its_time(trial.row.p99_us).map(Cell::of)),
        column("Worst", "", |trial| trial.like_its_time(trial.row.max_us).map(Cell::of)),
        column("Build", "", |trial| {
            trial.like_its_time(trial.build_ms().map(|ms| ms * 1e3)).map(Cell::of)
        }),
        column("Memory", peak, |trial| plain(trial.memory_bytes(), units::bytes)),
        column("Bytes", "per triangle", |trial| {
            bytes_for_each(trial, trial.row.triangles_a as f64 + trial.row.triangles_b as f64)
        }),
        column("Bytes", "per body", |trial| bytes_for_each(trial, trial.row.bodies? as f64)),
        column("Error", "scaled", |trial| length_error(trial.row.scaled_error)),
        column("Wrong", samples, |Trial { row, .. }| {
            rate(
                row.wrong_samples,
                row.error_rate,
                interval(row.error_rate_low, row.error_rate_high),
            )
        }),
        column("Misses", "", |Trial { row, .. }| {
            rate(
                row.false_negatives,
                row.miss_rate,
                interval(row.miss_rate_low, row.miss_rate_high),
            )
        }),
        column("False hits", "", |Trial { row, .. }| {
            rate(
                row.false_positives,
                row.false_hit_rate,
                interval(row.false_hit_rate_low, row.false_hit_rate_high),
            )
        }),
        column("Mean error", of_unit, |trial| {
            length_of(trial, trial.row.score(&scores::MEAN_ERROR))
        }),
        column("p99 error", of_unit, |trial| length_of(trial, trial.row.score(&scores::P99_ERROR))),
        column("Max error", of_unit, |trial| length_of(trial, trial.row.score(&scores::MAX_ERROR))),
        column("Volume", "tests", |trial| {
            plain(trial.measured(trial.row.volume_tests), units::count)
        }),
        column("Triangle", "tests", |trial| plain(trial.triangle_tests(), units::count)),
        column("Support", "calls", |trial| {
            plain(trial.measured(trial.row.support_calls), units::count)
        }),
        column("Iterations", "", |trial| plain(trial.measured(trial.row.iterations), units::count)),
        column("Break-even", steps, break_even),
    ]
}

impl Table {
    pub(super) fn new(block: &Block, palette: &Palette) -> Self {
        let mut untimed: Vec<_> = block.untimed().collect();
        untimed.sort_by_key(|trial| trial.row.status == Status::Unsupported);
        Self::of(&[block.ranked(), untimed].concat(), &columns(block), palette)
    }

    /// The ids of the trials whose worst samples it links to.
    pub(super) fn replayed(&self) -> impl Iterator<Item = String> {
        self.rows.iter().flat_map(|row| &row.replays).map(|replay| replay.trial.clone())
    }

    /// The errors in detail, for the trials that have any to tell. `None` if all are right with one
    /// seed.
    pub(super) fn accuracy(block: &Block, palette: &Palette) -> Option<Self> {
        let (mut trials, mut columns) = (block.ranked(), score_columns::columns(block));
        columns.extend(score_columns::of_seeds());
        trials.retain(|trial| columns.iter().any(|column| column.2(trial).is_some()));
        let telling = trials.iter().any(|trial| !trial.is_right() || trial.seeds.is_some());
        telling.then(|| Self::of(&trials, &columns, palette))
    }

    /// For a world, in the plan's order.
    pub(super) fn consequences(block: &Block, palette: &Palette) -> Self {
        Self::of(
            &block.trials.iter().filter(|trial| trial.time_us().is_some()).collect::<Vec<_>>(),
            &score_columns::columns(block),
            palette,
        )
    }

    fn of(trials: &[&Trial], columns: &[Column], palette: &Palette) -> Self {
        let answered = |trial: &Trial| trial.row.status == Status::Ok;
        let has_values =
            |column: &&Column| trials.iter().any(|t| answered(t) && column.2(t).is_some());
        let columns: Vec<_> = columns.iter().filter(has_values).collect();
        let row = |trial: &Trial| {
            let replays: Vec<Replay> =
                REPLAYABLE.into_iter().filter_map(|kind| Replay::of(trial, kind)).collect();
            let cell = |&&(heading, _, ref cell): &&Column| {
                let cell = cell(trial).unwrap_or_else(|| Cell::of(MISSING.into()));
                let kind = if REPLAYABLE.iter().any(|(kind, _)| *kind == heading) {
                    heading
                } else {
                    "Wrong"
                };
                let replay = replays.iter().find(|replay| cell.wrong && replay.kind == kind);
                Cell { replay: replay.map(|replay| replay.anchor.clone()), ..cell }
            };
            let cells = columns.iter().filter(|_| answered(trial)).map(cell).collect();
            Row {
                swatch: svg::swatch(palette.backend(trial.variant.backend)),
                label: trial.label().into(),
                seeds: trial.seeds.map(|seeds| seeds.finished.len()),
                params: crate::params::spelled(&trial.row.params),
                cells,
                guarantee: trial.row.guarantee.clone(),
                broken: trial.row.guarantee_broken,
                status: trial.row.status.to_string(),
                failed: trial.row.status.is_failure(),
                message: trial.row.message.clone(),
                replays,
            }
        };
        let heading = |(text, detail, _): &&Column| Cell {
            text: (*text).into(),
            detail: detail.clone(),
            ..Cell::default()
        };
        let rows = trials.iter().copied().map(row).collect();
        Self { headings: columns.iter().map(heading).collect(), rows }
    }
}

fn plain(value: Option<f64>, format: fn(f64) -> String) -> Option<Cell> {
    value.map(|value| Cell::of(format(value)))
}

fn time(trial: &Trial) -> Option<Cell> {
    let (text, detail) = trial.time_texts()?;
    Some(Cell { text, detail: detail.unwrap_or_default(), ..Cell::default() })
}

/// With the length beside the fraction, where the scene has a unit.
fn length_of(trial: &Trial, error: Option<f64>) -> Option<Cell> {
    let is_length = trial.about.error == ErrorKind::Size && trial.about.error_unit == "diagonal";
    let detail = units::real_length(error?, trial.row).filter(|_| is_length && error != Some(0.0));
    Some(Cell { detail: detail.unwrap_or_default(), ..length_error(error)? })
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
    error.map(|size| Cell {
        text: or_missing(error, units::percent),
        wrong: size != 0.0,
        ..Cell::default()
    })
}

fn break_even(trial: &Trial) -> Option<Cell> {
    let against = trial.row.break_even_against.as_str();
    let text = match trial.measured(trial.row.break_even_queries) {
        _ if against.is_empty() => return None,
        _ if against == trial.label() => {
            return Some(Cell { text: "baseline".into(), ..Cell::default() });
        }
        // Queries come whole, and the build has paid for itself only once the last of them is done.
        Some(queries) if queries < 1e6 => units::integer(queries.ceil() as u64),
        Some(queries) => units::count(queries),
        None => "never".into(),
    };
    Some(Cell { text, ..Cell::default() })
}
