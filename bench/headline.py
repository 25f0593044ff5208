"""Prints the README's speed-ups over FCL, from experiments/headline.yaml. It needs no outside data.

nearmiss, with parry in it, and FCL's mesh code are all compiled for this processor, into target/native.
Given a commit, it also times that commit's `wide`, and fails if this checkout's is slower.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

ROOT = Path(__file__).resolve().parent.parent
NATIVE = ROOT / "target/native"
EXPERIMENT = ROOT / "experiments/headline.yaml"
ROUNDS = 5
TOLERATED = 1.05  # a slowdown counts if every round is above this

Row = dict[str, str]


def call(*command: str | Path, folder: Path = ROOT, **variables: str) -> None:
    if subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=sys.stderr, check=False).returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")


def build(source: Path, target: Path) -> Path:
    flags = os.environ.get("RUSTFLAGS", "") + " -C target-cpu=native"
    call("cargo", "build", "--release", "--target-dir", target, folder=source, RUSTFLAGS=flags)
    return target / "release/nearmiss"


def build_commit(name: str) -> Path:
    command = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"]
    commit = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip()
    if not commit:
        raise SystemExit(f"{name} is no commit of this repository; see `git log`")
    program, source = NATIVE / "commits" / commit, NATIVE / "commits/source"
    if not program.exists():
        shutil.rmtree(source, ignore_errors=True)
        source.mkdir(parents=True)
        call("git", "archive", "--output", source / "files.tar", commit)
        # With the time of now, or cargo would take the last commit's build for this one's.
        call("tar", "-xmf", "files.tar", folder=source)
        shutil.copy(build(source, NATIVE / "commits/target"), program)
    return program


def measure(program: str | Path, experiment: Path, out: Path, *settings: str) -> list[Row]:
    options = [word for setting in settings for word in ("--set", setting)]
    command = [str(program), "run", str(experiment), "--out", str(out), "--overwrite", *options]
    ended = subprocess.run(command, check=False, capture_output=True, text=True)
    if ended.returncode != 0:
        raise SystemExit(ended.stderr + ended.stdout)
    with (out / "summary.csv").open() as summary:
        # A trial that fails, or in which an exact backend errs, has failed the run. The others are unsupported.
        return [row for row in csv.DictReader(summary) if row["status"] == "ok"]


def print_against_fcl(rows: list[Row]) -> None:
    fcl = {(row["query"], row["scene"]): row for row in rows if row["backend"] == "fcl"}
    if not fcl:
        raise SystemExit("FCL's plug-in is not installed; run `nearmiss peers`")
    scenes, trials = list(dict.fromkeys(scene for _, scene in fcl)), defaultdict(list)
    for row in rows:
        trials[row["query"], row["label"]].append(row)
    print(f"On {rows[0]['processor']}. The cases are {', '.join(scenes)}.")
    print(f"{'times as fast as FCL':<54}{'query':>8}{'build':>8}{'wrong':>8}  each case")
    for (query, label), all_cases in trials.items():
        own = [row for row in all_cases if (query, row["scene"]) in fcl]
        if len(own) < len(scenes):
            print(f"{query:<10}{label:<44}is compared in only {len(own)} of the cases")
            continue
        times, builds = (
            [float(fcl[query, row["scene"]][column]) / float(row[column]) for row in own]
            for column in ("mean_us", "build_ms")
        )
        wrong, each = sum(int(row["wrong_samples"]) for row in own), " ".join(f"{ratio:.3g}" for ratio in times)
        print(f"{query:<10}{label:<44}{geometric_mean(times):>8.3g}{geometric_mean(builds):>8.3g}{wrong:>8}  {each}")


def mean_times(program: Path) -> dict[str, float]:
    """The geometric means of `wide` over the cases: for each query, and for the build."""
    rows = measure(program, EXPERIMENT, NATIVE / "round", "backends=[wide]", "exclude=[]")
    times = defaultdict(list)
    for row in rows:
        times[row["query"]].append(float(row["mean_us"]))
    times["build"] = [float(row["build_ms"]) for row in rows]
    return {name: geometric_mean(values) for name, values in times.items()}


def is_slower(new: Path, old: Path, name: str) -> bool:
    """The two take turns, since a machine's speed drifts."""
    ratios = defaultdict(list)
    for turn in range(ROUNDS):
        times = {program: mean_times(program) for program in ([old, new] if turn % 2 else [new, old])}
        for what, time in times[new].items():
            ratios[what].append(time / times[old][what])
    print(f"\nThe time of wide over its time at {name}: the median and the range of {ROUNDS} rounds")
    for what, own in ratios.items():
        verdict = "SLOWER" if min(own) > TOLERATED else "faster" if max(own) < 1 / TOLERATED else "no clear change"
        print(f"{what:<10}{median(own):>6.2f}   {min(own):.2f} to {max(own):.2f}   {verdict}")
    return any(min(own) > TOLERATED for own in ratios.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", help="a commit, branch or tag to compare with")
    commit = parser.parse_args().commit
    old = build_commit(commit) if commit else None
    program = build(ROOT, NATIVE)
    call(program, "peers", "fcl", "--native")
    print_against_fcl(measure(program, EXPERIMENT, ROOT / "runs/headline"))
    print("The report is runs/headline/index.html")
    sys.exit(old is not None and is_slower(program, old, commit))


if __name__ == "__main__":
    main()
