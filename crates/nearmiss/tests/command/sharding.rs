use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

/// Three scenes with five blocks, and 22 trials.
fn prepared() -> Sandbox {
    let sandbox = Sandbox::new();
    let yaml = "
query: [intersect, pairs, signed-distance]
scenes:
  - {name: p, a: {shape: torus, triangles: [200, 300]}, poses: {gaps: [0.05, -0.05], count: 4}}
  - {name: q, kind: points, mesh: {shape: box}, points: {near: 0.1, count: 9}}
backends: [obb, wide, sdf-grid: {resolution: 6}, sampled-features: {samples: [1, 9]}]
exclude: {scene: q, backend: [obb, sampled-features]}
measure: {repeats: 1}";
    sandbox.write("e.yaml", yaml);
    sandbox
}

fn shards(sandbox: &Sandbox, count: usize) -> Vec<String> {
    let run = |index| {
        let folder = format!("{index}-of-{count}");
        sandbox.succeed(&[
            "run",
            "e.yaml",
            "--shard",
            &format!("{index}/{count}"),
            "--out",
            &folder,
        ]);
        folder
    };
    (0..count).map(run).collect()
}

fn merge<'a>(shards: &'a [String], out: &'a str) -> Vec<&'a str> {
    ["merge", "--out", out].into_iter().chain(shards.iter().rev().map(String::as_str)).collect()
}

#[test]
fn merged_shards_give_the_answers_of_a_whole_run() {
    let sandbox = prepared();
    sandbox.succeed(&["run", "e.yaml", "--out", "whole"]);
    // Whole scenes are dealt, then whole blocks, and then parts of blocks.
    for (count, columns, parts) in
        [(2, &["scene"][..], 3), (4, &["scene", "query"], 5), (7, &["scene", "query"], 7)]
    {
        let (shards, out) = (shards(&sandbox, count), format!("merged-{count}"));
        let parts_of = |shard: &String| {
            let columns: Vec<_> = columns
                .iter()
                .map(|name| sandbox.column(&format!("{shard}/summary.csv"), name))
                .collect();
            (0..columns[0].len())
                .map(|row| columns.iter().map(|column| &*column[row]).collect())
                .collect::<BTreeSet<String>>()
        };
        assert_eq!(shards.iter().map(|shard| parts_of(shard).len()).sum::<usize>(), parts);
        assert_eq!(shards.iter().map(|shard| sandbox.answers(shard).len()).sum::<usize>(), 22);
        assert!(sandbox.read(&format!("{}/index.html", shards[0])).contains("One shard"));

        sandbox.succeed(&merge(&shards, &out));
        assert_eq!(sandbox.answers(&out), sandbox.answers("whole"));
        let slices = |run: &str| std::fs::read(sandbox.path(&format!("{run}/slices.bin"))).unwrap();
        assert!(
            slices(&out) == slices("whole")
                && !sandbox.read(&format!("{out}/index.html")).contains("One shard")
        );
    }
}

#[test]
fn a_missing_shard_is_told_and_a_run_makes_up_for_it() {
    let sandbox = prepared();
    let ended = sandbox.nearmiss(&merge(&shards(&sandbox, 2)[..1], "out"));
    assert!(ended.status == 1 && ended.err.contains("of 22 trials are missing"), "{}", ended.err);
    assert!(sandbox.read("out/index.html").contains("Incomplete run"));
    assert!(sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]).err.contains("are done already"));
    assert_eq!(sandbox.answers("out").len(), 22);
}

#[test]
fn shards_of_unlike_experiments_are_not_merged() {
    let sandbox = prepared();
    let shards = shards(&sandbox, 2);
    sandbox.succeed(&["run", "e.yaml", "--shard", "1/2", "--out", "other", "--set", "seed=2"]);
    assert!(
        sandbox
            .refuse(&["merge", &shards[0], "other", "--out", "out"])
            .contains("differs in `seed`")
    );
    assert!(sandbox.refuse(&merge(&shards, "other")).contains("--overwrite"));
    assert!(sandbox.refuse(&["run", "e.yaml", "--shard", "2/2"]).contains("count from 0"));
}

/// The real Slurm is tested by `just slurm-test`. This stand-in runs each job at once.
#[cfg(unix)]
#[test]
fn submitted_scripts_keep_hostile_names_as_text() {
    let sandbox = prepared();
    let sbatch = r#"#!/bin/sh
[ "$1" = --version ] && exit
echo "$@" >> "$LOG"
for script; do :; done
case "$*" in
*--array=0-1*) for task in 0 1; do SLURM_ARRAY_TASK_ID=$task sh "$script" >&2; done; echo '41;cluster' ;;
*) sh "$script" >&2; echo 42 ;;
esac
"#;
    sandbox.write("bin/text", sbatch);
    let install = std::process::Command::new("install")
        .args(["text", "sbatch"])
        .current_dir(sandbox.path("bin"))
        .status();
    assert!(install.unwrap().success());
    let (name, out) =
        ("name=\"a'; touch hacked\\n#SBATCH $(touch hacked)\"", "o $(touch hacked) 'u%jt\"");
    sandbox.succeed(&["run", "e.yaml", "--shard=1/3", "--out", out]);
    let done = sandbox.column(&format!("{out}/summary.csv"), "trial").len();
    let mut command = sandbox.command(&[
        "submit",
        "e.yaml",
        "--shards=2",
        "--set",
        name,
        "--out",
        out,
        "--",
        "--time=5",
    ]);
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let output = command.env("PATH", path).env("LOG", sandbox.path("calls")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let times = |run: &str| sandbox.column(&format!("{out}/{run}/summary.csv"), "mean_us");
    let in_shards = [times("slurm/shard-0"), times("slurm/shard-1")].concat();
    assert!(
        done > 0 && times(".").iter().all(|time| in_shards.contains(time)),
        "what was done is measured again"
    );

    let calls = sandbox.read("calls");
    assert!(
        calls.contains("--exclusive --time=5 shard.sh")
            && calls.contains("--time=5 --dependency=afterany:41 merge.sh")
    );
    assert!(sandbox.answers(out).len() == 22 && !sandbox.path("hacked").exists());
    assert!(
        sandbox
            .read(&format!("{out}/manifest.json"))
            .contains(r#""name": "a'; touch hacked\n#SBATCH $(touch hacked)""#)
    );
}
