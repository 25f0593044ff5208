# Every tree, at its defaults.
[sphere, aabb, obb, kdop, rss, wide]
