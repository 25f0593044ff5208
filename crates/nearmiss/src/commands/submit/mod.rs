//! `nearmiss submit`: the shards as a Slurm job array, and a job that merges them when all have
//! ended.

mod options;
mod programs;
mod scripts;
mod slurm;

use std::error::Error;
use std::path::Path;
use std::{env, fs, io};

use nearmiss_core::Registry;
use nearmiss_experiment::{Plan, Shard};
use nearmiss_runner::{DryRun, RunOptions, Store};

use super::job::{BUILD, Job};
use super::{Ending, Outcome, print};
use options::Options;
use scripts::{Scripts, quoted};
use slurm::{Slurm, Submitted};

const MERGE: &str = "merge.sh";
const NEEDS_OPTIONS: &str = "Give it the options that this cluster needs after `--`";
const USUAL_SHARDS: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    job: Job,
    /// The jobs of the array [default: one for each scene and query, up to 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Shard::MOST as i64))]
    shards: Option<u32>,
    /// Let other jobs share a shard's node, which disturbs its times
    #[arg(long)]
    share_nodes: bool,
    /// Check the experiment, and print the scripts and the calls of sbatch without submitting
    #[arg(long)]
    dry_run: bool,
    /// Options for sbatch, after `--`, such as --partition=short --time=2:00:00
    /// --constraint=icelake
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<String>,
}

pub(crate) fn submit(
    arguments @ Arguments { job, .. }: &Arguments,
    registry: &Registry,
) -> Outcome {
    if let Some(file) = job.file.as_ref().filter(|file| {
        ["/dev/stdin", "/dev/fd"].iter().any(|stream| file.starts_with(stream))
            || file.exists() && !file.is_file()
    }) {
        return Err(format!(
            "{}: the jobs must read the experiment again; save it as a file",
            file.display()
        )
        .into());
    }
    if job.reads_standard_input() {
        return Err("the jobs read the experiment again; save it as a file, and name that".into());
    }
    let (options, experiment) =
        (Options::read(&arguments.sbatch)?, job.experiment(registry, true)?);
    let plan = &Plan::new(&experiment, BUILD, None)?;
    let (folder, working_directory) =
        (&std::path::absolute(job.folder(plan))?, &env::current_dir()?);
    let asked = arguments.shards.map(|count| count as usize).or(options.tasks);
    let shards =
        asked.unwrap_or(plan.blocks().min(USUAL_SHARDS)).min(plan.trials()).min(Shard::MOST);
    let home = folder.join("slurm");
    let (program, plugin_folders) = (
        &home.join(format!("nearmiss-{}", &plan.code()[..16])),
        &programs::plugin_folders(registry),
    );
    let scripts = Scripts {
        job,
        program,
        plugin_folders,
        working_directory,
        folder,
        shards,
        fingerprint: plan.fingerprint(),
    };
    let slurm = Slurm::new(
        &home,
        &plan.slug(),
        &options,
        (plan.threads(), experiment.memory_mb()),
        arguments.share_nodes,
    )?;
    if arguments.dry_run {
        DryRun::new(plan, folder, job.reuse(), &RunOptions::default())?;
        return print(&format!(
            "{}{} trials in {shards} shards; nothing was submitted.",
            preview(&slurm, &scripts)?,
            plan.trials()
        ));
    }

    slurm::check_installed()?;
    prepare(job, plan, folder)?;
    fs::create_dir_all(&home)
        .and_then(|()| programs::copy(program, registry))
        .map_err(unwritable(&home))?;
    scripts::write(&home.join(MERGE), &scripts.merge()?).map_err(unwritable(&home))?;
    let arrays = submit_shards(&slurm, &scripts, &home)?;
    if options.wait && !options.quiet {
        print(&format!(
            "Submitted the shards as {}; waiting for them and their merge.",
            named(&arrays)
        ))?;
    }
    let merge = slurm.sbatch(&slurm.merge_options(&arrays), MERGE).map_err(|complaint| {
        let (arrays, script) = (named(&arrays), home.join(MERGE));
        let by_hand = format!(
            "The shards were submitted as {arrays}; when they have ended, run {}",
            script.display()
        );
        format!("sbatch refused {MERGE}: {complaint}\n{NEEDS_OPTIONS}\n{by_hand}")
    })?;
    let parted = match shards > plan.blocks() {
        true => {
            "\nThere are more shards than scenes and queries, so some rivals may run on different \
             nodes."
        }
        false => "",
    };
    if !options.quiet {
        print(&format!(
            "Submitted {} trials, less any that are done, in {shards} shards as {}, and their \
             merge as job {}.{parted}\nLogs: {}\nReport{}: {}",
            plan.trials(),
            named(&arrays),
            merge.id,
            home.display(),
            if options.wait { "" } else { ", once merged" },
            folder.join("index.html").display()
        ))?;
    }
    Ok(if merge.has_failed { Ending::TrialsFailed } else { Ending::Done })
}

