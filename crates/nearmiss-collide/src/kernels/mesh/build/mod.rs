//! Building a tree: split in two until the leaves fit, gather the splits into wide nodes, and fit
//! their boxes.

mod collapse;
mod fit;
mod jacobi;
mod refit;
mod split;

use nearmiss_geometry::{Mesh, Vec3, rounding_slack};
use rayon::prelude::*;

use super::Options;
use super::lanes::three;
use super::tree::{LEAF, LEAST_RADIUS, Leaf, Node, Tree, UNIT_STEP, UNUSED, WIDTH};
use collapse::Branch;
pub(super) use refit::refit;

/// Three axes, each a row.
type Frame = [[f32; 3]; 3];

/// A triangle in the tree's coordinates.
#[derive(Clone, Copy)]
struct Item {
    corners: [[f32; 3]; 3],
    id: u32,
    /// What the current split orders by.
    key: f32,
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
    let (nodes, leaves, leaf_reaches, coarser) = Default::default();
    Tree {
        nodes,
        leaves,
        leaf_reaches,
        centre,
        radius: radius * scale,
        scale,
        reach: mesh.reach(),
        coarser,
    }
}

#[inline]
fn item(tree: &Tree, mesh: &Mesh, id: u32) -> Item {
    let round = |corner: &Vec3| three!(k => ((corner[k] - tree.centre[k]) * tree.scale) as f32);
    let corners = mesh.triangle(id);
    Item { corners: three!(i => round(&corners[i])), id, key: 0.0 }
}

pub(super) fn tree(options: Options, mesh: &Mesh) -> Tree {
    let empty = located(mesh);
    let mut items: Vec<Item> =
        (0..mesh.triangle_count() as u32).map(|id| item(&empty, mesh, id)).collect();
    let root = Branch::root(options, &mut items);
    let mut layout = Layout { nodes: vec![Vec::new()], leaves: Vec::new() };
    let link = layout.add_node(&root, &items);
    layout.nodes[0].push(Child { branch: &root, items: &items, link });
    Tree {
        nodes: layout.nodes.par_iter().map(|children| node(options, children)).collect(),
        leaves: layout.leaves.par_iter().map(|items| leaf(items, mesh)).collect(),
        leaf_reaches: layout.leaves.iter().map(|items| items_reach(items)).collect(),
        ..empty
    }
}

/// `f32` is finest around the origin, so that belongs among most of the triangles, however far a
/// few large ones reach.
fn median_corner(mesh: &Mesh) -> Vec3 {
    let count = mesh.triangle_count();
    let sample =
        (0..count).step_by(count.div_ceil(1024)).flat_map(|index| mesh.triangle(index as u32));
    let mut corners: Vec<Vec3> = sample.collect();
    let middle = corners.len() / 2;
    Vec3::from_fn(|k, _| corners.select_nth_unstable_by(middle, |p, q| p[k].total_cmp(&q[k])).1[k])
}

fn items_reach(items: &[Item]) -> f32 {
    let corners = items.iter().flat_map(|item| &item.corners);
    corners
        .map(|corner| dot(corner, corner))
        .fold(0.0, |most, x| if x > most { x } else { most })
        .sqrt()
}

struct Child<'a> {
    branch: &'a Branch,
    items: &'a [Item],
    link: u32,
}

/// What each node and leaf will hold, in depth-first order.
struct Layout<'a> {
    nodes: Vec<Vec<Child<'a>>>,
    leaves: Vec<&'a [Item]>,
}

impl<'a> Layout<'a> {
    fn add_node(&mut self, branch: &'a Branch, items: &'a [Item]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Vec::new());
        let mut rest = items;
        for branch in branch.wide_children() {
            let items;
            (items, rest) = rest.split_at(branch.count);
            let link = if branch.is_leaf() {
                self.leaves.push(items);
                (self.leaves.len() - 1) as u32 | LEAF
            } else {
                self.add_node(branch, items)
            };
            self.nodes[index].push(Child { branch, items, link });
        }
        index as u32
    }
}

