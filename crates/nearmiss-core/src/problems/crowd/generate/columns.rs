//! A grid of columns over one wall of the container, each listing the bodies that stand in it.

/// The least side of a column: about two cores.
const COLUMN_WIDTH: f64 = 1.5;

/// A rectangle of the wall: the least and the greatest coordinate on each axis, in 2³² parts of the
/// wall's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint([[u32; 2]; 2]);

impl Footprint {
    /// The wall runs from −`wall` to `wall`.
    pub(super) fn new(spans: [[f64; 2]; 2], wall: f64) -> Self {
        let parts_per_length = f64::from(u32::MAX) / (2.0 * wall);
        Self(spans.map(|span| span.map(|x| ((x + wall) * parts_per_length) as u32)))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(true, |all, (a, b)| all & (a[0] < b[1]) & (b[0] < a[1]))
    }

    fn columns(self, side: usize) -> impl Iterator<Item = usize> {
        let cell = |x: u32| ((u64::from(x) * side as u64) >> 32) as usize;
        let [rows, cells] = self.0.map(|[low, high]| cell(low)..cell(high) + 1);
        rows.flat_map(move |row| row * side + cells.start..row * side + cells.end)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tenant {
    pub(super) id: u32,
    pub(super) footprint: Footprint,
    /// The highest top of this tenant and the earlier ones of its column. A search ends when that
    /// is too low to matter.
    pub(super) ceiling: f64,
}

/// A column's tenants lie side by side in memory, since searching them is most of the work of
/// stacking.
#[derive(Default)]
pub(super) struct Columns {
    side: usize,
    /// For each column, where its tenants start and where they end so far.
    filled: Vec<[usize; 2]>,
    tenants: Vec<Tenant>,
}

impl Columns {
    /// Empties the columns, and makes room for these footprints on a wall of the given width.
    pub(super) fn reset(
        &mut self,
        width: f64,
        footprints: impl ExactSizeIterator<Item = Footprint>,
    ) {
        // A sparse crowd gets wider columns, so that they never outnumber the bodies.
        self.side = ((width / COLUMN_WIDTH) as usize).min(footprints.len().isqrt()).max(1);
        self.filled.clear();
        self.filled.resize(self.side * self.side, [0, 0]);
        footprints
            .flat_map(|footprint| footprint.columns(self.side))
            .for_each(|column| self.filled[column][1] += 1);
        let mut total = 0;
        for range in &mut self.filled {
            (*range, total) = ([total, total], total + range[1]);
        }
        self.tenants.resize(total, Tenant::default());
    }

    /// Adds one of the footprints that [`reset`](Self::reset) was given.
    pub(super) fn add(&mut self, id: u32, footprint: Footprint, top: f64) {
        footprint.columns(self.side).for_each(|column| {
            let [start, end] = self.filled[column];
            let ceiling = self.tenants[start..end].last().map_or(top, |last| last.ceiling.max(top));
            self.tenants[end] = Tenant { id, footprint, ceiling };
            self.filled[column][1] += 1;
        });
    }

    /// The tenants of each column under a footprint, in the order in which they were added.
    pub(super) fn under(&self, footprint: Footprint) -> impl Iterator<Item = &[Tenant]> {
        footprint
            .columns(self.side)
            .map(|column| &self.tenants[self.filled[column][0]..self.filled[column][1]])
    }
}
