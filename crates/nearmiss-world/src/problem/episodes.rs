//! The contacts of a run against those of the exact run, each as a whole from its beginning to its
//! end.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::scene::Moment;

/// Two contacts between the same objects are one if they overlap in time, or come within so many
/// steps of that.
const NEAR_STEPS: usize = 2;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Episodes {
    /// In the exact run.
    pub(crate) true_count: u64,
    pub(crate) missed: u64,
    /// Those that fall within a contact which an earlier one has matched: the touch is seen, but
    /// makes no new event.
    pub(crate) merged: u64,
    pub(crate) phantom: u64,
    /// For each that is in both, the steps by which it begins late.
    pub(crate) delays: Vec<i64>,
}

impl Episodes {
    pub(crate) fn of(said: &[&Moment], exact: &[&Moment]) -> Self {
        let (mut said, mut tally) = (by_pair(said), Self::default());
        for (pair, spans) in by_pair(exact) {
            let (candidates, mut taken) = (said.entry(pair).or_default(), Vec::new());
            for span in spans {
                let is_near = |other: &Range<usize>| {
                    other.start < span.end + NEAR_STEPS && span.start < other.end + NEAR_STEPS
                };
                match candidates.iter().position(is_near) {
                    Some(index) => tally.delays.push(
                        taken.push_mut(candidates.remove(index)).start as i64 - span.start as i64,
                    ),
                    None if taken.iter().any(is_near) => tally.merged += 1,
                    None => tally.missed += 1,
                }
                tally.true_count += 1;
            }
        }
        Self { phantom: said.values().map(|spans| spans.len() as u64).sum(), ..tally }
    }
}

/// The steps in which each two objects touch.
fn by_pair(moments: &[&Moment]) -> BTreeMap<[u32; 2], Vec<Range<usize>>> {
    let mut spans: BTreeMap<_, Vec<Range<usize>>> = BTreeMap::new();
    for (step, moment) in moments.iter().enumerate() {
        moment
            .begun
            .iter()
            .for_each(|pair| spans.entry(*pair).or_default().push(step..moments.len()));
        for pair in &moment.ended {
            spans
                .get_mut(pair)
                .and_then(|own| own.last_mut())
                .into_iter()
                .for_each(|span| span.end = step);
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(touching: &str) -> Vec<Moment> {
        let moment = |(before, now): (char, char)| {
            let mut moment = Moment::default();
            moment.begun.extend((before == '.' && now == '#').then_some([0, 1]));
            moment.ended.extend((before == '#' && now == '.').then_some([0, 1]));
            moment
        };
        ".".chars().chain(touching.chars()).zip(touching.chars()).map(moment).collect()
    }

    #[test]
    fn a_blow_is_early_late_missed_merged_or_phantom() {
        let exact = run("...###......##......##......#.#.........");
        let proxy = run(".######......#.............#####.....###");
        let tally =
            Episodes::of(&proxy.iter().collect::<Vec<_>>(), &exact.iter().collect::<Vec<_>>());
        assert_eq!(
            tally,
            Episodes { true_count: 5, missed: 1, merged: 1, phantom: 1, delays: vec![-2, 1, -1] }
        );
    }
}
