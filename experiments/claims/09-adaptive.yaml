query: signed-distance
scenes:
  - include: parts/bands.yaml
  - {name: smooth-box, kind: points, mesh: {shape: blob, triangles: 6000}, points: &box {uniform: auto, count: 10000}}
  - {name: gear-box, kind: points, mesh: {shape: gear, triangles: 8000}, points: *box}
  - {name: scan-box, kind: points, mesh: {file: meshes/bunny00.off}, points: *box}
  - {name: cad-box, kind: points, mesh: {file: meshes/fandisk.off}, points: *box}
backends:                                      # both interpolate trilinearly, so only the cells differ
  - sdf-grid: {resolution: [16, 23, 27, 32, 38, 45, 54, 64, 76, 90, 108, 128, 152]}
  - adf: {tolerance: [0.004, 0.002], band: [0.02, 1]}
  - adf: {tolerance: 0.00005, band: 1, max_depth: 5}      # nearly every cell is split, so nothing adapts
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 9. Adaptive fields reach a given accuracy with less memory than grids.
    tests:                                     # first with one tolerance in the whole box, then with it only near the surface
      - of: memory_bytes
        filter: {backend: adf, band: 1, scene: [smooth-box, gear-box, scan-box, cad-box]}
        less_than: {backend: sdf-grid}
        at_equal: p99_abs_error
        control: {max_depth: 5}
      - of: memory_bytes
        filter: {backend: adf, band: 0.02, scene: [smooth, gear, scan, cad]}
        less_than: {backend: sdf-grid}
        at_equal: p99_abs_error
    figure: {x: memory_bytes, y: p99_abs_error, series: [backend, band], filter: {scene: cad}}
