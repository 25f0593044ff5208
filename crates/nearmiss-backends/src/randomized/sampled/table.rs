//! The hash table of pairs that a frame has already been to (Raghupathi et al. 2004).

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

/// A triangle of each side.
pub(super) type Pair = [u32; 2];

#[derive(Default)]
pub(super) struct Table(HashSet<u64, BuildHasherDefault<Folded>>);

impl Table {
    /// Enters a pair, and tells whether it is new.
    #[inline]
    pub(super) fn enter(&mut self, [a, b]: Pair) -> bool {
        self.0.insert(u64::from(a) << 32 | u64::from(b))
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Mixes a word into a hash. Folding the product lets every bit of the word reach the low bits.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// The standard hasher would cost as much as the step that a look-up is to save.
#[derive(Default)]
struct Folded(u64);

impl Hasher for Folded {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
