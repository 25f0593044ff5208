//! `nearmiss inspect`.

use std::fs;
use std::path::PathBuf;

use nearmiss_scenes::parse_mesh;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An OBJ, STL, PLY or OFF file
    mesh: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn inspect(Arguments { mesh: path, json }: &Arguments) -> Outcome {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}; give the path of a mesh file", path.display()))?;
    let mesh = parse_mesh(path, &bytes)?;
    let facts = nearmiss_scenes::inspect(&mesh);
    let facts = serde_json::json!({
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
    });
    if *json {
        return print(&format!("{facts:#}"));
    }
    let known = facts.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    print(&known.map(|(name, value)| format!("{:<20} {value}", name.replace('_', " "))).collect::<Vec<_>>().join("\n"))
}
