//! The right to write to a folder.
//!
//! Some file systems of clusters are mounted without locks. There the right is a lease: a file that
//! only one process can create, and that its holder renews for as long as it lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{process, thread};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use nearmiss_results::StoreError;

pub(super) const LOCK: &str = ".lock";
pub(super) const LEASE: &str = ".lease";

const RENEWED_EVERY: Duration = Duration::from_secs(10);
/// Shorter than the two minutes that Slurm waits before it starts a job again.
const LAPSES_AFTER: Duration = Duration::from_secs(60);

const TAKEN: &str = "another run is writing here; wait for it, or choose another --out";

#[expect(dead_code, reason = "each is held until it is dropped")]
pub(in crate::store) enum Lock {
    /// It ends with the process, however that ends.
    File(File),
    Lease(Lease),
}

impl Lock {
    pub(in crate::store) fn take(folder: &Path) -> Result<Self, StoreError> {
        let open = || File::options().create(true).append(true).open(folder.join(LOCK));
        let file = fs::create_dir_all(folder)
            .and_then(|()| open())
            .map_err(|error| StoreError::writing(folder, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(Self::File(file)),
            Err(TryLockError::WouldBlock) => Err(StoreError::new(folder, TAKEN)),
            Err(TryLockError::Error(_)) => Lease::take(folder).map(Self::Lease),
        }
    }
}

pub(in crate::store) struct Lease {
    path: PathBuf,
    /// The thread that renews it ends when this is dropped.
    _alive: Sender<()>,
}

impl Lease {
    fn take(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(LEASE);
        if has_lapsed(&path) {
            _ = fs::remove_file(&path);
        }
        let mut file = File::create_new(&path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => StoreError::new(
                folder,
                format!("{TAKEN}. One that was killed on another machine counts for a minute"),
            ),
            _ => StoreError::writing(&path, &error),
        })?;
        let holder = format!("{} {}", process::id(), host());
        let mut renew = move || {
            file.rewind()
                .and_then(|()| file.write_all(holder.as_bytes()))
                .and_then(|()| file.sync_all())
        };
        renew().map_err(|error| StoreError::writing(&path, &error))?;
        let (_alive, dropped) = mpsc::channel();
        thread::spawn(move || {
            while dropped.recv_timeout(RENEWED_EVERY) == Err(RecvTimeoutError::Timeout) {
                // A disk that cannot be written stops the run by itself.
                _ = renew();
            }
        });
        Ok(Self { path, _alive })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

fn host() -> String {
    System::host_name().unwrap_or_default()
}

/// On this machine the holder can be looked up, even if it is suspended. On another, only the
/// file's age tells.
fn has_lapsed(lease: &Path) -> bool {
    let holder = fs::read_to_string(lease).unwrap_or_default();
    match holder
        .split_once(' ')
        .filter(|(_, its_host)| *its_host == host())
        .and_then(|(id, _)| id.parse::<Pid>().ok())
    {
        Some(id) => {
            let mut system = System::new();
            system.refresh_processes_specifics(
                ProcessesToUpdate::Some(&[id]),
                false,
                ProcessRefreshKind::nothing(),
            );
            system.process(id).is_none_or(|process| process.status() == ProcessStatus::Zombie)
        }
        None => fs::metadata(lease)
            .and_then(|file| file.modified())
            .is_ok_and(|renewed| renewed.elapsed().is_ok_and(|age| age > LAPSES_AFTER)),
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_lease_keeps_others_out_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let lease = Lease::take(folder.path()).unwrap();
        assert!(
            Lease::take(folder.path())
                .is_err_and(|error| error.to_string().contains("another run"))
        );
        drop(lease);
        assert!(Lease::take(folder.path()).is_ok());
    }

    #[test]
    fn a_lease_lapses_with_its_process_or_on_another_machine_with_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(LEASE);
        fs::write(&path, format!("{} {}", i32::MAX, host())).unwrap();
        assert!(Lease::take(folder.path()).is_ok());
        fs::write(&path, "1 another-node").unwrap();
        assert!(Lease::take(folder.path()).is_err());
        File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(SystemTime::now() - 2 * LAPSES_AFTER)
            .unwrap();
        assert!(Lease::take(folder.path()).is_ok());
    }
}
