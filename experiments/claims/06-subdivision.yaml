query: broad-phase
scenes:
  - {name: cubes, kind: crowd, bodies: 10000, density: [0.001, 0.01, 0.1, 1], frames: 8}
backends:
  - grid
  - hash
  - kd
  - aabb
  - grid: {cell_size: 0.25}                    # a few huge cells
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 6. Spatial subdivision suits sparse scenes, and crowding costs it memory and tests.
    tests:
      - {of: mean_us, filter: {family: subdivision, density: 0.001}, less_than: {backend: aabb}, control: &huge {cell_size: 0.25}}
      - {of: volume_tests, filter: {family: subdivision}, rises_with: density, by: 2, control: *huge}
      - {of: memory_bytes, filter: {family: subdivision}, rises_with: density, by: 1.2}
    figure: {x: density, y: mean_us}
