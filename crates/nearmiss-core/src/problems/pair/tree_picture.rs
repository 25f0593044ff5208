//! The picture of the top of a tree.

use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Mat3, Mesh, Vec3};
use nearmiss_results::{Ink, Level, TreeDrawing};

use crate::drawing::{Sketch, oblique};

pub(super) fn draw(trial: &str, mesh: &Mesh, outlines: &[Vec<Outline>]) -> TreeDrawing {
    let measure = |own: &Vec<Outline>| Level {
        volumes: own.len(),
        area: own.iter().map(Outline::area).sum::<f64>() / mesh.area(),
    };
    let (levels, camera): (Vec<Level>, _) = (outlines.iter().map(measure).collect(), oblique());
    // A level of a wide tree is several of a binary one.
    let stride = if levels.get(1).is_some_and(|level| level.volumes > 2) { 1 } else { 2 };
    let depths =
        (0..levels.len().min(7)).step_by(stride).filter(|&depth| levels[depth].volumes <= 64);
    let mut sketches: Vec<(usize, Sketch)> =
        depths.map(|depth| (depth, sketch(&outlines[depth], &camera))).collect();
    sketches
        .iter_mut()
        .take(1)
        .for_each(|(_, first)| first.triangles[0] = mesh.triangles().collect());
    let extent = sketches
        .iter()
        .map(|(_, sketch)| sketch.extent(&camera))
        .reduce(|a, b| a.union(&b))
        .unwrap_or_default();
    let view = |(depth, sketch): &(usize, Sketch)| {
        sketch.opaque_view(
            &format!("level {depth}: area {:.2}", levels[*depth].area),
            &camera,
            &extent,
        )
    };
    TreeDrawing { trial: trial.into(), views: sketches.iter().map(view).collect(), levels }
}

/// The edges that face the eye, or the silhouette of what is round.
fn sketch(outlines: &[Outline], camera: &Mat3) -> Sketch {
    let mut sketch = Sketch::default();
    for outline in outlines {
        let faces = outline.faces();
        let corners = faces.concat();
        if outline.radius() > 0.0 {
            sketch.hulls.push((Ink::Volume, corners, outline.radius()));
            continue;
        }
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f64;
        for face in &faces {
            let edges = || face.iter().zip(face.iter().cycle().skip(1));
            let normal: Vec3 =
                edges().map(|(from, to)| (from - face[0]).cross(&(to - face[0]))).sum();
            if (camera * normal).z * normal.dot(&(face[0] - middle)) >= 0.0 {
                sketch.lines.extend(edges().map(|(&from, &to)| (Ink::Volume, [from, to])));
            }
        }
    }
    sketch
}
