//! Methods on two convex shapes.

mod gjk;
mod mpr;
mod sat;
mod simplex;
mod support;
mod v_clip;
mod wide;

pub(crate) fn register(registry: &mut nearmiss_core::Registry) {
    registry.add::<gjk::Gjk>().add::<mpr::Mpr>().add::<sat::Sat>().add::<v_clip::VClip>();
}
