//! Stochastic collision detection by sampled feature pairs (Raghupathi et al. 2004; Kimmerle, Nesme
//! and Faure 2004).
//!
//! Random pairs of triangles climb over the meshes until no neighbour is nearer. A pair that meets
//! spreads over its contact region, and close pairs are kept for the next frame. Every contact
//! passes the exact test, so none is invented; one that no pair climbs to is missed.

mod climb;
mod guide;
mod neighbours;
mod search;
mod surface;
mod table;

use nearmiss_core::{
    About, Backend, Capabilities, Distance, Family, Guarantee, Intersect, Meshes, PairBackend,
    Pairs, PairsWithin, Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::{Mesh, Pose, Witness};

use search::{Goal, Surfaces, Tracker};
use surface::Surface;

#[derive(Clone)]
pub(super) struct SampledFeatures {
    samples: u32,
    guidance: bool,
    depth: u32,
    climb: bool,
    nearest: bool,
    visited: bool,
    coherence: bool,
    keep: f64,
    resample: bool,
}

impl Backend for SampledFeatures {
    const ABOUT: About = About::new(
        "sampled-features",
        Family::Randomized,
        "random pairs of triangles that climb towards each other",
    )
    .citing(
        "L. Raghupathi, L. Grisoni, F. Faure, D. Marchal, M.-P. Cani and C. Chaillou: An \
                 intestinal surgery simulator: real-time collision processing and visualization. \
                 IEEE Transactions on Visualization and Computer Graphics, 2004; S. Kimmerle, M. \
                 Nesme and F. Faure: Hierarchy accelerated stochastic collision detection. Proc. \
                 Vision, Modeling and Visualization, 2004",
    );

    fn new(params: &mut Params) -> Self {
        Self {
            samples: params.at_query_time(|params| {
                params.integer(
                    "samples",
                    30,
                    1..=1_000_000,
                    "the new pairs drawn for each pose or frame",
                )
            }),
            guidance: params.flag(
                "guidance",
                true,
                "draw only within overlapping leaves of an 18-DOP tree",
            ),
            depth: params.integer(
                "depth",
                8,
                0..=12,
                "the most levels of that tree below its root",
            ),
            climb: params.flag(
                "climb",
                true,
                "move each pair to neighbours while its distance falls",
            ),
            nearest: params.only_for(
                &[Query::Intersect, Query::Pairs, Query::Distance],
                |params| {
                    params.flag(
                        "nearest",
                        true,
                        "let a stuck climb jump to the nearest triangle of a rigid mesh",
                    )
                },
            ),
            visited: params.at_query_time(|params| {
                params.flag("visited", true, "end a climb at a pair that an earlier one has passed")
            }),
            coherence: params.at_query_time(|params| {
                params.flag(
                    "coherence",
                    true,
                    "in a sequence, start from the last frame's close pairs too",
                )
            }),
            keep: params.number(
                "keep",
                0.02,
                0.0..=1e6,
                "how close a kept pair is, as a fraction of the diagonal",
            ),
            resample: params.at_query_time(|params| {
                params.flag(
                    "resample",
                    true,
                    "draw new pairs in every frame, and not in the first alone",
                )
            }),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs().contacts_from_pairs().distance().self_pairs();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Sound
    }
}

impl PairBackend for SampledFeatures {
    type Model = Surfaces;
    type Scratch = Tracker;

    fn build(&self, Meshes { a, b, deform, seed, .. }: Meshes) -> Result<Surfaces, Unsupported> {
        let keep = self.keep * a.diagonal().min(b.diagonal());
        let (a, b) =
            rayon::join(|| Surface::new(a, deform[0], self), || Surface::new(b, deform[1], self));
        Ok(Surfaces { a, b: Some(b), seed, keep, updates: 0 })
    }

    fn update(
        &self,
        surfaces: &mut Surfaces,
        Meshes { a, b, deform, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        rayon::join(
            || deform[0].then(|| surfaces.a.follow(a)),
            || surfaces.b.as_mut().filter(|_| deform[1]).map(|surface| surface.follow(b)),
        );
        surfaces.updates += 1;
        Ok(())
    }

    fn memory_bytes(&self, surfaces: &Surfaces) -> usize {
        surfaces.a.memory_bytes() + surfaces.b.as_ref().map_or(0, Surface::memory_bytes)
    }

    fn remembers(&self) -> bool {
        self.coherence
    }

    fn forget(&self, tracker: &mut Tracker) {
        tracker.forget();
    }
}

impl Intersect for SampledFeatures {
    fn intersect(
        &self,
        surfaces: &Surfaces,
        pose: &Pose,
        tracker: &mut Tracker,
        probe: &mut impl Probe,
    ) -> bool {
        tracker.search(self, surfaces, pose, Goal::AnyContact, probe)
    }
}

impl Pairs for SampledFeatures {
    fn pairs(
        &self,
        surfaces: &Surfaces,
        pose: &Pose,
        tracker: &mut Tracker,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        tracker.search(self, surfaces, pose, Goal::AllContacts(found), probe);
    }
}

impl Distance for SampledFeatures {
    fn distance(
        &self,
        surfaces: &Surfaces,
        pose: &Pose,
        tracker: &mut Tracker,
        probe: &mut impl Probe,
    ) -> Witness {
        let mut witness = Witness::NONE;
        tracker.search(self, surfaces, pose, Goal::Distance(&mut witness), probe);
        witness
    }
}

impl PairsWithin<Mesh> for SampledFeatures {
    type Model = Surfaces;
    type Scratch = Tracker;

    fn build(&self, mesh: &Mesh, seed: u64) -> Result<Surfaces, Unsupported> {
        Ok(Surfaces {
            a: Surface::new(mesh, true, self),
            b: None,
            seed,
            keep: self.keep * mesh.diagonal(),
            updates: 0,
        })
    }

    fn memory_bytes(&self, surfaces: &Surfaces) -> usize {
        surfaces.a.memory_bytes()
    }

    fn update(&self, surfaces: &mut Surfaces, mesh: &Mesh) {
        surfaces.a.follow(mesh);
        surfaces.updates += 1;
    }

    fn pairs_within(
        &self,
        surfaces: &Surfaces,
        _: &Mesh,
        tracker: &mut Tracker,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        // The model is built afresh for each pass, while the tracker outlives it.
        if surfaces.updates <= 1 || !self.coherence {
            tracker.forget();
        }
        tracker.search(self, surfaces, &Pose::IDENTITY, Goal::AllContacts(found), probe);
    }
}
