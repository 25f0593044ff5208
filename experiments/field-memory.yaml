name: field-memory
description: How much memory does each field need for a given error, and how much faster is it than the exact distance?
scenes:                                        # for a mesh of your own: --set 'scenes.0.mesh={file: part.obj}'
  - {name: sharp, kind: points, mesh: {shape: gear, triangles: 12000}, points: &band {near: 0.02, count: 100000}}
  - {name: smooth, kind: points, mesh: {shape: blob, triangles: 6000}, points: *band}
backends:
  - wide
  - sdf-grid: {resolution: [32, 48, 64, 96, 128, 192, 256, 384]}
  - adf: {tolerance: &tolerances [0.003, 0.001, 0.0003]}
  - sdf-bsp: {tolerance: *tolerances}
measure: {include: ../configs/measure/careful.yaml}
