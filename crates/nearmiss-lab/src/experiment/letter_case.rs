//! The experiment's own words, such as `DISTANCE` or `OBB`, in any letter case.
//!
//! They are respelled in the tree before anything is read, so names, ids and seeds do not depend on how they were typed.

use nearmiss_core::{Domain, Registry, Value};

use crate::document::{Kind, Node};

/// The keys whose values are words in lower case, whatever the registry holds.
const WORDS: [&str; 12] = [
    "query",
    "kind",
    "shape",
    "primitive",
    "pairing",
    "layout",
    "uniform",
    "rig",
    "mode",
    "motion",
    "pattern",
    "linear",
];

pub(super) fn respell(root: &mut Node, registry: &Registry) {
    let plugins = root.get("plugins").and_then(|plugins| plugins.entries().ok()).unwrap_or_default();
    let known =
        registry.entries().iter().map(|entry| entry.about()).chain(registry.absent().iter().map(|it| &it.about));
    let backends = known.map(|about| about.name.to_owned()).chain(plugins.iter().map(|it| it.key.clone())).collect();
    let mut choices = Vec::new();
    for entry in registry.entries() {
        for param in entry.with_defaults().params() {
            if let Domain::Choice(words) = &param.domain {
                choices.extend(words.iter().map(Value::to_string));
            }
        }
    }
    Vocabulary { backends, choices }.respell(root, "", false);
}

struct Vocabulary {
    backends: Vec<String>,
    /// The values of all parameters that take a word.
    choices: Vec<String>,
}

impl Vocabulary {
    fn respell(&self, node: &mut Node, key: &str, in_backend: bool) {
        let in_backend = in_backend || ["backends", "backend", "params"].contains(&key);
        match &mut node.kind {
            Kind::Scalar(Value::Text(text)) if in_backend => {
                respell_as(text, self.backends.iter().chain(&self.choices))
            }
            Kind::Scalar(Value::Text(text)) if key.rsplit('.').next().is_some_and(|last| WORDS.contains(&last)) => {
                text.make_ascii_lowercase();
            }
            Kind::List(items) => items.iter_mut().for_each(|item| self.respell(item, key, in_backend)),
            // The names of plug-ins and of a world's objects are the user's, and may be any of those keys.
            Kind::Map(_) if key == "plugins" => {}
            Kind::Map(entries) => {
                for entry in entries {
                    respell_as(&mut entry.key, self.backends.iter().filter(|_| in_backend));
                    self.respell(&mut entry.value, if key == "objects" { "" } else { &entry.key }, in_backend);
                }
            }
            Kind::Null | Kind::Scalar(_) => {}
        }
    }
}

fn respell_as<'a>(text: &mut String, words: impl Iterator<Item = &'a String>) {
    let alike = words.filter(|word| word.eq_ignore_ascii_case(text));
    if let Some(word) = alike.min_by_key(|word| *word != text) {
        text.clone_from(word);
    }
}
