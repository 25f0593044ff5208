//! A query over all its scenes: the performance profile (Dolan and Moré 2002), and time against
//! size.

use nearmiss_results::significance::Ratio;
use nearmiss_results::statistics::Sorted;
use nearmiss_results::{Choice, Contest};

use super::{DAGGER_NOTE, FASTEST_TRIALS, thin};
use crate::analysis::Variant;
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

/// The most points of a curve.
const MOST_STEPS: usize = 25;
const MOST_SIZES: usize = 10;

type Points<'a> = &'a dyn Fn(&Choice) -> Vec<Point>;

fn figure<'a>(
    contest: &Contest<'a>,
    palette: &Palette<'a>,
    [name, title, x, y]: [&str; 4],
    note: &str,
    points: Points,
) -> Option<(Figure, Plot)> {
    let mut notes = vec![note.to_owned()];
    let shown =
        thin(contest.choices.iter().collect(), |it| &it.first.backend, FASTEST_TRIALS, &mut notes);
    let errs = |choice: &Choice| choice.count(nearmiss_results::TrialRow::errs) > 0;
    notes.extend(shown.iter().any(|it| errs(it)).then(|| DAGGER_NOTE.into()));
    let series = |choice: &&Choice<'a>| {
        let row = choice.first;
        let variant = Variant {
            backend: &row.backend,
            params: &row.params,
            threads: row.threads,
            replicate: 0,
        };
        let name = choice.label() + if errs(choice) { " †" } else { "" };
        Some(Series { name, style: palette.variant(variant), points: points(choice) })
            .filter(|it| !it.points.is_empty())
    };
    let plot = Plot::new(x, y, shown.iter().filter_map(series).collect());
    let subtitle =
        format!("{}, query {}", units::counted(contest.scenes.len(), "scene"), contest.query);
    let figure = Figure {
        name: name.into(),
        title: title.into(),
        subtitle,
        notes,
        body: Body::Curves(plot.clone()),
    };
    (!plot.series.is_empty()).then_some((figure, plot))
}

pub(crate) fn profile<'a>(contest: &Contest<'a>, palette: &Palette<'a>) -> Option<Figure> {
    let (over_the_best, scenes) = (contest.over_the_best(), contest.scenes.len());
    let ratios = |choice: &Choice| {
        let own = contest
            .choices
            .iter()
            .zip(&over_the_best)
            .find(|(it, _)| std::ptr::eq(it.first, choice.first));
        let mut all = Vec::from_iter(own.into_iter().flat_map(|it| it.1).flatten().copied());
        all.sort_by(f64::total_cmp);
        all
    };
    let end = 1.2 * over_the_best.iter().flatten().flatten().copied().fold(1.0, f64::max);
    let points = |choice: &Choice| {
        let own = ratios(choice);
        let steps = (0..MOST_STEPS)
            .filter_map(|step| own.get(step * own.len().saturating_sub(1) / (MOST_STEPS - 1)));
        let mut places = Vec::from_iter([1.0].into_iter().chain(steps.copied()).chain([end]));
        places.dedup();
        let point = |ratio: f64| {
            let count = own.partition_point(|&it| it <= ratio);
            let tooltip = format!(
                "{}: within {} of the fastest on {count} of {} scenes",
                choice.label(),
                units::factor(ratio),
                scenes
            );
            Point {
                x: ratio.into(),
                y: (100.0 * count as f64 / scenes as f64).into(),
                label: String::new(),
                tooltip,
            }
        };
        places.into_iter().map(point).collect()
    };
    let words = [
        "profile",
        "Performance profile",
        "Time over that of the scene’s fastest trial",
        "Scenes within that factor (%)",
    ];
    let note = "Higher is better. A scene with no result does not count, nor one with a wrong \
        answer, unless all trials give one.";
    let (figure, plot) = figure(contest, palette, words, note, &points)?;
    let plot = Plot { linear: [false, true], y_reach: vec![0.0, 100.0], has_steps: true, ..plot };
    Some(Figure { body: Body::Curves(plot), ..figure })
}

/// `None` unless the scenes differ in their triangles.
pub(crate) fn against_triangles<'a>(
    contest: &Contest<'a>,
    palette: &Palette<'a>,
) -> Option<Figure> {
    let size = |scene: usize| {
        let row = contest.choices.iter().find_map(|choice| choice.rows[scene].first())?;
        Some((row.triangles_a.saturating_add(row.triangles_b), scene)).filter(|it| it.0 > 0)
    };
    let mut sizes = Vec::from_iter((0..contest.scenes.len()).filter_map(size));
    sizes.sort_unstable();
    (sizes.first()?.0 < sizes.last()?.0).then_some(())?;
    let bins = sizes.chunks(if sizes.len() > 2 * MOST_SIZES {
        sizes.len().div_ceil(MOST_SIZES)
    } else {
        1
    });
    let point = |choice: &Choice, bin: &[(usize, usize)]| {
        let times = Sorted::new(bin.iter().filter_map(|&(_, scene)| choice.time(scene)))?;
        let size = Ratio::geometric(bin.iter().map(|it| it.0 as f64))?.value.round();
        let place = if let [(_, only)] = bin {
            contest.scenes[*only].into()
        } else {
            units::counted(bin.len(), "scene")
        };
        Some(Point {
            x: size.into(),
            y: Estimate {
                value: times.median(),
                interval: (bin.len() > 1).then(|| (times.quantile(0.25), times.quantile(0.75))),
            },
            label: String::new(),
            tooltip: format!(
                "{}, {place}, {} triangles: {}",
                choice.label(),
                units::integer(size as u64),
                units::microseconds(times.median())
            ),
        })
    };
    let note = match bins.len() < sizes.len() {
        true => {
            "Scenes of like size are merged: a point is their median, and its bar spans the middle \
             half."
        }
        false => "Each point is a scene.",
    };
    let words = ["size", "Time against size", "Triangles in the scene", "Time per sample (µs)"];
    figure(contest, palette, words, note, &|choice| {
        bins.clone().filter_map(|bin| point(choice, bin)).collect()
    })
    .map(|it| it.0)
}
