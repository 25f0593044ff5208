//! One search for pairs, shared out among the threads.

use std::ops::Range;

use nearmiss_core::{Probe, share_out};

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
        let mut shares: Vec<(P, &mut Share<S>)> = self.0.iter_mut().map(|share| (P::default(), share)).collect();
        share_out(tasks, &mut shares, |run, (total, share)| {
            // The totals lie side by side, so counting straight into them would make the threads contend.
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
