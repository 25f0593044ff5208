"""RRT-Connect (Kuffner and LaValle 2000) on an arm that reaches around a wall. Every edge is proved free."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import nearmiss

URDF = Path(__file__).parents[2] / "nearmiss-collide/examples/arm.urdf"
STEP = 0.5

Configuration = NDArray[np.float64]


class Tree:
    def __init__(self, robot: nearmiss.Robot, root: Configuration) -> None:
        self.robot, self.nodes, self.parents = robot, root[np.newaxis], [-1]

    def extend(self, target: Configuration) -> bool:
        """Takes one step from the nearest node towards a target, unless that collides."""
        distances = np.linalg.norm(self.nodes - target, axis=1)
        parent = int(distances.argmin())
        near, distance = self.nodes[parent], distances[parent]
        new = target if distance <= STEP else near + (target - near) * (STEP / distance)
        if self.robot.path_collides(near, new):
            return False
        self.nodes = np.vstack([self.nodes, new])
        self.parents.append(parent)
        return True

    def connect(self, target: Configuration) -> bool:
        while self.extend(target):
            if np.array_equal(self.nodes[-1], target):
                return True
        return False

    def branch(self) -> list[Configuration]:
        """From the root to the newest node."""
        indices = [len(self.nodes) - 1]
        while self.parents[indices[-1]] >= 0:
            indices.append(self.parents[indices[-1]])
        return list(self.nodes[indices[::-1]])


def plan(robot: nearmiss.Robot, start: Configuration, goal: Configuration) -> NDArray[np.float64]:
    random, trees = np.random.default_rng(1), [Tree(robot, start), Tree(robot, goal)]
    for turn in range(10_000):
        own, other = trees[turn % 2], trees[1 - turn % 2]
        sample = random.uniform(robot.limits[:, 0], robot.limits[:, 1])
        if own.extend(sample) and other.connect(own.nodes[-1]):
            return np.array(trees[0].branch() + trees[1].branch()[-2::-1])
    raise RuntimeError("no path was found")


def main() -> None:
    robot = nearmiss.Robot(URDF)
    robot.add("table", nearmiss.Convex.box([2, 2, 0.1]), [0, 0, -0.05, 0, 0, 0, 1])
    robot.allow("base", "table")
    robot.add("wall", nearmiss.Convex.box([0.8, 0.002, 0.9]), [0.6, 0, 0.45, 0, 0, 0, 1])
    robot.add("ceiling", nearmiss.Convex.box([2, 2, 0.1]), [0, 0, 1.0, 0, 0, 0, 1])

    start, goal = np.array([-0.8, 1.2, 0.5, 0]), np.array([0.8, 1.2, 0.5, 0])
    print("the straight line collides:", robot.path_collides(start, goal))
    path = plan(robot, start, goal)
    print("the path collides:", robot.path_collides(path[:-1], path[1:]).any())
    print(f"it has {len(path)} corners, whose least clearance is {1000 * robot.clearance(path).min():.0f} mm")


if __name__ == "__main__":
    main()
