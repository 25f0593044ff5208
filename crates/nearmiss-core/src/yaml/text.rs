//! YAML text to nodes and back. The only module that knows the YAML crates.
//!
//! An alias is expanded by reading its anchor's events again, so one count bounds the file and all
//! its repetitions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, Tag};

use super::{Entry, InputError, Kind, Node, Place, Source};
use crate::Value;

/// The most text in the values.
const MOST_TEXT: usize = 32 << 20;

const MOST_OPEN_BRACKETS: usize = 100;
const MOST_LEVELS: usize = 128;

/// What some files have expanded to so far, with their aliases and includes.
#[derive(Clone, Copy)]
pub struct Size {
    nodes: usize,
    text: usize,
    most_nodes: usize,
    /// What is read, and the cure if it is too large.
    words: [&'static str; 2],
}

impl Size {
    /// Nothing yet of an experiment.
    pub const EXPERIMENT: Self = Self::new(
        200_000,
        [
            "experiment",
            "use fewer aliases and includes, and `linspace`, a pattern or a table for a long list",
        ],
    );

    pub(crate) const fn new(most_nodes: usize, words: [&'static str; 2]) -> Self {
        Self { nodes: 0, text: 0, most_nodes, words }
    }

    fn refusal(&self, place: &Place) -> InputError {
        let [noun, cure] = self.words;
        place.error(format!(
            "the {noun} expands to over {} values or 32 MiB; {cure}",
            self.most_nodes
        ))
    }
}

/// The one document of a text.
pub fn parse(source: &Arc<Source>, size: &mut Size) -> Result<Node, InputError> {
    let options = granit_parser::options! { flow_nesting_limit: MOST_OPEN_BRACKETS };
    let (mut events, mut anchors) = (Vec::new(), HashMap::new());
    for event in Parser::new_from_str_with_options(&source.text, options) {
        let (event, span) = event.map_err(|error| explain(source, &error))?;
        let place = Place { source: source.clone(), position: position(&span.start) };
        // A list or a map has two events.
        if events.len() > 2 * size.most_nodes {
            return Err(size.refusal(&place));
        }
        if event.is_node() || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
        {
            anchors.extend(event.anchor_id().map(|id| (id, events.len())));
            events.push((event, place));
        }
    }
    let (mut reader, mut next, mut documents) =
        (Reader { events: &events, anchors, size }, 0, Vec::new());
    while next < events.len() {
        documents.push(reader.node(&mut next, 0)?);
    }
    let mut documents = documents.into_iter().filter(|node| !matches!(node.kind, Kind::Null));
    match (documents.next(), documents.next()) {
        (_, Some(second)) => {
            Err(second.place.error("a second document starts here; remove the `---` above it"))
        }
        (Some(only), None) => Ok(only),
        (None, None) => {
            Ok(Node { kind: Kind::Null, place: Place { source: source.clone(), position: (1, 1) } })
        }
    }
}

fn position(marker: &Marker) -> (usize, usize) {
    (marker.line(), marker.col() + 1)
}

fn explain(source: &Source, error: &ScanError) -> InputError {
    let message = match error.kind() {
        ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
            "YAML reads a leading `*` as an alias, and no `&` above defines this one; put a \
             pattern in quotes"
                .into()
        }
        ErrorKind::RecursionLimitExceeded => {
            format!(
                "over {MOST_OPEN_BRACKETS} brackets or {MOST_LEVELS} levels are open here; \
                close them"
            )
        }
        _ => format!("{}; {}", error.info(), cure(&source.text)),
    };
    source.error(position(error.marker()), message)
}

/// The likeliest cure for text that is not YAML. The first three faults come with pasting, and are
/// hard to see.
fn cure(text: &str) -> String {
    type Fault = fn(&str) -> bool;
    let faults: [(Fault, &str); 3] = [
        (|line| line.starts_with("```"), "remove the Markdown fence"),
        (
            |line| line.trim_start_matches(' ').starts_with('\t'),
            "indent with spaces instead of the tab",
        ),
        (|line| line.contains('\u{a0}'), "type a plain space instead of the no-break space"),
    ];
    let found =
        faults.iter().find_map(|(fault, cure)| Some((cure, text.lines().position(fault)? + 1)));
    found.map_or("check the indentation, brackets and quotes".into(), |(cure, line)| {
        format!("{cure} on line {line}")
    })
}

struct Reader<'a> {
    /// Those of nodes, and the ends of lists and maps.
    events: &'a [(Event<'a>, Place)],
    /// Each anchor's event. One that is defined again has another number.
    anchors: HashMap<usize, usize>,
    size: &'a mut Size,
}

