name: million-bodies
description: What do ten times the bodies, and a second thread, change in the time and memory of a frame?
scenes:
  - {name: cubes, kind: crowd, bodies: [100000, 1000000], frames: 4}
backends: [aabb, grid, hash, kd]
measure: {include: ../configs/measure/quick.yaml, threads: [1, 2]}
