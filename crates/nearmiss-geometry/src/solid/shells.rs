//! A mesh as closed shells that face outward.

use std::collections::HashSet;

use super::interior::Interior;
use super::ray::upward_crossing;
use super::{Defect, cavities, holes, orient, seams};
use crate::edges::{Edges, is_proper};
use crate::polygon::{centre, unit, vector_area};
use crate::{DisjointSets, Mesh, Vec3, rounding_slack};

/// The shell of a triangle that is in none.
pub(super) const SHEET: u32 = u32::MAX;

/// A piece has an inside if what closes it is at most this share of its own area. A box without a lid needs a fifth,
/// a bowl half, and a flat sheet as much again.
const MOST_ADDED: f64 = 2.0 / 3.0;

/// Pieces that close only together must enclose this much, over their area to the power 3/2. A ball has 0.094. With less,
/// they may be the two sides of every face.
const LEAST_JOINT_VOLUME: f64 = 1e-4;

/// The most of the area that is caps, in a mesh that is nearly closed. Cloth that hangs over a ball is not.
const NEARLY_CLOSED: f64 = 0.1;

/// The mesh's triangles, and those that close it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shells {
    /// The same vertices. First come the mesh's own triangles, in order and some of them turned over, then those in
    /// its seams, and then the caps of its holes. A piece that encloses nothing stays as a sheet.
    pub mesh: Mesh,
    /// What is inside.
    pub interior: Interior,
    /// Where the seams start among the triangles, and where the caps do.
    pub(crate) starts: [usize; 2],
}

/// Triangles over welded vertices, on their way into shells.
struct Parts<'a> {
    vertices: &'a [Vec3],
    faces: Vec<[u32; 3]>,
    /// A shell is named by one of its triangles.
    shell_of: Vec<u32>,
}

pub(super) fn area(vertices: &[Vec3], face: [u32; 3]) -> f64 {
    let [a, b, c] = face.map(|vertex| vertices[vertex as usize]);
    (b - a).cross(&(c - a)).norm() / 2.0
}

