query: pairs
scenes:
  - name: generated
    a: {shape: torus-knot, triangles: 10000}
    b: {shape: gear, triangles: 5000}
    poses: &path {path: {step: 0.005}, count: 2000}
  - {name: elephants, a: {file: meshes/elephant.off}, poses: *path}
  - {name: cad, a: {file: meshes/fandisk.off}, b: {file: meshes/couplingdown.off}, poses: *path}
  - name: control                              # unrelated poses, so that there is nothing to remember
    a: {shape: soup, triangles: 2000}
    poses: {gaps: [-0.1], count: 300}
backends:                                      # the published form that has all four parts, less one at a time
  - sampled-features: &whole {form: kimmerle, samples: 10}
  - sampled-features: {guidance: false, <<: *whole}
  - sampled-features: {climb: false, <<: *whole}
  - sampled-features: {visited: false, <<: *whole}
  - sampled-features: {coherence: false, <<: *whole}
measure: {include: ../../configs/measure/quick.yaml, seeds: 3}
claims:
  - claim: 16. k-DOP guidance, hill climbing, a table of visited pairs and coherence each improve feature sampling.
    tests:                                     # three should find more, and the table should save time
      - {of: miss_rate, filter: {guidance: false}, more_than: {guidance: true}, by: 1.2}
      - {of: miss_rate, filter: {climb: false}, more_than: {climb: true}, by: 1.2}
      - {of: miss_rate, filter: {coherence: false}, more_than: {coherence: true}, by: 1.2, control: {scene: control}}
      - {of: mean_us, filter: {visited: false}, more_than: {visited: true}}
    figure: {x: scene, y: miss_rate, series: [guidance, climb, visited, coherence], filter: {scene: cad}}
