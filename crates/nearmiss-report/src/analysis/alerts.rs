//! Reasons to distrust a run as a whole.

use nearmiss_results::Results;

use super::comparable::{processors, rival_references};
use crate::units;

const MOST_LEFT_OUT: usize = 5;

/// Each warning as a heading and its explanation.
pub(crate) fn run_warnings(results: &Results) -> Vec<(&'static str, String)> {
    let (manifest, mut warnings) = (&results.manifest, Vec::new());
    let [shown, planned] =
        [results.trials.len(), manifest.planned_trials].map(|count| units::integer(count as u64));
    if !manifest.left_out.is_empty() {
        let some = manifest
            .left_out
            .iter()
            .take(MOST_LEFT_OUT)
            .map(|it| format!("{}: {}.", it.scene, it.reason));
        let more = (manifest.left_out.len() > MOST_LEFT_OUT)
            .then(|| "manifest.json lists the rest.".into());
        let opening =
            format!("No trial was begun in {}.", units::counted(manifest.left_out.len(), "case"));
        warnings.push((
            "Left out",
            Vec::from_iter([opening].into_iter().chain(some).chain(more)).join(" "),
        ));
    }
    let left_out: usize = manifest.left_out.iter().map(|it| it.trials).sum();
    let is_part = results.trials.len() + left_out < manifest.planned_trials;
    let share = if is_part {
        format!(" This has {shown} of the experiment's {planned} trials.")
    } else {
        String::new()
    };
    if !manifest.complete && (is_part || left_out == 0) {
        let explanation = "Some planned trials have no result, so a ranking may lack its winner.";
        warnings.push(("Incomplete run", format!("{explanation}{share}")));
    }
    match manifest.shard {
        Some([index, count]) => {
            warnings.push((
                "One shard",
                format!("Join shard {index}/{count} to the others with `nearmiss merge`.{share}"),
            ));
        }
        None if is_part && manifest.complete => warnings.push(("A selection", share.trim().into())),
        None => {}
    }
    let processors: Vec<_> = processors(results).into_iter().collect();
    if processors.len() > 1 {
        let rule = "Each scene is shown once for each processor that ran it, and no ranking or \
            curve spans two.";
        warnings.push((
            "Unlike processors",
            format!("The trials ran on {}. {rule}", processors.join(" and ")),
        ));
    }
    if !rival_references(results).is_empty() {
        let explanation = "Some trials of one scene and query were timed neither together nor with \
            the same reference, and are shown apart. Run the experiment again in this folder, \
            which times them anew.";
        warnings.push(("No common reference", explanation.into()));
    }
    for adapter in manifest.adapters.iter().filter(|adapter| adapter.software) {
        let explanation = "is a program on the processor. The trials marked (software) say nothing \
            of a GPU's speed.";
        warnings.push(("Software adapter", format!("{} {explanation}", adapter.name)));
    }
    if manifest.adapters.len() > 1 {
        let explanation = "The trials ran on several graphics adapters. The `adapter` column tells \
            which ran where.";
        warnings.push(("Unlike adapters", explanation.into()));
    }
    if manifest.profile == "debug" {
        let explanation =
            "These times say little about the algorithms. Build with --release and run again.";
        warnings.push(("Debug build", explanation.into()));
    }
    warnings
}
