# Every broad phase but brute force.
- aabb: {update: [refit, rebuild]}
- grid
- hash
- kd
- kd-points
- sweep-prune: {restart: [false, true]}
