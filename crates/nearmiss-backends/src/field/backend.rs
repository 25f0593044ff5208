//! A distance field as a backend on one solid.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_core::{
    About, Backend, Capabilities, Cut, Guarantee, Params, Probe, Query, Scene, SignedDistance,
    Unsupported,
};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Vec3};

use super::pair::Probing;
use super::region::{Exact, Region};
use super::{Field, Method};
use crate::lanes::{Vectors, clamped};

#[derive(Clone)]
pub(super) struct FieldBackend<M> {
    pub(super) method: M,
    pub(super) probing: Probing,
}

/// A field over its mesh's region. Beyond that, the distance to the region is added.
pub(super) struct Placed<F> {
    pub(super) region: Region,
    field: F,
}

impl<F: Field> Placed<F> {
    /// `unit` is the diagonal that parameters are fractions of, and `name` is what a refusal calls
    /// the mesh.
    pub(super) fn build(
        method: &impl Method<Field = F>,
        mesh: &Mesh,
        unit: f64,
        name: &str,
    ) -> Result<Self, Unsupported> {
        let exact = Exact::new(mesh, name)?;
        let region = exact.region;
        let field = method.build(&exact, region.size, unit / region.diagonal)?;
        Ok(Self { region, field })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.field.memory_bytes()
    }

    #[inline]
    pub(super) fn read(&self, point: &Vec3) -> Reading {
        let local = self.region.local(point);
        let inner = self.region.clamp(&local);
        let (value, gradient) = self.field.slope(&inner);
        if inner == local {
            return Reading::new(value * self.region.diagonal, gradient);
        }
        let outward = local - inner;
        let towards = gradient.try_normalize(0.0).unwrap_or_default() * value + outward;
        Reading::new((value + outward.norm()) * self.region.diagonal, towards)
    }

    /// The values at eight points in the region's coordinates. Only those below `limit` need be
    /// right.
    #[inline(always)]
    pub(super) fn values<S: Simd>(&self, simd: S, points: Vectors<S>, limit: f32) -> f32x8<S> {
        let (inner, outside) = clamped(points, self.region.size.cast().into());
        let outside = outside.sqrt();
        let is_near = outside.simd_le(limit.max(0.0));
        if !is_near.any_true() {
            return outside;
        }
        is_near.select(self.field.values(simd, inner) + outside, outside)
    }

    /// What the values within eight balls are taken to be at least, likewise.
    #[inline(always)]
    pub(super) fn least_in<S: Simd>(
        &self,
        simd: S,
        (centres, radii): (Vectors<S>, f32x8<S>),
        limit: f32,
    ) -> f32x8<S> {
        let (inner, squared) = clamped(centres, self.region.size.cast().into());
        let outside = squared.sqrt();
        if (outside - radii).simd_gt(limit.max(0.0)).all_true() {
            return outside - radii;
        }
        let least = self.field.accuracy().at_least(self.field.values(simd, inner));
        // The way to the mesh turns by a right angle or more at the box.
        least.simd_gt(0.0).select((squared + least * least).sqrt(), least + outside) - radii
    }
}

impl<M: Method> Backend for FieldBackend<M> {
    const ABOUT: About = M::ABOUT;

    fn new(params: &mut Params) -> Self {
        Self { method: M::new(params), probing: Probing::read(params) }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().contacts().overlap().penetration().signed_distance();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl<M: Method> SignedDistance for FieldBackend<M> {
    type Model = Placed<M::Field>;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<Self::Model, Unsupported> {
        Placed::build(&self.method, mesh, mesh.diagonal(), "the mesh")
    }

    fn memory_bytes(&self, placed: &Self::Model) -> usize {
        placed.memory_bytes()
    }

    #[inline]
    fn signed_distance(
        &self,
        placed: &Self::Model,
        point: &Vec3,
        probe: &mut impl Probe,
    ) -> Reading {
        probe.volume_tests(1);
        placed.read(point)
    }

    fn cell_walls(
        &self,
        Placed { region, field, .. }: &Self::Model,
        cut: Cut,
    ) -> Option<Vec<[Vec3; 2]>> {
        let level = region.clamp(&region.local(&Vec3::repeat(cut.level)))[cut.axis];
        let walls = field.walls(Cut { level, ..cut }, region.size);
        Some(walls.iter().map(|ends| ends.map(|end| region.outer(&region.clamp(&end)))).collect())
    }
}
