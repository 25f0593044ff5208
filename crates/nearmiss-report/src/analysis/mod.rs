//! What the results say, before any choice of how to show it.

mod alerts;
mod block;
mod budget;
mod claims;
mod comparable;
pub(crate) mod decision;
mod digest;
pub(crate) mod findings;
mod growth;
mod measure;
pub(crate) mod overall;
mod remarks;
pub(crate) mod rows;
mod sampling;
mod seeds;
mod study;
mod trial;
pub(crate) mod turns;
mod verdict;

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) use alerts::run_warnings;
pub(crate) use block::{Block, Scene, scenes};
pub(crate) use budget::budgets;
pub(crate) use claims::{Judgement, judge};
pub(crate) use comparable::comparable;
pub(crate) use growth::growth;
pub(crate) use measure::ErrorMeasure;
pub(crate) use remarks::{culprits, refusals, remarks};
pub(crate) use sampling::Sampling;
pub(crate) use seeds::{Pooled, Seeds};
pub(crate) use study::{Axis, Study, studies};
pub(crate) use trial::{Trial, Variant, interval};
pub(crate) use verdict::Verdict;

/// Groups items by a key. Groups and members keep the order in which they came, which is the
/// plan's.
pub(crate) fn group_by<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
