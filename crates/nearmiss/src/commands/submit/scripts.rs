//! The two batch scripts. Every word of the user's is quoted, and none stands in a comment or an
//! `#SBATCH` line.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::commands::job::Job;

type Text = Result<String, Box<dyn Error>>;

/// What the scripts need to know. The paths are absolute.
pub(super) struct Scripts<'a> {
    pub(super) job: &'a Job,
    pub(super) program: &'a Path,
    pub(super) plugin_folders: &'a [PathBuf],
    pub(super) working_directory: &'a Path,
    pub(super) folder: &'a Path,
    pub(super) shards: usize,
    pub(super) fingerprint: &'a str,
}

pub(super) fn quoted(word: impl AsRef<Path>) -> Text {
    let refuse = || {
        format!(
            "{} cannot stand in a batch script; rename it in plain UTF-8",
            word.as_ref().display()
        )
    };
    let text = word.as_ref().to_str().ok_or_else(refuse)?;
    Ok(shlex::try_quote(text).map_err(|_| refuse())?.into_owned())
}

/// Writes a script that can also be run by hand.
pub(super) fn write(path: &Path, script: &str) -> io::Result<()> {
    fs::write(path, script)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path)?.permissions().mode();
        // Whoever may read it may run it.
        fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    Ok(())
}

impl Scripts<'_> {
    /// Followed by its index, this is the folder of a shard.
    pub(super) const SHARD: &'static str = "slurm/shard-";

    /// For an array whose first task is shard `first`. It never drops a result, so a job that Slurm
    /// starts again resumes.
    pub(super) fn shard(&self, first: usize) -> Text {
        let cache = self.job.cache.clone().unwrap_or_else(|| self.folder.join("cache"));
        let mut words = vec![
            format!("exec {} run", quoted(self.program)?),
            format!("--shard \"$shard/{}\"", self.shards),
            format!("--out {}\"$shard\"", quoted(self.folder.join(Self::SHARD))?),
            format!("--cache={}", quoted(cache)?),
            format!("--begin-from={}", quoted(self.folder)?),
            format!("--submitted-as {}", self.fingerprint),
        ];
        for setting in &self.job.set {
            words.push(format!("--set={}", quoted(setting)?));
        }
        words.extend(self.job.retry_failed.then(|| "--retry-failed".to_owned()));
        if let Some(file) = &self.job.file {
            words.push(format!("-- {}", quoted(file)?));
        }
        let mut lines = vec![
            "#!/bin/sh\nset -eu".to_owned(),
            format!("cd {}", quoted(self.working_directory)?),
        ];
        for folder in self.plugin_folders {
            lines.push(format!("export PATH=\"$PATH\":{}", quoted(folder)?));
        }
        lines
            .extend([format!("shard=$(({first} + SLURM_ARRAY_TASK_ID))"), words.join(" \\\n    ")]);
        Ok(lines.join("\n") + "\n")
    }

    /// It merges whatever shards there are, so a failed node still leaves a report.
    pub(super) fn merge(&self) -> Text {
        let (program, folder, shard) = (quoted(self.program)?, quoted(self.folder)?, Self::SHARD);
        Ok(format!(
            "#!/bin/sh\nset -eu\ncd {folder}\nset --\nindex=0\nwhile [ $index -lt {} ]; do\n    if \
             [ -f {shard}$index/manifest.json ]; then set -- \"$@\" {shard}$index; fi\n    \
             index=$((index + 1))\ndone\nexec {program} merge --out {folder} . \"$@\"\n",
            self.shards
        ))
    }
}
