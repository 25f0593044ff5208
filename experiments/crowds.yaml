name: crowds
description: Which broad phase suits which motion and which sizes, from 100 to 100,000 bodies?
scenes:
  - {name: drifting, kind: crowd, bodies: [100, 1000, 10000, 100000], sizes: [equal, mixed], frames: 10}
  - {name: piling, kind: crowd, bodies: 10000, motion: [fall, turning], frames: 40}
backends: {include: ../configs/backends/broad-phases.yaml}
measure: {include: ../configs/measure/quick.yaml}
