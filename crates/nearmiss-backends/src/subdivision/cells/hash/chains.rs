//! The chains of a hash table, laid out so that building and walking them stays in the cache.
//!
//! The buckets are divided into *ranges*. Each run of items keeps its entries sorted by range, and
//! the chains are linked, and later walked, one range at a time. That also needs no lock.

use std::ops::Range;

use rayon::prelude::*;

use super::super::super::held;
use super::entry::{Entry, NONE};

/// About so many entries fall into one range. With their buckets they take 450 kB.
const RANGE_ENTRIES: usize = 16_384;

/// With more, a run would have only a few entries in each.
const MOST_RANGES: usize = 256;

/// The chains that are walked at once.
const WALKERS: usize = 256;

#[derive(Default)]
pub(super) struct Chains {
    stamp: u32,
    /// The stamp, and the chain's first entry.
    buckets: Vec<[u32; 2]>,
    entries: Vec<Entry>,
    /// A range has 2 to this power of buckets.
    range_bits: u32,
    /// Where each *slice* ends, which is the entries of one run in one range. They are listed in
    /// the order of `entries`.
    ends: Vec<u32>,
}

/// The hash spreads best over a prime number of buckets.
fn prime_from(least: usize) -> usize {
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| !n.is_multiple_of(d));
    (least.max(2)..).find(is_prime).unwrap_or(least)
}

impl Chains {
    /// Replaces all entries. `list` gives those of one run, as many as its length says. With
    /// `buckets` at zero, their number follows the entries.
    pub(super) fn fill(
        &mut self,
        buckets: usize,
        lengths: &[usize],
        list: impl Fn(usize, &mut Vec<Entry>) + Sync,
    ) {
        let total: usize = lengths.iter().sum();
        assert!(total < NONE as usize / 2, "the hash table has too many entries; use larger cells");
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp <= 1 || buckets == 0 && total > 2 * self.buckets.len() {
            let buckets = if buckets == 0 { prime_from(total) } else { buckets };
            (self.stamp, self.buckets) = (1, vec![[0; 2]; buckets]);
        }
        if self.entries.capacity() < total {
            self.entries = Vec::with_capacity(total + total / 8);
        }
        self.entries.resize(total, Entry::default());
        let wanted = total.div_ceil(RANGE_ENTRIES).clamp(1, MOST_RANGES);
        self.range_bits = self.buckets.len().div_ceil(wanted).next_power_of_two().ilog2();
        self.sort(lengths, list);
        self.link();
    }

    fn ranges(&self) -> usize {
        self.buckets.len().div_ceil(1 << self.range_bits)
    }

    /// A counting sort of each run. It leaves each entry's bucket in `next`.
    fn sort(&mut self, lengths: &[usize], list: impl Fn(usize, &mut Vec<Entry>) + Sync) {
        let (ranges, bits, buckets) = (self.ranges(), self.range_bits, self.buckets.len() as u32);
        self.ends.clear();
        self.ends.resize(lengths.len() * ranges, 0);
        let (total, mut rest) = (self.entries.len(), &mut self.entries[..]);
        let room = |&length: &usize| {
            (total - rest.len(), rest.split_off_mut(..length).unwrap_or_default())
        };
        let rooms: Vec<_> = lengths.iter().map(room).collect();
        let runs = rooms.into_par_iter().zip(self.ends.par_chunks_mut(ranges)).enumerate();
        runs.for_each_init(Vec::new, |listed, (run, ((start, room), places))| {
            list(run, listed);
            let listed = &mut listed[..room.len()];
            for entry in listed.iter_mut() {
                entry.next = entry.hash() % buckets;
                places[(entry.next >> bits) as usize] += 1;
            }
            let before = |sum, place: &mut u32| sum + std::mem::replace(place, sum);
            places.iter_mut().fold(start as u32, before);
            for entry in listed {
                let place = &mut places[(entry.next >> bits) as usize];
                room[*place as usize - start] = *entry;
                *place += 1;
            }
        });
    }

    /// Puts each entry at the head of its chain.
    fn link(&mut self) {
        let (stamp, size) = (self.stamp, 1 << self.range_bits);
        let mut slices: Vec<Vec<_>> = (0..self.ranges()).map(|_| Vec::new()).collect();
        let (mut start, mut rest) = (0, &mut self.entries[..]);
        for (&end, range) in self.ends.iter().zip((0..slices.len()).cycle()) {
            let slice = rest.split_off_mut(..(end - start) as usize).unwrap_or_default();
            slices[range].push((std::mem::replace(&mut start, end), slice));
        }
        self.buckets.par_chunks_mut(size).zip(slices).for_each(|(buckets, slices)| {
            for (start, slice) in slices {
                for (entry, index) in slice.iter_mut().zip(start..) {
                    let bucket = &mut buckets[entry.next as usize & (size - 1)];
                    entry.next = head(std::mem::replace(bucket, [stamp, index]), stamp);
                }
            }
        });
    }

    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.buckets) + held(&self.entries) + held(&self.ends)
    }

    /// All entries in the bucket of one's cell.
    #[inline(always)]
    pub(super) fn chain(&self, entry: &Entry) -> impl Iterator<Item = &Entry> {
        let bucket = self.buckets[(entry.hash() % self.buckets.len() as u32) as usize];
        let first = self.entries.get(head(bucket, self.stamp) as usize);
        std::iter::successors(first, |entry| self.entries.get(entry.next as usize))
    }

    pub(super) fn slices(&self) -> usize {
        self.ends.len()
    }

    /// Sets the entries of some slices, counted range by range, against those behind them in their
    /// chains. Offers the pairs of items that may overlap in batches, and gives the links followed.
    ///
    /// The chains are walked side by side, a link at a time, since their lengths cannot be
    /// predicted.
    pub(super) fn walk(
        &self,
        slices: Range<usize>,
        mut offer: impl FnMut(&mut [[u32; 2]]),
    ) -> usize {
        let (ranges, runs) = (self.ranges(), self.ends.len() / self.ranges());
        let mut entries = slices.map(|slice| slice % runs * ranges + slice / runs).map(|slice| {
            let start = slice.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.entries[start as usize..self.ends[slice] as usize]
        });
        let (mut walkers, mut pairs) = ([Entry::default(); WALKERS], [[0; 2]; 2 * WALKERS]);
        let (mut slice, mut walking, mut paired, mut links) = (&[][..], 0, 0, 0);
        loop {
            while walking < WALKERS / 2 {
                if slice.is_empty() {
                    let Some(next) = entries.next() else { break };
                    slice = next;
                }
                for entry in slice.split_off(..slice.len().min(WALKERS / 2)).unwrap_or_default() {
                    walkers[walking % WALKERS] = *entry;
                    walking += usize::from(entry.next != NONE);
                }
            }
            if walking == 0 || paired >= WALKERS {
                offer(&mut pairs[..std::mem::take(&mut paired)]);
            }
            if walking == 0 {
                return links;
            }
            links += walking;
            for index in 0..std::mem::take(&mut walking) {
                let walker = walkers[index % WALKERS];
                let met = &self.entries[walker.next as usize];
                pairs[paired % (2 * WALKERS)] = [walker.item, met.item];
                paired += usize::from(met.may_meet(&walker));
                walkers[walking % WALKERS] = Entry { next: met.next, ..walker };
                walking += usize::from(met.next != NONE);
            }
        }
    }
}

/// A bucket with an older stamp is empty.
#[inline(always)]
fn head([written, first]: [u32; 2], stamp: u32) -> u32 {
    std::hint::select_unpredictable(written == stamp, first, NONE)
}
