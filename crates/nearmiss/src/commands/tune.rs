//! `nearmiss tune`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nearmiss_core::{Query, Registry};
use nearmiss_experiment::{Experiment, Origin, Plan, Trial, to_text};
use nearmiss_results::{
    Choice, Contest, Requirement, Results, StoreError, Times, tell, write_table, write_whole,
};
use nearmiss_runner::tune::Search;
use nearmiss_runner::{Reuse, RunOptions, Store};
use serde_json::{Value, json};

use super::job::BUILD;
use super::run::carry_out;
use super::{Ending, Outcome, print};

const STEPS: &str = "search.csv";
const CHOICES: [&str; 2] = ["choice.json", "choice.yaml"];
/// How many sets of finalists are tried, each on samples of its own.
const MOST_CONFIRMATIONS: u64 = 3;

const AS_FAST: f64 = 1.05;

#[derive(clap::Args)]
#[command(
    after_help = "A parameter that the experiment gives keeps its value, or its list of values. \
        All others are searched.\nExit status: 0 a choice is written; 1 nothing qualifies; 2 bad \
        input."
)]
pub(crate) struct Arguments {
    /// The experiment's YAML file. Unless its `require` bounds some error, no answer may be wrong
    file: PathBuf,
    /// The folder for choice.json, search.csv and the run that confirms the choice
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The time for the search and the confirmation
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// The query to tune for, if the experiment has several
    #[arg(long, value_name = "NAME")]
    query: Option<String>,
    /// Change a value of the experiment, as in require.error_rate=0.01
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Replace what an earlier search has left in DIR
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn tune(
    arguments @ Arguments { file, out, .. }: &Arguments,
    registry: &Registry,
) -> Outcome {
    let (start, budget) = (Instant::now(), Duration::from_secs(arguments.seconds.into()));
    let mut experiment = Experiment::load(Origin::File(file), &arguments.set, registry)?;
    let query = query(&experiment, arguments)?;
    let mut keys = experiment.narrowed(query);
    experiment.requirements.retain(|it| keys["require"].get(&it.column).is_some());
    if !experiment.requirements.iter().any(Requirement::is_on_errors) {
        tell("No requirement bounds an error, so no answer may be wrong.");
        keys["require"]["wrong_samples"] = 0.into();
        experiment
            .requirements
            .push(Requirement { column: "wrong_samples".into(), ..Requirement::default() });
    }
    keys["measure"]["threads"] = experiment.measure.threads[0].into();
    keys["measure"]["budget_s"] = experiment.measure.budget.min(budget / 30).as_secs_f64().into();
    let fresh = |keys: &mut Value, turn: u64| {
        // Randomized backends take the seeds just above the experiment's.
        keys["seed"] = (experiment.seed ^ (turn + 1) << 20).into();
        let name = &format!("{}, narrowed to {query}", file.display());
        Experiment::load(Origin::Text { name, yaml: &to_text(keys) }, &[], registry)
    };
    let unseen = fresh(&mut keys, 0)?;
    claim(out, arguments.overwrite)?;
    let plans = [Plan::new(&experiment, BUILD, None)?, Plan::new(&unseen, BUILD, None)?];
    let search = Search::run(plans.each_ref(), query, budget, &out.join("cache"))?;
    write_table(&out.join(STEPS), &search.steps(), &[])?;
    let ending = if search.is_exhausted {
        "found no better neighbour"
    } else {
        "used up its time; more --seconds may find a better one"
    };
    print(&format!(
        "The search tried {} candidates in {:.0?}, and {ending}. {} has them all.",
        search.steps().len(),
        start.elapsed(),
        out.join(STEPS).display()
    ))?;
    let mut rejected = Vec::new();
    for turn in 0..MOST_CONFIRMATIONS {
        let finalists = search.finalists(&rejected);
        if finalists.is_empty() {
            break;
        }
        keys["backends"] = finalists.iter().map(|trial| trial.to_json()).collect();
        let (results, page) = confirm(&fresh(&mut keys, turn)?, out)?;
        let samples = if search.halved > 0 {
            "all samples, of which the search saw half"
        } else {
            "new samples"
        };
        print(&format!(
            "\nThe finalists, on {samples}:\n{}Report: {}",
            nearmiss_report::decisions(&results),
            page.display()
        ))?;
        if let Some(trial) = winner(&results, &finalists) {
            return choose(trial, query, out);
        }
        rejected.extend(finalists.iter().map(|trial| trial.label.clone()));
    }
    let misses: String = search
        .nearest_misses()
        .iter()
        .map(|(label, reason)| format!("\n  {label}: {reason}"))
        .collect();
    print(&format!(
        "\nNothing meets the requirements. Loosen one, list other backends, or give \
         more samples or --seconds.{misses}"
    ))?;
    Ok(Ending::TrialsFailed)
}

fn query(
    experiment: &Experiment,
    Arguments { file, query, .. }: &Arguments,
) -> Result<Query, String> {
    let mut asked = experiment.available.registry.queries();
    asked.retain(|&query| {
        experiment.trials().any(|(_, own, trial)| own == query && trial.supported)
    });
    let names = Vec::from_iter(asked.iter().map(|it| it.name())).join(", ");
    asked.retain(|it| query.as_ref().is_none_or(|name| name == it.name()));
    match asked[..] {
        [only] => Ok(only),
        _ if names.is_empty() => Err(format!(
            "{}: none of its backends answers its query; list one that does",
            file.display()
        )),
        _ => Err(format!(
            "{}: a choice is for one query; give --query one of {names}",
            file.display()
        )),
    }
}

/// Takes a folder that is new or empty, or one of an earlier search.
fn claim(out: &Path, overwrite: bool) -> Result<(), StoreError> {
    match (out.read_dir().is_ok_and(|mut files| files.next().is_some()), out.join(STEPS).is_file())
    {
        (true, false) => {
            return Err(StoreError::new(
                out,
                "holds other files; give --out a new or empty folder",
            ));
        }
        (true, true) if !overwrite => {
            return Err(StoreError::new(
                out,
                "holds an earlier search; choose another --out, or add --overwrite",
            ));
        }
        _ => {}
    }
    fs::create_dir_all(out).map_err(|error| StoreError::writing(out, &error))?;
    for path in CHOICES.map(|name| out.join(name)).iter().filter(|path| path.exists()) {
        fs::remove_file(path).map_err(|error| StoreError::writing(path, &error))?;
    }
    write_whole(&out.join(STEPS), b"")
}

/// An ordinary run of the finalists, and its page.
fn confirm(experiment: &Experiment, out: &Path) -> Result<(Results, PathBuf), Box<dyn Error>> {
    let (plan, folder, mut options) =
        (Plan::new(experiment, BUILD, None)?, out.join("confirmation"), RunOptions::default());
    options.cache = Some(out.join("cache"));
    let (results, outcome) =
        carry_out(&plan, &Store::open(&folder, &plan, Reuse::Nothing)?, &options)?;
    match outcome {
        Err(error) if results.trials.is_empty() => return Err(error.into()),
        Err(error) => tell(format!("warning: {error}")),
        Ok(()) => {}
    }
    let page = nearmiss_report::write_report(&results, &folder)?;
    Ok((results, page))
}

/// The fastest that qualifies, or one that is as fast and changes fewer parameters.
fn winner<'a>(results: &Results, finalists: &[&'a Trial]) -> Option<&'a Trial> {
    let contest = Contest::all(&results.trials).pop()?;
    let decision = contest.decide(&results.manifest.requirements, &Times::new(&results.repeats));
    let is_level = |&(place, _): &(usize, _)| {
        decision.winner == Some(place)
            || decision.leads[place].is_some_and(|it| it.is_tie() && it.ratio.value < AS_FAST)
    };
    let trial = |(_, Choice { first, .. }): (usize, &Choice)| {
        finalists
            .iter()
            .copied()
            .find(|it| it.backend == first.backend && it.params() == first.params)
    };
    contest
        .choices
        .iter()
        .enumerate()
        .filter(is_level)
        .filter_map(trial)
        .min_by_key(|it| it.changed.len())
}

fn choose(trial: &Trial, query: Query, out: &Path) -> Outcome {
    let params: Value = serde_json::from_str(&trial.params())?;
    let choice = json!({"backend": trial.backend, "params": params, "query": query.name()});
    let (yaml, [as_json, as_yaml]) =
        (to_text(&json!({"backends": [trial.to_json()]})), CHOICES.map(|name| out.join(name)));
    write_whole(&as_yaml, yaml.as_bytes())?;
    write_whole(&as_json, format!("{choice:#}\n").as_bytes())?;
    print(&format!(
        "\nThe choice, which among equals is the plainest, as {} has it for pasting:\n{}",
        as_yaml.display(),
        yaml.trim_end()
    ))
}
