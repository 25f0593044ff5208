//! `nearmiss inspect`.

use std::io::ErrorKind;
use std::path::PathBuf;

use nearmiss_formats::{FileKind, parse_mesh, parse_rig};
use nearmiss_geometry::rig::Rig;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An OBJ, STL, PLY, OFF, COLLADA, glTF or GLB file, or a URDF
    mesh: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// For a URDF: the folder of a `package://NAME`. May be repeated
    #[arg(long, value_name = "NAME=FOLDER")]
    package: Vec<String>,
}

pub(crate) fn inspect(Arguments { mesh: path, json, package }: &Arguments) -> Outcome {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ["urdf", "xacro", "xml"].iter().any(|it| ending == *it) {
        return super::inspect_robot::inspect(path, package, *json);
    }
    let bytes = FileKind::Mesh.read(path).map_err(|error| {
        let cure = if error.kind() == ErrorKind::InvalidInput {
            ""
        } else {
            "; give the path of a mesh file"
        };
        format!("{}: {error}{cure}", path.display())
    })?;
    let mesh = parse_mesh(path, &bytes, &mut |buffer| FileKind::Buffer.read(buffer))?;
    let rig = parse_rig(path, &bytes, &mut |buffer| FileKind::Buffer.read(buffer));
    drop(bytes);
    let facts = nearmiss_formats::inspect(&mesh);
    let mut figures = serde_json::json!({
        "triangles": facts.triangles,
        "vertices": facts.vertices,
        "unused_vertices": facts.unused_vertices,
        "area": facts.area,
        "volume": facts.volume,
        "min": facts.min,
        "max": facts.max,
        "diagonal": mesh.diagonal(),
        "closed": facts.closed,
        "components": facts.components,
        "holes": facts.holes,
        "boundary_edges": facts.boundary_edges,
        "non_manifold_edges": facts.non_manifold_edges,
        "misoriented_edges": facts.misoriented_edges,
        "zero_area_triangles": facts.zero_area_triangles,
        "reversed_pieces": facts.reversed_pieces,
        "inside_out": facts.inside_out,
        "cavities": facts.cavities,
    });
    if *json {
        figures["defects"] = facts.defects.into();
        match &rig {
            Ok(None) => {}
            Ok(Some(rig)) => {
                let bones = rig
                    .bones()
                    .iter()
                    .map(|bone| serde_json::json!({"name": bone.name, "parent": bone.parent}));
                let clips = rig.clips().iter().map(
                    |clip| serde_json::json!({"name": clip.name(), "seconds": clip.duration()}),
                );
                (figures["bones"], figures["clips"]) = (bones.collect(), clips.collect());
            }
            Err(error) => figures["skeleton_error"] = error.to_string().into(),
        }
        return print(&format!("{figures:#}"));
    }
    let known = figures.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let lines: Vec<String> =
        known.map(|(name, value)| format!("{:<20} {value}", name.replace('_', " "))).collect();
    let verdict = match &facts.defects[..] {
        [] => "No holes, non-manifold edges, zero-area triangles or reversed faces were found."
            .to_owned(),
        defects => format!("Defects (triangles count from 0):\n  {}", defects.join("\n  ")),
    };
    let skeleton = match &rig {
        Ok(rig) => rig.as_ref().map(describe).unwrap_or_default(),
        Err(error) => format!("\n\nIts skeleton cannot be read: {error}"),
    };
    print(&format!("{}\n\n{verdict}{skeleton}", lines.join("\n")))
}

/// The tree of bones, and the clips.
fn describe(rig: &Rig) -> String {
    let (mut text, mut depths) = (String::from("\n\nBones:"), Vec::<usize>::new());
    let plain = |name: &str| name.replace(char::is_control, " ");
    for bone in rig.bones() {
        let depth = bone.parent.map_or(1, |parent| depths[parent] + 1);
        text += &format!("\n{}{}", "  ".repeat(depth.min(40)), plain(&bone.name));
        depths.push(depth);
    }
    let clips: Vec<String> = rig
        .clips()
        .iter()
        .map(|clip| format!("{} ({:.2} s)", plain(clip.name()), clip.duration()))
        .collect();
    text + "\n\nClips: " + &if clips.is_empty() { "none".into() } else { clips.join(", ") }
}
