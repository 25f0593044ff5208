//! Points of a mesh's surface, to be tried against a solid, under a tree of spheres.

use nearmiss_core::Probe;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};

/// A sphere with no more points than this has no smaller ones.
const LEAF: usize = 8;

pub(crate) struct Probes {
    points: Vec<Vec3>,
    /// Each point is midway between two vertices, which may be one. Kept only if the mesh deforms.
    ends: Vec<[u32; 2]>,
    /// Sphere n halves its run of points between spheres 2n + 1 and 2n + 2. Empty if there is no
    /// tree.
    spheres: Vec<Ball>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Ball {
    pub(crate) centre: Vec3,
    pub(crate) radius: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) midpoints: bool,
    pub(crate) tree: bool,
}

/// A search for the point with the least value.
pub(crate) trait Descent {
    /// A lower bound on the values within a ball.
    fn bound(&mut self, ball: &Ball, probe: &mut impl Probe) -> f64;
    /// Balls whose bound is not below this are passed over.
    fn limit(&self) -> f64;
    fn visit(&mut self, point: &Vec3, probe: &mut impl Probe);
}

impl Probes {
    pub(crate) fn new(mesh: &Mesh, choice: Choice, deforms: bool) -> Self {
        // A rigid mesh's coincident vertices are one probe. Those of a deforming one may yet part.
        let faces = if deforms { mesh.indices() } else { &mesh.welded_indices() };
        let mut ends: Vec<[u32; 2]> =
            faces.as_flattened().iter().map(|&vertex| [vertex; 2]).collect();
        if choice.midpoints {
            let edges = mesh.indices().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            ends.extend(edges.map(|(from, to)| [from.min(to), from.max(to)]));
        }
        ends.sort_unstable();
        ends.dedup();
        let mut placed: Vec<(Vec3, [u32; 2])> =
            ends.into_iter().map(|ends| (midway(mesh, ends), ends)).collect();
        if choice.tree {
            arrange(&mut placed);
        }
        let spheres =
            if choice.tree { 2 * placed.len().div_ceil(LEAF).next_power_of_two() - 1 } else { 0 };
        let mut probes = Self {
            points: placed.iter().map(|(point, _)| *point).collect(),
            ends: if deforms { placed.iter().map(|(_, ends)| *ends).collect() } else { Vec::new() },
            spheres: vec![Ball::default(); spheres],
        };
        fit(&mut probes.spheres, 0, &probes.points);
        probes
    }

    /// Follows a deforming mesh. The tree keeps its shape.
    pub(crate) fn follow(&mut self, mesh: &Mesh) {
        self.points
            .iter_mut()
            .zip(&self.ends)
            .for_each(|(point, &ends)| *point = midway(mesh, ends));
        fit(&mut self.spheres, 0, &self.points);
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.points) + size_of_val(&*self.ends) + size_of_val(&*self.spheres)
    }

    /// Visits every point that the bounds cannot rule out, the most promising first.
    #[inline]
    pub(crate) fn search(&self, descent: &mut impl Descent, probe: &mut impl Probe) {
        if self.spheres.first().is_none_or(|root| descent.bound(root, probe) < descent.limit()) {
            self.descend(0, &self.points, descent, probe);
        }
    }

    fn descend(
        &self,
        sphere: usize,
        points: &[Vec3],
        descent: &mut impl Descent,
        probe: &mut impl Probe,
    ) {
        if points.len() <= LEAF || self.spheres.is_empty() {
            for point in points {
                descent.visit(point, probe);
                if descent.limit() == f64::NEG_INFINITY {
                    return;
                }
            }
            return;
        }
        let halves: [&[Vec3]; 2] = points.split_at(points.len() / 2).into();
        let bounds = [
            descent.bound(&self.spheres[2 * sphere + 1], probe),
            descent.bound(&self.spheres[2 * sphere + 2], probe),
        ];
        let first = usize::from(bounds[1] < bounds[0]);
        for half in [first, 1 - first] {
            if bounds[half] < descent.limit() {
                self.descend(2 * sphere + 1 + half, halves[half], descent, probe);
            }
        }
    }
}

/// A vertex itself comes back unrounded.
#[inline]
fn midway(mesh: &Mesh, [a, b]: [u32; 2]) -> Vec3 {
    (mesh.vertices()[a as usize] + mesh.vertices()[b as usize]) * 0.5
}

fn arrange(placed: &mut [(Vec3, [u32; 2])]) {
    if placed.len() > LEAF {
        let (axis, middle) =
            (Aabb::around(placed.iter().map(|(point, _)| *point)).size().imax(), placed.len() / 2);
        placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = placed.split_at_mut(middle);
        arrange(low);
        arrange(high);
    }
}

/// Centres each sphere on the box of its points, which it gives back. The radius is the farthest
/// point's distance for small spheres, and for the others the lesser of two bounds that take
/// constant time.
fn fit(spheres: &mut [Ball], sphere: usize, points: &[Vec3]) -> Aabb {
    if spheres.is_empty() {
        return Aabb::EMPTY;
    }
    if points.len() <= LEAF {
        let bounds = Aabb::around(points.iter().copied());
        let squared =
            points.iter().map(|point| (point - bounds.centre()).norm_squared()).fold(0.0, f64::max);
        spheres[sphere] = Ball { centre: bounds.centre(), radius: squared.sqrt() };
        return bounds;
    }
    let (low, high) = points.split_at(points.len() / 2);
    let bounds = fit(spheres, 2 * sphere + 1, low).union(&fit(spheres, 2 * sphere + 2, high));
    let reach = |half: usize| {
        (spheres[2 * sphere + half].centre - bounds.centre()).norm()
            + spheres[2 * sphere + half].radius
    };
    spheres[sphere] = Ball {
        centre: bounds.centre(),
        radius: reach(1).max(reach(2)).min(bounds.size().norm() / 2.0),
    };
    bounds
}
