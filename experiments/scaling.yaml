name: scaling
description: How do query time, build time and memory grow from 1,000 to 1,000,000 triangles a mesh?
query: [intersect, pairs, distance]
scenes:
  - name: knots                                # without `b`, the mesh meets a copy of itself
    a: {shape: torus-knot, triangles: [1000, 10000, 100000, 1000000]}
    poses: {gaps: [0.01, -0.01], count: 50}
backends: {include: ../configs/backends/trees.yaml}
measure: {include: ../configs/measure/quick.yaml}
