//! What a plug-in says of itself.

use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use nearmiss_core::problem::QueryEntry;
use nearmiss_core::{Family, Guarantee, Query, Registry, SceneKind, suggest};
use serde::{Deserialize, Serialize};

use crate::process::{Process, first_word, quoted};
use crate::supervised::with_output;
use crate::{Obstacle, Program};

/// The queries, the parameters and the origin of a plug-in.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Description {
    /// Its own version, or that of its library. May be empty.
    pub version: String,
    pub(crate) summary: String,
    pub(crate) citation: String,
    pub(crate) departures: Vec<String>,
    pub(crate) family: Option<Family>,
    pub(crate) queries: Vec<(Query, Guarantee)>,
    /// Those on which it answers them. Without any, the first that poses each.
    pub(crate) kinds: Vec<SceneKind>,
    pub(crate) params: Vec<Declared>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) form: Form,
    /// Empty for all.
    pub(crate) queries: Vec<Query>,
}

/// Each with its default first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Form {
    Flag(bool),
    Integer([u32; 3]),
    Number([f64; 3]),
    Choice(usize, Vec<String>),
}

pub(crate) fn ask(
    program: &Program,
    registry: &Registry,
    timeout: Duration,
) -> Result<Description, Obstacle> {
    let (mut process, child) =
        Process::start(program, Stdio::piped(), None).map_err(Obstacle::Broken)?;
    let ((sender, greeting), mut time_left) = (mpsc::channel(), timeout);
    thread::spawn(move || sender.send(process.greet()));
    let output = || with_output(&child.last_output());
    let Ok(lines) = child.wait_for(&greeting, &mut time_left) else {
        return Err(Obstacle::Hung(format!(
            "did not describe itself in {} s{}",
            timeout.as_secs_f64(),
            output()
        )));
    };
    lines
        .and_then(|lines| parse(&lines, registry))
        .map_err(|fault| Obstacle::Broken(fault + &output()))
}

pub(crate) fn parse(lines: &[String], registry: &Registry) -> Result<Description, String> {
    let mut description = Description::default();
    for line in lines {
        let clean = line.replace(char::is_control, " ");
        description
            .take(&clean, registry)
            .map_err(|fault| format!("describes itself by {}, but {fault}", quoted(line)))?;
    }
    if description.queries.is_empty() {
        return Err("declares no query; add one, such as `query intersect approximate`".into());
    }
    Ok(description)
}

impl Description {
    /// All that it may be asked.
    pub(crate) fn questions(&self, registry: &Registry) -> Vec<QueryEntry> {
        let of_query = |&(query, _): &(Query, Guarantee)| {
            let posed = registry.questions().filter(move |question| question.query() == query);
            let declared = posed
                .filter(|question| self.kinds.is_empty() || self.kinds.contains(&question.kind()));
            declared.take(self.kinds.len().max(1))
        };
        self.queries.iter().flat_map(of_query).collect()
    }

    fn take(&mut self, line: &str, registry: &Registry) -> Result<(), String> {
        let (keyword, rest) = first_word(line);
        match keyword {
            "summary" => self.summary = rest.into(),
            "version" => self.version = rest.into(),
            "citation" => self.citation = rest.into(),
            "departure" => self.departures.push(rest.into()),
            "family" => self.family = Some(named("family", rest, Family::ALL)?),
            "scenes" => {
                let known: Vec<SceneKind> =
                    registry.problems().iter().map(|problem| problem.kind).collect();
                self.kinds = rest
                    .split_whitespace()
                    .map(|kind| named("kind", kind, &known))
                    .collect::<Result<_, _>>()?;
            }
            "query" => {
                let (query, guarantee) = first_word(rest);
                let query = named("query", query, &registry.queries())?;
                if self.queries.iter().any(|&(known, _)| known == query) {
                    return Err("each query is declared once".into());
                } else if registry
                    .questions()
                    .all(|question| question.query() != query || question.form().is_empty())
                {
                    return Err(format!("the protocol has no answer to {query}"));
                }
                self.queries.push((query, named("guarantee", guarantee, Guarantee::ALL)?));
            }
            "flag" | "integer" | "number" | "choice" => {
                let (name, rest) = first_word(rest);
                let is_plain = !name.is_empty()
                    && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
                if !is_plain
                    || ["sweep", "include"].contains(&name)
                    || self.params.iter().any(|it| it.name == name)
                {
                    let rule =
                        "a parameter needs a name of its own, of letters, digits, `-` and `_`";
                    return Err(format!("{rule}, other than `sweep` and `include`"));
                }
                let (form, help) = form(keyword, rest)?;
                self.params.push(Declared {
                    name: name.into(),
                    help: help.into(),
                    form,
                    queries: Vec::new(),
                });
            }
            "only" => {
                let queries =
                    rest.split_whitespace().map(|query| named("query", query, &registry.queries()));
                self.params.last_mut().ok_or("`only` follows a parameter")?.queries =
                    queries.collect::<Result<_, _>>()?;
            }
            _ => {
                let known = "summary version citation departure family query flag integer number choice \
                     only end";
                return Err(format!(
                    "that is no line of a description; {}",
                    suggest(keyword, known.split(' '))
                ));
            }
        }
        Ok(())
    }
}

