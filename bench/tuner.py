"""Sets `nearmiss tune` against the full grid of experiments/five-families.yaml, for each of its queries."""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

ROOT = Path(__file__).parents[1]
MOST_ERROR = 0.1
# The scenes of the experiment that pose each query.
SCENES = {"intersect": [0, 1], "penetration": [0, 1], "signed-distance": [2]}

Choice = tuple[str, str]


def nearmiss(*arguments: object) -> float:
    start = perf_counter()
    subprocess.run([ROOT / "target/release/nearmiss", *map(str, arguments)], check=True, capture_output=True)
    return perf_counter() - start


def times(run: Path) -> dict[Choice, float]:
    """The geometric mean time of each choice that keeps to the requirement on every scene."""
    trials: dict[Choice, list[dict[str, str]]] = {}
    with open(run / "summary.csv", newline="") as table:
        for row in csv.DictReader(table):
            trials.setdefault((row["backend"], row["params"]), []).append(row)
    return {
        choice: statistics.geometric_mean(float(row["mean_us"]) for row in rows)
        for choice, rows in trials.items()
        if all(row["status"] == "ok" and float(row["scaled_error"]) <= MOST_ERROR for row in rows)
    }


def compare(whole: dict[str, Any], query: str, folder: Path) -> None:
    scenes = [whole["scenes"][index] for index in SCENES[query]]
    experiment = whole | {"query": query, "scenes": scenes, "require": {"scaled_error": MOST_ERROR}}
    (file := folder / "grid.yaml").write_text(json.dumps(experiment))
    grid_seconds = nearmiss("run", file, "--out", folder / "grid")
    grid = times(folder / "grid")
    best = min(grid, key=lambda choice: grid[choice])
    seconds = nearmiss("tune", file, "--out", folder / "tuned", "--seconds", max(1, round(grid_seconds / 10)))
    found = json.loads((folder / "tuned/choice.json").read_text())
    choice = (found["backend"], json.dumps(found["params"], separators=(",", ":")))

    # The two take turns in one more run, since the machine's speed drifts.
    both = [{backend: json.loads(params)} for backend, params in (best, choice)]
    file.write_text(json.dumps(experiment | {"backends": both, "measure": {"repeats": 30}}))
    nearmiss("run", file, "--out", folder / "duel")
    duel = times(folder / "duel")
    ratio = f"{duel[choice] / duel[best]:.2f} times its time" if choice in duel else "it errs too much on these samples"
    print(f"{query}: the grid takes {grid_seconds:.0f} s for {best}")
    print(f"  the tuner takes {seconds:.0f} s for {choice}: {ratio}")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        # A shard of one trial stores the experiment with its includes resolved.
        resolved = Path(temporary) / "resolved"
        nearmiss("run", ROOT / "experiments/five-families.yaml", "--shard", "0/1000", "--out", resolved)
        whole = json.loads((resolved / "manifest.json").read_text())["experiment"]
        for query in sys.argv[1:] or SCENES:
            (folder := Path(temporary) / query).mkdir()
            compare(whole, query, folder)


if __name__ == "__main__":
    main()
