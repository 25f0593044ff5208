//! Stochastic collision detection by sampled feature pairs (Raghupathi et al. 2004; Guy and Debunne
//! 2004; Kimmerle, Nesme and Faure 2004).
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
    lazy: f64,
    climb: bool,
    centroids: bool,
    nearest: bool,
    spread: bool,
    visited: bool,
    coherence: bool,
    keep: f64,
    resample: bool,
}

/// Whose method it is. That sets the defaults of the other parameters.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Combined,
    Raghupathi,
    GuyDebunne,
    Kimmerle,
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
                 IEEE Transactions on Visualization and Computer Graphics, 2004; S. Guy and G. \
                 Debunne: Monte-Carlo collision detection. Technical report, INRIA, 2004; S. Kimmerle, M. \
                 Nesme and F. Faure: Hierarchy accelerated stochastic collision detection. Proc. \
                 Vision, Modeling and Visualization, 2004",
    )
    .departing(&[
        "The default combines three papers with two shortcuts of our own, a climb by centroids \
         and a jump through a k-d tree. form=raghupathi, form=guy-debunne and form=kimmerle each \
         use one paper's parts alone.",
        "Those forms follow summaries of the papers, whose text we did not have.",
        "In every form the features are triangles, where the papers pair edges or vertices. A \
         contact is an exact intersection and not a proximity, and at most 64 pairs that are \
         apart are kept.",
    ]);

    fn new(params: &mut Params) -> Self {
        let forms = [
            ("combined", Form::Combined),
            ("raghupathi", Form::Raghupathi),
            ("guy-debunne", Form::GuyDebunne),
            ("kimmerle", Form::Kimmerle),
        ];
        let help = "one paper's method, or all their parts with our shortcuts. It sets the defaults \
            of guidance, lazy, centroids, nearest, spread and visited";
        let form = params.choice("form", Form::Combined, &forms, help);
        let (is_ours, only_tracks) = (form == Form::Combined, form == Form::GuyDebunne);
        let help = "the new pairs drawn for each pose or frame";
        let samples = params.at_query_time(|it| it.integer("samples", 30, 1..=1_000_000, help));
        let help = "draw only within overlapping leaves of an 18-DOP tree";
        let guidance = params.flag("guidance", is_ours || form == Form::Kimmerle, help);
        let depth =
            params.integer("depth", 8, 0..=12, "the most levels of that tree below its root");
        let help = "grow its leaves by this fraction of the diagonal, and refit one only when a \
            vertex has moved that far; 0 refits all in each frame";
        let lazy = if form == Form::Kimmerle { 0.01 } else { 0.0 };
        let lazy = params.number("lazy", lazy, 0.0..=1.0, help);
        let climb =
            params.flag("climb", true, "move each pair to neighbours while its distance falls");
        let help = "climb by the distance between centroids, which is cheap, until a pair is close";
        let centroids = params.flag("centroids", is_ours, help);
        let help =
            "let such a climb, when it is stuck, jump to the nearest triangle of a rigid mesh";
        let nearest = params
            .only_for(&[Query::Intersect, Query::Pairs, Query::Distance], |params| {
                params.flag("nearest", is_ours, help)
            });
        let switch = |params: &mut Params, name, default, help| {
            params.at_query_time(|params| params.flag(name, default, help))
        };
        let help = "from each contact, search its neighbours for the rest of the contact region";
        let spread = switch(params, "spread", !only_tracks, help);
        let help = "end a climb at a pair that an earlier one has passed";
        let visited = switch(params, "visited", !only_tracks, help);
        let help = "in a sequence, start from the last frame's close pairs too";
        let coherence = switch(params, "coherence", true, help);
        let help = "how close a kept pair is, as a fraction of the diagonal";
        let keep = params.number("keep", 0.02, 0.0..=1e6, help);
        let help = "draw new pairs in every frame, and not in the first alone";
        let resample = switch(params, "resample", true, help);
        Self {
            samples,
            guidance,
            depth,
            lazy,
            climb,
            centroids,
            nearest,
            spread,
            visited,
            coherence,
            keep,
            resample,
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