impl Reader<'_> {
    /// The node whose first event is `next`, which moves past its last.
    fn node(&mut self, next: &mut usize, level: usize) -> Result<Node, InputError> {
        let (event, place) = &self.events[*next];
        *next += 1;
        if level > MOST_LEVELS {
            return Err(place.error(
                "the YAML nests too much, or an alias holds itself; use fewer aliases and levels",
            ));
        }
        if let Some(anchor) = event.alias_id() {
            return self.node(&mut self.anchors[&anchor].clone(), level + 1);
        }
        self.size.nodes += 1;
        self.size.text += event.scalar().map_or(0, |(text, _)| text.len());
        if self.size.nodes > self.size.most_nodes || self.size.text > MOST_TEXT {
            return Err(self.size.refusal(place));
        }
        if event.tag().is_some_and(Tag::is_custom) {
            return Err(place.error("expected a plain value, list or map; remove the `!tag`"));
        }
        let kind = match (event.scalar(), event.tag().and_then(Tag::core_suffix)) {
            (Some((text, ScalarStyle::Plain { .. })), None)
            | (Some((text, _)), Some("int" | "float" | "bool" | "null")) => resolve(text),
            (Some((text, _)), _) => Kind::Scalar(Value::Text(text.to_owned())),
            _ if matches!(event, Event::MappingStart { .. }) => {
                Kind::Map(self.entries(next, level + 1)?)
            }
            _ => {
                let mut items = Vec::new();
                while !self.ends(next) {
                    items.push(self.node(next, level + 1)?);
                }
                Kind::List(items)
            }
        };
        Ok(Node { kind, place: place.clone() })
    }

    /// Moves past the end of a list or a map, if that comes next.
    fn ends(&self, next: &mut usize) -> bool {
        let is_end = !self.events[*next].0.is_node();
        *next += usize::from(is_end);
        is_end
    }

    fn entries(&mut self, next: &mut usize, level: usize) -> Result<Vec<Entry>, InputError> {
        let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        while !self.ends(next) {
            // A key is its text as written, even where that would be a number.
            let written =
                self.events[*next].0.alias_id().map_or(*next, |anchor| self.anchors[&anchor]);
            let Node { place, .. } = self.node(next, level)?;
            let key = self.events[written]
                .0
                .scalar()
                .ok_or_else(|| place.error("expected a word as a key"))?
                .0;
            if !seen.insert(key.to_owned()) {
                return Err(place
                    .error(format!("`{key}` is given twice; remove one, or make them one list")));
            }
            let value = self.node(next, level)?;
            if key != "<<" {
                entries.push(Entry { key: key.to_owned(), place, value });
                continue;
            }
            for part in if let Kind::List(parts) = value.kind { parts } else { vec![value] } {
                let Kind::Map(part) = part.kind else {
                    return Err(place
                        .error("`<<` merges maps; give it the alias of one, or a list of them"));
                };
                merged.extend(part);
            }
        }
        entries.extend(merged.into_iter().filter(|entry| seen.insert(entry.key.clone())));
        Ok(entries)
    }
}

/// What a scalar without quotes means, by the core schema of YAML 1.2.
fn resolve(text: &str) -> Kind {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let prefixed = |(prefix, radix)| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let integer = text
        .parse()
        .ok()
        .or_else(|| [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(prefixed));
    let number = match digits {
        ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => text.replace('.', "").parse().ok(),
        _ => text.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    Kind::Scalar(match text {
        "" | "~" | "null" | "Null" | "NULL" => return Kind::Null,
        "true" | "True" | "TRUE" => Value::Flag(true),
        "false" | "False" | "FALSE" => Value::Flag(false),
        // YAML 1.1 reads `010` as 8, and YAML 1.2 as 10.
        _ if digits.len() > 1
            && digits.starts_with('0')
            && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            Value::Text(text.to_owned())
        }
        _ => integer
            .map(Value::Integer)
            .or(number.map(Value::Number))
            .unwrap_or_else(|| Value::Text(text.to_owned())),
    })
}

/// A tree as YAML.
pub fn to_text(value: &serde_json::Value) -> String {
    serde_yaml::to_string(value).unwrap_or_else(|_| value.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<serde_json::Value, String> {
        let source =
            Source { name: "e.yaml".into(), text: text.into(), folder: "".into(), has_lines: true };
        parse(&Arc::new(source), &mut { Size::EXPERIMENT })
            .map(|node| node.to_json())
            .map_err(|error| error.0)
    }

    #[test]
    fn an_alias_stands_for_the_last_anchor_of_its_name() {
        assert_eq!(read("[&g 1, &g 2, *g, &h 3]"), Ok(json!([1, 2, 2, 3])));
        assert_eq!(
            read("[&g [&g 1, *g], *g, &g {a: 2}, {<<: *g, b: 3}]"),
            Ok(json!([[1, 1], 1, {"a": 2}, {"b": 3, "a": 2}]))
        );
    }

    #[test]
    fn scalars_follow_the_core_schema_and_survive_being_written() {
        let expected =
            json!([1, -2.5, 1e-3, 31, "007", "1", "1", 2.0, null, true, "no", "inf", "a b"]);
        assert_eq!(
            read("[+1, -2.5, 1e-3, 0x1F, 007, '1', !!str 1, 2., ~, True, no, inf, a b]").as_ref(),
            Ok(&expected)
        );
        assert_eq!(read(&to_text(&expected)), Ok(expected));
    }

    #[test]
    fn brackets_need_no_indentation_and_an_empty_document_may_follow() {
        assert_eq!(
            read("---\na:\n  b: [1,\n  2\n  ]\n  c:\n---\n"),
            Ok(json!({"a": {"b": [1, 2], "c": null}}))
        );
    }

    #[test]
    fn what_is_no_single_finite_tree_is_refused_at_its_line() {
        for (text, fault) in [
            ("a: 1\nb: &b [*b]", "line 2: the YAML nests too much"),
            ("a: 1\n---\nb: 2", "line 3: a second document"),
            ("a: 1\nb: *.ply", "line 2: YAML reads a leading `*`"),
            ("a: !mesh b", "line 1: expected a plain value"),
            ("[a]: b", "line 1: expected a word as a key"),
        ] {
            assert!(read(text).unwrap_err().contains(fault), "{:?}", read(text));
        }
    }
}
