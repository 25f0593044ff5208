name: many trials
description: What a trial costs beyond its own work. Each of these 10,000 has a worker of its own and next to nothing to do.
scenes:
  - name: boxes
    a: {shape: box, triangles: 12, scale: {linspace: [1, 2, 100]}}
    poses: {uniform: auto, count: 10}
backends:
  - aabb: {leaf_size: {linspace: [1, 50, 50]}}
  - obb: {leaf_size: {linspace: [1, 50, 50]}}
measure: {repeats: 7, processes: 1}
