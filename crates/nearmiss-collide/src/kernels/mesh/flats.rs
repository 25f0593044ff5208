//! The extent of every node in `f64`, across a mesh's flat faces.
//!
//! Between parallel faces all pairs of nodes are equally far apart. The margin of `f32` would keep
//! each of them in the search, and these extents rule them out.

use nearmiss_geometry::Vec3;

use super::lanes::three;
use super::tree::{Row, Tree, UNUSED, WIDTH};

/// The most normals that a mesh keeps.
pub(super) const MOST: usize = 8;

/// The sine of a tilt beyond which `f32` tells the near end of a face from the rest.
const PARALLEL: f64 = 0.01;

/// The least and the greatest coordinate along a direction.
pub(super) type Span = [f64; 2];

/// In the mesh's own coordinates.
#[derive(Clone, Default)]
pub(super) struct Flats {
    /// Of unit length.
    pub(super) normals: Vec<Vec3>,
    /// For each node, along each normal.
    pub(super) spans: Vec<Span>,
    /// Whether any of the faces has more triangles than a leaf.
    pub(super) is_fine: bool,
}

impl Flats {
    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.normals) + size_of_val(&*self.spans)
    }

    /// A unit vector as one of the normals, if it is nearly parallel to any.
    #[inline]
    pub(super) fn across(&self, way: &Vec3) -> Option<Across> {
        let is_parallel = |normal: &Vec3| normal.dot(way).abs() > 1.0 - PARALLEL * PARALLEL / 2.0;
        let normal = self.normals.iter().position(is_parallel)?;
        let sign = self.normals[normal].dot(way).signum();
        Some(Across { normal, sign, tilt: way - self.normals[normal] * sign })
    }
}

/// A direction, which is `sign` times a normal plus `tilt`.
#[derive(Clone, Copy, Default)]
pub(super) struct Across {
    normal: usize,
    sign: f64,
    tilt: Vec3,
}

impl Across {
    pub(super) fn normal(normal: usize) -> Self {
        Self { normal, sign: 1.0, tilt: Vec3::zeros() }
    }

    pub(super) fn tilt(&self) -> Vec3 {
        self.tilt
    }

    /// Holds a node's triangles, but for eight units of rounding in the mesh's reach.
    #[inline]
    pub(super) fn span(&self, tree: &Tree, node: u32) -> Span {
        let Flats { normals, spans, .. } = &tree.flats;
        let [low, high] = spans[node as usize * normals.len() + self.normal];
        let [low, high] = if self.sign > 0.0 { [low, high] } else { [-high, -low] };
        if self.tilt.norm_squared() <= 16.0 * f64::EPSILON * f64::EPSILON {
            return [low, high];
        }
        let [below, above] = self.tilted(tree, node);
        [low + below, high + above]
    }

    /// The span along the tilt. That is short, so the boxes in `f32` are precise enough.
    fn tilted(&self, tree: &Tree, node: u32) -> Span {
        let (node, length) = (&tree.nodes[node as usize], self.tilt.norm());
        let [x, y, z] = three!(k => (self.tilt[k] / length) as f32);
        // Without a branch, so that the compiler can vectorise it.
        let (mut lows, mut highs) = ([0.0; WIDTH], [0.0; WIDTH]);
        for lane in 0..WIDTH {
            let along = |[p, q, r]: &[Row; 3]| x * p[lane] + y * q[lane] + z * r[lane];
            let [p, q, r] = three!(i => along(&node.axes[i]).abs() * node.half[i][lane]);
            let radius = p + q + r + 32.0 * f32::EPSILON * node.reach[lane] + 1e-12;
            let radius = if node.links[lane] == UNUSED { f32::MIN } else { radius };
            (lows[lane], highs[lane]) =
                (along(&node.centre) - radius, along(&node.centre) + radius);
        }
        let low = lows.into_iter().fold(f32::MAX, |least, x| if x < least { x } else { least });
        let high = highs.into_iter().fold(f32::MIN, |most, x| if x > most { x } else { most });
        [low, high].map(|end| self.tilt.dot(&tree.centre) + f64::from(end) * length / tree.scale)
    }
}

/// Negative if they overlap.
#[inline]
pub(super) fn gap(first: Span, second: Span) -> f64 {
    (second[0] - first[1]).max(first[0] - second[1])
}
