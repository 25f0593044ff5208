//! Whether a second run of an experiment bears out the first: its answers, and its ranking.

use std::collections::HashMap;
use std::path::Path;

use crate::compare::Comparison;
use crate::significance::LEVEL;
use crate::{Choice, Contest, Results, StoreError, Times};

/// More of a query's choices than this are compared only with the fastest so many.
const MOST_LEADERS: usize = 50;

/// What a second run has shown. Each fault is a sentence.
#[derive(Debug, Default)]
pub struct Reproduction {
    /// The trials whose answers were compared.
    pub trials: usize,
    /// Those whose answers depend on the clock, and were not.
    pub by_the_clock: usize,
    /// Whether only the counts of errors were compared, for want of the first run's answers.
    pub by_counts: bool,
    /// How the answers differ.
    pub answers: Vec<String>,
    /// The pairs of trials whose times the first run could tell apart.
    pub ordered: usize,
    /// Those of them that the second cannot.
    pub blurred: usize,
    /// Those that it puts the other way round, and any winner that no longer meets its
    /// requirements.
    pub ranking: Vec<String>,
}

impl Reproduction {
    /// Compares the runs in two folders.
    pub fn new(first: &Path, second: &Path) -> Result<Self, StoreError> {
        let (comparison, mut own) =
            (Comparison::new(first, second, f64::INFINITY)?, Self::default());
        own.answers.extend(comparison.only_old.iter().map(|trial| format!("{trial} was not run")));
        for pair in &comparison.pairs {
            let [old, new] = pair.status;
            let fault = match pair.changes.iter().filter(|it| !it.is_rounding()).count() {
                _ if !pair.same_scene => "the scene came out differently".into(),
                _ if pair.is_newly_without_result() => format!("it was {old}, and is now {new}"),
                _ if pair.reads_the_clock || !pair.has_changed() => String::new(),
                0 => "its counts of errors differ".into(),
                changed => format!("{changed} of its answers differ"),
            };
            let title = format!("{}, {}: {}", pair.scene, pair.query, pair.label);
            own.answers.extend((!fault.is_empty()).then(|| format!("{title}: {fault}")));
            own.by_counts |= pair.error_counts.is_some();
            *if pair.reads_the_clock { &mut own.by_the_clock } else { &mut own.trials } += 1;
        }
        let runs = [Results::load(first)?, Results::load(second)?];
        let times = runs.each_ref().map(|run| Times::new(&run.repeats));
        for old in Contest::all(&runs[0].trials) {
            for new in Contest::all(&runs[1].trials).iter().filter(|it| it.query == old.query) {
                own.rank([&old, new], &times);
                own.decide([&old, new], &runs[0], &times);
            }
        }
        Ok(own)
    }

    /// An order counts as reversed only if each run is sure of its own, which chance does to two
    /// equal trials once in 800 times.
    fn rank(&mut self, [old, new]: [&Contest; 2], [before, after]: &[Times; 2]) {
        let scenes: HashMap<_, _> = new.scenes.iter().zip(0..).collect();
        let choices: HashMap<_, _> = new.choices.iter().map(|it| (it.label(), it)).collect();
        let both: Vec<[&Choice; 2]> =
            old.choices.iter().filter_map(|it| Some([it, *choices.get(&it.label())?])).collect();
        let order = |times: &Times, [a, b]: [&Choice; 2], scene: usize| {
            let ratio = times.ratio([&a.rows[scene], &b.rows[scene]])?;
            (ratio.p_value()? < LEVEL).then_some(ratio.value < 1.0)
        };
        for (scene, name) in old.scenes.iter().enumerate() {
            let Some(&later) = scenes.get(name) else { continue };
            for (place, a) in both.iter().enumerate().take(MOST_LEADERS) {
                for b in &both[place + 1..] {
                    let Some(was_faster) = order(before, [a[0], b[0]], scene) else { continue };
                    self.ordered += 1;
                    match order(after, [a[1], b[1]], later) {
                        None => self.blurred += 1,
                        Some(is_faster) if is_faster == was_faster => {}
                        Some(_) => {
                            let [was, is] =
                                if was_faster { [a, b] } else { [b, a] }.map(|it| it[0].label());
                            let query = old.query;
                            self.ranking.push(format!(
                                "{name}, {query}: {was} was faster than {is}, and is now slower"
                            ));
                        }
                    }
                }
            }
        }
    }

    /// The first run's winner must still qualify.
    fn decide(&mut self, [old, new]: [&Contest; 2], first: &Results, [before, after]: &[Times; 2]) {
        let requirements = &first.manifest.requirements;
        let Some(winner) =
            old.decide(requirements, before).winner.filter(|_| !requirements.is_empty())
        else {
            return;
        };
        let (label, decision) = (old.choices[winner].label(), new.decide(requirements, after));
        let stands = new
            .choices
            .iter()
            .zip(&decision.shortfalls)
            .any(|(it, own)| it.label() == label && own.is_empty());
        self.ranking.extend(
            (!stands).then(|| format!("{}: {label} no longer meets the requirements", old.query)),
        );
    }
}
