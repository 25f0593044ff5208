//! Reading experiment files, and the parts that they include.
//!
//! `include: FILE` in a map adds the file's keys, under those written beside it. Alone, it stands
//! for the whole file; in a list, an included list is spliced in.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_formats::FileKind;
use nearmiss_formats::text::decode as decode_text;

use nearmiss_core::yaml::InputError;
use nearmiss_core::yaml::text::{self, Size};
use nearmiss_core::yaml::{Entry, Kind, Node, Place, Source};
use nearmiss_results::InputRecord;

const MOST_FILES: usize = 1000;
const MOST_LEVELS: usize = 32;
/// Of all the files together, each counted as often as it is included.
const MOST_BYTES: usize = 16 << 20;

/// Reads an experiment file with all that it includes, and records each file in `inputs`.
pub(crate) fn load_file(path: &Path, inputs: &mut Vec<InputRecord>) -> Result<Node, InputError> {
    Loader::new(inputs).file(path, None)
}

/// The same for YAML that is already in memory.
pub(crate) fn load_text(source: Source, inputs: &mut Vec<InputRecord>) -> Result<Node, InputError> {
    Loader::new(inputs).source(source)
}

struct Loader<'a> {
    inputs: &'a mut Vec<InputRecord>,
    /// The chain of files that led here.
    open: Vec<PathBuf>,
    files: usize,
    bytes: usize,
    size: Size,
}

impl<'a> Loader<'a> {
    fn new(inputs: &'a mut Vec<InputRecord>) -> Self {
        Self { inputs, open: Vec::new(), files: 0, bytes: 0, size: Size::EXPERIMENT }
    }

    fn source(&mut self, source: Source) -> Result<Node, InputError> {
        let node = text::parse(&Arc::new(source), &mut self.size)?;
        self.expand(node)
    }

    fn file(&mut self, path: &Path, named_at: Option<&Place>) -> Result<Node, InputError> {
        let refuse = |problem: String| {
            let message = format!("{}: {problem}", path.display());
            named_at.map_or_else(|| InputError(message.clone()), |place| place.error(&message))
        };
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidInput => refuse(error.to_string()),
            _ => refuse(format!("{error}; give the path of a YAML file")),
        };
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&identity) {
            return Err(refuse("the file includes itself; break the cycle".into()));
        }
        self.files += 1;
        let bytes = if named_at.is_none() && is_piped(path) {
            File::open(path).and_then(|pipe| FileKind::Experiment.read_from(pipe))
        } else {
            FileKind::Experiment.read(path)
        };
        let bytes = bytes.map_err(unreadable)?;
        self.bytes += bytes.len();
        if self.files > MOST_FILES || self.open.len() > MOST_LEVELS || self.bytes > MOST_BYTES {
            return Err(refuse(format!(
                "over {MOST_FILES} includes, {MOST_LEVELS} levels or 16 MiB; include less"
            )));
        }
        InputRecord::note(self.inputs, path, &bytes);
        let source = Source {
            name: path.display().to_string(),
            text: decode_text(&bytes).into_owned(),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            has_lines: true,
        };
        self.open.push(identity);
        let node = self.source(source)?;
        self.open.pop();
        Ok(node)
    }

    fn expand(&mut self, Node { kind, place }: Node) -> Result<Node, InputError> {
        let kind = match kind {
            Kind::List(items) => {
                let mut expanded = Vec::new();
                for item in items {
                    let included = item.get("include").is_some();
                    match self.expand(item)? {
                        Node { kind: Kind::List(parts), .. } if included => expanded.extend(parts),
                        item => expanded.push(item),
                    }
                }
                Kind::List(expanded)
            }
            Kind::Map(entries) => return self.expand_map(entries, place),
            other => other,
        };
        Ok(Node { kind, place })
    }

    fn expand_map(&mut self, entries: Vec<Entry>, place: Place) -> Result<Node, InputError> {
        let (mut parts, mut own) = (Vec::new(), Vec::new());
        for Entry { key, place, value } in entries {
            if key == "include" {
                for name in value.one_or_more()? {
                    parts.push(self.file(&name.place.resolve(&name.text()?), Some(&name.place))?);
                }
            } else {
                own.push(Entry { key, place, value: self.expand(value)? });
            }
        }
        if parts.is_empty() || !own.is_empty() {
            parts.push(Node { kind: Kind::Map(own), place: place.clone() });
        }
        let mut whole = parts.remove(0);
        if parts.is_empty() {
            return Ok(whole);
        }
        for part in parts {
            whole = match (whole.kind, part.kind) {
                (Kind::Map(mut under), Kind::Map(over)) => {
                    under.extend(over);
                    Node { kind: Kind::Map(under), place: place.clone() }
                }
                (Kind::List(mut first), Kind::List(second)) => {
                    first.extend(second);
                    Node { kind: Kind::List(first), place: place.clone() }
                }
                _ => {
                    return Err(place.error(
                        "a list cannot be merged with keys; put this `include` in an \
                            item of its own",
                    ));
                }
            };
        }
        if let Kind::Map(entries) = &mut whole.kind {
            keep_last_of_each_key(entries);
        }
        Ok(whole)
    }
}

fn keep_last_of_each_key(entries: &mut Vec<Entry>) {
    let mut seen = HashSet::new();
    let mut is_last: Vec<bool> =
        entries.iter().rev().map(|entry| seen.insert(entry.key.as_str())).collect();
    entries.retain(|_| is_last.pop() == Some(true));
}

/// Whether a shell feeds this path, as in `nearmiss run <(generate)`. Any other pipe may never get
/// a writer.
fn is_piped(path: &Path) -> bool {
    ["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}
