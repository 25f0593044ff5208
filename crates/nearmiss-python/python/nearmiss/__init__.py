"""Fast, exact collision queries on meshes, convex shapes and robots, and a benchmark of collision-detection algorithms.

>>> import nearmiss
>>> ball = nearmiss.Convex.sphere(1.0)
>>> nearmiss.distance(ball, ball, [5, 0, 0, 0, 0, 0, 1])
3.0

A pose places the second shape in the first one's frame. It is tx, ty, tz, qx, qy, qz, qw, or a 4 x 4 matrix. One pose
gives one answer, and an array of them gives an array. `run` compares algorithms, and `load` opens a stored run.
"""

from ._answers import Contacts, Gap, Impact, Witness
from ._native import (
    VERSION,
    Convex,
    Mesh,
    Robot,
    Scene,
    contacts,
    distance,
    first_contact,
    intersect,
    overlap,
    pairs,
    penetration,
    separation,
    within,
)
from ._results import Run, Table, load
from ._run import run

__version__ = VERSION

__all__ = [
    "Contacts",
    "Convex",
    "Gap",
    "Impact",
    "Mesh",
    "Robot",
    "Run",
    "Scene",
    "Table",
    "Witness",
    "contacts",
    "distance",
    "first_contact",
    "intersect",
    "load",
    "overlap",
    "pairs",
    "penetration",
    "run",
    "separation",
    "within",
]
