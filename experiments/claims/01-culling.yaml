query: intersect
scenes:
  - include: parts/gaps.yaml
  - name: control                              # so few triangles that there is little to cull
    a: {shape: box, triangles: 12}
    poses: {gaps: [0.001, 0.01, 0.1], count: 200}
backends: [sphere, aabb, obb, kdop, rss]
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 1. Bounding volumes cull distant objects well, and close ones poorly.
    tests:                                     # at the widest gap the roots still overlap, so the tree must do the work
      - {of: volume_tests, falls_with: gap, by: 3, control: {scene: control}}
    figure: {x: gap, y: volume_tests, filter: {scene: scans}}