fn named<T: Copy + ToString>(what: &str, word: &str, all: &[T]) -> Result<T, String> {
    let names: Vec<String> = all.iter().map(T::to_string).collect();
    let unknown =
        || format!("there is no such {what}; {}", suggest(word, names.iter().map(String::as_str)));
    names.iter().position(|name| name == word).map(|index| all[index]).ok_or_else(unknown)
}

/// The form of a parameter, and the help that follows it.
fn form<'a>(keyword: &str, rest: &'a str) -> Result<(Form, &'a str), &'static str> {
    let (default, after_default) = first_word(rest);
    match keyword {
        "flag" => Ok((
            Form::Flag(default.parse().map_err(|_| "a flag's default is `true` or `false`")?),
            after_default,
        )),
        "integer" => range(rest).map(|(range, help)| (Form::Integer(range), help)).ok_or(
            "an integer has its default, its least and its greatest value, from 0 to 4294967295, \
             the first between the others",
        ),
        "number" => range(rest)
            .filter(|(range, _): &([f64; 3], _)| range[0].is_finite())
            .map(|(range, help)| (Form::Number(range), help))
            .ok_or(
                "a number has its default, its least and its greatest value, the first between the \
             others",
            ),
        _ => {
            let (choices, help) = first_word(after_default);
            let choices: Vec<String> = choices.split(',').map(str::to_owned).collect();
            if choices
                .iter()
                .any(|word| word.parse::<i64>().is_ok_and(|number| number.to_string() != *word))
            {
                return Err("a choice that is a whole number has no sign `+` and no leading zero");
            }
            let usual = choices
                .iter()
                .position(|choice| choice == default)
                .filter(|_| !choices.contains(&String::new()));
            Ok((
                Form::Choice(
                    usual.ok_or(
                        "a choice has its default, and then all its words with commas between",
                    )?,
                    choices,
                ),
                help,
            ))
        }
    }
}

fn range<T: std::str::FromStr + PartialOrd>(mut rest: &str) -> Option<([T; 3], &str)> {
    let mut next = || {
        let word;
        (word, rest) = first_word(rest);
        word.parse::<T>().ok()
    };
    let [default, least, most] = [next()?, next()?, next()?];
    (least <= default && default <= most).then_some(([default, least, most], rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_line_is_quoted_with_its_cure() {
        let mut registry = Registry::default();
        nearmiss_core::problems::register(&mut registry);
        for (line, cure) in [
            ("query intersects exact", "did you mean `intersect`?"),
            ("query pairs perfect", "no such guarantee"),
            ("query distance exact", "declared once"),
            ("integer k 9 1 8 Help", "between the others"),
            ("number k nan 0 1", "between the others"),
            ("choice k c a,b Help", "commas between"),
            ("flag sweep true", "a name of its own"),
            ("only distance", "follows a parameter"),
            ("Loading...", "no line of a description"),
        ] {
            let fault =
                parse(&["query distance sound".into(), line.into()], &registry).unwrap_err();
            assert!(fault.contains(line) && fault.contains(cure), "{fault}");
        }
    }
}
