//! The collision world as a library: contacts, modes, events and impulses.
#![allow(clippy::unwrap_used)]

mod contacts;
mod context;
mod response;
mod rigs;

use std::sync::Arc;

use nearmiss::geometry::{Mesh, Pose, Vec3};
use nearmiss::world::{Context, Id, Part, Shape};
use nearmiss::{Params, Settings, Value};

fn context(narrow: &str) -> Context {
    let backend = |name| nearmiss::registry().get(name).unwrap().with_defaults();
    Context::new(backend("sweep-prune"), backend(narrow), 1)
}

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::IDENTITY.shifted(&Vec3::new(x, y, z))
}

fn turned(pose: Pose, quaternion: [f64; 4]) -> Pose {
    Pose::new(*pose.translation(), quaternion).unwrap()
}

/// A generated shape, about 1 across before it is scaled.
fn mesh(name: &str, triangles: i64, scale: [f64; 3]) -> Arc<Mesh> {
    let settings = Settings::from([("triangles".into(), Value::Integer(triangles))]);
    let shape = Params::read(&settings, |params| nearmiss_core::meshes::Shape::new(name, params))
        .unwrap()
        .0
        .unwrap();
    shape.mesh(1).unwrap().map_vertices(|p| p.component_mul(&Vec3::from(scale))).unwrap().into()
}

fn add(context: &mut Context, class: &str, shape: &Shape, pose: Pose) -> (Id, Part) {
    let class = context.class(class);
    let id = context.add(class);
    (id, context.attach(id, shape.clone(), pose).unwrap())
}
