//! A temporary folder in which the command is run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub(crate) struct Sandbox {
    folder: tempfile::TempDir,
    program: PathBuf,
}

pub(crate) struct Ended {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_nearmiss").into())
    }

    pub(crate) fn running(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn column(&self, table: &str, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(table)).unwrap();
        let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }

    /// Each trial of a run with its status and what it answered, which no second run may differ in.
    pub(crate) fn answers(&self, run: &str) -> Vec<String> {
        let summary = |name| self.column(&format!("{run}/summary.csv"), name);
        let describe = |((trial, label), status): ((String, String), String)| {
            let answers = |name| self.column(&format!("{run}/answers/{trial}.csv"), name).join(" ");
            let answers =
                (status == "ok").then(|| ["answer", "truth", "volume_tests"].map(answers));
            format!("{trial} {label} {status} {answers:?}")
        };
        summary("trial")
            .into_iter()
            .zip(summary("label"))
            .zip(summary("status"))
            .map(describe)
            .collect()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(&self.folder);
        command
    }

    pub(crate) fn nearmiss(&self, arguments: &[&str]) -> Ended {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Runs a command that must succeed, and gives its standard output.
    pub(crate) fn succeed(&self, arguments: &[&str]) -> String {
        let ended = self.nearmiss(arguments);
        assert_eq!(ended.status, 0, "{}", ended.err);
        ended.out
    }

    /// Runs a command whose input must be refused, and gives the message.
    pub(crate) fn refuse(&self, arguments: &[&str]) -> String {
        let ended = self.nearmiss(arguments);
        assert_eq!(ended.status, 2, "{}", ended.err);
        ended.err
    }
}
