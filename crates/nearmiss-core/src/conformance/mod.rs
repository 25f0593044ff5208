//! The suite that every backend must pass.
//!
//! It is drawn from a registry entry: each query that the backend claims, at its defaults and with
//! each parameter changed in turn, is held to the guarantee that the backend declares for it.

mod check;

pub use check::{Check, Fault, Pools, SEED};

use crate::answer::AnswerList;
use crate::question::{Case, QueryEntry};
use crate::{Domain, Entry, Family, Guarantee, Query, Registry, Settings, Value};

/// A field is slow to build, and a software adapter slow to draw. One that promises nothing is held
/// only to answering alike each time, so it gets one check in this many: at its defaults, and with
/// a parameter changed.
const SLOW_STRIDES: [usize; 2] = [7, 61];

/// In the tests, three threads and each changed parameter get one scene in this many, and the next
/// gets others. It shares no factor with the cycles in which scenes take their scales and margins.
const VARIANT_STRIDE: usize = 5;

/// The hard cases of every problem, with their truth.
pub struct Suite {
    cases: Vec<Posed>,
}

/// A scene and a query, with the right answers.
pub struct Posed {
    /// The scene.
    pub case: Case,
    /// The query.
    pub question: QueryEntry,
    /// The oracle's answers.
    pub truth: AnswerList,
}

impl Posed {
    fn is_for(&self, entry: &Entry, query: Query) -> bool {
        self.question.query() == query && entry.answers_on(self.question.kind(), query)
    }
}

impl Suite {
    /// Makes the scenes of these queries, and asks the oracle. A scene that it refuses is left out.
    pub fn new(registry: &Registry, queries: &[Query], seed: u64) -> Self {
        let mut cases = Vec::new();
        for problem in registry.problems() {
            let shared = std::cell::LazyCell::new(|| (problem.hard_cases)(seed));
            for &question in
                problem.queries.iter().filter(|question| queries.contains(&question.query()))
            {
                let posed = |case: Case| {
                    Some(Posed { truth: question.truth(&case.scene, &|| ()).ok()?, case, question })
                };
                cases.extend(
                    question.hard_cases(shared.clone(), seed).into_iter().filter_map(posed),
                );
            }
        }
        Self { cases }
    }

    /// Every way in which the backend falls short. It runs in this process, so a panic is the
    /// caller's.
    ///
    /// Each query that it claims must be answered on some scene, at the defaults and with each
    /// parameter that is tried.
    pub fn check(&self, entry: &Entry) -> Vec<String> {
        let Ok(pools) = Pools::new() else { return vec!["cannot start threads".into()] };
        let name = entry.about().name;
        let run = |check: &Check, Posed { case, question, truth }: &Posed| {
            let outcome = check.run(entry, *question, &case.scene, truth, &pools);
            outcome.map_err(|fault| {
                format!(
                    "{}, {} on {}: {}",
                    label(name, &check.settings),
                    check.query,
                    case.name,
                    fault.message
                )
            })
        };
        let mut checks = self.checks(entry, &variants(entry), None);
        let mut turns = 0..;
        let has_many = |own: &[(Check, &Posed)]| {
            !own[0].0.settings.is_empty() && own.len() > 4 * VARIANT_STRIDE
        };
        let alike = |(a, _): &(Check, &Posed), (b, _): &(Check, &Posed)| {
            (&a.settings, a.query) == (&b.settings, b.query)
        };
        checks = Vec::from_iter(checks.chunk_by(alike).flat_map(|own| {
            let stride = if has_many(own) { VARIANT_STRIDE } else { 1 };
            own.iter().skip(turns.next().unwrap_or(0) % stride).step_by(stride).cloned()
        }));
        checks
            .iter_mut()
            .zip(0..)
            .for_each(|(it, index)| it.0.threaded &= index % VARIANT_STRIDE == 0);
        let unchecked = entry
            .queries()
            .iter()
            .filter(|&&query| checks.iter().all(|(check, _)| check.query != query));
        let mut faults: Vec<String> =
            unchecked.map(|query| format!("{name}, {query}: there is no hard case")).collect();
        faults.extend(entry.queries().is_empty().then(|| format!("{name} claims no query")));
        for alike in checks.chunk_by(alike) {
            let (check, mut outcomes) =
                (&alike[0].0, Vec::from_iter(alike.iter().map(|(check, posed)| run(check, posed))));
            if outcomes.iter().all(|outcome| *outcome == Ok(false)) {
                // A slow backend has had only a share of the scenes.
                let all = self.cases.iter().filter(|posed| posed.is_for(entry, check.query));
                let answered =
                    all.map(|posed| run(check, posed)).find(|outcome| *outcome != Ok(false));
                outcomes.push(answered.unwrap_or(Err(format!(
                    "{}, {}: no scene is answered",
                    label(name, &check.settings),
                    check.query
                ))));
            }
            faults.extend(outcomes.into_iter().filter_map(Result::err));
        }
        faults
    }

    /// Each of these settings on each scene and query. The first also gets three threads.
    pub fn checks(
        &self,
        entry: &Entry,
        variants: &[Settings],
        held_to: Option<Guarantee>,
    ) -> Vec<(Check, &Posed)> {
        let is_slow =
            entry.about().family == Family::Field || entry.with_defaults().device() != Ok(None);
        let (mut checks, mut turn) = (Vec::new(), 0);
        for (index, settings) in variants.iter().enumerate() {
            let Ok(backend) = entry.configure(settings) else { continue };
            for &query in entry
                .queries()
                .iter()
                .filter(|&&it| index == 0 || !entry.changes(&backend, it).is_empty())
            {
                let promises = held_to.unwrap_or_else(|| backend.guarantee(query, None))
                    != Guarantee::Approximate;
                let all: Vec<&Posed> =
                    self.cases.iter().filter(|posed| posed.is_for(entry, query)).collect();
                let stride = if is_slow && !promises {
                    SLOW_STRIDES[index.min(1)].min(all.len()).max(1)
                } else {
                    1
                };
                let check =
                    Check { settings: settings.clone(), query, held_to, threaded: index == 0 };
                turn += 1;
                checks.extend(
                    all.into_iter()
                        .skip(turn % stride)
                        .step_by(stride)
                        .map(|posed| (check.clone(), posed)),
                );
            }
        }
        checks
    }
}

/// A backend with its settings.
pub fn label(backend: &str, settings: &Settings) -> String {
    settings
        .iter()
        .fold(backend.to_owned(), |label, (name, value)| format!("{label} {name}={value}"))
}

/// The defaults, and then one change at a time. A value may have left its parameter's range, and is
/// then no variant.
pub fn variants(entry: &Entry) -> Vec<Settings> {
    let mut variants = vec![Settings::new()];
    for param in entry.with_defaults().params() {
        let values = match (&param.domain, &param.value) {
            (Domain::Choice(choices), _) => choices.clone(),
            (_, &Value::Flag(flag)) => vec![Value::Flag(!flag)],
            (_, &Value::Integer(count)) => {
                vec![Value::Integer(count / 2), Value::Integer(count + 4)]
            }
            (_, &Value::Number(x)) => vec![Value::Number(if x == 0.0 { 0.1 } else { 2.0 * x })],
            _ => Vec::new(),
        };
        variants.extend(
            values
                .into_iter()
                .filter(|value| *value != param.value)
                .map(|value| [(param.name.into(), value)].into()),
        );
    }
    variants
}
