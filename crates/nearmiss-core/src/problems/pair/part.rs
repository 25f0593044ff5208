//! A or B: a mesh, and the true part if it only stands for one.

use std::sync::Arc;

use nearmiss_geometry::Mesh;

use crate::meshes::keys::MadeMesh;
use crate::meshes::{MESH, MeshSpec, mesh_keys};
use crate::problem::{Fields, Files, Form, InputError, Key, Map, Node, Place};

/// A stand-in whose diagonal differs by more than this factor is in another unit.
const MOST_UNLIKE: f64 = 9.0;

/// The triangles of the mesh that stands for a surface. A mesh strays in inverse proportion to its
/// triangles, so one with a sixteenth of these has an error that is known to about 6%.
const SURFACE_TRIANGLES: usize = 400_000;
const LEAST_REFINEMENT: usize = 16;

pub(super) const PART: Form = Form::Map(keys);

const STANDS_FOR: Key = Key::new(
    "stands_for",
    Form::Either(&[MESH, Form::Word(|| vec!["surface"])]),
    "The true part, in the same frame: the backends are scored against it, but do not get it. \
     `surface` is the same `shape` with 400,000 triangles",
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
        let own = MeshSpec::among(&Fields::of(node, &keys())?, files)?;
        let true_part = match other.text() {
            Ok(word) if word.eq_ignore_ascii_case("surface") => {
                surface_of(&own).map_err(|fault| other.place.error(fault))?
            }
            _ => MeshSpec::read(other, files)?,
        };
        let both = [own, true_part];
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

    pub(super) fn make(&self, seed: u64) -> Result<Part, InputError> {
        let (mesh, deviation) = self.mesh.make_measured(seed)?;
        let own = mesh.first();
        let frames = self.mesh.frames().map(|it| format!(", {it} frames")).unwrap_or_default();
        let size = format!("{} triangles{frames}{}", own.triangle_count(), strays(deviation));
        let Some(spec) = &self.stands_for else {
            let description = format!("{} ({size})", self.mesh.name);
            return Ok(Part { mesh, true_mesh: own, description });
        };
        let (other, deviation) = spec.make_measured(seed)?;
        let true_mesh = other.first();
        let ratio = own.diagonal() / true_mesh.diagonal();
        let is_near = own.bounds().grown(0.1 * true_mesh.diagonal()).overlaps(true_mesh.bounds());
        let fault = if !(1.0 / MOST_UNLIKE..=MOST_UNLIKE).contains(&ratio) {
            format!("is {} times its size; `scale` them to one unit", ratio as f32)
        } else if !is_near {
            "lies somewhere else; export both in one frame".into()
        } else {
            let description = format!(
                "{} ({size}, standing for {} with {} triangles{})",
                self.mesh.name,
                spec.name,
                true_mesh.triangle_count(),
                strays(deviation)
            );
            return Ok(Part { mesh, true_mesh, description });
        };
        Err(self.place.error(format!("{} stands for {}, but {fault}", self.mesh.name, spec.name)))
    }
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) mesh: MadeMesh,
    /// What the oracle gets: the part that it stands for, or else its own first frame.
    pub(super) true_mesh: Arc<Mesh>,
    pub(super) description: String,
}

fn strays(deviation: Option<f64>) -> String {
    deviation.map_or(String::new(), |it| format!(" within {it:.1e} diagonals of the surface"))
}

fn surface_of(mesh: &MeshSpec) -> Result<MeshSpec, String> {
    let most = SURFACE_TRIANGLES / LEAST_REFINEMENT;
    match mesh.with_triangles(SURFACE_TRIANGLES).filter(|_| mesh.name != "soup") {
        None => Err("only a rigid `shape` has a surface; give the true part as a mesh".into()),
        Some(_) if mesh.triangles() > most => Err(format!(
            "`surface` is fine enough for up to {most} triangles; in its place, write this shape \
             again with {LEAST_REFINEMENT} times the most `triangles` that you use"
        )),
        Some(surface) => Ok(surface),
    }
}
