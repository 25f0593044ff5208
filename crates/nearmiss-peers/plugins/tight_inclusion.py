"""Tight-Inclusion as a plug-in. Its times include one call from Python."""

from importlib.metadata import version

import numpy as np
from ipctk import tight_inclusion
from nearmiss_plugin import Ask, Plugin, Scene


def build(scene: Scene) -> Ask:
    solve = tight_inclusion.point_triangle_ccd if scene.query == "vertex-face" else tight_inclusion.edge_edge_ccd
    points, settings = np.array(scene.quartets), scene.settings
    sizes = np.linalg.norm(np.ptp(points, axis=1), axis=1) if settings["relative"] else np.ones(len(points))
    tolerances = np.maximum(settings["tolerance"] * sizes, np.finfo(float).tiny).tolist()
    search = getattr(tight_inclusion, settings["search"].upper().replace("-", "_") + "_SEARCH")
    rest = settings["iterations"], np.full(3, -1.0), False, search
    calls = [(*eight, 0.0, 1.0, size, *rest) for eight, size in zip(points, tolerances, strict=True)]
    return lambda sample: solve(*calls[sample])[0]


plugin = Plugin("", version=f"ipctk {version('ipctk')}")
plugin.number("tolerance", 1e-6, 1e-15, 1, "The size at which a box of the search counts as a root")
plugin.flag("relative", False, "Whether that is a fraction of a query's diagonal, as for ccd-inclusion, or a length")
plugin.integer("iterations", 1_000_000, 1, 2_000_000_000, "The most boxes that a query examines")
plugin.choice("search", "breadth-first", ["breadth-first", "depth-first"], "The second ignores `iterations`")
plugin.answer("vertex-face", "approximate", build)
plugin.answer("edge-edge", "approximate", build)
plugin.serve()
