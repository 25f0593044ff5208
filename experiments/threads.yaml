name: threads
description: What does a second thread gain, in building and in a batch of poses?
query: pairs
scenes:
  - name: knots
    a: {shape: torus-knot, triangles: 200000}
    poses: {uniform: auto, count: 2000}
backends: [obb, wide]
measure: {include: ../configs/measure/careful.yaml, threads: [1, 2]}
