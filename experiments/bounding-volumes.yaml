name: bounding-volumes
description: Which bounding volume answers fastest, and at what cost in building and memory?
query: [intersect, pairs, distance]
scenes: {include: ../configs/scenes/assorted.yaml}
backends: {include: ../configs/backends/volumes.yaml}
measure: {include: ../configs/measure/careful.yaml}
