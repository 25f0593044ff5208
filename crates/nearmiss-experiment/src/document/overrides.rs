//! `--set KEY=VALUE`.

use std::path::PathBuf;

use nearmiss_core::suggest;

use super::include::load_text;
use nearmiss_core::yaml::InputError;
use nearmiss_core::yaml::{Entry, Kind, Node, Place, Source};
use nearmiss_results::InputRecord;

/// Puts a YAML value at a dotted path. An item of a list is named by its index, by its `name`, or
/// by its backend.
pub(crate) fn apply_override(
    root: &mut Node,
    setting: &str,
    inputs: &mut Vec<InputRecord>,
) -> Result<(), InputError> {
    let name = format!("--set {setting}");
    let Some((path, text)) = setting.split_once('=').filter(|(path, _)| !path.trim().is_empty())
    else {
        return Err(InputError(format!(
            "{name}: write it as KEY=VALUE, such as measure.repeats=3"
        )));
    };
    let value = load_text(
        Source { name, text: text.to_owned(), folder: PathBuf::new(), has_lines: false },
        inputs,
    )?;
    let path: Vec<&str> = path.trim().split('.').collect();
    if path.len() > 32 {
        return Err(value.place.error("no key lies this deep; write it as in measure.repeats=3"));
    }
    // The experiment's own name is no step of a path.
    put_below(root, path[0], &path[1..], &value)
}

fn put(node: &mut Node, path: &[&str], value: &Node) -> Result<(), InputError> {
    let Some((&step, rest)) = path.split_first() else {
        *node = value.clone();
        return Ok(());
    };
    // Where a list may stand, a single item is a list of one.
    let is_named = matches!(node.kind, Kind::Scalar(_)) || node.get("name").is_some();
    let is_item = step == "0" || is_named && name_of(node).as_deref() == Some(step);
    if is_item && node.get(step).is_none() && !matches!(node.kind, Kind::List(_)) {
        return put_in_list(std::slice::from_mut(node), step, rest, value);
    }
    put_below(node, step, rest, value)
}

fn put_below(node: &mut Node, step: &str, rest: &[&str], value: &Node) -> Result<(), InputError> {
    let place = &value.place;
    match &mut node.kind {
        Kind::List(items) => put_in_list(items, step, rest, value),
        Kind::Map(entries) => {
            let index = entries.iter().position(|entry| entry.key == step).unwrap_or_else(|| {
                entries.push(empty_entry(step, place));
                entries.len() - 1
            });
            put(&mut entries[index].value, rest, value)
        }
        Kind::Null => {
            *node = Node { kind: Kind::Map(Vec::new()), place: place.clone() };
            put_below(node, step, rest, value)
        }
        Kind::Scalar(old) => {
            Err(place.error(format!("`{old}` has no `{step}` in it; set the whole value instead")))
        }
    }
}

fn put_in_list(
    items: &mut [Node],
    step: &str,
    rest: &[&str],
    value: &Node,
) -> Result<(), InputError> {
    let names: Vec<Option<String>> = items.iter().map(name_of).collect();
    if !names.iter().flatten().any(|name| name == step) {
        return match step.parse().ok().and_then(|index: usize| items.get_mut(index)) {
            Some(item) => put(item, rest, value),
            None => {
                let indices: Vec<String> =
                    (0..names.len()).map(|index| index.to_string()).collect();
                let valid = names
                    .iter()
                    .zip(&indices)
                    .map(|(name, index)| name.as_ref().unwrap_or(index).as_str());
                Err(value
                    .place
                    .error(format!("the list has no item `{step}`; {}", suggest(step, valid))))
            }
        };
    }
    for (item, _) in items.iter_mut().zip(names).filter(|(_, name)| name.as_deref() == Some(step)) {
        if item.get("name").is_some() {
            put(item, rest, value)?;
            continue;
        }
        // A backend's parameters stand under its name, and a bare name has none yet.
        if let Kind::Scalar(_) = item.kind {
            item.kind = Kind::Map(vec![empty_entry(step, &item.place)]);
        }
        put(item, &[&[step], rest].concat(), value)?;
    }
    Ok(())
}

fn name_of(item: &Node) -> Option<String> {
    match &item.kind {
        Kind::Scalar(nearmiss_core::Value::Text(name)) => Some(name.clone()),
        Kind::Map(entries) if entries.len() == 1 && entries[0].key != "name" => {
            Some(entries[0].key.clone())
        }
        _ => item.get("name")?.text().ok(),
    }
}

fn empty_entry(key: &str, place: &Place) -> Entry {
    Entry {
        key: key.to_owned(),
        place: place.clone(),
        value: Node { kind: Kind::Null, place: place.clone() },
    }
}
