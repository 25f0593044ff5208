//! Who won a block. Speed counts only among trials without a wrong answer; the rest are named
//! apart.

use super::{Block, Sampling, Trial};
use crate::units;

/// The tied trials that a sentence names before it counts the rest.
const NAMED_TIES: usize = 3;

pub(crate) struct Verdict<'a> {
    /// The fastest trial without a wrong answer.
    pub winner: Option<&'a Trial<'a>>,
    /// The other right trials whose interval overlaps the winner's.
    tied: Vec<&'a Trial<'a>>,
    /// The fastest right trial that is clearly slower.
    runner_up: Option<&'a Trial<'a>>,
    /// The trials that are faster than the winner, and so not right. Fastest first.
    hasty: Vec<&'a Trial<'a>>,
}

impl<'a> Verdict<'a> {
    pub(crate) fn new(block: &'a Block<'a>) -> Self {
        let ranked = block.ranked();
        let hasty = ranked.iter().copied().take_while(|trial| !trial.is_right()).collect();
        let mut right = ranked.into_iter().filter(|trial| trial.is_right());
        let winner = right.next();
        let (tied, slower): (Vec<_>, Vec<_>) =
            right.partition(|trial| winner.is_some_and(|w| w.ties_with(trial)));
        Self { winner, tied, runner_up: slower.first().copied(), hasty }
    }

    /// The winner's lead: `tie with obb; 2.10× as fast as aabb`.
    pub(crate) fn margin(&self) -> String {
        let Some(winner) = self.winner else {
            return if self.hasty.is_empty() {
                "no trial has a time"
            } else {
                "no trial is without error"
            }
            .into();
        };
        let mut parts = Vec::new();
        if !self.tied.is_empty() {
            let names: Vec<_> =
                self.tied.iter().take(NAMED_TIES).map(|trial| trial.label()).collect();
            let rest = self.tied.len() - names.len();
            let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            parts.push(format!("tie with {}{rest}", names.join(", ")));
        }
        if let Some(next) = self.runner_up {
            let lead = next
                .time_over(winner)
                .map_or("faster than".into(), |r| units::factor(r) + " as fast as");
            let tested = winner.time_interval_us().and(next.time_interval_us()).is_some();
            parts.push(format!(
                "{lead} {}{}",
                next.label(),
                if tested { "" } else { " (no interval)" }
            ));
        }
        if parts.is_empty() { "the only trial without error".into() } else { parts.join("; ") }
    }

    /// The fastest trial of all and its fault, if that is not the winner.
    pub(crate) fn caveat(&self) -> Option<String> {
        let fastest = self.hasty.first()?;
        let time = time(fastest);
        let lead = match self.winner {
            Some(winner) if winner.ties_with(fastest) => ", a tie".into(),
            winner => {
                let ratio = winner.and_then(|winner| winner.time_over(fastest));
                ratio.map_or(String::new(), |ratio| format!(", {} as fast", units::factor(ratio)))
            }
        };
        let rest = match self.hasty.len() - 1 {
            0 => String::new(),
            others => format!("; and {}", units::counted(others, "more such trial")),
        };
        Some(format!("{} ({time}{lead}): {}{rest}", fastest.label(), fastest.fault()))
    }

    /// All of it, for a reader who has no table heading to go by.
    pub(crate) fn sentence(&self) -> String {
        let margin = self.margin();
        let (opening, lead_in) = match self.winner {
            Some(winner) => {
                let (time, parts) = (time(winner), parts(winner).unwrap_or_default());
                (
                    format!("Fastest without error: {} ({time}{parts}), {margin}.", winner.label()),
                    "Faster, with error",
                )
            }
            None => (format!("No winner: {margin}."), "Fastest"),
        };
        match self.caveat() {
            Some(caveat) => format!("{opening} {lead_in}: {caveat}."),
            None => opening,
        }
    }
}

fn time(trial: &Trial) -> String {
    let time = units::or_missing(trial.time_us(), units::microseconds);
    if trial.sampling == Sampling::Frames { time + " per frame" } else { time }
}

fn parts(trial: &Trial) -> Option<String> {
    let [update, query] = [trial.update_us()?, trial.query_us()?].map(units::microseconds);
    Some(format!(": update {update}, query {query}"))
}
