# Smooth, machined, hollow and unstructured meshes, in unrelated poses and along a path.
- name: knot-and-gear
  a: {shape: torus-knot, triangles: 20000}
  b: {shape: gear, triangles: 5000}
  poses: {include: near-contact.yaml}
- name: blob-and-shell
  a: {shape: blob, triangles: 20000}
  b: {shape: thin-shell, triangles: 10000}
  poses: {include: near-contact.yaml}
- name: box-in-soup
  a: {shape: soup, triangles: 5000}
  b: {shape: box, triangles: 200, scale: 0.2}
  poses: {uniform: auto, count: 500}
- name: tumbling-tori
  a: {shape: torus, triangles: 3000}
  poses: {path: {step: 0.01}, count: 500}
