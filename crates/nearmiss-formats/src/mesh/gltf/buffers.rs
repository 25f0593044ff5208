//! The bytes behind a glTF file: in its GLB chunk, in data URIs, or in files beside it.
//!
//! A buffer is fetched when first used, so one that holds only images or animations may be missing.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::Document;
use super::item;
use crate::error::quoted;
use crate::mesh::Linked;

pub(super) struct Buffers<'a, 'r> {
    document: &'a Document,
    chunk: Option<&'a [u8]>,
    folder: &'a Path,
    linked: RefCell<&'a mut Linked<'r>>,
    fetched: Vec<OnceCell<Rc<Vec<u8>>>>,
    files: RefCell<HashMap<PathBuf, Rc<Vec<u8>>>>,
}

impl<'a, 'r> Buffers<'a, 'r> {
    pub(super) fn new(
        document: &'a Document,
        chunk: Option<&'a [u8]>,
        path: &'a Path,
        linked: &'a mut Linked<'r>,
    ) -> Self {
        let (folder, fetched) =
            (path.parent().unwrap_or(Path::new("")), vec![OnceCell::new(); document.buffers.len()]);
        Self { document, chunk, folder, linked: linked.into(), fetched, files: RefCell::default() }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, "bufferViews", index)?;
        let buffer = self.buffer(view.buffer.value())?;
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            let length = buffer.len();
            return Err(format!(
                "`bufferViews[{index}]` ends at byte {end} of {length}; export the file again"
            ));
        }
        // Some exporters write a stride of 0 for none.
        Ok((
            &buffer[start as usize..end as usize],
            view.byte_stride.map(|stride| stride.0).filter(|&step| step > 0),
        ))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], String> {
        let buffer = item(&self.document.buffers, "buffers", index)?;
        let at = |fault: String| format!("`buffers[{index}]` {fault}");
        let bytes: &[u8] = match (&buffer.uri, self.fetched[index].get()) {
            (_, Some(bytes)) => bytes,
            (Some(uri), None) => {
                let bytes = self.fetch(uri).map_err(at)?;
                self.fetched[index].get_or_init(|| bytes)
            }
            (None, None) => (self.chunk.filter(|_| index == 0)).ok_or_else(|| {
                at("has no `uri` and no GLB chunk; export the file again, without compression"
                    .into())
            })?,
        };
        let (declared, held) = (buffer.byte_length.0, bytes.len());
        if declared > held as u64 {
            return Err(at(format!(
                "declares {declared} bytes, but holds {held}; copy or export it again"
            )));
        }
        Ok(bytes)
    }

    fn fetch(&self, uri: &str) -> Result<Rc<Vec<u8>>, String> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return embedded(uri).map(Rc::new);
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.starts_with('/') || name.split('/').next().is_some_and(|first| first.contains(':'))
        {
            return Err(format!(
                "is at {}, and only relative paths are followed; put it beside this file, or \
                 export a GLB",
                quoted(uri)
            ));
        }
        let path = self.folder.join(name);
        if let Some(bytes) = self.files.borrow().get(&path) {
            return Ok(bytes.clone());
        }
        let bytes = Rc::new((self.linked.borrow_mut())(&path).map_err(|error| {
            let cure = if error.kind() == io::ErrorKind::NotFound {
                "; copy it along with this file"
            } else {
                ""
            };
            format!("is in {}: {error}{cure}", path.display())
        })?);
        self.files.borrow_mut().insert(path, bytes.clone());
        Ok(bytes)
    }
}

fn embedded(uri: &str) -> Result<Vec<u8>, String> {
    match uri.split_once(',') {
        Some((kind, data)) if kind.ends_with(";base64") => (STANDARD_NO_PAD
            .decode(data.trim_end_matches('=')))
        .map_err(|error| format!("has damaged base64 ({error}); export the file again")),
        Some((_, data)) => Ok(percent_decode_str(data).collect()),
        None => Err("has a data URI without data; export the file again".into()),
    }
}
