//! Equal cubic cells, kept in an array or in a hash table.
//!
//! An item is entered in every cell that its box touches. Two boxes that overlap share a block of
//! cells, and are reported only in its lowest corner. That is the cell which, on each axis, is the
//! first of one box or of the other, so three bits in each entry decide it.

mod grid;
mod hash;
mod oversize;
mod size;

pub(super) use grid::Grid;
pub(super) use hash::Hash;

/// Every axis's bit of the `first` that [`Block::any`] gives.
const FIRST_ON_ALL: u32 = 7;

/// Items are taken by the threads in runs of this many.
const RUN: usize = 8192;

/// The whole number that is nearest to `x`, for |x| < 2⁵¹, without the branches of a cast.
///
/// It never decreases as `x` grows, which is all that exactness needs of a cell's coordinate.
#[inline(always)]
fn nearest(x: f64) -> i64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (x + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
}

#[inline(always)]
fn clamped(x: f64, least: f64, most: f64) -> f64 {
    let x = if x > least { x } else { least };
    if x < most { x } else { most }
}

/// The cells that a box touches, both ends included.
#[derive(Clone, Copy)]
struct Block {
    low: [i64; 3],
    high: [i64; 3],
}

impl Block {
    #[inline(always)]
    fn spans(&self) -> [i64; 3] {
        [self.high[0] - self.low[0], self.high[1] - self.low[1], self.high[2] - self.low[2]]
    }

    /// How many cells there are. A float cannot overflow.
    #[inline(always)]
    fn cover(&self) -> f64 {
        let [x, y, z] = self.spans();
        (x + 1) as f64 * (y + 1) as f64 * (z + 1) as f64
    }

    /// Visits the cells until `stop` says so. Each comes with a bit for every axis on which it is
    /// the block's first.
    #[inline(always)]
    fn any(&self, mut stop: impl FnMut([i64; 3], u32) -> bool) -> bool {
        let Self { low, high } = *self;
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                for x in low[0]..high[0] + 1 {
                    if stop(
                        [x, y, z],
                        u32::from(x == low[0])
                            | u32::from(y == low[1]) << 1
                            | u32::from(z == low[2]) << 2,
                    ) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Writes an entry for each cell into `list` from `*len` on, and makes the room for them.
    #[inline(always)]
    fn list<T: Copy + Default>(
        &self,
        list: &mut Vec<T>,
        len: &mut usize,
        entry: impl Fn([i64; 3], u32) -> T,
    ) {
        let [x, y, z] = self.spans();
        let small = x | y | z <= 1;
        let needed = *len + if small { 8 } else { self.cover() as usize };
        if list.len() < needed {
            list.resize(needed + 256, T::default());
        }
        if !small {
            self.any(|cell, first| {
                list[*len] = entry(cell, first);
                *len += 1;
                false
            });
            return;
        }
        // Most boxes touch one or two cells on each axis, and which cannot be predicted. So all
        // eight corners are written, and those that are not touched are written over.
        let (room, absent, mut used) = (&mut list[*len..*len + 8], !(x | y << 1 | z << 2), 0);
        for corner in 0..8 {
            let cell = [
                self.low[0] + (corner & 1),
                self.low[1] + (corner >> 1 & 1),
                self.low[2] + (corner >> 2),
            ];
            room[used % 8] = entry(cell, FIRST_ON_ALL ^ corner as u32);
            used += usize::from(corner & absent == 0);
        }
        *len += used;
    }
}
