"""Any input as an array of float64. The extension module reads plain float arrays without this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_floats(value: Any, what: str, names: Sequence[str]) -> NDArray[np.float64]:
    """A dict, a DataFrame or a record array is read by its `names`, since its own order may be another."""
    keys = list(value.keys() if hasattr(value, "keys") else getattr(getattr(value, "dtype", None), "names", None) or ())
    if names and any(isinstance(key, str) for key in keys):
        if missing := [name for name in names if name not in keys]:
            raise ValueError(
                f"{what}: there is no `{missing[0]}`; name the values {', '.join(names)}, or pass an array"
            )
        return np.stack(np.broadcast_arrays(*(as_floats(value[name], what, ()) for name in names)), axis=-1)
    if np.ma.is_masked(value):
        raise ValueError(f"{what}: some values are masked; fill or drop them")
    try:
        array = np.asarray(value)
        if array.dtype.kind in "iufO":
            return np.array(array, np.float64, order="C")
        cause = f"found {array.dtype.name}"
    except (TypeError, ValueError, OverflowError) as error:
        cause = str(error)
    raise ValueError(f"{what}: expected an array of real numbers ({cause})")


def as_points(value: Any) -> Any:
    """The vertices of a mesh that its triangles use, those of a point cloud, or else the value itself."""
    if not hasattr(value, "vertices"):
        return value
    vertices = np.asarray(value.vertices)
    corners = np.unique(np.asarray(value.faces if hasattr(value, "faces") else getattr(value, "triangles", ())))
    if not np.isin(corners, np.arange(len(vertices))).all():
        raise ValueError("a triangle uses a vertex that the mesh lacks; count the vertices from 0")
    return vertices[corners.astype(np.intp)] if corners.size else vertices
