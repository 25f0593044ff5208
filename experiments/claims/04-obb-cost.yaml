query: [pairs, self-pairs]
scenes:
  - include: parts/rigid.yaml
  - include: parts/deforming.yaml
backends:                                      # one rule, so that only the volume differs
  - obb: {split: mean, leaf_size: [1, 2, 3, 4, 6]}
  - aabb: {split: mean, leaf_size: [1, 2]}
  - aabb: {split: mean, leaf_size: 32}
exclude:
  - {params: {leaf_size: 32}, query: pairs}
  - {params: {leaf_size: [2, 3, 4, 6]}, query: self-pairs}
measure: {include: ../../configs/measure/quick.yaml}
claims:
  - claim: 4. OBB trees need more memory than AABB trees, build more slowly, and suit deformation worse.
    tests:                                     # an OBB has more numbers, but its tree may cull as well with fewer nodes
      - {of: memory_bytes, filter: &rigid {backend: aabb, query: pairs}, less_than: &obb {backend: obb}, at_equal: triangle_tests}
      - {of: build_ms, filter: *rigid, less_than: *obb, at_equal: triangle_tests}
      - {of: mean_us, filter: {backend: aabb, leaf_size: 1, query: self-pairs}, less_than: *obb, control: {leaf_size: 32}}
    figure: {x: memory_bytes, y: triangle_tests, filter: {scene: scans}}
