//! The experiment's own words, such as `DISTANCE` or `OBB`, in any letter case.
//!
//! They are respelled in the tree before anything is read, so names, ids and seeds do not depend on
//! how they were typed.

use nearmiss_core::yaml::{Form, Key, Kind, Node};
use nearmiss_core::{Domain, Registry, Value};

use crate::plugins::PLUGINS;
use crate::{key_sets, kind, top_keys};

pub(super) fn respell(root: &mut Node, registry: &Registry) {
    let plugins =
        root.get(PLUGINS.name).and_then(|plugins| plugins.entries().ok()).unwrap_or_default();
    let known = registry
        .entries()
        .iter()
        .map(|entry| entry.about())
        .chain(registry.absent().iter().map(|it| &it.about));
    let backends = known
        .map(|about| about.name.to_owned())
        .chain(plugins.iter().map(|it| it.key.clone()))
        .collect();
    let scenes = kind::all_keys(registry);
    let by_name = key_sets::having(&scenes, |form| matches!(form, Form::ByName(_)));
    let (mut words, mut choices) =
        (key_sets::having(&[scenes, vec![top_keys::top()]].concat(), is_word), Vec::new());
    for entry in registry.entries() {
        for param in entry.with_defaults().params() {
            if let Domain::Choice(own) = &param.domain {
                choices.extend(own.iter().map(Value::to_string));
                words.extend(is_word(&Key::from(param).form).then_some(param.name));
            }
        }
    }
    Vocabulary { backends, choices, words, by_name }.respell(root, "", false);
}

/// Whether it is one of some words in lower case.
fn is_word(form: &Form) -> bool {
    let is_lower =
        |word: &Value| matches!(word, Value::Text(text) if *text == text.to_ascii_lowercase());
    matches!(form, Form::Word(_) | Form::Registered("query" | "kind"))
        || matches!(form, Form::Param(Domain::Choice(words)) if words.iter().all(is_lower))
}

struct Vocabulary {
    /// The keys whose values are such words.
    words: Vec<&'static str>,
    /// Those under which the user chooses the names, which may then be any of the first.
    by_name: Vec<&'static str>,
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
            Kind::Scalar(Value::Text(text))
                if key.rsplit('.').next().is_some_and(|last| self.words.contains(&last)) =>
            {
                text.make_ascii_lowercase();
            }
            Kind::List(items) => {
                items.iter_mut().for_each(|item| self.respell(item, key, in_backend))
            }
            Kind::Map(_) if key == PLUGINS.name => {}
            Kind::Map(entries) => {
                for entry in entries {
                    respell_as(&mut entry.key, self.backends.iter().filter(|_| in_backend));
                    self.respell(
                        &mut entry.value,
                        if self.by_name.contains(&key) { "" } else { &entry.key },
                        in_backend,
                    );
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
