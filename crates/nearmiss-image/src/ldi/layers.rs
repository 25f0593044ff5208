//! The layered depth image itself: every fragment of every pixel, in order of depth.
//!
//! Both meshes share it, so one walk along a ray keeps both their counts. A fragment is the key
//! 4·level + 2·exit + side, which puts entries before exits at one level: touching is a hit.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x8, mask32x8};
use nearmiss_core::dispatch;

use crate::raster::{Block, Fragments, Tally, Target, clear};

/// The key of a pixel with fewer fragments than its block has layers.
pub(crate) const EMPTY: i32 = i32::MAX;
const EXIT: i32 = 2;

#[derive(Default)]
pub(crate) struct Layers {
    /// Layer by layer. Only a block's first `counts` layers mean anything.
    keys: Vec<Block>,
    stride: usize,
    counts: Vec<u32>,
    /// A bit for each side that has drawn in the block.
    sides: Vec<u8>,
}

/// Adds the fragments of one mesh.
pub(crate) struct Insert<'a> {
    pub(crate) layers: &'a mut Layers,
    pub(crate) side: usize,
    /// Whether the mesh is a mere surface.
    pub(crate) thin: bool,
    /// Whether to leave out the blocks that are still empty.
    pub(crate) over_the_other: bool,
}

impl Target for Insert<'_> {
    #[inline(always)]
    fn wants(&self, block: usize) -> bool {
        !self.over_the_other | (self.layers.sides[block] != 0)
    }

    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        Fragments { covered, exit, level, .. }: Fragments<S>,
    ) {
        self.keys(simd, block, covered, (level << 2) | (exit.to_vector() & EXIT));
    }
}

impl Insert<'_> {
    /// The keys lack their side.
    #[inline(always)]
    pub(crate) fn keys<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        covered: mask32x8<S>,
        keys: i32x8<S>,
    ) {
        let (keys, empty) = (keys | self.side as i32, i32x8::splat(simd, EMPTY));
        self.layers.insert(simd, block, covered.select(keys, empty));
        if self.thin {
            self.layers.insert(simd, block, covered.select(keys ^ EXIT, empty));
        }
        self.layers.sides[block] |= 1 << self.side;
    }
}

impl Layers {
    pub(crate) fn clear(&mut self, blocks: usize) {
        // With a power of two, the layers of a block would all fall in one set of the cache.
        self.stride = blocks + 2;
        clear(&mut self.counts, blocks, 0);
        clear(&mut self.sides, blocks, 0);
    }

    /// One step of an insertion sort, in eight pixels at once.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, block: usize, mut keys: i32x8<S>) {
        let mut index = block;
        for _ in 0..self.counts[block] {
            let held = i32x8::load_array(simd, self.keys[index]);
            self.keys[index] = held.min(keys).to_array();
            (keys, index) = (held.max(keys), index + self.stride);
        }
        if index >= self.keys.len() {
            self.grow(index);
        }
        self.keys[index] = keys.to_array();
        self.counts[block] += u32::from(keys.simd_ne(EMPTY).any_true());
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, index: usize) {
        self.keys.resize((index + 1).next_multiple_of(self.stride), [EMPTY; 8]);
    }

    #[inline(always)]
    fn layer<S: Simd>(&self, simd: S, block: usize, layer: u32) -> i32x8<S> {
        i32x8::load_array(simd, self.keys[layer as usize * self.stride + block])
    }

    /// With `measure`, finds the levels that lie in both meshes, summed over the pixels. Without, a
    /// pixel that has any, or where they touch. If it is `leaky`, fragments may be lost, and inside
    /// is what the counts from both ends agree on.
    #[inline(never)]
    pub(crate) fn compare(&self, leaky: bool, measure: bool) -> Tally {
        dispatch!(Level::new(), simd => {
            let mut tally = Tally::default();
            for block in 0..self.sides.len() {
                if self.sides[block] == 3 && (measure || tally.found == 0) {
                    let (hit, levels) = self.shared(simd, block, leaky);
                    tally.found += if measure { levels.reduce_sum() as u64 } else { u64::from(hit.any_true()) };
                    tally.pixels += 8;
                }
            }
            tally
        })
    }

    /// Where the meshes meet in a block, and over how many levels.
    #[inline(always)]
    fn shared<S: Simd>(&self, simd: S, block: usize, leaky: bool) -> (mask32x8<S>, i32x8<S>) {
        let (zero, never) = (i32x8::splat(simd, 0), mask32x8::splat(simd, false));
        let mut ends = [zero; 2];
        if leaky {
            for layer in 0..self.counts[block] {
                ends = counted(ends, self.layer(simd, block, layer));
            }
        }
        let (mut counts, mut within, mut hit, mut since, mut levels) =
            ([zero; 2], never, never, zero, zero);
        for layer in 0..self.counts[block] {
            let keys = self.layer(simd, block, layer);
            levels += (within & keys.simd_ne(EMPTY)).select((keys >> 2) - since, zero);
            (counts, since) = (counted(counts, keys), keys >> 2);
            within = !(counts[0].simd_eq(0)
                | counts[0].simd_eq(ends[0])
                | counts[1].simd_eq(0)
                | counts[1].simd_eq(ends[1]));
            hit |= within;
        }
        (hit, levels)
    }

    /// Finds a pixel of side 0 whose entries and exits fail to alternate, by more than `slack`
    /// levels.
    #[inline(never)]
    pub(crate) fn out_of_turn(&self, slack: i32) -> Tally {
        dispatch!(Level::new(), simd => {
            let (zero, mut tally) = (i32x8::splat(simd, 0), Tally::default());
            for block in 0..self.counts.len() {
                let (mut counts, mut since, mut wrong) = ([zero; 2], zero, mask32x8::splat(simd, false));
                for layer in 0..self.counts[block] {
                    let keys = self.layer(simd, block, layer);
                    wrong |= (counts[0] & !1).simd_ne(0) & ((keys >> 2) - since).simd_gt(slack);
                    (counts, since) = (counted(counts, keys), keys >> 2);
                }
                tally.found += u64::from(wrong.any_true());
                tally.pixels += if self.counts[block] > 0 { 8 } else { 0 };
            }
            tally
        })
    }

    /// The levels of one side's fragments in one pixel, from the front.
    pub(crate) fn levels(
        &self,
        side: usize,
        (block, lane): (usize, usize),
    ) -> impl Iterator<Item = i32> {
        let keys = (0..self.counts[block] as usize)
            .map(move |layer| self.keys[layer * self.stride + block][lane]);
        keys.filter(move |&key| key != EMPTY && key & 1 == side as i32).map(|key| key >> 2)
    }

    /// The levels that lie in both meshes in one pixel, if they meet there.
    pub(crate) fn overlap(&self, leaky: bool, (block, lane): (usize, usize)) -> Option<i32> {
        let (hit, levels) = self.shared(fearless_simd::Fallback::new(), block, leaky);
        hit.test(lane).then(|| levels[lane])
    }
}

/// Each side's entries less its exits, after one more layer.
#[inline(always)]
fn counted<S: Simd>([a, b]: [i32x8<S>; 2], keys: i32x8<S>) -> [i32x8<S>; 2] {
    let step = (-(keys & EXIT) + 1) & keys.simd_ne(EMPTY).to_vector();
    let of_b = step & -(keys & 1);
    [a + (step - of_b), b + of_b]
}
