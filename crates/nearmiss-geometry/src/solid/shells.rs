//! A mesh as closed shells that face outward.

use super::interior::Interior;
use super::parts::{Parts, area};
use super::ray::upward_crossing;
use super::{Defect, cavities};
use crate::polygon::{centre, unit, vector_area};
use crate::{Mesh, Vec3, rounding_slack};

/// The shell of a triangle that is in none.
pub(super) const SHEET: u32 = u32::MAX;

/// The most of the area that is caps, in a mesh that is nearly closed. Cloth that hangs over a ball
/// is not.
const NEARLY_CLOSED: f64 = 0.1;

/// The mesh's triangles, and those that close it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shells {
    /// The same vertices. First come the mesh's own triangles, in order, some turned over or
    /// welded, then those in its seams, and then the caps of its holes. A piece that encloses
    /// nothing stays as a sheet.
    pub mesh: Mesh,
    /// What is inside.
    pub interior: Interior,
    /// Where the seams start among the triangles, and where the caps do.
    pub(crate) starts: [usize; 2],
}

impl Shells {
    /// Takes time n·log n. It refuses a mesh of which no part has an inside.
    pub fn of(mesh: &Mesh) -> Result<Self, Defect> {
        let (welded, own) = (mesh.welded_indices(), mesh.triangle_count());
        let mut parts =
            Parts { vertices: mesh.vertices(), faces: welded.clone(), shell_of: vec![SHEET; own] };
        let slack = rounding_slack(mesh.reach());
        parts.take_closed(slack);
        if parts.weld(mesh.diagonal()) {
            parts.take_closed(slack);
        }
        let first_cap = parts.repair(mesh.diagonal());
        let volumes = parts.number_shells();
        let with_faces = |faces: Vec<[u32; 3]>| {
            Mesh::new(mesh.vertices().to_vec(), faces).map_err(|_| Defect::Flat)
        };
        if volumes.is_empty() {
            return Err(if mesh.area() > 0.0 { Defect::Open } else { Defect::Flat });
        }
        let is_cavity =
            cavities::find(&with_faces(parts.faces.clone())?, &parts.shell_of, &volumes);
        let Parts { mut faces, mut shell_of, .. } = parts;
        for (id, (face, &shell)) in faces.iter_mut().zip(&shell_of).enumerate() {
            if shell != SHEET && (volumes[shell as usize] < 0.0) != is_cavity[shell as usize] {
                face.swap(1, 2);
            }
            // Vertices that coincide only in this frame of an animation must stay apart.
            if let Some((own, welded)) = mesh.indices().get(id).zip(welded.get(id)) {
                *face = face.map(|vertex| {
                    welded.iter().position(|&it| it == vertex).map_or(vertex, |corner| own[corner])
                });
            }
        }
        if shell_of.iter().all(|&shell| shell == 0) {
            shell_of = Vec::new();
        }
        shell_of.shrink_to_fit();
        faces.shrink_to_fit();
        let interior = Interior { shell_of, is_cavity };
        let shells = Self { mesh: with_faces(faces)?, interior, starts: [own, first_cap] };
        let has_volume = volumes.iter().any(|volume| volume.abs() > slack * mesh.area());
        if has_volume || shells.has_a_spot_inside() { Ok(shells) } else { Err(Defect::Flat) }
    }

    /// Whether a triangle is part of no shell.
    pub fn is_sheet(&self, triangle: usize) -> bool {
        self.interior.shell_of.get(triangle) == Some(&SHEET)
    }

    /// Whether its holes are small enough for it to be taken as a solid where a surface would do.
    pub fn is_nearly_closed(&self) -> bool {
        let caps = self.mesh.indices()[self.starts[1]..].iter();
        let holes = caps.map(|&face| area(self.mesh.vertices(), face)).sum::<f64>();
        holes <= NEARLY_CLOSED * (self.mesh.area() - holes)
    }

    /// A shell that crosses itself may enclose as much inside out as it does the right way.
    fn has_a_spot_inside(&self) -> bool {
        let step = 4.0 * rounding_slack(self.mesh.reach());
        let beside = |corners: [Vec3; 3]| {
            let normal = unit(vector_area(&corners)).unwrap_or_default();
            [-step, step].map(|step| centre(&corners).lerp(&corners[0], 0.137) + normal * step)
        };
        self.mesh.triangles().step_by(self.mesh.triangle_count().div_ceil(32)).flat_map(beside).any(
            |spot| {
                self.interior.encloses(|found| {
                    self.mesh
                        .triangles()
                        .zip(0..)
                        .for_each(|(corners, id)| found(id, upward_crossing(&corners, &spot)));
                })
            },
        )
    }
}
