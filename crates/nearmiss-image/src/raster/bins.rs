//! Sorting the triangles that may cover a pixel into the bands that they cross.

use super::vertices::{BEHIND, COLUMN, ROW};

/// The triangles that are culled at a time: a bit for each.
const BATCH: usize = u64::BITS as usize;

/// For each band, triangles of one part of a body, in their order.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Bins(pub(super) Vec<Vec<u32>>);

impl Bins {
    /// `first` is the index of the first of the triangles. A band has 2^`shift` rows.
    pub(super) fn fill(
        &mut self,
        triangles: &[[u32; 3]],
        first: usize,
        cells: &[i32],
        bands: usize,
        shift: u32,
    ) {
        self.0.resize_with(bands, Vec::new);
        self.0.iter_mut().for_each(Vec::clear);
        let corners =
            |&[a, b, c]: &[u32; 3]| [cells[a as usize], cells[b as usize], cells[c as usize]];
        for (batch, triangles) in triangles.chunks(BATCH).enumerate() {
            // One test drops what is beside the view and what is between two rows or columns. No
            // branch could predict it.
            let mut kept = 0_u64;
            for [a, b, c] in triangles.iter().map(corners) {
                let differences = (a ^ b) | (a ^ c);
                let keep = (differences & COLUMN != 0)
                    & (differences & ROW != 0)
                    & (a & b & c & BEHIND == 0);
                kept = 2 * kept + u64::from(keep);
            }
            kept = kept.reverse_bits() >> (BATCH - triangles.len());
            while kept != 0 {
                let index = kept.trailing_zeros() as usize;
                kept &= kept - 1;
                let [a, b, c] = corners(&triangles[index]).map(|cell| (cell & ROW) as usize >> 16);
                let id = (first + batch * BATCH + index) as u32;
                for bin in &mut self.0[a.min(b).min(c) >> shift..=(a.max(b).max(c) - 1) >> shift] {
                    bin.push(id);
                }
            }
        }
    }
}
