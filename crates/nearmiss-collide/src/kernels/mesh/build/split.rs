//! Splitting by surface-area cost.
//!
//! A half of a curved patch lies in quite another frame than the whole. Scoring it in the parent's
//! frame hides the very splits that make oriented boxes thin. So each half is scored by its own
//! moments. The eight lanes order the triangles in eight ways: along seven directions, and by size.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::dispatch;

use super::moments::{principal_axes, unfused_dot};
use super::sample::{Sample, Weights};
use super::{Options, Point};
use crate::kernels::mesh::Quality;
use crate::kernels::mesh::lanes::{SetLanes, load, splat, three};
use crate::kernels::mesh::tree::{Row, WIDTH};

/// Each lane's direction in the principal axes, the widest first, and its share of the size.
const DIRECTIONS: [Row; 3] = [
    [1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [0.0, 1.0, 0.0, 1.2, -1.2, 0.4, -0.4, 0.0],
    [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
];
const BY_SIZE: Row = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];

/// Up to so many triangles are cut by rank, and up to the next number into the fewest leaves.
const RANKED: usize = 32;
const PACKED: usize = 64;

/// With more, they are the rule, as in a mesh of slivers.
const MOST_OUTSIZE: usize = 256;

/// A triangle, with what it is ordered by: three times its centroid, and its size.
#[derive(Clone, Copy)]
pub(super) struct Item {
    keys: [f32; 4],
    pub(super) id: u32,
}

impl Item {
    pub(super) fn new([a, b, c]: &[Point; 3], id: u32) -> Self {
        let [x, y, z] = three!(k => a[k] + b[k] + c[k]);
        let [p, q, r] =
            three!(k => (a[k] - b[k]).powi(2) + (b[k] - c[k]).powi(2) + (c[k] - a[k]).powi(2));
        Self { keys: [x, y, z, (p + q + r).sqrt()], id }
    }

    #[cfg_attr(optimised, inline(always))]
    fn key(&self, way: &[f32; 4]) -> f32 {
        let [x, y, z, size] = self.keys;
        way[0] * x + way[1] * y + way[2] * z + way[3] * size
    }
}

pub(super) struct Splitter<'a> {
    options: Options,
    corners: &'a [[Point; 3]],
    /// Triangles above this size are *outsize*, like the walls of a room. Nearly every pose meets
    /// a box that holds two of them, so they get a branch of their own, and more care.
    outsize: f32,
    weights: Weights,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(
        options: Options,
        corners: &'a [[Point; 3]],
        items: &[Item],
        radius: f32,
    ) -> Self {
        let outsize = radius / 2.0;
        let is_few = items.iter().filter(|item| item.keys[3] > outsize).count() <= MOST_OUTSIZE;
        Self {
            options,
            corners,
            outsize: if is_few && options.quality != Quality::Low { outsize } else { f32::MAX },
            weights: if is_few { Weights::ORDINARY } else { Weights::SLIVERS },
        }
    }

    /// Reorders items. Gives the size of the first part, and the area of the box around both, or
    /// `None` for a leaf. Below the root each part gets over a tenth, even of identical triangles.
    pub(super) fn split(&self, items: &mut [Item]) -> Option<(usize, f32)> {
        let (n, is_outsize) = (items.len(), |item: &Item| item.keys[3] > self.outsize);
        let is_root = n == self.corners.len();
        let outsize = if is_root || n <= MOST_OUTSIZE {
            items.iter().filter(|it| is_outsize(it)).count()
        } else {
            0
        };
        if is_root && n > PACKED && (1..n / 4).contains(&outsize) {
            return Some((cut_at(n - outsize, items, &[0.0, 0.0, 0.0, 1.0]), 0.0));
        }
        let is_outsize = outsize > n / 2;
        match n {
            _ if n <= WIDTH && (n == 1 || is_root || !is_outsize) => None,
            _ if self.options.quality == Quality::Low => Some(at_median(items)),
            ..=16 => self.sampled::<2, 16>(items, is_outsize),
            17..=256 => self.sampled::<8, 64>(items, is_outsize),
            257..=2048 => self.sampled::<16, 128>(items, is_outsize),
            _ => self.sampled::<32, 256>(items, is_outsize),
        }
    }

    #[inline(never)]
    fn sampled<const BLOCKS: usize, const MOST: usize>(
        &self,
        items: &mut [Item],
        is_outsize: bool,
    ) -> Option<(usize, f32)> {
        dispatch!(self.options.simd.level(), simd => self.cheapest::<_, BLOCKS, MOST>(simd, items, is_outsize))
    }

    #[cfg_attr(optimised, inline(always))]
    fn cheapest<S: Simd, const BLOCKS: usize, const MOST: usize>(
        &self,
        simd: S,
        items: &mut [Item],
        is_outsize: bool,
    ) -> Option<(usize, f32)> {
        let (n, zero) = (items.len(), f32x8::splat(simd, 0.0));
        let count = n.min(MOST);
        let stride = (n << 16) / count;
        let taken = |index: usize| &items[((2 * index + 1) * stride) >> 17];
        let weights = if is_outsize { Weights::OUTSIZE } else { self.weights };
        let corners = |index: usize| &self.corners[taken(index).id as usize];
        let sample = Sample::<BLOCKS>::of(simd, count, weights, corners);
        let (area, axes) = (sample.area(simd), principal_axes(&sample.total));

        let (mix, by_size) = (load(simd, &DIRECTIONS), f32x8::load_array(simd, BY_SIZE));
        let ways = three!(k => unfused_dot(mix, splat(simd, &three!(i => axes[i][k] as f32))));
        let keys = &mut [zero; MOST][..count];
        for (index, key) in keys.iter_mut().enumerate() {
            let own = &taken(index).keys;
            *key = unfused_dot(ways, splat(simd, own)) + by_size * own[3];
        }
        let (mut best, is_ranked) = (Best::NONE, n <= if is_outsize { PACKED } else { RANKED });
        if is_ranked {
            rank::<S, MOST>(simd, keys);
            let mut cuts = if is_outsize { u64::MAX >> (64 - n) & !1 } else { packing_cuts(n) };
            while cuts != 0 {
                best.consider(simd, &sample, keys, zero + cuts.trailing_zeros() as f32, is_outsize);
                cuts &= cuts - 1;
            }
        } else {
            let (mean, deviation) = spread(simd, keys);
            let steps = if is_outsize { 6 } else { 1 };
            for step in -steps..=steps {
                let offset = deviation * (step as f32 * if is_outsize { 0.25 } else { 0.5 });
                best.consider(simd, &sample, keys, mean + offset, false);
            }
        }
        // What fits a leaf is split only for a clear gain.
        if n <= WIDTH && best.cost * sample.unit * sample.unit >= area * 0.7 {
            return None;
        }

        let Best { lane, threshold, .. } = best;
        let (way, mut middle) = ([ways[0][lane], ways[1][lane], ways[2][lane], BY_SIZE[lane]], 0);
        for index in 0..n {
            let key = if is_ranked { keys[index][lane] } else { items[index].key(&way) };
            items.swap(middle, index);
            middle += usize::from(key < threshold);
        }
        let fair = if middle.min(n - middle) > n / 10 { middle } else { n / 2 };
        let wanted = if n <= PACKED && !is_outsize { packed(fair, n) } else { fair };
        Some((if wanted == middle { middle } else { cut_at(wanted, items, &way) }, area))
    }
}

