"""Answers that have several parts. For an array of poses, each part has a row for each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Witness(NamedTuple):
    """A distance, and where it is taken: `on_b` is `on_a + distance * normal`.

    `normal` is the unit vector along which `b` moves away from `a`. What does not exist is NaN, such as the nearest
    points of shapes that intersect.
    """

    distance: Any
    on_a: NDArray[np.float64]
    on_b: NDArray[np.float64]
    normal: NDArray[np.float64]


class Gap(NamedTuple):
    """Two objects of a scene, their distance, and their nearest points in the world. Those are NaN if they touch."""

    a: str
    b: str
    distance: float
    on_a: NDArray[np.float64]
    on_b: NDArray[np.float64]


class Contacts(NamedTuple):
    """A row for each pair of `triangles` that meet. Moving `a` by `depths * normals` removes a contact."""

    points: NDArray[np.float64]
    normals: NDArray[np.float64]
    depths: NDArray[np.float64]
    triangles: NDArray[np.int64]


class Impact(NamedTuple):
    """A first contact, with a normal from `b` towards `a`. Both vectors are NaN at the times 0 and infinity."""

    time: Any
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
