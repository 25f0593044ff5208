//! Average-distribution trees (Klein and Zachmann 2003): boxes that know how full they are, but not
//! of what.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};
use rayon::prelude::*;

use super::cells::Grid;
use crate::randomized::halves::{Halves, level};

pub(super) struct Node {
    pub(super) centre: Vec3,
    pub(super) half: Vec3,
    /// How many of the box's cells are possible collision cells.
    pub(super) count: f64,
}

impl Node {
    /// The possible collision cells that are expected within another box, which is aligned with
    /// this one and centred at `centre`. `cell` is the share of a side that one cell takes.
    #[inline]
    pub(super) fn cells_within(&self, centre: &Vec3, half: &Vec3, cell: f64) -> usize {
        let apart = (centre - self.centre).abs();
        if (apart.x > self.half.x + half.x)
            | (apart.y > self.half.y + half.y)
            | (apart.z > self.half.z + half.z)
        {
            return 0;
        }
        // The ratio of volumes is taken axis by axis, so that a flat box has one too. However thin
        // the other box is, it passes through a layer of cells.
        let share = |axis: usize| {
            let (own, other) = (self.half[axis], half[axis].max(self.half[axis] * cell));
            if own > 0.0 {
                ((own + other - apart[axis]) / 2.0).min(own).min(other) / own
            } else {
                1.0
            }
        };
        (self.count * share(0) * share(1) * share(2) + 0.5) as u32 as usize
    }
}

/// Nodes numbered as in [`Halves`].
pub(super) struct Tree {
    pub(super) nodes: Box<[Node]>,
}

impl Tree {
    pub(super) fn new(mesh: &Mesh, grid: Grid, leaf_size: usize) -> Self {
        let halves = Halves::new(mesh, u32::MAX, leaf_size);
        let node = |areas: &mut Vec<f64>, node: usize| {
            let triangles =
                || halves.triangles(node).iter().map(|&triangle| mesh.triangle(triangle));
            let bounds = triangles()
                .fold(Aabb::EMPTY, |bounds, triangle| bounds.union(&Aabb::of(&triangle)));
            let count = grid.count(&bounds, triangles(), areas) as f64;
            Node { centre: bounds.centre(), half: bounds.size() / 2.0, count }
        };
        let nodes: Vec<Node> =
            (0..halves.nodes()).into_par_iter().map_init(Vec::new, node).collect();
        Self { nodes: nodes.into() }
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
