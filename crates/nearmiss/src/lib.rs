//! Compares collision-detection algorithms for accuracy and speed, against an exact oracle.
//!
//! The `nearmiss` command is [`run`] on the built-in [`registry`]. A program of your own can add a
//! backend first, and gets the same sweeps, scores and reports:
//!
//! ```no_run
//! use nearmiss::geometry::Pose;
//! use nearmiss::*;
//!
//! #[derive(Clone)]
//! struct Balls;
//!
//! impl Backend for Balls {
//!     const ABOUT: About = About::new("balls", Family::Other, "one ball around each mesh's origin");
//!
//!     fn new(_: &mut Params) -> Self {
//!         Self
//!     }
//!
//!     fn capabilities(claim: &mut Capabilities<Self>) {
//!         claim.intersect();
//!     }
//!
//!     fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
//!         Guarantee::Conservative
//!     }
//! }
//!
//! impl PairBackend for Balls {
//!     type Model = f64;
//!     type Scratch = ();
//!
//!     fn build(&self, meshes: Meshes) -> Result<f64, Unsupported> {
//!         Ok(1.001 * (meshes.a.reach() + meshes.b.reach()))
//!     }
//!
//!     fn memory_bytes(&self, _: &f64) -> usize {
//!         0
//!     }
//! }
//!
//! impl Intersect for Balls {
//!     fn intersect(&self, reach: &f64, pose: &Pose, _: &mut (), probe: &mut impl Probe) -> bool {
//!         probe.volume_tests(1);
//!         pose.translation().norm() <= *reach
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let mut registry = nearmiss::registry();
//!     registry.add::<Balls>();
//!     nearmiss::run(registry)
//! }
//! ```
//!
//! Claiming a query without implementing its trait does not compile:
//!
//! ```compile_fail,E0277
//! fn claim_too_much<B: nearmiss::Intersect>(claim: &mut nearmiss::Capabilities<B>) {
//!     claim.intersect().distance();
//! }
//! ```

mod cli;
mod commands;

use std::ffi::OsString;
use std::process::ExitCode;

pub use nearmiss_core::problems::convex::{ConvexBackend, ConvexScene};
pub use nearmiss_core::problems::pair::queries::*;
pub use nearmiss_core::{
    About, Backend, Capabilities, Configured, Counters, Crowd, Cut, Device, Elementary, Entry,
    Family, FirstContact, Guarantee, Impact, Impacts, Meshes, MovingScene, NoProbe, PairBackend,
    PairScene, PairsWithin, ParamError, Params, Picture, PointsScene, Probe, Query, Raster,
    Registry, Scene, SceneKind, SelfIntersect, Settings, Shade, SignedDistance, Step, Touch,
    Unsupported, Value, problem,
};

/// Meshes, poses, exact tests of triangles, and what the queries take and give.
///
/// `Vec3` and `Mat3` are nalgebra 0.35's. The serde forms of these types only carry them between
/// processes: they may change, and reading one checks nothing.
pub mod geometry {
    pub use nearmiss_geometry::{
        Animation, ContactPoint, Mat3, Mesh, MeshError, Pose, PoseError, Triangle, Vec3, Witness,
        closest_point_on_triangle, faces_intersect, moving, triangle_distance, triangles_intersect,
    };

    /// Convex shapes, and how two of them lie.
    pub mod convex {
        pub use nearmiss_geometry::convex::{
            Convex, ConvexError, Curved, Edge, Face, Polytope, Separation,
        };
    }

    /// What a field or a solid answers about a point.
    pub mod solid {
        pub use nearmiss_geometry::solid::Reading;
    }

    /// The boxes of a crowd and of moving bodies, and how a tree shows its volumes.
    pub mod volume {
        pub use nearmiss_geometry::volume::{Aabb, Obb, Outline};
    }
}

/// A collision world on any backend: classes, modes, contact events and impulses.
///
/// ```
/// use nearmiss::geometry::{Pose, Vec3};
/// use nearmiss::world::{Context, Mode, Phase, Shape};
///
/// let backend = |name| nearmiss::registry().get(name).unwrap().with_defaults();
/// let mut context = Context::new(backend("hash"), backend("wide"), 1);
/// let (level, balls) = (context.class("level"), context.class("balls"));
/// context.set_mode(balls, balls, Mode::Ignore);
/// let (floor, ball) = (context.add(level), context.add(balls));
/// context.attach(floor, Shape::Box(Vec3::new(10.0, 1.0, 10.0)), Pose::IDENTITY)?;
/// context.attach(ball, Shape::Sphere(0.5), Pose::IDENTITY.shifted(&Vec3::new(0.0, 0.75, 0.0)))?;
///
/// context.collide(0.01)?;
/// assert_eq!(context.events()[0].phase, Phase::Begin);
/// let collision = context.collisions(ball).next().unwrap();
/// let contact = collision.contact.unwrap();
/// assert_eq!((collision.other, contact.normal, contact.depth), (floor, Vec3::y(), 0.25));
/// # Ok::<(), nearmiss::Unsupported>(())
/// ```
pub mod world {
    pub use nearmiss_world::{
        Class, Collision, Context, Event, Id, Mode, Part, Phase, Shape, response,
    };
}

/// The built-in problems and backends.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    nearmiss_core::problems::register(&mut registry);
    nearmiss_backends::register(&mut registry);
    nearmiss_image::register(&mut registry);
    nearmiss_world::register(&mut registry);
    nearmiss_peers::register(&mut registry);
    registry
}

/// Runs the command line with these backends, on the built-in problems and any that were added.
///
/// Call it first thing in `main`, with the same registry every time: the program starts copies of
/// itself as workers. The status is 0 when done, 1 if a trial failed or broke its guarantee, and 2
/// for bad input.
pub fn run(registry: Registry) -> ExitCode {
    run_with(registry, std::env::args_os()).into()
}

/// The same for the Python package, whose process has other arguments.
#[doc(hidden)]
pub fn run_with(mut registry: Registry, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    nearmiss_core::problems::register(&mut registry);
    cli::main(registry.add_problem::<nearmiss_world::WorldSpec>(), arguments)
}
