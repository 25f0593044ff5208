//! `backends`: names from the registry, each with its sweep of parameters.

use std::sync::Arc;

use nearmiss_core::yaml::{Fields, InputError, Kind, Node, settings};
use nearmiss_core::{Configured, Domain, Entry, Registry, Settings};
use nearmiss_plugin::Plugin;

use crate::document::sweep::SWEEP;
use crate::document::{Axes, Budget, Sweep};
use crate::plugins::Backends;

/// A backend at one point of its sweep.
pub(crate) struct BackendSpec<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) configured: Configured,
    pub(crate) plugin: Option<Arc<Plugin>>,
    /// The parameters that the experiment names.
    pub(crate) given: Vec<&'static str>,
}

impl BackendSpec<'_> {
    /// The parameters that are not at their default.
    pub(super) fn changes(&self) -> Settings {
        self.entry
            .queries()
            .iter()
            .flat_map(|&query| self.entry.changes(&self.configured, query))
            .collect()
    }
}

/// Each listed backend with its sweep, whose values are not checked yet.
pub(super) fn sweeps<'a>(
    list: &Node,
    available: &'a Backends,
    seed: u64,
    budget: &Budget,
) -> Result<Vec<(&'a Entry, Sweep)>, InputError> {
    let (mut sweeps, registry) = (Vec::new(), &available.registry);
    for item in list.one_or_more()? {
        let no_params = Node { kind: Kind::Null, place: item.place.clone() };
        let named = match &item.kind {
            Kind::Map(entries) if !entries.is_empty() => entries
                .iter()
                .map(|entry| (entry.key.clone(), &entry.place, &entry.value))
                .collect(),
            _ => vec![(item.text()?, &item.place, &no_params)],
        };
        let mut previous: Option<&Entry> = None;
        for (name, place, params) in named {
            let Some(entry) = registry.get(&name) else {
                let owner = previous.filter(|owner| {
                    name == SWEEP.name
                        || owner.with_defaults().params().iter().any(|p| p.name == name)
                });
                let cure = match owner {
                    Some(owner) => format!(
                        "it is a parameter, so indent it further than `{}`",
                        owner.about().name
                    ),
                    None => available.advice(&name),
                };
                return Err(place.error(format!("unknown backend `{name}`; {cure}")));
            };
            let whole = whole_numbered(entry, registry);
            sweeps.push((
                entry,
                Axes { lists: &[], files: &[], whole: &whole, seed, budget }.sweep(params)?,
            ));
            previous = Some(entry);
        }
    }
    Ok(sweeps)
}

/// The backend's parameters that take whole numbers, with those of any backend that may be one of
/// its parameters.
fn whole_numbered(entry: &Entry, registry: &Registry) -> Vec<&'static str> {
    let holds_another = entry
        .with_defaults()
        .params()
        .iter()
        .any(|param| matches!(param.domain, Domain::Backend(_)));
    let entries = if holds_another { registry.entries() } else { std::slice::from_ref(entry) };
    let params = entries.iter().flat_map(|entry| entry.with_defaults().params().to_vec());
    params
        .filter(|param| matches!(param.domain, Domain::Integer(_)))
        .map(|param| param.name)
        .collect()
}

pub(super) fn read<'a>(
    sweeps: &[(&'a Entry, Sweep)],
    available: &Backends,
) -> Result<Vec<BackendSpec<'a>>, InputError> {
    let mut specs = Vec::new();
    for &(entry, ref sweep) in sweeps {
        let defaults = entry.with_defaults();
        let params = defaults.params();
        let keys: Vec<&'static str> = params.iter().map(|param| param.name).collect();
        for variant in sweep.variants() {
            Fields::among(&variant.node, &keys)?;
            let configured =
                settings::configure(&variant.node, params, |settings| entry.configure(settings))?;
            let plugin = available
                .plugin(entry.about().name)
                .or(available.inner_plugin(configured.params()))
                .cloned();
            let given =
                keys.iter().copied().filter(|key| variant.node.get(key).is_some()).collect();
            specs.push(BackendSpec { entry, configured, plugin, given });
        }
    }
    Ok(specs)
}
