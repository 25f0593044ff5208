//! The pixels of one triangle, a block of four by two at a time.
//!
//! The edge functions are taken from the corners' offsets to each pixel (Woop, Benthin and Wald
//! 2013). Two triangles then compute the same number for the edge that they share, with opposite
//! signs. Rounding is monotonic, so such a sign is right or zero, and a zero is decided exactly,
//! for a pixel moved by ε in x and ε² in y. So the image is watertight, with no snapping and no
//! clipping, however far outside it the corners lie.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};

use super::Band;
use super::vertices::{COLUMN, ROW};

const LANE_X: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0];
const LANE_Y: [f32; 8] = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];

/// A triangle of more blocks than this across is worth its [`Outline`].
const NARROW: usize = 4;

/// What one triangle leaves in one block.
pub(crate) struct Fragments<S: Simd> {
    pub(crate) covered: mask32x8<S>,
    /// Where the triangle faces away from the viewer, so that the ray leaves the solid.
    pub(crate) exit: mask32x8<S>,
    pub(crate) level: i32x8<S>,
    pub(crate) triangle: u32,
}

/// The buffers that a method draws into. Both functions must be inlined.
pub(crate) trait Target {
    /// False if nothing that is drawn in this block can change the answer.
    fn wants(&self, block: usize) -> bool;
    fn take<S: Simd>(&mut self, simd: S, block: usize, fragments: Fragments<S>);
}

#[inline(always)]
pub(super) fn draw<S: Simd>(
    simd: S,
    band: &Band,
    triangle: u32,
    corners: [[f32; 3]; 3],
    cells: [i32; 3],
    target: &mut impl Target,
) {
    let ((left, right), (bottom, top)) = (range(cells, COLUMN), range(cells, ROW));
    let columns = (left / 4, right.div_ceil(4));
    let rows = ((bottom >> 17).max(band.rows.start), (top >> 16).div_ceil(2).min(band.rows.end));
    let outline = if columns.1 - columns.0 > NARROW { Some(Outline::of(&corners)) } else { None };
    let [a, b, c] = corners;
    for row in rows.0..rows.1 {
        let y = f32x8::load_array(simd, LANE_Y) + (2 * row as i32) as f32;
        let (ay, by, cy) = (from(a[1], y), from(b[1], y), from(c[1], y));
        let (first, end) = match &outline {
            Some(outline) => outline.blocks(row, columns),
            None => columns,
        };
        for column in first..end {
            let block = (row - band.rows.start) * band.columns + column;
            if !target.wants(block) {
                continue;
            }
            let x = f32x8::load_array(simd, LANE_X) + (4 * column as i32) as f32;
            let (ax, bx, cx) = (from(a[0], x), from(b[0], x), from(c[0], x));
            let (u, v, w) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
            let (least, most) = (u.min(v).min(w), u.max(v).max(w));
            let (mut exit, mut sum) = (least.simd_ge(0.0), u + v + w);
            let mut covered = exit | most.simd_le(0.0);
            if !covered.any_true() {
                continue;
            }
            if (least.simd_eq(0.0) | most.simd_eq(0.0)).any_true() {
                let (inside, away) = exactly(&corners, [4 * column, 2 * row]);
                (covered, exit) =
                    (mask32x8::from_bitmask(simd, inside), mask32x8::from_bitmask(simd, away));
                sum = sum.simd_eq(0.0).select(f32x8::splat(simd, 1.0), sum);
            }
            // The weights have one sign, so the depth stays between the corners' however steep the
            // triangle is.
            let depth = (v * (b[2] - a[2]) + w * (c[2] - a[2])) / sum + a[2];
            let level = covered
                .select(depth, f32x8::splat(simd, 0.0))
                .max(0.0)
                .min(band.last_level as f32)
                .to_int();
            target.take(simd, block, Fragments { covered, exit, level, triangle });
        }
    }
}

#[inline(always)]
fn from<S: Simd>(corner: f32, pixels: f32x8<S>) -> f32x8<S> {
    f32x8::splat(pixels.simd, corner) - pixels
}

#[inline(always)]
fn range([a, b, c]: [i32; 3], field: i32) -> (usize, usize) {
    let (a, b, c) = (a & field, b & field, c & field);
    (a.min(b).min(c) as usize, a.max(b).max(c) as usize)
}

/// The lanes of the block at `origin` that are covered, and those of them that are exits.
#[cold]
#[inline(never)]
fn exactly(corners: &[[f32; 3]; 3], origin: [usize; 2]) -> (u64, u64) {
    let (mut covered, mut exits) = (0, 0);
    for lane in 0..8 {
        let (x, y) = (origin[0] as f32 + LANE_X[lane], origin[1] as f32 + LANE_Y[lane]);
        let [a, b, c] = corners.map(|corner| [f64::from(corner[0] - x), f64::from(corner[1] - y)]);
        // A product of two `f32` is exact in `f64`. The later terms are the factors of ε and of ε².
        let side = |[px, py]: [f64; 2], [qx, qy]: [f64; 2]| {
            [px * qy - py * qx, py - qy, qx - px]
                .into_iter()
                .find(|&term| term != 0.0)
                .map(|term| term > 0.0)
        };
        if let Some(exit) =
            side(a, b).filter(|&turn| side(b, c) == Some(turn) && side(c, a) == Some(turn))
        {
            covered |= 1 << lane;
            exits |= u64::from(exit) << lane;
        }
    }
    (covered, exits)
}

/// Bounds on the x of a triangle's pixels in a row of blocks: two lines on each side, as slope and
/// intercept in its y.
struct Outline {
    left: [[f64; 2]; 2],
    right: [[f64; 2]; 2],
}

impl Outline {
    #[inline(never)]
    fn of(corners: &[[f32; 3]; 3]) -> Self {
        let [a, b, c] = corners.map(|[x, y, _]| [f64::from(x), f64::from(y)]);
        let reach = [a, b, c].as_flattened().iter().fold(0.0, |most: f64, x| most.max(x.abs()));
        // Several times what rounding moves a corner's offset to a pixel.
        let slack = (reach + 4096.0) * f64::from(2.0 * f32::EPSILON);
        let leftward = (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
        let mut outline =
            Self { left: [[0.0, f64::NEG_INFINITY]; 2], right: [[0.0, f64::INFINITY]; 2] };
        let (mut lefts, mut rights) = (0, 0);
        for (p, q) in [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| p[1] != q[1]) {
            let slope = (q[0] - p[0]) / (q[1] - p[1]);
            // The edge midway between the two rows, and how far it strays from there.
            let (middle, stray) =
                (p[0] + slope * (0.5 - p[1]), slope.abs() * (0.5 + slack) + slack);
            if (q[1] < p[1]) == leftward {
                (outline.left[lefts], lefts) = ([slope, middle - stray], lefts + 1);
            } else {
                (outline.right[rights], rights) = ([slope, middle + stray], rights + 1);
            }
        }
        outline
    }

    /// Narrows a range of blocks.
    #[inline(always)]
    fn blocks(&self, row: usize, (first, end): (usize, usize)) -> (usize, usize) {
        let (y, [l, m], [r, s]) = (f64::from(2 * row as i32), self.left, self.right);
        let (left, right) =
            ((l[0] * y + l[1]).max(m[0] * y + m[1]), (r[0] * y + r[1]).min(s[0] * y + s[1]));
        // The casts saturate.
        (first.max((left + 1.0) as u32 as usize / 4), end.min(right as u32 as usize / 4 + 1))
    }
}
