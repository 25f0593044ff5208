query: intersect
scenes:                                        # the ball fits within none of them, so every false hit is the method's own
  - name: plate
    a: {shape: box, triangles: 2000, height: 0.1}
    b: &ball {shape: sphere, triangles: 1000, scale: 0.2}
    poses: &anywhere {uniform: auto, count: 3000}
  - {name: knot, a: {shape: torus-knot, triangles: 5000}, b: *ball, poses: *anywhere}
  - {name: bowl, a: {shape: thin-shell, triangles: 5000, thickness: 0.05}, b: *ball, poses: *anywhere}
  - {name: elephant, a: {file: meshes/elephant.off, scale: 0.6}, b: *ball, poses: *anywhere}
  - {name: cad, a: {file: meshes/couplingdown.off, scale: 0.6}, b: *ball, poses: *anywhere}
backends:                                      # one view and one resolution, so that only the depths kept differ
  - depth-interval: &view {resolution: 128, axis: x}
  - stencil: *view
  - ldi: *view
  - ldi: {resolution: 2, axis: x}
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 13. Two depths a pixel need convex shapes, stencil counting relaxes that, and layered depth images take any closed shape.
    tests:                                     # each varies the shape for one method, or the method on one shape
      - {of: error_rate, filter: {backend: depth-interval, scene: plate}, at_most: 0.005}
      - {of: error_rate, filter: {backend: depth-interval, scene: &concave [knot, bowl, elephant, cad]}, at_least: 0.005}
      - {of: error_rate, filter: {backend: stencil, scene: *concave}, less_than: {backend: depth-interval}}
      - {of: error_rate, filter: {backend: ldi}, at_most: 0.005, control: {resolution: 2}}
    figure: {x: scene, y: error_rate}
