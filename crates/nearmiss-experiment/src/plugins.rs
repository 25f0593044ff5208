//! `plugins`, and the backends that are programs: those named there, and those that are installed.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use nearmiss_core::yaml::{Fields, Form, InputError, Key, Kind, Map, Node};
use nearmiss_core::{Domain, Param, Registry, Value, suggest};
use nearmiss_plugin::{Obstacle, PREFIX, Plugin, Program};
use serde_json::json;

use crate::document::sweep::SWEEP;

pub(crate) const PLUGINS: Key = Key::new(
    "plugins",
    Form::Either(&[
        Form::ByName(&Form::Either(&[
            Form::List(&Form::Text),
            Form::Map(|| Map::new("plugin", [COMMAND, FOLDER])),
        ])),
        Form::Nothing,
    ]),
    "Programs that are backends, each under its name. A run starts them",
);
const COMMAND: Key = Key::required(
    "command",
    Form::List(&Form::Text),
    "python3 mine.py",
    "The program and its arguments",
);
const FOLDER: Key = Key::new("folder", Form::Text, "Where it runs. By default, beside this file");

/// A registry with the plug-ins that an experiment uses.
pub struct Backends {
    /// With those added.
    pub registry: Registry,
    /// Those that its `backends` name.
    pub plugins: Vec<Arc<Plugin>>,
    /// What `plugins` names, used or not.
    pub commands: Vec<(String, Program)>,
}

impl Backends {
    /// A command that the experiment names is started only if `trusted`.
    pub(super) fn read(
        fields: &Fields,
        backends: &Node,
        registry: &Registry,
        timeout: Duration,
        trusted: bool,
    ) -> Result<Self, InputError> {
        let commands = fields.read(&PLUGINS, |node| commands(node, registry))?.unwrap_or_default();
        let mut available = Self { registry: registry.clone(), plugins: Vec::new(), commands };
        let listed = listed(backends, registry);
        for (name, _) in &listed {
            if available.registry.get(name).is_some() {
                continue;
            }
            let own = available
                .commands
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, program)| program.clone());
            let absent = registry.absent().iter().find(|absent| absent.about.name == name);
            let plugin =
                match (own.is_some() && !trusted, own.or_else(|| Program::find(name)), absent) {
                    (true, program, _) => Plugin::unavailable(name, program, Obstacle::NotStarted),
                    (_, Some(program), _) => Plugin::describe(name, program, timeout, registry),
                    (_, _, Some(absent)) => {
                        Plugin::unavailable(name, None, Obstacle::NotInstalled(absent.cure.into()))
                    }
                    _ => continue,
                };
            let given = listed
                .iter()
                .filter(|(other, _)| other == name)
                .flat_map(|(_, keys)| keys.iter().cloned());
            plugin.register(
                &mut available.registry,
                &given.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>(),
            );
            available.plugins.push(Arc::new(plugin));
        }
        Ok(available)
    }

    pub(crate) fn plugin(&self, name: &str) -> Option<&Arc<Plugin>> {
        self.plugins.iter().find(|plugin| plugin.name == name)
    }

    /// That among some parameters, at any depth.
    pub(crate) fn inner_plugin(&self, params: &[Param]) -> Option<&Arc<Plugin>> {
        params.iter().find_map(|param| {
            let Value::Backend(backend) = &param.value else { return None };
            self.plugin(&backend.0).or_else(|| self.inner_plugin(&param.inner))
        })
    }

    /// The cure for a backend that is not known.
    pub(super) fn advice(&self, name: &str) -> String {
        let known = self
            .registry
            .entries()
            .iter()
            .map(|entry| entry.about())
            .chain(self.registry.absent().iter().map(|it| &it.about));
        let installed = Program::installed();
        let programs =
            self.commands.iter().map(|(name, _)| name).chain(&installed).map(String::as_str);
        let cure = suggest(name, known.map(|about| about.name).chain(programs));
        format!("{cure}. A program of your own goes under `plugins`, or on PATH as {PREFIX}{name}")
    }

    /// `plugins` with each folder as the run opens it.
    pub(super) fn to_json(&self) -> serde_json::Value {
        self.commands
            .iter()
            .map(|(name, program)| {
                (name, json!({COMMAND.name: program.command, FOLDER.name: program.folder}))
            })
            .collect()
    }
}

