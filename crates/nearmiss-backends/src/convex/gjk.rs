//! GJK (Gilbert, Johnson and Keerthi 1988), with momentum (Montaut and others 2024), and EPA for a
//! depth (van den Bergen 2001).
//!
//! It seeks the point v of A − B that is nearest to the origin. |v| bounds the distance from above,
//! and the gap along each direction from below.

use nearmiss_core::{
    About, Backend, Capabilities, ConvexBackend, Family, Guarantee, Params, Probe, Query, Scene,
    Unsupported,
};
use nearmiss_geometry::convex::{Convex, Depth, Expansion, Separation};
use nearmiss_geometry::{Pose, Vec3};

use super::simplex::{Solver, mean};
use super::support::{Difference, Point, Shapes, Support};

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Plain,
    Polyak,
    Nesterov,
}

#[derive(Clone)]
pub(crate) struct Gjk {
    variant: Variant,
    solver: Solver,
    support: Support,
    warm_start: bool,
    tolerance: f64,
    iterations: usize,
}

impl Backend for Gjk {
    const ABOUT: About = About::new(
        "gjk",
        Family::Convex,
        "a simplex of support points closes in on the origin of A − B; EPA finds a depth",
    )
    .citing(
        "E. G. Gilbert, D. W. Johnson and S. S. Keerthi: A fast procedure for computing the \
         distance between complex objects in three-dimensional space. IEEE Journal of Robotics and \
         Automation, 1988",
    )
    .departing(&[
        "The nearest point of a simplex is found by Voronoi regions; solver=johnson is the \
         original.",
        "Polyak's momentum has the weight 1/(k + 1) at step k, since (k + 1)/(k + 3) often stalls \
         on round shapes. Nesterov's never normalises its directions.",
        "EPA decides by exact predicates which faces a point sees.",
    ]);

