//! What tells the two partitions apart: the directions that their planes may face.

use nearmiss_core::{About, Family};
use nearmiss_geometry::volume::{Aabb, Fit, Obb, Volume};
use nearmiss_geometry::{Triangle, Vec3};

use super::super::{Items, Visitor};
use super::Plane;
use super::rule::SAMPLE;

/// A convex cell.
pub(in super::super) struct Cell<'a, N> {
    /// The box of all the items, which closes the cell.
    pub(super) bounds: &'a Aabb,
    /// The planes above it in the tree, each with whether the cell is on its high side.
    pub(super) walls: &'a [(Plane<N>, bool)],
}

pub(in super::super) trait Normal: Copy + Default + Send + Sync + 'static {
    const ABOUT: About;

    /// Three normals at right angles that are worth trying on some items.
    fn frame(items: Items, sample: &[u32]) -> [Self; 3];

    fn vector(self) -> Vec3;

    /// The least and the greatest coordinate of an item along the normal, widened by `slack` if
    /// they are rounded.
    fn span(self, items: Items, item: u32, slack: f64) -> [f64; 2];

    fn visitor_span(self, visitor: &Visitor) -> [f64; 2];

    /// Where a cell begins and ends along the normal. `inside` is a point of the cell, and may be
    /// moved within it.
    fn chord(self, cell: &Cell<Self>, inside: &mut Vec3) -> [f64; 2];
}

/// A coordinate axis.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in super::super) enum Axis {
    #[default]
    X,
    Y,
    Z,
}

impl Normal for Axis {
    const ABOUT: About = About::new(
        "kd",
        Family::Subdivision,
        "space cut in two by axis-aligned planes, again and again",
    )
    .citing(
        "J. L. Bentley: Multidimensional binary search trees used for associative searching. \
             Communications of the ACM, 1975; J. D. MacDonald and K. S. Booth: Heuristics for ray \
             tracing using space subdivision. The Visual Computer, 1990",
    )
    .departing(&[
        "The papers search points and trace rays. Here one mesh is partitioned, and each triangle \
         of the other is looked up. Planes are chosen from a sample of 64 items.",
    ]);

    fn frame(_: Items, _: &[u32]) -> [Self; 3] {
        [Self::X, Self::Y, Self::Z]
    }

    fn vector(self) -> Vec3 {
        Vec3::ith(self as usize, 1.0)
    }

    #[inline(always)]
    fn span(self, items: Items, item: u32, _: f64) -> [f64; 2] {
        let bounds = &items.boxes[item as usize];
        [bounds.min[self as usize], bounds.max[self as usize]]
    }

    #[inline(always)]
    fn visitor_span(self, Visitor { bounds, .. }: &Visitor) -> [f64; 2] {
        [bounds.min[self as usize], bounds.max[self as usize]]
    }

    fn chord(self, cell: &Cell<Self>, _: &mut Vec3) -> [f64; 2] {
        let mut ends = [cell.bounds.min[self as usize], cell.bounds.max[self as usize]];
        for (wall, high) in cell.walls.iter().filter(|(wall, _)| wall.normal == self) {
            ends[usize::from(!high)] = wall.offset;
        }
        ends
    }
}

/// Any unit vector.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Direction(Vec3);

impl Direction {
    #[inline(always)]
    fn triangle_span(self, [a, b, c]: &Triangle, slack: f64) -> [f64; 2] {
        let (a, b, c) = (self.0.dot(a), self.0.dot(b), self.0.dot(c));
        let (least, most) = (if a < b { a } else { b }, if a > b { a } else { b });
        [if least < c { least } else { c } - slack, if most > c { most } else { c } + slack]
    }
}

impl Normal for Direction {
    const ABOUT: About = About::new(
        "bsp",
        Family::Subdivision,
        "space cut in two by planes of any direction, again and again",
    )
    .citing(
        "H. Fuchs, Z. M. Kedem and B. F. Naylor: On visible surface generation by a priori \
             tree structures. Proc. SIGGRAPH, 1980",
    )
    .departing(&[
        "Planes lie across the principal axes of a cell's triangles, and an item that straddles \
         one goes to both sides. The paper takes its planes from the polygons, and cuts those.",
    ]);

    /// The principal axes. On a patch of surface two cut across it, and the third cuts off the
    /// space beside it.
    fn frame(items: Items, sample: &[u32]) -> [Self; 3] {
        let mut triangles = [[Vec3::zeros(); 3]; SAMPLE];
        for (triangle, &item) in triangles.iter_mut().zip(sample) {
            *triangle = items
                .mesh
                .map_or([items.boxes[item as usize].centre(); 3], |mesh| mesh.triangle(item));
        }
        let axes = Obb::fit(triangles[..sample.len()].iter(), Fit::Triangles).axes();
        axes.unwrap_or([Vec3::x(), Vec3::y(), Vec3::z()]).map(Self)
    }

    fn vector(self) -> Vec3 {
        self.0
    }

    #[inline(always)]
    fn span(self, items: Items, item: u32, slack: f64) -> [f64; 2] {
        if let Some(mesh) = items.mesh {
            return self.triangle_span(&mesh.triangle(item), slack);
        }
        let bounds = &items.boxes[item as usize];
        let (middle, half) =
            (self.0.dot(&bounds.centre()), self.0.abs().dot(&bounds.size()) / 2.0 + slack);
        [middle - half, middle + half]
    }

    #[inline(always)]
    fn visitor_span(self, visitor: &Visitor) -> [f64; 2] {
        self.triangle_span(&visitor.corners, visitor.slack)
    }

    /// The chord through the inner point, which then moves to its middle. It stands in for the
    /// extent of the cell, which only a clipped polyhedron would give.
    fn chord(self, cell: &Cell<Self>, inside: &mut Vec3) -> [f64; 2] {
        let (mut back, mut ahead) = (f64::INFINITY, f64::INFINITY);
        let mut stop_at = |clearance: f64, closing: f64| {
            let end = if closing > 0.0 { &mut ahead } else { &mut back };
            *end = end.min(clearance.max(0.0) / closing.abs());
        };
        for k in 0..3 {
            stop_at(cell.bounds.max[k] - inside[k], self.0[k]);
            stop_at(inside[k] - cell.bounds.min[k], -self.0[k]);
        }
        for (Plane { normal, offset }, high) in cell.walls {
            let side = if *high { -1.0 } else { 1.0 };
            stop_at(side * (offset - normal.0.dot(inside)), side * normal.0.dot(&self.0));
        }
        let here = self.0.dot(inside);
        *inside += self.0 * ((ahead - back) / 2.0);
        [here - back, here + ahead]
    }
}
