//! Each query of a pair, as a call on a backend and a place for its answer.

use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Connectivity, ContactPoint, Manifold, Mesh, Pose, Witness};

use super::{Contacts, Distance, Intersect, Meshes, Overlap, PairBackend, Pairs, Penetration, Volume};
use crate::{Answer, Probe, Query, Unsupported};

/// A backend's model, and what a query adds to it.
pub(crate) struct Prepared<B: PairBackend> {
    pub(crate) model: B::Model,
    /// Where contacts are derived from pairs.
    pub(crate) connectivity: Option<[Connectivity; 2]>,
}

impl<B: PairBackend> Prepared<B> {
    pub(crate) fn build<Q: Ask<B>>(backend: &B, meshes: Meshes) -> Result<Self, Unsupported> {
        let connectivity = Q::DERIVES_CONTACTS.then(|| [meshes.a, meshes.b].map(Connectivity::of));
        Ok(Self { model: backend.build(meshes)?, connectivity })
    }

    pub(crate) fn memory_bytes(&self, backend: &B) -> usize {
        let connectivity = self.connectivity.iter().flatten();
        backend.memory_bytes(&self.model) + connectivity.map(Connectivity::memory_bytes).sum::<usize>()
    }
}

/// All that one sample is asked with.
pub(crate) struct At<'a, B: PairBackend> {
    pub(crate) backend: &'a B,
    pub(crate) prepared: &'a Prepared<B>,
    pub(crate) meshes: [&'a Mesh; 2],
    pub(crate) pose: &'a Pose,
    pub(crate) scratch: &'a mut B::Scratch,
}

/// One query, with the place where a thread keeps its latest answer.
pub(crate) trait Ask<B: PairBackend>: Default + Send + 'static {
    const QUERY: Query;
    const DERIVES_CONTACTS: bool = false;
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe);
    fn answer(&self) -> Answer;

    /// The same, where one contact is enough.
    fn ask_first(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.ask(at, probe);
    }
}

#[derive(Default)]
pub(super) struct AskIntersect(bool);

impl<B: Intersect> Ask<B> for AskIntersect {
    const QUERY: Query = Query::Intersect;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0 = at.backend.intersect(&at.prepared.model, at.pose, at.scratch, probe);
    }

    fn answer(&self) -> Answer {
        Answer::Hit(self.0)
    }
}

#[derive(Default)]
pub(super) struct AskPairs(Vec<[u32; 2]>);

impl<B: Pairs> Ask<B> for AskPairs {
    const QUERY: Query = Query::Pairs;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0.clear();
        at.backend.pairs(&at.prepared.model, at.pose, at.scratch, probe, &mut self.0);
    }

    fn answer(&self) -> Answer {
        Answer::set(self.0.clone())
    }
}

#[derive(Default)]
pub(super) struct AskDistance(Option<Witness>);

impl<B: Distance> Ask<B> for AskDistance {
    const QUERY: Query = Query::Distance;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0 = Some(at.backend.distance(&at.prepared.model, at.pose, at.scratch, probe));
    }

    fn answer(&self) -> Answer {
        Answer::Distance(self.0.unwrap_or(Witness::NONE))
    }
}

#[derive(Default)]
pub(super) struct AskOverlap(bool);

impl<B: Overlap> Ask<B> for AskOverlap {
    const QUERY: Query = Query::Overlap;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0 = at.backend.overlap(&at.prepared.model, at.pose, at.scratch, probe);
    }

    fn answer(&self) -> Answer {
        Answer::Hit(self.0)
    }
}

#[derive(Default)]
pub(super) struct AskVolume(f64);

impl<B: Volume> Ask<B> for AskVolume {
    const QUERY: Query = Query::Volume;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0 = at.backend.volume(&at.prepared.model, at.pose, at.scratch, probe);
    }

    fn answer(&self) -> Answer {
        Answer::Volume(self.0)
    }
}

#[derive(Default)]
pub(super) struct AskPenetration(Reading);

impl<B: Penetration> Ask<B> for AskPenetration {
    const QUERY: Query = Query::Penetration;

    #[inline]
    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0 = at.backend.penetration(&at.prepared.model, at.pose, at.scratch, probe);
    }

    fn answer(&self) -> Answer {
        Answer::Penetration(self.0)
    }
}

#[derive(Default)]
pub(super) struct AskContacts(Vec<ContactPoint>);

impl<B: Contacts> Ask<B> for AskContacts {
    const QUERY: Query = Query::Contacts;

    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0.clear();
        at.backend.contacts(&at.prepared.model, at.pose, false, at.scratch, probe, &mut self.0);
    }

    fn ask_first(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.0.clear();
        at.backend.contacts(&at.prepared.model, at.pose, true, at.scratch, probe, &mut self.0);
    }

    fn answer(&self) -> Answer {
        Answer::Contacts(self.0.clone())
    }
}

/// Contacts from the pairs of triangles that a backend finds.
#[derive(Default)]
pub(super) struct AskDerived {
    pairs: Vec<[u32; 2]>,
    manifold: Manifold,
    contacts: Vec<ContactPoint>,
}

impl AskDerived {
    fn derive<B: PairBackend>(&mut self, at: &At<B>) {
        // In one order the sums round alike, so all exact backends give the same bits.
        self.pairs.sort_unstable();
        self.contacts.clear();
        if let Some(connectivity) = &at.prepared.connectivity {
            self.manifold.derive(at.meshes, connectivity, at.pose, &self.pairs, &mut self.contacts);
        }
    }
}

impl<B: Pairs> Ask<B> for AskDerived {
    const QUERY: Query = Query::Contacts;
    const DERIVES_CONTACTS: bool = true;

    fn ask(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.pairs.clear();
        at.backend.pairs(&at.prepared.model, at.pose, at.scratch, probe, &mut self.pairs);
        self.derive(&at);
    }

    fn ask_first(&mut self, at: At<B>, probe: &mut impl Probe) {
        self.pairs.clear();
        self.pairs.extend(at.backend.first_pair(&at.prepared.model, at.pose, at.scratch, probe));
        self.derive(&at);
    }

    fn answer(&self) -> Answer {
        Answer::Contacts(self.contacts.clone())
    }
}