    fn new(params: &mut Params) -> Self {
        let variants = [
            ("plain", Variant::Plain),
            ("polyak", Variant::Polyak),
            ("nesterov", Variant::Nesterov),
        ];
        let solvers = [
            ("voronoi", Solver::Voronoi),
            ("johnson", Solver::Johnson),
            ("signed-volumes", Solver::SignedVolumes),
        ];
        params.at_query_time(|params| Self {
            variant: params.choice(
                "variant",
                Variant::Plain,
                &variants,
                "the momentum of the search direction",
            ),
            solver: params.choice(
                "solver",
                Solver::Voronoi,
                &solvers,
                "how the nearest point of the simplex is found",
            ),
            support: Support::read(params),
            warm_start: params.flag(
                "warm_start",
                false,
                "in a sequence, start from the last pose's direction and vertices",
            ),
            tolerance: params.number(
                "tolerance",
                1e-6,
                1e-15..=1.0,
                "it stops when its bounds are \
                this share of the smaller diagonal apart, and takes a distance below that for a \
                hit",
            ),
            iterations: params.integer(
                "max_iterations",
                128,
                1..=100_000,
                "the most steps of GJK, and again of EPA",
            ) as usize,
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.convex();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    vertices: [usize; 2],
    nearest: Option<Vec3>,
    simplex: Simplex,
    expansion: Expansion,
}

#[derive(Default)]
struct Simplex {
    points: [Point; 4],
    weights: [f64; 4],
    len: usize,
}

impl Simplex {
    /// Keeps the smallest face that holds the new nearest point, and gives that.
    #[inline]
    fn add(&mut self, new: Point, solver: Solver) -> Vec3 {
        self.points[self.len] = new;
        let all = [0, 1, 2, 3].map(|index| self.points[index].at);
        let all = &all[..=std::mem::take(&mut self.len)];
        let weights = solver.weights(all);
        for index in (0..all.len()).filter(|&index| weights[index] > 0.0) {
            (self.points[self.len], self.weights[self.len]) = (self.points[index], weights[index]);
            self.len += 1;
        }
        if self.len == 4 { Vec3::zeros() } else { mean(all, &weights) }
    }

    fn separation(&self, distance: f64, normal: Vec3) -> Separation {
        Separation::mixing(
            distance,
            normal,
            (0..self.len).map(|index| (self.weights[index], self.points[index].extremes)),
        )
    }
}

impl Gjk {
    /// The nearest point, or with a margin, the first that is known to be on the right side of
    /// that.
    fn search(
        &self,
        difference: &mut Difference<impl Probe>,
        simplex: &mut Simplex,
        guess: Option<Vec3>,
        margin: Option<f64>,
    ) -> Vec3 {
        let tolerance = difference.length(self.tolerance);
        let start = guess
            .or(Some(difference.centre().at))
            .filter(|start| start.norm_squared() > 1e-30)
            .unwrap_or(Vec3::x());
        let (mut nearest, mut direction, mut last, mut variant) =
            (start, start, start, self.variant);
        simplex.len = 0;
        for step in 0..self.iterations {
            difference.probe.iterations(1);
            let share = (step as f64 + 1.0) / (step as f64 + 3.0);
            direction = match variant {
                Variant::Plain => nearest,
                // With Nesterov's share, this one would often stall until the last step.
                Variant::Polyak => nearest.lerp(&direction, 1.0 / (step as f64 + 1.0)),
                Variant::Nesterov => last.lerp(&nearest, share).lerp(&direction, share),
            };
            let new = difference.extreme(&-direction);
            let (upper, gap) = (nearest.norm(), direction.dot(&new.at));
            if margin.is_some_and(|margin| {
                gap > 0.0 && gap * gap > (margin + tolerance).powi(2) * direction.norm_squared()
            }) {
                return if step == 0 { new.at } else { nearest };
            }
            if step > 0 && nearest.dot(&(nearest - new.at)) <= tolerance * upper {
                // With momentum, that shows only that this direction is spent.
                if std::mem::replace(&mut variant, Variant::Plain) == Variant::Plain {
                    break;
                }
                continue;
            }
            (nearest, last) = (simplex.add(new, self.solver), new.at);
            if nearest.norm_squared() <= (margin.unwrap_or(0.0) + tolerance).powi(2) {
                break;
            }
        }
        nearest
    }
}

impl ConvexBackend for Gjk {
    type Model = Shapes;
    type Scratch = Scratch;

    fn build(&self, shapes: [&Convex; 2]) -> Result<Shapes, Unsupported> {
        Ok(Shapes::new(shapes))
    }

    fn memory_bytes(&self, shapes: &Shapes) -> usize {
        shapes.memory_bytes()
    }

    fn separation(
        &self,
        shapes: &Shapes,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Separation {
        let Scratch { vertices, nearest, simplex, expansion } = scratch;
        let mut difference = Difference::new(shapes, pose, self.support, vertices, probe);
        let found = *nearest.insert(self.search(&mut difference, simplex, *nearest, None));
        let (distance, tolerance, scale) =
            (found.norm(), difference.length(self.tolerance), difference.scale);
        if distance > tolerance {
            return simplex.separation(distance / scale, -found / distance);
        }
        let (start, most) = (simplex.points.map(|point| point.extremes), self.iterations + 4);
        let support = |direction: &Vec3| {
            difference.probe.iterations(1);
            difference.extreme(direction).extremes
        };
        match expansion.depth(&start[..simplex.len], [scale, tolerance], most, support) {
            Depth::Flat(normal) => simplex.separation(0.0, normal),
            Depth::Between { shallow, .. } => {
                *nearest = Some(-shallow.normal);
                shallow
            }
        }
    }

    fn within(
        &self,
        shapes: &Shapes,
        pose: &Pose,
        margin: f64,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        let mut difference =
            Difference::new(shapes, pose, self.support, &mut scratch.vertices, probe);
        let margin = margin * difference.scale;
        let found =
            self.search(&mut difference, &mut scratch.simplex, scratch.nearest, Some(margin));
        let is_within = found.norm() <= margin + difference.length(self.tolerance);
        scratch.nearest =
            (!is_within && scratch.simplex.len > 0).then_some(found).or(scratch.nearest);
        is_within
    }

    fn remembers(&self) -> bool {
        self.warm_start
    }

    fn forget(&self, scratch: &mut Scratch) {
        (scratch.vertices, scratch.nearest) = ([0; 2], None);
    }
}
