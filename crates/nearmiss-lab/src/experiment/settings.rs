//! The parameters of a backend, a shape or a crowd, from their nodes.

use nearmiss_core::{Domain, Param, ParamError, Settings};

use crate::InputError;
use crate::document::Node;

/// Hands `configure` the values under `params`' names, and reports its complaint at the value's line.
pub(super) fn configure<T>(
    node: &Node,
    params: &[Param],
    configure: impl FnOnce(&Settings) -> Result<T, ParamError>,
) -> Result<T, InputError> {
    let mut settings = Settings::new();
    for param in params {
        if let Some(value) = node.get(param.name) {
            let wanted = match param.name {
                "frames" => format!("{} (`frames` is never a sweep, so write a scene for each count)", param.domain),
                _ => format!("{}, or a sweep by list, `linspace` or `logspace`", param.domain),
            };
            settings.insert(param.name.to_owned(), value.scalar(&wanted)?.clone());
        }
    }
    configure(&settings).map_err(|error| node.get(&error.name).unwrap_or(node).place.error(error))
}

/// The names of the parameters that take whole numbers.
pub(super) fn whole_numbered(params: &[Param]) -> Vec<&'static str> {
    params.iter().filter(|param| matches!(param.domain, Domain::Integer(_))).map(|param| param.name).collect()
}
