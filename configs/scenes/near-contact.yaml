# Poses on both sides of first contact, half of them hits.
gaps: [0.1, 0.01, 0.001, -0.001, -0.01, -0.1]
count: 80