/// The cheapest split so far.
struct Best {
    cost: f32,
    lane: usize,
    threshold: f32,
}

impl Best {
    const NONE: Self = Self { cost: f32::INFINITY, lane: 0, threshold: f32::MIN };

    /// A part costs its area times its triangles, or else times its leaves.
    #[cfg_attr(optimised, inline(always))]
    fn consider<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        sample: &Sample<BLOCKS>,
        keys: &[f32x8<S>],
        threshold: f32x8<S>,
        by_leaves: bool,
    ) {
        let (low, areas) = sample.halves(simd, keys, threshold);
        let high = -low + keys.len() as f32;
        let is_fair = low.min(high).simd_gt(keys.len() as f32 / 9.0);
        let (low, high) =
            if by_leaves { ((low * 0.125).ceil(), (high * 0.125).ceil()) } else { (low, high) };
        let costs = areas[0] * low + areas[1] * high;
        let cost = is_fair.select(costs, f32x8::splat(simd, f32::INFINITY)).reduce_min();
        let lane = SetLanes::of(is_fair & costs.simd_eq(cost)).next();
        if let Some(lane) = lane.filter(|_| cost < self.cost) {
            *self = Self { cost, lane, threshold: threshold[lane] };
        }
    }
}

/// Replaces the keys by their ranks, lane by lane.
#[cfg_attr(optimised, inline(always))]
fn rank<S: Simd, const MOST: usize>(simd: S, keys: &mut [f32x8<S>]) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let ranks = &mut [zero; MOST][..keys.len()];
    for (i, &key) in keys.iter().enumerate() {
        let (earlier, mut own) = (&mut ranks[..i], zero);
        for (rank, other) in earlier.iter_mut().zip(&*keys) {
            let is_before = other.simd_le(key);
            own += is_before.select(one, zero);
            *rank += is_before.select(zero, one);
        }
        ranks[i] = own;
    }
    keys.copy_from_slice(ranks);
}