impl Shells {
    /// Takes time n·log n. It refuses a mesh of which no part has an inside.
    pub fn of(mesh: &Mesh) -> Result<Self, Defect> {
        let (welded, own) = (mesh.welded_indices(), mesh.triangle_count());
        let mut parts = Parts { vertices: mesh.vertices(), faces: welded.clone(), shell_of: vec![SHEET; own] };
        let slack = rounding_slack(mesh.reach());
        parts.take_closed(|edge| edge.len() == 2, |area| slack * area);
        parts.take_closed(|_| true, |area| LEAST_JOINT_VOLUME * area * area.sqrt());
        let first_cap = parts.repair(mesh.diagonal());
        let volumes = parts.number_shells();
        let with_faces = |faces: Vec<[u32; 3]>| Mesh::new(mesh.vertices().to_vec(), faces).map_err(|_| Defect::Flat);
        if volumes.is_empty() {
            return Err(if mesh.area() > 0.0 { Defect::Open } else { Defect::Flat });
        }
        let is_cavity = cavities::find(&with_faces(parts.faces.clone())?, &parts.shell_of, &volumes);
        let Parts { mut faces, mut shell_of, .. } = parts;
        for (id, (face, &shell)) in faces.iter_mut().zip(&shell_of).enumerate() {
            if shell != SHEET && (volumes[shell as usize] < 0.0) != is_cavity[shell as usize] {
                face.swap(1, 2);
            }
            // Vertices that coincide only in this frame of an animation must stay apart.
            if let Some(&[a, b, c]) = mesh.indices().get(id) {
                *face = if *face == welded[id] { [a, b, c] } else { [a, c, b] };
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
        caps.map(|&face| area(self.mesh.vertices(), face)).sum::<f64>() <= NEARLY_CLOSED * self.mesh.area()
    }

    /// A shell that crosses itself may enclose as much inside out as it does the right way.
    fn has_a_spot_inside(&self) -> bool {
        let step = 4.0 * rounding_slack(self.mesh.reach());
        let beside = |corners: [Vec3; 3]| {
            let normal = unit(vector_area(&corners)).unwrap_or_default();
            [-step, step].map(|step| centre(&corners).lerp(&corners[0], 0.137) + normal * step)
        };
        self.mesh.triangles().step_by(self.mesh.triangle_count().div_ceil(32)).flat_map(beside).any(|spot| {
            self.interior.encloses(|found| {
                self.mesh.triangles().zip(0..).for_each(|(corners, id)| found(id, upward_crossing(&corners, &spot)));
            })
        })
    }
}

impl Parts<'_> {
    /// The triangles that are in no shell yet.
    fn loose(&self) -> Vec<u32> {
        let is_loose = |&id: &u32| self.shell_of[id as usize] == SHEET && is_proper(self.faces[id as usize]);
        (0..self.faces.len() as u32).filter(is_loose).collect()
    }

    /// Makes a shell of each piece that is closed as the file orients it, and has the least volume for its area.
    fn take_closed(&mut self, joins: impl Fn(&[u32]) -> bool, least_volume: impl Fn(f64) -> f64) {
        let ids = self.loose();
        let faces: Vec<[u32; 3]> = ids.iter().map(|&id| self.faces[id as usize]).collect();
        let edges = Edges::of(&faces);
        let (piece_of, mut areas) = (edges.pieces(joins), vec![0.0; faces.len()]);
        faces.iter().zip(&piece_of).for_each(|(&face, &piece)| areas[piece as usize] += area(self.vertices, face));
        let mut volumes = signed_volumes(self.vertices, &faces, &piece_of);
        edges.rims(&faces, &piece_of).iter().for_each(|&(piece, _)| volumes[piece as usize] = 0.0);
        for (&id, piece) in ids.iter().zip(piece_of) {
            if volumes[piece as usize].abs() > least_volume(areas[piece as usize]) {
                self.shell_of[id as usize] = ids[piece as usize];
            }
        }
    }

    /// Stitches, orients and caps the loose triangles. Gives the index of the first cap.
    fn repair(&mut self, diagonal: f64) -> usize {
        // Of triangles on the same three vertices, as in a mesh that is saved with both sides, one is enough.
        let (mut ids, mut seen) = (self.loose(), HashSet::new());
        ids.retain(|&id| {
            let mut corners = self.faces[id as usize];
            corners.sort_unstable();
            seen.insert(corners)
        });
        let mut faces: Vec<[u32; 3]> = ids.iter().map(|&id| self.faces[id as usize]).collect();
        faces.extend(seams::stitch(self.vertices, &faces, diagonal));
        let mut shell_of = orient::orient(self.vertices, &mut faces, ids.len());
        let (first_cap, mut joined) = (faces.len(), DisjointSets::new(faces.len()));
        for (shell, face) in holes::cap(self.vertices, &Edges::of(&faces).rims(&faces, &shell_of), &mut joined) {
            faces.push(face);
            shell_of.push(shell);
        }
        let (shell_of, mut spare): (Vec<usize>, _) =
            (shell_of.iter().map(|&shell| joined.root(shell) as usize).collect(), vec![0.0; first_cap]);
        for (index, (&face, &shell)) in faces.iter().zip(&shell_of).enumerate() {
            spare[shell] += area(self.vertices, face) * if index < ids.len() { MOST_ADDED } else { -1.0 };
        }
        let mut sealed = self.faces.len();
        for (index, (face, shell)) in faces.into_iter().zip(shell_of).enumerate() {
            let name = ids.get(shell).copied().filter(|_| spare[shell] > 0.0).unwrap_or(SHEET);
            if let Some(&id) = ids.get(index) {
                (self.faces[id as usize], self.shell_of[id as usize]) = (face, name);
            } else if name != SHEET {
                self.faces.push(face);
                self.shell_of.push(name);
                sealed += usize::from(index < first_cap);
            }
        }
        sealed
    }

    /// Names the shells from 0 on, and gives their signed volumes.
    fn number_shells(&mut self) -> Vec<f64> {
        let by_name = signed_volumes(self.vertices, &self.faces, &self.shell_of);
        let (mut numbers, mut volumes) = (vec![SHEET; self.faces.len()], Vec::new());
        for shell in self.shell_of.iter_mut().filter(|shell| **shell != SHEET) {
            if numbers[*shell as usize] == SHEET {
                numbers[*shell as usize] = volumes.len() as u32;
                volumes.push(by_name[*shell as usize]);
            }
            *shell = numbers[*shell as usize];
        }
        volumes
    }
}

/// For each piece, which is named by one of its triangles. Tetrahedra from a distant origin would cancel.
fn signed_volumes(vertices: &[Vec3], faces: &[[u32; 3]], piece_of: &[u32]) -> Vec<f64> {
    let mut volumes = vec![0.0; faces.len()];
    for (face, &piece) in faces.iter().zip(piece_of).filter(|(_, piece)| **piece != SHEET) {
        let [a, b, c] = face.map(|vertex| vertices[vertex as usize]);
        let origin = vertices[faces[piece as usize][0] as usize];
        volumes[piece as usize] += (a - origin).dot(&(b - a).cross(&(c - a))) / 6.0;
    }
    volumes
}
