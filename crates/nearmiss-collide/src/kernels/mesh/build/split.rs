//! Splitting by surface-area cost, scored on boxes that are refitted to each half.
//!
//! A half of a curved patch lies in quite another frame than the whole. Scoring it in the parent's
//! frame hides the very splits that make oriented boxes thin. So every candidate gets principal
//! axes of its own, eight candidates at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level, f32x8};

use super::jacobi::{Moments, moments, principal_axes};
use super::{Frame, Item, Options, Sample, compose, dot};
use crate::kernels::mesh::lanes::{greatest, least, splat, store, three};
use crate::kernels::mesh::tree::{Row, WIDTH};
use nearmiss_geometry::dispatch;

/// The most triangles on which candidates are scored.
const SAMPLE: usize = 256;

const IDENTITY: Frame = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// An estimate of the box around some triangles.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) frame: Frame,
    pub(super) area: f32,
}

impl Part {
    /// The root's. Its area is never compared with another.
    pub(super) fn whole(items: &[Item]) -> Self {
        let simd = Fallback::new();
        let mut sums = [f32x8::splat(simd, 0.0); 10];
        for triangle in Sample::<SAMPLE>::of(items, &IDENTITY).triangles() {
            sums.iter_mut().zip(moments(triangle)).for_each(|(sum, moment)| *sum += moment);
        }
        Self { frame: principal_axes(simd, &sums).map(|axis| axis.map(|k| k[0])), area: 0.0 }
    }
}

/// The principal axes of up to eight runs of items, from a few of each.
pub(super) fn principal_frames<'a>(
    level: Level,
    runs: impl Iterator<Item = &'a [Item]>,
) -> [Frame; WIDTH] {
    let mut sums = [[1.0; WIDTH]; 10];
    for (lane, items) in runs.enumerate().take(WIDTH) {
        let mut total = [0.0; 10];
        for triangle in Sample::<16>::of(items, &IDENTITY).triangles() {
            total.iter_mut().zip(moments(triangle)).for_each(|(sum, moment)| *sum += moment);
        }
        sums.iter_mut().zip(total).for_each(|(row, sum)| row[lane] = sum);
    }
    let axes = dispatch!(level, simd => {
        let mut lanes = [f32x8::splat(simd, 0.0); 10];
        for m in 0..10 {
            lanes[m] = f32x8::load_array_ref(simd, &sums[m]);
        }
        let axes = principal_axes(simd, &lanes);
        three!(i => store(axes[i]))
    });
    std::array::from_fn(|lane| three!(i => three!(k => axes[i][k][lane])))
}

/// Along the longest side of the box around some centroids, with whole leaves in the first part.
fn at_median(items: &mut [Item]) -> (usize, [Part; 2]) {
    let (mut low, mut high) = ([f32::MAX; 3], [f32::MIN; 3]);
    for Item { corners: [a, b, c], .. } in items.iter().step_by(items.len().div_ceil(32)) {
        for k in 0..3 {
            let sum = a[k] + b[k] + c[k];
            (low[k], high[k]) = (
                if sum < low[k] { sum } else { low[k] },
                if sum > high[k] { sum } else { high[k] },
            );
        }
    }
    let [x, y, z] = three!(k => high[k] - low[k]);
    let (axis, middle) = (
        if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) },
        (items.len() / 2).next_multiple_of(WIDTH).min(items.len() - 1),
    );
    items.iter_mut().for_each(|item| {
        item.key = item.corners[0][axis] + item.corners[1][axis] + item.corners[2][axis]
    });
    items.select_nth_unstable_by(middle, |a, b| a.key.total_cmp(&b.key));
    (middle, [Part { frame: IDENTITY, area: x * y + y * z + z * x }; 2])
}

/// What triangles can be ordered by, the most promising first: the centroid along each axis of the
/// frame, and size.
fn orders(triangles: &[[[f32; 3]; 3]]) -> [usize; 4] {
    let spread =
        three!(k => triangles.iter().map(|[a, ..]| (a[k] - triangles[0][0][k]).abs()).sum::<f32>());
    let mut orders = [0, 1, 2, 3];
    orders[..3].sort_by(|&i, &j| spread[j].total_cmp(&spread[i]));
    orders
}

#[cfg_attr(optimised, inline(always))]
fn key([a, b, c]: &[[f32; 3]; 3], frame: &Frame, which: usize) -> f32 {
    match frame.get(which) {
        Some(axis) => dot(axis, &three!(k => a[k] + b[k] + c[k])),
        None => [(a, b), (b, c), (c, a)]
            .iter()
            .map(|(p, q)| three!(k => p[k] - q[k]))
            .map(|e| dot(&e, &e))
            .sum(),
    }
}

/// Reorders more than a leaf's worth of items. Gives the size of the first part, and both parts'
/// boxes.
///
/// Parts are cut by rank, so even identical triangles are split, and each part gets at least a
/// ninth.
pub(super) fn split(options: Options, items: &mut [Item], frame: &Frame) -> (usize, [Part; 2]) {
    let best = match items.len() {
        _ if options.orders() == 0 => return at_median(items),
        33.. if options.samples_many() => best_split::<SAMPLE>(options, items, frame),
        _ => best_split::<32>(options, items, frame),
    };
    items.iter_mut().for_each(|item| item.key = key(&item.corners, frame, best.key));
    items.select_nth_unstable_by(best.middle, |a, b| a.key.total_cmp(&b.key));
    (best.middle, best.parts.map(|part| Part { frame: compose(&part.frame, frame), ..part }))
}

struct Candidate {
    cost: f32,
    key: usize,
    middle: usize,
    parts: [Part; 2],
}

