//! Seeded crowds that touch, heap up and scatter.

use std::sync::Arc;

use nearmiss_geometry::Vec3;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::scene::Crowd;
use crate::meshes::cases::{VALID, vector, whole};
use crate::problem::Case;

/// Gives the centre and the half extents of a body in a frame.
type Body<'a> = &'a dyn Fn(&mut ChaCha8Rng, usize, usize) -> (Vec3, Vec3);

pub(super) fn all(seed: u64) -> Vec<Case> {
    let (mut rng, mut cases) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    let mut add = |name: &str, [bodies, frames]: [usize; 2], body: Body| {
        let frame = |frame: usize| (0..bodies).map(|index| body(&mut rng, index, frame)).unzip();
        let (centres, halves) = (0..frames).map(frame).unzip();
        cases.push(Case::new(name, Arc::new(Crowd::new(centres, halves).expect(VALID))));
    };
    let cube = Vec3::repeat(0.5);
    add("one body", [1, 2], &|rng, _, _| (vector(rng), cube));
    add("boxes that touch on a lattice", [300, 4], &|rng, _, _| {
        (whole(rng, 0..=9).add_scalar(-4.0), whole(rng, 0..=2) / 2.0)
    });
    add("points on a lattice", [200, 3], &|rng, _, frame| {
        (whole(rng, 0..=4 - 2 * frame as i32), Vec3::zeros())
    });
    add("boxes in one plane, and then in one place", [150, 3], &|rng, _, frame| {
        (vector(rng).component_mul(&Vec3::new(8.0, 8.0, 0.0)) * [1.0, 0.0, 1.0][frame], cube)
    });
    add("boxes that touch up to rounding, at any scale and offset", [250, 4], &|rng, _, frame| {
        let (scale, offset) = [(0.1, 0.0), (1e-50, 0.0), (1e50, 0.0), (0.1, 7e11)][frame];
        ((whole(rng, 0..=9) * scale).add_scalar(offset), cube * scale)
    });
    add("bars and boxes of every size", [400, 3], &|rng, index, _| {
        let size = if index % 12 == 0 { 1.6_f64.powi(index as i32 / 12) } else { 0.3 };
        (vector(rng) * 6.0, vector(rng).map(|x| x.abs().powi(3)) * size)
    });
    add("two clusters far apart", [300, 2], &|rng, index, _| {
        (vector(rng) * 4.0 + Vec3::x() * (index % 2) as f64 * 1e15, cube)
    });
    let places = &mut ChaCha8Rng::seed_from_u64(!seed);
    // Enough for several runs, slabs and tasks.
    let starts: Vec<Vec3> = (0..9000).map(|_| vector(places) * 18.0).collect();
    add("a large crowd that drifts", [starts.len(), 3], &|rng, index, _| {
        (
            starts[index] + vector(rng) * 0.1,
            if index % 100 == 0 { Vec3::ith(index % 3, 9.0) + cube } else { cube },
        )
    });
    cases
}
