//! The parts of a glTF mesh: lists, strips and fans of triangles. Points and lines are no surface.

use gltf::json::accessor::ComponentType;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};

use nearmiss_geometry::Vec3;
use nearmiss_geometry::rig::Affine;

use super::accessor::{self, Accessor};
use super::buffers::Buffers;
use super::document::Document;
use crate::mesh::builder::{MeshBuilder, vertex_index};

pub(super) struct Primitive {
    /// At least one.
    pub(super) triangles: usize,
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
    /// Where it stands in the document.
    pub(super) name: String,
    /// The accessors of each set of four joints, and of their weights.
    pub(super) influences: Vec<[usize; 2]>,
    /// The accessor of each morph target's displacements, unless it moves no vertex.
    pub(super) targets: Vec<Option<usize>>,
}

/// One copy of a primitive, in the mesh's own coordinates.
pub(super) struct Part {
    /// The primitive's own index of each vertex.
    pub(super) kept: Vec<u32>,
    points: Vec<Vec3>,
    corners: Vec<u32>,
}

impl Primitive {
    /// The primitives of a mesh that have triangles.
    pub(super) fn all_of(document: &Document, mesh: usize) -> Result<Vec<Self>, String> {
        let mut all = Vec::new();
        for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
            let name = format!("`meshes[{mesh}].primitives[{index}]`");
            let mode = match primitive.mode {
                Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
                Valid(_) => continue,
                Invalid => {
                    return Err(format!("{name} has an unknown `mode`; export the file again"));
                }
            };
            let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
                continue;
            };
            let (positions, indices) =
                (positions.value(), primitive.indices.map(|indices| indices.value()));
            let corners = accessor::count(document, indices.unwrap_or(positions))
                .map_err(|fault| format!("{name}: {fault}"))?;
            if mode == Mode::Triangles && corners % 3 != 0 {
                return Err(format!(
                    "{name} has {corners} corners, which is no multiple of 3; export the file again"
                ));
            }
            let triangles =
                if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
            let accessor = |semantic| Some(primitive.attributes.get(&Valid(semantic))?.value());
            let influences = (0..)
                .map_while(|set| {
                    Some([accessor(Semantic::Joints(set))?, accessor(Semantic::Weights(set))?])
                })
                .collect();
            let targets = primitive
                .targets
                .iter()
                .flatten()
                .map(|target| Some(target.positions?.value()))
                .collect();
            all.extend((triangles > 0).then_some(Self {
                triangles,
                mode,
                positions,
                indices,
                name,
                influences,
                targets,
            }));
        }
        Ok(all)
    }

    /// Whether its positions are integers, which only a transform makes lengths.
    pub(super) fn is_quantized(&self, document: &Document) -> bool {
        let kind = document.accessors.get(self.positions).map(|accessor| accessor.component_type);
        matches!(kind, Some(Valid(kind)) if kind.0 != ComponentType::F32)
    }

    /// Its vertices, with the morph targets at these weights.
    pub(super) fn read(
        &self,
        weights: &[f64],
        document: &Document,
        buffers: &Buffers<'_, '_>,
    ) -> Result<Part, String> {
        let read = || {
            let positions = Accessor::<3>::stored(document, buffers, self.positions)?;
            let mut corners = self.corners(positions.count, document, buffers)?;
            let kept = vertices_to_keep(positions.count, &mut corners);
            Ok(Part {
                points: kept.iter().map(|&vertex| positions.get(vertex as usize).into()).collect(),
                kept,
                corners,
            })
        };
        let mut part = read().map_err(|fault: String| format!("{}: {fault}", self.name))?;
        for (target, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            let displacements = self.displacements(target, &part.kept, document, buffers)?;
            part.points.iter_mut().zip(displacements).for_each(|(point, by)| *point += by * weight);
        }
        Ok(part)
    }

    /// How a morph target moves each of these vertices. Empty if it moves none.
    pub(super) fn displacements(
        &self,
        target: usize,
        vertices: &[u32],
        document: &Document,
        buffers: &Buffers<'_, '_>,
    ) -> Result<Vec<Vec3>, String> {
        let Some(&Some(index)) = self.targets.get(target) else { return Ok(Vec::new()) };
        let at = |fault: String| format!("{}, morph target {target}: {fault}", self.name);
        let accessor = Accessor::<3>::new(document, buffers, index).map_err(at)?;
        let vertices_in_all = accessor::count(document, self.positions)?;
        if accessor.count != vertices_in_all {
            return Err(at(format!(
                "it has {} of {vertices_in_all} vertices; export the file again",
                accessor.count
            )));
        }
        Ok(vertices.iter().map(|&vertex| accessor.get(vertex as usize).into()).collect())
    }

    /// glTF has a transform that `mirrors` reverse the winding, so that the front stays the front.
    pub(super) fn add_to(
        &self,
        mesh: &mut MeshBuilder,
        part: &Part,
        transform: &Affine,
        mirrors: bool,
    ) -> Result<(), String> {
        let mut add = || {
            let first = mesh.vertex_count() as u32;
            for (vertex, point) in part.kept.iter().zip(&part.points) {
                mesh.add_vertex(transform.apply(point).into())
                    .map_err(|fault| format!("vertex {vertex} (counting from 0): {fault}"))?;
            }
            (0..self.triangles).try_for_each(|index| {
                let [a, b, c] = self.triangle(index).map(|corner| first + part.corners[corner]);
                mesh.add_face(&if mirrors { [a, c, b] } else { [a, b, c] })
            })
        };
        add().map_err(|fault| format!("{}: {fault}", self.name))
    }

    fn corners(
        &self,
        vertices: usize,
        document: &Document,
        buffers: &Buffers<'_, '_>,
    ) -> Result<Vec<u32>, String> {
        let Some(index) = self.indices else { return Ok((0..vertices as u32).collect()) };
        let indices = Accessor::<1>::stored(document, buffers, index)?;
        let corner = |k| {
            vertex_index(indices.get(k)[0], vertices)
                .map_err(|fault| format!("element {k} of `indices`: {fault}"))
        };
        (0..indices.count).map(corner).collect()
    }

    /// Which corners make a triangle, in the order that the specification gives.
    fn triangle(&self, i: usize) -> [usize; 3] {
        match self.mode {
            Mode::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Mode::TriangleFan => [i + 1, i + 2, 0],
            _ => [3 * i, 3 * i + 1, 3 * i + 2],
        }
    }
}

/// All vertices, unless they outnumber the corners; then only those in use, and `corners` are
/// renumbered.
///
/// Many primitives may index one great array. A copy of it for each would be quadratic.
fn vertices_to_keep(count: usize, corners: &mut [u32]) -> Vec<u32> {
    if count <= corners.len() {
        return (0..count as u32).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    corners
        .iter_mut()
        .for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
    used
}
