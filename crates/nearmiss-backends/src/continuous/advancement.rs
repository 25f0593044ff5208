//! Conservative advancement (Mirtich 1996): move on by as long as the bodies cannot possibly touch.
//!
//! Two bounds give such a time, and the longer is taken. No point of B moves faster than |v| +
//! |ω|·r, so the distance lasts at least that long. And if a slab across the direction n of the
//! closest points lies between the bodies, it closes no faster than v·n + |ω × n|·r. For convex
//! bodies the slab is as wide as the distance. For others it is measured on their hulls, since a
//! part that is not closest may be approaching faster.

use nearmiss_core::{
    About, Backend, Capabilities, Configured, Family, FirstContact, Guarantee, Params,
    PosableScratch, Probe, Query, Scene, Touch, Unsupported,
};
use nearmiss_geometry::Witness;
use nearmiss_geometry::moving::{Body, Motion};
use nearmiss_geometry::volume::extreme_points;
use nearmiss_geometry::{Pose, Vec3, rounding_slack};

use super::inner::Inner;

/// Going through a hull with more corners than this would take longer than a distance query.
const MOST_CORNERS: usize = 8192;

#[derive(Clone)]
pub(crate) struct Advancement {
    pub(crate) inner: Result<Configured, Unsupported>,
    pub(crate) tolerance: f64,
    pub(crate) iterations: u32,
    slabs: bool,
}

pub(crate) struct Model {
    inner: Inner<Witness>,
    /// Points whose hull holds each core.
    hulls: [Vec<Vec3>; 2],
    radii: [f64; 2],
    reaches: [f64; 2],
    /// How far B's core reaches from its origin, about which it turns.
    arm: f64,
    smaller_diagonal: f64,
}

impl Backend for Advancement {
    const ABOUT: About = About::new(
        "advancement",
        Family::Continuous,
        "steps as long as the distance allows, until it is small",
    )
    .citing(
        "B. Mirtich: Impulse-based dynamic simulation of rigid body systems. PhD thesis, \
         University of California at Berkeley, 1996",
    )
    .departing(&[
        "The thesis treats convex bodies in free flight. Here bodies have constant velocities and \
         any shape, and the bound along the closest direction is taken on their convex hulls; \
         slabs=false bounds the speed alone.",
        "Distances come from another backend, wide by default, and not from Lin-Canny. It is not \
         C2A, which bounds each pair of nodes.",
    ]);

    fn new(params: &mut Params) -> Self {
        let (tolerance, iterations) = params.at_query_time(|params| {
            let help =
                "the distance that counts as a contact, as a fraction of the smaller diagonal, or \
                 the robot's";
            let tolerance = params.number("tolerance", 1e-4, 0.0..=1.0, help);
            let help =
                "the most distance queries; after the last, the time reached counts as a contact";
            (tolerance, params.integer("iterations", 10_000, 1..=100_000_000, help))
        });
        let help = "whether the direction of approach is used, where the hulls are apart";
        let slabs =
            params.only_for(&[Query::FirstContact], |params| params.flag("slabs", true, help));
        let able = (&[Query::Distance, Query::Clearance][..], false);
        let inner = params.backend_among(
            "backend",
            "wide",
            able,
            "the distance query, with its parameters",
        );
        Self { inner, tolerance, iterations, slabs }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.first_contact().path_collides();
    }

    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee {
        let query = if query == Query::PathCollides { Query::Clearance } else { Query::Distance };
        match self
            .inner
            .as_ref()
            .map(|inner| inner.guarantee(query, super::as_pair(scene).as_ref()))
        {
            Ok(Guarantee::Exact | Guarantee::Conservative) => Guarantee::Conservative,
            _ => Guarantee::Approximate,
        }
    }

    fn reads_the_clock(&self) -> bool {
        self.inner.as_ref().is_ok_and(Configured::reads_the_clock)
    }
}

impl FirstContact for Advancement {
    type Model = Model;
    type Scratch = PosableScratch;

