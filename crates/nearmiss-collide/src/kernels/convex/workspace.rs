//! The queries. In each, `pose` places shape B in shape A's frame.

use fearless_simd::Simd;
use nearmiss_geometry::convex::{Depth, Expansion, Extremes, Separation};
use nearmiss_geometry::{Pose, Probe, Vec3, dispatch};

use super::search::{Difference, End, Search, TOLERANCES, TOUCHING};
use super::shallow::Shallow;
use super::shape::{Pair, Shape};
use super::{exact, rulings};
use crate::kernels::simd::vectorized;

/// The most points of a search for the depth of curved shapes, which may tie in a whole circle of
/// directions.
const MOST_POINTS: usize = 256;

/// One thread's working space. It grows as needed and never shrinks, so a warm query allocates
/// nothing.
#[derive(Default)]
pub struct Workspace {
    search: Search,
    shallow: Shallow,
    expansion: Expansion,
    /// Those of the latest query.
    steps: usize,
}

impl Workspace {
    /// Whether the solids share a point.
    #[inline]
    pub fn overlap(&mut self, shapes: [&Shape; 2], pose: &Pose, probe: &mut impl Probe) -> bool {
        self.within(shapes, pose, 0.0, probe)
    }

    /// Whether their distance is at most `margin`, which is not negative.
    #[inline]
    pub fn within(
        &mut self,
        shapes: [&Shape; 2],
        pose: &Pose,
        margin: f64,
        probe: &mut impl Probe,
    ) -> bool {
        let is_within = self
            .cores_within(&Pair::new(shapes, pose), margin + shapes[0].radius + shapes[1].radius);
        self.report(probe);
        is_within
    }

    /// Their distance or their depth, with its normal and witness points. Round shapes that nearly
    /// share an axis or a centre may get a depth that is a little too great, and no points.
    #[inline]
    pub fn separation(
        &mut self,
        shapes: [&Shape; 2],
        pose: &Pose,
        probe: &mut impl Probe,
    ) -> Separation {
        let separation = self.of_cores(&Pair::new(shapes, pose));
        self.report(probe);
        separation.grown(shapes.map(|shape| shape.radius))
    }

    #[inline]
    fn report(&self, probe: &mut impl Probe) {
        probe.support_calls(self.steps);
        probe.iterations(self.steps);
    }

    #[inline(never)]
    fn cores_within(&mut self, pair: &Pair, margin: f64) -> bool {
        let end = vectorized(
            pair.level(),
            #[cfg_attr(optimised, inline(always))]
            || self.search.run(pair, Some(margin * pair.scale)),
        );
        self.steps = self.search.steps;
        match end {
            End::Beyond => false,
            End::Near => true,
            End::Around if self.search.simplex.surely_encloses() => true,
            End::Around | End::Nearest | End::Undecided if pair.are_polytopes() => {
                self.exactly(pair, margin == 0.0).nearest.distance <= margin
            }
            End::Around | End::Nearest | End::Undecided => {
                self.search.nearest(pair.scale).distance <= margin + TOUCHING / pair.scale
            }
        }
    }

    #[inline(never)]
    fn of_cores(&mut self, pair: &Pair) -> Separation {
        let end = vectorized(
            pair.level(),
            #[cfg_attr(optimised, inline(always))]
            || self.search.run(pair, None),
        );
        self.steps = self.search.steps;
        if end == End::Around && self.search.simplex.surely_encloses() {
            let extremes = self.search.extremes();
            let quick = pair.are_polytopes().then(|| self.shallow_depth(pair, &extremes)).flatten();
            if let Some(depth) = quick.or_else(|| self.depth(pair, &extremes).ok()) {
                return depth;
            }
        }
        let nearest = self.search.nearest(pair.scale);
        let (extremes, len, nearest) = if pair.are_polytopes() {
            // The distance is that of the simplex only if its witness points bear it out.
            let astray =
                (nearest.on_b - nearest.on_a - nearest.normal * nearest.distance) * pair.scale;
            if end == End::Nearest && astray.norm_squared() <= TOLERANCES[0].powi(2) {
                return nearest;
            }
            let exact::Outcome { extremes, len, nearest, .. } = self.exactly(pair, false);
            if nearest.distance > 0.0 {
                return nearest;
            }
            (extremes, len, nearest)
        } else if nearest.distance * pair.scale > TOUCHING {
            return nearest;
        } else {
            (self.search.extremes(), self.search.simplex.len, nearest)
        };
        self.depth(pair, &extremes[..len]).unwrap_or_else(|normal| Separation {
            distance: 0.0,
            normal,
            ..nearest
        })
    }

    #[cold]
    fn exactly(&mut self, pair: &Pair, any_gap: bool) -> exact::Outcome {
        let outcome =
            exact::search(pair, &self.search.extremes()[..self.search.simplex.len], any_gap);
        self.steps += outcome.steps + 1;
        outcome
    }

    #[inline(never)]
    fn shallow_depth(&mut self, pair: &Pair, simplex: &[Extremes; 4]) -> Option<Separation> {
        dispatch!(pair.level(), simd => self.shallow.depth(simd, pair, simplex, &mut self.steps))
    }

    /// For cores that share a point. If A − B has no volume, gives its normal.
    #[inline(never)]
    fn depth(&mut self, pair: &Pair, start: &[Extremes]) -> Result<Separation, Vec3> {
        let (tolerance, most) = if pair.are_polytopes() {
            (TOLERANCES[0], usize::MAX)
        } else {
            (TOLERANCES[1], MOST_POINTS)
        };
        let (expansion, steps) = (&mut self.expansion, &mut self.steps);
        let found = vectorized(
            pair.level(),
            #[cfg_attr(optimised, inline(always))]
            || {
                expansion.depth(
                    start,
                    [pair.scale, tolerance],
                    most,
                    #[cfg_attr(optimised, inline(always))]
                    |direction| {
                        *steps += 1;
                        pair.extremes(direction)
                    },
                )
            },
        );
        match found {
            Depth::Flat(normal) => Err(normal),
            Depth::Between { shallow, deep } => {
                let mut support = |direction: &Vec3| {
                    let [a, b] = pair.extremes(direction);
                    self.steps += 1;
                    a - b
                };
                let found =
                    deep.map_or(shallow, |deep| rulings::widest_gap(pair, deep, &mut support));
                Ok(Separation { distance: found.distance.min(0.0), ..found })
            }
        }
    }
}
