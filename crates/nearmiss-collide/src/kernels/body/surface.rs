//! A mesh between two convex shapes: its hull, and a smaller copy of that inside it. Only what
//! comes between the two needs its triangles.

use nearmiss_geometry::convex::Convex;

use nearmiss_geometry::{self as geometry, NoProbe, Triangle, Vec3};

use super::differences::AndTriangle;
use crate::kernels::Mesh;
use crate::kernels::bound::Bound;
use crate::kernels::convex;
use crate::kernels::convex::search::{Difference, End, Search};

/// A mesh whose core is no smaller than this share of its hull is taken to be that hull.
const CONVEX: f64 = 1.0 - 1e-11;

const NEARLY_CONVEX: f64 = 0.97;
const SLICES: usize = 8;

pub(super) struct Surface {
    pub(super) mesh: Mesh,
    pub(super) is_solid: bool,

    /// A vertex of each connected piece.
    pub(super) pieces: Vec<Vec3>,
    pub(super) hull: convex::Shape,
    pub(super) core: Option<Core>,
    /// The hulls of slices across its longest side, which together hold it more tightly. None if it
    /// is nearly convex.
    pub(super) slices: Vec<convex::Shape>,
}

/// The hull, scaled about a point.
#[derive(Clone, Copy)]
pub(super) struct Core {
    pub(super) centre: Vec3,
    pub(super) share: f64,
}

impl Core {
    /// That of a convex shape.
    pub(super) const WHOLE: Self = Self { centre: Vec3::new(0.0, 0.0, 0.0), share: 1.0 };

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn shrunk(&self, point: &Vec3) -> Vec3 {
        self.centre + (point - self.centre) * self.share
    }

    /// Whether it surely stays clear of a triangle. The triangle's own plane mostly shows that.
    fn avoids(&self, hull: &convex::Shape, triangle: &Triangle, search: &mut Search) -> bool {
        let corners = triangle.map(|it| self.centre + (it - self.centre) / self.share);
        let normal = (triangle[1] - triangle[0]).cross(&(triangle[2] - triangle[0]));
        let highest = hull.support(&normal);
        let pair = AndTriangle { shape: hull, corners, first: corners[0] - self.centre };
        corners.iter().all(|corner| normal.dot(&(corner - highest)) > 0.0)
            || search.run(&pair, Some(1e-13 * pair.scale() * hull.reach)) == End::Beyond
    }
}

impl Surface {
    pub(super) fn new(mesh: &geometry::Mesh, is_solid: fn(&Mesh) -> bool) -> (Self, Bound) {
        let used = mesh.vertices().iter().zip(mesh.vertices_in_use()).filter(|it| it.1);
        let hull = Convex::hull(used.map(|it| *it.0).collect()).expect("a mesh is within range");
        let pieces = mesh.one_of_each_piece().into_iter().map(|it| mesh.vertices()[it as usize]);
        let (pieces, shape) = (pieces.collect(), convex::Shape::new(&hull));
        let own = Mesh::new(mesh.compacted());
        let mut surface = Self {
            is_solid: own.prepare_inside().is_ok() && is_solid(&own),
            mesh: own,
            pieces,
            hull: shape,
            core: None,
            slices: Vec::new(),
        };
        surface.core = surface.largest_core(hull.centre());
        let bound = Bound::of(&hull);
        if surface.core.is_none_or(|core| core.share < NEARLY_CONVEX) {
            surface.slices = slices(mesh, &bound.frame.column(2));
        }
        (surface, bound)
    }

    /// One that has its centre inside, and that no triangle meets. A hole would let things in.
    fn largest_core(&self, centre: Vec3) -> Option<Core> {
        let is_closed = self.is_solid && !self.mesh.has_holes();
        (is_closed && self.mesh.encloses(&centre, &mut NoProbe)).then_some(())?;
        let (mut core, mut search) = (Core { centre, share: CONVEX }, Search::default());
        for triangle in self.mesh.geometry().triangles() {
            while !core.avoids(&self.hull, &triangle, &mut search) {
                core.share = Some(1.0 - 1.15 * (1.0 - core.share)).filter(|&share| share > 0.3)?;
            }
        }
        Some(core)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn is_convex(&self) -> bool {
        self.core.is_some_and(|core| core.share == CONVEX)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let slices = self.slices.iter().map(|it| size_of::<convex::Shape>() + it.memory_bytes());
        slices.sum::<usize>()
            + self.mesh.memory_bytes()
            + size_of_val(&*self.pieces)
            + self.hull.memory_bytes()
    }
}

/// Each has the vertices between two planes, and the points where edges cross those.
fn slices(mesh: &geometry::Mesh, axis: &Vec3) -> Vec<convex::Shape> {
    let heights = mesh.triangles().flatten().map(|corner| axis.dot(&corner));
    let (low, high) =
        heights.fold((f64::INFINITY, f64::NEG_INFINITY), |all, it| (all.0.min(it), all.1.max(it)));
    let level = |point: &Vec3| (axis.dot(point) - low) / (high - low) * SLICES as f64;
    let (slice, mut points) =
        (|point: &Vec3| (level(point) as usize).min(SLICES - 1), vec![Vec::new(); SLICES]);
    for [a, b, c] in mesh.triangles() {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            points[slice(&from)].push(from);
            let (from, to) = if level(&from) < level(&to) { (from, to) } else { (to, from) };
            for above in slice(&from) + 1..=slice(&to) {
                let crossing =
                    from.lerp(&to, (above as f64 - level(&from)) / (level(&to) - level(&from)));
                points[above - 1..=above].iter_mut().for_each(|points| points.push(crossing));
            }
        }
    }
    let mut slices = Vec::from_iter(
        points.into_iter().filter_map(|it| Convex::hull(it).ok()).map(|it| convex::Shape::new(&it)),
    );
    slices.shrink_to_fit();
    slices
}
