query: intersect
scenes: {include: parts/anywhere.yaml}
backends:
  - average-case: {p_min: &dial [0.3, 0.5, 0.7, 0.9, 0.99]}
  - average-case: {p_min: *dial, pair_budget: 1}          # it stops at the roots, where the dial has no effect
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 15. The accuracy of the average-case method can be dialled, at a cost in time.
    tests:
      - {of: error_rate, falls_with: p_min, by: 2, control: &stopped {pair_budget: 1}}
      - {of: mean_us, rises_with: p_min, by: 1.2, control: *stopped}
    figure: {x: mean_us, y: error_rate, series: scene}
