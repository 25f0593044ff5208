//! What the hard cases of several problems are made of.

use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, Triangle, Vec3};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::Shape;
use crate::{Params, Settings, Value};

pub(crate) const VALID: &str = "the suite's own scenes are valid";

/// What `reader` makes of these parameters.
pub(crate) fn made<T>(values: &[(&str, Value)], reader: impl FnOnce(&mut Params) -> T) -> T {
    let settings: Settings =
        values.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    Params::read(&settings, reader).expect(VALID).0
}

pub(crate) fn shape(name: &str, triangles: i64, seed: u64) -> Mesh {
    let shape =
        made(&[("triangles", Value::Integer(triangles))], |params| Shape::new(name, params));
    shape.expect(VALID).mesh(seed).expect(VALID)
}

/// Within ±1.
pub(crate) fn vector(rng: &mut ChaCha8Rng) -> Vec3 {
    Vec3::from_fn(|_, _| rng.random_range(-1.0..1.0))
}

/// With whole coordinates in a range.
pub(crate) fn whole(rng: &mut ChaCha8Rng, range: std::ops::RangeInclusive<i32>) -> Vec3 {
    Vec3::from_fn(|_, _| f64::from(rng.random_range(range.clone())))
}

/// An outward-facing box with each face cut into `cuts` × `cuts` squares.
pub(crate) fn cuboid(min: [f64; 3], max: [f64; 3], cuts: u32) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 0), (axis, cuts)]) {
        let corner = |u: u32, v: u32| {
            let steps = if side == 0 { [side, v, u] } else { [side, u, v] };
            Vec3::from_fn(|i, _| {
                min[i] + (max[i] - min[i]) * f64::from(steps[(i + 3 - axis) % 3]) / f64::from(cuts)
            })
        };
        for (u, v) in (0..cuts).flat_map(|u| (0..cuts).map(move |v| (u, v))) {
            let [a, b, c, d] =
                [corner(u, v), corner(u + 1, v), corner(u + 1, v + 1), corner(u, v + 1)];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// A frame after the first: where it puts each of the first's vertices.
pub(crate) type Warp<'a> = &'a dyn Fn(Vec3) -> Vec3;

pub(crate) fn animation(mesh: &Mesh, warps: &[Warp]) -> Arc<Animation> {
    let frames =
        warps.iter().map(|warp| mesh.vertices().iter().map(|&vertex| warp(vertex)).collect());
    Arc::new(Animation::new(mesh.clone(), frames.collect()).expect(VALID))
}

/// Noise in [−1, 1] that is the same at the same point, so that it tears nothing.
pub(crate) fn jitter(p: Vec3) -> Vec3 {
    let height = p.dot(&Vec3::new(12.9, 78.2, 37.7));
    Vec3::new(43_758.5, 22_578.1, 19_642.3).map(|k| (height * height * k).fract() * 2.0 - 1.0)
}
