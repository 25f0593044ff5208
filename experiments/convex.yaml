description: Convex shapes. Error against time, and time against the separation and the vertices.
query: [separation, overlap]
scenes:
  - name: polytopes
    kind: convex
    a: {shape: polytope, vertices: 300, radii: [1, 0.7, 0.5]}
    poses: {gaps: [0.1, 1.0e-3, 1.0e-6, 1.0e-9, -1.0e-9, -1.0e-6, -1.0e-3, -0.1], count: 25}
  - name: ellipsoids
    kind: convex
    a: {shape: ellipsoid, radii: [1, 0.7, 0.5]}
    poses: {gaps: [0.01, 0.001], count: 100}
  - name: sizes
    kind: convex
    a: {shape: polytope, vertices: [10, 100, 1000, 10000, 100000], radii: [1, 0.7, 0.5]}
    poses: {gaps: [0.01, -0.01], count: 20}
  - name: paths
    kind: convex
    a: {shape: polytope, vertices: [100, 10000], radii: [1, 0.7, 0.5]}
    poses: {path: {step: 0.001}, count: 100}
backends:
  - wide
  - gjk: {variant: [plain, polyak, nesterov], tolerance: [1.0e-3, 1.0e-6, 1.0e-12]}
  - gjk: {support: scan}
  - gjk: {warm_start: true}
  - mpr
  - sat
  - v-clip
  - parry
  - coal
  - libccd
exclude:
  - {scene: [sizes, paths], backend: gjk, params: {variant: [polyak, nesterov]}}
  - {scene: [sizes, paths], backend: gjk, params: {tolerance: [1.0e-3, 1.0e-12]}}
  - {scene: [sizes, paths], backend: [sat, parry]}
  - {scene: [polytopes, ellipsoids, sizes], params: {warm_start: true}, backend: gjk}
  - {scene: [ellipsoids, paths], params: {support: scan}}
  - {scene: [ellipsoids, paths], query: overlap}
measure: {include: ../configs/measure/quick.yaml}
claims:
  - claim: Near contact, momentum saves GJK iterations.
    tests:
      - of: iterations
        filter: {scene_group: ellipsoids, backend: gjk, variant: [polyak, nesterov]}
        less_than: {variant: plain}
    figure: {x: tolerance, y: iterations, series: variant, filter: {scene_group: ellipsoids, backend: gjk}}
  - claim: From 1,000 vertices on, hill climbing is faster than a scan.
    tests:
      - of: mean_us
        filter: {scene_group: sizes, backend: gjk, support: climb, a.vertices: [1000, 10000, 100000]}
        less_than: {support: scan}
    figure: {x: a.vertices, y: mean_us, filter: {scene_group: sizes}}
  - claim: On a slow path a warm start gives near-constant time, so that 10,000 vertices take less than 100 do from cold.
    tests:
      - of: median_us
        filter: {scene_group: paths, backend: gjk, warm_start: true, a.vertices: 10000}
        less_than: {warm_start: false, a.vertices: 100}
    figure: {x: a.vertices, y: median_us, filter: {scene_group: paths}}
  - claim: MPR's depth is not the least one.
    tests:
      - {of: mean_abs_error, filter: {scene_group: polytopes, query: separation, backend: mpr, gap: -0.1}, at_least: 1.0e-4}
    figure: {x: gap, y: mean_abs_error, filter: {scene_group: polytopes, query: separation, backend: mpr}}
