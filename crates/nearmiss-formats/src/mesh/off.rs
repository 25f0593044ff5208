//! Geomview's Object File Format: counts, then a line a vertex, then a line a face.
//!
//! Normals, colours and texture coordinates follow on the same line, and are skipped.

use super::builder::{MeshBuilder, number, vertex_index};
use crate::SceneError;
use crate::error::quoted;
use crate::text::{Lines, decode, uncommented};

/// The counts of vertices and faces in the header that `head` starts with.
pub(super) fn declared(head: &[u8]) -> Option<[usize; 2]> {
    read_header(&mut statements(&decode(head))).ok().map(|(_, counts)| counts)
}

fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    Lines::new(text)
        .map(|(line, text)| (line, uncommented(text)))
        .filter(|(_, text)| !text.is_empty())
}

/// The line of the counts, and the counts.
fn read_header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(usize, [usize; 2]), SceneError> {
    let no_counts =
        || SceneError::new("the counts of vertices and faces are missing; export the file again");
    let (mut header, first) = lines.next().ok_or_else(no_counts)?;
    let mut counts =
        after_keyword(first).map_err(|message| SceneError::on_line(header, message))?;
    if counts.is_empty() {
        (header, counts) = lines.next().ok_or_else(no_counts)?;
    }
    let mut values = counts.split_whitespace().map(str::parse::<usize>);
    let (Some(Ok(vertices)), Some(Ok(faces))) = (values.next(), values.next()) else {
        let message = format!(
            "{} is not the counts of vertices and faces; correct the header",
            quoted(counts)
        );
        return Err(SceneError::on_line(header, message));
    };
    Ok((header, [vertices, faces]))
}

pub(super) fn parse(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    let text = decode(bytes);
    let mut lines = statements(&text);
    let (header, [vertices, faces]) = read_header(&mut lines)?;
    let claim = format!("the header declares {vertices} vertices and {faces} faces");
    let mut mesh = MeshBuilder::default();
    let mut corners = Vec::new();
    for read in 0..vertices.saturating_add(faces) {
        let (line, text) = lines.next().ok_or_else(|| {
            let message = format!(
                "{claim}, but only {read} lines follow; correct the counts, or export the \
                    file again"
            );
            SceneError::on_line(header, message)
        })?;
        let mut values = text.split_whitespace();
        let added = if read < vertices {
            mesh.parse_vertex(&mut values)
        } else {
            read_corners(values, vertices, &mut corners)
                .and_then(|()| mesh.add_face_or_line(&corners))
        };
        added.map_err(|message| SceneError::on_line(line, message))?;
    }
    match lines.next() {
        Some((line, _)) => {
            Err(SceneError::on_line(line, format!("{claim}, but more follows; correct the counts")))
        }
        None => Ok(mesh),
    }
}

/// What follows the optional keyword `[ST][C][N]OFF`. Some exporters put no space before the
/// counts.
fn after_keyword(line: &str) -> Result<&str, String> {
    let Some(start) = line.to_ascii_uppercase().find("OFF") else { return Ok(line) };
    let rest = line[start + 3..].trim_start();
    if !line[..start].chars().all(|c| "STCNstc".contains(c)) {
        Err(format!(
            "{} is not supported; export a three-dimensional OFF file",
            quoted(&line[..start + 3])
        ))
    } else if rest.eq_ignore_ascii_case("BINARY") {
        Err("binary OFF is not supported; export it as text, or as PLY".to_owned())
    } else {
        Ok(rest)
    }
}

fn read_corners<'a>(
    mut values: impl Iterator<Item = &'a str>,
    vertex_count: usize,
    corners: &mut Vec<u32>,
) -> Result<(), String> {
    let first = values.next().unwrap_or_default();
    let count: usize = first.parse().map_err(|_| {
        format!(
            "a face starts with its number of corners, not {}; correct it, or the header's counts",
            quoted(first)
        )
    })?;
    corners.clear();
    for value in values.take(count) {
        corners.push(vertex_index(number(value)?, vertex_count)?);
    }
    if corners.len() < count {
        return Err(format!(
            "a face declares {count} corners, but lists {}; complete it",
            corners.len()
        ));
    }
    Ok(())
}
