//! Small made-up results, and the report that they give.

use std::collections::BTreeMap;
use std::fs;

use nearmiss_results::{
    BackendRecord, BandRow, ErrorKind, FrameRow, QueryDescription, Results, Status, TrialRow,
    scores,
};

/// In the registry's order.
pub(crate) const BACKENDS: [&str; 13] = [
    "brute",
    "sphere",
    "aabb",
    "obb",
    "kdop",
    "rss",
    "wide",
    "grid",
    "hash",
    "kd",
    "bsp",
    "kd-points",
    "sweep-prune",
];

/// A trial without error, whose interval reaches 5% either way. Its backend is the label's first
/// word.
pub(crate) fn trial(label: &str, mean_us: f64) -> TrialRow {
    let mut row = TrialRow { trial: label.into(), label: label.into(), ..TrialRow::default() };
    row.backend = label.split(' ').next().unwrap_or_default().into();
    (row.scene, row.scene_group, row.query) = ("knots".into(), "knots".into(), "intersect".into());
    (row.samples, row.repeats, row.threads, row.triangles_a, row.triangles_b) =
        (100, 5, 1, 1000, 1000);
    (row.mean_us, row.mean_us_low, row.mean_us_high) =
        (Some(mean_us), Some(mean_us * 0.95), Some(mean_us * 1.05));
    (row.build_ms, row.memory_bytes) = (Some(2.0), Some(300_000));
    (row.volume_tests, row.triangle_tests) = (Some(40.0), Some(4.0));
    (row.wrong_samples, row.false_negatives, row.false_positives) = (Some(0), Some(0), Some(0));
    row.error_rate = Some(0.0);
    row.guarantee = "exact".into();
    row
}

/// A trial on a pair that deforms.
pub(crate) fn deforming_pair(label: &str, update_us: f64, query_us: f64) -> TrialRow {
    let mut row = trial(label, update_us + query_us);
    (row.update_us, row.query_us) = (Some(update_us), Some(query_us));
    (row.break_even_queries, row.break_even_against) = (Some(3.0), "brute".into());
    row
}

pub(crate) fn cloth(label: &str, update_us: f64, query_us: f64) -> TrialRow {
    let mut row = deforming_pair(label, update_us, query_us);
    (row.scene, row.scene_group, row.query, row.triangles_b) =
        ("cloth".into(), "cloth".into(), "self-pairs".into(), 0);
    row
}

pub(crate) fn crowd(label: &str, update_us: f64, query_us: f64) -> TrialRow {
    let mut row = cloth(label, update_us, query_us);
    (row.scene, row.scene_group, row.query) =
        ("cubes".into(), "cubes".into(), "broad-phase".into());
    (row.triangles_a, row.triangle_tests, row.bodies, row.density) =
        (0, Some(0.0), Some(2000), Some(0.1));
    row
}

pub(crate) fn frame(
    trial: &str,
    frame: usize,
    [update_us, query_us]: [f64; 2],
    true_pairs: Option<u64>,
) -> FrameRow {
    let mut row = FrameRow::default();
    (row.trial, row.frame, row.true_pairs) = (trial.into(), frame, true_pairs);
    (row.update_us, row.query_us) = (update_us, query_us);
    row
}

pub(crate) fn missing(misses: u64, mut row: TrialRow) -> TrialRow {
    (row.wrong_samples, row.false_negatives) = (Some(misses), Some(misses));
    (row.error_rate, row.miss_rate) = (Some(misses as f64 / 100.0), Some(misses as f64 / 100.0));
    row
}

/// It keeps its measurements, which the report must not use.
pub(crate) fn ended(status: Status, message: &str, mut row: TrialRow) -> TrialRow {
    (row.status, row.message) = (status, message.into());
    row
}

pub(crate) fn gap(trial: &str, gap: f64, mean_us: f64) -> BandRow {
    let mut row = BandRow::default();
    (row.trial, row.level, row.mean_us, row.samples) = (trial.into(), gap, mean_us, 10);
    row
}

fn queries() -> Vec<QueryDescription> {
    let named = |name: &str, error| QueryDescription {
        name: name.into(),
        ..QueryDescription::new(error, &format!("What {name} means."))
    };
    vec![
        named("intersect", ErrorKind::Hit).with(&[scores::CONTAINED]),
        named("pairs", ErrorKind::Set),
        named("distance", ErrorKind::Size),
        named("signed-distance", ErrorKind::Size).with(&scores::OF_NORMALS),
        QueryDescription { has_frames: true, ..named("self-pairs", ErrorKind::Set) },
        QueryDescription {
            has_frames: true,
            boxes_only: true,
            ..named("broad-phase", ErrorKind::Set)
        },
        QueryDescription {
            is_continuous: true,
            error_unit: "step".into(),
            ..named("first-contact", ErrorKind::Time)
        },
        QueryDescription { has_frames: true, ..named("events", ErrorKind::Event) },
    ]
}

pub(crate) fn results(trials: impl IntoIterator<Item = TrialRow>) -> Results {
    let mut results = Results::default();
    results.trials = trials.into_iter().collect();
    (results.manifest.complete, results.manifest.profile) = (true, "release".into());
    results.manifest.queries = queries();
    for name in BACKENDS {
        let mut record = BackendRecord::default();
        (record.name, record.citation) = (name.into(), format!("The paper on {name}"));
        results.manifest.backends.push(record);
    }
    results
}

pub(crate) struct Written {
    pub(crate) page: String,
    pub(crate) figures: BTreeMap<String, String>,
}

pub(crate) fn written(results: &Results) -> Written {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let page = nearmiss_report::write_report(results, folder.path()).expect("a report");
    let read = |path| fs::read_to_string(path).expect("a readable file");
    let entries = fs::read_dir(folder.path().join("figures")).expect("a folder of figures");
    let figures = entries.map(|entry| entry.expect("an entry"));
    let figures =
        figures.map(|entry| (entry.file_name().to_string_lossy().into(), read(entry.path())));
    Written { page: read(page), figures: figures.collect() }
}

/// What lies after `start` and before the next `end`.
pub(crate) fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("no {start:?} ... {end:?}")).0
}
