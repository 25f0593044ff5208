"""Times our trees beside FCL, Coal and parry on six pairs of meshes, and counts everyone's wrong answers.

The folder holds `meshes/` and `pairs/CASE.poses.csv`. FCL and Coal need `nearmiss peers`.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

CASES = {
    "robot-room": ("env.obj", "rob.obj"),
    "falling-tori": ("torus1.off", "torus2.off"),
    "teapot-fandisk": ("teapot.obj", "fandisk.obj"),
    "rocker-spot": ("rocker-arm.obj", "spot.obj"),
    "bunny-bunny": ("stanford-bunny.obj", "stanford-bunny.obj"),
    "igea-igea": ("igea.ply", "igea.ply"),
}
PATH = "falling-tori"  # the case whose poses are the frames of one motion
BACKENDS = [
    "wide",
    {"wide": {"simd": "avx2"}},
    {"wide": {"quality": [0, 1]}},
    "obb",
    "rss",
    "aabb",
    "fcl",
    "coal",
    {"coal": {"break_distance": 0, "gjk_tolerance": 1e-12}},
    "parry",
]
LEFT_OUT = [
    {"query": ["intersect", "pairs"], "backend": "rss"},
    {"query": ["pairs", "distance"], "backend": ["aabb", "parry"]},
]


def scene(data: Path, case: str, stride: int, folder: Path) -> dict[str, object]:
    header, *poses = (data / "pairs" / f"{case}.poses.csv").read_text().splitlines()
    table = folder / f"{case}.csv"
    table.write_text("\n".join([header, *poses[::stride]]))
    a, b = (str(data.resolve() / "meshes" / mesh) for mesh in CASES[case])
    return {"name": case, "a": {"file": a}, "b": {"file": b}, "poses": {"file": table.name, "sequence": case == PATH}}


def measure(program: str, folder: Path, **experiment: object) -> list[dict[str, str]]:
    (folder / "e.yaml").write_text(json.dumps(experiment))
    command = [program, "run", str(folder / "e.yaml"), "--out", str(folder / "out"), "--overwrite"]
    ended = subprocess.run(command, check=False, capture_output=True, text=True)
    if ended.returncode != 0:
        raise SystemExit(ended.stderr + ended.stdout)
    with (folder / "out/summary.csv").open() as summary:
        return [row for row in csv.DictReader(summary) if row["status"] == "ok"]


def against_fcl(program: str, data: Path, stride: int, folder: Path) -> None:
    scenes = [scene(data, case, stride, folder) for case in CASES]
    queries = ["intersect", "pairs", "distance"]
    rows = measure(
        program, folder, query=queries, scenes=scenes, backends=BACKENDS, exclude=LEFT_OUT, measure={"repeats": 3}
    )
    fcl = {(row["query"], row["scene"]): row for row in rows if row["backend"] == "fcl"}
    if not fcl:
        raise SystemExit("FCL's plug-in is not installed; run `nearmiss peers`")
    trials = defaultdict(list)
    for row in rows:
        trials[row["query"], row["label"]].append(row)
    print(f"{'times as fast as FCL':<54}{'query':>8}{'build':>8}{'wrong':>8}  each case")
    for (query, label), own in trials.items():
        if len(own) < len(CASES):
            print(f"{query:<10}{label:<44}answers only {len(own)} of the cases")
            continue
        times, builds = (
            [float(fcl[query, row["scene"]][column]) / float(row[column]) for row in own]
            for column in ("mean_us", "build_ms")
        )
        wrong, each = sum(int(row["wrong_samples"]) for row in own), " ".join(f"{ratio:.3g}" for ratio in times)
        print(f"{query:<10}{label:<44}{geometric_mean(times):>8.3g}{geometric_mean(builds):>8.3g}{wrong:>8}  {each}")


def warm_start(program: str, data: Path, folder: Path) -> None:
    scenes, backends = [scene(data, PATH, 1, folder)], [{"wide": {"warm_start": [False, True]}}]
    for query in ("intersect", "distance"):
        rows = measure(program, folder, query=query, scenes=scenes, backends=backends, measure={"repeats": 25})
        cold, warm = (float(row["mean_us"]) for row in rows)
        print(f"{query:<10}wide is {cold / warm:.2f} times as fast with warm_start, on {PATH}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="target/release/nearmiss")
    parser.add_argument("--stride", type=int, default=5, help="take every so manyth pose")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        against_fcl(arguments.program, arguments.folder, arguments.stride, Path(name))
        warm_start(arguments.program, arguments.folder, Path(name))


if __name__ == "__main__":
    main()