    fn build(&self, a: &Body, b: &Body, seed: u64) -> Result<Model, Unsupported> {
        let diagonals = [a.diagonal(), b.diagonal()].into_iter().filter(|&length| length > 0.0);
        Ok(Model {
            inner: Inner::build(&self.inner.clone()?, Query::Distance, [a, b], seed)?,
            hulls: if self.slabs {
                rayon::join(|| hull(a), || hull(b)).into()
            } else {
                Default::default()
            },
            radii: [a.radius(), b.radius()],
            reaches: [a.reach(), b.reach()],
            arm: b
                .core()
                .triangles()
                .flatten()
                .map(|corner| corner.norm_squared())
                .fold(0.0, f64::max)
                .sqrt(),
            smaller_diagonal: diagonals.reduce(f64::min).unwrap_or(0.0),
        })
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        model.inner.memory_bytes() + size_of_val(&*model.hulls[0]) + size_of_val(&*model.hulls[1])
    }

    fn first_contact(
        &self,
        model: &Model,
        motion: &Motion,
        scratch: &mut PosableScratch,
        probe: &mut impl Probe,
    ) -> Option<Touch> {
        let slack = rounding_slack(model.reaches[0] + motion.reach(model.reaches[1]));
        let (radii, tolerance) =
            (model.radii[0] + model.radii[1], self.tolerance * model.smaller_diagonal);
        // Stopping a little short leaves a gap, which has a direction.
        let (short, fastest) = (
            radii + slack + tolerance / 1024.0,
            motion.velocity().norm() + motion.fastest_spin() * model.arm,
        );
        let (mut time, mut normal) = (0.0, Vec3::zeros());
        for iteration in 1.. {
            let pose = motion.pose_at(time);
            let witness = model.inner.ask(&pose, scratch, probe);
            if witness.distance > slack / 2.0 {
                normal = (witness.on_a - witness.on_b).try_normalize(0.0).unwrap_or(normal);
            }
            let is_close = witness.distance <= radii + tolerance + 2.0 * slack;
            let mut step = (witness.distance - short) / fastest;
            if self.slabs && !is_close && time + step <= 1.0 {
                step = step.max(model.slab_lasts(motion, time, &pose, &normal, short));
            }
            if !is_close && time + step > 1.0 {
                return None;
            }
            if is_close || iteration == self.iterations {
                let point = witness
                    .on_a
                    .lerp(&witness.on_b, if radii > 0.0 { model.radii[0] / radii } else { 0.5 });
                return Some(Touch::at(time).placed(point, normal).giving_up(!is_close));
            }
            time += step;
        }
        Some(Touch::at(time))
    }
}

impl Model {
    /// How long the cores stay `short` apart along `normal`, which points towards A. Zero if they
    /// are not.
    fn slab_lasts(
        &self,
        motion: &Motion,
        time: f64,
        pose: &Pose,
        normal: &Vec3,
        short: f64,
    ) -> f64 {
        let front_of_b = pose.translation().dot(normal)
            + support(&self.hulls[1], &pose.rotation().tr_mul(normal));
        let width = -support(&self.hulls[0], &-normal) - front_of_b - short;
        let turn = match motion.spin_at(time) {
            (spin, 1.0) => spin.cross(normal).norm(),
            _ => motion.fastest_spin(),
        };
        if width > 0.0 {
            width / (motion.velocity().dot(normal) + turn * self.arm).max(f64::MIN_POSITIVE)
        } else {
            0.0
        }
    }
}

fn hull(body: &Body) -> Vec<Vec3> {
    let (mesh, bounds) = (body.core(), body.core().bounds());
    let in_use = mesh.vertices_in_use();
    let corners = extreme_points(
        mesh.vertices().iter().zip(in_use).filter_map(|(&at, used)| used.then_some(at)).collect(),
    );
    let corner =
        |bits: usize| Vec3::from_fn(|axis, _| [bounds.min, bounds.max][bits >> axis & 1][axis]);
    if corners.len() <= MOST_CORNERS { corners } else { (0..8).map(corner).collect() }
}

/// The greatest dot product of the points with a direction. Four running maxima do not wait for
/// each other.
fn support(points: &[Vec3], direction: &Vec3) -> f64 {
    let larger = |most: f64, point: &Vec3| {
        if point.dot(direction) > most { point.dot(direction) } else { most }
    };
    let (fours, rest) = points.as_chunks::<4>();
    let most = fours.iter().fold([f64::NEG_INFINITY; 4], |most, four| {
        std::array::from_fn(|i| larger(most[i], &four[i]))
    });
    rest.iter().fold(most.into_iter().fold(f64::NEG_INFINITY, f64::max), larger)
}
