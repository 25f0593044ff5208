query: signed-distance
scenes:                                        # points fill the whole box, which is what both fields cover
  - {name: smooth, kind: points, mesh: {shape: blob, triangles: 6000}, points: &box {uniform: auto, count: 20000}}
  - {name: gear, kind: points, mesh: {shape: gear, triangles: 8000}, points: *box}
  - {name: elephant, kind: points, mesh: {file: meshes/elephant.off}, points: *box}
  - {name: cad, kind: points, mesh: {file: meshes/fandisk.off}, points: *box}
backends:                                      # both are trilinear, with one tolerance everywhere, so only the cells differ
  - sdf-grid: {resolution: [2, 4, 8, 16, 32, 38, 45, 54, 64, 76, 90, 108, 128, 152]}
  - adf: {tolerance: [0.004, 0.002], band: 1}
  - adf: {tolerance: 0.0001, band: 1, max_depth: 4}       # every cell is split, so nothing adapts
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 9. Adaptive fields reach a given accuracy with less memory than grids.
    tests:                                     # the octree's samples have half the bits, which is no merit of adapting
      - {of: memory_bytes, filter: {backend: adf}, less_than: {backend: sdf-grid}, at_equal: p99_abs_error, by: 2, control: {max_depth: 4}}
    figure: {x: memory_bytes, y: p99_abs_error, filter: {scene: cad}}
