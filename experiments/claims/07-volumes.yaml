query: intersect
scenes: {include: parts/rigid.yaml}
backends:
  - voxel: {resolution: [4, 128]}
  - sdf-grid: {resolution: 128}
  - adf: {tolerance: 0.001}
  - aabb
measure: {repeats: 1}                          # a build is timed once
claims:
  - claim: 7. Representing a solid's volume costs more than representing its surface.
    tests:
      - {of: build_ms, filter: {family: field}, more_than: {backend: aabb}}
      - {of: memory_bytes, filter: {family: field}, more_than: {backend: aabb}, control: {resolution: 4}}
    figure: {x: memory_bytes, y: build_ms, filter: {scene: scans}}
