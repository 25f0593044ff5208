//! An animation from a mesh file for each frame.
//!
//! Frames are compared by their faces as written, not by their triangles: a polygon that bends from
//! convex to concave is cut another way, and is still the same face.

use std::path::{Path, PathBuf};

use nearmiss_geometry::{Animation, Mesh, MeshError, Vec3};

use super::builder::MeshBuilder;
use super::facet_order::in_order_of;
use super::{Format, Linked, parse};
use crate::SceneError;
use crate::storage::check_storage;

/// Reads the frames of an animation one file at a time. All get the triangles of the first.
#[derive(Debug)]
pub struct FrameReader {
    first: Mesh,
    as_written: MeshBuilder,
    later: Vec<Vec<Vec3>>,
    paths: Vec<PathBuf>,
}

impl FrameReader {
    /// Reads the first file, and checks that `frames` of its size can be kept.
    pub fn new(
        path: &Path,
        bytes: &[u8],
        frames: usize,
        linked: &mut Linked<'_>,
    ) -> Result<Self, SceneError> {
        let mut read = || {
            let as_written = parse(path, bytes, linked)?;
            check_storage(as_written.vertex_count(), frames, "a coarser mesh")?;
            Ok(Self {
                first: as_written.clone().finish()?,
                as_written,
                later: Vec::new(),
                paths: vec![path.to_owned()],
            })
        };
        read().map_err(|error: SceneError| error.in_file(path))
    }

    /// Reads the next file. It must have as many vertices as the first, and the same faces in the
    /// same order. Only the facets of an STL file may come in another order.
    pub fn add(
        &mut self,
        path: &Path,
        bytes: &[u8],
        linked: &mut Linked<'_>,
    ) -> Result<(), SceneError> {
        let frame = parse(path, bytes, linked)
            .and_then(|frame| self.check(frame))
            .map_err(|error| error.in_file(path))?;
        let is_loose = matches!(Format::of(path, bytes), Ok(Format::Stl))
            && frame.faces().all(|face| face.len() == 3);
        let mut vertices = frame.into_vertices();
        if is_loose {
            let before = self.later.last().map_or(self.first.vertices(), Vec::as_slice);
            vertices = in_order_of(before, vertices).map_err(|fault| {
                let cure = "STL numbers no vertex, so export the frames as PLY or OBJ";
                SceneError::new(format!("{fault}; {cure}")).in_file(path)
            })?;
        }
        self.later.push(vertices);
        self.paths.push(path.to_owned());
        Ok(())
    }

    /// The animation of the files so far.
    pub fn finish(self) -> Result<Animation, SceneError> {
        Animation::new(self.first, self.later)
            .map_err(|(frame, error)| SceneError::from(error).in_file(&self.paths[frame]))
    }

    fn check(&self, frame: MeshBuilder) -> Result<MeshBuilder, SceneError> {
        let (found, expected) = (frame.vertex_count(), self.as_written.vertex_count());
        if found != expected {
            return Err(MeshError::OtherVertexCount { found, expected }.into());
        }
        let (found, expected) = (frame.faces().len(), self.as_written.faces().len());
        let changed = frame
            .faces()
            .zip(self.as_written.faces())
            .position(|(face, first)| !is_same_loop(face, first));
        let fault = match changed {
            _ if found != expected => {
                format!("it has {found} faces, and the first frame {expected}")
            }
            Some(face) => {
                format!(
                    "face {face} (counting from 0) has other corners than in {}",
                    self.paths[0].display()
                )
            }
            None => return Ok(frame),
        };
        Err(SceneError::new(format!(
            "{fault}; export every frame from the same mesh, without cutting it anew"
        )))
    }
}

/// Whether two faces run through the same corners, wherever each starts.
fn is_same_loop(a: &[u32], b: &[u32]) -> bool {
    a.len() == b.len() && (0..a.len()).any(|start| a[start..].iter().chain(&a[..start]).eq(b))
}
