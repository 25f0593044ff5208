//! From a trial's measurements to its record.

use std::time::{Duration, SystemTime};

use nearmiss_core::Timing;
use nearmiss_core::problem::Verdict;
use nearmiss_experiment::{Task, Trial};
use nearmiss_results::statistics::{Sorted, median_time, proportion};
use nearmiss_results::{BandRow, ErrorKind, FrameRow, Record, RepeatRow, TimedPass, TrialRow};

use super::context::Block;
use super::measurements::{Measurements, microseconds};
use super::pictures;
use crate::worker::Failure;

pub(super) fn record(
    block: &Block,
    task: &Task,
    outcome: Result<&Measurements, &Failure>,
) -> Record {
    let (trial, made, machine) = (task.trial, &block.stage.made, &block.run.plan.manifest.machine);
    let mut record = Record {
        key: task.key.clone(),
        position: task.position,
        scene: block.stage.record.clone(),
        machine: machine.clone(),
        portrait: pictures::portrait(block, task),
        limits: (!outcome.is_err_and(|failure| failure.from_outside))
            .then(|| block.run.measure().limits()),
        ..Record::default()
    };
    let guarantee = block.stage.guarantee(trial, task.query);
    let mut row = TrialRow {
        trial: task.id.clone(),
        scene: task.scene.name.clone(),
        query: task.query.to_string(),
        backend: trial.backend.to_owned(),
        params: trial.params(),
        seed: trial.seed,
        threads: trial.threads,
        samples: task.question.samples(&made.scene),
        label: trial.label.clone(),
        guarantee: if trial.supported { guarantee.to_string() } else { String::new() },
        scene_group: task.scene.group.clone(),
        scene_params: task.scene.params.clone(),
        triangles_a: made.triangles[0],
        triangles_b: made.triangles[1],
        bodies: made.bodies,
        density: made.density,
        diagonal: made.diagonal,
        unit: task.scene.unit.map(Into::into),
        repeats: block.run.measure().repeats,
        processor: Some(machine.kind()),
        node: std::env::var("SLURMD_NODENAME").ok(),
        finished: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        reads_the_clock: Some(trial.configured.reads_the_clock()),
        reference: block
            .truth
            .is_ok()
            .then(|| made.truth(task.query).map_or(task.question.reference(), |_| "file").into()),
        ..TrialRow::default()
    };
    match outcome {
        Err(failure) => (row.status, row.message) = (failure.status, failure.message.clone()),
        Ok(measured) => {
            add_measurements(&mut row, measured, trial);
            record.adapter.clone_from(&measured.build.device);
            (row.adapter, row.software_adapter) =
                record.adapter.clone().map(|it| (it.name, it.software)).unzip();
            row.set_label(&trial.label);

            row.worst_samples = worst_samples(block, measured, Verdict::is_wrong);
            row.worst_misses =
                worst_samples(block, measured, |verdict| verdict.false_negatives > 0);
            row.worst_false_hits =
                worst_samples(block, measured, |verdict| verdict.false_positives > 0);
            row.missed_parts =
                blamed(measured, |it| it.parts[1].as_ref().filter(|_| it.false_negatives > 0));
            row.false_hit_parts =
                blamed(measured, |it| it.parts[0].as_ref().filter(|_| it.false_positives > 0));
            if made.scene.has_frames() {
                let has_members =
                    matches!(task.question.describe().error, ErrorKind::Set | ErrorKind::Event);
                add_frames(&mut row, measured, has_members, &mut record.frames);
            }
            let mut broken = measured
                .scores
                .verdicts
                .iter()
                .enumerate()
                .filter(|(_, verdict)| verdict.breaks(guarantee));
            if let Some((first, _)) = broken.next() {
                let (count, samples) = (broken.count() + 1, row.samples);
                row.guarantee_broken = true;
                row.message = format!(
                    "declared {guarantee}, but is not on {count} of {samples} samples; the first \
                     is {first}"
                );
            }
            let repeats = measured.times().into_iter().enumerate();
            record.repeats.extend(repeats.map(|(repeat, TimedPass { mean_us, process })| {
                RepeatRow { trial: row.trial.clone(), repeat, mean_us, process: Some(process) }
            }));
            [record.gaps, record.speeds] = [made.samples_of(task.query).1, made.speeds.as_deref()]
                .map(|levels| by_band(&row.trial, levels.unwrap_or_default(), measured));
        }
    }
    Record { row, ..record }
}

