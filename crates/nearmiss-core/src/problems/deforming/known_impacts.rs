//! A table of the true impacts of a deforming mesh.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Impact;
use nearmiss_geometry::Animation;
use nearmiss_geometry::moving::Pairing;

use nearmiss_formats::SceneError;
use nearmiss_formats::error::quoted;
use nearmiss_formats::table::Table;

/// The rows of such a table, not yet held to a mesh.
#[derive(Debug, Clone)]
pub struct KnownImpacts {
    path: PathBuf,
    /// Each with its line, and its step if the table has them.
    rows: Vec<(usize, Option<usize>, Impact)>,
}

/// Reads a table with the columns `kind,v0,v1,v2,v3`, and for more than two frames `step`.
///
/// A `kind` is `vf` for a vertex and a face, or `ee` for two edges. Vertices and steps count from 0.
/// `path` is only for messages.
pub fn parse_impacts(path: &Path, bytes: &[u8]) -> Result<KnownImpacts, SceneError> {
    let rows = parse(bytes).map_err(|error| error.in_file(path))?;
    Ok(KnownImpacts { path: path.to_owned(), rows })
}

fn parse(bytes: &[u8]) -> Result<Vec<(usize, Option<usize>, Impact)>, SceneError> {
    let table = Table::parse(bytes, "kind,v0,v1,v2,v3", |names| {
        let mut positions = names.positions(&["kind", "v0", "v1", "v2", "v3"])?.split_off(1);
        positions.extend(names.position("step"));
        Ok(positions)
    })?;
    let kinds = table.labels.iter().find(|column| column.name.to_lowercase().contains("kind"));
    let next = Cell::new(0);
    table.convert(|values| {
        let row = next.replace(next.get() + 1);
        let kind = kinds.map_or("", |column| &column.values[row]);
        let pairing = match kind.to_lowercase().as_str() {
            "vf" | "vertex-face" => Pairing::VertexFace,
            "ee" | "edge-edge" => Pairing::EdgeEdge,
            _ => return Err(format!("`kind` is {}; write `vf` or `ee`", quoted(kind))),
        };
        if let Some(value) = values.iter().find(|&&value| value != f64::from(value as u32)) {
            return Err(format!("{value} is no index; write whole numbers, counting from 0"));
        }
        let impact = Impact::new(pairing, std::array::from_fn(|i| values[i] as u32));
        Ok((table.line_of(row), values.get(4).map(|&step| step as usize), impact))
    })
}

impl KnownImpacts {
    /// The impacts of each step, sorted, and each once. Every face and edge must be one of the
    /// mesh's.
    pub fn by_step(&self, animation: &Animation) -> Result<Vec<Vec<Impact>>, SceneError> {
        let (mut faces, mut edges) = (HashSet::new(), HashSet::new());
        for &(mut face) in animation.first().indices() {
            face.sort_unstable();
            faces.insert(face);
            edges.extend([[face[0], face[1]], [face[1], face[2]], [face[0], face[2]]]);
        }
        let vertices: HashSet<u32> = faces.iter().flatten().copied().collect();
        let mut steps = vec![Vec::new(); animation.frames() - 1];
        for &(line, step, impact) in &self.rows {
            let fault = |message: String| SceneError::on_line(line, message).in_file(&self.path);
            let [i, j, k, l] = impact.vertices();
            let (exists, shared) = match impact.pairing() {
                Pairing::VertexFace => {
                    (vertices.contains(&i) && faces.contains(&[j, k, l]), [j, k, l].contains(&i))
                }
                Pairing::EdgeEdge => (
                    edges.contains(&[i, j]) && edges.contains(&[k, l]),
                    [k, l].iter().any(|end| [i, j].contains(end)),
                ),
            };
            if !exists {
                let cure = "count vertices from 0, and of those that coincide in every frame name \
                    the first";
                return Err(fault(format!(
                    "`{impact}` names a vertex, face or edge that the mesh lacks; {cure}"
                )));
            }
            if shared {
                return Err(fault(format!(
                    "in `{impact}` the two have a vertex in common, which is no impact; remove it"
                )));
            }
            let count = steps.len();
            let Some(found) =
                step.or((count == 1).then_some(0)).and_then(|step| steps.get_mut(step))
            else {
                let frames = count + 1;
                return Err(fault(format!(
                    "{frames} frames make {count} steps; give the row its `step`, counting from 0"
                )));
            };
            found.push(impact);
        }
        for impacts in &mut steps {
            impacts.sort_unstable();
            impacts.dedup();
        }
        Ok(steps)
    }
}
