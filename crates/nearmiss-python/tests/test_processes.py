import multiprocessing
import pickle
import signal
import threading
import time

import numpy as np
import pytest

import nearmiss
from nearmiss import Convex


def test_a_pickle_answers_as_its_original(ring, robot, poses):
    def copy(it):
        return pickle.loads(pickle.dumps(it))

    scene = nearmiss.Scene()
    shapes = [ring, Convex.hull(poses[:, :3]), Convex.box([1, 2, 3]), Convex.capsule(0.1, 2), Convex.sphere(0.5)]
    for index, shape in enumerate(shapes):
        assert nearmiss.distance(ring, copy(shape), poses) == pytest.approx(nearmiss.distance(ring, shape, poses))
        scene.add(str(index), shape, poses[index], hollow=index == 0)
    scene.allow("1", "2")
    assert [gap[:3] for gap in copy(scene).pairs_within(9)] == [gap[:3] for gap in scene.pairs_within(9)]
    robot.add("ring", ring, [0.5, 0, 0.5, 0, 0, 0, 1])
    robot.allow("hand", "ring")
    assert np.array_equal(copy(robot).clearance(poses[:, :4]), robot.clearance(poses[:, :4]))


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_workers_build_and_ask_after_the_parent_has(method, ring, robot, poses):
    expected = nearmiss.overlap(ring, ring, poses)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert np.array_equal(pool.apply_async(nearmiss.overlap, (ring, ring, poses)).get(60), expected)
        assert pool.apply_async(nearmiss.Robot.clearance, (robot, [0] * 4)).get(60) == robot.clearance([0] * 4)


@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_runs_during_a_batch_and_ctrl_c_ends_it(threads, ring, poses):
    # Left alone, this takes many minutes.
    many, start = np.tile(poses, (20_000, 1)), time.monotonic()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        nearmiss.penetration(ring, ring, many, threads=threads)
    assert time.monotonic() - start < 60
