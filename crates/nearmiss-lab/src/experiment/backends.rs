//! `backends`: names from the registry, each with its sweep of parameters.

use nearmiss_core::{Configured, Entry, Registry, suggest};

use super::settings;
use crate::InputError;
use crate::document::{Axes, Fields, Kind, MOST_VARIANTS, Node};

/// A backend at one point of its sweep.
pub(crate) struct BackendSpec<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) configured: Configured,
}

pub(super) fn read<'a>(list: &Node, registry: &'a Registry) -> Result<Vec<BackendSpec<'a>>, InputError> {
    let mut specs = Vec::new();
    for item in list.one_or_more()? {
        let no_params = Node { kind: Kind::Null, place: item.place.clone() };
        let named = match &item.kind {
            Kind::Map(entries) if !entries.is_empty() => {
                entries.iter().map(|entry| (entry.key.clone(), &entry.place, &entry.value)).collect()
            }
            _ => vec![(item.text()?, &item.place, &no_params)],
        };
        let mut previous: Option<&Entry> = None;
        for (name, place, params) in named {
            let Some(entry) = registry.get(&name) else {
                let owner = previous.filter(|owner| owner.with_defaults().params().iter().any(|p| p.name == name));
                let cure = match owner {
                    Some(owner) => format!("it is a parameter, so indent it further than `{}`", owner.about().name),
                    None => suggest(&name, registry.entries().iter().map(|entry| entry.about().name)),
                };
                return Err(place.error(format!("unknown backend `{name}`; {cure}")));
            };
            sweep(entry, params, &mut specs)?;
            if specs.len() > MOST_VARIANTS {
                return Err(place.error(format!("the backends have over {MOST_VARIANTS} variants; use fewer values")));
            }
            previous = Some(entry);
        }
    }
    Ok(specs)
}

fn sweep<'a>(entry: &'a Entry, node: &Node, specs: &mut Vec<BackendSpec<'a>>) -> Result<(), InputError> {
    let defaults = entry.with_defaults();
    let params = defaults.params();
    for variant in (Axes { lists: &[], whole: &settings::whole_numbered(params) }).expand(node)? {
        Fields::of(&variant.node, &params.iter().map(|param| param.name).collect::<Vec<_>>())?;
        let configured = settings::configure(&variant.node, params, |settings| entry.configure(settings))?;
        specs.push(BackendSpec { entry, configured });
    }
    Ok(())
}
