//! The arguments that `run` and `submit` share: an experiment, and the folder for its results.

use std::error::Error;
use std::path::PathBuf;

use nearmiss_core::Registry;
use nearmiss_experiment::{Build, Experiment, InputError, Origin, Plan, Shard};
use nearmiss_formats::FileKind;
use nearmiss_formats::text::decode;
use nearmiss_runner::{Reuse, Store};

const QUICK_START: Origin =
    Origin::Text { name: "the quick start", yaml: include_str!("../../quick-start.yaml") };
pub(super) const BUILD: Build =
    Build { commit: env!("NEARMISS_COMMIT"), compiler: env!("NEARMISS_COMPILER") };

#[derive(clap::Args)]
pub(super) struct Job {
    /// The experiment's YAML file, or - for standard input [default: the built-in quick start]
    pub(super) file: Option<PathBuf>,
    /// The folder for results and report. An earlier run in it is resumed [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a value of the experiment, as in measure.repeats=3 or 'backends=[obb, wide]'
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<String>,
    /// Drop the folder's trials whose code, parameters or inputs have changed, and keep the rest
    #[arg(long, requires = "out", conflicts_with = "overwrite")]
    update: bool,
    /// Drop all of the folder's trials, and measure again
    #[arg(long)]
    overwrite: bool,
    /// Try the folder's failed trials again
    #[arg(long)]
    pub(super) retry_failed: bool,
    /// Keep generated scenes and the oracle's answers here, where other runs can share them
    /// [default: DIR/cache]
    #[arg(long, value_name = "CACHE")]
    pub(super) cache: Option<PathBuf>,
}

impl Job {
    /// Loads the experiment, and hands `then` its plan and its folder.
    /// The commands that it names are started only if it is `trusted`.
    pub(super) fn with_plan<T>(
        &self,
        registry: &Registry,
        shard: Option<Shard>,
        trusted: bool,
        then: impl FnOnce(&Plan, PathBuf) -> Result<T, Box<dyn Error>>,
    ) -> Result<T, Box<dyn Error>> {
        let experiment = self.experiment(registry, trusted)?;
        let plan = Plan::new(&experiment, BUILD, shard)?;
        then(&plan, self.folder(&plan))
    }

    pub(super) fn experiment(
        &self,
        registry: &Registry,
        trusted: bool,
    ) -> Result<Experiment, InputError> {
        let load = if trusted { Experiment::load } else { Experiment::preview };
        if self.reads_standard_input() {
            let bytes = FileKind::Experiment.read_from(std::io::stdin());
            let bytes = bytes.map_err(|error| InputError(format!("standard input: {error}")))?;
            return load(
                Origin::Text { name: "experiment", yaml: &decode(&bytes) },
                &self.set,
                registry,
            );
        }
        load(self.file.as_deref().map_or(QUICK_START, Origin::File), &self.set, registry)
    }

    pub(super) fn reads_standard_input(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.as_os_str() == "-")
    }

    pub(super) fn folder(&self, plan: &Plan) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Store::usual_folder(plan))
    }

    pub(super) fn reuse(&self) -> Reuse {
        match (self.overwrite, self.update) {
            (true, _) => Reuse::Nothing,
            (_, true) => Reuse::Fitting,
            _ => Reuse::All,
        }
    }
}
