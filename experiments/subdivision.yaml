name: subdivision
description: Does cutting up space beat a tree of volumes where things are sparse, and where they are crowded?
query: [pairs, self-pairs, broad-phase]
scenes:
  - name: soups                                # loose triangles, from far apart to deeply tangled
    a: {shape: soup, triangles: 20000, size: [0.1, 2]}
    poses: {uniform: auto, count: 20}
  - name: surfaces
    a: {shape: torus-knot, triangles: 20000}
    b: {shape: gear, triangles: 5000}
    poses: {gaps: [0.01, -0.01, -0.1], count: 30}
  - {name: cloth, kind: deforming, shape: cloth, triangles: 20000, frames: 12}
  - {name: cubes, kind: crowd, bodies: 20000, density: [0.001, 0.01, 0.1, 1], frames: 10}
  - {name: mixed, kind: crowd, sizes: mixed, bodies: 20000, density: [0.001, 0.01, 0.1, 1], frames: 10}
backends:
  - aabb
  - kdop
  - wide
  - include: ../configs/backends/subdivisions.yaml
measure: {include: ../configs/measure/quick.yaml}
