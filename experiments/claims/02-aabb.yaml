query: [intersect, self-pairs]
scenes:
  - include: parts/apart.yaml
  - include: parts/deforming.yaml
backends:
  - aabb: &alike {split: mean}                 # one rule, so that only the volume differs
  - sphere: *alike
  - obb: *alike
  - rss: *alike
  - kdop: {k: 6, <<: *alike}                   # the box that is realigned, and tested by its intervals
  - kdop: {k: 26, rotation: tumble, <<: *alike}
  - aabb: {update: rebuild}
exclude: [{params: {update: rebuild}, query: intersect}, {backend: kdop, query: self-pairs}]
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 2. AABBs are the fastest volumes to test and to update, so they suit deforming meshes. (Here kdop is the 6-DOP, a realigned AABB.)
    tests:
      - {of: ns_per_volume_test, filter: {backend: [aabb, kdop]}, less_than: &others {backend: [sphere, obb, rss]}, control: {k: 26}}
      - {of: update_us, filter: {backend: aabb}, less_than: *others, control: {update: rebuild}}
      - {of: mean_us, filter: {backend: aabb, query: self-pairs}, less_than: *others}
    figure: {x: update_us, y: query_us, filter: {scene: cloth}}
