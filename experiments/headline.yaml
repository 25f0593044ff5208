# `just bench` runs this with nearmiss, parry and FCL's mesh code built for this processor, and prints the geometric means.
name: headline
description: Our exact tree beside FCL, parry and the textbook trees, on six pairs of meshes at poses on both sides of first contact.
seed: 1
query: [intersect, pairs, distance]
scenes:
  - name: gears
    a: {shape: gear, triangles: 2000}
    b: {shape: gear, triangles: 600, teeth: 8, scale: 0.6}
    poses: &near {gaps: [0.1, 0.01, 0.001, 1.0e-6, -1.0e-6, -0.001, -0.01, -0.1], count: 40}
  - name: tori
    a: {shape: torus, triangles: 1500}
    b: {shape: torus, triangles: 3000, tube_radius: 0.08}
    poses: *near
  - name: bowl-and-gear
    a: {shape: thin-shell, triangles: 6000}
    b: {shape: gear, triangles: 13000, teeth: 30}
    poses: *near
  - name: knot-and-blob
    a: {shape: torus-knot, triangles: 20000}
    b: {shape: blob, triangles: 6000}
    poses: *near
  - name: knots
    a: {shape: torus-knot, triangles: 70000, p: 3, q: 4, tube_radius: 0.04}
    poses: *near
  - name: rough-blobs
    a: {shape: blob, triangles: 250000, lumps: 20, roughness: 0.15}
    poses: *near
backends: [wide, obb, rss, fcl, parry]
exclude:
  - {backend: rss, query: [intersect, pairs]}
  - {backend: obb, query: distance}
  - {backend: parry, query: pairs}
measure: {include: ../configs/measure/quick.yaml}
