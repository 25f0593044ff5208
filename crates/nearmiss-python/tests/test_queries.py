from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nearmiss
from nearmiss import Convex


def at(x, y, z):
    return [x, y, z, 0, 0, 0, 1]


def test_a_witness_bears_out_its_distance(ring, poses):
    cone = Convex.cone(0.5, 1)
    for found in [
        nearmiss.distance(ring, cone, poses, witness=True),
        nearmiss.separation(Convex.box([3, 2, 1]), cone, poses, witness=True),
        nearmiss.penetration(ring, ring, poses, witness=True),
        ring.signed_distance(poses[:, :3] / 2, witness=True),
    ]:
        known = ~np.isnan(found.on_a[:, 0])
        assert known.sum() > 20 and not found.distance[~known].any()
        assert (found.on_a + found.distance[:, None] * found.normal)[known] == pytest.approx(
            found.on_b[known], abs=1e-6
        )


def test_two_cubes_give_the_known_answers(cube):
    sunk = at(0.5, 0.25, 1.75)
    assert nearmiss.penetration(cube, cube, sunk) == pytest.approx(0.25, abs=1e-5)
    contacts = nearmiss.contacts(cube, cube, sunk)
    assert contacts.depths == pytest.approx(0.25)
    assert np.array_equal(contacts.triangles, nearmiss.pairs(cube, cube, sunk))
    assert nearmiss.pairs(cube, cube, at(3, 0, 0)).shape == cube.self_pairs().shape == (0, 2)
    assert nearmiss.within(cube, cube, [at(3, 0, 0), at(3.1, 0, 0)], 1).tolist() == [True, False]
    assert nearmiss.overlap(cube, Convex.sphere(0.1)) and not nearmiss.intersect(cube, Convex.sphere(0.1))
    impact = nearmiss.first_contact(cube, cube, at(4, 0, 0), [[-8, 0, 0], [8, 0, 0]], witness=True)
    assert impact.time == pytest.approx([0.25, np.inf]) and impact.normal[0] == pytest.approx([-1, 0, 0])


def test_a_scene_moves_all_its_objects_or_none(cube):
    scene = nearmiss.Scene()
    for name in "abc":
        scene.add(name, cube)
    scene.place(["b", "c"], [at(3, 0, 0), at(4, 0, 0)])
    with pytest.raises(KeyError, match="`d`"):
        scene.place(["a", "d"], [at(3, 0, 0), at(4, 0, 0)])
    assert scene.colliding_pairs() == [("b", "c")]
    scene.allow("b", "c")
    assert scene.nearest_pair()[:3] == ("a", "b", 1) and [gap.b for gap in scene.pairs_within(2)] == ["b", "c"]
    assert scene.colliding_with(Convex.sphere(0.1)) == ["a"] and scene.nearest_to(cube, at(9, 0, 0))[0] == "c"
    scene.remove("a")
    assert (scene.names, len(scene), "a" in scene) == (["b", "c"], 2, False)


def test_a_robot_reads_a_table_by_the_names_of_its_joints(robot):
    robot.add("ball", Convex.sphere(0.3), at(0.6, 0, 0.6))
    all = np.random.default_rng(1).uniform(*robot.limits.T, (300, 4))
    hits = robot.collides(all)
    assert 20 < hits.sum() < 200 and np.array_equal(hits, robot.clearance(all) == 0)
    assert np.array_equal(hits, robot.collides(pd.DataFrame(all, columns=robot.joints)[robot.joints[::-1]]))
    assert robot.path_collides(np.zeros(4), all)[hits].all()
    with pytest.raises(ValueError, match="with waist, shoulder, elbow, wrist"):
        robot.collides([0, 0])
    with pytest.raises(ValueError, match="`elbow` is NaN"):
        robot.collides([0, 0, np.nan, 0])


def test_an_obstacle_of_a_planning_scene_can_be_moved(root):
    post = "{id: post, primitives: [{type: sphere, dimensions: [0.1]}], primitive_poses: [{position: [0, 0, 1.33]}]}"
    Path("scene.yaml").write_text(f"world: {{collision_objects: [{post}]}}")
    robot = nearmiss.Robot(
        root / "crates/nearmiss-collide/examples/arm.urdf", obstacles="scene.yaml", hold={"wrist": 0}
    )
    assert robot.clearance([0, 0, 0]) == pytest.approx(0.05) and robot.nearest_pair([0, 0, 0]) == ("hand", "post")
    robot.place("post", at(0, 0, 1.3))
    assert robot.clearance([0, 0, 0]) == pytest.approx(0.02)
    robot.remove("post")
    robot.add_points("scan", [[0, 0, 1.2]], 0.01)
    assert robot.clearance([0, 0, 0]) == pytest.approx(0.01) and robot.obstacles == ["scan"]
    assert robot.link_poses([0, 0, 0])["hand"][2, 3] == pytest.approx(1.06)


def test_a_robot_can_stand_in_a_hollow_cell_even_after_a_pickle(root):
    import pickle

    robot, cell = nearmiss.Robot(root / "crates/nearmiss-collide/examples/arm.urdf"), nearmiss.Convex.box([6] * 3)
    robot.add("cell", cell.to_mesh(), hollow=True)
    assert not pickle.loads(pickle.dumps(robot)).collides([0] * 4)
    robot.add("block", cell.to_mesh())
    assert robot.collides([0] * 4)
