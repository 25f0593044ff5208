# Surfaces that are close over a wide area, so that a search makes many volume tests and hardly ever reaches a triangle.
- name: nested-spheres
  a: {shape: sphere, triangles: 20000}
  b: {shape: sphere, triangles: 20000, scale: 0.9}
  poses: &centred {uniform: {min: [-0.005, -0.005, -0.005], max: [0.005, 0.005, 0.005]}, count: 100}
- name: bunny-in-sphere
  a: {shape: sphere, triangles: 20000, scale: 1.4}
  b: {file: ../meshes/bunny00.off}
  poses: *centred
- name: cad-in-sphere
  a: {shape: sphere, triangles: 20000, scale: 1.54}
  b: {file: ../meshes/fandisk.off}
  poses: *centred
