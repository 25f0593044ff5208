description: Which lines of sight does a mesh block?
scenes:
  - name: knot
    kind: rays
    mesh: {shape: torus-knot, triangles: [500, 4000]}
    count: 400
backends:
  - boxes: {group: [1, 4, 16, 64, 256]}
