//! V-Clip (Mirtich 1998): a walk between the features of two polytopes, until each is in the
//! other's Voronoi region.
//!
//! Every step comes closer or moves to a smaller feature. It finds that the shapes overlap, but no
//! depth: their separation is then given as 0.

mod features;
mod steps;

use nearmiss_core::{
    About, Backend, Capabilities, ConvexBackend, Family, Guarantee, Params, Probe, Query, Scene,
    Unsupported,
};
use nearmiss_geometry::convex::{Convex, Separation, unit};
use nearmiss_geometry::{Pose, Vec3};

use self::features::{Feature, Features, Placed};
use self::steps::Step;
use super::support::solid_polytopes;

#[derive(Clone)]
pub(crate) struct VClip {
    warm_start: bool,
}

impl Backend for VClip {
    const ABOUT: About = About::new(
        "v-clip",
        Family::Convex,
        "a walk to the closest features of \
        two polytopes, by clipping against Voronoi regions; it gives no depth",
    )
    .citing(
        "B. Mirtich: V-Clip: fast and robust polyhedral collision detection. ACM \
            Transactions on Graphics, 1998",
    )
    .departing(&[
        "For shapes that overlap it reports 0, and no estimate of the depth. A walk that rounding \
         leads in a circle is started again, four times at most.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help = "in a sequence, start from the last pose's closest features";
        Self { warm_start: params.at_query_time(|params| params.flag("warm_start", true, help)) }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.convex();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

/// A walk that ends in a circle is begun again elsewhere. After so many, the widest gap is the
/// answer.
const MOST_WALKS: usize = 4;

/// Rounding can lead it in a circle, and it then ends as `Moved`. Brent's method finds that, by
/// comparing with the pair at the last power of two.
fn walk(shapes: &[Placed; 2], pair: &mut [Feature; 2], probe: &mut impl Probe) -> Step {
    let (mut marked, mut count) = (*pair, 0_usize);
    loop {
        probe.iterations(1);
        count += 1;
        match steps::step(shapes, pair) {
            Step::Moved if *pair != marked => {
                marked = if count.is_power_of_two() { *pair } else { marked }
            }
            end => return end,
        }
    }
}

impl ConvexBackend for VClip {
    type Model = [Features; 2];
    type Scratch = [Feature; 2];

    fn build(&self, shapes: [&Convex; 2]) -> Result<[Features; 2], Unsupported> {
        Ok(solid_polytopes(shapes)?.map(Features::new))
    }

    fn memory_bytes(&self, [a, b]: &[Features; 2]) -> usize {
        a.memory_bytes() + b.memory_bytes()
    }

    fn separation(
        &self,
        [a, b]: &[Features; 2],
        pose: &Pose,
        pair: &mut [Feature; 2],
        probe: &mut impl Probe,
    ) -> Separation {
        let shapes = [Placed { features: a, pose: &Pose::IDENTITY }, Placed { features: b, pose }];
        let mut widest = Separation::along(0.0, Vec3::zeros());
        for _ in 0..MOST_WALKS {
            let end = walk(&shapes, pair, probe);
            if let Step::Overlap = end {
                return Separation::along(0.0, Vec3::zeros());
            }
            let [on_a, on_b] = steps::closest_points(&shapes, *pair);
            let normal = unit(&(on_b - on_a)).unwrap_or_default();
            let found = Separation { distance: (on_b - on_a).norm(), normal, on_a, on_b };
            if let Step::Closest = end {
                return found;
            }
            // A circle is mostly among pairs that tie, which the gap along their direction shows.
            let [(end_of_a, of_a), (end_of_b, of_b)] =
                [shapes[0].highest(&normal), shapes[1].highest(&-normal)];
            let gap = -(end_of_a + end_of_b);
            if found.distance - gap.max(0.0) <= 1e-9 * on_a.amax().max(on_b.amax()) {
                return found;
            }
            widest = if gap > widest.distance { Separation::along(gap, normal) } else { widest };
            *pair = [of_a, of_b].map(Feature::Vertex);
        }
        widest
    }

    fn remembers(&self) -> bool {
        self.warm_start
    }

    fn forget(&self, pair: &mut [Feature; 2]) {
        *pair = Default::default();
    }
}
