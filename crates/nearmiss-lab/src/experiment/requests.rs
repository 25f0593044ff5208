//! `figures` and `claims`. Every name and value in them is held to the planned trials, before anything is run.

use std::collections::{BTreeMap, BTreeSet};

use nearmiss_core::suggest;
use serde_json::Value;

use super::Experiment;
use super::scene::spelled;
use crate::InputError;
use crate::document::{Fields, Node, same_value};
use crate::results::{BANDS, BandRow, Claim, Facts, FigureRequest, Filter, Rule, Test, TrialRow, admits};

/// The columns whose values the plan tells.
const PLANNED: [&str; 6] = ["scene", "scene_group", "query", "backend", "label", "threads"];
const RULES: [&str; 6] = ["at_most", "at_least", "less_than", "more_than", "falls_with", "rises_with"];
const MOST_REQUESTS: usize = 200;

pub(super) struct Vocabulary {
    /// Each name that a request may use, with its values as JSON if those are known beforehand.
    names: BTreeMap<String, BTreeSet<String>>,
    /// What is chosen for each trial, whatever its scene.
    trials: Vec<Facts>,
}

impl Vocabulary {
    pub(super) fn of(experiment: &Experiment) -> Self {
        let columns = TrialRow::default()
            .facts(Some(("gap", &BandRow::default())))
            .into_iter()
            .chain(TrialRow::default().facts(None));
        let mut names: BTreeMap<_, BTreeSet<String>> =
            columns.map(|(name, _)| name).chain(["speed".into()]).map(|name| (name, BTreeSet::new())).collect();
        let measured: BTreeSet<String> =
            names.keys().filter(|name| !PLANNED.contains(&name.as_str())).cloned().collect();
        let scenes = experiment.scenes.iter().map(|scene| TrialRow {
            scene: scene.name.clone(),
            scene_group: scene.group.clone(),
            scene_params: scene.params.clone(),
            ..TrialRow::default()
        });
        let trials =
            experiment.trials.iter().flat_map(|(query, trials)| trials.iter().map(move |trial| (query, trial)));
        let chosen = |row: TrialRow| -> Facts {
            row.facts(None).into_iter().filter(|(name, value)| !measured.contains(name) && *value != "").collect()
        };
        let trials: Vec<Facts> = trials
            .map(|(query, trial)| {
                let mut facts = chosen(TrialRow {
                    query: query.to_string(),
                    backend: trial.backend.into(),
                    label: trial.label.clone(),
                    params: trial.params(),
                    threads: trial.threads,
                    ..TrialRow::default()
                });
                let entry = experiment.cast.registry.get(trial.backend);
                facts.extend(entry.map(|entry| ("family".into(), entry.about().family.to_string().into())));
                facts
            })
            .collect();
        for (name, value) in scenes.map(chosen).chain(trials.iter().cloned()).flatten() {
            if name == "scene_group" {
                names.entry("scene".into()).or_default().insert(value.to_string());
            }
            names.entry(name).or_default().insert(value.to_string());
        }
        Self { names, trials }
    }

    fn check_name(&self, name: &str) -> Result<(), String> {
        if self.names.contains_key(name) {
            return Ok(());
        }
        let cure = suggest(name, self.names.keys().map(String::as_str));
        let nearest = cure.split(" The choices").next().unwrap_or_default();
        Err(format!("`{name}` is no column of summary.csv, no parameter and no swept value; {nearest}"))
    }

    fn name(&self, node: &Node) -> Result<String, InputError> {
        let name = node.text()?;
        self.check_name(&name).map(|()| name).map_err(|fault| node.place.error(fault))
    }

    /// The name of something that is not text.
    fn quantity(&self, node: &Node) -> Result<String, InputError> {
        let name = self.name(node)?;
        let is_text = TrialRow::default().facts(None).get(&name).is_some_and(Value::is_string)
            || self.names[&name].iter().next_back().is_some_and(|json| json.starts_with('"'));
        if is_text {
            return Err(node
                .place
                .error(format!("`{name}` is not a number; write a name such as mean_us or triangles")));
        }
        Ok(name)
    }

    /// Whether the experiment sets this, so that a curve can run along it.
    fn is_chosen(&self, name: &str) -> bool {
        !self.names[name].is_empty()
            || BANDS.contains(&name)
            || name.starts_with("triangles")
            || ["params", "scene_params"].iter().any(|prefix| self.names.contains_key(&format!("{prefix}.{name}")))
    }

    fn names(&self, node: &Node) -> Result<Vec<String>, InputError> {
        node.zero_or_more().iter().map(|name| self.name(name)).collect()
    }

