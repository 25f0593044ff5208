//! Minkowski portal refinement (Snethen 2008).
//!
//! A ray runs from a point inside A − B through the origin. A triangle that it passes through, the
//! portal, is pushed out to the surface. So a depth is measured at the face where the ray leaves,
//! and need not be the least. A distance is only the gap along that face's normal.

use nearmiss_core::{
    About, Backend, Capabilities, ConvexBackend, Family, Guarantee, Params, Probe, Query, Scene,
    Unsupported,
};
use nearmiss_geometry::convex::{Convex, Separation, unit};
use nearmiss_geometry::{Pose, Vec3};

use super::support::{Difference, Shapes, Support, is_solid};

#[derive(Clone)]
pub(crate) struct Mpr {
    support: Support,
    tolerance: f64,
    iterations: u32,
}

impl Backend for Mpr {
    const ABOUT: About = About::new(
        "mpr",
        Family::Convex,
        "a triangle on the ray from the centre \
        of A − B through the origin is pushed out to the surface",
    )
    .citing(
        "G. Snethen: XenoCollide: complex collision made simple. Game Programming Gems 7, \
            2008",
    )
    .departing(&[
        "For shapes that are apart it also reports the gap along the portal's normal, which is \
         only a lower bound on the distance.",
    ]);

    fn new(params: &mut Params) -> Self {
        params.at_query_time(|params| Self {
            support: Support::read(params),
            tolerance: params.number(
                "tolerance",
                1e-6,
                1e-15..=1.0,
                "it stops when the portal is \
                within this share of the smaller diagonal from the surface",
            ),
            iterations: params.integer(
                "max_iterations",
                128,
                1..=100_000,
                "the most steps in finding a portal, and again in refining it",
            ),
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.convex();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl Mpr {
    /// With a margin, it ends as soon as the separation is known to be above that, or below 0.
    fn search(&self, difference: &mut Difference<impl Probe>, margin: Option<f64>) -> Separation {
        let (tolerance, scale) = (difference.length(self.tolerance), difference.scale);
        let inner = Some(difference.centre().at)
            .filter(|centre| centre.norm_squared() > 1e-30)
            .unwrap_or(Vec3::new(1e-12, 0.0, 0.0));
        // The gap along a direction, and its support point.
        let mut step = |direction: Vec3| {
            difference.probe.iterations(1);
            let normal = unit(&direction)?;
            let point = difference.extreme(&normal).at;
            Some((Separation::along(-point.dot(&normal) / scale, normal), point))
        };
        let is_beyond = |found: &Separation| margin.is_some_and(|margin| found.distance > margin);
        let Some((mut found, mut a)) = step(-inner) else { return Separation::default() };
        // Without a second direction, the first support point is on the ray.
        let Some((_, mut b)) = (!is_beyond(&found)).then(|| step(inner.cross(&a))).flatten() else {
            return found;
        };
        let mut c = b;
        if (a - inner).cross(&(b - inner)).dot(&inner) > 0.0 {
            (a, b) = (b, a);
        }
        for _ in 0..self.iterations {
            let Some(next) = step((a - inner).cross(&(b - inner))) else { return found };
            (found, c) = if is_beyond(&next.0) { return next.0 } else { (found, next.1) };
            match [a.cross(&c), c.cross(&b)].map(|side| side.dot(&inner) < 0.0) {
                [true, _] => b = c,
                [_, true] => a = c,
                _ => break,
            }
        }
        for _ in 0..self.iterations {
            let normal = (b - a).cross(&(c - a));
            if margin.is_some() && normal.dot(&a) > 0.0 {
                return Separation::along(0.0, Vec3::zeros());
            }
            let Some((gap, new)) = step(normal) else { break };
            found = gap;
            if is_beyond(&found) || (new - a).dot(&found.normal) <= tolerance {
                break;
            }
            let across = new.cross(&inner);
            match [a, b, c].map(|corner| corner.dot(&across) > 0.0) {
                [true, true, _] | [false, _, false] => a = new,
                [true, false, _] => c = new,
                [false, _, true] => b = new,
            }
        }
        found
    }
}

impl ConvexBackend for Mpr {
    type Model = Shapes;
    type Scratch = ();

    fn build(&self, shapes: [&Convex; 2]) -> Result<Shapes, Unsupported> {
        if !shapes.into_iter().any(is_solid) {
            return Err(Unsupported::because(
                "the method starts from a point inside A − B, so one shape must have a volume",
            ));
        }
        Ok(Shapes::new(shapes))
    }

    fn memory_bytes(&self, shapes: &Shapes) -> usize {
        shapes.memory_bytes()
    }

    fn separation(
        &self,
        shapes: &Shapes,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Separation {
        self.search(&mut Difference::new(shapes, pose, self.support, &mut [0; 2], probe), None)
    }

    fn within(
        &self,
        shapes: &Shapes,
        pose: &Pose,
        margin: f64,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        self.search(
            &mut Difference::new(shapes, pose, self.support, &mut [0; 2], probe),
            Some(margin),
        )
        .distance
            <= margin
    }
}
