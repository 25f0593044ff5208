name: probes
description: On coarse meshes, what do midpoints and a second direction catch, and what does culling save?
scenes:
  - name: gears
    a: {shape: gear, triangles: [400, 10000]}
    poses: {gaps: [0.01, -0.003, -0.01, -0.03, -0.1], count: 100}
backends:
  - wide
  - adf: {probes: [vertices, midpoints], directions: [one, both], cull: [none, spheres]}
measure: {include: ../configs/measure/quick.yaml}
