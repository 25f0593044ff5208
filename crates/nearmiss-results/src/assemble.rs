//! How the tables of a run follow from the records of its trials.

use std::collections::BTreeSet;

use crate::{Manifest, Record, Results, Section, Snapshot, Status, TrialRow, drift, failures};

/// The results of a run. `records` are in the plan's order.
pub fn assemble<'a>(manifest: &Manifest, records: impl Iterator<Item = &'a Record>) -> Results {
    let mut results = Results {
        manifest: Manifest { scenes: Vec::new(), adapters: Vec::new(), ..manifest.clone() },
        ..Results::default()
    };
    let mut slices = 0;
    let records: Vec<&Record> = records.collect();
    (results.failures, results.surfaces) = failures::collect(&records);
    for record in drift::corrected(records) {
        if results.trials.is_empty() {
            results.manifest.machine = record.machine.clone();
        }
        if results.manifest.scenes.last() != Some(&record.scene) {
            results.manifest.scenes.push(record.scene.clone());
        }
        results.trials.push(record.row.clone());
        results.gaps.extend_from_slice(&record.gaps);
        results.speeds.extend_from_slice(&record.speeds);
        results.frames.extend_from_slice(&record.frames);
        results.repeats.extend_from_slice(&record.repeats);
        if results.portraits.last().is_none_or(|last| last.scene != record.row.scene) {
            results.portraits.extend(record.portrait.clone());
        }
        results.trees.extend(record.tree.clone());
        if let Some(adapter) =
            record.adapter.as_ref().filter(|adapter| !results.manifest.adapters.contains(adapter))
        {
            results.manifest.adapters.push(adapter.clone());
        }
        if results.pictures.len() < Snapshot::MOST_IN_A_RUN {
            results.pictures.extend(record.picture.clone());
        }
        let has_exact_run = results.films.last().is_some_and(|film| film.scene == record.row.scene);
        results.films.extend(
            record.films.iter().filter(|film| film.trial.is_some() || !has_exact_run).cloned(),
        );
        if let Some(section) = record.section.as_ref().filter(|_| slices < Section::MOST_IN_A_RUN) {
            slices += 1;
            match results.sections.last_mut().filter(|last| last.scene == section.scene) {
                Some(last) => last.fields.extend_from_slice(&section.fields),
                None => results.sections.push(section.clone()),
            }
        }
    }
    results
        .trials
        .chunk_by_mut(|a, b| a.scene == b.scene && a.query == b.query)
        .for_each(add_break_even);
    if results.trials.len() == manifest.planned_trials {
        (results.manifest.complete, results.manifest.shard) = (true, None);
    }
    results
}

/// For the rows of one block: after how many queries each has made up for building more slowly than
/// the quickest builder with as many threads on the same kind of processor, and the same reference.
fn add_break_even(rows: &mut [TrialRow]) {
    let cost = |row: &TrialRow| row.build_ms.zip(row.mean_us).filter(|_| row.status == Status::Ok);
    let conditions =
        |row: &TrialRow| (row.threads, row.processor.clone(), row.timing_reference.clone());
    for shared in rows.iter().map(conditions).collect::<BTreeSet<_>>() {
        let belongs = |row: &TrialRow| conditions(row) == shared;
        let rivals =
            rows.iter().filter(|row| belongs(row)).filter_map(|row| Some((cost(row)?, &row.label)));
        let Some(((least_build, its_query), label)) = rivals.min_by(|a, b| a.0.0.total_cmp(&b.0.0))
        else {
            continue;
        };
        let label = label.clone();
        for row in rows.iter_mut().filter(|row| belongs(row)) {
            let Some((build, query)) = cost(row) else { continue };
            let repaid = (query < its_query)
                .then(|| ((build - least_build) * 1e3 / (its_query - query)).ceil());
            row.break_even_queries = if row.label == label { Some(0.0) } else { repaid };
            row.break_even_against.clone_from(&label);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(label: &str, build_ms: f64, mean_us: f64) -> TrialRow {
        TrialRow {
            label: label.into(),
            build_ms: Some(build_ms),
            mean_us: Some(mean_us),
            ..TrialRow::default()
        }
    }

    #[test]
    fn a_slow_build_pays_only_if_its_queries_are_faster() {
        let mut rows = [row("fast", 11.0, 10.0), row("cheap", 1.0, 110.0), row("poor", 5.0, 200.0)];
        add_break_even(&mut rows);
        assert_eq!(
            rows.each_ref().map(|row| row.break_even_queries),
            [Some(100.0), Some(0.0), None]
        );
        assert!(rows.iter().all(|row| row.break_even_against == "cheap"));
    }

    #[test]
    fn a_build_on_another_processor_is_no_rival() {
        let mut rows = [
            row("here", 11.0, 10.0),
            TrialRow { processor: Some("other".into()), ..row("there", 1.0, 99.0) },
        ];
        add_break_even(&mut rows);
        assert_eq!(rows.map(|row| row.break_even_against), ["here", "there"]);
    }
}
