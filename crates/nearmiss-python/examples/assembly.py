"""Clearances in an assembly: assembly.py [FILE], where FILE is anything that trimesh loads as a scene."""

import sys

import numpy as np
import trimesh
from trimesh.transformations import rotation_matrix, translation_matrix

import nearmiss

REQUIRED = 0.5


def gearbox() -> trimesh.Scene:
    """In millimetres. The wheel has a key that swings past the cover."""
    parts = {
        "bearing": trimesh.creation.annulus(r_min=5.2, r_max=12, height=8, sections=128),
        "shaft": trimesh.creation.cylinder(radius=5, height=60, sections=128),
        "key": trimesh.creation.box([24, 4, 4], translation_matrix([16, 0, 15])),
        "cover": trimesh.creation.box([80, 2, 40], translation_matrix([0, 27, 10])),
    }
    return trimesh.Scene(parts)


def main(assembly: trimesh.Scene) -> None:
    # Each geometry is built once, however many parts share it.
    meshes = {name: nearmiss.Mesh(it) for name, it in assembly.geometry.items() if isinstance(it, trimesh.Trimesh)}
    scene, parts = nearmiss.Scene(), {}
    for node in assembly.graph.nodes_geometry:
        pose, geometry = assembly.graph[node]
        if geometry in meshes:
            parts[str(node)] = meshes[geometry]
            scene.add(str(node), meshes[geometry], pose)

    for gap in scene.pairs_within(REQUIRED):
        where = f"are {gap.distance:.3f} apart at {gap.on_a.round(2)}" if gap.distance else "collide"
        print(f"{gap.a} and {gap.b} {where}")

    if "key" in scene and "cover" in scene:
        into_cover = np.linalg.inv(scene.pose("cover"))
        turns = [into_cover @ rotation_matrix(np.radians(degrees), [0, 0, 1]) for degrees in range(360)]
        gaps = nearmiss.distance(parts["cover"], parts["key"], turns)
        print(f"the key is nearer than {REQUIRED} to the cover at {np.sum(gaps < REQUIRED)} of 360 angles")
        time = nearmiss.first_contact(parts["cover"], parts["key"], turns[0], [0, 0, 0], [0, 0, 2 * np.pi])
        print(f"it first touches after {360 * time:.4f} degrees")


if __name__ == "__main__":
    main(trimesh.load_scene(sys.argv[1]) if sys.argv[1:] else gearbox())
