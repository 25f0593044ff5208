//! Sweeps: a list where one value is expected, `linspace`, `logspace` or a pattern of files,
//! crossed with all the others.
//!
//! A sweep is first reduced to its axes and the points on them that are wanted. That is cheap, so a
//! space far too large to run can still be sampled, or refused. A tree is put together only for a
//! point that is asked for.

mod budget;
mod selection;
mod spaced;

use std::path::PathBuf;

use nearmiss_core::Value;
use nearmiss_core::yaml::{Entry, InputError, Kind, Node};

use budget::weight;
pub(crate) use budget::{Budget, MOST_POINTS};
use selection::{Axis, Selection};
pub(crate) use selection::{MOST_RULES, SWEEP};
use spaced::spaced;

/// One point of a sweep.
pub(crate) struct Variant {
    /// The tree with one value in the place of each sweep.
    pub(crate) node: Node,
    /// Those values, by dotted path.
    pub(crate) swept: Vec<(String, serde_json::Value)>,
    /// Those that came from a pattern: each one's path there, and its file.
    pub(crate) matched: Vec<(String, PathBuf)>,
}

/// What a sweep must know about the keys that it passes.
pub(crate) struct Axes<'a> {
    /// Keys whose value is a list, and so no sweep.
    pub(crate) lists: &'a [&'a str],
    /// Keys that take whole numbers, to which evenly spaced values are rounded.
    pub(crate) whole: &'a [&'a str],
    /// Keys that name a file, for which a pattern may stand.
    pub(crate) files: &'a [&'a str],
    /// For `sample`.
    pub(crate) seed: u64,
    pub(crate) budget: &'a Budget,
}

pub(crate) struct Sweep {
    /// The tree, with nothing where an axis is.
    template: Node,
    axes: Vec<Axis>,
    /// For each point, the index of its value on each axis.
    points: Vec<Vec<u32>>,
}

impl Axes<'_> {
    /// The combinations of the sweeps below `node` that its `sweep` key selects. The last key
    /// varies fastest.
    pub(crate) fn sweep(&self, node: &Node) -> Result<Sweep, InputError> {
        self.sweep_under(node, "")
    }

    fn sweep_under(&self, node: &Node, key: &str) -> Result<Sweep, InputError> {
        let (mut template, mut axes) = (node.clone(), Vec::new());
        let options = node.get(SWEEP.name).filter(|_| key.is_empty());
        if let (Kind::Map(entries), Some(_)) = (&mut template.kind, options) {
            entries.retain(|entry| entry.key != SWEEP.name);
        }
        self.take_axes(&mut template, key, (String::new(), Vec::new()), &mut axes)?;
        let heaviest = |axis: &Axis| axis.values.iter().map(weight).max().unwrap_or(0);
        let weight = weight(&template) + axes.iter().map(heaviest).sum::<usize>();
        let points =
            Selection::read(options, &axes, self.budget)?.points(self.seed, weight, &node.place)?;
        Ok(Sweep { template, axes, points })
    }

    fn take_axes(
        &self,
        node: &mut Node,
        key: &str,
        (path, steps): (String, Vec<usize>),
        axes: &mut Vec<Axis>,
    ) -> Result<(), InputError> {
        if let Some(list) = spaced(node, self.whole.contains(&key), self.budget)? {
            *node = list;
        }
        if let Some(matches) =
            self.files.contains(&key).then(|| node.matches()).transpose()?.flatten()
        {
            let value = |(file, _): &(PathBuf, String)| {
                let written = file.strip_prefix(&node.place.source.folder).unwrap_or(file);
                let kind = Kind::Scalar(Value::Text(written.display().to_string()));
                Node { kind, place: node.place.clone() }
            };
            axes.push(Axis { path, steps, values: matches.iter().map(value).collect(), matches });
            node.kind = Kind::Null;
            return Ok(());
        }
        match &mut node.kind {
            Kind::List(_) if !self.lists.contains(&key) => {
                axes.push(Axis {
                    path,
                    steps,
                    values: self.values_of(node, key)?,
                    matches: Vec::new(),
                });
                node.kind = Kind::Null;
            }
            Kind::Map(entries) => {
                for (index, Entry { key, value, .. }) in entries.iter_mut().enumerate() {
                    let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                    self.take_axes(value, key, (path, [&steps[..], &[index]].concat()), axes)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The items of a list. One that holds sweeps of its own stands for all their points.
    fn values_of(&self, list: &Node, key: &str) -> Result<Vec<Node>, InputError> {
        let mut values = Vec::new();
        for item in list.one_or_more()? {
            if matches!(item.kind, Kind::Scalar(_)) && !self.files.contains(&key) {
                values.push(item.clone());
                continue;
            }
            for Variant { node, .. } in self.sweep_under(item, key)?.variants() {
                self.budget.keep(weight(&node), &item.place)?;
                values.push(node);
            }
        }
        Ok(values)
    }
}

impl Sweep {
    pub(crate) fn len(&self) -> usize {
        self.points.len()
    }

    pub(crate) fn variants(&self) -> impl Iterator<Item = Variant> {
        self.points.iter().map(|point| {
            let (mut node, mut swept, mut matched) =
                (self.template.clone(), Vec::new(), Vec::new());
            for (axis, &index) in self.axes.iter().zip(point) {
                let value = &axis.values[index as usize];
                swept.push((axis.path.clone(), axis.shown(index as usize)));
                matched.extend(
                    axis.matches.get(index as usize).map(|it| (axis.path.clone(), it.0.clone())),
                );
                put(&mut node, &axis.steps, value);
            }
            Variant { node, swept, matched }
        })
    }
}

fn put(node: &mut Node, steps: &[usize], value: &Node) {
    match (&mut node.kind, steps) {
        (Kind::Map(entries), [step, rest @ ..]) => put(&mut entries[*step].value, rest, value),
        _ => *node = value.clone(),
    }
}
