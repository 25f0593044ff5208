//! The verdict on a claim, from its tests and the results alone.
//!
//! A test makes [cases](cases), each a comparison that [supports it, contradicts it or is
//! undecided](decide). The verdicts count those, and [`wording`] says where they are.

mod cases;
mod decide;
mod wording;

use nearmiss_results::{Claim, Filter, Samples, Test};
use serde::Serialize;

use self::cases::Tried;
use self::decide::Outcome;
use self::wording::CaseRow;
use super::Pooled;

/// On a test or a claim. A claim gets the first of these that any of its tests has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Ruling {
    Fails,
    Untested,
    Partly,
    Inconclusive,
    Holds,
}

impl From<Ruling> for &str {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Fails => "fails",
            Ruling::Untested => "untested",
            Ruling::Partly => "partly",
            Ruling::Inconclusive => "inconclusive",
            Ruling::Holds => "holds",
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Judgement {
    pub verdict: Ruling,
    /// The findings of the tests that have this verdict.
    pub summary: String,
    pub tests: Vec<Finding>,
}

/// What came of one test.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub verdict: Ruling,
    /// Where it holds and where it does not, with the size of the effect.
    pub sentence: String,
    /// What was not judged, or judged without an interval. May be empty.
    pub caveats: String,
    /// What came of its control. Empty if it has none.
    pub control: String,
    /// Whether its control came out against it, as a control must.
    pub can_fail: Option<bool>,
    pub cases: Vec<CaseRow>,
}

pub(crate) fn judge(claim: &Claim, pooled: &Pooled, samples: &Samples) -> Judgement {
    let controls = claim.controls();
    let tests = claim.tests.iter().map(|test| finding(test, &controls, pooled, samples));
    let tests: Vec<Finding> = tests.collect();
    let verdict = tests.iter().map(|test| test.verdict).min().unwrap_or(Ruling::Untested);
    let deciding = tests.iter().filter(|test| test.verdict == verdict);
    let summary = Vec::from_iter(deciding.map(|test| test.sentence.as_str())).join(" ");
    Judgement { verdict, summary, tests }
}

fn finding(test: &Test, controls: &[&Filter], pooled: &Pooled, samples: &Samples) -> Finding {
    let tried = cases::try_out(test, controls, pooled, samples);
    let control = test.on_its_control().map(|on_control| {
        let others = Vec::from_iter(controls.iter().copied().filter(|&it| *it != test.control));
        (cases::try_out(&on_control, &others, pooled, samples), on_control)
    });
    let can_fail = control.as_ref().map(|(tried, _)| ruling(tried) == Ruling::Fails);
    let (mut verdict, mut sentence) = (ruling(&tried), wording::sentence(test, &tried.cases));
    let doubt = match can_fail {
        Some(false) => Some("the test was not seen to fail on its control"),
        _ => (tried.alone + tried.failed > 0).then_some("some cases could not be judged"),
    };
    if let (Ruling::Holds, Some(doubt)) = (verdict, doubt) {
        (verdict, sentence) = (Ruling::Inconclusive, format!("{sentence}; however, {doubt}"));
    }
    let mut cases = wording::table(test, &tried.cases, false);
    cases.extend(control.iter().flat_map(|(tried, test)| wording::table(test, &tried.cases, true)));
    Finding {
        verdict,
        sentence: wording::capitalised(&sentence) + ".",
        caveats: wording::caveats(test, &tried),
        control: control.map_or(String::new(), |(tried, test)| {
            let came_out = match ruling(&tried) {
                Ruling::Fails => "fails, as it should",
                Ruling::Untested => "could not be judged",
                Ruling::Partly | Ruling::Inconclusive | Ruling::Holds => {
                    "should fail, but does not"
                }
            };
            format!("The control {came_out}: {}.", wording::sentence(&test, &tried.cases))
        }),
        can_fail,
        cases,
    }
}

fn ruling(Tried { cases, .. }: &Tried) -> Ruling {
    let count =
        |outcome: Outcome| cases.iter().filter(|case| case.comparison.outcome() == outcome).count();
    match (count(Outcome::Supports), count(Outcome::Contradicts)) {
        _ if cases.is_empty() => Ruling::Untested,
        (1.., 1..) => Ruling::Partly,
        (0, against) if 2 * against >= cases.len() => Ruling::Fails,
        (supporting, 0) if 2 * supporting > cases.len() => Ruling::Holds,
        _ => Ruling::Inconclusive,
    }
}
