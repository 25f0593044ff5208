"""Times real robots, and scores the Panda's published spheres: robots.py FOLDER, which has cases.json."""

import csv
import json
import subprocess
import sys
from pathlib import Path

OUT = Path("runs/real-robots")
SPHERES = {"proxies": {"shape": "file"}}
COLUMNS = ["scene", "query", "label", "mean_us", "build_ms", "false_negatives", "false_positives", "missed_parts"]


def scenes(home: Path) -> list[dict[str, object]]:
    """Each case whole, and then its uniform configurations alone."""
    found: list[dict[str, object]] = []
    for name, case in json.loads((home / "cases.json").read_text()).items():
        for part in case.values():
            part |= {key: str(home / part[key]) for key in ("file", "srdf") if key in part}
        if name.startswith("panda"):
            case["robot"]["simplified"] = str(home / "panda/panda_spherized.urdf")
        table, edges, uniform = home / f"{name}.csv", home / f"{name}.edges.csv", OUT / f"{name}-uniform.csv"
        header, *rows = table.read_text().splitlines(keepends=True)
        uniform.write_text(header + "".join(row for row in rows if ",uniform," in row))
        whole = {"configurations": {"file": str(table)}} | ({"edges": {"file": str(edges)}} if edges.exists() else {})
        found.append({"name": name, "kind": "robot"} | case | whole)
        found.append({"name": f"{name}-uniform", "kind": "robot", "configurations": {"file": uniform.name}} | case)
    return found


def main(home: Path) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    stepped = {"stepped": {"resolution": 1 / 32, "backend": ["wide", SPHERES]}}
    experiment = {
        "query": ["collides", "path-collides"],
        "scenes": scenes(home),
        "backends": ["wide", SPHERES, stepped, {"links": {"narrow": "fcl"}}],
        "measure": {"repeats": 9},
    }
    (OUT / "experiment.yaml").write_text(json.dumps(experiment))
    command = ["target/release/nearmiss", "run", str(OUT / "experiment.yaml"), "--out", str(OUT / "run"), "--overwrite"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with (OUT / "run/summary.csv").open() as summary:
        for row in csv.DictReader(summary):
            if row["status"] == "ok":
                print(*(row[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
