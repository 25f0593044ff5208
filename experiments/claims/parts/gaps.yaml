# Two generated pairs and two real ones, from nearly touching to far apart. `just claims-meshes` fetches the real meshes.
- name: smooth
  a: {shape: torus-knot, triangles: 10000}
  b: {shape: blob, triangles: 5000}
  poses: &near {gaps: [0.001, 0.01, 0.1], count: 200}
- name: gear
  a: {shape: gear, triangles: 5000}
  b: {shape: torus, triangles: 5000}
  poses: *near
- name: scans
  a: {file: ../meshes/bunny00.off, normalise: true}
  b: {file: ../meshes/armadillo.off, normalise: true}
  poses: *near
- name: cad
  a: {file: ../meshes/fandisk.off, normalise: true}
  b: {file: ../meshes/couplingdown.off, normalise: true}
  poses: *near
