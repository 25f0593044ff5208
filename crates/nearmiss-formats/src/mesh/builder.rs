//! What every reader does with its vertices and faces: checks them, and makes a mesh of them.
//!
//! Faults are plain messages here. The reader knows the place, and adds it.

use nearmiss_geometry::{LARGEST_COORDINATE, Mesh, Vec3};

use super::polygon::Triangulator;
use crate::SceneError;
use crate::error::quoted;

/// Ear clipping is worse than linear in the corners of a face, so only a limit keeps reading
/// linear.
const MOST_CORNERS: usize = 10_000;

/// As many as the finest generated shape has.
const MOST_TRIANGLES: usize = 50_000_000;

/// In STL, every triangle has three of its own.
const MOST_VERTICES: usize = 3 * MOST_TRIANGLES;

/// Faces wait until the end to be triangulated, because they may precede their vertices.
#[derive(Debug, Clone, Default)]
pub(super) struct MeshBuilder {
    vertices: Vec<Vec3>,
    corners: Vec<u32>,
    face_sizes: Vec<u16>,
}

impl MeshBuilder {
    pub(super) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.corners.len() - 2 * self.face_sizes.len()
    }

    pub(super) fn add_vertex(&mut self, point: [f64; 3]) -> Result<(), String> {
        if let Some(x) = point.iter().find(|x| x.is_nan() || x.abs() > LARGEST_COORDINATE) {
            return Err(format!(
                "a coordinate is {x:e}, but must be finite and at most {LARGEST_COORDINATE:e}; \
                 repair the vertex"
            ));
        }
        check_counts(self.vertices.len() + 1, 0)?;
        self.vertices.push(point.into());
        Ok(())
    }

    /// Adds the vertex that the next three words give.
    pub(super) fn parse_vertex<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        let mut coordinate =
            || number(words.next().ok_or("a vertex needs three coordinates; complete it")?);
        self.add_vertex([coordinate()?, coordinate()?, coordinate()?])
    }

    /// The reader must check, before [`finish`](Self::finish), that every corner names a vertex.
    pub(super) fn add_face(&mut self, corners: &[u32]) -> Result<(), String> {
        match corners.len() {
            count @ ..3 => Err(format!(
                "a face needs at least three corners, not {count}; complete or remove it"
            )),
            count @ ..=MOST_CORNERS => {
                self.corners.extend_from_slice(corners);
                self.face_sizes.push(count as u16);
                check_counts(0, self.triangle_count())
            }
            count => Err(format!(
                "a face has {count} corners, above the limit of {MOST_CORNERS}; export triangles"
            )),
        }
    }

    /// For formats that store points and lines as faces of one and two corners. Those are no part
    /// of a surface.
    pub(super) fn add_face_or_line(&mut self, corners: &[u32]) -> Result<(), String> {
        if matches!(corners.len(), 1 | 2) { Ok(()) } else { self.add_face(corners) }
    }

    /// Adds another's faces, with its vertices moved.
    pub(super) fn append(
        &mut self,
        other: &Self,
        place: impl Fn(&Vec3) -> [f64; 3],
        is_mirrored: bool,
    ) -> Result<(), String> {
        let first = self.vertices.len() as u32;
        other.vertices.iter().try_for_each(|vertex| self.add_vertex(place(vertex)))?;
        for face in other.faces() {
            let mut corners: Vec<u32> = face.iter().map(|corner| first + corner).collect();
            if is_mirrored {
                corners[1..].reverse();
            }
            self.add_face(&corners)?;
        }
        Ok(())
    }

    /// The corners of each face, as the file gives them.
    pub(super) fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        let mut rest = self.corners.as_slice();
        self.face_sizes.iter().map(move |&size| {
            let face;
            (face, rest) = rest.split_at(size.into());
            face
        })
    }

    pub(super) fn into_vertices(mut self) -> Vec<Vec3> {
        self.vertices.shrink_to_fit();
        self.vertices
    }

    pub(super) fn finish(self) -> Result<Mesh, SceneError> {
        let mut triangles = Vec::with_capacity(self.triangle_count());
        let mut triangulator = Triangulator::default();
        self.faces()
            .for_each(|face| triangulator.triangulate(&self.vertices, face, &mut triangles));
        Ok(Mesh::new(self.into_vertices(), triangles)?)
    }
}

pub(super) fn check_counts(vertices: usize, triangles: usize) -> Result<(), String> {
    let (most, noun) = match (vertices, triangles) {
        (..=MOST_VERTICES, ..=MOST_TRIANGLES) => return Ok(()),
        (_, ..=MOST_TRIANGLES) => (MOST_VERTICES, "vertices"),
        _ => (MOST_TRIANGLES, "triangles"),
    };
    Err(format!("the mesh is above the limit of {most} {noun}; simplify it"))
}

pub(super) fn number(word: &str) -> Result<f64, String> {
    word.parse().map_err(|_| {
        let cure = if word.contains(',') {
            "use decimal points, and spaces between numbers"
        } else {
            "correct it"
        };
        format!("{} is not a number; {cure}", quoted(word))
    })
}

/// Checks an index that counts from 0.
pub(super) fn vertex_index(index: f64, vertex_count: usize) -> Result<u32, String> {
    if (0.0..vertex_count as f64).contains(&index) && f64::from(index as u32) == index {
        Ok(index as u32)
    } else {
        Err(format!(
            "there is no vertex {index} among the {vertex_count}, which count from 0; correct the \
             index"
        ))
    }
}
