//! The parameters of a backend, a shape or a crowd, from their nodes.

use super::{InputError, Kind, Node};
use crate::{Domain, Param, ParamError, Params, Settings, Value};

/// Hands `configure` the values under `params`' names, and reports its complaint at the value's
/// line.
pub fn configure<T>(
    node: &Node,
    params: &[Param],
    configure: impl FnOnce(&Settings) -> Result<T, ParamError>,
) -> Result<T, InputError> {
    let mut settings = Settings::new();
    for param in params {
        if let (Some(value), Domain::Backend(_)) = (node.get(param.name), &param.domain) {
            settings.insert(param.name.to_owned(), backend(value)?);
        } else if let Some(value) = node.get(param.name) {
            // A list that could be swept has been.
            let wanted = match value.kind {
                Kind::List(_) => {
                    format!(
                        "{} (`{}` is never a sweep, so write a scene for each value)",
                        param.domain, param.name
                    )
                }
                _ => format!("{}, or a sweep by list, `linspace` or `logspace`", param.domain),
            };
            settings.insert(
                param.name.to_owned(),
                spelled_as_choice(value.scalar(&wanted)?, &param.domain).clone(),
            );
        }
    }
    configure(&settings).map_err(|error| node.get(&error.name).unwrap_or(node).place.error(error))
}

/// A word in another letter case stands for the choice.
fn spelled_as_choice<'a>(value: &'a Value, domain: &'a Domain) -> &'a Value {
    let Domain::Choice(choices) = domain else { return value };
    let alike =
        choices.iter().filter(|choice| choice.to_string().eq_ignore_ascii_case(&value.to_string()));
    alike.min_by_key(|choice| *choice != value).unwrap_or(value)
}

/// What `reader` makes of the values under its parameters' names.
pub fn read<T>(node: &Node, reader: impl Fn(&mut Params) -> T) -> Result<T, InputError> {
    Ok(configure(node, &Params::defaults(&reader).1, |given| Params::read(given, &reader))?.0)
}

/// A backend's name, or its name over its parameters. Anything else is left for the parameter to
/// refuse.
fn backend(node: &Node) -> Result<Value, InputError> {
    let Kind::Map(entries) = &node.kind else { return node.scalar("a value").cloned() };
    let [only] = &entries[..] else {
        return Err(node.expected("one backend, as in `wide` or `{kdop: {k: 18}}`"));
    };
    let settings =
        only.value.entries()?.iter().map(|entry| Ok((entry.key.clone(), backend(&entry.value)?)));
    Ok(Value::Backend(Box::new((only.key.clone(), settings.collect::<Result<_, InputError>>()?))))
}
