query: intersect
scenes:
  - name: rods
    a: &rod {shape: rod, triangles: 20000, frames: 60}
    b: *rod
    poses: {file: ../../configs/poses/crossing.csv}
  - name: cloth-and-ball
    a: {shape: sphere, triangles: 5000}
    b: &cloth {shape: cloth, triangles: 20000, frames: 60}
  - name: cloth-and-elephant
    a: {file: meshes/elephant.off}
    b: *cloth
  - name: control                              # nothing deforms, so a tree has nothing to update
    a: {shape: torus-knot, triangles: 20000}
    poses: {path: {step: 0.05}, count: 100}
backends: [ldi, aabb]                          # one image method against the tree that refits fastest
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 11. Image-space methods need no preprocessing, so they suit meshes that deform.
    tests:                                     # the last test keeps speed from being bought with errors
      - {of: update_us, filter: &image {backend: ldi}, less_than: &tree {backend: aabb}, by: 3}
      - {of: mean_us, filter: *image, less_than: *tree, control: {scene: control}}
      - {of: error_rate, filter: *image, at_most: 0.1}
    figure: {x: scene, y: mean_us}
