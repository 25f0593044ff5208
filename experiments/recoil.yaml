name: recoil
description: A sword's hit makes a figure recoil. Which hits and recoils do simple shapes on the bones get wrong?
query: events
scenes:
  - name: strike
    kind: world
    steps: 144
    dt: 0.016666666666666666
    modes: {default: ignore, sword: {rival: exact}}
    objects:
      knight: {rig: humanoid, clip: strike, <<: &ranks {count: 12, spacing: 8, tumble: 10}}
      sword: {shape: box, triangles: 12, scale: {x: 0.012, y: 0.045, z: 0.9}, on: knight, bone: right-hand, at: [0, -0.08, 0.42]}
      rival: {rig: humanoid, clip: guard, on_hit: recoil, hit_by: sword, at: [0, 0, 1.55], turn: [0, 180, 0], jitter: 0.3, stagger: 1.7, <<: *ranks}
backends:
  - world: {proxy: [sphere, box, capsule]}
  - world: {narrow: grid}
measure: {include: ../configs/measure/quick.yaml}
