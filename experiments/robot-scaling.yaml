description: How the time of a robot's query grows with its obstacles.
query: [collides, path-collides]
scenes:
  - name: shapes
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: clutter, count: [10, 100, 1000, 10000]}
    configurations: {count: 1000}
    edges: {length: 0.5, count: 100}
  - name: points
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: cloud, count: [1000, 10000, 100000, 1000000]}
    configurations: {count: 1000}
    edges: {length: 0.5, count: 100}
backends: [wide]
measure: {include: ../configs/measure/quick.yaml}
figures:
  - {x: obstacles.count, y: mean_us}
