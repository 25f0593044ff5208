//! The header of a PLY file, which declares the layout of its body.

use crate::SceneError;
use crate::error::quoted;
use crate::text::{END_MARKS, decode};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Float,
    Double,
}

pub(super) struct Property {
    pub(super) name: String,
    /// The type of the length, if this is a list.
    pub(super) length: Option<Scalar>,
    pub(super) scalar: Scalar,
}

pub(super) struct Element {
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
    pub(super) line: usize,
}

pub(super) struct Header {
    pub(super) encoding: Encoding,
    pub(super) elements: Vec<Element>,
    pub(super) lines: usize,
    pub(super) bytes: usize,
}

impl Header {
    /// How many elements of this name are declared.
    pub(super) fn count(&self, name: &str) -> usize {
        let named = self.elements.iter().filter(|element| element.name == name);
        named.map(|element| element.count).fold(0, usize::saturating_add)
    }

    pub(super) fn parse(file: &[u8]) -> Result<Self, SceneError> {
        let (mut rest, mut line) = (file, 0);
        let (mut started, mut lone_cr, mut encoding, mut elements) =
            (false, false, None, Vec::new());
        while !rest.is_empty() {
            let end =
                rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
            let text = decode(&rest[..end]).trim_end_matches(END_MARKS).to_ascii_lowercase();
            let words: Vec<&str> = text.split_whitespace().take(6).collect();
            // Where lines end in a lone CR, an LF after the header is the first byte of the body.
            let crlf = rest[end..].starts_with(b"\r\n") && !(lone_cr && words == ["end_header"]);
            lone_cr = !crlf && rest[end..].starts_with(b"\r");
            rest = rest.get(end + 1 + usize::from(crlf)..).unwrap_or_default();
            line += 1;
            let at = |message| SceneError::on_line(line, message);
            match words[..] {
                [] => {}
                ["ply"] => started = true,
                _ if !started => {
                    return Err(at(
                        "a PLY file starts with `ply`; correct the extension".to_owned()
                    ));
                }
                ["comment" | "obj_info", ..] => {}
                ["format", name, ..] => encoding = Some(Encoding::named(name).map_err(at)?),
                ["end_header"] => {
                    let no_format = || {
                        at("the header has no format; add a line such as `format ascii 1.0`"
                            .to_owned())
                    };
                    let encoding = encoding.ok_or_else(no_format)?;
                    return Ok(Self {
                        encoding,
                        elements,
                        lines: line,
                        bytes: file.len() - rest.len(),
                    });
                }
                _ => declare(&words, line, &mut elements).map_err(at)?,
            }
        }
        Err(SceneError::on_line(line, "the file ends before `end_header`; export it again"))
    }
}

fn declare(words: &[&str], line: usize, elements: &mut Vec<Element>) -> Result<(), String> {
    let (length, scalar, name) = match *words {
        ["element", name, count] => {
            let count = count
                .parse()
                .map_err(|_| format!("{} is not a count; correct it", quoted(count)))?;
            elements.push(Element { name: name.to_owned(), count, properties: Vec::new(), line });
            return Ok(());
        }
        ["property", "list", length, scalar, name] => (Some(Scalar::named(length)?), scalar, name),
        ["property", scalar, name] => (None, scalar, name),
        _ => {
            return Err(format!(
                "{} is not a header line; correct it, or make it a comment",
                quoted(&words.join(" "))
            ));
        }
    };
    let element = elements
        .last_mut()
        .ok_or("a property comes before any element; move it below its element")?;
    element.properties.push(Property {
        name: name.to_owned(),
        length,
        scalar: Scalar::named(scalar)?,
    });
    Ok(())
}

impl Encoding {
    fn named(name: &str) -> Result<Self, String> {
        match name {
            "ascii" => Ok(Self::Text),
            "binary_little_endian" => Ok(Self::LittleEndian),
            "binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(format!(
                "{} is no format; use ascii, binary_little_endian or binary_big_endian",
                quoted(name)
            )),
        }
    }
}

impl Scalar {
    fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "char" | "int8" => Self::Signed { bytes: 1 },
            "short" | "int16" => Self::Signed { bytes: 2 },
            "int" | "int32" => Self::Signed { bytes: 4 },
            "int64" => Self::Signed { bytes: 8 },
            "uchar" | "uint8" => Self::Unsigned { bytes: 1 },
            "ushort" | "uint16" => Self::Unsigned { bytes: 2 },
            "uint" | "uint32" => Self::Unsigned { bytes: 4 },
            "uint64" => Self::Unsigned { bytes: 8 },
            "float" | "float32" => Self::Float,
            "double" | "float64" => Self::Double,
            _ => {
                return Err(format!(
                    "{} is not a PLY type; use one such as uchar, int or float",
                    quoted(name)
                ));
            }
        })
    }

    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Signed { bytes } | Self::Unsigned { bytes } => bytes,
            Self::Float => 4,
            Self::Double => 8,
        }
    }
}
