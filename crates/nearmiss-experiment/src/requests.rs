//! `figures` and `claims`. Every name and value in them is held to the planned trials, before
//! anything is run.

use std::collections::{BTreeMap, BTreeSet};

use nearmiss_core::yaml::{Form, InputError, Key, Map, Node};
use nearmiss_core::{Query, Registry, suggest};
use nearmiss_results::{
    BANDS, BandRow, Claim, Facts, FigureRequest, Filter, Rule, Test, TrialRow, admits, same_value,
};
use serde_json::Value;

use crate::scenes::{SceneSpec, spelled};
use crate::trial::Trial;

pub(crate) const FIGURES: Key = Key::new(
    "figures",
    Form::Either(&[Form::List(&FIGURE_FORM), Form::Nothing]),
    "Figures of your own",
);
pub(crate) const CLAIMS: Key = Key::new(
    "claims",
    Form::Either(&[
        Form::List(&Form::Map(|| Map::new("claim", [CLAIM, TESTS, FIGURE]))),
        Form::Nothing,
    ]),
    "Statements that the report judges from the results",
);

const FIGURE_FORM: Form =
    Form::Map(|| Map::new("figure", [TITLE, X, Y, SERIES, FACET, FILTER, LINEAR]));
const FILTER_FORM: Form = Form::Either(&[Form::ByName(&Form::List(&Form::Text)), Form::Nothing]);
const NAMES: Form = Form::Either(&[Form::List(&Form::Text), Form::Nothing]);
const TITLE: Key = Key::new("title", Form::Text, "What stands above it");
const X: Key = Key::required(
    "x",
    Form::Text,
    "mean_us",
    "A column of summary.csv, a parameter, a swept value of the scene, `gap` or `speed`",
);
const Y: Key = Key::required("y", Form::Text, "error_rate", "Likewise");
const SERIES: Key =
    Key::new("series", NAMES, "What tells the curves apart. By default, the backend");
const FACET: Key =
    Key::new("facet", NAMES, "What gets a figure for each value, beside the scene and the query");
const FILTER: Key = Key::new(
    "filter",
    FILTER_FORM,
    "Names, each with the value or the values that a row must have",
);
const LINEAR: Key = Key::new(
    "linear",
    Form::List(&Form::Word(|| vec![X.name, Y.name])),
    "The axes that are not logarithmic",
);

const CLAIM: Key = Key::required("claim", Form::Text, "Mine is faster.", "What is said");
const TESTS: Key = Key::required(
    "tests",
    Form::List(&Form::Map(test_keys)),
    "[{of: mean_us, filter: {backend: wide}, less_than: {backend: obb}}]",
    "What must be so if it is true",
);
const FIGURE: Key = Key::new("figure", FIGURE_FORM, "What shows it");
const OF: Key = Key::required("of", Form::Text, "mean_us", "The column that is judged");
const BY: Key =
    Key::or("by", Form::AtLeast(1.0), nearmiss_core::Value::Integer(1), "The least factor");
const AT_EQUAL: Key =
    Key::new("at_equal", Form::Text, "Only the rivals count that are no greater in this column");
const CONTROL: Key = Key::new(
    "control",
    FILTER_FORM,
    "A scene or a crippled backend on which the test must fail, as changes to `filter`. Its rows \
     are no part of the verdict",
);
/// In twos, of which the first wants the lower value.
const RULES: [Key; 6] = [
    Key::new("at_most", Form::Number, "A number"),
    Key::new("at_least", Form::Number, "A number"),
    Key::new("less_than", FILTER_FORM, "The rows that differ from it in this alone"),
    Key::new("more_than", FILTER_FORM, "The rows that differ from it in this alone"),
    Key::new("falls_with", Form::Text, "A parameter or a column"),
    Key::new("rises_with", Form::Text, "A parameter or a column"),
];

fn test_keys() -> Map {
    Map::new("test", [OF, FILTER]).with_one_of(RULES).with([BY, AT_EQUAL, CONTROL])
}

/// The columns whose values the plan tells.
const PLANNED: [&str; 6] = ["scene", "scene_group", "query", "backend", "label", "threads"];
const MOST_REQUESTS: usize = 200;

pub(super) struct Vocabulary {
    /// Each name that a request may use, with its values as JSON if those are known beforehand.
    names: BTreeMap<String, BTreeSet<String>>,
    /// What is chosen for each trial, whatever its scene.
    trials: Vec<Facts>,
}

impl Vocabulary {
    pub(super) fn of(
        scenes: &[SceneSpec],
        blocks: &[(Query, Vec<Trial>)],
        registry: &Registry,
    ) -> Self {
        let columns = TrialRow::default()
            .facts(Some(("gap", &BandRow::default())))
            .into_iter()
            .chain(TrialRow::default().facts(None));
        let mut names: BTreeMap<_, BTreeSet<String>> = columns
            .map(|(name, _)| name)
            .chain(["speed".into()])
            .map(|name| (name, BTreeSet::new()))
            .collect();
        let scores = registry.questions().flat_map(|question| question.describe().scores);
        names.extend(scores.map(|score| (score.name.into_owned(), BTreeSet::new())));
        let measured: BTreeSet<String> =
            names.keys().filter(|name| !PLANNED.contains(&name.as_str())).cloned().collect();
        let scenes = scenes.iter().map(|scene| TrialRow {
            scene: scene.name.clone(),
            scene_group: scene.group.clone(),
            scene_params: scene.params.clone(),
            ..TrialRow::default()
        });
        let trials = blocks
            .iter()
            .flat_map(|(query, trials)| trials.iter().map(move |trial| (query, trial)));
        let chosen = |row: TrialRow| -> Facts {
            row.facts(None)
                .into_iter()
                .filter(|(name, value)| !measured.contains(name) && *value != "")
                .collect()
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
                let entry = registry.get(trial.backend);
                facts.extend(
                    entry.map(|entry| ("family".into(), entry.about().family.to_string().into())),
                );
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
        Err(format!(
            "`{name}` is no column of summary.csv, no parameter and no swept value; {nearest}"
        ))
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
            return Err(node.place.error(format!(
                "`{name}` is not a number; write a name such as mean_us or triangles"
            )));
        }
        Ok(name)
    }

