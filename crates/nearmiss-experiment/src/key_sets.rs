//! Which keys are lists, whole numbers, words or paths, as their declarations say.

use nearmiss_core::Domain;
use nearmiss_core::yaml::{Entry, Form, Kind, Map, Node};

/// The names of the keys, in these maps or below, that may have a certain form.
pub(crate) fn having(maps: &[Map], is_meant: fn(&Form) -> bool) -> Vec<&'static str> {
    let mut names = Vec::new();
    for map in maps {
        map.walk(&mut |key| {
            names.extend(key.form.parts().into_iter().any(is_meant).then_some(key.name))
        });
    }
    names
}

/// Whether a list is one value, and no sweep.
pub(crate) fn is_list(form: &Form) -> bool {
    matches!(form, Form::List(_) | Form::Vector | Form::Files)
}

pub(crate) fn is_file(form: &Form) -> bool {
    matches!(form, Form::File)
}

pub(crate) fn is_whole(form: &Form) -> bool {
    matches!(form, Form::Whole(..) | Form::Param(Domain::Integer(_)))
}

/// A tree as JSON, with each file as the run opens it.
pub(crate) fn with_paths_resolved(node: &Node, maps: &[Map]) -> serde_json::Value {
    let keys = [
        having(maps, is_file),
        having(maps, |form| matches!(form, Form::Files)),
        having(maps, |form| matches!(form, Form::ByName(Form::File))),
    ];
    resolve(node, &keys, false)
}

fn resolve(
    node: &Node,
    keys @ [of_a_file, of_files, of_named_files]: &[Vec<&str>; 3],
    is_path: bool,
) -> serde_json::Value {
    let entry = |Entry { key, value, .. }: &Entry| {
        let is_files = of_files.contains(&key.as_str()) && value.number().is_err();
        match is_files.then(|| value.files()) {
            Some(Ok(files)) => files.iter().map(|(path, _)| path.display().to_string()).collect(),
            Some(Err(_)) | None => match &value.kind {
                Kind::Map(named) if of_named_files.contains(&key.as_str()) => named
                    .iter()
                    .map(|it| (it.key.clone(), resolve(&it.value, keys, true)))
                    .collect(),
                Kind::Null | Kind::Scalar(_) | Kind::List(_) | Kind::Map(_) => {
                    resolve(value, keys, of_a_file.contains(&key.as_str()))
                }
            },
        }
    };
    match &node.kind {
        Kind::Scalar(value) if is_path => {
            node.place.resolve(&value.to_string()).display().to_string().into()
        }
        Kind::Null | Kind::Scalar(_) => node.to_json(),
        Kind::List(items) => items.iter().map(|item| resolve(item, keys, is_path)).collect(),
        Kind::Map(entries) => entries.iter().map(|it| (it.key.clone(), entry(it))).collect(),
    }
}