/// The columns of cost and of error.
pub(crate) fn add_measurements(row: &mut TrialRow, measured: &Measurements, trial: &Trial) {
    add_costs(row, measured);
    add_errors(row, measured);
    let bytes = measured.build.heap_bytes.unwrap_or(measured.build.memory_bytes);
    // A plug-in says 0 where it cannot tell.
    row.memory_bytes = Some(bytes).filter(|&bytes| bytes > 0 || trial.plugin.is_none());
    row.memory_counted = Some(measured.build.heap_bytes.is_some() || trial.is_plugin());
}

/// By the size of the error, the wrong members, or how far the pose is from first contact.
fn worst_samples(
    block: &Block,
    measured: &Measurements,
    is_meant: fn(&Verdict) -> bool,
) -> Option<String> {
    let badness = |sample: usize| {
        let (verdict, gap) = (
            &measured.scores.verdicts[sample],
            block
                .stage
                .made
                .samples_of(block.question.query())
                .1
                .map_or(0.0, |gaps| gaps[sample].abs()),
        );
        let members = (verdict.false_negatives + verdict.false_positives) as f64;
        // A time of contact has no error where it is missed, which is worse than any.
        verdict.error.unwrap_or(members + gap.min(0.5))
    };
    let mut wrong: Vec<usize> = (0..measured.scores.verdicts.len())
        .filter(|&sample| is_meant(&measured.scores.verdicts[sample]))
        .collect();
    wrong.sort_by(|&a, &b| badness(b).total_cmp(&badness(a)));
    (!wrong.is_empty())
        .then(|| wrong.iter().take(3).map(usize::to_string).collect::<Vec<_>>().join(" "))
}

/// The three pairs of parts that are named most often, each with its count.
fn blamed(measured: &Measurements, parts: fn(&Verdict) -> Option<&[String; 2]>) -> Option<String> {
    let mut all = Vec::from_iter(measured.scores.verdicts.iter().filter_map(parts));
    all.sort();
    let mut runs = Vec::from_iter(all.chunk_by(|a, b| a == b));
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let words = runs.iter().take(3).map(|run| format!("{} ({})", run[0].join(" with "), run.len()));
    (!runs.is_empty()).then(|| Vec::from_iter(words).join(", "))
}

/// The counts and the rates of some samples. The other columns are left at their defaults.
fn tally<'a>(verdicts: impl Iterator<Item = &'a Verdict> + Clone) -> BandRow {
    let total = |count: fn(&Verdict) -> u64| verdicts.clone().map(count).sum::<u64>();
    let (missed, positives) =
        (total(|verdict| verdict.false_negatives), total(|verdict| verdict.positives));
    let (invented, suspects) =
        (total(|verdict| verdict.false_positives), total(|verdict| verdict.suspects));
    let mut row = BandRow {
        wrong_samples: total(|verdict| verdict.is_wrong().into()),
        false_negatives: Some(missed),
        possible_misses: Some(positives),
        false_positives: Some(invented),
        possible_false_hits: Some(suspects),
        mean_abs_error: Sorted::new(verdicts.filter_map(|verdict| verdict.error))
            .map(|errors| errors.mean()),
        ..BandRow::default()
    };
    (row.miss_rate, row.miss_rate_low, row.miss_rate_high) = proportion(missed, positives);
    (row.false_hit_rate, row.false_hit_rate_low, row.false_hit_rate_high) =
        proportion(invented, suspects);
    row
}

fn add_errors(row: &mut TrialRow, measured: &Measurements) {
    let all = tally(measured.scores.verdicts.iter());
    (row.false_positives, row.false_negatives, row.wrong_samples) =
        (all.false_positives, all.false_negatives, Some(all.wrong_samples));
    (row.error_rate, row.error_rate_low, row.error_rate_high) =
        proportion(all.wrong_samples, row.samples as u64);
    (row.miss_rate, row.miss_rate_low, row.miss_rate_high) =
        (all.miss_rate, all.miss_rate_low, all.miss_rate_high);
    (row.false_hit_rate, row.false_hit_rate_low, row.false_hit_rate_high) =
        (all.false_hit_rate, all.false_hit_rate_low, all.false_hit_rate_high);
    (row.scaled_error, row.scores) = (measured.scores.scaled_error, measured.scores.values.clone());
}

