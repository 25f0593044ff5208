//! The reference of all keys, in Markdown.

use std::collections::VecDeque;

use nearmiss_core::Registry;
use nearmiss_core::yaml::{Form, Key, Map};

use crate::document::sweep::SWEEP;
use crate::{kind, top_keys};

/// A table for each map: the experiment's, each kind of scene's, and those below them.
pub fn reference(registry: &Registry) -> String {
    let scenes = registry
        .problems()
        .iter()
        .map(|problem| (format!("kind: {}", problem.kind), (problem.keys)()));
    let any_scene = ("scene".into(), Map::new("scene", [kind::SCENE_NAME, kind::KIND, SWEEP]));
    let mut waiting: VecDeque<(String, Map)> =
        [("experiment".into(), top_keys::top()), any_scene].into_iter().chain(scenes).collect();
    let (mut lines, mut seen, mut variants) = (Vec::new(), Vec::new(), Vec::new());
    while let Some((title, map)) = waiting.pop_front() {
        lines.push(format!("## {title}\n"));
        lines.extend(
            (map.one_of.len() > 1).then(|| format!("It has one of {}.\n", quoted(&map.one_of))),
        );
        lines.push("| key | value | default | meaning |\n|---|---|---|---|".into());
        lines.extend(map.keys.iter().map(|key| row(&format!("`{}`", key.name), key)));
        let mut has_repeats = false;
        for (variant, key) in map
            .variants
            .iter()
            .flat_map(|variant| variant.keys.iter().map(move |key| (variant, key)))
        {
            let row = row(&format!("`{}`, for `{}`", key.name, variant.word), key);
            // Each of a mesh's would stand four times.
            if variants.contains(&row) {
                has_repeats = true
            } else {
                lines.push(variants.push_mut(row).clone())
            }
        }
        lines.push(
            if has_repeats {
                "\nShapes and primitives also have the parameters that are listed above.\n"
            } else {
                ""
            }
            .into(),
        );
        for below in map.keys.iter().flat_map(|key| key.form.maps()) {
            if !seen.contains(&below.name) {
                waiting.push_back((seen.push_mut(below.name).to_string(), below));
            }
        }
    }
    lines.join("\n").trim_end().into()
}

fn row(name: &str, key: &Key) -> String {
    let default = key
        .default
        .as_ref()
        .map(|value| format!("`{value}`"))
        .or(key.example.map(|_| "required".into()));
    format!("| {name} | {} | {} | {} |", spelled(&key.form), default.unwrap_or_default(), key.help)
}

fn quoted(words: &[&str]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

fn spelled(form: &Form) -> String {
    match form {
        Form::Text => "text".into(),
        Form::Flag => "true or false".into(),
        Form::Number => "a number".into(),
        Form::Positive => "a number above 0".into(),
        Form::AtLeast(least) => format!("a number, {least} or more"),
        Form::Whole(least, most) => format!("a whole number from {least} to {most}"),
        Form::WithUnit(example) => format!("one with a unit, as in `{example}`"),
        Form::Word(words) => quoted(&words()),
        Form::Param(domain) => domain.to_string(),
        Form::File => "a path".into(),
        Form::Files => "paths or patterns".into(),
        Form::List(item) => format!("one or more: {}", spelled(item)),
        Form::Vector => "a vector".into(),
        Form::Map(map) => format!("[{0}](#{0})", map().name),
        Form::ByName(item) => format!("by name: {}", spelled(item)),
        Form::Either(forms) => {
            forms.iter().map(spelled).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", or ")
        }
        Form::Nothing => String::new(),
        Form::Registered(name) => name.replace('-', " "),
    }
}
