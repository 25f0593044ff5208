import os
import signal
import subprocess
import sys
import sysconfig
import threading
import time
import types
from pathlib import Path

import numpy as np
import pytest

import nearmiss

SCENE = {"a": {"shape": "torus", "triangles": 200}, "poses": {"gaps": [0.1, -0.1], "count": 5}}


def command(*arguments, path="/usr/bin:/bin"):
    """With no environment active."""
    program = Path(sysconfig.get_path("scripts")) / "nearmiss"
    done = subprocess.run([program, *arguments], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_dict_runs_with_paths_from_the_working_directory_and_opens_again(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    Path("poses.csv").write_text("tx,ty,tz,qx,qy,qz,qw,part,note\n9,0,0,0,0,0,1,007,=A1\n0,0,0,0,0,0,1,12,é\n")
    scene = SCENE | {"name": "1e3", "poses": {"file": Path("poses.csv")}}
    experiment = {"query": "pairs", "scenes": scene, "backends": {"kdop": {"k": np.array([14, 18])}}}
    run = nearmiss.run(experiment, set={"measure.repeats": 2})
    assert "\r[" in capsys.readouterr().out and run.report.is_file()

    summary = nearmiss.load(run.folder).summary.to_pandas()
    assert summary[["scene", "params.k", "repeats", "recall"]].values.tolist() == [["1e3", 14, 2, 1], ["1e3", 18, 2, 1]]
    answers = run.answers().to_pandas()
    assert answers[["part", "note", "correct"]].values.tolist() == [["007", "=A1", 1], ["12", "é", 1]] * 2
    assert len(run.answers(summary["trial"][1])["index"]) == 2


def test_bad_input_raises_and_a_failed_trial_warns():
    with pytest.raises(ValueError, match="did you mean `obb`"):
        nearmiss.run({"scenes": SCENE, "backends": "obbb"})
    with pytest.warns(RuntimeWarning, match="a trial failed"):
        run = nearmiss.run({"scenes": SCENE, "backends": ["obb", "broken"], "plugins": {"broken": "false x"}})
    assert list(run.summary["status"]) == ["ok", "crashed"] and set(run.answers()["backend"]) == {"obb"}


def test_a_run_of_the_first_release_opens(root):
    run = nearmiss.load(root / "crates/nearmiss/tests/stored/format-1")
    done = run.summary["status"] == "ok"
    assert len(run.answers()["index"]) == run.summary["samples"][done].sum() > 0
    assert len(run.speeds["speed"]) > 0


def test_ctrl_c_stops_a_run_that_can_then_be_opened():
    def interrupt():
        while not Path("long/journal.bin").exists():
            time.sleep(0.05)
        time.sleep(0.5)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    scene = {"a": {"shape": "torus", "triangles": 200_000}, "poses": SCENE["poses"]}
    with pytest.raises(KeyboardInterrupt):
        nearmiss.run({"scenes": scene, "backends": "brute"}, "long")
    assert not nearmiss.load("long").manifest["complete"]


def test_a_plugin_needs_no_copy_of_the_module_and_counts_its_tests():
    command("init", "cells.yaml", "--plugin", "python")
    assert not Path("nearmiss_plugin.py").exists()
    printed = command(
        "run", "cells.yaml", "--out", "out", "--set", "backends=[cells, obb]", "--set", "measure.repeats=1"
    )
    assert "interpreter's floor" in printed and "floor" in Path("out/index.html").read_text()
    cells, obb = nearmiss.load("out").summary.to_pandas().itertuples()
    assert cells.volume_tests > 1 and cells.floor_us > 0 and np.isnan(obb.floor_us)


def test_a_submitted_job_has_its_own_copy_of_the_command():
    Path("sbatch").write_text("#!/bin/sh\necho 1\n")
    Path("sbatch").chmod(0o755)
    Path("e.yaml").write_text(f"{{scenes: {SCENE}, backends: obb}}")
    command("submit", "e.yaml", "--out", "out", path=f"{Path.cwd()}:/usr/bin:/bin")
    (copy,) = (it for it in Path("out/slurm").glob("nearmiss-*") if it.with_suffix(".so").exists() and not it.suffix)
    subprocess.run([copy, "run", "e.yaml", "--out", "out"], check=True, capture_output=True)
    assert list(nearmiss.load("out").summary["status"]) == ["ok"]


@pytest.mark.parametrize(
    ("example", "lines"),
    [
        ("assembly", ["bearing and shaft are 0.200 apart", "first touches after 63.7"]),
        ("rrt_connect", ["straight line collides: True", "path collides: False"]),
        ("sweep", ["voxel resolution=64", "index.html"]),
    ],
)
def test_the_examples_run(root, example, lines):
    script = root / f"crates/nearmiss-python/examples/{example}.py"
    printed = subprocess.run([sys.executable, script], check=True, capture_output=True, text=True).stdout
    assert all(line in printed for line in lines), printed
