name: five-families
description: What does giving up exactness buy? Every family, each along its own dial.
query: [intersect, penetration, signed-distance]
scenes:
  - name: smooth
    a: {shape: torus-knot, triangles: 50000}
    b: {shape: blob, triangles: 20000}
    poses: &near {gaps: [0.1, 0.03, 0.01, 0.003, 0.001, -0.001, -0.003, -0.01, -0.03, -0.1], count: 60}
  - name: machined
    a: {shape: gear, triangles: 20000}
    b: {shape: torus, triangles: 5000}
    poses: *near
  - {name: around-a-gear, kind: points, mesh: {shape: gear, triangles: 20000}, points: {near: 0.02, count: 10000}}
backends:
  - aabb
  - obb
  - wide
  - grid
  - kd
  - voxel: {resolution: [16, 32, 64, 128, 256]}
  - sdf-grid: {resolution: [16, 32, 64, 128]}
  - adf: {tolerance: &tolerances [0.03, 0.01, 0.003, 0.001]}
  - sdf-bsp: {tolerance: *tolerances}
  - ldi: {resolution: [8, 16, 32, 128]}
  - depth-map: {resolution: [32, 128]}
  - average-case: {p_min: [0.5, 0.7, 0.8, 0.9]}
  - sampled-features: {samples: [1, 3, 10, 30]}
measure: {include: ../configs/measure/quick.yaml, seeds: 3, workers: 64}
