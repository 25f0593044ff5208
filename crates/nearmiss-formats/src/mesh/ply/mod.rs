//! Stanford PLY: the elements `vertex`, `face` and `tristrips`. All others are read and dropped.

mod body;
mod header;

use self::body::{Binary, Body};
use self::header::{Element, Encoding, Header};
use super::builder::{MeshBuilder, vertex_index};
use crate::SceneError;
use crate::error::quoted;
use crate::text::{Lines, Words, decode};

pub(super) fn parse(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    // The header is read as bytes, since a binary body may follow. A file in UTF-16 has none.
    let narrowed = matches!(bytes, [0xFE | 0xFF, ..]).then(|| decode(bytes));
    let file = narrowed.as_ref().map_or(bytes, |text| text.as_bytes());
    let header = Header::parse(file)?;
    match header.encoding {
        Encoding::Text => {
            read(&header, Words::new(Lines::after(header.lines, &decode(&file[header.bytes..]))))
        }
        encoding => read(&header, Binary { file, offset: header.bytes, encoding }),
    }
}

/// The counts of vertices and faces in the header that `head` starts with.
pub(super) fn declared(head: &[u8]) -> Option<[usize; 2]> {
    let header = Header::parse(head).ok()?;
    Some(["vertex", "face"].map(|name| header.count(name)))
}

/// What an element adds to the mesh, and from which of its properties.
#[derive(Clone, Copy)]
enum Role {
    Vertex { axes: [usize; 3] },
    Face { list: usize },
    Strips { list: usize },
    Nothing,
}

impl Role {
    fn of(element: &Element) -> Result<Self, SceneError> {
        let find = |names: &[&str], is_list: bool| {
            let position = element
                .properties
                .iter()
                .position(|p| names.contains(&&*p.name) && p.length.is_some() == is_list);
            position.ok_or_else(|| {
                let message = format!(
                    "the element `{}` has no property `{}`; export it with one",
                    element.name, names[0]
                );
                SceneError::on_line(element.line, message)
            })
        };
        let list = || find(&["vertex_indices", "vertex_index"], true);
        Ok(match &*element.name {
            _ if element.count == 0 => Self::Nothing,
            "vertex" => Self::Vertex {
                axes: [find(&["x"], false)?, find(&["y"], false)?, find(&["z"], false)?],
            },
            "face" => Self::Face { list: list()? },
            "tristrips" => Self::Strips { list: list()? },
            _ => Self::Nothing,
        })
    }
}

fn read(header: &Header, body: impl Body) -> Result<MeshBuilder, SceneError> {
    let vertex_count = header.count("vertex");
    let mut reader =
        Reader { body, vertex_count, mesh: MeshBuilder::default(), corners: Vec::new() };
    for element in &header.elements {
        let role = Role::of(element)?;
        // An element without properties takes no bytes, so the end of the file would never stop a
        // false count.
        let count = if element.properties.is_empty() { 0 } else { element.count };
        for index in 0..count {
            reader.element(element, role).map_err(|message| {
                let message = format!(
                    "{} {index} of {count} (counting from 0): {message}",
                    quoted(&element.name)
                );
                SceneError::at(reader.body.place(), message)
            })?;
        }
    }
    if reader.body.has_more() {
        let message = "there is more data than the header declares; correct its counts, or export \
            the file again";
        return Err(SceneError::at(reader.body.place(), message));
    }
    Ok(reader.mesh)
}

struct Reader<B> {
    body: B,
    /// As declared, since faces may come first. If it is false, the body runs out.
    vertex_count: usize,
    mesh: MeshBuilder,
    corners: Vec<u32>,
}

impl<B: Body> Reader<B> {
    fn element(&mut self, element: &Element, role: Role) -> Result<(), String> {
        let mut point = [0.0; 3];
        self.corners.clear();
        for (position, property) in element.properties.iter().enumerate() {
            let length = property.length.map_or(Ok(1.0), |scalar| self.body.value(scalar))?;
            if length as usize as f64 != length {
                return Err(format!(
                    "a list cannot have {length} entries; correct it, or the header's counts"
                ));
            }
            for _ in 0..length as usize {
                let value = self.body.value(property.scalar)?;
                match role {
                    Role::Vertex { axes } => {
                        if let Some(axis) = axes.iter().position(|&axis| axis == position) {
                            point[axis] = value;
                        }
                    }
                    Role::Face { list } if list == position => {
                        self.corners.push(vertex_index(value, self.vertex_count)?)
                    }
                    Role::Strips { list } if list == position => self.extend_strip(value)?,
                    _ => {}
                }
            }
        }
        self.body.end_element()?;
        match role {
            Role::Vertex { .. } => self.mesh.add_vertex(point),
            Role::Face { .. } => self.mesh.add_face_or_line(&self.corners),
            _ => Ok(()),
        }
    }

    /// Every three indices in a row are a triangle, every second one reversed. A −1 starts a new
    /// strip.
    fn extend_strip(&mut self, index: f64) -> Result<(), String> {
        if index == -1.0 || index == f64::from(u32::MAX) {
            self.corners.clear();
            return Ok(());
        }
        self.corners.push(vertex_index(index, self.vertex_count)?);
        match self.corners[..] {
            [.., a, b, c] if self.corners.len() % 2 == 1 => self.mesh.add_face(&[a, b, c]),
            [.., a, b, c] => self.mesh.add_face(&[b, a, c]),
            _ => Ok(()),
        }
    }
}
