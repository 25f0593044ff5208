//! The box that a field covers, what it is sampled from, and how closely.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_core::{NoProbe, Params, Unsupported};
use nearmiss_geometry::{Mesh, Vec3};

/// A field reaches this share of the diagonal beyond its mesh's box.
const PADDING: f64 = 0.05;

/// The least tolerance, as a share of a mesh's own diagonal. Below it the cells run into the
/// hundreds of millions.
const FINEST: f64 = 2e-5;

/// Outside the band, the error may grow by this share of the distance from it.
const GRADE: f64 = 0.25;

/// A mesh's padded box. Its own coordinates start at its least corner, and its unit is the mesh's
/// diagonal.
#[derive(Clone, Copy)]
pub(super) struct Region {
    origin: Vec3,
    pub(super) diagonal: f64,
    per_diagonal: f64,
    pub(super) size: Vec3,
}

impl Region {
    pub(super) fn around(mesh: &Mesh) -> Self {
        let (diagonal, padded) = (mesh.diagonal(), mesh.bounds().grown(PADDING * mesh.diagonal()));
        Self {
            origin: padded.min,
            diagonal,
            per_diagonal: diagonal.recip(),
            size: padded.size() / diagonal,
        }
    }

    #[inline(always)]
    pub(super) fn local(&self, point: &Vec3) -> Vec3 {
        (point - self.origin) * self.per_diagonal
    }

    pub(super) fn outer(&self, local: &Vec3) -> Vec3 {
        self.origin + local * self.diagonal
    }

    /// The nearest point of the box.
    #[inline(always)]
    pub(super) fn clamp(&self, local: &Vec3) -> Vec3 {
        local.zip_map(
            &self.size,
            |x, most| if x < most { if x > 0.0 { x } else { 0.0 } } else { most },
        )
    }
}

/// A point, with the signed distance there and its gradient.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub(super) point: Vec3,
    pub(super) value: f64,
    pub(super) gradient: Vec3,
}

/// The function that a field is to store.
pub(super) trait Source: Sync {
    /// `near` is an earlier sample, which makes this one quicker if it is close by.
    fn sample(&self, point: Vec3, near: Option<&Sample>) -> Sample;
}

/// A mesh's exact signed distance, in its region's coordinates.
pub(super) struct Exact {
    solid: nearmiss_collide::kernels::Mesh,
    pub(super) region: Region,
}

impl Exact {
    /// `name` is what a refusal calls the mesh.
    pub(super) fn new(mesh: &Mesh, name: &str) -> Result<Self, Unsupported> {
        let solid = nearmiss_collide::kernels::Mesh::unprepared(mesh.clone(), Default::default());
        solid.prepare_solid().map_err(|defect| Unsupported::no_solid(name, &defect))?;
        Ok(Self { solid, region: Region::around(mesh) })
    }
}

impl Source for Exact {
    fn sample(&self, point: Vec3, near: Option<&Sample>) -> Sample {
        let known =
            near.map(|near| (self.region.outer(&near.point), near.value * self.region.diagonal));
        let reading = self
            .solid
            .signed_distance(
                &self.region.outer(&point),
                known.as_ref().map(|(point, value)| (point, *value)),
                &mut NoProbe,
            )
            .expect("`new` refuses a mesh that bounds no solid");
        Sample { point, value: reading.value / self.region.diagonal, gradient: reading.normal }
    }
}

/// How closely an adaptive field follows its source.
#[derive(Clone, Copy)]
pub(super) struct Accuracy {
    pub(super) tolerance: f64,
    pub(super) band: f64,
}

impl Accuracy {
    pub(super) fn read(params: &mut Params) -> Self {
        Self {
            tolerance: params.number(
                "tolerance",
                0.003,
                FINEST..=1.0,
                "the error allowed within the band, as a fraction of the diagonal",
            ),
            band: params.number(
                "band",
                0.02,
                0.0..=2.0,
                "how far from the surface the tolerance holds, likewise",
            ),
        }
    }

    /// The same where the parameters' diagonal is `unit` of the mesh's own.
    pub(super) fn scaled(self, unit: f64) -> Result<Self, Unsupported> {
        if self.tolerance * unit < FINEST {
            let least = FINEST / unit;
            let reason = format!(
                "the meshes differ so much in size that the larger's field needs a `tolerance` of \
                 {least:.1e} or more"
            );
            return Err(Unsupported::because(reason));
        }
        Ok(Self { tolerance: self.tolerance * unit, band: self.band * unit })
    }

    /// The error allowed at a sample that stands for all the points within `reach` of it.
    ///
    /// It stays a share of the distance outside the band, so that far values are still good enough
    /// to cull by.
    #[inline]
    pub(super) fn allowed(&self, value: f64, reach: f64) -> f64 {
        self.tolerance + GRADE * (value.abs() - reach - self.band).max(0.0)
    }

    /// The least true values that could be stored as these, were the errors half as large again
    /// as allowed.
    #[inline(always)]
    pub(super) fn at_least<S: Simd>(&self, values: f32x8<S>) -> f32x8<S> {
        const SPARE: f32 = 1.5 * GRADE as f32;
        let beyond = (values.abs() - self.band as f32).max(0.0);
        let (outside, inside) =
            (beyond * (SPARE / (1.0 + SPARE)), beyond * (SPARE / (1.0 - SPARE)));
        values - 1.5 * self.tolerance as f32 - values.simd_gt(0.0).select(outside, inside)
    }
}

#[cfg(test)]
impl<F: Fn(Vec3) -> (f64, Vec3) + Sync> Source for F {
    fn sample(&self, point: Vec3, _: Option<&Sample>) -> Sample {
        let (value, gradient) = self(point);
        Sample { point, value, gradient }
    }
}
