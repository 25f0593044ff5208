"""A plug-in to start from."""

from itertools import product
from math import floor

from nearmiss_plugin import Ask, Counts, Plugin, Scene, Unsupported, Vec3


def build(scene: Scene) -> Ask:
    """Does all that does not depend on the pose, and returns the function that answers one sample."""
    side = max(high - low for low, high in zip(*scene.a.bounds(), strict=True)) / scene.settings["resolution"]
    if side == 0:
        raise Unsupported("mesh A is a point")

    def cell(point: Vec3) -> tuple[int, ...]:
        return floor(point[0] / side), floor(point[1] / side), floor(point[2] / side)

    marked: set[tuple[int, ...]] = set()
    for triangle in range(len(scene.a.triangles)):
        corners = map(cell, scene.a.bounds(triangle))
        marked.update(product(*(range(low, high + 1) for low, high in zip(*corners, strict=True))))

    def intersect(sample: int, counts: Counts | None = None) -> bool:
        pose = scene.poses[sample]
        for vertex in scene.b.vertices:
            if counts:
                counts.volume_tests += 1
            if cell(pose.apply(vertex)) in marked:
                return True
        return False

    return intersect


plugin = Plugin("B's vertices against the cells that A's triangles reach", version="1.0")
plugin.integer("resolution", 16, 1, 512, "Cells along A's longest side")
plugin.answer("intersect", "approximate", build)
plugin.serve()
