name: sampled-features
description: What does each of guidance, climbing, the visited table and coherence add to feature sampling?
query: [intersect, pairs, distance, self-pairs]
scenes:
  - name: path
    a: &knot {shape: torus-knot, triangles: 20000}
    b: &gear {shape: gear, triangles: 5000}
    poses: {path: {step: 0.005}, count: 300}
  - name: gaps
    a: *knot
    b: *gear
    poses: {gaps: [0.01, 0.001, -0.001, -0.01], count: 50}
  - {name: cloth, kind: deforming, shape: cloth, triangles: 10000, frames: 40}
  - name: soup
    a: {shape: soup, triangles: 5000}
    b: {shape: sphere, triangles: 2000, scale: 0.2}
    poses: {uniform: auto, count: 200}
backends:
  - sampled-features: {samples: [1, 3, 30, 300]}
  # With many samples every variant is right, and only the times differ.
  - sampled-features: {samples: &few [3, 30], guidance: false}
  - sampled-features: {samples: *few, climb: false}
  - sampled-features: {samples: *few, nearest: false}
  - sampled-features: {samples: *few, visited: false}
  - sampled-features: {samples: *few, coherence: false}
  - aabb
measure: {include: ../configs/measure/quick.yaml, seeds: 3}
