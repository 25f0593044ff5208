//! Average-distribution trees (Klein and Zachmann 2003): boxes that know how full they are, but not
//! of what.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};
use rayon::prelude::*;

use super::cells::Grid;
use crate::randomized::halves::{Halves, level};

/// A box, measured from its tree's centre and in its unit.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Node {
    pub(super) centre: [f32; 3],
    pub(super) half: [f32; 3],
    /// How many of the box's cells are possible collision cells.
    pub(super) count: f32,
    /// The sum of the half sides.
    pub(super) length: f32,
}

/// Nodes numbered as in [`Halves`].
#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Box<[Node]>,
    pub(super) centre: Vec3,
    pub(super) unit: f64,
}

impl Tree {
    pub(super) fn new(mesh: &Mesh, grid: Grid, leaf_size: usize) -> Self {
        let halves = Halves::new(mesh, u32::MAX, leaf_size);
        let (centre, unit) = (mesh.bounds().centre(), mesh.diagonal().max(1e-100));
        let node = |areas: &mut Vec<f64>, node: usize| {
            let triangles =
                || halves.triangles(node).iter().map(|&triangle| mesh.triangle(triangle));
            let bounds = triangles()
                .fold(Aabb::EMPTY, |bounds, triangle| bounds.union(&Aabb::of(&triangle)));
            let half = bounds.size() / (2.0 * unit);
            Node {
                centre: ((bounds.centre() - centre) / unit).cast().into(),
                half: half.cast().into(),
                count: grid.count(&bounds, triangles(), areas) as f32,
                length: half.sum() as f32,
            }
        };
        let nodes: Vec<Node> =
            (0..halves.nodes()).into_par_iter().map_init(Vec::new, node).collect();
        Self { nodes: nodes.into(), centre, unit }
    }

    pub(super) fn depth(&self) -> u32 {
        level(self.nodes.len() - 1)
    }

    #[inline]
    pub(super) fn is_leaf(&self, node: usize) -> bool {
        node >= self.nodes.len() / 2
    }

    pub(super) fn greatest_count(&self) -> usize {
        self.nodes.iter().map(|node| node.count as usize).max().unwrap_or(0)
    }
}
