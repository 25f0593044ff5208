//! The fastest trial for each error that a user might put up with.

use super::{Block, Trial};

pub(super) const BUDGETS: [(f64, &str); 4] =
    [(0.0, "0"), (0.001, "0.1%"), (0.01, "1%"), (0.05, "5%")];

/// Neighbouring budgets that have the same winners.
pub(crate) struct Budget<'a> {
    pub names: Vec<&'static str>,
    /// The fastest trial and its time, without its build and with it.
    pub fastest: [Option<(&'a Trial<'a>, f64)>; 2],
}

pub(crate) fn budgets<'a>(block: &'a Block<'a>) -> Vec<Budget<'a>> {
    let mut rows: Vec<Budget> = Vec::new();
    for (budget, name) in BUDGETS {
        let fastest = [Trial::time_us, Trial::time_with_build_us].map(|time| {
            let allowed = block.trials.iter().filter(|trial| keeps_within(trial, budget));
            allowed
                .filter_map(|trial| Some((trial, time(trial)?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        });
        let winners = |fastest: [Option<(&Trial<'a>, f64)>; 2]| {
            fastest.map(|won| won.map(|(trial, _)| trial.variant))
        };
        match rows.last_mut() {
            Some(last) if winners(last.fastest) == winners(fastest) => last.names.push(name),
            _ => rows.push(Budget { names: vec![name], fastest }),
        }
    }
    rows
}

/// A quantile of zero still allows a few errors, and a budget of zero allows none.
pub(super) fn keeps_within(trial: &Trial, budget: f64) -> bool {
    let within = budget > 0.0 && trial.worst_error().is_some_and(|error| error <= budget);
    trial.is_right() || within && !trial.row.guarantee_broken && trial.unfinished_seeds() == 0
}
