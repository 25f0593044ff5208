//! What a backend is, and what it may be asked. No I/O.
//!
//! An algorithm implements [`Backend`], which describes it, and one small trait for each query that
//! it answers, such as [`Intersect`]. Those traits speak of a single sample and are generic over a
//! [`Probe`], so the loop over a scene is compiled around each algorithm: there is no virtual call
//! inside it, and in the timed pass no counter either. [`Registry::add`] erases the types once, at
//! the level of a whole pass, and the lab sees only [`Built`] structures.

mod backend;
mod crowd;
mod foreign;
mod frames;
mod impacts;
mod live;
mod moving;
mod pair;
mod params;
mod pass;
mod picture;
mod points;
mod primitives;
mod query;
mod registry;
mod scene;
mod self_intersect;
mod spelling;
mod threads;
mod within;
pub mod world;

pub use backend::{About, Backend, Device, Family, Guarantee, Unsupported};
pub use crowd::Crowd;
pub use foreign::{Absent, Foreign};
pub use impacts::{Impact, Impacts, Step};
pub use live::{BroadPhase, NarrowPhase};
pub use moving::{FirstContact, MovingScene, Touch};
pub use nearmiss_geometry::{Counters, NoProbe, Probe, dispatch};
pub use pair::{
    Asker, Contacts, Distance, Intersect, Meshes, Overlap, PairBackend, Pairs, Penetration, Posable, Volume,
};
pub use params::{Domain, Param, ParamError, Params, Settings, Value};
pub use pass::{Built, Timing};
pub use picture::{Picture, Raster, Shade};
pub use points::{Cut, SignedDistance, Slice};
pub use primitives::Elementary;
pub use query::{Answer, Query};
pub use registry::{Capabilities, Configured, Entry, Registry};
pub use scene::{PairScene, PointsScene, Scene, SceneKind};
pub use self_intersect::SelfIntersect;
pub use spelling::suggest;
pub use threads::share_out;
pub use within::PairsWithin;
