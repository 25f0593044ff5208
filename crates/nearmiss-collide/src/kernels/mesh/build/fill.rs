//! Giving coordinates to a tree that has only its links and the indices of its triangles.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::{Mesh, dispatch};
use rayon::prelude::*;

use super::{Options, Point, fit, flats};
use crate::kernels::mesh::lanes::{in_use, load, three};
use crate::kernels::mesh::tree::{LEAF, Leaf, Node, Tree, UNUSED, WIDTH};
use crate::kernels::simd::vectorized;

pub(super) fn fill(options: Options, mut tree: Tree, mesh: &Mesh) -> Tree {
    let (mut leaves, mut reaches) = (std::mem::take(&mut tree.leaves), Vec::new());
    let level = options.simd.level();
    let filled = |leaf| {
        vectorized(
            level,
            #[cfg_attr(optimised, inline(always))]
            || fill_leaf(leaf, &tree, mesh),
        )
    };
    leaves.par_iter_mut().with_min_len(128).map(filled).collect_into_vec(&mut reaches);
    (tree.leaves, tree.leaf_reaches) = (leaves, reaches);

    let (mut points, mut starts) = (Vec::with_capacity(2 * mesh.triangle_count()), vec![0]);
    dispatch!(options.simd.level(), simd => for leaf in &tree.leaves {
        add_corners(simd, leaf, &mut points);
        starts.push(points.len());
    });
    let runs = leaves_below(&tree.nodes);
    tree.nodes.par_iter_mut().with_min_len(8).for_each(|node| {
        for (lane, link) in node.links.into_iter().take_while(|&it| it != UNUSED).enumerate() {
            let [first, end] = run_of(&runs, link);
            let reach = tree.leaf_reaches[first..end]
                .iter()
                .fold(0.0, |most, &x| if x > most { x } else { most });
            node.reach[lane] = reach;
            fit::oriented_box(options, &points[starts[first]..starts[end]], node, lane);
        }
    });
    for (node, index) in tree.nodes.iter().zip(0..).skip(1) {
        let leaves = (0..WIDTH).filter(|&lane| node.links[lane] & LEAF != 0);
        tree.coarsest = leaves.map(|lane| node.coarseness(lane)).fold(tree.coarsest, f32::max);
        if index == tree.root() || tree.has_many_below(index) {
            tree.finest = tree.finest.min(tree.fineness(index));
        }
    }
    tree.flats = flats::find(&tree, mesh, |link| {
        let [first, end] = run_of(&runs, link);
        first..end
    });
    tree
}

/// Gives how far it reaches from the tree's centre.
#[cfg_attr(optimised, inline(always))]
fn fill_leaf(leaf: &mut Leaf, tree: &Tree, mesh: &Mesh) -> f32 {
    // A lane that is not in use gets a point at the centre.
    let mut corners = [three!(k => [tree.centre[k]; WIDTH]); 3];
    for (lane, id) in leaf.ids.into_iter().take_while(|&id| id != UNUSED).enumerate() {
        for (rows, corner) in corners.iter_mut().zip(mesh.triangle(id)) {
            [rows[0][lane], rows[1][lane], rows[2][lane]] = corner.into();
        }
    }
    let [a, b, c] = &corners;
    for lane in 0..WIDTH {
        let u = three!(k => b[k][lane] - a[k][lane]);
        let v = three!(k => c[k][lane] - a[k][lane]);
        let normal = three!(k => u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
        let squared = |[x, y, z]: [f64; 3]| x * x + y * y + z * z;
        // At this aspect ratio the cross product still has ten good digits, more than f32 keeps.
        let (length, least) = (squared(normal).sqrt(), 1e-6 * (squared(u) + squared(v)) + 1e-140);
        let shrink = if length > least { length.recip() } else { 0.0 };
        for (row, along) in leaf.normal.iter_mut().zip(normal) {
            row[lane] = (along * shrink) as f32;
        }
    }
    for (stored, rows) in leaf.corners.iter_mut().zip(&corners) {
        for k in 0..3 {
            for lane in 0..WIDTH {
                stored[k][lane] = ((rows[k][lane] - tree.centre[k]) * tree.scale) as f32;
            }
        }
    }
    let mut squares = [0.0; WIDTH];
    for [x, y, z] in &leaf.corners {
        for lane in 0..WIDTH {
            let square = x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane];
            squares[lane] = if square > squares[lane] { square } else { squares[lane] };
        }
    }
    squares.into_iter().fold(0.0, f32::max).sqrt()
}

/// Appends each of a leaf's corners once. On a connected surface that is under half of them.
#[cfg_attr(optimised, inline(always))]
fn add_corners<S: Simd>(simd: S, leaf: &Leaf, points: &mut Vec<Point>) {
    let corners = three!(i => load(simd, &leaf.corners[i]));
    let mut left = in_use(simd, &leaf.ids).to_bitmask() * 0x01_01_01;
    while left != 0 {
        let next = left.trailing_zeros() as usize;
        let point = three!(k => leaf.corners[next / WIDTH][k][next % WIDTH]);
        let [x, y, z] = three!(k => f32x8::splat(simd, point[k]));
        for (i, corner) in corners.iter().enumerate() {
            let same = corner[0].simd_eq(x) & corner[1].simd_eq(y) & corner[2].simd_eq(z);
            left &= !(same.to_bitmask() << (WIDTH * i));
        }
        points.push(point);
    }
}

/// Leaves are stored depth first, so those below a node are a run. This is where each run starts
/// and ends.
fn leaves_below(nodes: &[Node]) -> Vec<[usize; 2]> {
    let mut runs = vec![[0; 2]; nodes.len()];
    for (index, Node { links, .. }) in nodes.iter().enumerate().rev() {
        let last = links.iter().rposition(|&link| link != UNUSED).unwrap_or(0);
        runs[index] = [run_of(&runs, links[0])[0], run_of(&runs, links[last])[1]];
    }
    runs
}

fn run_of(runs: &[[usize; 2]], link: u32) -> [usize; 2] {
    let index = (link & !LEAF) as usize;
    if link & LEAF == 0 { runs[index] } else { [index, index + 1] }
}
