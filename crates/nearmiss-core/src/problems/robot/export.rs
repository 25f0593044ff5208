//! A robot's scene as the files of an experiment.

use nearmiss_formats::robot::{write_srdf, write_urdf};
use nearmiss_formats::write;
use nearmiss_geometry::robot::{Obstacle, Robot, Shape};
use nearmiss_geometry::{Mesh, Vec3};
use serde_json::{Value, json};

use super::scene::RobotScene;
use crate::Query;
use crate::problem::ExportedFiles;
use crate::problems::convex::shapes;

/// `None` for a data set of problems, of which `replay` takes one at a time.
pub(super) fn scene(scene: &RobotScene, query: Query, files: &mut ExportedFiles) -> Option<Value> {
    let ([obstacles], robot) = (&scene.cell.settings[..], &scene.cell.robot) else { return None };
    let mut keys = json!({"robot": urdf("robot", robot, files), "margin": scene.margin});
    keys["robot"]["srdf"] = files.add("robot.srdf", write_srdf(robot))["file"].take();
    if let Some(simplified) = &scene.cell.simplified {
        keys["robot"]["simplified"] = urdf("simplified", simplified, files)["file"].take();
    }
    let mut items = Vec::new();
    for Obstacle { name, parts, allowed } in obstacles {
        for part in parts {
            let own = format!("obstacle-{}", items.len());
            let mut item = match &part.shape {
                Shape::Convex(convex)
                    if matches!(**convex, nearmiss_geometry::convex::Convex::Hull(_)) =>
                {
                    files.mesh(&own, &convex.mesh()?)
                }
                Shape::Convex(convex) => shapes::export(&own, convex, files),
                Shape::Mesh(mesh) => files.mesh(&own, mesh),
                Shape::Cloud { points, radius } => {
                    json!({"points": files.add(&format!("{own}.csv"), write::points(points))["file"], "radius": radius})
                }
            };
            let three = |vector: Vec3| json!(vector.as_slice());
            (item["name"], item["at"], item["rpy"]) =
                (json!(name), three(*part.pose.translation()), three(part.pose.roll_pitch_yaw()));
            if !allowed.is_empty() {
                item["touches"] = allowed.iter().map(|&link| &*robot.links[link].name).collect();
            }
            items.push(item);
        }
    }
    if !items.is_empty() {
        keys["obstacles"] = items.into();
    }
    let (key, prefixes) = if query == Query::PathCollides {
        ("edges", &["from.", "to."][..])
    } else {
        ("configurations", &[""][..])
    };
    let quoted = |name: String| format!("\"{}\"", name.replace('"', "\"\""));
    let header = prefixes.iter().flat_map(|prefix| {
        robot.variables.iter().map(move |it| quoted(format!("{prefix}{}", it.name)))
    });
    let units = prefixes
        .iter()
        .flat_map(|_| &robot.variables)
        .map(|it| if it.slides { "m" } else { "rad" });
    let header =
        format!("{}\n{}", Vec::from_iter(header).join(","), Vec::from_iter(units).join(","));
    let rows = scene.samples_of(query).iter().map(|sample| sample.values.clone());
    keys[key] = files.add(&format!("{key}.csv"), write::table(&header, rows));
    Some(keys)
}

/// Its meshes lie beside it.
fn urdf(name: &str, robot: &Robot, files: &mut ExportedFiles) -> Value {
    let mut count = 0..;
    let text = write_urdf(robot, &mut |mesh: &Mesh| {
        let stored = files.mesh(&format!("{name}-{}", count.next().unwrap_or_default()), mesh);
        stored["file"].as_str().and_then(|path| path.rsplit('/').next()).unwrap_or_default().into()
    });
    files.add(&format!("{name}.urdf"), text)
}
