//! What the trials of a query show over all its scenes.

use nearmiss_results::{Contest, OverallRow, Results};

use super::findings::listed;
use super::verdict::as_fast_as;
use crate::units;
use nearmiss_results::significance::Lead;

/// With fewer scenes, those speak for themselves.
const FEWEST_SCENES: usize = 3;

/// The queries that are shown over all their scenes.
pub(crate) fn contests(results: &Results) -> Vec<Contest<'_>> {
    let mut all = Contest::all(&results.trials);
    let is_data_set = !results.manifest.data_sets.is_empty();
    all.retain(|it| match is_data_set {
        true => it.scenes.len() > 1,
        false => it.scenes.len() >= FEWEST_SCENES && it.choices.len() > 1,
    });
    all
}

/// Who is fastest without error, how surely, and who did not finish.
pub(crate) fn sentences(contest: &Contest) -> String {
    let (rows, leads, scenes) = (contest.rows(), contest.leads(), contest.scenes.len());
    let reference = &rows[0];
    if reference.scenes == 0 {
        return "No trial has a time.".into();
    }
    let is_peer = |row: &OverallRow| {
        row.scenes == reference.scenes && (row.wrong_scenes == 0 || reference.wrong_scenes > 0)
    };
    let mut others = rows.iter().zip(&leads).skip(1);
    let lead = match others
        .clone()
        .find(|(row, _)| is_peer(row) && row.backend != reference.backend)
    {
        Some((row, lead)) => format!(", in the geometric mean {}", as_fast_as(&row.label, *lead)),
        None => String::new(),
    };
    let coverage = if reference.scenes < scenes {
        format!(", though it answered only {}", reference.scenes)
    } else {
        String::new()
    };
    let mut all = vec![format!(
        "Over {}, {} is fastest{}{coverage}{lead}. It leads on {} of them.",
        units::counted(scenes, "scene"),
        reference.label,
        if reference.wrong_scenes == 0 {
            " without error"
        } else {
            " (each that answered as many made errors)"
        },
        units::integer(reference.fastest_scenes as u64)
    )];
    let is_faster =
        |lead: &Option<Lead>| lead.is_some_and(|it| !it.is_tie() && it.ratio.value < 1.0);
    if let Some((row, Some(lead))) =
        others.find(|(row, lead)| row.scenes == reference.scenes && is_faster(lead))
    {
        let factor = units::factor_within(&lead.ratio.inverse()).0;
        all.push(format!(
            "{} is {factor} as fast, but errs on {}.",
            row.label,
            units::counted(row.wrong_scenes, "scene")
        ));
    }
    if reference.wrong_scenes == 0 && contest.choices[0].count(|row| row.guarantee != "exact") > 0 {
        all.push(format!("{} does not promise exact answers.", reference.label));
    }
    let partial = Vec::from_iter(rows.iter().filter(|row| row.scenes < reference.scenes));
    let mut names = Vec::from_iter(
        partial.iter().take(3).map(|row| format!("{} ({} answered)", row.label, row.scenes)),
    );
    names.extend((partial.len() > 3).then(|| format!("{} more", partial.len() - 3)));
    all.extend((!partial.is_empty()).then(|| {
        format!("Ranked last, for the scenes that they failed on or refused: {}.", listed(&names))
    }));
    all.join(" ")
}
