import numpy as np
import pandas as pd
import pytest
import trimesh

import nearmiss

NAMES = ["tx", "ty", "tz", "qx", "qy", "qz", "qw"]


def matrices(poses):
    all = np.array([trimesh.transformations.quaternion_matrix(pose[[6, 3, 4, 5]]) for pose in poses])
    all[:, :3, 3] = poses[:, :3]
    return all


def unaligned(poses):
    records = np.zeros(len(poses), [("flag", "u1"), ("pose", "f8", 7)])
    records["pose"] = poses
    return records["pose"]


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda it: it[::-1].copy()[::-1],
        lambda it: np.repeat(it, 2, axis=1)[:, ::2],
        lambda it: it.astype(np.float32),
        lambda it: it.astype(">f8"),
        lambda it: it.astype(np.longdouble),
        lambda it: it.astype(object),
        lambda it: it.tolist(),
        lambda it: pd.DataFrame(it, columns=NAMES)[NAMES[::-1]],
        lambda it: np.rec.fromarrays(it.T[::-1], names=NAMES[::-1]),
        unaligned,
        matrices,
        lambda it: matrices(it).astype(np.float32),
        lambda it: matrices(it).transpose(0, 2, 1).copy().transpose(0, 2, 1),
    ],
)
def test_every_form_of_the_poses_gives_the_same_distances(ring, poses, form):
    expected = nearmiss.distance(ring, ring, poses)
    assert 20 < np.count_nonzero(expected) < 180
    assert nearmiss.distance(ring, ring, form(poses)) == pytest.approx(expected, abs=1e-5)


def test_the_answers_have_the_shape_of_the_array_of_poses(ring, poses):
    expected = [nearmiss.intersect(ring, ring, pose) for pose in poses]
    assert set(map(type, expected)) == {bool}
    assert nearmiss.intersect(ring, ring, poses, threads=3).tolist() == expected
    assert nearmiss.intersect(ring, ring, poses.reshape(4, 50, 7), threads=-1).shape == (4, 50)
    assert nearmiss.distance(ring, ring, poses[:1], witness=True).on_a.shape == (1, 3)
    assert nearmiss.distance(ring, ring, poses[:0]).shape == (0,)


def test_anything_with_vertices_and_faces_is_a_mesh(cube):
    box = trimesh.creation.box([2, 2, 2])
    assert nearmiss.distance(box, box, [3, 0, 0, 0, 0, 0, 1]) == 1
    assert np.array_equal(nearmiss.Mesh(box.vertices.astype("i1"), box.faces.astype("u2")).triangles, cube.triangles)
    with_stray = nearmiss.Mesh(np.vstack([box.vertices, [9, 9, 9]]), box.faces)
    assert nearmiss.Convex.hull(with_stray).to_mesh().vertices.max() == 1
    with pytest.raises(TypeError, match="but found str"):
        nearmiss.intersect("a.obj", cube)


@pytest.mark.parametrize(
    ("pose", "cause"),
    [
        ([1, 2, 3], r"shape is \(3,\)"),
        (np.eye(3), r"shape is \(3, 3\)"),
        ([np.nan, 0, 0, 0, 0, 0, 1], "translation"),
        ([1, 0, 0, 0, 5, 5, 5], "not of length 1"),
        ([[0, 0, 0, 0, 0, 0, 1], [0] * 7], "at index 1: the quaternion"),
        (np.diag([2, 2, 2, 1]), "scales"),
        (np.diag([1, 1, -1, 1]), "mirrors"),
        (trimesh.transformations.translation_matrix([1, 2, 3]).T, "transpose it"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.eye(4, dtype=complex), "found complex"),
        ("identity", "real numbers"),
        ([[1, 2], [3]], "real numbers"),
        ([10**400] * 7, "real numbers"),
        (np.ma.masked_equal(np.eye(4), 0), "masked"),
        (np.zeros([1] * 20 + [7]), "dimensions"),
        ({"x": 1}, "there is no `tx`"),
    ],
)
def test_a_bad_pose_is_refused_with_its_cause(cube, pose, cause):
    with pytest.raises(ValueError, match=cause):
        nearmiss.intersect(cube, cube, pose)


@pytest.mark.parametrize(
    ("vertices", "triangles", "cause"),
    [
        (np.eye(3), [[0, 1, 3]], "uses vertex 3"),
        (np.eye(3), [[0, 1, -1]], "index -1"),
        (np.eye(3), [[0, 1, 1.5]], "index 1.5"),
        (np.eye(3), [[0, 1, 2**32 + 2]], "index 4294967298"),
        (np.eye(3), [[0, 1, 2, 0]], r"shape is \(1, 4\)"),
        (np.eye(3), [], "no triangles"),
        (np.eye(2), [[0, 1, 0]], r"shape is \(2, 2\)"),
        (np.eye(3) * np.nan, [[0, 1, 2]], "finite"),
    ],
)
def test_a_bad_mesh_is_refused_with_its_cause(vertices, triangles, cause):
    with pytest.raises(ValueError, match=cause):
        nearmiss.Mesh(vertices, triangles)


def test_what_cannot_be_held_or_found_raises(cube):
    with pytest.raises(MemoryError):
        nearmiss.intersect(cube, cube, np.broadcast_to(np.eye(4), (10**14, 4, 4)))
    with pytest.raises(FileNotFoundError, match=r"absent\.obj"):
        nearmiss.Mesh.load("absent.obj")
