//! The rules that choose a cell's plane, from a sample of its items.

/// The most items that a rule looks at.
pub(super) const SAMPLE: usize = 64;

const BINS: usize = 16;

/// What a step through a node costs, in tests of boxes.
const STEP_COST: f64 = 2.0;

/// A cut must save at least this share, or slivers of empty space could use up the tree's depth.
const LEAST_SAVING: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// At the median of the items' middles, across the direction in which those spread most.
    Median,
    /// Where the areas of the two cells, weighted by their items, sum to least (MacDonald and Booth
    /// 1990).
    SurfaceArea,
}

/// Each sampled item's least and greatest coordinate along three directions.
pub(super) type Spans<'a> = [&'a [[f64; 2]]; 3];

/// The three directions, the most promising first, each with its median.
pub(super) fn medians(spans: Spans) -> impl Iterator<Item = (usize, f64)> {
    let middles = move |axis: usize| spans[axis].iter().map(|[least, most]| (least + most) / 2.0);
    let spreads = [0, 1, 2]
        .map(|axis| range(middles(axis).map(|middle| [middle; 2])))
        .map(|[least, most]| most - least);
    let mut order = [0, 1, 2];
    order.sort_by(|&i, &j| spreads[j].total_cmp(&spreads[i]));
    order.into_iter().map(move |axis| {
        let (mut sorted, count) = ([0.0; SAMPLE], spans[axis].len());
        sorted.iter_mut().zip(middles(axis)).for_each(|(slot, middle)| *slot = middle);
        (axis, *sorted[..count].select_nth_unstable_by(count / 2, f64::total_cmp).1)
    })
}

/// The direction and the offset of the cheapest cut of a cell with `items` in all, unless it is
/// cheaper to leave it whole.
///
/// The planes tried lie between equal bins over the items, and at both ends, where they cut off
/// empty space.
pub(super) fn cheapest(spans: Spans, cell: [[f64; 2]; 3], items: usize) -> Option<(usize, f64)> {
    let count = spans[0].len() as f64;
    let within = |axis: usize| {
        let [start, end] = cell[axis];
        spans[axis].iter().map(move |&[least, most]| {
            [lesser(greater(least, start), end), lesser(greater(most, start), end)]
        })
    };
    // A cell is met by things of some size, so it counts as larger by the size of its own items.
    let girth =
        (0..3).flat_map(within).map(|[least, most]| most - least).sum::<f64>() / (3.0 * count);
    let sides = cell.map(|[start, end]| end - start + girth);
    let whole = (sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0]) * count;
    let (mut least_cost, mut best) =
        (whole * (1.0 - LEAST_SAVING - STEP_COST / items as f64), None);
    for axis in 0..3 {
        let [start, end] = range(within(axis));
        let (mut begun, mut ended, density) =
            ([0_u8; BINS + 1], [0_u8; BINS + 1], BINS as f64 / (end - start));
        // Items without extent give NaN, and so the first bin.
        let bin =
            |x: f64| lesser(greater((x - start) * density, 0.0), BINS as f64 - 1.0) as usize % BINS;
        for [least, most] in within(axis) {
            begun[bin(least)] += 1;
            ended[bin(most)] += 1;
        }
        let (p, q) = (sides[(axis + 1) % 3], sides[(axis + 2) % 3]);
        let area = |length: f64| p * q + (p + q) * (length + girth);
        let (mut low, mut high) = (0.0, count);
        for plane in 0..=BINS {
            let offset = if plane == BINS {
                end.next_up()
            } else {
                start + (end - start) * (plane as f64 / BINS as f64)
            };
            let cost = area(offset - cell[axis][0]) * low + area(cell[axis][1] - offset) * high;
            if cost < least_cost && (end > start || plane % BINS == 0) {
                (least_cost, best) = (cost, Some((axis, offset)));
            }
            (low, high) = (low + f64::from(begun[plane]), high - f64::from(ended[plane]));
        }
    }
    best
}

fn range(spans: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    spans.fold([f64::INFINITY, f64::NEG_INFINITY], |all, one| {
        [lesser(all[0], one[0]), greater(all[1], one[1])]
    })
}

/// `b` if either is NaN.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
