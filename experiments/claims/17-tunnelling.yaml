query: first-contact
scenes:                                        # B spins, so the swept test is approximate too
  - name: plate
    kind: moving
    a: {shape: box, triangles: 2000, height: 0.002}
    b: &bullet {shape: torus-knot, triangles: 500, scale: 0.03}
    motions: &fast {pattern: bullet, speeds: [256], spin: 3, count: 1200}
  - {name: scan, kind: moving, a: {file: meshes/bunny00.off}, b: *bullet, motions: *fast}
  - {name: cad, kind: moving, a: {file: meshes/couplingdown.off}, b: *bullet, motions: *fast}
  - name: control                              # slow and thick, so that steps are enough
    kind: moving
    a: {shape: sphere, triangles: 1000}
    motions: {pattern: head-on, speeds: [1], spin: 3, count: 400}
backends:
  - stepped: {steps: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024], backend: obb}     # the same tree as the swept test's
  - swept
measure: {include: ../../configs/measure/quick.yaml}
claims:
  - claim: 17. Checking at fixed steps misses fast or thin objects that a swept test finds in the same time.
    tests:                                     # stepping gets as many steps as fit in the swept test's time
      - {of: miss_rate, filter: {backend: stepped, steps: 16}, at_least: 0.05, control: {scene: control}}
      - {of: miss_rate, filter: {backend: swept}, less_than: {backend: stepped}, at_equal: mean_us}
    figure: {x: mean_us, y: miss_rate, filter: {scene: plate}}
