//! One search for pairs, shared out among the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use nearmiss_core::Probe;
use rayon::prelude::*;

/// Each thread's pairs, and its working space `S`. They are kept, so a warm search allocates nothing.
#[derive(Default)]
pub(crate) struct Gather<S = ()>(Vec<Share<S>>);

/// The alignment keeps threads off each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Share<S> {
    space: S,
    found: Vec<[u32; 2]>,
}

impl<S: Default + Send> Gather<S> {
    /// Calls `search` on runs that make up `0..tasks`, and appends all that it finds to `found`.
    pub(crate) fn run<P: Probe>(
        &mut self,
        tasks: usize,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
        search: impl Fn(Range<usize>, &mut S, &mut P, &mut Vec<[u32; 2]>) + Sync,
    ) {
        let threads = rayon::current_num_threads();
        self.0.resize_with(threads, Share::default);
        if threads == 1 || tasks <= 1 {
            return search(0..tasks, &mut self.0[0].space, probe, found);
        }
        // Tasks differ widely in cost, so threads take short runs of them as they become free.
        let (run, next) = (tasks.div_ceil(64 * threads), AtomicUsize::new(0));
        let work = |share: &mut Share<S>| {
            let mut probe = P::default();
            share.found.clear();
            let starts = std::iter::repeat_with(|| next.fetch_add(run, Ordering::Relaxed));
            for start in starts.take_while(|&start| start < tasks) {
                search(start..tasks.min(start + run), &mut share.space, &mut probe, &mut share.found);
            }
            probe
        };
        probe.absorb(self.0.par_iter_mut().map(work).reduce(P::default, |mut sum, other| {
            sum.absorb(other);
            sum
        }));
        self.0.iter().for_each(|share| found.extend_from_slice(&share.found));
    }
}
