//! Adding trials to a run's folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nearmiss_experiment::{Plan, Task};
use nearmiss_results::{
    InputRecord, LeftOut, Manifest, Record, Results, StoreError, answers_path, assemble,
    is_as_drawn, journal, write_whole,
};

use super::cache::Cache;
use super::folder::{Lock, Reuse, Stock, is_hash, prune, set_aside_edited_answers};
use super::reuse::{latest_reference, pending, stock};
use super::room::Room;
use crate::error::RunError;

/// During a run the tables are written again after this long, or after 20 times as long as that
/// takes.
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
    room: Room,
    next_tables: Instant,
}

impl Store {
    /// The folder for a run that is given none: the first of `runs/NAME`, `runs/NAME-2` and so on
    /// that is new, or holds nothing but results of this plan.
    pub fn usual_folder(plan: &Plan) -> PathBuf {
        let is_free =
            |folder: &PathBuf| !folder.exists() || stock(folder, plan, Reuse::All).is_ok();
        let mut name = plan.slug();
        name.extend(plan.manifest.shard.map(|[index, count]| format!("-shard-{index}-of-{count}")));
        let names =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        names.map(|name| Path::new("runs").join(name)).find(is_free).unwrap_or_default()
    }

    /// Takes a folder over, with those of its results that `reuse` keeps.
    pub fn open(folder: &Path, plan: &Plan, reuse: Reuse) -> Result<Self, StoreError> {
        let expected =
            plan.tasks.iter().filter(|task| task.ours).map(|task| task.position).collect();
        let store = Self::begin(
            folder,
            plan.manifest.clone(),
            expected,
            |reuse| stock(folder, plan, reuse),
            reuse,
        )?;
        let scenes: HashSet<String> =
            plan.experiment.scenes.iter().map(|scene| plan.scene_key(scene)).collect();
        prune(&Cache::of_run(folder).0, |stem, _| is_hash(stem, 32), |stem| scenes.contains(stem))?;
        Ok(store)
    }

    pub(super) fn begin(
        folder: &Path,
        mut manifest: Manifest,
        expected: Vec<usize>,
        stock: impl Fn(Reuse) -> Result<Stock, StoreError>,
        reuse: Reuse,
    ) -> Result<Self, StoreError> {
        // Not even the lock is put into a folder that is no run's.
        stock(Reuse::Nothing)?;
        let lock = Lock::take(folder)?;
        let Stock { mut records, in_journal, started } = stock(reuse)?;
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
        let kept: HashSet<&str> =
            records.iter().filter(|it| it.answers.is_some()).map(|it| &*it.row.trial).collect();
        prune(
            &answers,
            |stem, ending| {
                ending == "csv" && stem.rsplit_once('-').is_some_and(|(_, hash)| is_hash(hash, 16))
            },
            |id| kept.contains(id),
        )?;
        if !in_journal && is_as_drawn(folder, "index.html") {
            // The page may show results that are gone. If it cannot be removed, drawing the new one
            // will say so.
            let _ = fs::remove_file(folder.join("index.html"));
        }
        let mut room = Room::default();
        records.iter_mut().for_each(|record| room.take(record));
        let records = records.into_iter().map(|record| (record.position, record)).collect();
        let mut state = State {
            manifest,
            records,
            expected,
            journal: journal::Appender::open(folder)?,
            room,
            next_tables: Instant::now(),
        };
        state.save_tables(folder, false)?;
        Ok(Self {
            folder: folder.to_owned(),
            state: Mutex::new(state),
            stop: Arc::default(),
            _lock: lock,
        })
    }

    /// Copies from another folder the trials of this shard that it has and this one lacks.
    pub fn take_over(&self, folder: &Path, plan: &Plan) -> Result<(), RunError> {
        let theirs = Manifest::load(folder).unwrap_or_default();
        for record in stock(folder, plan, Reuse::Fitting)?.records {
            let held =
                self.state().records.get(&record.position).map(|held| held.row.status.is_failure());
            if plan.tasks[record.position].ours
                && held.is_none_or(|failed| failed && !record.row.status.is_failure())
            {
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

    /// Reads a run. If it was killed, its tables are first brought up to date, where the folder can
    /// be written.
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
    pub(crate) fn pending<'p, 'a>(
        &self,
        plan: &'p Plan<'a>,
        retry_failed: bool,
    ) -> Vec<&'p Task<'a>> {
        let state = self.state();
        pending(plan, retry_failed, |position| state.records.get(&position))
    }

    /// The trial that the stored times of a block are tied to.
    pub(crate) fn reference<'p, 'a>(&self, block: &'p [Task<'a>]) -> Option<&'p Task<'a>> {
        let state = self.state();
        latest_reference(
            block,
            block.iter().filter_map(|task| state.records.get(&task.position)?.group.as_ref()),
        )
    }

    /// How many stored trials are of some kind.
    pub(crate) fn count(&self, is_meant: impl Fn(&Record) -> bool) -> usize {
        self.state().records.values().filter(|record| is_meant(record)).count()
    }

    /// Looks at what the stored views of failures take.
    pub(crate) fn room<T>(&self, look: impl FnOnce(&Room) -> T) -> T {
        look(&self.state().room)
    }

    /// Whether a record would be news: none is held at its position, or only a failure of another
    /// kind.
    pub(super) fn lacks(&self, record: &Record) -> bool {
        self.state()
            .records
            .get(&record.position)
            .is_none_or(|held| held.row.status.is_failure() && held != record)
    }

    /// Notes trials that could not begin.
    pub(crate) fn leave_out(&self, trials: &[LeftOut]) {
        self.state().manifest.left_out.extend_from_slice(trials);
    }

    /// Stores which files a plug-in has loaded. That comes before any trial which depends on them.
    pub(crate) fn add_files(&self, backend: &str, files: &[InputRecord]) -> Result<(), RunError> {
        let mut state = self.state();
        if self.stop.load(Ordering::SeqCst) {
            return Err(RunError::Stopped);
        }
        Ok(if state.manifest.add_files(backend, files) {
            state.manifest.save(&self.folder)
        } else {
            Ok(())
        }?)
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
        state.room.take(&mut record);
        state.records.insert(record.position, record);
        if Instant::now() > state.next_tables {
            state.save_tables(&self.folder, false)?;
        }
        Ok(())
    }
}

impl State {
    /// Until the `last` time the manifest says that the run is incomplete, which sends readers to
    /// the journal.
    fn save_tables(&mut self, folder: &Path, last: bool) -> Result<Results, StoreError> {
        let start = Instant::now();
        let mut results = assemble(&self.manifest, self.records.values());
        results.manifest.complete =
            last && self.expected.iter().all(|position| self.records.contains_key(position));
        results.save(folder)?;
        self.next_tables = Instant::now() + TABLES_EVERY.max(20 * start.elapsed());
        Ok(results)
    }
}
