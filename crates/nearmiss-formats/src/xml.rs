//! XML as a tree of elements that know their lines.
//!
//! Prefixes are part of a name, and need no declaration: ROS's parser asks for none, so many
//! robots' files lack them.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::SceneError;
use crate::error::quoted;

const MOST_LEVELS: usize = 200;

#[derive(Default)]
pub(crate) struct Element<'a> {
    pub(crate) name: String,
    attributes: Vec<(String, String)>,
    pub(crate) children: Vec<Self>,
    /// The pieces between its children and its comments.
    text: Vec<Cow<'a, str>>,
    line: usize,
}

impl<'a> Element<'a> {
    /// The root of a document.
    pub(crate) fn parse(text: &'a str) -> Result<Self, SceneError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().allow_dangling_amp = true;
        let (mut open, mut counted, mut line) = (Vec::<Self>::new(), 0, 1);
        let mut line_at = |offset: u64| {
            let (bytes, end) = (text.as_bytes(), (offset as usize).clamp(counted, text.len()));
            let ends_line = |&at: &usize| {
                bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            line += (std::mem::replace(&mut counted, end)..end).filter(ends_line).count();
            line
        };
        loop {
            let line = line_at(reader.buffer_position());
            let event = reader.read_event().map_err(|error| {
                SceneError::on_line(
                    line_at(reader.error_position()),
                    format!("this is not XML: {error}; repair it"),
                )
            })?;
            let closed = match event {
                Event::Start(_) if open.len() == MOST_LEVELS => {
                    return Err(SceneError::on_line(
                        line,
                        format!("over {MOST_LEVELS} elements are open; close them"),
                    ));
                }
                Event::Start(tag) => {
                    open.push(Self::opened(&tag, line)?);
                    continue;
                }
                Event::Empty(tag) => Some(Self::opened(&tag, line)?),
                Event::End(_) => open.pop(),
                Event::Text(text) => {
                    open.last_mut()
                        .into_iter()
                        .for_each(|it| it.text.push(text.clone().into_inner()));
                    continue;
                }
                Event::CData(text) => {
                    open.last_mut()
                        .into_iter()
                        .for_each(|it| it.text.push(text.clone().into_inner()));
                    continue;
                }
                Event::Eof => {
                    return Err(open.last().map_or_else(
                        || {
                            SceneError::new(
                                "this holds no XML; name another file, or export it again",
                            )
                        },
                        |it| {
                            it.error(format!(
                                "<{}> is never closed; the file may be cut short",
                                it.name
                            ))
                        },
                    ));
                }
                _ => continue,
            };
            match (open.last_mut(), closed) {
                (Some(parent), closed) => parent.children.extend(closed),
                (None, closed) => return Ok(closed.unwrap_or_default()),
            }
        }
    }

    fn opened(tag: &BytesStart, line: usize) -> Result<Self, SceneError> {
        let mut element = Self { name: tag.name().0.into(), line, ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| {
                element.error(format!(
                    "<{}> has a bad attribute: {error}; write it as name=\"value\"",
                    element.name
                ))
            })?;
            // A bare `&` stands for itself.
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or(attribute.value.clone());
            element.attributes.push((attribute.key.0.into(), value.into_owned()));
        }
        Ok(element)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> SceneError {
        SceneError::on_line(self.line, message)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == name).map(|it| it.1.trim())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|it| &*it.1)
    }

    /// One that must be there.
    pub(crate) fn require(&self, name: &str) -> Result<&str, SceneError> {
        self.attribute(name)
            .ok_or_else(|| self.error(format!("<{}> lacks `{name}`; add it", self.name)))
    }

    pub(crate) fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(crate) fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    /// One that must be there.
    pub(crate) fn needed(&self, name: &'static str) -> Result<&Self, SceneError> {
        self.child(name)
            .ok_or_else(|| self.error(format!("<{}> lacks <{name}>; add it", self.name)))
    }

    /// Itself and all below it, in the file's order.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|it| waiting.extend(it.children.iter().rev()))
        })
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.iter().flat_map(|text| text.split_whitespace())
    }

    /// Exactly so many finite numbers. `what` names where they stand.
    pub(crate) fn numbers<'b, const N: usize>(
        &self,
        what: &str,
        words: impl Iterator<Item = &'b str>,
    ) -> Result<[f64; N], SceneError> {
        let words: Vec<&str> = words.take(N + 1).collect();
        let numbers = words.iter().map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
        numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok()).ok_or_else(|| {
            let wanted = if N == 1 {
                "a finite number".into()
            } else {
                format!("{N} numbers with blanks between")
            };
            self.error(format!(
                "{what} is {}; write {wanted}, with decimal points",
                quoted(&words.join(" "))
            ))
        })
    }
}
