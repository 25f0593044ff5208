//! Wavefront OBJ. Only `v` and `f` shape the surface; all objects and groups make one mesh.

use super::builder::{MeshBuilder, number};
use crate::SceneError;
use crate::error::quoted;
use crate::text::{Lines, decode, uncommented};

pub(super) fn parse(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    let text = decode(bytes);
    let mut lines = Lines::new(&text).map(|(line, text)| (line, uncommented(text)));
    let mut reader = Reader::default();
    let mut joined = String::new();
    let mut continues_skipped = false;
    while let Some((line, mut statement)) = lines.next() {
        let at = |message| SceneError::on_line(line, message);
        let keyword =
            statement.split(|c: char| c.is_whitespace() || c == '\\').next().unwrap_or_default();
        if !matches!(keyword, "v" | "V" | "f" | "F" | "fo") {
            // FCL's meshes open with a line of counts, which say nothing that the rest does not.
            let is_counts =
                line == 1 && statement.split_whitespace().all(|word| word.parse::<u32>().is_ok());
            if !continues_skipped && !is_counts {
                check_skippable(keyword).map_err(at)?;
            }
            // A name may end in a backslash too, so such a line never swallows a vertex or a face.
            continues_skipped = statement.ends_with('\\');
            continue;
        }
        continues_skipped = false;
        if statement.ends_with('\\') {
            joined.clear();
            while let Some(start) = statement.strip_suffix('\\') {
                joined.extend([start, " "]);
                let cut_short =
                    || at("the file ends inside a continued line; export it again".to_owned());
                statement = lines.next().ok_or_else(cut_short)?.1;
            }
            joined.push_str(statement);
            statement = &joined;
        }
        let values = statement.split_whitespace().skip(1);
        if matches!(keyword, "v" | "V") {
            reader.vertex(values)
        } else {
            reader.face(line, values)
        }
        .map_err(at)?;
    }
    reader.finish()
}

/// Exporters invent statements, so any word passes unless skipping it would lose part of the
/// surface.
fn check_skippable(keyword: &str) -> Result<(), String> {
    match keyword {
        "surf" => {
            Err("free-form surfaces are not supported; export the model as polygons".to_owned())
        }
        "call" => Err("`call` is not supported; export the model as a single file".to_owned()),
        _ if keyword == "curv2"
            || keyword.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') =>
        {
            Ok(())
        }
        _ => Err(format!(
            "{} is not an OBJ statement; correct the line, or the file's extension",
            quoted(keyword)
        )),
    }
}

#[derive(Default)]
struct Reader {
    mesh: MeshBuilder,
    corners: Vec<u32>,
    /// The greatest index so far, and its line. It is checked last, as a face may precede its
    /// vertices.
    greatest: Option<(u32, usize)>,
}

impl Reader {
    fn vertex<'a>(&mut self, mut values: impl Iterator<Item = &'a str>) -> Result<(), String> {
        self.mesh.parse_vertex(&mut values)?;
        // A weight or a colour may follow. Anything else means that two lines have run together.
        values.try_for_each(|value| number(value).map(drop))
    }

    fn face<'a>(
        &mut self,
        line: usize,
        values: impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
        self.corners.clear();
        for value in values {
            let count = self.mesh.vertex_count();
            let index = match value.split('/').next().unwrap_or(value).parse::<i32>() {
                Ok(index @ 1..) => index.unsigned_abs() - 1,
                Ok(0) => {
                    return Err("there is no vertex 0, as OBJ counts from 1; add 1 to every index"
                        .to_owned());
                }
                Ok(back) => (count as u32).checked_add_signed(back).ok_or_else(|| {
                    format!(
                        "the index {back} reaches back past the {count} vertices so far; correct it"
                    )
                })?,
                Err(_) => {
                    return Err(format!("{} is not a vertex index; correct it", quoted(value)));
                }
            };
            if self.greatest.is_none_or(|(greatest, _)| index > greatest) {
                self.greatest = Some((index, line));
            }
            self.corners.push(index);
        }
        self.mesh.add_face(&self.corners)
    }

    fn finish(self) -> Result<MeshBuilder, SceneError> {
        let count = self.mesh.vertex_count();
        match self.greatest {
            Some((index, line)) if index as usize >= count => Err(SceneError::on_line(
                line,
                format!(
                    "there is no vertex {} among the {count}, which count from 1; correct the \
                     index",
                    index + 1
                ),
            )),
            _ => Ok(self.mesh),
        }
    }
}
