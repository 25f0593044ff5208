//! Geometry as text that the readers give back bit for bit.

use std::fmt::Write;

use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{Mesh, Pose, Vec3};

const POSE: &str = "m11,m12,m13,m14,m21,m22,m23,m24,m31,m32,m33,m34";

/// An OBJ file.
pub fn obj(mesh: &Mesh) -> String {
    // A vertex that no triangle uses may be no number.
    let vertices = mesh.vertices().iter().map(|p| p.map(|x| if x.is_finite() { x } else { 0.0 }));
    let vertices = vertices.map(|p| format!("v {:?} {:?} {:?}\n", p.x, p.y, p.z));
    vertices
        .chain(mesh.indices().iter().map(|[i, j, k]| format!("f {} {} {}\n", i + 1, j + 1, k + 1)))
        .collect()
}

/// A table of poses. They are matrices, since a quaternion would be rounded.
pub fn poses(poses: &[Pose]) -> String {
    table(POSE, poses.iter().map(entries))
}

/// A table of points.
pub fn points(points: &[Vec3]) -> String {
    table("x,y,z", points.iter().map(|point| point.as_slice().to_vec()))
}

/// A table of motions, as they were before any solver.
pub fn motions(motions: &[Motion]) -> String {
    let row = |motion: &Motion| {
        [&entries(motion.start()), motion.velocity().as_slice(), motion.first_spin().as_slice()]
            .concat()
    };
    table(&format!("{POSE},vx,vy,vz,wx,wy,wz"), motions.iter().map(row))
}

fn entries(pose: &Pose) -> Vec<f64> {
    (0..12)
        .map(
            |i| {
                if i % 4 == 3 { pose.translation()[i / 4] } else { pose.rotation()[(i / 4, i % 4)] }
            },
        )
        .collect()
}

/// Any table of numbers.
pub fn table(header: &str, rows: impl Iterator<Item = Vec<f64>>) -> String {
    let mut text = header.to_owned();
    for (column, number) in rows.flat_map(|row| row.into_iter().enumerate()) {
        let _ = write!(text, "{}{number:?}", if column == 0 { '\n' } else { ',' });
    }
    text + "\n"
}
