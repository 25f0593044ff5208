query: intersect
scenes:
  - include: parts/gaps.yaml
  - name: control                              # one triangle, so that there is no tree to descend
    a: {shape: soup, triangles: 1}
    poses: {gaps: [0.001, 0.01, 0.1], count: 200}
backends: [sphere, aabb, obb, kdop, rss]
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 1. Bounding volumes cull distant objects well, and close ones poorly.
    tests:                                     # a tight volume may well cull at the narrowest gap too
      - {of: volume_tests, falls_with: gap, by: 10, control: {scene: control}}
      - {of: triangle_tests, filter: {gap: 0.1}, at_most: 0.1}
      - {of: triangle_tests, filter: {gap: 0.001}, at_least: 1}
    figure: {x: gap, y: volume_tests, filter: {scene: scans}}
