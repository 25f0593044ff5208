name: ccd-solvers
description: The cubic solver against inclusion, on ordinary queries, on degenerate ones, and on whole meshes.
query: [vertex-face, edge-edge, impacts]
scenes:
  - name: features
    kind: primitives
    pattern: [random, grazing, sliding, coplanar]
    pairing: [vertex-face, edge-edge]
    gap: 1.0e-7
    count: 500
  - {name: cloth, kind: deforming, shape: cloth, triangles: 5000, frames: 20}
  - {name: rod, kind: deforming, shape: rod, triangles: 5000, frames: 20}
backends:
  - ccd-cubic: {tolerance: [1.0e-6, 1.0e-12]}
  - ccd-inclusion: {tolerance: [1.0e-3, 1.0e-6, 1.0e-12]}
  - ccd-inclusion: {directions: axes, filter: false, impact: earliest}        # as in the paper
measure: {include: ../configs/measure/quick.yaml}
