//! The user's options for sbatch. Most go to every job as they are, but some speak of the
//! submission as a whole.

use std::env;

#[derive(Default, Debug, PartialEq)]
pub(super) struct Options {
    /// For every job.
    pub(super) shared: Vec<String>,
    /// How many tasks `--array=0-7` has.
    pub(super) tasks: Option<usize>,
    /// The `%2` of `--array=0-7%2`.
    pub(super) throttle: Option<u32>,
    /// It would keep sbatch from telling a job's id.
    pub(super) quiet: bool,
    /// For the merge, and so for all.
    pub(super) wait: bool,
    pub(super) names_clusters: bool,
    /// Its three forms exclude each other, so ours cannot just be overridden.
    pub(super) names_memory: bool,
}

/// The variables that sbatch would read for `--array` and `--wait`.
pub(super) const VARIABLES: [&str; 2] = ["SBATCH_ARRAY_INX", "SBATCH_WAIT"];

impl Options {
    pub(super) fn read(given: &[String]) -> Result<Self, String> {
        let is_set = |names: &[&str]| names.iter().any(|name| env::var_os(name).is_some());
        let mut options = Self {
            wait: is_set(&["SBATCH_WAIT"]),
            names_clusters: is_set(&["SBATCH_CLUSTERS", "SLURM_CLUSTERS"]),
            names_memory: is_set(&[
                "SBATCH_MEM_PER_NODE",
                "SBATCH_MEM_PER_CPU",
                "SBATCH_MEM_PER_GPU",
            ]),
            ..Self::default()
        };
        let mut words = given.iter().flat_map(|word| unbundled(word));
        while let Some(word) = words.next() {
            let (name, value) = match word.split_once('=').filter(|_| word.starts_with("--")) {
                Some((name, value)) => (name, Some(value)),
                None if word.starts_with("--") => (&*word, None),
                None => word.split_at_checked(2).map_or((&*word, None), |(name, rest)| {
                    (name, Some(rest).filter(|it| !it.is_empty()))
                }),
            };
            // A long option may be cut short.
            let is = |short: &str, long: &str, least: usize| {
                name == short || name.len() >= least && long.starts_with(name)
            };
            if is("-a", "--array", 4) {
                options.read_array(
                    &value.map(str::to_owned).or_else(|| words.next()).unwrap_or_default(),
                )?;
            } else if is("-Q", "--quiet", 4) {
                options.quiet = true;
            } else if is("-W", "--wait", 6) {
                options.wait = true;
            } else {
                options.names_clusters |= is("-M", "--clusters", 9);
                options.names_memory |= name == "--mem" || name.starts_with("--mem-per");
                options.shared.push(word);
            }
        }
        Ok(options)
    }

    fn read_array(&mut self, value: &str) -> Result<(), String> {
        let (range, throttle) =
            value.split_once('%').map_or((value, None), |(range, most)| (range, Some(most)));
        let refuse = |_| {
            format!(
                "--array={value}: write it as in --array=0-7%2, or --array=%2 to run two shards at \
                 a time"
            )
        };
        self.throttle = throttle.map(str::parse).transpose().map_err(refuse)?;
        let ends = range
            .split_once('-')
            .and_then(|(first, last)| first.parse::<u32>().ok().zip(last.parse::<u32>().ok()));
        self.tasks = ends.and_then(|(first, last)| Some(last.checked_sub(first)? as usize + 1));
        Ok(())
    }
}

/// `-QWa0-3` is `-Q -W -a0-3`.
fn unbundled(word: &str) -> Vec<String> {
    let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) else {
        return vec![word.into()];
    };
    let rest = letters.trim_start_matches(['H', 'O', 'Q', 's', 'v', 'W']);
    let switches = letters[..letters.len() - rest.len()].chars().map(|letter| format!("-{letter}"));
    switches.chain((!rest.is_empty()).then(|| format!("-{rest}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_option_is_known() {
        for words in [
            "--quiet --wait --array=0-7%2 -H --mem-per-cpu=1G",
            "-QWHa1-8%2 --mem-per-cpu=1G",
            "-W --qui -a 0-7%2 -H --mem-per-cpu=1G",
        ] {
            let options =
                Options::read(&words.split(' ').map(Into::into).collect::<Vec<_>>()).unwrap();
            assert_eq!(
                (options.tasks, options.throttle, options.quiet, options.wait),
                (Some(8), Some(2), true, true)
            );
            assert!(options.names_memory && options.shared == ["-H", "--mem-per-cpu=1G"]);
        }
    }
}
