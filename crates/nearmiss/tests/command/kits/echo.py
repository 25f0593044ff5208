"""Answers with what it was sent, so that a test can see what arrived. echo.cpp does the same."""

from itertools import combinations

from nearmiss_plugin import Following, Plugin


def overlaps(scene):
    boxes = []

    def update():
        boxes[:] = scene.boxes

    def meet(i, j):
        return all(boxes[i][0][x] <= boxes[j][1][x] and boxes[j][0][x] <= boxes[i][1][x] for x in range(3))

    return Following(update, lambda _: [pair for pair in combinations(range(len(boxes)), 2) if meet(*pair)])


def placed(scene):
    vertex = scene.b.vertices[scene.b.triangles[-1][2]]
    return lambda i: scene.poses[i].apply(vertex)[1] * scene.settings["factor"]


plugin = Plugin("echo")
print("not for the protocol")
plugin.number("factor", 1, 0, 2, "Scales a distance", only=["distance"])
plugin.answer("broad-phase", "exact", overlaps)
plugin.answer("distance", "approximate", placed)
plugin.answer("signed-distance", "approximate", lambda scene: lambda i: (scene.points[i][0], (0, 0, 1)))
plugin.answer("first-contact", "approximate", lambda s: lambda i: s.velocities[i][0] + s.spins[i][2] if i else None)
plugin.answer("edge-edge", "approximate", lambda scene: lambda i: scene.quartets[i][7][2] > scene.quartets[i][0][2])
plugin.answer("impacts", "approximate", lambda s: lambda _: [(0, 1, 2, 3, 4)] * (s.a.next[0] < s.a.vertices[0]))
plugin.answer("within", "approximate", lambda scene: lambda i: i < scene.margin)
plugin.answer("separation", "approximate", lambda s: lambda _: s.a.sizes[1] + len(s.a.shape) + len(s.b.triangles))
plugin.serve()