    /// Whether the experiment sets this, so that a curve can run along it.
    fn is_chosen(&self, name: &str) -> bool {
        !self.names[name].is_empty()
            || BANDS.contains(&name)
            || name.starts_with("triangles")
            || ["params", "scene_params"]
                .iter()
                .any(|prefix| self.names.contains_key(&format!("{prefix}.{name}")))
    }

    fn names(&self, node: &Node) -> Result<Vec<String>, InputError> {
        node.zero_or_more().iter().map(|name| self.name(name)).collect()
    }

    fn filter(&self, node: &Node) -> Result<Filter, InputError> {
        let mut filter = Filter::new();
        for entry in node.entries()? {
            self.check_name(&entry.key).map_err(|fault| entry.place.error(fault))?;
            let known: Vec<Value> = self.names[&entry.key]
                .iter()
                .filter_map(|json| serde_json::from_str(json).ok())
                .collect();
            for item in entry.value.one_or_more()? {
                let value = item.to_json();
                if !known.is_empty() && !known.iter().any(|known| same_value(known, &value)) {
                    let choices: Vec<String> = known.iter().take(40).map(spelled).collect();
                    let cure = suggest(&spelled(&value), choices.iter().map(String::as_str));
                    return Err(item
                        .place
                        .error(format!("no trial has this `{}`; {cure}", entry.key)));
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
        let (fields, mut linear) = (FIGURE.map(node)?, [false; 2]);
        for axis in fields.get(&LINEAR).map_or(&[][..], Node::zero_or_more) {
            linear[usize::from(
                LINEAR.word(axis).map_err(|_| axis.expected("`x` or `y`"))? == Y.name,
            )] = true;
        }
        Ok(FigureRequest {
            title: fields.read(&TITLE, Node::text)?.unwrap_or_default(),
            axes: [self.name(fields.require(&X)?)?, self.quantity(fields.require(&Y)?)?],
            linear,
            series: fields
                .read(&SERIES, |node| self.names(node))?
                .unwrap_or(vec!["backend".into()]),
            facet: fields.read(&FACET, |node| self.names(node))?.unwrap_or_default(),
            filter: fields.read(&FILTER, |node| self.filter(node))?.unwrap_or_default(),
        })
    }

    pub(super) fn claim(&self, node: &Node) -> Result<Claim, InputError> {
        let fields = CLAIMS.map(node)?;
        let tests = fields.require(&TESTS)?;
        tests.one_or_more()?;
        Ok(Claim {
            statement: fields.require(&CLAIM)?.text()?,
            tests: each(tests, |test| self.test(test))?,
            figure: fields.get(&FIGURE).map(|figure| self.figure(figure)).transpose()?,
        })
    }

    fn test(&self, node: &Node) -> Result<Test, InputError> {
        let fields = TESTS.map(node)?;
        let (name, against) = fields.one_of(&test_keys(), "a test has exactly one rule")?;
        let index = RULES.iter().position(|rule| rule.name == name).unwrap_or_default();
        let rule = match index / 2 {
            0 => Rule::Bound(against.number()?),
            1 => Rule::Rivals(
                self.filter(against)?,
                fields.get(&AT_EQUAL).map(|name| self.quantity(name)).transpose()?,
            ),
            _ => match self.quantity(against)? {
                name if self.is_chosen(&name) => Rule::Trend(name),
                name => {
                    return Err(against
                        .place
                        .error(format!("`{name}` is measured; write something that is swept")));
                }
            },
        };
        let stray = [(AT_EQUAL, index / 2 != 1), (BY, index / 2 == 0)];
        if let Some((key, _)) =
            stray.iter().find(|(key, is_stray)| *is_stray && fields.get(key).is_some())
        {
            return Err(node
                .place
                .error(format!("`{}` means nothing beside `{name}`; remove it", key.name)));
        }
        let of = self.quantity(fields.require(&OF)?)?;
        if BANDS.contains(&of.as_str()) || !self.names[&of].is_empty() {
            return Err(node
                .place
                .error(format!("`{of}` is not measured; write a column such as mean_us")));
        }
        let filter = fields.read(&FILTER, |node| self.filter(node))?.unwrap_or_default();
        let control = fields.read(&CONTROL, |node| self.filter(node))?.unwrap_or_default();
        Ok(Test { of, filter, rule, lower: index % 2 == 0, by: fields.number(&BY)?, control })
    }
}

pub(super) fn each<T>(
    list: &Node,
    read: impl Fn(&Node) -> Result<T, InputError>,
) -> Result<Vec<T>, InputError> {
    match list.zero_or_more() {
        items if items.len() > MOST_REQUESTS => Err(list
            .place
            .error(format!("this list may have {MOST_REQUESTS} items; split the experiment"))),
        items => items.iter().map(read).collect(),
    }
}
