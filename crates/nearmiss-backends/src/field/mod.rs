//! Distance fields and volume models. All are approximate: they are sampled from exact distances
//! when they are built, and keep no triangle.

mod adf;
mod backend;
mod bsp;
mod cloud;
mod grid;
mod pair;
mod probes;
mod region;
mod voxel;

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, f32x8};
use nearmiss_core::{About, Cut, Params, Registry, Unsupported};
use nearmiss_geometry::Vec3;

use crate::lanes::Vectors;
use backend::FieldBackend;
use region::{Accuracy, Source};

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<voxel::Voxel>();
    registry.add::<FieldBackend<grid::Regular>>();
    registry.add::<FieldBackend<adf::Adaptive>>();
    registry.add::<FieldBackend<bsp::Linear>>();
}

/// A way of storing a signed distance. It works in the coordinates of a [`Region`](region::Region).
trait Method: Clone + Send + Sync + 'static {
    const ABOUT: About;
    type Field: Field;

    fn new(params: &mut Params) -> Self;

    /// Samples the source over the box from the origin to `size`. `unit` is the length that
    /// parameters are fractions of.
    fn build(
        &self,
        source: &impl Source,
        size: Vec3,
        unit: f64,
    ) -> Result<Self::Field, Unsupported>;
}

/// A stored signed distance. Its points lie in the box that it was built over.
trait Field: Send + Sync + 'static {
    /// At eight points.
    fn values<S: Simd>(&self, simd: S, points: Vectors<S>) -> f32x8<S>;

    /// The value, and a vector along its gradient.
    fn slope(&self, point: &Vec3) -> (f64, Vec3);

    fn accuracy(&self) -> Accuracy;

    fn memory_bytes(&self) -> usize;

    /// Where the walls of its cells cross a plane.
    fn walls(&self, cut: Cut, size: Vec3) -> Vec<[Vec3; 2]>;
}

/// One, or one in each lane.
trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}

impl Number for f32 {}

impl<S: Simd> Number for f32x8<S> {}

/// Interpolates eight corners, x fastest, at a point of the unit cube.
#[inline(always)]
fn trilinear<T: Number>([a, b, c, d, e, f, g, h]: [T; 8], [x, y, z]: [T; 3]) -> T {
    mix(mix(mix(a, b, x), mix(c, d, x), y), mix(mix(e, f, x), mix(g, h, x), y), z)
}

/// [`trilinear`] with its gradient.
#[inline(always)]
fn trilinear_slope(corners: [f32; 8], [x, y, z]: [f32; 3]) -> (f32, Vec3) {
    let rises: [f32; 4] = std::array::from_fn(|i| corners[2 * i + 1] - corners[2 * i]);
    let along_x: [f32; 4] = std::array::from_fn(|i| corners[2 * i] + rises[i] * x);
    let (low, high) = (mix(along_x[0], along_x[1], y), mix(along_x[2], along_x[3], y));
    let by_x = mix(mix(rises[0], rises[1], y), mix(rises[2], rises[3], y), z);
    let by_y = mix(along_x[1] - along_x[0], along_x[3] - along_x[2], z);
    (mix(low, high, z), Vec3::new(by_x.into(), by_y.into(), (high - low).into()))
}

#[inline(always)]
fn mix<T: Number>(a: T, b: T, share: T) -> T {
    a + (b - a) * share
}

/// The point of a cut with these coordinates on the next two axes.
fn in_cut(cut: Cut, u: f64, v: f64) -> Vec3 {
    Vec3::from_fn(|k, _| [cut.level, u, v][(k + 3 - cut.axis) % 3])
}

/// A field's value, once the look-up of one point and that of eight have agreed on it.
#[cfg(test)]
fn value(field: &impl Field, point: &Vec3) -> f64 {
    use fearless_simd::{Fallback, SimdBase};
    let points = nearmiss_geometry::three!(k => f32x8::splat(Fallback::new(), point[k] as f32));
    let (one, eight) = (field.slope(point).0, field.values(Fallback::new(), points)[7]);
    assert!((one - f64::from(eight)).abs() < 1e-5, "{one} and {eight} at {point}");
    one
}
