//! STL, as text or binary. Every facet has vertices of its own, and the stored normals are ignored.

use super::builder::MeshBuilder;
use crate::SceneError;
use crate::error::{Place, quoted};
use crate::text::{END_MARKS, Lines, Words, decode};

/// A title of 80 bytes, and the count of triangles.
const HEADER_BYTES: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;

pub(super) fn parse(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    // Many binary files start with "solid" too, so the first word decides nothing.
    match bytes.split_first_chunk::<HEADER_BYTES>() {
        Some((&[.., a, b, c, d], body)) => {
            let count = u32::from_le_bytes([a, b, c, d]) as usize;
            let fits = count.checked_mul(FACET_BYTES) == Some(body.len());
            if fits || !is_text(bytes) { parse_binary(count, body) } else { parse_text(bytes) }
        }
        None if is_text(bytes) => parse_text(bytes),
        None => Err(SceneError::at(
            Place::Byte(bytes.len()),
            "the file ends inside its header; export it again",
        )),
    }
}

/// The counts of vertices and faces, if `head` starts a binary file of this length.
pub(super) fn declared(head: &[u8], length: u64) -> Option<[usize; 2]> {
    let count = u32::from_le_bytes(*head.get(..HEADER_BYTES)?.last_chunk()?);
    let fits = HEADER_BYTES as u64 + u64::from(count) * FACET_BYTES as u64 <= length;
    (fits && !is_text(head)).then(|| [(count as usize).saturating_mul(3), count as usize])
}

/// The count and the spare bytes of a binary file all but always hold control characters.
fn is_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(512)];
    !decode(start)
        .trim_end_matches(END_MARKS)
        .chars()
        .any(|c| c.is_ascii_control() && !c.is_whitespace())
        && !start.ends_with(&[0; 4])
}

fn parse_binary(count: usize, body: &[u8]) -> Result<MeshBuilder, SceneError> {
    let facets = body.as_chunks::<FACET_BYTES>().0;
    let is_padding =
        |extra: &[[u8; FACET_BYTES]]| extra.as_flattened().iter().all(|&byte| byte == 0);
    if !facets.get(count..).is_some_and(is_padding) {
        let held = facets.len();
        let message = format!(
            "the header declares {count} triangles, but the file holds {held}; export it again"
        );
        return Err(SceneError::at(Place::Byte(HEADER_BYTES - 4), message));
    }
    let mut mesh = MeshBuilder::default();
    for (index, facet) in facets[..count].iter().enumerate() {
        let at = |message| {
            let place = Place::Byte(HEADER_BYTES + index * FACET_BYTES);
            SceneError::at(place, format!("triangle {index} (counting from 0): {message}"))
        };
        let first = mesh.vertex_count() as u32;
        for corner in facet[12..48].as_chunks::<4>().0.as_chunks::<3>().0 {
            mesh.add_vertex(corner.map(|bits| f32::from_le_bytes(bits).into())).map_err(at)?;
        }
        mesh.add_face(&[first, first + 1, first + 2]).map_err(at)?;
    }
    Ok(mesh)
}

fn parse_text(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    let text = decode(bytes);
    let mut reader = TextReader {
        words: Words::new(Lines::new(&text)),
        mesh: MeshBuilder::default(),
        corners: vec![],
    };
    reader.solids().map_err(|message| SceneError::on_line(reader.words.line(), message))?;
    Ok(reader.mesh)
}

struct TextReader<'a> {
    words: Words<'a>,
    mesh: MeshBuilder,
    corners: Vec<u32>,
}

impl TextReader<'_> {
    fn solids(&mut self) -> Result<(), String> {
        while self.words.clone().next().is_some() {
            self.expect(&["solid"])?;
            self.skip_name();
            while self.expect(&["facet", "endsolid"])? == "facet" {
                self.facet()?;
            }
            self.skip_name();
        }
        Ok(())
    }

    fn facet(&mut self) -> Result<(), String> {
        if self.expect(&["normal", "outerloop"])? == "normal" {
            // Exporters write anything for the normal of a zero-area facet, such as `-1.#IND`.
            self.words.nth(2);
            self.expect(&["outerloop"])?;
        }
        self.corners.clear();
        while self.expect(&["vertex", "endloop"])? == "vertex" {
            self.corners.push(self.mesh.vertex_count() as u32);
            self.mesh.parse_vertex(&mut self.words)?;
        }
        self.mesh.add_face(&self.corners)?;
        self.expect(&["endfacet"]).map(drop)
    }

    /// A name runs to the end of its line, unless the file has lost its line breaks.
    fn skip_name(&mut self) {
        loop {
            let mut ahead = self.words.clone();
            let mut next =
                std::iter::from_fn(|| ahead.next_on_line()).take(3).collect::<Vec<_>>().into_iter();
            if spells(&mut next.clone(), "endsolid")
                || spells(&mut next, "facet")
                    && (spells(&mut next.clone(), "normal") || spells(&mut next, "outerloop"))
                || self.words.next_on_line().is_none()
            {
                return;
            }
        }
    }

    fn expect(&mut self, keywords: &[&'static str]) -> Result<&'static str, String> {
        for keyword in keywords {
            let mut ahead = self.words.clone();
            if spells(&mut ahead, keyword) {
                self.words = ahead;
                return Ok(keyword);
            }
        }
        let wanted = keywords.join("` or `").replace("outerloop", "outer loop");
        Err(match self.words.next() {
            Some(word) => {
                format!("expected `{wanted}`, not {}; correct it, or export it again", quoted(word))
            }
            None => format!("the file ends where `{wanted}` should follow; export it again"),
        })
    }
}

/// Takes the words that spell a keyword. Exporters split one, as in `end loop`, and join a solid's
/// name to one.
fn spells<'a>(words: &mut impl Iterator<Item = &'a str>, keyword: &str) -> bool {
    let mut rest = keyword.as_bytes();
    for word in words.map(str::as_bytes) {
        let common = word.len().min(rest.len());
        if !word[..common].eq_ignore_ascii_case(&rest[..common]) {
            return false;
        }
        rest = &rest[common..];
        if rest.is_empty() {
            return word.len() == common || keyword.ends_with("solid");
        }
    }
    false
}
