//! The folder of a run while it is written.
//!
//! A trial is finished once its answers and then its record in the journal are on the disk. The tables and
//! the report only follow from the journal, so a run that is ended at any moment loses no finished trial.

mod cache;
mod drift;
mod folder;
pub(crate) mod journal;
mod loaded;
mod merge;
mod record;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use cache::Cache;
pub(crate) use drift::Group;
pub use folder::Reuse;
pub(crate) use loaded::hash_of;
pub use merge::merge;
pub(crate) use record::{Record, assemble};

use crate::plan::Task;
use crate::results::{InputRecord, Manifest, Results, StoreError, answers_path, is_as_drawn, write_whole};
use crate::{Plan, RunError};
use folder::{Lock, Stock, is_hash, prune, set_aside_edited_answers};

/// During a run the tables are written again after this long, or after 20 times as long as that takes.
const TABLES_EVERY: Duration = Duration::from_secs(2);

/// A run's folder, which no other run can write to meanwhile.
pub struct Store {
    folder: PathBuf,
    state: Mutex<State>,
    stop: Arc<AtomicBool>,
    _lock: Lock,
}

struct State {
    manifest: Manifest,
    /// By position.
    records: BTreeMap<usize, Record>,
    /// The positions that make the run complete.
    expected: Vec<usize>,
    journal: journal::Appender,
    next_tables: Instant,
}

impl Store {
    /// The folder for a run that is given none: the first of `runs/NAME`, `runs/NAME-2` and so on that is new,
    /// or holds nothing but results of this plan.
    pub fn usual_folder(plan: &Plan) -> PathBuf {
        let is_free = |folder: &PathBuf| !folder.exists() || stock(folder, plan, Reuse::All).is_ok();
        let mut name = plan.slug();
        name.extend(plan.manifest.shard.map(|[index, count]| format!("-shard-{index}-of-{count}")));
        let names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        names.map(|name| Path::new("runs").join(name)).find(is_free).unwrap_or_default()
    }

    /// Takes a folder over, with those of its results that `reuse` keeps.
    pub fn open(folder: &Path, plan: &Plan, reuse: Reuse) -> Result<Self, StoreError> {
        let expected = plan.tasks.iter().filter(|task| task.ours).map(|task| task.position).collect();
        let store = Self::begin(folder, plan.manifest.clone(), expected, |reuse| stock(folder, plan, reuse), reuse)?;
        let scenes: HashSet<String> = plan.experiment.scenes.iter().map(|scene| plan.scene_key(scene)).collect();
        prune(&Cache::of_run(folder).0, |stem, _| is_hash(stem, 32), |stem| scenes.contains(stem))?;
        Ok(store)
    }

    fn begin(
        folder: &Path,
        mut manifest: Manifest,
        expected: Vec<usize>,
        stock: impl Fn(Reuse) -> Result<Stock, StoreError>,
        reuse: Reuse,
    ) -> Result<Self, StoreError> {
        // Not even the lock is put into a folder that is no run's.
        stock(Reuse::Nothing)?;
        let lock = Lock::take(folder)?;
        let Stock { records, in_journal, started } = stock(reuse)?;
        manifest.started = started.unwrap_or(manifest.started);
        let old = Manifest::load(folder).unwrap_or_default();
        for backend in records.iter().map(|record| &record.row.backend).collect::<HashSet<_>>() {
            manifest.add_files(backend, old.files_of(backend));
        }
        if !in_journal {
            set_aside_edited_answers(folder)?;
            journal::rewrite(folder, &records)?;
        }
        manifest.save(folder)?;

        let answers = folder.join("answers");
        fs::create_dir_all(&answers).map_err(|error| StoreError::writing(&answers, &error))?;
        let kept: HashSet<&str> = records.iter().filter(|it| it.answers.is_some()).map(|it| &*it.row.trial).collect();
        prune(
            &answers,
            |stem, ending| ending == "csv" && stem.rsplit_once('-').is_some_and(|(_, hash)| is_hash(hash, 16)),
            |id| kept.contains(id),
        )?;
        if !in_journal && is_as_drawn(folder, "index.html") {
            // The page may show results that are gone. If it cannot be removed, drawing the new one will say so.
            let _ = fs::remove_file(folder.join("index.html"));
        }
        let records = records.into_iter().map(|record| (record.position, record)).collect();
        let mut state = State {
            manifest,
            records,
            expected,
            journal: journal::Appender::open(folder)?,
            next_tables: Instant::now(),
        };
        state.save_tables(folder, false)?;
        Ok(Self { folder: folder.to_owned(), state: Mutex::new(state), stop: Arc::default(), _lock: lock })
    }

