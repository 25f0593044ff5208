query: [intersect, pairs, events]
scenes:
  - include: parts/rigid.yaml
  - name: control                              # nothing touches, so there is no contact to stop at
    a: {shape: torus-knot, triangles: 5000}
    poses: {gaps: [0.001], count: 300}
  - name: drifting-knots                       # meshes that drift through each other, so that contacts last
    <<: &world {kind: world, steps: 30, dt: 0.008333333333333333, gravity: 0, modes: {default: contact}}
    objects: {all: {shape: torus-knot, triangles: 5000, <<: &tangled {count: 4, spacing: 0.8, tumble: 180, speed: 0.1}}}
  - {name: drifting-cad, <<: *world, objects: {all: {file: meshes/fandisk.off, <<: *tangled}}}
  - {name: drifting-elephants, <<: *world, objects: {all: {file: meshes/elephant.off, scale: 1.3, <<: *tangled}}}
backends:                                      # an AABB tree, as in OPCODE
  - aabb
  - world: {narrow: aabb, response: none, cache: [true, false]}
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 19. Stopping at the first contact is cheaper than reporting all, and a cache of the last contact saves further tests.
    tests:
      - {of: mean_us, filter: {query: intersect}, less_than: {query: pairs}, by: 1.5, control: {scene: control}}
      # A world's time is mostly that of working out each contact's depth, so the cache is judged by the search that it saves.
      - {of: volume_tests, filter: {cache: true}, less_than: {cache: false}}
    figure: {x: query, y: mean_us, filter: {scene: cad}}
