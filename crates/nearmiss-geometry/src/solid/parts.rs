//! Sorting triangles into shells: those that are closed as they come, and the rest after their
//! repair.

use std::collections::HashSet;

use super::box_tree::BoxTree;
use super::ray::{ray_bounds, upward_crossing};
use super::shells::SHEET;
use super::{holes, orient, seams, weld};
use crate::edges::{Edges, is_proper};
use crate::polygon::{centre, unit, vector_area};
use crate::volume::Aabb;
use crate::{DisjointSets, Vec3};

/// A piece has an inside if what closes it is at most this share of its own area. A box without a
/// lid needs a fifth, a bowl half, and a flat sheet as much again.
const MOST_ADDED: f64 = 2.0 / 3.0;

/// Pieces that close only together must enclose this much, over their area to the power 3/2. A ball
/// has 0.094. With less, they may be the two sides of every face.
const LEAST_JOINT_VOLUME: f64 = 1e-4;

/// A shell of which more than this share faced the other way has no facing of its own, and so is no
/// cavity.
const MOST_TURNED: f64 = 0.1;

/// Triangles over welded vertices, on their way into shells.
pub(super) struct Parts<'a> {
    pub(super) vertices: &'a [Vec3],
    pub(super) faces: Vec<[u32; 3]>,
    /// A shell is named by one of its triangles.
    pub(super) shell_of: Vec<u32>,
}

pub(super) fn area(vertices: &[Vec3], face: [u32; 3]) -> f64 {
    let [a, b, c] = face.map(|vertex| vertices[vertex as usize]);
    (b - a).cross(&(c - a)).norm() / 2.0
}

