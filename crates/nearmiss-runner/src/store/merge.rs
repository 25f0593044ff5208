//! Joining the shards of an experiment.

use std::path::{Path, PathBuf};

use nearmiss_results::{Manifest, Record, Results, StoreError, answers_path, journal};

use super::folder::{Reuse, Stock, difference};
use super::writer::Store;
use crate::error::RunError;

/// Copies the trials of `shards` into `folder`, which then stands as if one run had made them all.
///
/// The shards must be of one experiment, with the same input bytes and the same build of nearmiss.
/// Where several hold a trial, the first that did not fail is taken. With some missing, the result
/// is marked as incomplete.
pub fn merge(shards: &[PathBuf], folder: &Path, reuse: Reuse) -> Result<Results, RunError> {
    let manifests =
        shards.iter().map(|shard| Manifest::load(shard)).collect::<Result<Vec<_>, _>>()?;
    let Some(first) = manifests.first() else {
        return Err(StoreError::new(folder, "name the shards to merge").into());
    };
    let (mut parts, held) =
        (Vec::new(), Manifest::load(folder).ok().filter(|_| reuse != Reuse::Nothing));
    for (shard, manifest) in shards.iter().zip(&manifests) {
        let refuse = |problem: String| StoreError::new(shard, problem);
        if manifest.plan != first.plan {
            let (other, reason) = (shards[0].display(), difference(manifest, first));
            return Err(refuse(format!(
                "its trials do not go with those of {other}: {reason}; run it again as that was"
            ))
            .into());
        }
        if let Some(file) =
            manifests.iter().chain(&held).find_map(|other| manifest.unlike_file(other))
        {
            let problem = format!(
                "a plug-in loaded {file} with other bytes than in another part; run all again with \
                 --update"
            );
            return Err(refuse(problem).into());
        }
        if reuse == Reuse::Nothing && shard.canonicalize().ok() == folder.canonicalize().ok() {
            return Err(refuse(
                "--overwrite would remove this shard before it is read; choose another --out"
                    .into(),
            )
            .into());
        }
        let missing =
            || refuse(format!("has no {}; copy the whole folder of the shard", journal::FILE));
        let records = journal::read(shard)?.ok_or_else(missing)?.records;
        if let Some(record) = records
            .iter()
            .find(|record| record.answers.is_some() && record.read_answers(shard).is_none())
        {
            return Err(damaged(shard, record).into());
        }
        parts.push((shard, records));
    }

    let started =
        manifests.iter().map(|manifest| &manifest.started).min().cloned().unwrap_or_default();
    let left_out = manifests.iter().flat_map(|manifest| manifest.left_out.clone()).collect();
    let manifest = Manifest { left_out, shard: None, complete: false, started, ..first.clone() };
    let adopt = |old: &Manifest, record: &Record| (old.plan == first.plan).then(|| record.clone());
    let stock = |reuse| Stock::take(folder, first, reuse, adopt);
    let store = Store::begin(folder, manifest, (0..first.planned_trials).collect(), stock, reuse)?;
    for record in manifests.iter().flat_map(|manifest| &manifest.backends) {
        store.add_files(&record.name, &record.files)?;
    }
    for (shard, records) in parts {
        for record in records {
            if store.lacks(&record) {
                let read = |_| record.read_answers(shard).ok_or_else(|| damaged(shard, &record));
                let answers = record.answers.as_ref().map(read).transpose()?;
                store.add(record, answers.as_deref())?;
            }
        }
    }
    Ok(store.close()?)
}

fn damaged(shard: &Path, record: &Record) -> StoreError {
    let cure = "copy it again, or run the shard again, which measures only this trial";
    StoreError::new(
        &answers_path(shard, &record.row.trial),
        format!("is missing or has changed; {cure}"),
    )
}
