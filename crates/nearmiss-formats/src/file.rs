//! Files to bytes. What is too large, or would never end, is refused before it is read.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::mesh::check_head;

/// Enough for the header of any mesh.
const HEAD_BYTES: u64 = 64 << 10;

/// What a file should hold, which sets how large it may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A mesh, of at most 4 GiB.
    Mesh,
    /// A buffer that a glTF file names, of at most 4 GiB.
    Buffer,
    /// A table, of at most 2 GiB.
    Table,
    /// A URDF, an SRDF or a planning scene, of at most 64 MiB.
    Description,
    /// An experiment or a part of one, of at most 4 MiB.
    Experiment,
}

impl FileKind {
    fn check(self, length: u64) -> io::Result<()> {
        let (most, limit, cure) = match self {
            Self::Mesh | Self::Buffer => {
                (4 << 30, "a mesh may have 4 GiB", "simplify it, or export it as binary PLY")
            }
            Self::Table => (2 << 30, "a table may have 2 GiB", "split it, or remove columns"),
            Self::Description => (
                64 << 20,
                "a robot or a planning scene may have 64 MiB",
                "keep its meshes in files of their own",
            ),
            Self::Experiment => (
                4 << 20,
                "an experiment file may have 4 MiB",
                "is this a mesh? Name meshes under `scenes`",
            ),
        };
        if length <= most {
            Ok(())
        } else {
            Err(refusal(format!("{limit}, and this has more; {cure}")))
        }
    }

    /// Reads a stream to its end, or to the limit for this kind.
    pub fn read_from(self, mut stream: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_on(&mut stream, &mut bytes).map(|()| bytes)
    }

    fn read_on(self, stream: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<()> {
        while stream.take(1 << 20).read_to_end(bytes)? > 0 {
            self.check(bytes.len() as u64)?;
        }
        Ok(())
    }

    /// Reads a regular file.
    ///
    /// The error does not repeat the path. Its kind is `InvalidInput` if the file was refused here,
    /// and then it has a cure.
    pub fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a named pipe waits for a writer, so the type is asked first.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(refusal("this is a folder; name a file in it"));
        }
        if !metadata.is_file() {
            return Err(refusal(
                "this is a pipe, a socket or a device; save its content as a regular file",
            ));
        }
        self.check(metadata.len())?;
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
        if self == Self::Mesh && metadata.len() > HEAD_BYTES {
            check_head(path, &bytes, metadata.len()).map_err(refusal)?;
        }
        bytes.try_reserve_exact((metadata.len() as usize).saturating_sub(bytes.len()))?;
        self.read_on(&mut file, &mut bytes).map(|()| bytes)
    }
}

fn refusal(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}
