"""Running an experiment. The command does that, in a process of its own, so no clock shares the interpreter."""

import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._results import Run

_STAGE = re.compile(r"\[(\d+)/(\d+)\] (.*)")
_WIDTH = 79
# The command is in a session of its own, so that it gets each Ctrl-C once, from us. So it must notice when we are gone.
_START = """
import os, signal, sys, threading, time
sys.path[0] = sys.argv.pop(1)
from nearmiss.__main__ import main

def watch(parent):
    while os.getppid() == parent:
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)

threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()
sys.exit(main())
"""


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    set: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    update: bool = False,
    progress: bool = True,
) -> Run:
    """Runs an experiment, writes its report, and gives its results.

    `experiment` is a YAML file, or the same as a dict, whose paths start from the working directory. Without one it is
    the quick start. `out` is the folder, by default runs/NAME. An earlier run in it is resumed, unless `overwrite`
    drops it, or `update` drops its trials that have changed. `set` changes values, as in {"measure.repeats": 3}.

    Bad input raises ValueError. A trial that fails or breaks its guarantee gives a warning. Ctrl-C keeps every finished
    trial.
    """
    arguments = [f"--set={key}={_json(value)}" for key, value in (set or {}).items()]
    arguments += ["--overwrite"] * overwrite + ["--update"] * update
    if out is not None:
        arguments.append(f"--out={os.fspath(out)}")
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        if isinstance(experiment, Mapping):
            given.write(_json(experiment, indent=1).encode())
            given.seek(0)
            arguments.append("-")
        elif experiment is not None:
            os.stat(experiment)
            arguments += ["--", os.fspath(experiment)]
        command = [sys.executable, "-c", _START, str(Path(__file__).parents[1]), "run", *arguments]
        with subprocess.Popen(
            command, stdin=given, stdout=printed, stderr=subprocess.PIPE, start_new_session=True
        ) as process:
            lines = (line.decode(errors="replace").rstrip() for line in process.stderr or ())
            try:
                error = _follow(lines, progress)
            except BaseException:
                process.terminate()
                process.communicate()
                raise
        printed.seek(0)
        _, found, report = os.fsdecode(printed.read()).rpartition("\nReport: ")
    if process.returncode == 2 and not found:
        message = re.sub(r"--(overwrite|update)\b", r"\1=True", error.replace("another --out", "another `out`"))
        raise ValueError(message.removeprefix("error: "))
    if process.returncode not in (0, 1, 2) or not found:
        raise RuntimeError(f"the run ended with status {process.returncode}: {error}")
    results = Run(Path(report.rstrip("\r\n")).parent)
    if process.returncode == 1:
        warnings.warn(f"a trial failed or broke its guarantee; see {results.report}", RuntimeWarning, stacklevel=2)
    elif process.returncode == 2:
        warnings.warn(error.removeprefix("error: "), RuntimeWarning, stacklevel=2)
    return results


def _json(value: Any, indent: int | None = None) -> str:
    """JSON is YAML too."""

    def plain(other: Any) -> Any:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        if isinstance(other, Mapping | range):
            return dict(other) if isinstance(other, Mapping) else list(other)
        raise TypeError(f"an experiment holds numbers, texts, paths, lists and dicts, but found {other!r}")

    return json.dumps(value, default=plain, ensure_ascii=False, indent=indent)


def _follow(lines: Iterable[str], progress: bool) -> str:
    """Shows the progress, on one line in a terminal or a notebook. Gives the error's text, or else all other output."""
    in_notebook = "ipykernel" in sys.modules
    # A notebook draws standard error in red.
    stream = sys.stdout if in_notebook else sys.stderr
    redraws = progress and (in_notebook or stream.isatty())
    others: list[str] = []
    error: list[str] = []
    try:
        for line in lines:
            if error or line.startswith("error: "):
                error.append(line)
            elif (stage := _STAGE.fullmatch(line)) and redraws:
                bar = "=" * (20 * int(stage[1]) // max(int(stage[2]), 1))
                text = f"[{bar:20}] {stage[1]}/{stage[2]} trials: {stage[3]}"
                print(f"\r{text:{_WIDTH}.{_WIDTH}}", end="", file=stream, flush=True)
            else:
                others += [] if stage else [line]
                if progress or line.startswith("warning: "):
                    print(f"\r{line:{_WIDTH}}" if redraws else line, file=stream, flush=True)
    finally:
        if redraws:
            print(f"\r{'':{_WIDTH}}\r", end="", file=stream, flush=True)
    return "\n".join(error or others)
