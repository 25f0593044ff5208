//! Following a deformation: every triangle stays in its leaf, and every box is fitted again.

use fearless_simd::Level;
use nearmiss_geometry::Mesh;
use rayon::prelude::*;

use super::{Item, fill_lane, fit, item, items_reach, leaf, located};
use crate::kernels::mesh::lanes::three;
use crate::kernels::mesh::tree::{LEAF, Node, Tree, UNUSED, WIDTH};

/// Each box's search for its axes starts from its old ones.
pub(in crate::kernels::mesh) fn refit(level: Level, old: Tree, mesh: &Mesh) -> Tree {
    let mut tree = Tree {
        nodes: old.nodes,
        leaves: old.leaves,
        leaf_reaches: old.leaf_reaches,
        ..located(mesh)
    };
    let (mut items, mut starts) = (Vec::with_capacity(mesh.triangle_count()), vec![0]);
    for leaf in &tree.leaves {
        let ids = leaf.ids.iter().take_while(|&&id| id != UNUSED);
        items.extend(ids.map(|&id| Item { corners: [[0.0; 3]; 3], id, key: 0.0 }));
        starts.push(items.len());
    }
    items.par_iter_mut().with_min_len(1024).for_each(|own| *own = item(&tree, mesh, own.id));
    let below = |[low, high]: [usize; 2]| &items[starts[low]..starts[high + 1]];
    tree.leaves.par_iter_mut().zip(&mut tree.leaf_reaches).enumerate().for_each(
        |(index, (stored, reach))| {
            let items = below([index; 2]);
            (*stored, *reach) = (leaf(items, mesh), items_reach(items));
        },
    );

    let ends_of = |node: &Node| {
        node.links.map(|link| (link != UNUSED).then(|| end_leaves(&tree.nodes, link)))
    };
    let ends: Vec<[Option<[usize; 2]>; WIDTH]> = tree.nodes.iter().map(ends_of).collect();
    tree.nodes.par_iter_mut().zip(&ends).for_each(|(node, ends)| {
        for (lane, &ends) in ends.iter().flatten().enumerate() {
            let axes = three!(i => three!(k => node.axes[i][k][lane]));
            fill_lane(node, lane, below(ends), &fit::turned(level, below(ends), &axes, 0..2));
        }
    });
    tree
}

/// The first and the last leaf below a link. Leaves are stored depth first, so all between are
/// below it too.
fn end_leaves(nodes: &[Node], link: u32) -> [usize; 2] {
    [false, true].map(|last| {
        let mut link = link;
        while link & LEAF == 0 {
            let links = &nodes[link as usize].links;
            link = links[if last {
                links.iter().rposition(|&link| link != UNUSED).unwrap_or(0)
            } else {
                0
            }];
        }
        (link & !LEAF) as usize
    })
}
