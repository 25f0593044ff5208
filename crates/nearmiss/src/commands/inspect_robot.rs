//! `nearmiss inspect` on a URDF.

use std::path::Path;

use nearmiss_formats::FileKind;
use nearmiss_formats::robot::{Packages, parse_urdf};
use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::{Freedom, Link, Part, Robot, Shape};
use nearmiss_geometry::solid::Shells;
use serde_json::json;

use super::{Outcome, print};

pub(super) fn inspect(path: &Path, packages: &[String], as_json: bool) -> Outcome {
    let package = |given: &String| {
        let (name, folder) =
            given.split_once('=').ok_or("--package takes NAME=FOLDER, as in arm=src/arm")?;
        Ok::<_, &str>((name.into(), folder.into()))
    };
    let packages = Packages(packages.iter().map(package).collect::<Result<_, _>>()?);
    let bytes =
        FileKind::Description.read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let robot = parse_urdf(path, &bytes, &packages, &mut |mesh| FileKind::Mesh.read(mesh))?;
    let parts = robot.links.iter().flat_map(|link| &link.parts);
    let (triangles, pairs) =
        (parts.map(|it| it.shape.triangle_count()).sum::<usize>(), robot.checked_pairs().len());
    if as_json {
        let variables = robot
            .variables
            .iter()
            .map(|it| json!({"name": it.name, "limits": it.limits, "slides": it.slides}));
        let links = robot.links.iter().map(|link| {
            let (parent, shapes) = (link.parent.map(|it| &robot.links[it].name), Vec::from_iter(link.parts.iter().map(shape)));
            json!({"name": link.name, "parent": parent, "joint": joint(&robot, link), "shapes": shapes})
        });
        let (variables, links) = (Vec::from_iter(variables), Vec::from_iter(links));
        let all = json!({"name": robot.name, "triangles": triangles, "diagonal": robot.diagonal(), "pairs": pairs, "variables": variables, "links": links});
        return print(&format!("{all:#}"));
    }
    let (links, variables) = (robot.links.len(), robot.variables.len());
    let mut lines = vec![
        format!(
            "{}: {links} links, {variables} variables, {triangles} triangles, a diagonal of {:.3}",
            robot.name,
            robot.diagonal()
        ),
        format!(
            "{pairs} pairs of links can move relative to each other, before any is allowed to \
             touch."
        ),
        String::new(),
        "Variables, which are the columns of a table of configurations:".into(),
    ];
    lines.extend(robot.variables.iter().map(|it| {
        format!(
            "  {:<32} {:>8.3} to {:>7.3} {}",
            it.name,
            it.limits[0],
            it.limits[1],
            if it.slides { "m" } else { "rad" }
        )
    }));
    lines.extend([String::new(), "Links, with their joints and collision shapes:".into()]);
    let mut depths = Vec::<usize>::new();
    for link in &robot.links {
        let depth = link.parent.map_or(1, |parent| depths[parent] + 1);
        depths.push(depth);
        let shapes = Vec::from_iter(link.parts.iter().map(shape));
        let counted = shapes.chunk_by(|a, b| a == b).map(|run| match run {
            [only] => format!("; {only}"),
            _ => format!("; {} x {}", run.len(), run[0]),
        });
        lines.push(format!(
            "{}{}: {}{}",
            " ".repeat(1 + depth.min(40)),
            link.name,
            joint(&robot, link),
            String::from_iter(counted)
        ));
    }
    print(&Vec::from_iter(lines.iter().map(|line| line.replace(char::is_control, " "))).join("\n"))
}

fn joint(robot: &Robot, link: &Link) -> String {
    let words = link.freedoms.iter().filter_map(
        |&Freedom { slides, variable, multiplier, offset, .. }| {
            let (verb, name) =
                (if slides { "slides" } else { "turns" }, &robot.variables[variable?].name);
            let is_plain = (multiplier, offset) == (1.0, 0.0);
            Some(if is_plain {
                format!("{verb} by {name}")
            } else {
                format!("{verb} by {multiplier} x {name} + {offset}")
            })
        },
    );
    Some(Vec::from_iter(words).join(", ")).filter(|it| !it.is_empty()).unwrap_or("fixed".into())
}

fn shape(Part { shape, .. }: &Part) -> String {
    let word = match shape {
        Shape::Mesh(mesh) => {
            let is_solid = Shells::of(mesh).is_ok();
            return format!(
                "mesh of {} triangles{}",
                mesh.triangle_count(),
                if is_solid { "" } else { " that bounds no solid" }
            );
        }
        Shape::Cloud { .. } => "cloud",
        Shape::Convex(convex) => match **convex {
            Convex::Hull(_) => "hull",
            Convex::Box(..) => "box",
            Convex::Curved(Curved::Sphere(_)) => "sphere",
            Convex::Curved(Curved::Ellipsoid(_)) => "ellipsoid",
            Convex::Curved(Curved::Capsule { .. }) => "capsule",
            Convex::Curved(Curved::Cylinder { .. }) => "cylinder",
            Convex::Curved(Curved::Cone { .. }) => "cone",
        },
    };
    word.into()
}
