//! `submit`, against a stand-in for sbatch that runs each job at once. `just slurm-test` uses the
//! real one.
#![cfg(unix)]

use std::process::{Command, Output};

use crate::sandbox::Sandbox;
use crate::scripted::scripted;

/// Takes arrays of up to two tasks, and behaves as sbatch does on `--quiet`, `--wait` and `-M`.
const SBATCH: &str = r#"#!/bin/sh
[ "$1" = --version ] && exit
last=0 say=echo cluster= wait=
for word; do
  case $word in
    --array=*) last=${word#--array=0-}; last=${last%\%*} ;;
    --quiet | -Q) say=: ;;
    --wait) wait=yes ;;
    -M*) cluster=';east' ;;
  esac
done
[ "$last" -gt 1 ] && echo 'sbatch: error: Batch job submission failed: Invalid job array specification' >&2 && exit 1
echo "$@" >> "$LOG"
$say "$(wc -l < "$LOG")$cluster"
for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task "./$word" >&2; status=$?; done
[ -z "$wait" ] || exit $status
"#;

/// Another process writes the file, since one that a thread here has open for writing cannot be
/// run.
fn install(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write("text", text);
    assert!(
        Command::new("install")
            .args(["-D", "text", name])
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
}

fn prepared(backends: &str) -> Sandbox {
    let scenes =
        "{a: {shape: torus, triangles: [50, 60, 70, 80, 90]}, poses: {gaps: [0.1], count: 2}}";
    let sandbox =
        scripted(&format!("{{scenes: {scenes}, backends: {backends}, measure: {{repeats: 1}}}}"));
    install(&sandbox, "bin/sbatch", SBATCH);
    sandbox
}

fn submit(sandbox: &Sandbox, mut command: Command, options: &str) -> Output {
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    command
        .args(["submit", "e.yaml", "--out", "out"])
        .args(options.split(' '))
        .current_dir(sandbox.path(""));
    command.env("PATH", path).env("LOG", sandbox.path("calls")).output().unwrap()
}

#[test]
fn more_shards_than_an_array_holds_keep_their_throttle_and_their_cluster() {
    let sandbox = prepared("obb");
    let output = submit(
        &sandbox,
        sandbox.command(&[]),
        "--shards=5 -- --quiet --wait -Meast,west --array=0-99%2",
    );
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["ok"; 5]);
    let calls = sandbox.read("calls");
    let [first, second, third, merge] = calls.lines().collect::<Vec<_>>()[..] else {
        panic!("{calls}")
    };
    assert!(
        first.contains("--array=0-1%2 ") && first.contains("--mem=0 ") && !first.contains("--wait"),
        "{first}"
    );
    assert!(
        second.contains("--clusters=east --dependency=afterany:1 ")
            && third.contains("--array=0-0%2 "),
        "{calls}"
    );
    assert!(
        merge.ends_with("--wait -Meast,west --clusters=east --dependency=afterany:1:2:3 merge.sh"),
        "{merge}"
    );
}

#[test]
fn waiting_ends_with_the_status_of_the_trials() {
    let sandbox = prepared("broken, plugins: {broken: 'false'}");
    assert_eq!(
        submit(&sandbox, sandbox.command(&[]), "--shards=1 -- --wait").status.code(),
        Some(1)
    );
}

#[test]
fn a_shared_node_is_asked_for_the_memory_of_the_trials_unless_the_user_names_some() {
    let sandbox = prepared("obb");
    let asked = |more: &[&str]| {
        let arguments = [
            "submit",
            "e.yaml",
            "--dry-run",
            "--share-nodes",
            "--set",
            "measure.memory_mb=1000",
            "--",
        ];
        sandbox.succeed(&[&arguments, more].concat()).matches("--mem=1500M").count()
    };
    assert_eq!([asked(&[]), asked(&["--mem-per-cpu=2G"])], [2, 0]);
}

#[test]
fn the_jobs_find_the_peers_and_plugins_that_lie_beside_the_program() {
    let sandbox = prepared("[fcl, mine]");
    let plugin = format!("#!/bin/sh\nset -- intersect 1000 0\n{}", sandbox.read("constant.sh"));
    install(&sandbox, "own/nearmiss-backend-fcl", &plugin);
    install(
        &sandbox,
        "own/nearmiss-backend-mine",
        "#!/bin/sh\n. \"$(dirname \"$0\")/library.sh\"\n",
    );
    sandbox.write("own/library.sh", &plugin);
    let program = sandbox.path("own/nearmiss");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_nearmiss"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let output = submit(&sandbox, Command::new(program), "--shards=1");
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["ok"; 10], "{output:?}");
    assert_eq!(sandbox.read("out/slurm/nearmiss-backend-fcl"), plugin);
}
