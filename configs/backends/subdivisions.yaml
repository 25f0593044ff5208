# The subdivisions that answer for two meshes, at their defaults.
[grid, hash, kd, bsp]
