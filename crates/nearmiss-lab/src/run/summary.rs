//! From a trial's measurements to its record.

use std::time::{Duration, SystemTime};

use nearmiss_core::{Answer, Query, Scene, Timing};

use super::block::Block;
use super::trial::Measurements;
use super::{consequences, drawings, errors};
use crate::plan::Task;
use crate::results::{BandRow, FrameRow, RepeatRow, TrialRow};
use crate::score::Verdict;
use crate::statistics::{Sorted, median_time};
use crate::store::Record;
use crate::worker::Failure;

pub(super) fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

pub(super) fn record(block: &Block, task: &Task, outcome: Result<&Measurements, &Failure>) -> Record {
    let (trial, made, machine) = (task.trial, &block.stage.made, &block.run.plan.manifest.machine);
    let mut record = Record {
        key: task.key.clone(),
        position: task.position,
        scene: block.stage.record.clone(),
        machine: machine.clone(),
        portrait: drawings::portrait(block, task),
        limits: (!outcome.is_err_and(|failure| failure.from_outside)).then(|| block.run.measure().limits()),
        ..Record::default()
    };
    let guarantee = trial.configured.guarantee(block.query, Some(&made.scene));
    let mut row = TrialRow {
        trial: task.id.clone(),
        scene: task.scene.name.clone(),
        query: block.query.to_string(),
        backend: trial.backend.to_owned(),
        params: trial.params(),
        seed: trial.seed,
        threads: trial.threads,
        samples: made.scene.samples_of(block.query),
        label: trial.label.clone(),
        guarantee: if trial.supported { guarantee.to_string() } else { String::new() },
        scene_group: task.scene.group.clone(),
        scene_params: task.scene.params.clone(),
        triangles_a: made.triangles[0],
        triangles_b: made.triangles[1],
        bodies: if let Scene::Crowd(crowd) = &made.scene { Some(crowd.bodies()) } else { None },
        density: made.density,
        repeats: block.run.measure().repeats,
        processor: Some(machine.kind()),
        node: std::env::var("SLURMD_NODENAME").ok(),
        finished: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        reads_the_clock: Some(trial.configured.reads_the_clock()),
        reference: Some(reference(block).into()),
        ..TrialRow::default()
    };
    match outcome {
        Err(failure) => (row.status, row.message) = (failure.status, failure.message.clone()),
        Ok(measured) => {
            let means = measured.passes.iter().map(|pass| microseconds(pass.total()) / row.samples as f64);
            let means: Vec<f64> = means.collect();
            add_costs(&mut row, measured, &means);
            // A plug-in says 0 where it cannot tell.
            row.memory_bytes = Some(measured.build.memory_bytes).filter(|&bytes| bytes > 0 || trial.plugin.is_none());
            record.adapter.clone_from(&measured.build.device);
            (row.adapter, row.software_adapter) = record.adapter.clone().map(|it| (it.name, it.software)).unzip();
            row.set_label(&trial.label);
            errors::add(&mut row, block, measured);
            row.worst_samples = worst_samples(block, measured, Verdict::is_wrong);
            row.worst_misses = worst_samples(block, measured, |verdict| verdict.false_negatives > 0);
            row.worst_false_hits = worst_samples(block, measured, |verdict| verdict.false_positives > 0);
            row.message.clone_from(&measured.remark);
            if made.scene.has_frames() {
                add_frames(&mut row, measured, &mut record.frames);
            }
            consequences::add(&mut row, &mut record, block, measured);
            let mut broken = measured.verdicts.iter().enumerate().filter(|(_, verdict)| verdict.breaks(guarantee));
            if let Some((first, _)) = broken.next() {
                let (count, samples) = (broken.count() + 1, row.samples);
                row.guarantee_broken = true;
                row.message =
                    format!("declared {guarantee}, but is not on {count} of {samples} samples; the first is {first}");
            }
            let repeats = means.iter().enumerate();
            record.repeats.extend(repeats.map(|(repeat, &mean_us)| RepeatRow {
                trial: row.trial.clone(),
                repeat,
                mean_us,
            }));
            [record.gaps, record.speeds] = [&made.gaps, &made.speeds]
                .map(|levels| by_band(&row.trial, levels.as_deref().unwrap_or_default(), measured));
        }
    }
    Record { row, ..record }
}

