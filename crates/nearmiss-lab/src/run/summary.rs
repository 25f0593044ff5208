//! From a trial's measurements to its rows in the tables.

use std::time::Duration;

use nearmiss_core::{Answer, Scene, Timing};

use super::block::{Block, Measurements};
use super::errors;
use crate::Trial;
use crate::results::{FrameRow, GapRow, RepeatRow, Results, Status, TrialRow};
use crate::statistics::{Sorted, median_time};
use crate::worker::Failure;

pub(super) fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

pub(super) fn add(block: &Block, trial: &Trial, outcome: &Result<Measurements, Failure>, results: &mut Results) {
    let guarantee = trial.configured.guarantee(block.query, Some(&block.made.scene));
    let mut row = TrialRow {
        trial: trial.id(&block.spec.name, block.query),
        scene: block.spec.name.clone(),
        query: block.query.to_string(),
        backend: trial.backend.to_owned(),
        params: trial.params(),
        seed: trial.seed,
        threads: trial.threads,
        samples: block.made.scene.samples(),
        label: trial.label.clone(),
        guarantee: if trial.supported { guarantee.to_string() } else { String::new() },
        scene_group: block.spec.group.clone(),
        scene_params: block.spec.params.clone(),
        triangles_a: block.made.triangles[0],
        triangles_b: block.made.triangles[1],
        bodies: if let Scene::Crowd(crowd) = &block.made.scene { Some(crowd.bodies()) } else { None },
        density: block.made.density,
        repeats: block.measure.repeats,
        ..TrialRow::default()
    };
    match outcome {
        Err(failure) => (row.status, row.message) = (failure.status, failure.message.clone()),
        Ok(measured) => {
            let means = measured.passes.iter().map(|pass| microseconds(pass.total()) / row.samples as f64);
            let means: Vec<f64> = means.collect();
            add_costs(&mut row, measured, &means);
            errors::add(&mut row, block, measured);
            row.message.clone_from(&measured.remark);
            if block.made.scene.has_frames() {
                add_frames(&mut row, measured, &mut results.frames);
            }
            let mut broken = measured.verdicts.iter().enumerate().filter(|(_, verdict)| verdict.breaks(guarantee));
            if let Some((first, _)) = broken.next() {
                let (count, samples) = (broken.count() + 1, row.samples);
                row.guarantee_broken = true;
                row.message =
                    format!("declared {guarantee}, but is not on {count} of {samples} samples; the first is {first}");
            }
            let repeats = means.iter().enumerate();
            results.repeats.extend(repeats.map(|(repeat, &mean_us)| RepeatRow {
                trial: row.trial.clone(),
                repeat,
                mean_us,
            }));
            results.gaps.extend(by_gap(&row.trial, block.made.gaps.as_deref().unwrap_or_default(), measured));
        }
    }
    results.trials.push(row);
}

fn add_costs(row: &mut TrialRow, measured: &Measurements, means: &[f64]) {
    row.build_ms = Some(measured.build.time.as_nanos() as f64 / 1e6);
    row.memory_bytes = Some(measured.build.memory_bytes);
    if let Some(means) = Sorted::new(means.iter().copied()) {
        let (low, high) = means.median_interval();
        (row.mean_us, row.mean_us_low, row.mean_us_high) = (Some(means.median()), Some(low), Some(high));
    }
    if let Some(times) = Sorted::new((0..row.samples).map(|sample| microseconds(measured.sample_time(sample).total())))
    {
        (row.median_us, row.p99_us) = (Some(times.median()), Some(times.quantile(0.99)));
    }
    let [volume_tests, triangle_tests] = mean_counts(measured, &(0..measured.counters.len()).collect::<Vec<_>>());
    (row.volume_tests, row.triangle_tests) = (Some(volume_tests), Some(triangle_tests));
}

fn add_frames(row: &mut TrialRow, measured: &Measurements, frames: &mut Vec<FrameRow>) {
    let mean = |part: fn(&Timing) -> Duration| {
        microseconds(median_time(measured.passes.iter().map(part))) / row.samples as f64
    };
    (row.update_us, row.query_us) = (Some(mean(|pass| pass.update)), Some(mean(|pass| pass.query)));
    for (frame, (answer, verdict)) in measured.answers.iter().zip(&measured.verdicts).enumerate() {
        let Timing { update, query } = measured.sample_time(frame);
        let (update_us, query_us) = (microseconds(update), microseconds(query));
        let true_pairs = matches!(answer, Answer::Set(_)).then_some(verdict.positives);
        frames.push(FrameRow { trial: row.trial.clone(), frame, update_us, query_us, true_pairs });
    }
}

fn mean_counts(measured: &Measurements, samples: &[usize]) -> [f64; 2] {
    let mut total = nearmiss_core::Counters::default();
    samples.iter().for_each(|&sample| total += measured.counters[sample]);
    [total.volume_tests, total.triangle_tests].map(|count| count as f64 / samples.len() as f64)
}

fn by_gap(trial: &str, gaps: &[f64], measured: &Measurements) -> Vec<GapRow> {
    let mut samples: Vec<usize> = (0..gaps.len()).collect();
    samples.sort_by(|&i, &j| gaps[i].total_cmp(&gaps[j]));
    let row = |samples: &[usize]| {
        let times = Sorted::new(samples.iter().map(|&sample| microseconds(measured.sample_time(sample).total())))?;
        let [volume_tests, triangle_tests] = mean_counts(measured, samples);
        Some(GapRow {
            trial: trial.to_owned(),
            gap: gaps[samples[0]],
            samples: samples.len(),
            mean_us: times.mean(),
            median_us: times.median(),
            volume_tests,
            triangle_tests,
            ..errors::at_gap(samples.iter().map(|&sample| &measured.verdicts[sample]))
        })
    };
    samples.chunk_by(|&i, &j| gaps[i] == gaps[j]).filter_map(row).collect()
}

/// For the rows of one block: after how many queries each has made up for building more slowly than
/// the quickest builder with as many threads.
pub(super) fn add_break_even(rows: &mut [TrialRow]) {
    let cost = |row: &TrialRow| row.build_ms.zip(row.mean_us).filter(|_| row.status == Status::Ok);
    let thread_counts: std::collections::BTreeSet<usize> = rows.iter().map(|row| row.threads).collect();
    for threads in thread_counts {
        let rivals = rows.iter().filter(|row| row.threads == threads).filter_map(|row| Some((cost(row)?, &row.label)));
        let Some(((least_build, its_query), label)) = rivals.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else { continue };
        let label = label.clone();
        for row in rows.iter_mut().filter(|row| row.threads == threads) {
            let Some((build, query)) = cost(row) else { continue };
            let repaid = (query < its_query).then(|| ((build - least_build) * 1e3 / (its_query - query)).ceil());
            row.break_even_queries = if row.label == label { Some(0.0) } else { repaid };
            row.break_even_against.clone_from(&label);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_build_pays_only_if_its_queries_are_faster() {
        let row = |label: &str, build_ms, mean_us| TrialRow {
            label: label.into(),
            build_ms: Some(build_ms),
            mean_us: Some(mean_us),
            ..TrialRow::default()
        };
        let mut rows = [row("fast", 11.0, 10.0), row("cheap", 1.0, 110.0), row("poor", 5.0, 200.0)];
        add_break_even(&mut rows);
        assert_eq!(rows.each_ref().map(|row| row.break_even_queries), [Some(100.0), Some(0.0), None]);
        assert!(rows.iter().all(|row| row.break_even_against == "cheap"));
    }
}
