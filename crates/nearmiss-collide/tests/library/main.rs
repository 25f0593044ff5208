//! The library as a program uses it. The kernels are held to the oracle by nearmiss's conformance
//! suite.
#![allow(clippy::unwrap_used)]

mod documented;
mod moving;
mod same_bits;
mod scene;
mod shapes;

use nearmiss_collide::{Convex, Mesh, Pose};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

fn cube(side: f64) -> Mesh {
    Convex::cuboid([side; 3]).unwrap().to_mesh().unwrap()
}

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::translation([x, y, z]).unwrap()
}

fn vector(rng: &mut ChaCha8Rng, most: f64) -> [f64; 3] {
    [(); 3].map(|()| rng.random_range(-most..most))
}

fn anywhere(rng: &mut ChaCha8Rng, most: f64) -> Pose {
    nalgebra::Isometry3::new(vector(rng, most).into(), vector(rng, 3.0).into()).try_into().unwrap()
}

/// A ring around z.
fn torus(radius: f64, tube: f64) -> Mesh {
    let (around, across) = (24, 8);
    let vertex = |index: u32| {
        let [u, v] = [(index / across, around), (index % across, across)]
            .map(|(step, steps)| std::f64::consts::TAU * f64::from(step) / f64::from(steps));
        let out = radius + tube * v.cos();
        [out * u.cos(), out * u.sin(), tube * v.sin()]
    };
    let faces = |index: u32| {
        let corner = |i, j| (index / across + i) % around * across + (index + j) % across;
        [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]]
    };
    Mesh::new((0..around * across).map(vertex), (0..around * across).flat_map(faces)).unwrap()
}
