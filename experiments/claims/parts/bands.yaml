# Points near two generated solids and two real ones. `just claims-meshes` fetches the real meshes.
- {name: smooth, kind: points, mesh: {shape: blob, triangles: 6000}, points: &band {near: 0.02, count: 10000}}
- {name: gear, kind: points, mesh: {shape: gear, triangles: 8000}, points: *band}
- {name: scan, kind: points, mesh: {file: ../meshes/bunny00.off}, points: *band}
- {name: cad, kind: points, mesh: {file: ../meshes/fandisk.off}, points: *band}
