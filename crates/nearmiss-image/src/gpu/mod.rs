//! Layered depth images on graphics hardware (Heidelberger, Teschner and Gross 2003, 2004).
//!
//! The hardware keeps one fragment for each pixel, so a mesh is drawn once for each layer, after a
//! pass in which the stencil counts how many there are. *Ordered* layers come by depth peeling:
//! each pass keeps the nearest fragment behind the last. *Unordered* ones come from the stencil
//! alone: pass n keeps the nth fragment to arrive. The layers are read back, sorted and compared as
//! in [`ldi`](crate::ldi), and all of that is timed.

#[cfg(not(feature = "gpu"))]
mod absent;
#[cfg(feature = "gpu")]
mod adapter;
#[cfg(feature = "gpu")]
mod passes;
#[cfg(feature = "gpu")]
mod resident;

use nearmiss_core::{
    About, Backend, Capabilities, Device, Family, Guarantee, Intersect, Meshes, Overlap,
    PairBackend, Params, Picture, Probe, Query, Scene, Unsupported, Volume,
};
use nearmiss_geometry::Pose;

use crate::body::Bodies;
use crate::ldi::{self, Layers};
use crate::raster::Tally;
use crate::view::Camera;
#[cfg(not(feature = "gpu"))]
use absent::{Resident, device};
#[cfg(feature = "gpu")]
use {adapter::device, passes::Targets, resident::Resident};

/// The hardware may drop a fragment: past the stencil's 255 layers, or in peeling where two
/// coincide.
const LEAKY: bool = true;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Variant {
    Ordered,
    Unordered,
}

#[derive(Clone)]
pub(crate) struct LdiGpu {
    camera: Camera,
    variant: Variant,
}

pub(crate) struct Model {
    bodies: Bodies,
    resident: Resident,
}

#[derive(Default)]
pub(crate) struct Scratch {
    #[cfg(feature = "gpu")]
    targets: Option<Targets>,
    layers: Layers,
}

impl LdiGpu {
    /// What was found, and the volume of one level of one pixel.
    fn compare(
        &self,
        Model { bodies, resident }: &Model,
        pose: &Pose,
        measure: bool,
        scratch: &mut Scratch,
    ) -> (Tally, f64) {
        let Some(view) = self.camera.between(&bodies.sides, pose, bodies.threads()) else {
            return Default::default();
        };
        let triangles = resident.draw(bodies, &view, pose, self.variant, scratch);
        (Tally { triangles, ..scratch.layers.compare(LEAKY, measure) }, view.steps().product())
    }
}

impl Backend for LdiGpu {
    const ABOUT: About = About::new(
        "ldi-gpu",
        Family::Image,
        "layered depth images, drawn by a graphics adapter and read back",
    )
    .citing(ldi::CITATION)
    .departing(&[
        "It runs on wgpu and not on OpenGL, and counts at most 255 layers of a mesh.",
        "Meshes with holes are capped first, where the papers need closed ones.",
    ]);

    fn new(params: &mut Params) -> Self {
        let variants = [("ordered", Variant::Ordered), ("unordered", Variant::Unordered)];
        let help = "layers by depth peeling, or as the fragments arrive and sorted afterwards";
        params.at_query_time(|params| Self {
            camera: Camera::read(params),
            variant: params.choice("layers", Variant::Unordered, &variants, help),
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().overlap().volume();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }

    fn device(&self) -> Result<Option<Device>, Unsupported> {
        device(self.camera.resolution).map(Some)
    }
}

impl PairBackend for LdiGpu {
    type Model = Model;
    type Scratch = Scratch;

    fn build(&self, meshes: Meshes) -> Result<Model, Unsupported> {
        let bodies = Bodies::solids(meshes)?;
        Ok(Model { resident: Resident::upload(&bodies)?, bodies })
    }

    fn update(
        &self,
        Model { bodies, resident }: &mut Model,
        meshes: Meshes,
    ) -> Result<(), Unsupported> {
        bodies.follow(meshes);
        resident.follow(bodies, meshes.deform);
        Ok(())
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        model.bodies.memory_bytes() + model.resident.memory_bytes()
    }

    fn picture(&self, Model { bodies, resident }: &Model, pose: &Pose) -> Option<Picture> {
        let (view, mut scratch) =
            (self.camera.for_picture().between(&bodies.sides, pose, 1)?, Scratch::default());
        resident.draw(bodies, &view, pose, self.variant, &mut scratch);
        Some(ldi::picture(&view, bodies, &scratch.layers, LEAKY))
    }
}

impl Intersect for LdiGpu {
    fn intersect(
        &self,
        model: &Model,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.compare(model, pose, false, scratch).0.report(probe) > 0
    }
}

impl Overlap for LdiGpu {
    fn overlap(
        &self,
        model: &Model,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(model, pose, scratch, probe)
    }
}

impl Volume for LdiGpu {
    fn volume(
        &self,
        model: &Model,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> f64 {
        let (tally, unit) = self.compare(model, pose, true, scratch);
        tally.report(probe) as f64 * unit
    }
}
