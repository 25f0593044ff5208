"""A stored run, as tables."""

import csv
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native

if TYPE_CHECKING:
    import pandas

# Columns of answers that are text, however much they look like numbers.
_TEXTS = {"digest", "trajectory", "missed", "invented", "begun", "ended", "link", "other", "true_link", "true_other"}
# What a spreadsheet would take for a formula is stored with an apostrophe in front.
_GUARD = re.compile(r"^'(?='*(?:[\t\r]|\s*[=+@-]))")
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|-?inf|NaN")


class Table(dict[str, NDArray[Any]]):
    """Columns by their names, each a numpy array. An empty cell is NaN among numbers, and None among texts."""

    def to_pandas(self) -> "pandas.DataFrame":
        """The same as a DataFrame."""
        import pandas

        return pandas.DataFrame(dict(self))

    def __repr__(self) -> str:
        return f"<nearmiss.Table of {len(next(iter(self.values()), ()))} rows: {', '.join(self)}>"


class Run:
    """The results of an experiment. `nearmiss.run` and `nearmiss.load` give one."""

    folder: Path
    manifest: dict[str, Any]
    """The resolved experiment, the inputs' hashes, and the machine."""
    summary: Table
    """A row for each trial. Beside the columns of summary.csv it has `params.NAME` and `scene.KEY` for a sweep."""
    gaps: Table
    """Time and errors for each trial and gap; likewise `speeds` and `frames`."""
    speeds: Table
    frames: Table
    repeats: Table
    """The time of each pass."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.folder.stat()
        stored = json.loads(_native.read_run(self.folder))
        self.manifest, tables = stored["manifest"], stored["tables"]
        for row in tables["summary"]:
            for prefix, column in [("params", "params"), ("scene", "scene_params")]:
                row.update(_flattened(prefix, json.loads(row[column] or "{}")))
        speeds = [{"speed" if key == "gap" else key: it for key, it in row.items()} for row in tables["speeds"]]
        self.summary, self.gaps, self.speeds = _table(tables["summary"]), _table(tables["gaps"]), _table(speeds)
        self.frames, self.repeats = _table(tables["frames"]), _table(tables["repeats"])

    @property
    def report(self) -> Path:
        """The page to open in a browser."""
        return self.folder / "index.html"

    def answers(self, trial: str | None = None) -> Table:
        """A row for each sample of one trial, or of all that ended `ok`, with what tells the trials apart."""
        ids = list(self.summary.get("trial", ()))
        if trial is not None and trial not in ids:
            raise KeyError(f"the run has no trial `{trial}`; take one from summary['trial']")
        if not (self.folder / "answers").is_dir():
            raise FileNotFoundError(f"{self.folder} was published without its answers; run `nearmiss reproduce` on it")
        rows: list[dict[str, Any]] = []
        for index, own in enumerate(ids):
            if trial in (None, own) and self.summary["status"][index] == "ok":
                about = {name: self.summary[name][index] for name in ("trial", "scene", "query", "backend", "label")}
                for row in _answers(self.folder / "answers" / f"{Path(own).name}.csv"):
                    rows.append(about | {f"label_{key}" if key in about else key: it for key, it in row.items()})
        return _table(rows)

    def __repr__(self) -> str:
        return f"<nearmiss.Run of {len(self.summary.get('trial', ()))} trials: {self.report}>"


def load(folder: str | os.PathLike[str]) -> Run:
    """Opens the folder of a run, from any release. It may be unfinished."""
    return Run(folder)


def _flattened(prefix: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}.{key}": json.dumps(it) if isinstance(it, dict | list) else it for key, it in values.items()}


def _answers(path: Path) -> Iterable[dict[str, Any]]:
    """A column has numbers if all its cells are such, or empty."""
    limit = csv.field_size_limit(2**31 - 1)
    try:
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
    finally:
        csv.field_size_limit(limit)
    columns: list[list[Any]] = []
    for name, cells in zip(header, zip(*rows, strict=True), strict=False):
        if name not in _TEXTS and all(_NUMBER.fullmatch(cell) for cell in cells if cell):
            columns.append([int(it) if it.lstrip("-+").isdigit() else float(it) if it else None for it in cells])
        else:
            columns.append([_GUARD.sub("", cell) for cell in cells])
    names = [_GUARD.sub("", name) for name in header]
    return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def _table(rows: Sequence[Mapping[str, Any]]) -> Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return Table({name: _column([row.get(name) for row in rows]) for name in names})


def _column(cells: list[Any]) -> NDArray[Any]:
    types = set(map(type, cells))
    if types in ({bool}, {int}):
        return np.array(cells)
    return np.array(cells, float if types <= {int, float, type(None)} else object)