    fn filter(&self, node: &Node) -> Result<Filter, InputError> {
        let mut filter = Filter::new();
        for entry in node.entries()? {
            self.check_name(&entry.key).map_err(|fault| entry.place.error(fault))?;
            let known: Vec<Value> =
                self.names[&entry.key].iter().filter_map(|json| serde_json::from_str(json).ok()).collect();
            for item in entry.value.one_or_more()? {
                let value = item.to_json(false);
                if !known.is_empty() && !known.iter().any(|known| same_value(known, &value)) {
                    let choices: Vec<String> = known.iter().take(40).map(spelled).collect();
                    let cure = suggest(&spelled(&value), choices.iter().map(String::as_str));
                    return Err(item.place.error(format!("no trial has this `{}`; {cure}", entry.key)));
                }
                filter.entry(entry.key.clone()).or_default().push(value);
            }
        }
        let mut of_trials = filter.clone();
        of_trials.retain(|name, _| {
            self.trials.iter().any(|trial| trial.contains_key(name))
                && !self.names.contains_key(&format!("scene_params.{name}"))
        });
        if !self.trials.iter().any(|trial| admits(&of_trials, trial)) {
            return Err(node.place.error("no trial has all of these values at once; remove one"));
        }
        Ok(filter)
    }

    pub(super) fn figure(&self, node: &Node) -> Result<FigureRequest, InputError> {
        let fields = Fields::of(node, &["title", "x", "y", "series", "facet", "filter", "linear"])?;
        let mut linear = [false; 2];
        for axis in fields.get("linear").map_or(&[][..], Node::zero_or_more) {
            linear[["x", "y"]
                .iter()
                .position(|name| axis.text().is_ok_and(|it| it == *name))
                .ok_or_else(|| axis.expected("`x` or `y`"))?] = true;
        }
        Ok(FigureRequest {
            title: fields.or("title", String::new(), Node::text)?,
            axes: [self.name(fields.require("x", "mean_us")?)?, self.quantity(fields.require("y", "error_rate")?)?],
            linear,
            series: fields.or("series", vec!["backend".into()], |node| self.names(node))?,
            facet: fields.or("facet", Vec::new(), |node| self.names(node))?,
            filter: fields.or("filter", Filter::new(), |node| self.filter(node))?,
        })
    }

    pub(super) fn claim(&self, node: &Node) -> Result<Claim, InputError> {
        let fields = Fields::of(node, &["claim", "tests", "figure"])?;
        let tests = fields.require("tests", "[{of: mean_us, filter: {backend: wide}, less_than: {backend: obb}}]")?;
        tests.one_or_more()?;
        Ok(Claim {
            statement: fields.require("claim", "Mine is faster.")?.text()?,
            tests: each(tests, |test| self.test(test))?,
            figure: fields.get("figure").map(|figure| self.figure(figure)).transpose()?,
        })
    }

    fn test(&self, node: &Node) -> Result<Test, InputError> {
        let fields = Fields::of(node, &[&["of", "filter", "by", "at_equal"][..], &RULES].concat())?;
        let given: Vec<(usize, &Node)> =
            RULES.iter().enumerate().filter_map(|(index, key)| Some((index, fields.get(key)?))).collect();
        let [(index, against)] = given[..] else {
            return Err(node.place.error(format!("a test has exactly one of {}", RULES.join(", "))));
        };
        let rule = match index / 2 {
            0 => Rule::Bound(against.number()?),
            1 => {
                Rule::Rivals(self.filter(against)?, fields.get("at_equal").map(|name| self.quantity(name)).transpose()?)
            }
            _ => match self.quantity(against)? {
                name if self.is_chosen(&name) => Rule::Trend(name),
                name => {
                    return Err(against.place.error(format!("`{name}` is measured; write something that is swept")));
                }
            },
        };
        let stray = [("at_equal", index / 2 != 1), ("by", index / 2 == 0)]
            .into_iter()
            .find(|&(key, is_stray)| is_stray && fields.get(key).is_some());
        if let Some((key, _)) = stray {
            return Err(node.place.error(format!("`{key}` means nothing beside `{}`; remove it", RULES[index])));
        }
        let of = self.quantity(fields.require("of", "mean_us")?)?;
        if BANDS.contains(&of.as_str()) || !self.names[&of].is_empty() {
            return Err(node.place.error(format!("`{of}` is not measured; write a column such as mean_us")));
        }
        let factor = |node: &Node| {
            node.number().ok().filter(|&by| by >= 1.0).ok_or_else(|| node.expected("a factor of 1 or more"))
        };
        let filter = fields.or("filter", Filter::new(), |node| self.filter(node))?;
        Ok(Test { of, filter, rule, lower: index % 2 == 0, by: fields.or("by", 1.0, factor)? })
    }
}

pub(super) fn each<T>(list: &Node, read: impl Fn(&Node) -> Result<T, InputError>) -> Result<Vec<T>, InputError> {
    match list.zero_or_more() {
        items if items.len() > MOST_REQUESTS => {
            Err(list.place.error(format!("this list may have {MOST_REQUESTS} items; split the experiment")))
        }
        items => items.iter().map(read).collect(),
    }
}
