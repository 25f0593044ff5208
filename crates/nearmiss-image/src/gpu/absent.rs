//! What stands for the adapter in a build without the `gpu` feature. No model can be made.

use nearmiss_core::{Device, Unsupported};
use nearmiss_geometry::Pose;

use super::{Scratch, Variant};
use crate::body::Bodies;
use crate::view::View;

pub(super) enum Resident {}

fn refusal() -> Unsupported {
    Unsupported::because(
        "this nearmiss was built without the `gpu` feature; build it with `--features gpu`",
    )
}

pub(super) fn device(_: u32) -> Result<Device, Unsupported> {
    Err(refusal())
}

impl Resident {
    pub(super) fn upload(_: &Bodies) -> Result<Self, Unsupported> {
        Err(refusal())
    }

    pub(super) fn follow(&mut self, _: &Bodies, _: [bool; 2]) {
        match *self {}
    }

    pub(super) fn memory_bytes(&self) -> usize {
        match *self {}
    }

    pub(super) fn draw(
        &self,
        _: &Bodies,
        _: &View,
        _: &Pose,
        _: Variant,
        _: &mut Scratch,
    ) -> usize {
        match *self {}
    }
}
