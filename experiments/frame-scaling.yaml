name: frame-scaling
description: What do a refit, a tenfold crowd and a second thread change in the time of a frame?
scenes:
  - {name: cloth, kind: deforming, shape: cloth, triangles: 200000, frames: 6}
  - {name: cubes, kind: crowd, bodies: [100000, 1000000], frames: 6}
backends:
  - aabb: {update: [refit, rebuild]}
  - grid
  - hash
measure: {include: ../configs/measure/quick.yaml, threads: [1, 2]}
