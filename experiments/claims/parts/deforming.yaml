# Three meshes that fold onto themselves.
- {name: cloth, kind: deforming, shape: cloth, triangles: 8000, frames: 12}
- {name: rod, kind: deforming, shape: rod, triangles: 8000, frames: 12}
- {name: sheet, kind: deforming, shape: sheet, triangles: 2000, frames: 12}
