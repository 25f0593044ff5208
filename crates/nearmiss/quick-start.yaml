# What `nearmiss run` does when it is given no file. Copy it to start an experiment of your own.
name: quick-start
description: The classic trees and the SIMD tree, from well apart to deeply pushed in.
seed: 1
query: [intersect, pairs, distance]

scenes:
  - name: knot-and-gear
    kind: pair
    a: {shape: torus-knot, triangles: 20000}   # or your own mesh: {file: part.obj}
    b: {shape: gear, triangles: 5000}
    # A gap is a fraction of the smaller mesh's diagonal. A negative one is travel past first contact.
    poses: {gaps: [0.1, 0.01, 0.001, -0.001, -0.01, -0.1], count: 50}

backends:                                      # `nearmiss list` shows them all, with their parameters
  - sphere
  - aabb
  - obb
  - kdop: {k: [6, 18, 26]}                     # a list where one value is expected is a sweep
  - rss: {relative_error: [0, 0.1, 0.5, 2]}    # trades the accuracy of `distance` for time
  - wide

measure: {repeats: 7, threads: 1}
