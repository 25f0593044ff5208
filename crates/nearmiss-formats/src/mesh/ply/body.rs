//! The body of a PLY file as a stream of numbers, from text or from bytes.

use super::header::{Encoding, Scalar};
use crate::error::{Place, quoted};
use crate::mesh::builder::number;
use crate::text::Words;

const CUT_SHORT: &str = "the file ends early; correct the header's counts, or export it again";

pub(super) trait Body {
    /// The next value. An `f64` holds every coordinate and every valid index exactly.
    fn value(&mut self, scalar: Scalar) -> Result<f64, String>;

    /// Called after the last value of each vertex, face or other element.
    fn end_element(&mut self) -> Result<(), String>;

    /// Whether more than padding is left.
    fn has_more(&mut self) -> bool;

    fn place(&self) -> Place;
}

impl Body for Words<'_> {
    fn value(&mut self, scalar: Scalar) -> Result<f64, String> {
        let word = self.next().ok_or(CUT_SHORT)?;
        // A value has its declared type, so the text and binary forms of one mesh give the same
        // bits.
        match scalar {
            Scalar::Float => word.parse::<f32>().map(f64::from).or_else(|_| number(word)),
            _ => number(word),
        }
    }

    fn end_element(&mut self) -> Result<(), String> {
        self.next_on_line().map_or(Ok(()), |word| {
            Err(format!(
                "{} is left over on the line; correct the values, or the header's counts",
                quoted(word)
            ))
        })
    }

    fn has_more(&mut self) -> bool {
        self.next().is_some()
    }

    fn place(&self) -> Place {
        Place::Line(self.line())
    }
}

pub(super) struct Binary<'a> {
    pub(super) file: &'a [u8],
    pub(super) offset: usize,
    pub(super) encoding: Encoding,
}

impl Body for Binary<'_> {
    fn value(&mut self, scalar: Scalar) -> Result<f64, String> {
        let bytes = self.file.get(self.offset..self.offset + scalar.bytes()).ok_or(CUT_SHORT)?;
        self.offset += bytes.len();
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.encoding {
            Encoding::BigEndian => bytes.iter().fold(0, append),
            _ => bytes.iter().rfold(0, append),
        };
        Ok(match scalar {
            Scalar::Signed { bytes } => {
                ((bits << (64 - 8 * bytes)).cast_signed() >> (64 - 8 * bytes)) as f64
            }
            Scalar::Unsigned { .. } => bits as f64,
            Scalar::Float => f32::from_bits(bits as u32).into(),
            Scalar::Double => f64::from_bits(bits),
        })
    }

    fn end_element(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn has_more(&mut self) -> bool {
        self.file[self.offset..].iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace())
    }

    fn place(&self) -> Place {
        Place::Byte(self.offset)
    }
}