fn node(options: Options, children: &[Child]) -> Node {
    let mut node = Node::EMPTY;
    // A split at the median has found no axes.
    let frames = (options.orders() == 0).then(|| {
        split::principal_frames(options.simd.level(), children.iter().map(|child| child.items))
    });
    for (lane, child) in children.iter().enumerate() {
        node.links[lane] = child.link;
        let guess = frames.as_ref().map_or(&child.branch.frame, |frames| &frames[lane]);
        fill_lane(
            &mut node,
            lane,
            child.items,
            &fit::turned(options.simd.level(), child.items, guess, options.rounds()),
        );
    }
    node
}

fn fill_lane(node: &mut Node, lane: usize, items: &[Item], frame: &Frame) {
    let fitted = fit::oriented_box(items, frame);
    node.reach[lane] = items_reach(items);
    for i in 0..3 {
        node.centre[i][lane] = fitted.centre[i] as f32;
        node.half[i][lane] = fitted.half[i] as f32;
        (0..3).for_each(|k| node.axes[i][k][lane] = fitted.axes[i][k] as f32);
    }
}

fn leaf(items: &[Item], mesh: &Mesh) -> Leaf {
    let mut leaf =
        Leaf { corners: [[[0.0; WIDTH]; 3]; 3], normal: [[0.0; WIDTH]; 3], ids: [UNUSED; WIDTH] };
    for (lane, item) in items.iter().enumerate() {
        let [a, b, c] = mesh.triangle(item.id);
        let (normal, longest) =
            ((b - a).cross(&(c - a)), (b - a).norm_squared().max((c - a).norm_squared()));
        // At this aspect ratio the cross product still has ten good digits, more than f32 keeps.
        let normal = normal.try_normalize((1e-6 * longest).max(1e-140)).unwrap_or_default();
        leaf.ids[lane] = item.id;
        for k in 0..3 {
            leaf.normal[k][lane] = normal[k] as f32;
            (0..3).for_each(|corner| leaf.corners[corner][k][lane] = item.corners[corner][k]);
        }
    }
    leaf
}

/// Up to `N` triangles, spread evenly over a node, in the node's frame and about 1 across.
struct Sample<const N: usize> {
    triangles: [[[f32; 3]; 3]; N],
    count: usize,
    /// The tree's units in one of the sample's.
    unit: f32,
}

impl<const N: usize> Sample<N> {
    fn of(items: &[Item], frame: &Frame) -> Self {
        let mut sample =
            Self { triangles: [[[0.0; 3]; 3]; N], count: items.len().min(N), unit: 1e-20 };
        let (origin, count) = (items[items.len() / 2].corners[0], sample.count);
        for (index, triangle) in sample.triangles[..count].iter_mut().enumerate() {
            let item =
                &items[if count < N { index } else { (2 * index + 1) * items.len() / (2 * N) }];
            for (local, corner) in triangle.iter_mut().zip(&item.corners) {
                let offset = [corner[0] - origin[0], corner[1] - origin[1], corner[2] - origin[2]];
                *local =
                    [dot(&frame[0], &offset), dot(&frame[1], &offset), dot(&frame[2], &offset)];
            }
        }
        let coordinates = sample.triangles[..count].as_flattened_mut().as_flattened_mut();
        sample.unit = coordinates
            .iter()
            .fold(sample.unit, |most, x| if x.abs() > most { x.abs() } else { most });
        let shrink = sample.unit.recip();
        coordinates.iter_mut().for_each(|x| *x *= shrink);
        sample
    }

    fn corners_mut(&mut self) -> &mut [[f32; 3]] {
        self.triangles[..self.count].as_flattened_mut()
    }

    fn triangles(&self) -> &[[[f32; 3]; 3]] {
        &self.triangles[..self.count]
    }
}

#[cfg_attr(optimised, inline(always))]
fn dot(a: &[f32; 3], b: &[f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Axes that are given within `outer`, in the coordinates that `outer` is given in.
fn compose(inner: &Frame, outer: &Frame) -> Frame {
    inner.map(|axis| {
        [0, 1, 2].map(|k| axis[0] * outer[0][k] + axis[1] * outer[1][k] + axis[2] * outer[2][k])
    })
}
