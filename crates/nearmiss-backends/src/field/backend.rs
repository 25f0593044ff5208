//! A distance field as a backend on one solid.

use nearmiss_core::{
    About, Backend, Capabilities, Cut, Guarantee, Params, Probe, Query, Scene, SignedDistance,
    Unsupported,
};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Vec3};

use super::pair::Probing;
use super::region::{Exact, Region};
use super::{Field, Method};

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

    /// The value in the region's coordinates, if it may be below `limit`.
    #[inline(always)]
    pub(super) fn value_below(&self, local: &Vec3, limit: f64) -> Option<f64> {
        let inner = self.region.clamp(local);
        let outside = (local - inner).norm_squared();
        if outside > 0.0 {
            return (limit > 0.0 && outside < limit * limit)
                .then(|| self.field.value(&inner) + outside.sqrt());
        }
        Some(self.field.value(&inner))
    }

    /// What the values within a ball are taken to be at least, all in the region's coordinates.
    #[inline(always)]
    pub(super) fn least_in(&self, centre: &Vec3, radius: f64) -> f64 {
        let inner = self.region.clamp(centre);
        let (outside, value) = ((centre - inner).norm_squared(), self.field.value(&inner));
        let least = self.field.at_least(value);
        // The way to the mesh turns by a right angle or more at the box.
        (if outside > 0.0 && least > 0.0 {
            (outside + least * least).sqrt()
        } else {
            least + outside.sqrt()
        }) - radius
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
