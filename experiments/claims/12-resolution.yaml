query: [intersect, volume]
scenes: {include: parts/rigid.yaml}
backends:
  - ldi: &dial {resolution: [4, 16, 64, 256]}
  - stencil: *dial
  - depth-interval: *dial
  - depth-map: *dial
  - ldi: {depth_bits: 2, <<: *dial}            # four levels of depth, which no resolution makes up for
measure: {repeats: 1}                          # no time is judged
claims:
  - claim: 12. The accuracy of image-space methods follows their resolution.
    tests:
      - {of: error_rate, filter: {query: intersect}, falls_with: resolution, by: 2, control: &flat {depth_bits: 2}}
      - {of: mean_abs_error, filter: {query: volume}, falls_with: resolution, by: 10, control: *flat}
    figure: {x: resolution, y: error_rate, filter: {query: intersect, scene: scans}}
