//! Building a tree: split in two until the leaves fit, gather the splits into wide nodes, and fit
//! their boxes.

mod collapse;
mod fill;
mod fit;
mod flats;
mod moments;
mod sample;
mod split;

use nearmiss_geometry::{Mesh, Vec3, rounding_slack};
use rayon::prelude::*;

use super::Options;
use super::lanes::three;
use super::tree::{LEAF, LEAST_RADIUS, Leaf, Node, Tree, UNIT_STEP};
use collapse::Branch;
use fill::fill;
use split::{Item, Splitter};

/// A point in the tree's coordinates.
type Point = [f32; 3];

pub(super) fn tree(options: Options, mesh: &Mesh) -> Tree {
    let mut tree = located(mesh);
    let corners: Vec<[Point; 3]> =
        mesh.triangles().map(|it| three!(i => rounded(&tree, &it[i]))).collect();
    let mut items: Vec<Item> = corners.iter().zip(0..).map(|(it, id)| Item::new(it, id)).collect();
    let splitter = Splitter::new(options, &corners, &items, tree.radius as f32);
    let root = Branch::over(&splitter, &mut items);
    tree.nodes.push(Node::EMPTY);
    tree.leaves.reserve_exact(root.leaves);
    tree.nodes[0].links[0] = add_node(&mut tree, &root, &items);
    tree.nodes.shrink_to_fit();
    drop((root, items, corners));
    fill(options, tree, mesh)
}

/// Follows a deformation: every triangle stays in its leaf, and every box is fitted again.
pub(super) fn refit(options: Options, old: Tree, mesh: &Mesh) -> Tree {
    fill(options, Tree { nodes: old.nodes, leaves: old.leaves, ..located(mesh) }, mesh)
}

/// A tree without nodes, which says how a mesh maps to its coordinates.
fn located(mesh: &Mesh) -> Tree {
    let (centre, vertices) = (median_corner(mesh), mesh.vertices());
    let squared = |&vertex: &u32| (vertices[vertex as usize] - centre).norm_squared();
    let farthest =
        |run: &[u32]| run.iter().map(squared).fold(0.0, |most, x| if x > most { x } else { most });
    let radius = mesh
        .indices()
        .as_flattened()
        .par_chunks(16_384)
        .map(farthest)
        .reduce(|| 0.0, f64::max)
        .sqrt();
    // A mesh that is the origin alone gets a finer unit than any other, and so takes that of its
    // partner.
    let size = radius.max(rounding_slack(mesh.reach())).max(1e-80);
    let scale = UNIT_STEP.powi(-(size / LEAST_RADIUS).log(UNIT_STEP).floor() as i32);
    let (nodes, leaves, leaf_reaches, flats, coarser) = Default::default();
    Tree {
        nodes,
        leaves,
        leaf_reaches,
        centre,
        radius: radius * scale,
        scale,
        reach: mesh.reach(),
        coarsest: 0.0,
        finest: f32::MAX,
        flats,
        coarser,
    }
}

/// `f32` is finest around the origin, so that belongs among most of the triangles, however far a
/// few large ones reach.
fn median_corner(mesh: &Mesh) -> Vec3 {
    let count = mesh.triangle_count();
    let sample =
        (0..count).step_by(count.div_ceil(128)).flat_map(|index| mesh.triangle(index as u32));
    let mut corners: Vec<Vec3> = sample.collect();
    let middle = corners.len() / 2;
    Vec3::from_fn(|k, _| corners.select_nth_unstable_by(middle, |p, q| p[k].total_cmp(&q[k])).1[k])
}

#[cfg_attr(optimised, inline(always))]
fn rounded(tree: &Tree, vertex: &Vec3) -> Point {
    three!(k => ((vertex[k] - tree.centre[k]) * tree.scale) as f32)
}

/// Appends the links of a branch's nodes and the triangles of its leaves, depth first.
fn add_node(tree: &mut Tree, branch: &Branch, mut items: &[Item]) -> u32 {
    let index = tree.nodes.len();
    tree.nodes.push(Node::EMPTY);
    for (lane, child) in branch.wide_children().into_iter().enumerate() {
        let own;
        (own, items) = items.split_at(child.count);
        tree.nodes[index].links[lane] = if child.is_leaf() {
            let mut leaf = Leaf::EMPTY;
            leaf.ids.iter_mut().zip(own).for_each(|(id, item)| *id = item.id);
            tree.leaves.push(leaf);
            (tree.leaves.len() - 1) as u32 | LEAF
        } else {
            add_node(tree, child, own)
        };
    }
    index as u32
}
