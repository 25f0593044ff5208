//! Reading experiment files, and the parts that they include.
//!
//! `include: FILE` in a map adds the file's keys, under those written beside it. Alone, it stands for
//! the whole file; in a list, an included list is spliced in.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Entry, Kind, Node, Place, Source, yaml};
use crate::InputError;
use crate::results::InputRecord;

const LARGEST_FILE: u64 = 4 << 20;
const MOST_FILES: usize = 1000;

/// Reads an experiment file with all that it includes, and records each file in `inputs`.
pub(crate) fn load_file(path: &Path, inputs: &mut Vec<InputRecord>) -> Result<Node, InputError> {
    Loader { inputs, open: Vec::new(), files: 0, nodes: 0 }.file(path, None)
}

/// The same for YAML that is already in memory.
pub(crate) fn load_text(source: Source, inputs: &mut Vec<InputRecord>) -> Result<Node, InputError> {
    Loader { inputs, open: Vec::new(), files: 0, nodes: 0 }.expand(yaml::parse(&Arc::new(source))?)
}

struct Loader<'a> {
    inputs: &'a mut Vec<InputRecord>,
    /// The chain of files that led here.
    open: Vec<PathBuf>,
    files: usize,
    nodes: usize,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, named_at: Option<&Place>) -> Result<Node, InputError> {
        let refuse = |problem: String| {
            let message = format!("{}: {problem}", path.display());
            named_at.map_or_else(|| InputError(message.clone()), |place| place.error(&message))
        };
        let unreadable = |error| refuse(format!("{error}; give the path of a YAML file"));
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&identity) {
            return Err(refuse("the file includes itself; break the cycle".into()));
        }
        self.files += 1;
        if self.files > MOST_FILES || self.open.len() > 32 || self.nodes > yaml::MOST_NODES {
            return Err(refuse(format!("over {MOST_FILES} includes, 32 levels or 500000 values; include less")));
        }
        if fs::metadata(path).map_err(unreadable)?.len() > LARGEST_FILE {
            return Err(refuse("an experiment file may have 4 MiB; is this a mesh? Name meshes under `scenes`".into()));
        }
        let bytes = fs::read(path).map_err(unreadable)?;
        InputRecord::note(self.inputs, path, &bytes);
        let text = String::from_utf8(bytes).map_err(|_| refuse("not UTF-8 text; save it as UTF-8".into()))?;
        let source = Source {
            name: path.display().to_string(),
            text: text.trim_start_matches('\u{feff}').to_owned(),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            has_lines: true,
        };
        self.open.push(identity);
        let node = self.expand(yaml::parse(&Arc::new(source))?)?;
        self.open.pop();
        Ok(node)
    }

    fn expand(&mut self, Node { kind, place }: Node) -> Result<Node, InputError> {
        self.nodes += 1;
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
        for part in parts {
            whole = match (whole.kind, part.kind) {
                (Kind::Map(under), Kind::Map(over)) => Node { kind: overlay(under, over), place: place.clone() },
                (Kind::List(first), Kind::List(second)) => {
                    Node { kind: Kind::List([first, second].concat()), place: place.clone() }
                }
                _ => {
                    return Err(
                        place.error("a list cannot be merged with keys; put this `include` in an item of its own")
                    );
                }
            };
        }
        Ok(whole)
    }
}

fn overlay(mut under: Vec<Entry>, over: Vec<Entry>) -> Kind {
    let replaced: std::collections::HashSet<&str> = over.iter().map(|entry| entry.key.as_str()).collect();
    under.retain(|entry| !replaced.contains(entry.key.as_str()));
    under.extend(over);
    Kind::Map(under)
}
