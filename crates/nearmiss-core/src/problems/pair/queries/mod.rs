//! The queries of a pair, a file each, and the traits by which a backend answers them.

pub(crate) mod contacts;
pub(crate) mod distance;
pub(crate) mod intersect;
pub(crate) mod overlap;
pub(crate) mod pairs;
pub(crate) mod penetration;
pub(crate) mod volume;
pub(crate) mod within;

pub use contacts::Contacts;
pub use distance::Distance;
pub use intersect::Intersect;
pub use overlap::Overlap;
pub use pairs::Pairs;
pub use penetration::Penetration;
pub use volume::Volume;
pub use within::Within;

use crate::problem::{QueryEntry, question};

pub(super) const ALL: &[QueryEntry] = &[
    question::<intersect::IntersectQuery>(),
    question::<pairs::PairsQuery>(),
    question::<distance::DistanceQuery>(),
    question::<overlap::OverlapQuery>(),
    question::<volume::VolumeQuery>(),
    question::<penetration::PenetrationQuery>(),
    question::<contacts::ContactsQuery>(),
    question::<within::WithinQuery>(),
];