/// The registry with every installed plug-in, and why each other one cannot be used.
pub fn with_installed(registry: &Registry) -> (Registry, Vec<(String, String)>) {
    let (mut all, mut unusable) = (registry.clone(), Vec::new());
    let names = Program::installed().into_iter().filter(|name| registry.get(name).is_none());
    for plugin in names.filter_map(|name| {
        Some(Plugin::describe(&name, Program::find(&name)?, Duration::MAX, registry))
    }) {
        match &plugin.description {
            Err(Obstacle::Broken(fault) | Obstacle::Hung(fault)) => {
                unusable.push((plugin.name, format!("the plug-in {fault}")))
            }
            _ => plugin.register(&mut all, &[]),
        }
    }
    for absent in registry
        .absent()
        .iter()
        .filter(|it| all.get(it.about.name).is_none() && Program::find(it.about.name).is_none())
    {
        unusable.push((absent.about.name.into(), format!("not installed; {}", absent.cure)));
    }
    (all, unusable)
}

/// Each name in `backends`, or in a parameter that is a backend, with the keys under it. What is
/// malformed is left for the reading of the backends to refuse.
fn listed(backends: &Node, registry: &Registry) -> Vec<(String, Vec<String>)> {
    let mut all = Vec::new();
    for item in backends.one_or_more().unwrap_or_default() {
        let Kind::Map(entries) = &item.kind else {
            all.extend(item.text().ok().map(|name| (name, Vec::new())));
            continue;
        };
        for entry in entries {
            let maps = entry
                .value
                .one_or_more()
                .unwrap_or_default()
                .iter()
                .filter_map(|map| map.entries().ok());
            let given = Vec::from_iter(maps.flatten().filter(|it| it.key != SWEEP.name));
            all.push((entry.key.clone(), given.iter().map(|it| it.key.clone()).collect()));
            let params = registry
                .get(&entry.key)
                .map(|it| it.with_defaults().params().to_vec())
                .unwrap_or_default();
            let is_backend = |name: &str| {
                params.iter().any(|it| it.name == name && matches!(it.domain, Domain::Backend(_)))
            };
            all.extend(
                given
                    .iter()
                    .filter(|it| is_backend(&it.key))
                    .flat_map(|it| listed(&it.value, registry)),
            );
        }
    }
    all
}

fn commands(node: &Node, registry: &Registry) -> Result<Vec<(String, Program)>, InputError> {
    let mut commands = Vec::new();
    for entry in node.entries()? {
        if registry.get(&entry.key).is_some() {
            return Err(entry
                .place
                .error(format!("`{}` is built in; give the plug-in another name", entry.key)));
        }
        if entry.key.is_empty()
            || entry.key.len() > 60
            || !entry.key.chars().all(|c| c.is_alphanumeric() || "-_+".contains(c))
        {
            return Err(entry.place.error(
                "a plug-in's name is up to 60 letters, digits, `-`, `_` and `+`; rename it",
            ));
        }
        let (command, folder) = match entry.value.kind {
            Kind::Map(_) => {
                let fields = PLUGINS.map(&entry.value)?;
                (fields.require(&COMMAND)?, fields.get(&FOLDER))
            }
            _ => (&entry.value, None),
        };
        let folder = match folder {
            Some(node) => node.place.resolve(&node.scalar("a folder")?.to_string()),
            None => command.place.resolve(""),
        };
        commands.push((entry.key.clone(), Program { command: words(command)?, folder }));
    }
    Ok(commands)
}

/// A text is parted as a shell would part it, but no shell runs.
fn words(command: &Node) -> Result<Vec<String>, InputError> {
    let wanted = "a command, such as `python3 mine.py`, with its quotes closed";
    let words = match &command.kind {
        Kind::List(items) => Some(
            items
                .iter()
                .map(|item| Ok(item.scalar("a word")?.to_string()))
                .collect::<Result<_, InputError>>()?,
        ),
        _ => shlex::split(&command.scalar(wanted)?.to_string()),
    };
    words
        .filter(|words: &Vec<String>| words.first().is_some_and(|word| !word.is_empty()))
        .ok_or_else(|| command.expected(wanted))
}
