//! The calls of sbatch.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::options::{Options, VARIABLES};

/// What all the jobs of one submission have in common.
pub(super) struct Slurm<'a> {
    /// The folder of the scripts and the logs.
    home: &'a Path,
    /// The same, as Slurm's pattern for a file's name.
    logs: String,
    name: String,
    options: &'a Options,
    threads: usize,
    share_nodes: bool,
    /// For a trial, in MiB.
    memory_mb: u64,
}

/// A job that Slurm has taken.
pub(super) struct Submitted {
    pub(super) id: String,
    pub(super) cluster: Option<String>,
    /// Whether it was waited for, and failed.
    pub(super) has_failed: bool,
}

impl<'a> Slurm<'a> {
    pub(super) fn new(
        home: &'a Path,
        slug: &str,
        options: &'a Options,
        (threads, memory_mb): (usize, u64),
        share_nodes: bool,
    ) -> Result<Self, String> {
        // Slurm reads the whole path of a log as a pattern, in which a backslash cannot be written.
        let logs =
            home.to_str().filter(|path| !path.contains('\\')).map(|path| path.replace('%', "%%"));
        let logs = logs.ok_or_else(|| {
            format!(
                "{}: Slurm cannot log here; choose an --out in UTF-8 without a backslash",
                home.display()
            )
        })?;
        Ok(Self {
            home,
            logs,
            name: format!("nearmiss-{slug}"),
            options,
            threads,
            share_nodes,
            memory_mb,
        })
    }

    /// An array of `count` shards from `first` on. It goes to the cluster of the array `before` it.
    pub(super) fn array_options(
        &self,
        first: usize,
        count: usize,
        before: Option<&Submitted>,
    ) -> Vec<String> {
        let throttle = self.options.throttle.map_or(String::new(), |most| format!("%{most}"));
        let offset = if first > 0 { format!("{first}+") } else { String::new() };
        let mut options = vec![
            format!("--job-name={}", self.name),
            format!("--array=0-{}{throttle}", count - 1),
            "--nodes=1".into(),
            format!("--cpus-per-task={}", self.threads),
            format!("--output={}/shard-{offset}%a.log", self.logs),
            "--open-mode=append".into(),
        ];
        options.extend(self.memory());
        options.extend((!self.share_nodes).then(|| "--exclusive".to_owned()));
        // A throttle holds within one array, so the arrays then take turns.
        let awaited = before.filter(|_| self.options.throttle.is_some());
        self.with_the_users(options, before, awaited.as_slice())
    }

    pub(super) fn merge_options(&self, arrays: &[Submitted]) -> Vec<String> {
        let mut options = vec![
            format!("--job-name={}-merge", self.name),
            format!("--output={}/merge.log", self.logs),
        ];
        options.extend(self.memory());
        options.extend(self.options.wait.then(|| "--wait".to_owned()));
        self.with_the_users(options, arrays.last(), &arrays.iter().collect::<Vec<_>>())
    }

    /// Zero is all of a node's. On a shared node, one trial may take its limit while the others of
    /// its group hold a third.
    fn memory(&self) -> Option<String> {
        let amount =
            if self.share_nodes { format!("{}M", self.memory_mb * 3 / 2) } else { "0".into() };
        (!self.options.names_memory).then(|| format!("--mem={amount}"))
    }

    /// The user's options follow ours, and so take their place. Only what ties the jobs together
    /// comes later still.
    fn with_the_users(
        &self,
        mut options: Vec<String>,
        beside: Option<&Submitted>,
        after: &[&Submitted],
    ) -> Vec<String> {
        options.extend_from_slice(&self.options.shared);
        let cluster =
            beside.and_then(|job| job.cluster.as_ref()).filter(|_| self.options.names_clusters);
        options.extend(cluster.map(|cluster| format!("--clusters={cluster}")));
        let ids: String = after.iter().map(|job| format!(":{}", job.id)).collect();
        options.extend((!ids.is_empty()).then(|| format!("--dependency=afterany{ids}")));
        options
    }

    /// The error is what sbatch said.
    pub(super) fn sbatch(&self, options: &[String], script: &str) -> Result<Submitted, String> {
        let mut command = Command::new("sbatch");
        command
            .arg("--parsable")
            .args(options)
            .arg(script)
            .current_dir(self.home)
            .stdin(Stdio::null());
        VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        let output = command.output().map_err(no_sbatch)?;
        let [said, complaint] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        // Some sites print a notice first.
        let mut lines = said.lines().map(|line| {
            line.split_once(';').map_or((line, None), |(id, cluster)| (id, Some(cluster)))
        });
        let (id, cluster) = lines
            .rfind(|(id, _)| id.parse::<u64>().is_ok())
            .ok_or_else(|| complaint.trim().to_owned())?;
        Ok(Submitted {
            id: id.into(),
            cluster: cluster.map(Into::into),
            has_failed: !output.status.success(),
        })
    }
}

pub(super) fn check_installed() -> Result<(), String> {
    Command::new("sbatch").arg("--version").output().map(drop).map_err(no_sbatch)
}

fn no_sbatch(error: io::Error) -> String {
    format!(
        "sbatch cannot be run: {error}; submit from a login node of the cluster, or use `run \
         --shard` and `merge`"
    )
}
