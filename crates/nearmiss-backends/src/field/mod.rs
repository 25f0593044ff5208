//! Distance fields and volume models. All are approximate: they are sampled from exact distances
//! when they are built, and keep no triangle.

mod adf;
mod backend;
mod bsp;
mod grid;
mod pair;
mod region;
mod voxel;

use nearmiss_core::{About, Cut, Params, Registry, Unsupported};
use nearmiss_geometry::Vec3;

use backend::FieldBackend;
use region::Source;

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
    fn value(&self, point: &Vec3) -> f64;

    /// The value, and a vector along its gradient.
    fn slope(&self, point: &Vec3) -> (f64, Vec3);

    /// What the true distance is taken to be at least, where the field has this value.
    fn at_least(&self, value: f64) -> f64;

    fn memory_bytes(&self) -> usize;

    /// Where the walls of its cells cross a plane.
    fn walls(&self, cut: Cut, size: Vec3) -> Vec<[Vec3; 2]>;
}

/// Interpolates eight corners, x fastest, at a point of the unit cube.
#[inline(always)]
fn trilinear(corners: [f32; 8], [x, y, z]: [f32; 3]) -> f32 {
    let along_x: [f32; 4] = std::array::from_fn(|i| mix(corners[2 * i], corners[2 * i + 1], x));
    mix(mix(along_x[0], along_x[1], y), mix(along_x[2], along_x[3], y), z)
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
fn mix(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// The point of a cut with these coordinates on the next two axes.
fn in_cut(cut: Cut, u: f64, v: f64) -> Vec3 {
    Vec3::from_fn(|k, _| [cut.level, u, v][(k + 3 - cut.axis) % 3])
}
