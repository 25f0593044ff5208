name: cloth-updates
description: As cloth drapes over a ball, is it better to refit a tree, to rebuild it, or to fill cells afresh?
query: [self-pairs, pairs]
scenes:
  - {name: cloth, kind: deforming, shape: cloth, triangles: 20000, frames: 24}
  - name: cloth-and-ball
    a: {shape: sphere, triangles: 5000}
    b: {shape: cloth, triangles: 20000, frames: 24}
backends:
  - sphere: &both {update: [refit, rebuild]}
  - aabb: *both
  - obb: *both
  - kdop: *both
  - wide: *both
  - grid
  - hash
measure: {include: ../configs/measure/quick.yaml}
