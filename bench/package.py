"""Times the Python package: the cost of a call and of a batch, and `Scene` against FCL's manager.

It needs nearmiss, numpy, python-fcl and trimesh.
"""

import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import fcl
import numpy as np
import trimesh
from numpy.typing import NDArray

import nearmiss

RANDOM = np.random.default_rng(1)
OBJECTS, FRAMES = 1000, 20


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def poses_within(count: int, half: float) -> NDArray[np.float64]:
    turns = RANDOM.normal(size=(count, 4))
    return np.hstack([RANDOM.uniform(-half, half, (count, 3)), turns / np.linalg.norm(turns, axis=1, keepdims=True)])


def parts() -> list[trimesh.Trimesh]:
    """Four shapes of about one size, with 2,000 to 5,000 triangles each."""
    rock = trimesh.creation.icosphere(4, 0.7)
    rock.vertices *= 1 + 0.25 * np.sin(7 * rock.vertices).prod(axis=1, keepdims=True)
    return [
        rock,
        trimesh.creation.torus(0.75, 0.25, 64, 32),
        trimesh.creation.capsule(1.4, 0.3, [32, 64]),
        trimesh.creation.annulus(0.5, 0.9, 0.4, 256),
    ]


def overheads(mesh: trimesh.Trimesh) -> None:
    """Each round times the query in Rust, by a run of `wide`, and then the same poses from Python."""
    built = nearmiss.Mesh(mesh)
    for name, poses in [("near", poses_within(4000, 0.9)), ("far", poses_within(4000, 1e3))]:
        with tempfile.TemporaryDirectory() as temporary:
            folder, rows, rounds = Path(temporary), list(poses), []
            mesh.export(folder / "mesh.off", digits=17)
            np.savetxt(folder / "poses.csv", poses, delimiter=",", header="tx,ty,tz,qx,qy,qz,qw", comments="")
            scene = {"a": {"file": folder / "mesh.off"}, "poses": {"file": folder / "poses.csv"}}
            for _ in range(9):
                run = nearmiss.run(
                    {"scenes": scene, "backends": "wide"}, folder / "run", overwrite=True, progress=False
                )
                rounds.append([run.summary["mean_us"][0], *from_python(built, poses, rows)])
        rust, batch, single = np.median(rounds, axis=0)
        print(f"{name} poses: {rust:.3f} µs in Rust, {batch:.3f} µs in a batch, {single:.3f} µs at one pose a call")


def from_python(mesh: nearmiss.Mesh, poses: NDArray[np.float64], rows: list[Any]) -> list[float]:
    def one_by_one() -> None:
        for pose in rows:
            nearmiss.intersect(mesh, mesh, pose)

    works = [lambda: nearmiss.intersect(mesh, mesh, poses), one_by_one]
    return [statistics.median(seconds(work) for _ in range(5)) / len(poses) * 1e6 for work in works]


def managers(meshes: list[trimesh.Trimesh], half: float) -> None:
    """Every object moves in every frame, and then all colliding pairs are found."""
    shapes, models = [nearmiss.Mesh(mesh) for mesh in meshes], [fcl.BVHModel() for _ in meshes]
    for model, mesh in zip(models, meshes, strict=True):
        model.beginModel(len(mesh.vertices), len(mesh.faces))
        model.addSubModel(mesh.vertices, mesh.faces)
        model.endModel()
    poses, velocities = poses_within(OBJECTS, half), RANDOM.normal(0, [0.05] * 3 + [0.02] * 4, (OBJECTS, 7))
    names, scene, manager = [str(it) for it in range(OBJECTS)], nearmiss.Scene(), fcl.DynamicAABBTreeCollisionManager()
    objects = [fcl.CollisionObject(models[index % len(models)]) for index in range(OBJECTS)]
    for index, (name, pose) in enumerate(zip(names, poses, strict=True)):
        scene.add(name, shapes[index % len(shapes)], pose)
        objects[index].setTransform(fcl.Transform(pose[[6, 3, 4, 5]], pose[:3]))
    manager.registerObjects(objects)
    manager.setup()

    times, hits = [], [0, 0]
    request = fcl.CollisionRequest()

    # It stops at the first contact of each pair, as ours does.
    def count_hit(a: Any, b: Any, _: object) -> bool:
        hits[1] += fcl.collide(a, b, request, fcl.CollisionResult())
        return False

    for _ in range(FRAMES):
        poses += velocities
        poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
        transforms = [fcl.Transform(pose[[6, 3, 4, 5]], pose[:3]) for pose in poses]
        start = perf_counter()
        scene.place(names, poses)
        hits[0] += len(scene.colliding_pairs())
        middle = perf_counter()
        for it, transform in zip(objects, transforms, strict=True):
            it.setTransform(transform)
        manager.update()
        manager.collide(None, count_hit)
        times.append([middle - start, perf_counter() - middle])
    ours, theirs = 1e3 * np.median(times, axis=0)
    pairs = f"{hits[0] / FRAMES:.1f} pairs a frame (FCL {hits[1] / FRAMES:.1f})"
    print(f"{OBJECTS} meshes, {pairs}: {ours:.2f} ms against {theirs:.1f} ms, {theirs / ours:.1f} times as fast")


def main() -> None:
    meshes = parts()
    overheads(meshes[1])
    for half in (8, 14, 25):
        managers(meshes, half)


if __name__ == "__main__":
    main()
