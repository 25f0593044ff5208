query: signed-distance
scenes: {include: parts/bands.yaml}
backends: [{sdf-grid: {resolution: [4, 48]}}, adf, sdf-bsp, wide]
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 8. Distance fields give a depth and a normal quickly.
    tests:
      - {of: mean_us, filter: &fields {family: field}, less_than: {backend: wide}, by: 3}
      - {of: p99_abs_error, filter: *fields, at_most: 0.01, control: &coarse {resolution: 4}}
      - {of: median_normal_deg, filter: *fields, at_most: 10}
    figure: {x: mean_us, y: p99_abs_error, filter: {scene: scan}}
