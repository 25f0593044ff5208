//! The experiment and the scenes of a stored run, once more.

use std::path::Path;

use nearmiss_core::problem::MadeScene;
use nearmiss_core::{Registry, suggest};
use nearmiss_experiment::{Experiment, InputError, Origin, SceneSpec};
use nearmiss_results::{Results, TrialRow};

use crate::store::Cache;

pub(super) const FROM_THE_START: &str =
    "Its paths are relative to the folder in which the run was started, so run this from there.";

/// Reads a stored experiment. Only if it is `trusted` are the commands that it names started.
pub fn reload(
    stored: &serde_json::Value,
    trusted: bool,
    registry: &Registry,
) -> Result<Experiment, String> {
    let load = if trusted { Experiment::load } else { Experiment::preview };
    load(Origin::Text { name: "its experiment", yaml: &stored.to_string() }, &[], registry).map_err(
        |error| {
            format!(
                "{}\n{FROM_THE_START}",
                error.0.lines().next().unwrap_or_default().replace(", line 1", "")
            )
        },
    )
}

/// The trial with this id, or with the only id that starts so.
pub(super) fn find<'a>(rows: &'a [TrialRow], id: &str) -> Result<&'a TrialRow, String> {
    match rows.iter().filter(|row| row.trial.starts_with(id)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] if rows.len() <= 12 => Err(format!(
            "there is no trial `{id}`; {}",
            suggest(id, rows.iter().map(|row| row.trial.as_str()))
        )),
        [] => {
            Err(format!("there is no trial `{id}`; take one from the first column of summary.csv"))
        }
        ref several => {
            let named = |row: &&TrialRow| format!("{} ({} on {})", row.trial, row.label, row.scene);
            let some = Vec::from_iter(several.iter().take(4).map(named)).join(", ");
            Err(format!(
                "{} trials start with `{id}`; give more of it, as in {some}",
                several.len()
            ))
        }
    }
}

/// The very scene that the run had.
pub(super) fn remake(
    spec: &SceneSpec,
    experiment: &Experiment,
    results: &Results,
    run: &Path,
) -> Result<MadeScene, InputError> {
    let key = nearmiss_experiment::scene_key(
        &nearmiss_experiment::code_hash().unwrap_or_default(),
        experiment.seed,
        spec,
    );
    let made = Cache::of_run(run).get_or_make(&key, "scene", || {
        spec.make(
            experiment.seed,
            usize::MAX,
            experiment.measure.timeout,
            [&|| (); 2].map(|idle| idle as _),
        )
    })?;
    let hash = made.scene.fingerprint();
    if results.manifest.scenes.iter().any(|scene| scene.name == spec.name && scene.blake3 != hash) {
        let cure = "restore its files, or run the experiment again";
        return Err(InputError(format!(
            "{}: the scene `{}` is no longer what the run had; {cure}",
            run.display(),
            spec.name
        )));
    }
    Ok(made)
}
