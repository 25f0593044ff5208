"""Times `ccd-inclusion` beside Tight-Inclusion, on the same queries, tolerance and iteration limit.

Tight-Inclusion always finds the earliest impact, so `ccd-inclusion` is made to find that too.

The folder holds `vertex-face/` and `edge-edge/`, each with files of queries that carry their truth.
Needs `pip install ipctk numpy`.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ipctk import tight_inclusion
from numpy.typing import NDArray

TOLERANCE = 1e-6
ITERATIONS = 100_000
REPEATS = 3

Points = NDArray[np.float64]
Solver = Callable[..., tuple[bool, float, float]]


@dataclass(frozen=True)
class Outcome:
    name: str
    answers: list[bool]
    mean_us: float


def read_queries(files: list[Path]) -> Iterator[list[str]]:
    for file in files:
        lines = file.read_text().split()
        yield from (lines[start : start + 8] for start in range(0, len(lines), 8))


def points_of(query: list[str]) -> Points:
    rows = [[int(cell) for cell in line.split(",")] for line in query]
    return np.array([[row[i] / row[i + 1] for i in (0, 2, 4)] for row in rows])


def timed_pass(solve: Solver, queries: list[Points]) -> tuple[float, list[bool]]:
    """The least microseconds a query, and the answers. The tolerance is relative to a query's size, as ours is."""
    sizes = [float(np.linalg.norm(np.ptp(points, axis=0))) for points in queries]
    calls = [(*points, 0.0, 1.0, TOLERANCE * size, ITERATIONS) for points, size in zip(queries, sizes, strict=True)]
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        answers = [solve(*arguments)[0] for arguments in calls]
        seconds.append(time.perf_counter() - start)
    return min(seconds) / len(queries) * 1e6, answers


def theirs(query: str, queries: list[list[str]]) -> Outcome:
    solve = tight_inclusion.point_triangle_ccd if query == "vertex-face" else tight_inclusion.edge_edge_ccd
    points = [points_of(lines) for lines in queries]
    # Features that are far apart are ruled out at once, so their time is that of the call.
    apart = np.array([[9.0, 9.0, 9.0], [0.0, 0.0, 1.0], [0.0, 1.0, -1.0], [1.0, 0.0, -1.0]] * 2)
    apart[4:] += 0.125
    overhead, _ = timed_pass(solve, [apart] * len(points))
    gross, answers = timed_pass(solve, points)
    return Outcome(f"Tight-Inclusion, less {overhead:.1f} us a call", answers, gross - overhead)


def ours(program: str, query: str, files: list[Path]) -> Iterator[Outcome]:
    limits = {"tolerance": TOLERANCE, "iterations": ITERATIONS, "impact": "earliest"}
    experiment = {
        "query": query,
        "scenes": {"kind": "primitives", "files": [str(file.resolve()) for file in files]},
        "backends": [
            {"ccd-inclusion": limits},
            {"ccd-inclusion": limits | {"directions": "axes", "filter": False}},
            {"ccd-inclusion": limits | {"impact": "any"}},
            {"ccd-cubic": {"tolerance": TOLERANCE}},
        ],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "queries.yaml").write_text(json.dumps(experiment))
        subprocess.run(
            [program, "run", folder / "queries.yaml", "--out", folder / "out"], check=True, capture_output=True
        )
        for row in table(folder / "out/summary.csv"):
            answers = [sample["answer"] == "1" for sample in table(folder / f"out/answers/{row['trial']}.csv")]
            yield Outcome(row["label"], answers, float(row["mean_us"]))


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="target/release/nearmiss")
    arguments = parser.parse_args()
    for query in ("vertex-face", "edge-edge"):
        files = sorted((arguments.folder / query).glob("*.csv"))
        if not files:
            parser.error(f"{arguments.folder / query} has no .csv files")
        queries = list(read_queries(files))
        peer, truth = theirs(query, queries), [lines[0].split(",")[6] == "1" for lines in queries]
        title = f"{query}: {len(queries)} queries"
        print(f"{title:<72}{'mean, us':>10}{'speed-up':>10}{'misses':>8}{'false hits':>12}")
        for it in [peer, *ours(arguments.program, query, files)]:
            pairs, gain = list(zip(it.answers, truth, strict=True)), peer.mean_us / it.mean_us
            misses, false_hits = pairs.count((False, True)), pairs.count((True, False))
            print(f"  {it.name:<70}{it.mean_us:>10.2f}{gain:>10.1f}{misses:>8}{false_hits:>12}")


if __name__ == "__main__":
    main()
