# Every kind of bounding volume and volume test.
- sphere
- aabb: {test: [six-axis, full]}
- obb
- kdop: {k: [6, 14, 18, 26]}
- rss
- wide