/// The sizes of the first part that are tried. Small nodes try those that leave full leaves.
#[cfg_attr(optimised, inline(always))]
fn cuts(count: usize) -> [usize; WIDTH] {
    let leaves = count.div_ceil(WIDTH);
    let spare = leaves * WIDTH - count;
    std::array::from_fn(|lane| match leaves {
        2 => (count - WIDTH).max(2) + lane * (spare.min(count - 4)) / (WIDTH - 1),
        3..=5 => {
            let (share, step) = (WIDTH.div_ceil(leaves - 1), lane / (leaves - 1));
            ((1 + lane % (leaves - 1)) * WIDTH - spare * step / (share - 1))
                .clamp(count / 9 + 1, count - count / 9 - 1)
        }
        _ => count * (2 * lane + 3) / 20,
    })
}

/// Part of a leaf's cost follows its triangles, and part is the same however full it is.
#[cfg_attr(optimised, inline(always))]
fn weight(count: usize) -> f32 {
    (count + count.next_multiple_of(WIDTH)) as f32
}

fn best_split<const N: usize>(options: Options, items: &[Item], frame: &Frame) -> Candidate {
    let sample = Sample::<N>::of(items, frame);
    let triangles = sample.triangles();
    let (mut each, mut total) = ([[0.0; 10]; N], [0.0; 10]);
    for (slot, triangle) in each.iter_mut().zip(triangles) {
        *slot = moments(triangle);
        total = std::array::from_fn(|m| total[m] + slot[m]);
    }
    let middles = cuts(items.len());
    let ranks = middles.map(|middle| middle * triangles.len() / items.len());
    let weights = [middles.map(weight), middles.map(|middle| weight(items.len() - middle))];

    let unsplit = Part { frame: IDENTITY, area: 0.0 };
    let mut best =
        Candidate { cost: f32::INFINITY, key: 0, middle: items.len() / 2, parts: [unsplit; 2] };
    for which in orders(triangles).into_iter().take(options.orders()) {
        // The key's bits, in an order that sorts as integers, with the triangle's index in the last
        // byte.
        let mut order = [0_u32; N];
        for (index, (slot, triangle)) in order.iter_mut().zip(triangles).enumerate() {
            let bits = key(triangle, &IDENTITY, which).to_bits();
            *slot = (if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }) & !0xff | index as u32;
        }
        let order = &mut order[..triangles.len()];
        order.sort_unstable();
        let (areas, axes) = score(
            options.simd.level(),
            &Cuts { triangles, each: &each, total: &total, order, ranks },
        );
        for lane in 0..WIDTH {
            let cost = areas[0][lane] * weights[0][lane] + areas[1][lane] * weights[1][lane];
            if cost < best.cost {
                let part = |half: usize| Part {
                    frame: three!(i => three!(k => axes[half][i][k][lane])),
                    area: areas[half][lane] * sample.unit * sample.unit,
                };
                best = Candidate {
                    cost,
                    key: which,
                    middle: middles[lane],
                    parts: [part(0), part(1)],
                };
            }
        }
    }
    best
}

/// Eight cuts of some triangles, in one order.
struct Cuts<'a> {
    triangles: &'a [[[f32; 3]; 3]],
    each: &'a [Moments<f32>],
    total: &'a Moments<f32>,
    /// The last byte of each entry is an index into `triangles`.
    order: &'a [u32],
    ranks: [usize; WIDTH],
}

/// The areas and the axes of the boxes on both sides of each cut.
type Scores = ([Row; 2], [[[Row; 3]; 3]; 2]);

fn score(level: Level, cuts: &Cuts) -> Scores {
    dispatch!(level, simd => score_lanes(simd, cuts))
}

#[cfg_attr(optimised, inline(always))]
fn score_lanes<S: Simd>(simd: S, &Cuts { triangles, each, total, order, ranks }: &Cuts) -> Scores {
    let zero = f32x8::splat(simd, 0.0);
    let ranks = f32x8::load_array(simd, ranks.map(|rank| rank as f32));
    let mut sums = [[zero; 10]; 2];
    for (rank, entry) in order.iter().enumerate() {
        let (low, moments) = (ranks.simd_gt(rank as f32), &each[(entry & 0xff) as usize]);
        for m in 0..10 {
            sums[0][m] += low.select(f32x8::splat(simd, moments[m]), zero);
        }
    }
    for m in 0..10 {
        sums[1][m] = f32x8::splat(simd, total[m]) - sums[0][m];
    }
    sums[1][0] = sums[1][0].max(1e-6);
    let axes = [principal_axes(simd, &sums[0]), principal_axes(simd, &sums[1])];

    let mut areas = [zero; 2];
    for half in 0..2 {
        let (mut low, mut high) = (splat(simd, &[2.0; 3]), splat(simd, &[-2.0; 3]));
        for (rank, entry) in order.iter().enumerate() {
            let member =
                if half == 0 { ranks.simd_gt(rank as f32) } else { ranks.simd_le(rank as f32) };
            if !member.any_true() {
                continue;
            }
            let corners = &triangles[(entry & 0xff) as usize];
            for i in 0..3 {
                let axis = axes[half][i];
                let along = three!(c => axis[0] * corners[c][0] + axis[1] * corners[c][1] + axis[2] * corners[c][2]);
                low[i] = member.select(low[i].min(least(along)), low[i]);
                high[i] = member.select(high[i].max(greatest(along)), high[i]);
            }
        }
        // A box is met by others of some size, so even a flat or a thin one has a cost.
        let [x, y, z] = three!(i => high[i] - low[i] + 0.01);
        areas[half] = x * y + y * z + z * x;
    }
    (
        [areas[0].to_array(), areas[1].to_array()],
        [three!(i => store(axes[0][i])), three!(i => store(axes[1][i]))],
    )
}
