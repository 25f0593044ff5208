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

pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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

    /// An OBJ of the box from the origin to a corner.
    pub(crate) fn write_box(&self, name: &str, [x, y, z]: [f64; 3]) {
        let corner = |it: u8| {
            let [a, b, c] = [1, 2, 4].map(|bit| f64::from(it & bit > 0));
            format!("v {} {} {}\n", a * x, b * y, c * z)
        };
        let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
        self.write(name, &((0..8).map(corner).collect::<String>() + faces));
    }

    pub(crate) fn numbers(&self, table: &str, name: &str) -> Vec<f64> {
        self.column(table, name).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// The table of answers of a run's first trial.
    pub(crate) fn first_answers(&self, run: &str) -> String {
        format!("{run}/answers/{}.csv", self.column(&format!("{run}/summary.csv"), "trial")[0])
    }

    /// Runs an experiment into `out`, and gives what it prints, on one line.
    pub(crate) fn run(&self, yaml: &str) -> String {
        self.write("e.yaml", yaml);
        on_one_line(&self.succeed(&["run", "e.yaml", "--out", "out", "--overwrite"]))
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
