//! Sharing numbered tasks among threads that each have a state of their own.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Calls `work` on runs that make up `0..tasks`, with one thread of the current rayon pool for each
/// state.
///
/// Tasks may differ widely in cost, so the threads take short runs as they become free. With one
/// state there is one run, and nothing is allocated.
pub fn share_out<S: Send>(
    tasks: usize,
    states: &mut [S],
    work: impl Fn(Range<usize>, &mut S) + Sync,
) {
    if let [state] = states {
        return work(0..tasks, state);
    }
    let (threads, next) = (states.len(), AtomicUsize::new(0));
    let (run, states) = (tasks.div_ceil(64 * threads).max(1), Mutex::new(states.iter_mut()));
    on_threads(threads, &|| {
        let Some(state) = states.lock().unwrap_or_else(PoisonError::into_inner).next() else {
            return;
        };
        let starts = std::iter::repeat_with(|| next.fetch_add(run, Ordering::Relaxed));
        starts
            .take_while(|&start| start < tasks)
            .for_each(|start| work(start..tasks.min(start + run), state));
    });
}

/// It is not generic, or rayon's machinery would be compiled again for every backend, query and
/// pass.
fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    if count <= 1 {
        return work();
    }
    rayon::join(|| on_threads(count / 2, work), || on_threads(count - count / 2, work));
}
