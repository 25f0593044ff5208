"""Times our trees beside FCL, Coal and parry on six pairs of meshes, and counts everyone's wrong answers.

The folder holds `meshes/` and `pairs/CASE.poses.csv`. FCL and Coal need `nearmiss peers`.
"""

import argparse
import json
import tempfile
from pathlib import Path

import headline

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
    return headline.measure(program, folder / "e.yaml", folder / "out")


def against_fcl(program: str, data: Path, stride: int, folder: Path) -> None:
    scenes = [scene(data, case, stride, folder) for case in CASES]
    queries = ["intersect", "pairs", "distance"]
    rows = measure(
        program, folder, query=queries, scenes=scenes, backends=BACKENDS, exclude=LEFT_OUT, measure={"repeats": 3}
    )
    headline.print_against_fcl(rows)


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
