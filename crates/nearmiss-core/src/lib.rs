//! What a backend is, and what it may be asked.
//!
//! An algorithm implements [`Backend`], which describes it, and one small trait for each query that
//! it answers, such as [`Intersect`]. Those traits speak of a single sample and are generic over a
//! [`Probe`], so the loop over a scene is compiled around each algorithm: there is no virtual call
//! inside it, and in the timed pass no counter either. [`Registry::add`] erases the types once, at
//! the level of a whole pass, and the runner sees only [`Built`] structures.
//!
//! Each of the [`problems`] is a folder, and each of its queries a file there; [`problem`] has what
//! they are made of. They share this crate with [`Capabilities`] and [`Query`] because only then
//! can a query's own file add `claim.distance()` and `Query::Distance` to those types.

mod answer;
mod backend;
#[doc(hidden)]
pub mod conformance;
mod diagram;
mod drawing;
mod export;
mod foreign;
mod frames;
mod guarantee;
mod lab;
#[doc(hidden)]
pub mod meshes;
mod names;
mod params;
mod pass;
pub mod problem;
pub mod problems;
mod question;
#[doc(hidden)]
pub mod random;
mod recipe;
mod region;
mod registry;
mod samples;
mod scene;
mod score;
mod spelling;
mod threads;
mod unsupported;
pub mod yaml;

pub use backend::{About, Backend, Family};
pub use foreign::{Absent, Foreign};
pub use frames::{Follower, follow};
pub use guarantee::Guarantee;
pub use lab::{Cut, Slice};
pub use names::{Query, SceneKind};
pub use nearmiss_geometry::moving::Impact;
pub use nearmiss_geometry::{Counters, NoProbe, Probe, dispatch};
pub use nearmiss_results::{Device, Picture, Raster, Shade};
pub use params::{Domain, Param, ParamError, Params, Settings, Value};
pub use pass::{Built, Timing};
pub use problems::convex::ConvexBackend;
pub use problems::crowd::{BroadPhase, Crowd};
pub use problems::deforming::{Impacts, SelfIntersect, Step};
pub use problems::moving::{FirstContact, MovingScene, Touch};
pub use problems::pair::queries::*;
pub use problems::pair::{Meshes, PairBackend, PairScene, Posable, PosableScratch};
pub use problems::pairs_within::PairsWithin;
pub use problems::points::{PointsScene, SignedDistance};
pub use problems::primitives::Elementary;
pub use problems::robot::{PathBackend, RobotBackend};
pub use registry::{Capabilities, Configured, Entry, Registry};
pub use scene::{FEW_POSES, Scene};
pub use spelling::suggest;
pub use threads::share_out;
pub use unsupported::Unsupported;
