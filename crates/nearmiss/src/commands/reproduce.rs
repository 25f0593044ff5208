//! `nearmiss reproduce`.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::path::{self, Path, PathBuf};

use nearmiss_core::Registry;
use nearmiss_experiment::{Experiment, Plan};
use nearmiss_results::reproduction::Reproduction;
use nearmiss_results::{Manifest, Results, tell};
use nearmiss_runner::diagnose::reload;
use nearmiss_runner::{Reuse, RunOptions, Store};

use super::job::BUILD;
use super::run::carry_out;
use super::{Ending, Outcome, print};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 the answers and the ranking held; 1 they did not; 2 an input is \
        missing or has changed."
)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
    /// The folder for the second run [default: runs/NAME-reproduced]
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// The folder in which the first run was started [default: this one, or one that holds DIR]
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Start the commands that the run names under `plugins`. Without this they are only shown
    #[arg(long)]
    start_plugins: bool,
}

pub(crate) fn reproduce(
    Arguments { dir, out, from, start_plugins }: &Arguments,
    registry: &Registry,
) -> Outcome {
    let (first, here) = (Results::load(dir)?, std::env::current_dir()?);
    let (folder, refuse) =
        (path::absolute(dir)?, |problem| format!("{}: {problem}", dir.display()));
    let start = from.clone().unwrap_or_else(|| starting_folder(&first.manifest, &here, &folder));
    std::env::set_current_dir(&start)
        .map_err(|error| format!("--from {}: {error}", start.display()))?;
    let (experiment, checked) =
        experiment(&first, *start_plugins, registry).map_err(|it| refuse(it.to_string()))?;
    let mut plan = Plan::new(&experiment, BUILD, None)?;
    if first.manifest.shard.is_some() {
        let own = HashSet::<_>::from_iter(first.trials.iter().map(|row| &row.trial));
        plan.tasks.iter_mut().for_each(|task| task.ours = own.contains(&task.id));
        plan.manifest.shard = first.manifest.shard;
    }
    let name = |number| format!("runs/{}-reproduced{number}", plan.slug());
    let mut names = [String::new()].into_iter().chain((2..).map(|it| format!("-{it}"))).map(name);
    let shown = out
        .clone()
        .or_else(|| names.find(|it| !here.join(it).exists()).map(Into::into))
        .unwrap_or_default();
    let second = here.join(&shown);
    if second.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(
            format!("{}: is not empty; choose a new folder with --out", shown.display()).into()
        );
    }
    let store = Store::open(&second, &plan, Reuse::All)?;
    let (results, outcome) = carry_out(&plan, &store, &RunOptions::default())?;
    if let Err(error) = outcome {
        tell(format!("warning: {error}"));
    }
    std::env::set_current_dir(&here)?;
    let page = nearmiss_report::write_report(&results, &shown)?;
    let found = Reproduction::new(dir, &shown)?;
    let verdict =
        nearmiss_report::reproduction(&found, checked, [&first.manifest, &results.manifest]);
    print(&format!("{verdict}Report: {}", page.display()))?;
    Ok(if found.answers.is_empty() && found.ranking.is_empty() {
        Ending::Done
    } else {
        Ending::TrialsFailed
    })
}

/// A manifest does not tell where its run was started. That is where most of its inputs are found.
fn starting_folder(manifest: &Manifest, here: &Path, run: &Path) -> PathBuf {
    let missing = |folder: &&Path| {
        manifest.inputs.iter().filter(|it| !folder.join(&it.path).exists()).count()
    };
    [here].into_iter().chain(run.ancestors()).min_by_key(missing).unwrap_or(here).into()
}

/// The run's experiment with the scenes that it had, and how many files were checked.
fn experiment(
    first: &Results,
    start_plugins: bool,
    registry: &Registry,
) -> Result<(Experiment, usize), Box<dyn Error>> {
    let mut experiment = reload(&first.manifest.experiment, start_plugins, registry)?;
    let is_used =
        |name: &String| experiment.available.plugins.iter().any(|plugin| plugin.name == *name);
    if let Some((name, program)) =
        experiment.available.commands.iter().find(|it| is_used(&it.0) && !start_plugins)
    {
        let (command, folder) = (&program.command, Path::new(".").join(&program.folder));
        let others = if experiment.available.commands.len() > 1 {
            ", and the others in manifest.json"
        } else {
            ""
        };
        return Err(format!(
            "the backend `{name}` is the command {command:?} in the folder {folder:?}; if you \
             trust it{others}, add --start-plugins"
        )
        .into());
    }
    let hashes: HashMap<_, _> =
        first.manifest.inputs.iter().map(|it| (&it.path, &it.blake3)).collect();
    let is_left_out =
        |path: &str| first.manifest.left_out.iter().any(|it| it.reason.contains(path));
    let known = Vec::from_iter(
        experiment
            .inputs
            .iter()
            .filter(|it| hashes.contains_key(&it.path) && !is_left_out(&it.path)),
    );
    let changed = Vec::from_iter(
        known.iter().filter(|it| *hashes[&it.path] != it.blake3).map(|it| &*it.path),
    );
    if !changed.is_empty() {
        let (count, some) = (changed.len(), changed[..changed.len().min(5)].join(", "));
        return Err(format!(
            "{count} of its input files have changed ({some}); restore them as the run had them"
        )
        .into());
    }
    let (checked, scenes) =
        (known.len(), HashSet::<&str>::from_iter(first.trials.iter().map(|row| &*row.scene)));
    // A pattern may match more files by now.
    experiment.scenes.retain(|scene| !scene.is_in_data_set || scenes.contains(&*scene.name));
    let present = HashSet::from_iter(experiment.scenes.iter().map(|scene| &*scene.name));
    if let Some(gone) = scenes.difference(&present).min() {
        return Err(format!("the file of the scene `{gone}` is missing; restore it").into());
    }
    Ok((experiment, checked))
}
