description: What a robot's collision model costs, on a generated arm. Every model is scored against the true meshes.
query: [collides, path-collides]
scenes:
  - name: shelf
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: shelf}
    configurations: {count: 1000}
  - name: near-contact
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: shelf}
    configurations: {gaps: [0.005, 0.001, -0.001, -0.005], count: 100}
  - name: cage
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: cage}
    edges: {length: 1, count: 400}
backends:
  - wide
  - links: {narrow: [obb, wide, fcl]}
  - proxies: {shape: spheres, spheres: [3, 8, 32], fit: [enclosing, best]}
  - proxies: {shape: [hulls, capsules, boxes], fit: [enclosing, best]}
  - stepped: {resolution: [0.5, 0.125, 0.03125, 0.0078125]}
  - stepped: {resolution: 0.03125, backend: {proxies: {spheres: 8, fit: best}}}
  - advancement
exclude:
  - {query: collides, backend: [stepped, advancement]}
  - {query: path-collides, backend: [links, proxies]}
measure: {include: ../configs/measure/quick.yaml}
figures:
  - {x: mean_us, y: miss_rate, filter: {query: collides}}
  - {x: mean_us, y: false_hit_rate, filter: {query: collides}}
  - {x: resolution, y: miss_rate, filter: {backend: stepped}}
