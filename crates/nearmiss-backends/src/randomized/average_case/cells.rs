//! Counting a box's possible collision cells (Klein and Zachmann 2003).
//!
//! The paper counts a cell that holds as much surface as the largest flat polygon that fits in it.
//! A smooth surface never holds that much, so here a cell needs only the share `fill` of it.
//! Triangles are clipped to the cells, in coordinates that make each cell a unit cube.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Triangle, Vec3};

/// How a box is divided, and which of its cells count.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The cells along each side.
    pub(super) side: usize,
    pub(super) fill: f64,
    /// Whether the cube around a box is divided, and not the box itself.
    pub(super) cubes: bool,
}

impl Grid {
    pub(super) fn cells(&self) -> usize {
        self.side.pow(3)
    }

    /// `areas` is working space.
    pub(super) fn count(
        &self,
        bounds: &Aabb,
        triangles: impl Iterator<Item = Triangle>,
        areas: &mut Vec<f64>,
    ) -> usize {
        let size = if self.cubes { Vec3::repeat(bounds.size().max()) } else { bounds.size() };
        let least = bounds.min - (size - bounds.size()) / 2.0;
        if size.max() == 0.0 {
            return 0;
        }
        areas.clear();
        areas.resize(self.cells(), 0.0);
        // Areas are measured in squares of a cell's longest side.
        let cell = size / size.max();
        let faces = Vec3::new(cell.y * cell.z, cell.z * cell.x, cell.x * cell.y);
        let mut tally = Tally { side: self.side, faces, areas };
        let place = |offset: f64, size: f64| {
            if size > 0.0 { offset / size * self.side as f64 } else { 0.0 }
        };
        for triangle in triangles {
            let mut polygon = Polygon::EMPTY;
            triangle.iter().for_each(|corner| polygon.push((corner - least).zip_map(&size, place)));
            tally.slice(&mut polygon, 0, 0);
        }
        // The largest section of a box runs through two opposite edges, those along its longest
        // side.
        let largest_section = (faces.norm_squared() - faces.min().powi(2)).sqrt();
        areas.iter().filter(|&&area| area > 0.0 && area >= self.fill * largest_section).count()
    }
}

/// A convex piece of a triangle. Each of a cell's six planes adds at most one corner.
struct Polygon {
    corners: [Vec3; 9],
    count: usize,
}

impl Polygon {
    const EMPTY: Self = Self { corners: [Vec3::new(0.0, 0.0, 0.0); 9], count: 0 };

    fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    /// A corner beyond the ninth can come only from rounding, on a sliver with no area to lose.
    fn push(&mut self, corner: Vec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    fn cut(&self, axis: usize, at: f64, below: &mut Self, above: &mut Self) {
        (below.count, above.count) = (0, 0);
        let Some(mut from) = self.corners().last() else { return };
        for to in self.corners() {
            if (from[axis] < at) != (to[axis] < at) {
                let crossing = from + (to - from) * ((at - from[axis]) / (to[axis] - from[axis]));
                below.push(crossing);
                above.push(crossing);
            }
            if to[axis] < at {
                below.push(*to)
            } else {
                above.push(*to)
            }
            from = to;
        }
    }
}

struct Tally<'a> {
    side: usize,
    /// The area of a cell's face across each axis.
    faces: Vec3,
    areas: &'a mut [f64],
}

impl Tally<'_> {
    /// Shares a polygon out along `axis` and the axes after it. `cell` numbers its layers on the
    /// axes before.
    fn slice(&mut self, polygon: &mut Polygon, axis: usize, cell: usize) {
        let [first, others @ ..] = polygon.corners() else { return };
        if axis == 3 {
            let twice: Vec3 =
                others.windows(2).map(|edge| (edge[0] - first).cross(&(edge[1] - first))).sum();
            return self.areas[cell] += twice.component_mul(&self.faces).norm() / 2.0;
        }
        let layer = |corner: &Vec3| (corner[axis] as u32 as usize).min(self.side - 1);
        let widen = |(low, high): (usize, usize), layer: usize| (low.min(layer), high.max(layer));
        let (low, high) = others.iter().map(layer).fold((layer(first), layer(first)), widen);
        if low == high {
            return self.slice(polygon, axis + 1, cell * self.side + low);
        }
        let (mut below, mut spare) = (Polygon::EMPTY, Polygon::EMPTY);
        let (mut rest, mut above) = (polygon, &mut spare);
        for layer in low..high {
            rest.cut(axis, (layer + 1) as f64, &mut below, above);
            self.slice(&mut below, axis + 1, cell * self.side + layer);
            std::mem::swap(&mut rest, &mut above);
        }
        self.slice(rest, axis + 1, cell * self.side + high);
    }
}
