# What `nearmiss run` does when it is given no file. Copy it to start an experiment of your own.
name: quick-start
description: Trees, subdivisions, fields, images and randomized methods, from well apart to deeply pushed in.
seed: 1
query: intersect                               # or a list, as in [intersect, pairs, distance, overlap]

scenes:
  - name: knot-and-blob
    kind: pair
    a: {shape: torus-knot, triangles: 20000}   # or your own mesh: {file: part.obj}
    b: {shape: blob, triangles: 10000}
    # A gap is a fraction of the smaller mesh's diagonal. A negative one is travel past first contact.
    poses: {gaps: [0.1, 0.01, 0.001, -0.001, -0.01, -0.1], count: 100}

backends:                                      # `nearmiss list` shows them all, with their parameters
  - aabb
  - obb
  - kdop
  - wide
  - grid
  - kd
  - voxel: {resolution: [32, 128]}             # a list where one value is expected is a sweep
  - sdf-grid: {resolution: [16, 48, 96]}
  - adf: {tolerance: [0.01, 0.003, 0.001]}
  - sdf-bsp: {tolerance: [0.01, 0.003]}
  - ldi: {resolution: [16, 64]}
  - average-case: {p_min: [0.8, 0.9]}
  - sampled-features: {samples: [1, 3, 30]}

measure: {threads: 1}                          # passes go on until the times are precise, or give `repeats`
