//! One search for pairs, shared out among the threads.

use std::ops::Range;

use nearmiss_core::{Probe, share_out};

/// Each thread's findings, and its working space `S`. They are kept, so a warm search allocates
/// nothing.
pub(crate) struct Gather<S = (), T = [u32; 2]>(Vec<Share<S, T>>);

/// The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Share<S, T> {
    space: S,
    found: Vec<T>,
}

type Search<'a, S, P, T> = &'a (dyn Fn(Range<usize>, &mut S, &mut P, &mut Vec<T>) + Sync);

impl<S, T> Default for Gather<S, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S: Default + Send, T: Send> Gather<S, T> {
    /// Calls `search` on runs that make up `0..tasks`, and appends all that it finds to `found`.
    pub(crate) fn run<P: Probe>(
        &mut self,
        tasks: usize,
        probe: &mut P,
        found: &mut Vec<T>,
        search: impl Fn(Range<usize>, &mut S, &mut P, &mut Vec<T>) + Sync,
    ) {
        self.share(tasks, probe, found, &search);
    }

    /// Behind a virtual call each search is compiled once, and this once for all.
    fn share<P: Probe>(
        &mut self,
        tasks: usize,
        probe: &mut P,
        found: &mut Vec<T>,
        search: Search<S, P, T>,
    ) {
        let threads = rayon::current_num_threads();
        self.0.resize_with(threads, || Share { space: S::default(), found: Vec::new() });
        if threads == 1 || tasks <= 1 {
            return search(0..tasks, &mut self.0[0].space, probe, found);
        }
        let mut shares: Vec<(P, &mut Share<S, T>)> =
            self.0.iter_mut().map(|share| (P::default(), share)).collect();
        share_out(tasks, &mut shares, |run, (total, share)| {
            // The totals lie side by side, so counting straight into them would make the threads
            // contend.
            let mut probe = P::default();
            search(run, &mut share.space, &mut probe, &mut share.found);
            total.absorb(probe);
        });
        for (total, share) in shares {
            probe.absorb(total);
            found.append(&mut share.found);
        }
    }
}
