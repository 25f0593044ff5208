//! A scene on its way out: as the files of an experiment, or as the arrays of a plug-in.

use std::io::Write;

use nearmiss_formats::write;
use nearmiss_geometry::{Animation, Mesh, Pose, Vec3};
use serde_json::{Value, json};

use crate::Unsupported;

/// The files of an experiment that is being written. Each method gives the keys that name what it
/// has added.
#[derive(Default)]
pub struct ExportedFiles {
    /// What each name starts with.
    pub prefix: String,
    /// Each name with its text.
    pub made: Vec<(String, String)>,
}

impl ExportedFiles {
    /// Adds any file.
    pub fn add(&mut self, name: &str, text: String) -> Value {
        json!({"file": self.made.push_mut((format!("{}{name}", self.prefix), text)).0})
    }

    /// Adds a mesh.
    pub fn mesh(&mut self, name: &str, mesh: &Mesh) -> Value {
        self.add(&format!("{name}.obj"), write::obj(mesh))
    }

    /// Adds a mesh for each frame.
    pub fn frames(&mut self, name: &str, animation: &Animation) -> Value {
        let file =
            |frame| self.mesh(&format!("{name}-{frame}"), &animation.frame(frame))["file"].take();
        json!({"frames": (0..animation.frames()).map(file).collect::<Value>()})
    }
}

/// Writes the arrays of the plug-in protocol. Every number goes as its own bytes, so none is
/// rounded.
///
/// A program that has stopped listening is found out by its next reply, which tells more than a
/// broken pipe.
pub struct Arrays<'a>(pub &'a mut dyn Write);

impl Arrays<'_> {
    /// The refusal of what the protocol cannot hold.
    pub fn lack(what: &str) -> Unsupported {
        Unsupported::because(format!("the plug-in protocol has no {what}"))
    }

    /// So many numbers.
    pub fn numbers(&mut self, name: &str, count: usize, numbers: impl Iterator<Item = f64>) {
        _ = writeln!(self.0, "array {name} {}", count * size_of::<f64>());
        numbers.for_each(|number| _ = self.0.write_all(&number.to_le_bytes()));
    }

    /// So many vectors.
    pub fn vectors(&mut self, name: &str, count: usize, vectors: impl Iterator<Item = Vec3>) {
        self.numbers(name, 3 * count, vectors.flat_map(<[f64; 3]>::from));
    }

    /// A mesh, with its frames if it deforms.
    pub fn mesh(&mut self, name: &str, mesh: &Mesh, animation: Option<&Animation>) {
        self.vectors(
            &format!("{name}.vertices"),
            mesh.vertices().len(),
            mesh.vertices().iter().copied(),
        );
        let indices = mesh.indices().as_flattened();
        _ = writeln!(self.0, "array {name}.triangles {}", size_of_val(indices));
        indices.iter().for_each(|index| _ = self.0.write_all(&index.to_le_bytes()));
        if let Some(animation) = animation {
            let frames = (0..animation.frames())
                .flat_map(|frame| animation.frame(frame).vertices().to_vec());
            self.vectors(
                &format!("{name}.frames"),
                animation.frames() * mesh.vertices().len(),
                frames,
            );
        }
    }

    /// Each as the rows of its rotation, and then its translation.
    pub fn poses<'a>(&mut self, poses: impl ExactSizeIterator<Item = &'a Pose>) {
        let rows = |pose: &Pose| [0, 1, 2].map(|row| pose.rotation().row(row).transpose());
        self.vectors(
            "poses",
            4 * poses.len(),
            poses.flat_map(|pose| rows(pose).into_iter().chain([*pose.translation()])),
        );
    }
}
