//! Builds that survive a fork, which is how Python's multiprocessing starts its workers.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Does work that uses rayon. A forked process has the global pool without its threads, and would
/// wait for them forever, so it gets a pool of its own.
pub fn on_live_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match pool_after_fork() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

fn pool_after_fork() -> Option<&'static ThreadPool> {
    static FIRST: OnceLock<u32> = OnceLock::new();
    static LATEST: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let process = std::process::id();
    if *FIRST.get_or_init(|| process) == process || rayon::current_thread_index().is_some() {
        return None;
    }
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if latest.is_none_or(|(owner, _)| owner != process) {
        *latest = Some((process, Box::leak(Box::new(ThreadPoolBuilder::new().build().ok()?))));
    }
    latest.map(|(_, pool)| pool)
}
