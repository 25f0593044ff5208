query: pairs
scenes:
  - include: parts/rigid.yaml
  - include: parts/apart.yaml
  - name: control                              # faces along the axes, where further slabs cut nothing off
    a: {shape: box, triangles: 3000}
    poses: {file: parts/aligned.csv}
backends:
  - kdop: {k: [6, 14, 18, 26], rotation: [realign, tumble]}
measure: {include: ../../configs/measure/quick.yaml}
claims:
  - claim: 5. The k of a k-DOP trades tightness against the cost of a test.
    tests:
      - {of: volume_tests, falls_with: k, by: 1.5, control: {scene: control}}
      - {of: ns_per_volume_test, filter: {scene: [nested-spheres, bunny-in-sphere, cad-in-sphere]}, rises_with: k}
    figure: {x: volume_tests, y: ns_per_volume_test, series: rotation, filter: {scene: bunny-in-sphere}}