/// The mean and the standard deviation.
#[cfg_attr(optimised, inline(always))]
fn spread<S: Simd>(simd: S, keys: &[f32x8<S>]) -> (f32x8<S>, f32x8<S>) {
    let (mut sum, mut squares) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
    for &key in keys {
        sum += key - keys[0];
        squares += (key - keys[0]) * (key - keys[0]);
    }
    let mean = sum / keys.len() as f32;
    (keys[0] + mean, (squares / keys.len() as f32 - mean * mean).max(0.0).sqrt())
}

/// A bit for each of a few cuts of up to [`RANKED`] items that need no further leaf.
#[inline]
fn packing_cuts(n: usize) -> u64 {
    let (leaves, spare) = (n.div_ceil(WIDTH), n.next_multiple_of(WIDTH) - n);
    if leaves == 2 {
        return 1 << (n / 2) | 1 << WIDTH.min(n - 2) | 1 << (n - WIDTH).max(2);
    }
    (1..leaves).fold(0, |cuts, first| cuts | 1 << (first * WIDTH - spare * first / leaves))
}

/// The nearest cut that needs no further leaf.
#[inline]
fn packed(cut: usize, n: usize) -> usize {
    let (short, spare) = (cut.next_multiple_of(WIDTH) - cut, n.next_multiple_of(WIDTH) - n);
    let (up, down) = (cut + short.saturating_sub(spare), cut / WIDTH * WIDTH);
    let is_fair = |cut: usize| cut.min(n.saturating_sub(cut)) > n / 10;
    if is_fair(up) && (up - cut <= cut - down || !is_fair(down)) { up } else { down }
}

fn cut_at(middle: usize, items: &mut [Item], way: &[f32; 4]) -> usize {
    items.select_nth_unstable_by(middle, |a, b| a.key(way).total_cmp(&b.key(way)));
    middle
}

/// Along the longest side of the box around some centroids, with whole leaves in the first part.
fn at_median(items: &mut [Item]) -> (usize, f32) {
    let some = items.iter().step_by(items.len().div_ceil(32));
    let [x, y, z] = three!(k => {
        let keys = some.clone().map(|item| item.keys[k]);
        keys.clone().fold(f32::MIN, f32::max) - keys.fold(f32::MAX, f32::min)
    });
    let axis = if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) };
    let middle = (items.len() / 2).next_multiple_of(WIDTH).min(items.len() - 1);
    items.select_nth_unstable_by(middle, |a, b| a.keys[axis].total_cmp(&b.keys[axis]));
    (middle, x * y + y * z + z * x)
}
