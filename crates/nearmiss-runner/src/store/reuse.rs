//! Which stored trials a run takes over, and which it has yet to do.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use nearmiss_experiment::{Plan, Task};
use nearmiss_results::{Group, Manifest, Record, StoreError, hash_of};

use super::folder::{Reuse, Stock};

/// What a run of `plan` would take over. A trial's place and label depend on the others, so they
/// are renewed.
pub(super) fn stock(folder: &Path, plan: &Plan, reuse: Reuse) -> Result<Stock, StoreError> {
    let tasks: HashMap<&str, &Task> =
        plan.tasks.iter().map(|task| (task.key.as_str(), task)).collect();
    let (changed, mut manifest) =
        (changed_plugins(plan, &Manifest::load(folder).unwrap_or_default()), plan.manifest.clone());
    // A refusal names the plug-ins whose code differs.
    manifest
        .backends
        .iter_mut()
        .filter(|it| changed.contains(&&*it.name))
        .for_each(|record| record.code.clear());
    let is_changed = |task: &&&Task| changed.contains(&task.trial.backend);
    Stock::take(folder, &manifest, reuse, |_, old| {
        let task = tasks.get(old.key.as_str()).filter(|task| !is_changed(task))?;
        let mut record = Record { position: task.position, ..old.clone() };
        record.row.set_label(&task.trial.label);
        if let Some(group) = record
            .group
            .as_mut()
            .filter(|group| tasks.get(&*group.key).is_none_or(|it| is_changed(&it)))
        {
            group.retire();
        }
        Some(record)
    })
}

/// The tasks that a run in `folder` would have to do. Nothing is written.
pub(crate) fn preview<'p, 'a>(
    folder: &Path,
    plan: &'p Plan<'a>,
    reuse: Reuse,
    retry_failed: bool,
) -> Result<Vec<&'p Task<'a>>, StoreError> {
    let records = stock(folder, plan, reuse)?.records;
    let find = |position| {
        records
            .binary_search_by_key(&position, |record| record.position)
            .ok()
            .map(|at| &records[at])
    };
    Ok(pending(plan, retry_failed, find))
}

/// A failure stands as a result only under the limits that it happened under, and the want of an
/// adapter never. A time stands only if it is tied to the same reference as all that it will be
/// compared with.
pub(super) fn pending<'p, 'a, 'r>(
    plan: &'p Plan<'a>,
    retry_failed: bool,
    record: impl Fn(usize) -> Option<&'r Record>,
) -> Vec<&'p Task<'a>> {
    let limits = Some(plan.experiment.measure.limits());
    let stands = |record: &Record| match record.row.status.is_failure() {
        true => !retry_failed && record.limits == limits,
        false => record.limits.is_some(),
    };
    let mut pending = Vec::new();
    for block in plan.tasks.chunk_by(Task::has_block_of) {
        let is_missing = |task: &Task| task.ours && !record(task.position).is_some_and(stands);
        let group = |task: &Task| record(task.position)?.group.as_ref();
        let references: HashSet<&str> =
            block.iter().filter_map(group).map(|group| &*group.key).collect();
        let must_tie = references.len() > 1
            || block.iter().any(|task| task.trial.supported && is_missing(task));
        let reference =
            latest_reference(block, block.iter().filter_map(group)).map(|task| &task.key);
        let is_adrift = |task: &Task| {
            task.ours && group(task).is_some_and(|group| Some(&group.key) != reference)
        };
        pending.extend(block.iter().filter(|task| is_missing(task) || must_tie && is_adrift(task)));
    }
    pending
}

/// The reference of the latest of these groups, if the block still has it.
pub(super) fn latest_reference<'p, 'a, 'r>(
    block: &'p [Task<'a>],
    groups: impl Iterator<Item = &'r Group>,
) -> Option<&'p Task<'a>> {
    let latest = groups.max_by_key(|group| &group.moment)?;
    block.iter().find(|task| task.key == latest.key)
}

/// The plug-ins of a plan whose files are not known to be as they were in an earlier run.
///
/// Those files are known only once a trial has run, so no key holds them: the manifest does.
fn changed_plugins<'a>(plan: &'a Plan, old: &Manifest) -> Vec<&'a str> {
    let plugins = plan
        .experiment
        .available
        .plugins
        .iter()
        .filter_map(|it| Some((&*it.name, &it.program.as_ref()?.folder)));
    let has_changed = |(name, folder): &(&str, &std::path::PathBuf)| {
        let is_as_it_was = |file: &nearmiss_results::InputRecord| {
            hash_of(&folder.join(&file.path)).as_ref() == Some(&file.blake3)
        };
        !old.backends
            .iter()
            .any(|record| record.name == *name && record.files.iter().all(is_as_it_was))
    };
    plugins.filter(has_changed).map(|(name, _)| name).collect()
}
