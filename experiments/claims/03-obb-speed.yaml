query: pairs
scenes:
  - include: parts/rigid.yaml
  - name: control                              # faces along the axes, which an AABB fits perfectly
    a: {shape: box, triangles: 3000}
    poses: {file: parts/aligned.csv}
backends:                                      # one splitting rule and one box test, so that only the fit differs
  - obb: {split: mean}
  - sphere: {split: mean}
  - aabb: {split: mean, test: full}
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 3. OBBs fit more tightly than spheres and AABBs, and so answer faster.
    tests:
      - {of: volume_tests, filter: {backend: obb}, less_than: &loose {backend: [sphere, aabb]}, control: &aligned {scene: control}}
      - {of: mean_us, filter: {backend: obb}, less_than: *loose, control: *aligned}
    figure: {x: volume_tests, y: mean_us, filter: {scene: scans}}
