//! Where the triangles of one mesh meet, and the pieces into which they cut each other.

use crate::polygon::{HalfSpace, Prism, sides, unit, vector_area};
use crate::{Triangle, Vec3, segment};

/// Neighbours meet only in what they share if they stay within this share of their width of it.
const NEAR_SHARED: f64 = 1e-3;

/// A triangle that others may cut.
pub(super) struct Target {
    pub(super) corners: Triangle,
    pub(super) prism: Prism,
    /// What is this near counts as touching, or as lying in one plane.
    tolerance: f64,
}

/// A plane that cuts the target where `trace` lies.
pub(super) struct Cut {
    plane: HalfSpace,
    trace: Vec<Vec3>,
}

impl Target {
    pub(super) fn new(corners: Triangle, tolerance: f64) -> Self {
        Self { corners, prism: Prism::of(&corners), tolerance }
    }

    /// Whether another triangle meets this anywhere but in the corners and the edge that they
    /// share.
    pub(super) fn is_met_by(&self, knife: &Triangle) -> bool {
        let (is_shared, tolerance) =
            (knife.map(|corner| self.corners.contains(&corner)), self.tolerance);
        let stays_beyond = |bound: &HalfSpace, margin: f64| {
            (0..3).all(|k| bound.height(&knife[k]) > if is_shared[k] { -tolerance } else { margin })
        };
        if is_shared == [true; 3] {
            return true;
        }
        // The plane of a small triangle is not known well enough to judge a far corner by.
        let doubt = 2.0
            * tolerance
            * (1.0
                + (knife[1] - knife[0]).abs().sup(&(knife[2] - knife[0]).abs()).sum()
                    / self.prism.width);
        if self.prism.slab(0.0).iter().any(|side| stays_beyond(side, doubt))
            || self.prism.walls.iter().any(|wall| stays_beyond(wall, tolerance))
        {
            return false;
        }
        let prism = Prism::of(knife);
        let mut shared = knife
            .iter()
            .zip(is_shared)
            .filter_map(|(corner, is_shared)| is_shared.then_some(corner));
        let (first, second) = (shared.next(), shared.next());
        let margin = NEAR_SHARED * prism.width.min(self.prism.width) + 4.0 * tolerance;
        self.trace(knife, &prism, tolerance).iter().any(|point| {
            first.is_none_or(|from| {
                (segment::closest_point(from, &(second.unwrap_or(from) - from), point) - point)
                    .norm()
                    > margin
            })
        })
    }

    /// Whether the two lie in one plane. It is the same from either.
    pub(super) fn is_level_with(&self, knife: &Triangle, prism: &Prism) -> bool {
        let lies_in = |corners: &Triangle, prism: &Prism| {
            prism.width > self.tolerance
                && corners.iter().all(|it| prism.plane.height(it).abs() <= self.tolerance)
        };
        lies_in(knife, &self.prism) || lies_in(&self.corners, prism)
    }

    /// The part of another triangle that lies on this, with its edges moved out by `growth`.
    pub(super) fn trace(&self, knife: &Triangle, prism: &Prism, growth: f64) -> Vec<Vec3> {
        let slab = (!self.is_level_with(knife, prism)).then(|| self.prism.slab(self.tolerance));
        let bounds =
            slab.into_iter().flatten().chain(self.prism.walls.map(|wall| wall.grown(growth)));
        bounds.fold(knife.to_vec(), |left, bound| bound.clip(&left))
    }

    /// Along where the knife passes through. One that lies flat cuts along its edges.
    pub(super) fn cuts_by(&self, knife: &Triangle) -> Vec<Cut> {
        let (prism, normal) = (Prism::of(knife), self.prism.plane.normal);
        if self.is_level_with(knife, &prism) {
            let along_edge = |(&from, &to): (&Vec3, &Vec3)| {
                let plane = HalfSpace {
                    origin: from,
                    normal: unit((to - from).cross(&normal))?,
                    offset: 0.0,
                };
                let trace =
                    self.prism.walls.iter().fold(vec![from, to], |left, wall| wall.clip(&left));
                Some(Cut { plane, trace })
            };
            return sides(knife).filter_map(along_edge).collect();
        }
        // The cut stands upright on the target, since other traces lie a little off its plane.
        let (origin, across) =
            (self.prism.plane.origin, normal.cross(&prism.plane.normal.cross(&normal)));
        let upright = |normal| HalfSpace {
            origin,
            normal,
            offset: -prism.plane.height(&origin) / across.norm(),
        };
        Vec::from_iter(
            unit(across).map(|normal| Cut {
                plane: upright(normal),
                trace: self.trace(knife, &prism, 0.0),
            }),
        )
    }

    /// Convex pieces that no trace passes through. Those no wider than the tolerance are left out.
    pub(super) fn pieces(&self, mut cuts: Vec<Cut>) -> Vec<Vec<Vec3>> {
        cuts.retain(|cut| !cut.trace.is_empty());
        let (mut waiting, mut pieces) = (vec![(self.corners.to_vec(), cuts)], Vec::new());
        while let Some((polygon, mut cuts)) = waiting.pop() {
            let perimeter: f64 = sides(&polygon).map(|(from, to)| (to - from).norm()).sum();
            if polygon.is_empty()
                || 2.0 * vector_area(&polygon).norm() <= self.tolerance * perimeter
            {
                continue;
            }
            if cuts.is_empty() {
                pieces.push(polygon);
                continue;
            }
            let plane = cuts.swap_remove(cuts.len() / 2).plane;
            for side in [plane, plane.opposite()] {
                let within = |cut: &Cut| Cut {
                    plane: cut.plane,
                    trace: side.grown(-self.tolerance).clip(&cut.trace),
                };
                waiting.push((
                    side.clip(&polygon),
                    cuts.iter().map(within).filter(|it| !it.trace.is_empty()).collect(),
                ));
            }
        }
        pieces
    }
}
