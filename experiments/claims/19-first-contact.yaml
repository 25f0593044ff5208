query: events
scenes:                                        # meshes that drift through each other, so that contacts last
  - name: knots
    <<: &world {kind: world, steps: 120, dt: 0.008333333333333333, gravity: 0}
    objects: {all: {shape: torus-knot, triangles: 5000, <<: &tangled {count: 9, spacing: 0.7, tumble: 180, speed: 0.1}}}
  - {name: elephants, <<: *world, objects: {all: {file: meshes/elephant.off, scale: 1.5, <<: *tangled}}}
  - {name: cad, <<: *world, objects: {all: {file: meshes/fandisk.off, <<: *tangled}}}
  - name: control                              # nothing touches, so there is no contact to stop at
    <<: *world
    objects: {all: {shape: torus-knot, triangles: 1000, count: 400, spacing: 3}}
backends:
  - world: {response: none, mode: contact, cache: [true, false]}
  - world: {response: none, mode: exact}
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 19. Stopping at the first contact, with a cache of the last one, is cheaper than reporting all contacts.
    tests:
      - {of: mean_us, filter: {mode: contact, cache: true}, less_than: {mode: exact}, by: 1.5, control: {scene: control}}
      - {of: mean_us, filter: {mode: contact, cache: true}, less_than: {cache: false}}
    figure: {x: label, y: mean_us, filter: {scene: cad}}