fn preview(slurm: &Slurm, scripts: &Scripts) -> Result<String, Box<dyn Error>> {
    let array = Submitted { id: "ARRAY".into(), cluster: None, has_failed: false };
    let mut text = String::new();
    for (options, name, script) in [
        (slurm.array_options(0, scripts.shards, None), "shard.sh", scripts.shard(0)?),
        (slurm.merge_options(&[array]), MERGE, scripts.merge()?),
    ] {
        let options = options.iter().map(quoted).collect::<Result<Vec<_>, _>>()?.join(" ");
        text += &format!("sbatch {options} {name}\n\n{script}\n");
    }
    Ok(text)
}

/// Submits all shards as one array, or as several if the cluster limits their size.
fn submit_shards(
    slurm: &Slurm,
    scripts: &Scripts,
    home: &Path,
) -> Result<Vec<Submitted>, Box<dyn Error>> {
    let (mut arrays, mut first, mut most) = (Vec::new(), 0, scripts.shards);
    while first < scripts.shards {
        let name = if first == 0 { "shard.sh".into() } else { format!("shard-{first}+.sh") };
        scripts::write(&home.join(&name), &scripts.shard(first)?).map_err(unwritable(home))?;
        let count = most.min(scripts.shards - first);
        match slurm.sbatch(&slurm.array_options(first, count, arrays.last()), &name) {
            Ok(array) => {
                arrays.push(array);
                first += count;
            }
            // Several settings limit the size, and each cluster has its own. Only the refusal
            // covers them all.
            Err(complaint) if count > 1 && complaint.to_lowercase().contains("job array") => {
                most = count.div_ceil(2)
            }
            Err(complaint) if first == 0 => {
                return Err(format!("sbatch refused {name}: {complaint}\n{NEEDS_OPTIONS}").into());
            }
            Err(complaint) => {
                let rest = format!("The first {first} shards were submitted as {}", named(&arrays));
                return Err(format!(
                    "sbatch refused {name}: {complaint}\n{rest}; when they have ended, submit again"
                )
                .into());
            }
        }
    }
    Ok(arrays)
}

fn named(jobs: &[Submitted]) -> String {
    let ids: Vec<&str> = jobs.iter().map(|job| job.id.as_str()).collect();
    format!("job{} {}", if ids.len() > 1 { "s" } else { "" }, ids.join(" and "))
}

fn unwritable(home: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: cannot be written: {error}; choose another --out", home.display())
}

/// Settles now what becomes of earlier results, so that a refusal reaches the user and not a log.
/// What the shards of an earlier submission hold goes into the folder itself, where each new shard
/// finds its part.
fn prepare(job: &Job, plan: &Plan, folder: &Path) -> Result<(), Box<dyn Error>> {
    let pattern =
        format!("{}/{}*", glob::Pattern::escape(&folder.to_string_lossy()), Scripts::SHARD);
    let shards: Vec<_> = glob::glob(&pattern)?.flatten().filter(|shard| shard.is_dir()).collect();
    let whole = Store::open(folder, plan, job.reuse())?;
    for shard in shards {
        Store::open(&shard, plan, job.reuse())?.close()?;
        whole.take_over(&shard, plan)?;
    }
    Ok(whole.close().map(drop)?)
}
