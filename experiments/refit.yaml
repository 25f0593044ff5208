name: refit
description: How much quicker is a refit than a rebuild, and what does a second thread gain in a frame?
scenes:
  - {name: cloth, kind: deforming, shape: cloth, triangles: 100000, frames: 8}
backends:
  - aabb: {update: [refit, rebuild]}
  - grid
  - hash
  - sweep-prune
measure: {include: ../configs/measure/careful.yaml, threads: [1, 2]}