impl Parts<'_> {
    /// The triangles that are in no shell yet.
    fn loose(&self) -> Vec<u32> {
        let is_loose =
            |&id: &u32| self.shell_of[id as usize] == SHEET && is_proper(self.faces[id as usize]);
        (0..self.faces.len() as u32).filter(is_loose).collect()
    }

    /// Tells whether any vertices of the loose triangles were welded.
    pub(super) fn weld(&mut self, diagonal: f64) -> bool {
        let ids = self.loose();
        let mut faces: Vec<[u32; 3]> = ids.iter().map(|&id| self.faces[id as usize]).collect();
        let has_changed = !ids.is_empty() && weld::weld(self.vertices, &mut faces, diagonal);
        ids.iter().zip(faces).for_each(|(&id, face)| self.faces[id as usize] = face);
        has_changed
    }

    /// Makes shells of the pieces that are closed as the file orients them: first each by itself,
    /// and then those that share edges.
    pub(super) fn take_closed(&mut self, slack: f64) {
        self.take_pieces(|edge| edge.len() == 2, |area| slack * area);
        self.take_pieces(|_| true, |area| LEAST_JOINT_VOLUME * area * area.sqrt());
    }

    fn take_pieces(&mut self, joins: impl Fn(&[u32]) -> bool, least_volume: impl Fn(f64) -> f64) {
        let ids = self.loose();
        let faces: Vec<[u32; 3]> = ids.iter().map(|&id| self.faces[id as usize]).collect();
        let edges = Edges::of(&faces);
        let (piece_of, mut areas) = (edges.pieces(joins), vec![0.0; faces.len()]);
        faces
            .iter()
            .zip(&piece_of)
            .for_each(|(&face, &piece)| areas[piece as usize] += area(self.vertices, face));
        let mut volumes = signed_volumes(self.vertices, &faces, &piece_of);
        edges.rims(&faces, &piece_of).iter().for_each(|&(piece, _)| volumes[piece as usize] = 0.0);
        for (&id, piece) in ids.iter().zip(piece_of) {
            if volumes[piece as usize].abs() > least_volume(areas[piece as usize]) {
                self.shell_of[id as usize] = ids[piece as usize];
            }
        }
    }

    /// Stitches, orients and caps the loose triangles. Gives the index of the first cap.
    pub(super) fn repair(&mut self, diagonal: f64) -> usize {
        // Of triangles on the same three vertices, as in a mesh that is saved with both sides, one
        // is enough.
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
        for (shell, face) in
            holes::cap(self.vertices, &Edges::of(&faces).rims(&faces, &shell_of), &mut joined)
        {
            faces.push(face);
            shell_of.push(shell);
        }
        let shell_of: Vec<u32> = shell_of.iter().map(|&shell| joined.root(shell)).collect();
        let (mut turned, volumes) =
            (vec![0.0; first_cap], signed_volumes(self.vertices, &faces, &shell_of));
        for ((face, &id), &shell) in faces.iter().zip(&ids).zip(&shell_of) {
            turned[shell as usize] += area(self.vertices, *face)
                * (f64::from(*face != self.faces[id as usize]) - MOST_TURNED);
        }
        let is_inward_by_chance =
            |shell: u32| turned[shell as usize] > 0.0 && volumes[shell as usize] < 0.0;
        faces
            .iter_mut()
            .zip(&shell_of)
            .filter(|it| is_inward_by_chance(*it.1))
            .for_each(|(face, _)| face.swap(1, 2));
        let has_inside = self.with_an_inside(&faces, &shell_of, ids.len());
        let mut sealed = self.faces.len();
        for (index, (face, shell)) in faces.into_iter().zip(shell_of).enumerate() {
            let name = ids
                .get(shell as usize)
                .copied()
                .filter(|_| has_inside[shell as usize])
                .unwrap_or(SHEET);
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

    /// For each shell of which the first `own` faces are the file's. Of one that is too open by
    /// itself, only what lies outside the others counts. So a cover over a pocket closes that
    /// pocket.
    fn with_an_inside(&self, faces: &[[u32; 3]], shell_of: &[u32], own: usize) -> Vec<bool> {
        let judge = |counts: &dyn Fn(usize) -> bool| {
            let mut spare = vec![0.0; faces.len()];
            for index in (0..faces.len()).filter(|&index| counts(index)) {
                let weight = if index < own { MOST_ADDED } else { -1.0 };
                spare[shell_of[index] as usize] += area(self.vertices, faces[index]) * weight;
            }
            spare.into_iter().map(|spare| spare > 0.0).collect::<Vec<bool>>()
        };
        let (alone, corners) =
            (judge(&|_| true), |face: &[u32; 3]| face.map(|vertex| self.vertices[vertex as usize]));
        if shell_of.iter().all(|&shell| alone[shell as usize]) {
            return alone;
        }
        let earlier = self.faces.iter().zip(&self.shell_of).filter(|it| *it.1 != SHEET);
        let solids: Vec<_> = earlier
            .chain(faces.iter().zip(shell_of).filter(|it| alone[*it.1 as usize]))
            .map(|it| corners(it.0))
            .collect();
        let tree = BoxTree::over(solids.iter().map(Aabb::of));
        let is_outside = |spot: Vec3| {
            let mut winding = 0;
            tree.visit(&ray_bounds(&spot, 2), |id| {
                winding += upward_crossing(&solids[id as usize], &spot)
            });
            winding == 0
        };
        // A cap that lies on another shell is hidden too.
        let is_exposed = |index: usize| {
            let (middle, area) =
                (centre(&corners(&faces[index])), vector_area(&corners(&faces[index])));
            let step = unit(area).unwrap_or_default() * (area.norm().sqrt() / 16.0);
            is_outside(middle + step) && is_outside(middle - step)
        };
        judge(&|index| alone[shell_of[index] as usize] || is_exposed(index))
    }

    /// Names the shells from 0 on, and gives their signed volumes.
    pub(super) fn number_shells(&mut self) -> Vec<f64> {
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

/// For each piece, which is named by one of its triangles. Tetrahedra from a distant origin would
/// cancel.
fn signed_volumes(vertices: &[Vec3], faces: &[[u32; 3]], piece_of: &[u32]) -> Vec<f64> {
    let mut volumes = vec![0.0; faces.len()];
    for (face, &piece) in faces.iter().zip(piece_of).filter(|(_, piece)| **piece != SHEET) {
        let [a, b, c] = face.map(|vertex| vertices[vertex as usize]);
        let origin = vertices[faces[piece as usize][0] as usize];
        volumes[piece as usize] += (a - origin).dot(&(b - a).cross(&(c - a))) / 6.0;
    }
    volumes
}
