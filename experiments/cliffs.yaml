name: cliffs
description: Scenes on which a tree in f32 is apt to turn slow. Does `wide` lose to a textbook tree on any?
seed: 1
query: [intersect, distance]
scenes:
  - name: parallel-faces                       # every pair of facing triangles is as close as any other
    a: &plate {shape: box, height: 0.05, triangles: 100000}
    poses: {fit: {at: [0, 0, 0.06], translation: [0.2, 0.2, 0], angle: [0 deg, 0 deg, 45 deg]}, count: 8}
  - name: all-but-parallel
    a: *plate
    poses: {fit: {at: [0, 0, 0.06], translation: [0.2, 0.2, 0], angle: 0.0001 deg}, count: 8}
  - name: part-on-a-floor                      # sizes that differ by 10,000
    a: {shape: box, height: 0.001, triangles: 12, scale: 10000}
    b: {shape: blob, triangles: 20000}
    poses: &near {gaps: [0.1, 0.001, -0.001, -0.1], count: 5}
  - name: speck-on-a-blob
    a: {shape: blob, triangles: 20000}
    b: {shape: blob, triangles: 20000, scale: 0.0001}
    poses: *near
  - name: slivers                              # each side of a tooth is 400 times as long as it is wide
    a: {shape: gear, teeth: 500, tooth_depth: 0.005, thickness: 1, triangles: 12000}
    poses: *near
  - name: shaft-and-blob                       # the same slivers, on a rod 10 times as long as the blob
    a: {shape: gear, teeth: 100, tooth_depth: 0.005, thickness: 1, triangles: 2400, scale: {x: 0.1, y: 0.1, z: 10}}
    b: {shape: blob, triangles: 20000}
    poses: *near
  - name: part-in-a-room
    a: {shape: box, height: 0.4, triangles: 48, scale: 10}
    b: {shape: blob, triangles: 20000}
    poses: {uniform: {min: [-5, -5, -2], max: [5, 5, 2]}, count: 20}
  - name: close-fit                            # as a thread in its nut, it is near everywhere
    a: {shape: sphere, triangles: 20000}
    b: {shape: sphere, triangles: 20000, scale: 0.99}
    poses: {fit: {translation: 0.002, angle: 45 deg}, count: 4}
backends: [wide, aabb, obb, rss]
measure: {include: ../configs/measure/quick.yaml}
