//! Shapes from files.

use std::io::ErrorKind;
use std::path::Path;

use nearmiss_formats::{FileKind, Linked, SceneError, parse_mesh, parse_vertices};

use crate::error::{Error, input};
use crate::kernels::on_live_pool;
use crate::{Convex, Mesh};

/// What `parse` makes of a file, and of those that it names.
pub(crate) fn read<T: Send>(
    path: &Path,
    kind: FileKind,
    parse: impl FnOnce(&Path, &[u8], &mut Linked) -> Result<T, SceneError> + Send,
) -> Result<T, Error> {
    let bytes = kind.read(path).map_err(|error| match error.kind() {
        ErrorKind::InvalidInput => input(format!("{}: {error}", path.display())),
        _ => Error::Io(path.into(), error),
    })?;
    on_live_pool(|| parse(path, &bytes, &mut |path| FileKind::Buffer.read(path))).map_err(input)
}

impl Mesh {
    /// Reads an OBJ, STL, PLY, OFF, COLLADA or glTF file. Vertices and triangles keep their order.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert_eq!(Mesh::load("examples/wedge.obj")?.triangles().len(), 8);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        read(path.as_ref(), FileKind::Mesh, parse_mesh).map(Self::of)
    }
}

impl Convex {
    /// The hull of such a file, which may hold points alone.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert_eq!(Convex::load("examples/wedge.obj")?.to_mesh()?.vertices().len(), 6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::hull(read(path.as_ref(), FileKind::Mesh, parse_vertices)?)
    }
}
