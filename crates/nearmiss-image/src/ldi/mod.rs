//! Layered depth images (Heidelberger, Teschner and Gross 2003, 2004).
//!
//! Both meshes are rasterised over the overlap of their boxes, and every fragment is kept. Sorted,
//! a pixel's fragments are the intervals in which its ray is inside each solid, whatever their
//! shape. Where those meet the solids overlap, and their lengths sum to the volume. Entries and
//! exits of one mesh that fail to alternate show it crossing itself.

mod layers;

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, Overlap, PairBackend,
    Params, Picture, Probe, Query, Scene, SelfIntersect, Shade, Unsupported, Volume,
};
use nearmiss_geometry::solid::Shells;
use nearmiss_geometry::{Mesh, Pose};

use crate::body::{Bodies, Body};
use crate::inside::{Inside, sealed};
use crate::raster::{Band, Goal, Rasteriser, Shot, Tally, locate};
use crate::view::{Camera, View};
pub(crate) use layers::{Insert, Layers};

/// The most layers of each mesh in a picture.
pub(crate) const LAYERS_SHOWN: usize = 4;

pub(crate) const CITATION: &str = "B. Heidelberger, M. Teschner and M. Gross: Real-time volumetric \
    intersections of deforming objects. Proc. Vision, Modeling and Visualization, 2003; B. \
    Heidelberger, M. Teschner and M. Gross: Detection of collisions and self-collisions using \
    image-space techniques. Journal of WSCG, 2004";

#[derive(Clone)]
pub(crate) struct Ldi(Camera);

/// Draws these sides of a band, and gives the number of triangles.
fn draw(band: &Band, sides: &[usize], layers: &mut Layers) -> usize {
    layers.clear(band.blocks());
    let draw = |(turn, &side): (usize, &usize)| {
        let (thin, over_the_other) =
            (band.inside(side) == Inside::Nothing, turn > 0 && band.goal() != Goal::Picture);
        band.draw(side, &mut Insert { layers, side, thin, over_the_other })
    };
    sides.iter().enumerate().map(draw).sum()
}

/// The first layers of each mesh within the box, and the overlap.
pub(crate) fn picture(view: &View, bodies: &Bodies, layers: &Layers, leaky: bool) -> Picture {
    let (at, mut rasters) = (|x, y| locate(x, y, view.resolution.div_ceil(4)), Vec::new());
    for (side, name) in ["A", "B"].into_iter().enumerate() {
        let copies = if bodies.sides[side].inside == Inside::Nothing { 2 } else { 1 };
        let within = |x, y| {
            layers.levels(side, at(x, y)).filter(|level| (1..view.last_level).contains(level))
        };
        let layer = |n: usize| {
            view.raster(format!("{name}, layer {}", n + 1), Shade::Depth, |x, y| {
                within(x, y).nth(n * copies)
            })
        };
        rasters.extend(
            (0..LAYERS_SHOWN)
                .map(layer)
                .filter(|raster| raster.values.iter().any(|&value| value > 0)),
        );
    }
    rasters.push(
        view.raster("overlap".into(), Shade::Overlap, |x, y| layers.overlap(leaky, at(x, y))),
    );
    view.picture(rasters)
}

impl Ldi {
    /// What the bands found, and the volume of one level of one pixel.
    fn compare(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        goal: Goal,
        rasteriser: &mut Rasteriser<Layers>,
    ) -> (Tally, f64) {
        let (threads, bodies) = (bodies.threads(), &bodies.sides);
        let Some(view) = &self.0.between(bodies, pose, threads) else { return Default::default() };
        let tally =
            rasteriser.render(&Shot { view, bodies, pose, goal, threads }, &|band, layers| {
                let triangles = draw(band, &band.order(), layers);
                Tally { triangles, ..layers.compare(false, goal == Goal::Total) }
            });
        (tally, view.steps().product())
    }
}

impl Backend for Ldi {
    const ABOUT: About = About::new(
        "ldi",
        Family::Image,
        "layered depth images: every depth of both solids, in every pixel",
    )
    .citing(CITATION)
    .departing(&[
        "This is the papers' software variant, with SIMD lanes. It draws a few rows at a time, \
         and a yes-or-no query stops at the first hit.",
        "Meshes with holes are capped first, where the papers need closed ones.",
    ]);

    fn new(params: &mut Params) -> Self {
        Self(params.at_query_time(Camera::read))
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().overlap().volume().self_intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for Ldi {
    type Model = Bodies;
    type Scratch = Rasteriser<Layers>;

    fn build(&self, meshes: Meshes) -> Result<Bodies, Unsupported> {
        Bodies::solids(meshes)
    }

    fn update(&self, bodies: &mut Bodies, meshes: Meshes) -> Result<(), Unsupported> {
        bodies.follow(meshes);
        Ok(())
    }

    fn memory_bytes(&self, bodies: &Bodies) -> usize {
        bodies.memory_bytes()
    }

    fn picture(&self, bodies: &Bodies, pose: &Pose) -> Option<Picture> {
        let view = self.0.for_picture().between(&bodies.sides, pose, 1)?;
        let layers = Rasteriser::whole(&view, &bodies.sides, pose, &|band, layers| {
            _ = draw(band, &[0, 1], layers)
        });
        Some(picture(&view, bodies, &layers, false))
    }
}

impl Intersect for Ldi {
    fn intersect(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.compare(bodies, pose, Goal::FirstHit, rasteriser).0.report(probe) > 0
    }
}

impl Overlap for Ldi {
    fn overlap(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(bodies, pose, rasteriser, probe)
    }
}

impl Volume for Ldi {
    fn volume(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> f64 {
        let (tally, unit) = self.compare(bodies, pose, Goal::Total, rasteriser);
        tally.report(probe) as f64 * unit
    }
}

impl SelfIntersect for Ldi {
    type Model = Body;
    type Scratch = Rasteriser<Layers>;

    fn build(&self, frame: &Mesh, _: u64) -> Result<Body, Unsupported> {
        let open = "the mesh is far from closed, so entries and exits need not alternate; close \
            it, or ask `self-pairs` of another backend";
        let shells = Shells::of(frame)
            .ok()
            .filter(Shells::is_nearly_closed)
            .ok_or_else(|| Unsupported::because(open))?;
        Ok(Body::new(&sealed(shells), Inside::Sealed))
    }

    fn memory_bytes(&self, body: &Body) -> usize {
        body.memory_bytes()
    }

    fn update(&self, body: &mut Body, frame: &Mesh) {
        body.follow(frame);
    }

    fn self_intersect(
        &self,
        body: &Body,
        rasteriser: &mut Rasteriser<Layers>,
        probe: &mut impl Probe,
    ) -> bool {
        let (view, bodies, threads) =
            (&self.0.around(body), std::slice::from_ref(body), rayon::current_num_threads());
        // At a silhouette an entry and its exit coincide, and a few roundings of 2⁻²⁴ may swap
        // them.
        let slack = 1 + (view.last_level >> 21);
        let shot = Shot { view, bodies, pose: &Pose::IDENTITY, goal: Goal::FirstHit, threads };
        let judge = |band: &Band, layers: &mut Layers| {
            let triangles = draw(band, &[0], layers);
            Tally { triangles, ..layers.out_of_turn(slack) }
        };
        rasteriser.render(&shot, &judge).report(probe) > 0
    }
}
