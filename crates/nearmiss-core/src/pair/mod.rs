//! The capabilities of backends on two meshes.

pub(crate) mod ask;
mod passes;
mod posable;

use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{ContactPoint, Mesh, Pose, Witness};

use crate::{Backend, Capabilities, Picture, Probe, Query, Unsupported};
use ask::{AskContacts, AskDerived, AskDistance, AskIntersect, AskOverlap, AskPairs, AskPenetration, AskVolume};
use passes::build;
pub use posable::{Asker, Posable};

/// The two meshes of a scene, as they are now.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Meshes<'a> {
    /// The mesh that stays.
    pub a: &'a Mesh,
    /// The mesh that is posed.
    pub b: &'a Mesh,
    /// Whether A's vertices move from sample to sample, and whether B's do. The triangles' indices never change.
    pub deform: [bool; 2],
    /// What the model will be asked, so that it need not prepare for more.
    pub query: Query,
    /// The source of any randomness.
    pub seed: u64,
}

impl<'a> Meshes<'a> {
    /// Two meshes that do not deform.
    #[doc(hidden)]
    pub fn rigid(a: &'a Mesh, b: &'a Mesh, query: Query, seed: u64) -> Self {
        Self { a, b, deform: [false; 2], query, seed }
    }
}

/// A backend that prepares two meshes, and is then asked about many poses.
pub trait PairBackend: Backend {
    /// What is built. It owns all that the queries read, the geometry included.
    type Model: Send + Sync + 'static;

    /// Working space for one thread, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Does all the work that does not depend on the pose. It may use rayon.
    fn build(&self, meshes: Meshes) -> Result<Self::Model, Unsupported>;

    /// Follows the meshes to another frame. Where one deforms, this precedes every query, the first included.
    fn update(&self, model: &mut Self::Model, meshes: Meshes) -> Result<(), Unsupported> {
        self.build(meshes).map(|rebuilt| *model = rebuilt)
    }

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Whether a query leaves knowledge in its scratch space for the next one. If so, the poses of
    /// a sequence are answered in order on one thread.
    fn remembers(&self) -> bool {
        false
    }

    /// Drops that knowledge. Called before every pose that does not follow from the one before.
    fn forget(&self, _scratch: &mut Self::Scratch) {}

    /// For the report: the images that a query at this pose compares. `None` if the method has none.
    fn picture(&self, _model: &Self::Model, _pose: &Pose) -> Option<Picture> {
        None
    }

    /// For the report: the volumes of A's tree at a depth, with those of any leaf above it. Empty if it has no tree.
    fn level(&self, _model: &Self::Model, _depth: u32) -> Vec<Outline> {
        Vec::new()
    }
}

/// Answers [`Query::Intersect`].
pub trait Intersect: PairBackend {
    /// Whether the surfaces share a point.
    fn intersect(&self, model: &Self::Model, pose: &Pose, scratch: &mut Self::Scratch, probe: &mut impl Probe) -> bool;
}

/// Answers [`Query::Pairs`].
pub trait Pairs: PairBackend {
    /// Pushes each pair of triangles that meet, once, as its indices in A and in B. `found` starts empty.
    fn pairs(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    );

    /// Any one of them, for a world that wants only the first contact. A search should stop there.
    fn first_pair(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        let mut found = Vec::new();
        self.pairs(model, pose, scratch, probe, &mut found);
        found.first().copied()
    }
}

/// Answers [`Query::Contacts`] by itself. A backend that has [`Pairs`] can have them derived instead.
pub trait Contacts: PairBackend {
    /// Pushes the contacts, in A's frame, or with `first_only` any one of them. `found` starts empty.
    fn contacts(
        &self,
        model: &Self::Model,
        pose: &Pose,
        first_only: bool,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<ContactPoint>,
    );
}

/// Answers [`Query::Distance`].
pub trait Distance: PairBackend {
    /// The least distance between the surfaces, with its witness points in A's frame.
    fn distance(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Witness;
}

/// Answers [`Query::Overlap`].
pub trait Overlap: PairBackend {
    /// Whether the solids share a point.
    fn overlap(&self, model: &Self::Model, pose: &Pose, scratch: &mut Self::Scratch, probe: &mut impl Probe) -> bool;
}

/// Answers [`Query::Volume`].
pub trait Volume: PairBackend {
    /// The volume that the solids share.
    fn volume(&self, model: &Self::Model, pose: &Pose, scratch: &mut Self::Scratch, probe: &mut impl Probe) -> f64;
}

/// Answers [`Query::Penetration`].
pub trait Penetration: PairBackend {
    /// The depth of the deepest point of B's surface inside A, with A's outward normal in A's frame. Zero if none is
    /// inside. [`Reading::at`] adds the point.
    fn penetration(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Reading;
}

impl<B: PairBackend> Capabilities<B> {
    /// Claims [`Query::Overlap`].
    pub fn overlap(&mut self) -> &mut Self
    where
        B: Overlap,
    {
        self.claim(Query::Overlap, build::<B, AskOverlap>)
    }

    /// Claims [`Query::Volume`].
    pub fn volume(&mut self) -> &mut Self
    where
        B: Volume,
    {
        self.claim(Query::Volume, build::<B, AskVolume>)
    }

    /// Claims [`Query::Penetration`].
    pub fn penetration(&mut self) -> &mut Self
    where
        B: Penetration,
    {
        self.claim(Query::Penetration, build::<B, AskPenetration>)
    }

    /// Claims [`Query::Intersect`].
    pub fn intersect(&mut self) -> &mut Self
    where
        B: Intersect,
    {
        self.claim(Query::Intersect, build::<B, AskIntersect>).narrow::<AskIntersect>()
    }

    /// Claims [`Query::Contacts`].
    pub fn contacts(&mut self) -> &mut Self
    where
        B: Contacts,
    {
        self.claim(Query::Contacts, build::<B, AskContacts>).narrow::<AskContacts>()
    }

    /// Claims [`Query::Contacts`], with the point, the normal and the depth derived from the backend's pairs.
    pub fn contacts_from_pairs(&mut self) -> &mut Self
    where
        B: Pairs,
    {
        self.claim(Query::Contacts, build::<B, AskDerived>).narrow::<AskDerived>()
    }

    /// Claims [`Query::Pairs`].
    pub fn pairs(&mut self) -> &mut Self
    where
        B: Pairs,
    {
        self.claim(Query::Pairs, build::<B, AskPairs>)
    }

    /// Claims [`Query::Distance`].
    pub fn distance(&mut self) -> &mut Self
    where
        B: Distance,
    {
        self.claim(Query::Distance, build::<B, AskDistance>)
    }
}
