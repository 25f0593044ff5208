name: tessellation
description: What a coarser mesh of a curved surface saves in time, and costs in error against the surface itself.
query: [intersect, distance]
scenes:
  - name: implicit                             # a rounded cube with a dent in each face
    a:
      shape: implicit
      formula: x^4 + y^4 + z^4 - 0.1*(x^2 + y^2 + z^2) - 0.03
      triangles: &counts [300, 1000, 3000, 10000, 25000]
      stands_for: surface
    b: &probe {shape: box, triangles: 12}      # flat, so its mesh is exact
    poses: &near {gaps: [0.003, 0.0003, -0.0003, -0.003], count: 50}
  - name: parametric                           # a ring whose tube swells and narrows
    a:
      shape: parametric
      formula: a = 2*pi*u; b = 2*pi*v; t = 0.1 + 0.03*cos(3*a); r = 0.35 + t*cos(b); r*cos(a), r*sin(a), t*sin(b)
      triangles: *counts
      stands_for: surface
    b: *probe
    poses: *near
backends: wide
figures:
  - {title: Missed contacts, x: triangles_a, y: miss_rate, series: scene, filter: {query: intersect}}
  - {title: Error of the distance, x: triangles_a, y: mean_abs_error, series: scene, filter: {query: distance}}