fn add_costs(row: &mut TrialRow, measured: &Measurements) {
    row.build_ms = Some(measured.build.time.as_nanos() as f64 / 1e6);
    row.floor_us = measured.build.floor.map(|pass| microseconds(pass) / row.samples as f64);
    let passes = measured.times();
    if let Some(time) = TimedPass::summary(&passes) {
        [row.mean_us_low, row.mean_us, row.mean_us_high] = time.map(Some);
    }
    (row.repeats, row.processes) =
        (passes.len(), Some(passes.chunk_by(|a, b| a.process == b.process).count()));
    let samples = (0..row.samples).filter(|_| !measured.by_sample.is_empty());
    if let Some(times) =
        Sorted::new(samples.map(|sample| microseconds(measured.sample_time(sample).total())))
    {
        [row.median_us, row.p99_us, row.max_us] =
            [0.5, 0.99, 1.0].map(|it| Some(times.quantile(it)));
    }
    [row.volume_tests, row.triangle_tests, row.support_calls, row.iterations] =
        mean_counts(measured, &(0..row.samples).collect::<Vec<_>>());
}

fn add_frames(
    row: &mut TrialRow,
    measured: &Measurements,
    has_members: bool,
    frames: &mut Vec<FrameRow>,
) {
    let mean = |part: fn(&Timing) -> Duration| {
        microseconds(median_time(measured.passes.iter().map(part))) / row.samples as f64
    };
    (row.update_us, row.query_us) = (Some(mean(|pass| pass.update)), Some(mean(|pass| pass.query)));
    for (frame, verdict) in measured.scores.verdicts.iter().enumerate() {
        let Timing { update, query } = measured.sample_time(frame);
        let (update_us, query_us) = (microseconds(update), microseconds(query));
        let true_pairs = has_members.then_some(verdict.positives);
        frames.push(FrameRow {
            trial: row.trial.clone(),
            frame,
            update_us,
            query_us,
            true_pairs,
            divergence: None,
        });
    }
}

fn mean_counts(measured: &Measurements, samples: &[usize]) -> [Option<f64>; 4] {
    let Some(counters) = &measured.counters else { return [None; 4] };
    let mut total = nearmiss_core::Counters::default();
    samples.iter().for_each(|&sample| total += counters[sample]);
    // A method counts tests or else steps, and the other two cells stay empty.
    let steps = counters.iter().any(|it| it.support_calls + it.iterations > 0);
    let tests = !steps || counters.iter().any(|it| it.volume_tests + it.triangle_tests > 0);
    [
        (total.volume_tests, tests),
        (total.triangle_tests, tests),
        (total.support_calls, steps),
        (total.iterations, steps),
    ]
    .map(|(count, is_counted)| is_counted.then(|| count as f64 / samples.len() as f64))
}

fn by_band(trial: &str, levels: &[f64], measured: &Measurements) -> Vec<BandRow> {
    let mut samples: Vec<usize> = (0..levels.len()).collect();
    samples.sort_by(|&i, &j| levels[i].total_cmp(&levels[j]));
    let row = |samples: &[usize]| {
        let times = Sorted::new(
            samples.iter().map(|&sample| microseconds(measured.sample_time(sample).total())),
        )?;
        let [volume_tests, triangle_tests, ..] = mean_counts(measured, samples);
        Some(BandRow {
            trial: trial.to_owned(),
            level: levels[samples[0]],
            samples: samples.len(),
            mean_us: times.mean(),
            median_us: times.median(),
            volume_tests,
            triangle_tests,
            ..tally(samples.iter().map(|&sample| &measured.scores.verdicts[sample]))
        })
    };
    samples.chunk_by(|&i, &j| levels[i] == levels[j]).filter_map(row).collect()
}
