query: intersect
scenes:
  - name: gears
    a: {shape: gear, triangles: [400, 4000]}
    poses: &shallow {gaps: [-0.003, -0.01, -0.03], count: 400}
  - {name: elephants, a: {file: meshes/elephant.off}, poses: *shallow}
  - {name: cad, a: {file: meshes/couplingdown.off}, poses: *shallow}
  - name: control                              # fine, round and deep, so that some vertex is always inside
    a: {shape: sphere, triangles: 4000}
    poses: {gaps: [-0.1], count: 1200}
backends:
  - adf: {tolerance: 0.0005, probes: [vertices, midpoints]}   # so fine that the field's own error is the lesser cause
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 10. Testing vertices misses edges that cross, and testing edge midpoints too helps.
    tests:
      - {of: miss_rate, filter: {probes: vertices}, at_least: 0.01, control: {scene: control}}
      - {of: miss_rate, filter: {probes: midpoints}, less_than: {probes: vertices}}
    figure: {x: scene, y: miss_rate, series: probes}
