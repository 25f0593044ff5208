//! Where the cells lie, and boxes in their coordinates.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

use super::super::size::{GROWTH, Survey};
use super::super::{Block, clamped, nearest};

/// A slab is given about this many items, or else a single layer.
const SLAB_ITEMS: usize = 2048;

/// A box in units of cells, rounded to `f32`.
///
/// The conversion never reverses the order of two coordinates. So a strict inequality between
/// rounded ones holds for the true ones too, and only a tie needs the boxes themselves.
#[derive(Clone, Copy, Default)]
pub(super) struct Rounded {
    pub(super) min: [f32; 3],
    pub(super) max: [f32; 3],
    pub(super) id: u32,
}

#[derive(Default)]
pub(super) struct Lattice {
    /// The centre of the first cell.
    origin: Vec3,
    cells_per_unit: f64,
    /// The greatest coordinate on each axis.
    last: Vec3,
    strides: [i64; 3],
    /// Slabs are stacked along the axis with the most cells, and have 2^`shift` layers.
    pub(super) stacked: usize,
    shift: u32,
}

impl Lattice {
    pub(super) fn new(
        Survey { mut cell, region }: Survey,
        items: usize,
        most_cells: usize,
    ) -> Self {
        let counts = |cell: f64| (region.size() / cell).map(|cells| cells.ceil().max(1.0));
        // A tag has 28 bits for a cell.
        while counts(cell).product() > most_cells.min(1 << 28) as f64 {
            cell *= GROWTH;
        }
        let (counts, mut strides, mut stride) = (counts(cell), [0; 3], 1);
        let stacked = counts.imax();
        for axis in [(stacked + 1) % 3, (stacked + 2) % 3, stacked] {
            (strides[axis], stride) = (stride, stride * counts[axis] as i64);
        }
        let shift = (counts[stacked] as usize / items.div_ceil(SLAB_ITEMS)).max(1).ilog2();
        let (origin, last) = (region.min.add_scalar(cell / 2.0), counts.add_scalar(-1.0));
        Self { origin, cells_per_unit: cell.recip(), last, strides, stacked, shift }
    }

    #[inline(always)]
    pub(super) fn round(&self, bounds: &Aabb, id: u32) -> Rounded {
        let round = |p: &Vec3| {
            let along = |k: usize| ((p[k] - self.origin[k]) * self.cells_per_unit) as f32;
            [along(0), along(1), along(2)]
        };
        Rounded { min: round(&bounds.min), max: round(&bounds.max), id }
    }

    #[inline(always)]
    fn coordinate(&self, x: f32, axis: usize) -> i64 {
        nearest(clamped(x.into(), 0.0, self.last[axis]))
    }

    #[inline(always)]
    pub(super) fn block(&self, Rounded { min, max, .. }: &Rounded) -> Block {
        let cell = |p: &[f32; 3]| {
            [self.coordinate(p[0], 0), self.coordinate(p[1], 1), self.coordinate(p[2], 2)]
        };
        Block { low: cell(min), high: cell(max) }
    }

    pub(super) fn slabs(&self) -> usize {
        self.slab_of(self.last[self.stacked] as i64) + 1
    }

    #[inline(always)]
    pub(super) fn slab_of(&self, layer: i64) -> usize {
        (layer >> self.shift) as usize
    }

    /// The first and the last slab that a box reaches.
    #[inline(always)]
    pub(super) fn slabs_of(&self, Rounded { min, max, .. }: &Rounded) -> [usize; 2] {
        let slab = |p: &[f32; 3]| self.slab_of(self.coordinate(p[self.stacked], self.stacked));
        [slab(min), slab(max)]
    }

    /// The first and the last layer of a slab.
    #[inline(always)]
    pub(super) fn layers(&self, slab: usize) -> [i64; 2] {
        let first = (slab as i64) << self.shift;
        [first, (self.last[self.stacked] as i64).min(first + (1 << self.shift) - 1)]
    }

    pub(super) fn cells_in(&self, slab: usize) -> usize {
        let [first, last] = self.layers(slab);
        ((last - first + 1) * self.strides[self.stacked]) as usize
    }

    /// A cell's index within its slab.
    #[inline(always)]
    pub(super) fn index(&self, [x, y, z]: [i64; 3], slab: usize) -> usize {
        let before = ((slab as i64) << self.shift) * self.strides[self.stacked];
        (x * self.strides[0] + y * self.strides[1] + z * self.strides[2] - before) as usize
    }
}
