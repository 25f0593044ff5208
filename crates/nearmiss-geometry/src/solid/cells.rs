//! Convex parts of one triangle, each with the triangles of a boundary that may pass through it.

use std::ops::Range;

use crate::polygon::{HalfSpace, centre, clip, unit};
use crate::{Triangle, Vec3};

/// The storage of all parts, which is kept from triangle to triangle.
#[derive(Debug, Default)]
pub(super) struct Cells {
    corners: Vec<Vec3>,
    triangles: Vec<Triangle>,
    /// Indices into `triangles`.
    crossing: Vec<u32>,
    clipped: Vec<Vec3>,
}

/// One part, as its runs in the storage.
#[derive(Debug, Clone)]
pub(super) struct Cell {
    corners: Range<usize>,
    crossing: Range<usize>,
}

impl Cells {
    /// Forgets all parts, and gives a whole triangle.
    pub(super) fn start(
        &mut self,
        triangle: &Triangle,
        crossing: impl Iterator<Item = Triangle>,
    ) -> Cell {
        self.corners.clear();
        self.corners.extend(triangle);
        self.triangles.clear();
        self.triangles.extend(crossing);
        self.crossing.clear();
        self.crossing.extend(0..self.triangles.len() as u32);
        Cell { corners: 0..3, crossing: 0..self.triangles.len() }
    }

    pub(super) fn corners(&self, cell: &Cell) -> &[Vec3] {
        &self.corners[cell.corners.clone()]
    }

    /// The mean of the corners, and how far the furthest is from it.
    pub(super) fn ball(&self, cell: &Cell) -> (Vec3, f64) {
        let middle = centre(self.corners(cell));
        (
            middle,
            self.corners(cell)
                .iter()
                .map(|corner| (corner - middle).norm_squared())
                .fold(0.0, f64::max)
                .sqrt(),
        )
    }

    /// Takes one of the triangles that may pass through a cell off its list.
    pub(super) fn take_crossing(&self, cell: &mut Cell) -> Option<Triangle> {
        cell.crossing.next().map(|index| self.triangles[self.crossing[index] as usize])
    }

    pub(super) fn meets(&mut self, cell: &Cell, region: &[HalfSpace]) -> bool {
        let (stored, bare) =
            (self.corners.len(), Cell { corners: cell.corners.clone(), crossing: 0..0 });
        let meets =
            !region.iter().fold(bare, |left, bound| self.within(&left, bound)).corners.is_empty();
        self.corners.truncate(stored);
        meets
    }

    /// Cuts a cell across its length.
    pub(super) fn halve(&mut self, cell: &Cell, parts: &mut Vec<Cell>) {
        let middle = centre(self.corners(cell));
        let spokes = self.corners(cell).iter().map(|corner| corner - middle);
        if let Some(normal) =
            spokes.max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared())).and_then(unit)
        {
            let cut = HalfSpace { origin: middle, normal, offset: 0.0 };
            parts.extend([cut, cut.opposite()].map(|side| self.within(cell, &side)));
        }
    }

    /// Leaves what lies outside a convex region.
    pub(super) fn cut_out(&mut self, mut cell: Cell, region: &[HalfSpace], parts: &mut Vec<Cell>) {
        for bound in region {
            if self.corners(&cell).iter().any(|corner| bound.height(corner) > 0.0) {
                parts.push(self.within(&cell, &bound.opposite()));
                cell = self.within(&cell, bound);
            }
        }
    }

    fn within(&mut self, cell: &Cell, bound: &HalfSpace) -> Cell {
        let starts = (self.corners.len(), self.crossing.len());
        clip(&self.corners[cell.corners.clone()], |corner| bound.height(corner), &mut self.clipped);
        self.corners.extend(&self.clipped);
        for index in cell.crossing.clone() {
            let id = self.crossing[index];
            self.crossing.extend(
                self.triangles[id as usize].iter().any(|it| bound.height(it) <= 0.0).then_some(id),
            );
        }
        Cell { corners: starts.0..self.corners.len(), crossing: starts.1..self.crossing.len() }
    }
}