/// By the size of the error, the wrong members, or how far the pose is from first contact.
fn worst_samples(block: &Block, measured: &Measurements, is_meant: fn(&Verdict) -> bool) -> Option<String> {
    let badness = |sample: usize| {
        let (verdict, gap) =
            (&measured.verdicts[sample], block.stage.made.gaps.as_ref().map_or(0.0, |gaps| gaps[sample].abs()));
        let members = (verdict.false_negatives + verdict.false_positives) as f64;
        // A time of contact has no error where it is missed, which is worse than any.
        verdict.error.unwrap_or(members + gap.min(0.5))
    };
    let mut wrong: Vec<usize> =
        (0..measured.verdicts.len()).filter(|&sample| is_meant(&measured.verdicts[sample])).collect();
    wrong.sort_by(|&a, &b| badness(b).total_cmp(&badness(a)));
    (!wrong.is_empty()).then(|| wrong.iter().take(3).map(usize::to_string).collect::<Vec<_>>().join(" "))
}

fn reference(block: &Block) -> &'static str {
    match block.query {
        query if block.stage.made.truth(query).is_some() => "file",
        Query::FirstContact => "bracket",
        Query::Events => "exact-run",
        _ => "exact",
    }
}

fn add_costs(row: &mut TrialRow, measured: &Measurements, means: &[f64]) {
    row.build_ms = Some(measured.build.time.as_nanos() as f64 / 1e6);
    if let Some(means) = Sorted::new(means.iter().copied()) {
        let (low, high) = means.median_interval();
        (row.mean_us, row.mean_us_low, row.mean_us_high) = (Some(means.median()), Some(low), Some(high));
    }
    if let Some(times) = Sorted::new((0..row.samples).map(|sample| microseconds(measured.sample_time(sample).total())))
    {
        (row.median_us, row.p99_us) = (Some(times.median()), Some(times.quantile(0.99)));
    }
    [row.volume_tests, row.triangle_tests] = mean_counts(measured, &(0..row.samples).collect::<Vec<_>>());
}

fn add_frames(row: &mut TrialRow, measured: &Measurements, frames: &mut Vec<FrameRow>) {
    let mean = |part: fn(&Timing) -> Duration| {
        microseconds(median_time(measured.passes.iter().map(part))) / row.samples as f64
    };
    (row.update_us, row.query_us) = (Some(mean(|pass| pass.update)), Some(mean(|pass| pass.query)));
    for (frame, (answer, verdict)) in measured.answers.iter().zip(&measured.verdicts).enumerate() {
        let Timing { update, query } = measured.sample_time(frame);
        let (update_us, query_us) = (microseconds(update), microseconds(query));
        let true_pairs =
            matches!(answer, Answer::Set(_) | Answer::Impacts(_) | Answer::Events(_)).then_some(verdict.positives);
        frames.push(FrameRow { trial: row.trial.clone(), frame, update_us, query_us, true_pairs, divergence: None });
    }
}

fn mean_counts(measured: &Measurements, samples: &[usize]) -> [Option<f64>; 2] {
    let Some(counters) = &measured.counters else { return [None; 2] };
    let mut total = nearmiss_core::Counters::default();
    samples.iter().for_each(|&sample| total += counters[sample]);
    [total.volume_tests, total.triangle_tests].map(|count| Some(count as f64 / samples.len() as f64))
}

fn by_band(trial: &str, levels: &[f64], measured: &Measurements) -> Vec<BandRow> {
    let mut samples: Vec<usize> = (0..levels.len()).collect();
    samples.sort_by(|&i, &j| levels[i].total_cmp(&levels[j]));
    let row = |samples: &[usize]| {
        let times = Sorted::new(samples.iter().map(|&sample| microseconds(measured.sample_time(sample).total())))?;
        let [volume_tests, triangle_tests] = mean_counts(measured, samples);
        Some(BandRow {
            trial: trial.to_owned(),
            level: levels[samples[0]],
            samples: samples.len(),
            mean_us: times.mean(),
            median_us: times.median(),
            volume_tests,
            triangle_tests,
            ..errors::in_band(samples.iter().map(|&sample| &measured.verdicts[sample]))
        })
    };
    samples.chunk_by(|&i, &j| levels[i] == levels[j]).filter_map(row).collect()
}
