//! The point of a surface that lies deepest in a solid, by branch and bound over parts of its
//! triangles.
//!
//! No point is deeper than it is far from any one triangle of the boundary. So around each triangle
//! there is a convex region that holds nothing deeper than the best point so far, and that region
//! is cut out of the part at hand. Halving alone would take a million parts where the deepest
//! points form a line, as they do for a bar through a box.

use std::cell::LazyCell;
use std::collections::BinaryHeap;

use super::Reading;
use super::cells::{Cell, Cells};
use crate::polygon::{HalfSpace, Prism, sides, unit};
use crate::{Mesh, Pose, Triangle, Vec3, closest_point_on_triangle, rounding_slack};

/// A depth is right to this share of the smaller mesh's diagonal.
pub const DEPTH_ACCURACY: f64 = 1e-6;

/// The deepest point so far. It keeps its working space, so a warm one allocates nothing.
#[derive(Debug, Default)]
pub struct Deepest {
    best: Reading,
    tolerance: f64,
    cells: Cells,
    parts: Vec<Cell>,
    /// The bits of a bound on a part's depth, which order as it does, and the part's index.
    queue: BinaryHeap<(u64, usize)>,
}

/// Gives the signed distance of a point, and the nearest triangle of the boundary.
type Read<'a> = dyn FnMut(&Vec3) -> (Reading, Triangle) + 'a;

/// Convex, and nowhere deeper than the limit.
type Region = [HalfSpace; 7];

impl Deepest {
    /// Starts a search in solid `a`, for points of `b` at a pose.
    pub fn start(&mut self, a: &Mesh, b: &Mesh, pose: &Pose) {
        let diagonal = [a.diagonal(), b.diagonal()]
            .into_iter()
            .filter(|&it| it > 0.0)
            .reduce(f64::min)
            .unwrap_or(0.0);
        let slack = rounding_slack(a.reach() + b.reach() + pose.translation().norm());
        (self.best, self.tolerance) =
            (Reading::default(), (DEPTH_ACCURACY / 4.0 * diagonal).max(2.0 * slack));
    }

    /// The depth, with its point and its normal. It is zero if no point is inside.
    pub fn reading(&self) -> Reading {
        self.best
    }

    /// A point that is no deeper than this need not be found.
    pub fn limit(&self) -> f64 {
        self.best.value + self.tolerance
    }

    fn offer(&mut self, point: &Vec3, signed: Reading) {
        if -signed.value > self.best.value {
            self.best = signed.depth().at(*point);
        }
    }

    /// Takes in all points of a triangle. `crossing` must have each triangle of the boundary that
    /// meets it. `read` gives the signed distance of a point, and the nearest triangle of the
    /// boundary.
    pub fn search(
        &mut self,
        triangle: &Triangle,
        crossing: impl Iterator<Item = Triangle>,
        read: &mut Read,
    ) {
        let normal = LazyCell::new(|| Prism::of(triangle).plane.normal);
        self.parts.clear();
        self.parts.push(self.cells.start(triangle, crossing));
        self.queue.clear();
        self.queue.push((f64::MAX.to_bits(), 0));
        while let Some((bound, index)) =
            self.queue.pop().filter(|&(bound, _)| f64::from_bits(bound) > self.limit())
        {
            let (cell, known) = (self.parts[index].clone(), self.parts.len());
            let (middle, radius) = self.cells.ball(&cell);
            let (signed, nearest) = read(&middle);
            self.offer(&middle, signed);
            let bound = f64::from_bits(bound).min(radius - signed.value);
            match signed.value > self.tolerance / 4.0 {
                _ if bound <= self.limit() => {}
                true => self.split_outside(cell, radius),
                false => self.split_inside(cell, (middle, radius), &nearest, &normal, read),
            }
            self.queue.extend((known..self.parts.len()).map(|index| (bound.to_bits(), index)));
        }
    }

    /// A cell whose middle is outside gets inside only through the boundary.
    fn split_outside(&mut self, mut cell: Cell, radius: f64) {
        let whole = cell.clone();
        while let Some(prism) = self.cells.take_crossing(&mut cell).as_ref().map(Prism::of) {
            let region = self.around_face(&prism);
            match self.cells.meets(&cell, &region) {
                false => {}
                true if radius > 2.0 * prism.length => {
                    return self.cells.halve(&whole, &mut self.parts);
                }
                true => return self.cells.cut_out(cell, &region, &mut self.parts),
            }
        }
    }

    /// `normal` is that of the triangle which the cell is a part of.
    fn split_inside(
        &mut self,
        cell: Cell,
        (middle, radius): (Vec3, f64),
        nearest: &Triangle,
        normal: &Vec3,
        read: &mut Read,
    ) {
        // The distance from a triangle is convex, so it is greatest at a corner.
        let away =
            |corner: &Vec3| ((closest_point_on_triangle(nearest, corner) - corner).norm(), *corner);
        let furthest =
            self.cells.corners(&cell).iter().map(away).max_by(|a, b| a.0.total_cmp(&b.0));
        let (most, corner) = furthest.unwrap_or_default();
        if most > self.best.value {
            self.offer(&corner, read(&corner).0);
        }
        if most <= self.limit() {
            return;
        }
        // A region is worth cutting out if it is large enough, and takes the middle with it.
        let prism = Prism::of(nearest);
        let serves = |region: &Region| {
            radius <= 2.0 * prism.length
                && region.iter().all(|bound| bound.height(&middle) < -self.tolerance / 64.0)
        };
        let along_edges = sides(nearest)
            .filter_map(|(from, to)| self.around_edge([from, to], &cell, &middle, normal));
        let region = std::iter::once(self.around_face(&prism)).chain(along_edges).find(serves);
        match region {
            Some(region) => self.cells.cut_out(cell, &region, &mut self.parts),
            None => self.cells.halve(&cell, &mut self.parts),
        }
    }

    /// A slab of half-height h, between walls grown by g, lies within √(h² + 9g²) of the triangle.
    fn around_face(&self, prism: &Prism) -> Region {
        let half = self.best.value + self.tolerance / 2.0;
        let growth = (self.tolerance / 2.0 * (self.limit() + half)).sqrt() / 3.0;
        let ([over, under], [a, b, c, d, e]) =
            (prism.slab(half), prism.walls.map(|wall| wall.grown(growth)));
        [over, under, a, b, c, d, e]
    }

    /// The strip of a cell that lies within the limit of an edge. It loses nothing where the edge
    /// is parallel to the cell.
    fn around_edge(
        &self,
        [from, to]: [&Vec3; 2],
        cell: &Cell,
        middle: &Vec3,
        normal: &Vec3,
    ) -> Option<Region> {
        let (along, origin) = (unit(to - from)?, *from);
        let steep = Some(along.cross(normal)).filter(|side| side.norm() > 1e-3);
        let side = unit(steep.unwrap_or_else(|| along.cross(&(middle - from))))?;
        let heights =
            self.cells.corners(cell).iter().map(|it| side.cross(&along).dot(&(it - origin)).abs());
        let half = Some(self.limit().powi(2) - heights.fold(0.0, f64::max).powi(2))
            .filter(|&it| it > 0.0)?
            .sqrt();
        let bounds = [(side, half), (-side, half), (along, (to - from).norm()), (-along, 0.0)];
        Some(std::array::from_fn(|k| HalfSpace {
            origin,
            normal: bounds[k % 4].0,
            offset: bounds[k % 4].1,
        }))
    }
}
