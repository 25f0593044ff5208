//! Exact answers on two rigid meshes.
//!
//! Every query is one branch-and-bound search over pairs of nodes. They differ in the bound.

use std::sync::Arc;

use nearmiss_geometry::{
    Mesh, Pose, Triangle, Vec3, Witness, rounding_slack, triangle_distance, triangles_intersect,
};

use crate::tree::{Bounds, Content, Node};

/// Two meshes, ready for exact queries at any pose.
pub struct PairOracle<'a> {
    pub(crate) meshes: [&'a Mesh; 2],
    pub(crate) roots: [Arc<Node>; 2],
}

impl<'a> PairOracle<'a> {
    /// Prepares the meshes, on all cores.
    pub fn new(a: &'a Mesh, b: &'a Mesh) -> Self {
        Self {
            meshes: [a, b],
            roots: rayon::join(|| Node::root(a).into(), || Node::root(b).into()).into(),
        }
    }

    /// Whether the surfaces share a point.
    pub fn intersect(&self, pose: &Pose) -> bool {
        let mut hit = false;
        self.search(pose, self.slack(pose), &|a, b| a.gap(b).0, &mut |_, a, b| {
            hit = triangles_intersect(a, b);
            hit.then_some(f64::NEG_INFINITY)
        });
        hit
    }

    /// The pairs of triangles that share a point, sorted.
    pub fn pairs(&self, pose: &Pose) -> Vec<[u32; 2]> {
        let mut found = Vec::new();
        self.search(pose, self.slack(pose), &|a, b| a.gap(b).0, &mut |ids, a, b| {
            found.extend(triangles_intersect(a, b).then_some(ids));
            None
        });
        found.sort_unstable();
        found
    }

    /// The pairs of triangles that are at most `gap` apart, sorted.
    pub fn pairs_within(&self, pose: &Pose, gap: f64) -> Vec<[u32; 2]> {
        let mut found = Vec::new();
        self.search(pose, gap + self.slack(pose), &|a, b| a.gap(b).0, &mut |ids, a, b| {
            found.extend((triangle_distance(a, b).distance <= gap).then_some(ids));
            None
        });
        found.sort_unstable();
        found
    }

    /// The least distance between the surfaces. It is exactly zero if they meet.
    pub fn distance(&self, pose: &Pose) -> Witness {
        self.distance_between(pose, [0.0, f64::INFINITY])
    }

    /// The same, but any distance up to `enough` will do, and one above `limit` may be too great.
    pub(crate) fn distance_between(&self, pose: &Pose, [enough, limit]: [f64; 2]) -> Witness {
        let (mut best, slack) = (Witness::NONE, self.slack(pose));
        self.search(pose, limit + slack, &|a, b| a.gap(b).0, &mut |_, a, b| {
            let witness = triangle_distance(a, b);
            if witness.distance < best.distance {
                best = witness;
            }
            // Ties within rounding are not worth a visit, but a possible contact always is.
            Some(if best.distance <= enough {
                f64::NEG_INFINITY
            } else {
                (best.distance - slack / 8.0).min(limit + slack).max(slack)
            })
        });
        best
    }

    /// How far a point in A's frame is from A's surface, or with `side` 1 from B's. NaN for no
    /// point.
    pub fn away(&self, side: usize, pose: &Pose, point: &Vec3) -> f64 {
        let local = if side == 0 { *point } else { pose.inverse().apply(point) };
        (self.roots[side].nearest(self.meshes[side], &local).0 - local).norm()
    }

    /// How far B can slide from `start` along the unit vector `direction` before it comes within
    /// `gap` of A. `None` if it never does.
    ///
    /// At that travel the distance is `gap`, up to rounding.
    pub fn approach(&self, start: &Pose, direction: &Vec3, gap: f64) -> Option<f64> {
        let slack = self.slack(start);
        let mut first = f64::INFINITY;
        let boxes = |a: &Bounds, b: &Bounds| {
            advance(direction, gap + slack, 0.0, 4, |shift| a.gap(&b.shifted(shift)))
        };
        self.search(start, f64::MAX, &boxes, &mut |_, a, b| {
            let triangles = |shift: Vec3| {
                let witness = triangle_distance(a, &b.map(|corner| corner + shift));
                (witness.distance, (witness.on_b - witness.on_a) / witness.distance)
            };
            first = first.min(advance(direction, gap, slack, 100, triangles));
            Some(first.min(f64::MAX))
        });
        first.is_finite().then_some(first)
    }

    fn slack(&self, pose: &Pose) -> f64 {
        rounding_slack(self.meshes[0].reach() + self.meshes[1].reach() + pose.translation().norm())
    }

    /// Visits each pair of triangles whose boxes have a `bound` of at most `limit` at every level,
    /// the lower bound first. A visit may give a new limit.
    fn search<'n>(
        &'n self,
        pose: &Pose,
        mut limit: f64,
        bound: &impl Fn(&Bounds, &Bounds) -> f64,
        visit: &mut impl FnMut([u32; 2], &Triangle, &Triangle) -> Option<f64>,
    ) {
        let rated = |a: &'n Node, b: &'n Node| (bound(&a.bounds, &b.bounds.posed(pose)), a, b);
        let mut stack = vec![rated(&self.roots[0], &self.roots[1])];
        while let Some((least, a, b)) = stack.pop() {
            if least > limit {
                continue;
            }
            let [p, q] = match (&a.content, &b.content) {
                (&Content::Triangle(i), &Content::Triangle(j)) => {
                    let posed = pose.apply_triangle(&self.meshes[1].triangle(j));
                    limit = visit([i, j], &self.meshes[0].triangle(i), &posed).unwrap_or(limit);
                    continue;
                }
                (Content::Halves(halves), Content::Triangle(_)) => {
                    halves.each_ref().map(|half| rated(half, b))
                }
                (Content::Halves(halves), _) if a.bounds.length() > b.bounds.length() => {
                    halves.each_ref().map(|half| rated(half, b))
                }
                (_, Content::Halves(halves)) => halves.each_ref().map(|half| rated(a, half)),
            };
            stack.extend(if p.0 < q.0 { [q, p] } else { [p, q] });
        }
    }
}

/// Slides one convex shape towards another until their gap is within `tolerance` of `goal`, and
/// gives the travel, which is infinite if they never get that close.
///
/// `gap_at` gives the width and the normal of a slab between the shapes. They stay at least `goal`
/// apart until that slab has narrowed to `goal`, so no step goes too far, however few are taken.
fn advance(
    direction: &Vec3,
    goal: f64,
    tolerance: f64,
    steps: usize,
    gap_at: impl Fn(Vec3) -> (f64, Vec3),
) -> f64 {
    let mut travel = 0.0;
    for _ in 0..steps {
        let (gap, normal) = gap_at(direction * travel);
        if gap <= goal + tolerance {
            break;
        }
        let closing = -normal.dot(direction);
        if closing <= f64::EPSILON {
            return f64::INFINITY;
        }
        travel += (gap - goal) / closing;
    }
    travel
}
