# Needs a build with `--features gpu`, and a GPU. The time of a software adapter is never judged.
query: volume
scenes:
  - {name: small, a: {shape: torus-knot, triangles: 1000}, poses: &deep {gaps: [-0.1], count: 10}}
  - {name: large, a: {shape: torus-knot, triangles: 100000}, poses: *deep}
  - {name: scan, a: {file: meshes/bunny00.off}, poses: *deep}
  - {name: control, a: {shape: box, triangles: 12}, poses: *deep}      # too little work to repay a read-back
backends: [ldi, ldi-gpu]
measure: {include: ../../configs/measure/quick.yaml}
claims:
  - claim: 14. Layered depth images are faster on a GPU for large meshes, and on the processor for small ones.
    tests:
      - {of: mean_us, filter: {backend: ldi-gpu, scene: [large, scan]}, less_than: {backend: ldi}, control: {scene: control}}
      - {of: mean_us, filter: {backend: ldi, scene: small}, less_than: {backend: ldi-gpu}}
    figure: {x: scene, y: mean_us, series: label}
