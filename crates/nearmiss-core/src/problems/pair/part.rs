//! A or B: a mesh, and the true part if it only stands for one.

use std::sync::Arc;

use nearmiss_geometry::Mesh;

use crate::meshes::{MESH, MeshSpec, mesh_keys};
use crate::problem::{Fields, Files, Form, InputError, Key, Map, Node, Place};

/// A stand-in whose diagonal differs by more than this factor is in another unit.
const MOST_UNLIKE: f64 = 9.0;

pub(super) const PART: Form = Form::Map(keys);

const STANDS_FOR: Key = Key::new(
    "stands_for",
    MESH,
    "The true part, in the same frame. The backends get this mesh, but are scored against that",
);

fn keys() -> Map {
    mesh_keys("pair-mesh").with([STANDS_FOR])
}

pub(super) struct PartSpec {
    pub(super) mesh: MeshSpec,
    pub(super) stands_for: Option<MeshSpec>,
    place: Place,
}

impl PartSpec {
    pub(super) fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        let place = node.place.clone();
        let Some(other) = node.get(STANDS_FOR.name) else {
            node.entries().map_or(Ok(()), |_| Fields::of(node, &keys()).map(drop))?;
            return Ok(Self { mesh: MeshSpec::read(node, files)?, stands_for: None, place });
        };
        let both =
            [MeshSpec::among(&Fields::of(node, &keys())?, files)?, MeshSpec::read(other, files)?];
        if both.iter().any(|it| it.frames().is_some()) {
            return Err(other
                .place
                .error("a mesh that deforms cannot stand for another; use rigid ones"));
        }
        if both.iter().any(MeshSpec::is_normalised) {
            return Err(other.place.error(
                "`normalise` would move a mesh and its stand-in apart; give both the same `scale` \
                 instead",
            ));
        }
        let [mesh, other] = both;
        Ok(Self { mesh, stands_for: Some(other), place })
    }

    /// The true part, for the mesh that was made with this seed.
    pub(super) fn true_mesh(&self, own: &Arc<Mesh>, seed: u64) -> Result<Arc<Mesh>, InputError> {
        let Some(spec) = &self.stands_for else { return Ok(own.clone()) };
        let other = spec.make_rigid(seed)?;
        let ratio = own.diagonal() / other.diagonal();
        let fault = match own.bounds().grown(0.1 * other.diagonal()).overlaps(other.bounds()) {
            _ if !(1.0 / MOST_UNLIKE..=MOST_UNLIKE).contains(&ratio) => {
                format!("is {} times its size; `scale` them to one unit", ratio as f32)
            }
            false => "lies somewhere else; export both in one frame".into(),
            true => return Ok(other),
        };
        Err(self.place.error(format!("{} stands for {}, but {fault}", self.mesh.name, spec.name)))
    }

    pub(super) fn describe(&self, triangles: usize) -> String {
        let frames =
            self.mesh.frames().map(|frames| format!(", {frames} frames")).unwrap_or_default();
        let other = self.stands_for.as_ref().map(|it| format!(", standing for {}", it.name));
        format!("{} ({triangles} triangles{frames}{})", self.mesh.name, other.unwrap_or_default())
    }
}
