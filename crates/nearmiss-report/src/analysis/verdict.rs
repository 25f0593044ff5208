//! Who won a block. Speed counts only among trials without a wrong answer; the rest are named
//! apart.

use nearmiss_results::significance::Lead;

use super::{Block, Sampling, Trial};
use crate::units;

/// The tied trials that a sentence names before it counts the rest.
const NAMED_TIES: usize = 3;

pub(crate) struct Verdict<'a> {
    /// The fastest trial without a wrong answer.
    pub winner: Option<&'a Trial<'a>>,
    /// The other right trials whose time cannot be told from the winner's.
    tied: Vec<&'a Trial<'a>>,
    /// The fastest right trial that is clearly slower.
    runner_up: Option<(&'a Trial<'a>, Option<Lead>)>,
    /// The trials that are faster than the winner, and so not right. Fastest first.
    hasty: Vec<&'a Trial<'a>>,
    /// The first of those against the winner.
    haste: Option<Lead>,
}

impl<'a> Verdict<'a> {
    pub(crate) fn new(block: &'a Block<'a>) -> Self {
        let ranked = block.ranked();
        let hasty: Vec<_> = ranked.iter().copied().take_while(|trial| !trial.is_right()).collect();
        let mut right = ranked.into_iter().filter(|trial| trial.is_right());
        let winner = right.next();
        let leads = winner.map(|winner| block.leads(winner));
        let lead = |trial: &Trial| leads.as_ref()?(trial);
        let (tied, slower): (Vec<_>, Vec<_>) = right
            .partition(|trial| lead(trial).is_some_and(|it| it.is_tie() || it.ratio.value < 1.0));
        let (runner_up, haste) =
            (slower.first().map(|&it| (it, lead(it))), hasty.first().and_then(|it| lead(it)));
        Self { winner, tied, runner_up, hasty, haste }
    }

    /// The winner's lead: `tie with obb; 2.10× as fast as aabb`.
    pub(crate) fn margin(&self) -> String {
        if self.winner.is_none() {
            return if self.hasty.is_empty() {
                "no trial has a time"
            } else {
                "no trial is without error"
            }
            .into();
        }
        let mut parts = Vec::new();
        if !self.tied.is_empty() {
            let names: Vec<_> =
                self.tied.iter().take(NAMED_TIES).map(|trial| trial.label()).collect();
            let rest = self.tied.len() - names.len();
            let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            parts.push(format!("tie with {}{rest}", names.join(", ")));
        }
        parts.extend(self.runner_up.map(|(next, lead)| as_fast_as(next.label(), lead)));
        if parts.is_empty() { "the only trial without error".into() } else { parts.join("; ") }
    }

    /// The fastest trial of all and its fault, if that is not the winner.
    pub(crate) fn caveat(&self) -> Option<String> {
        let fastest = self.hasty.first()?;
        let time = time(fastest);
        let lead = self.haste.map_or(String::new(), |lead| match lead.is_tie() {
            true => ", a tie".into(),
            false => format!(", {} as fast", units::factor_within(&lead.ratio.inverse()).0),
        });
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

/// `2.1× as fast as aabb (95% interval 2.0–2.2, p < 0.001)`.
pub(crate) fn as_fast_as(rival: &str, lead: Option<Lead>) -> String {
    let Some(lead) = lead else { return format!("faster than {rival}") };
    let (factor, sureness) = (units::factor_within(&lead.ratio).0, units::sureness(&lead));
    match lead.is_tie() || lead.ratio.value < 1.0 {
        true => format!("in a tie with {rival}, which takes {factor} as long ({sureness})"),
        false => format!("{factor} as fast as {rival} ({sureness})"),
    }
}

fn time(trial: &Trial) -> String {
    let time = trial.time_text();
    if trial.sampling == Sampling::Frames { time + " per frame" } else { time }
}

fn parts(trial: &Trial) -> Option<String> {
    let [update, query] =
        [trial.like_its_time(trial.update_us())?, trial.like_its_time(trial.query_us())?];
    Some(format!(": update {update}, query {query}"))
}
