query: events
scenes:
  - name: kick
    kind: world
    <<: &steps {steps: 144, dt: 0.016666666666666666}
    modes: {default: ignore, knight: {rival: exact}}
    objects:
      knight: {rig: humanoid, clip: kick, <<: &ranks {count: 16, spacing: 8, tumble: 10}}
      rival: {rig: humanoid, clip: guard, at: [0, 0, 0.85], turn: [0, 180, 0], jitter: 0.2, stagger: 1.7, <<: *ranks}
  - name: strike
    kind: world
    <<: *steps
    modes: {default: ignore, sword: {rival: exact}}
    objects:
      knight: {rig: humanoid, clip: strike, <<: *ranks}
      sword: {primitive: box, length: 0.012, width: 0.045, height: 0.9, on: knight, bone: right-hand, at: [0, -0.08, 0.42]}
      rival: {rig: humanoid, clip: guard, at: [0, 0, 1.55], turn: [0, 180, 0], jitter: 0.3, stagger: 1.7, <<: *ranks}
  - name: control                              # balls, which no proxy replaces
    kind: world
    <<: *steps
    objects:
      floor: {primitive: box, length: 30, width: 1, height: 30, fixed: true}
      balls: {primitive: sphere, radius: 0.3, at: [0, 2, 0], count: 100}
backends:
  - world: {proxy: [sphere, box, capsule]}
  - world: {narrow: [grid, aabb]}
measure: {include: ../../configs/measure/careful.yaml}
claims:
  - claim: 18. Proxy shapes on the bones are much faster than the skinned mesh, and less accurate.
    tests:                                     # the mesh is exact, so what can fail is that the proxies err enough to matter
      - {of: mean_us, filter: &proxies {proxy: [sphere, box, capsule]}, less_than: {proxy: none, narrow: [grid, aabb]}, by: 5, control: {scene: control}}
      - {of: false_hit_rate, filter: *proxies, at_least: 0.1, control: {scene: control}}
    figure: {x: mean_us, y: false_hit_rate, series: proxy, filter: {scene: kick}}