    /// Copies from another folder the trials of this shard that it has and this one lacks.
    pub fn take_over(&self, folder: &Path, plan: &Plan) -> Result<(), RunError> {
        let theirs = Manifest::load(folder).unwrap_or_default();
        for record in stock(folder, plan, Reuse::Fitting)?.records {
            let held = self.state().records.get(&record.position).map(|held| held.row.status.is_failure());
            if plan.tasks[record.position].ours && held.is_none_or(|failed| failed && !record.row.status.is_failure()) {
                let answers = record.read_answers(folder);
                self.add_files(&record.row.backend, theirs.files_of(&record.row.backend))?;
                self.add(record, answers.as_deref())?;
            }
        }
        Ok(())
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Once this is set no more trials are stored. A signal handler may set it.
    pub fn stop_flag(&self) -> &Arc<AtomicBool> {
        &self.stop
    }

    /// Stops the run, from any thread, and writes the tables of all that it has finished.
    pub fn close(&self) -> Result<Results, StoreError> {
        self.stop.store(true, Ordering::SeqCst);
        self.state().save_tables(&self.folder, true)
    }

    /// Reads a run. If it was killed, its tables are first brought up to date, where the folder can be written.
    pub fn recover(folder: &Path) -> Result<Results, StoreError> {
        if Manifest::load(folder)?.complete {
            return Results::load(folder);
        }
        let lock = Lock::take(folder);
        let results = Results::load(folder)?;
        if lock.is_ok() {
            results.save(folder)?;
        }
        Ok(results)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tasks of this shard that are still to be run.
    pub(crate) fn pending<'p, 'a>(&self, plan: &'p Plan<'a>, retry_failed: bool) -> Vec<&'p Task<'a>> {
        let state = self.state();
        pending(plan, retry_failed, |position| state.records.get(&position))
    }

    /// The trial that the stored times of a block are tied to.
    pub(crate) fn reference<'p, 'a>(&self, block: &'p [Task<'a>]) -> Option<&'p Task<'a>> {
        let state = self.state();
        drift::reference(block, block.iter().filter_map(|task| state.records.get(&task.position)?.group.as_ref()))
    }

    /// How many trials have a slice.
    pub(crate) fn slices(&self) -> usize {
        self.state().records.values().filter(|record| record.section.is_some()).count()
    }

    /// How many have a picture.
    pub(crate) fn pictures(&self) -> usize {
        self.state().records.values().filter(|record| record.picture.is_some()).count()
    }

    /// How many have a film: in one scene, and in all.
    pub(crate) fn films(&self, scene: &str) -> [usize; 2] {
        let state = self.state();
        let filmed = || state.records.values().filter(|record| !record.films.is_empty());
        [filmed().filter(|record| record.row.scene == scene).count(), filmed().count()]
    }

    /// Stores which files a plug-in has loaded. That comes before any trial which depends on them.
    pub(crate) fn add_files(&self, backend: &str, files: &[InputRecord]) -> Result<(), RunError> {
        let mut state = self.state();
        if self.stop.load(Ordering::SeqCst) {
            return Err(RunError::Stopped);
        }
        Ok(if state.manifest.add_files(backend, files) { state.manifest.save(&self.folder) } else { Ok(()) }?)
    }

    /// Stores a finished trial, with its table of answers if it has one.
    pub(crate) fn add(&self, mut record: Record, answers: Option<&[u8]>) -> Result<(), RunError> {
        let mut state = self.state();
        if self.stop.load(Ordering::SeqCst) {
            return Err(RunError::Stopped);
        }
        if let Some(table) = answers {
            write_whole(&answers_path(&self.folder, &record.row.trial), table)?;
            record.answers = Some(blake3::hash(table).to_string());
        }
        state.journal.append(&record)?;
        state.records.insert(record.position, record);
        if Instant::now() > state.next_tables {
            state.save_tables(&self.folder, false)?;
        }
        Ok(())
    }
}

impl State {
    /// Until the `last` time the manifest says that the run is incomplete, which sends readers to the journal.
    fn save_tables(&mut self, folder: &Path, last: bool) -> Result<Results, StoreError> {
        let start = Instant::now();
        let mut results = assemble(&self.manifest, self.records.values());
        results.manifest.complete = last && self.expected.iter().all(|position| self.records.contains_key(position));
        results.save(folder)?;
        self.next_tables = Instant::now() + TABLES_EVERY.max(20 * start.elapsed());
        Ok(results)
    }
}

/// What a run of `plan` would take over. A trial's place and label depend on the others, so they are renewed.
fn stock(folder: &Path, plan: &Plan, reuse: Reuse) -> Result<Stock, StoreError> {
    let tasks: HashMap<&str, &Task> = plan.tasks.iter().map(|task| (task.key.as_str(), task)).collect();
    let (changed, mut manifest) =
        (loaded::changed(plan, &Manifest::load(folder).unwrap_or_default()), plan.manifest.clone());
    // A refusal names the plug-ins whose code differs.
    manifest.backends.iter_mut().filter(|it| changed.contains(&&*it.name)).for_each(|record| record.code.clear());
    let is_changed = |task: &&&Task| changed.contains(&task.trial.backend);
    Stock::take(folder, &manifest, reuse, |_, old| {
        let task = tasks.get(old.key.as_str()).filter(|task| !is_changed(task))?;
        let mut record = Record { position: task.position, ..old.clone() };
        record.row.set_label(&task.trial.label);
        if let Some(group) =
            record.group.as_mut().filter(|group| tasks.get(&*group.key).is_none_or(|it| is_changed(&it)))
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
    let find = |position| records.binary_search_by_key(&position, |record| record.position).ok().map(|at| &records[at]);
    Ok(pending(plan, retry_failed, find))
}

/// A failure stands as a result only under the limits that it happened under, and the want of an adapter never.
/// A time stands only if it is tied to the same reference as all that it will be compared with.
fn pending<'p, 'a, 'r>(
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
        let references: HashSet<&str> = block.iter().filter_map(group).map(|group| &*group.key).collect();
        let must_tie = references.len() > 1 || block.iter().any(|task| task.trial.supported && is_missing(task));
        let reference = drift::reference(block, block.iter().filter_map(group)).map(|task| &task.key);
        let is_adrift = |task: &Task| task.ours && group(task).is_some_and(|group| Some(&group.key) != reference);
        pending.extend(block.iter().filter(|task| is_missing(task) || must_tie && is_adrift(task)));
    }
    pending
}
