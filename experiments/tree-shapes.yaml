name: tree-shapes
description: Which split rule, leaf size and fit suit each volume?
query: [intersect, pairs, distance]
scenes: {include: ../configs/scenes/assorted.yaml}
backends:
  - sphere: &shapes {split: [median, mean, surface-area], leaf_size: [1, 2, 4]}
  - aabb: *shapes
  - kdop: *shapes
  - obb: *shapes
  - rss: *shapes
  - obb: &fits {fit: [hull, triangles, vertices]}
  - rss: *fits
measure: {include: ../configs/measure/quick.yaml}
