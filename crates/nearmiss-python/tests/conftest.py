import signal
from pathlib import Path

import numpy as np
import pytest
import trimesh

import nearmiss

ROOT = Path(__file__).parents[3]
# A shell starts a job in the background with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def cube():
    return nearmiss.Mesh(trimesh.creation.box([2, 2, 2]))


@pytest.fixture
def ring():
    return nearmiss.Mesh(trimesh.creation.torus(1, 0.25))


@pytest.fixture
def robot():
    return nearmiss.Robot(ROOT / "crates/nearmiss-collide/examples/arm.urdf")


@pytest.fixture
def poses():
    random = np.random.default_rng(1)
    turns = random.normal(size=(200, 4))
    return np.hstack([random.uniform(-2, 2, (200, 3)), turns / np.linalg.norm(turns, axis=1, keepdims=True)])


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
