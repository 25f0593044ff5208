//! Building the trees: split in two until the leaves fit, gather the splits into wide nodes, and fit their boxes.

mod collapse;
mod fit;
mod jacobi;
mod split;

use fearless_simd::Level;
use nearmiss_geometry::{Mesh, Vec3, rounding_slack};
use rayon::prelude::*;

use super::forest::{Footing, Forest, LEAF, Leaf, Node, UNUSED, WIDTH};
use collapse::Branch;

/// Three axes, each a row.
type Frame = [[f32; 3]; 3];

/// A triangle in the trees' coordinates.
#[derive(Clone, Copy)]
struct Item {
    corners: [[f32; 3]; 3],
    id: u32,
    /// What the current split orders by.
    key: f32,
}

pub(super) fn forest(level: Level, meshes: [&Mesh; 2]) -> Forest {
    let reach = meshes[0].reach() + meshes[1].reach();
    let centres = meshes.map(median_corner);
    let radii = [0, 1].map(|side| {
        let corners = meshes[side].triangles().flatten();
        corners.map(|corner| (corner - centres[side]).norm_squared()).fold(0.0, f64::max).sqrt()
    });
    let size = radii[0].max(radii[1]).max(rounding_slack(reach));
    // Clearing the fraction's bits leaves the power of two below.
    let scale = if size > 0.0 { 0.5 / f64::from_bits(size.to_bits() & f64::INFINITY.to_bits()) } else { 1.0 };
    let footings = [0, 1].map(|side| Footing { centre: centres[side], radius: radii[side] * scale });

    let grow = |side: usize| {
        let round = |corner: Vec3| ((corner - centres[side]) * scale).cast::<f32>().into();
        let item = |(triangle, id): ([Vec3; 3], u32)| Item { corners: triangle.map(round), id, key: 0.0 };
        let mut items: Vec<Item> = meshes[side].triangles().zip(0..).map(item).collect();
        (Branch::root(level, &mut items), items)
    };
    let trees: [(Branch, Vec<Item>); 2] = rayon::join(|| grow(0), || grow(1)).into();

    let mut layout = Layout { nodes: vec![Vec::new()], leaves: Vec::new() };
    let mut first_node_of_b = 0;
    for (side, (root, items)) in trees.iter().enumerate() {
        first_node_of_b = layout.nodes.len() as u32;
        let link = layout.add_node(root, items, meshes[side]);
        layout.nodes[0].push(Child { branch: root, items, link });
    }
    Forest {
        nodes: layout.nodes.par_iter().map(|children| node(level, children)).collect(),
        leaves: layout.leaves.par_iter().map(|&(items, mesh)| leaf(items, mesh)).collect(),
        leaf_reaches: layout.leaves.iter().map(|(items, _)| items_reach(items)).collect(),
        first_node_of_b,
        meshes: meshes.map(Mesh::clone),
        footings,
        scale,
        reach,
    }
}

/// `f32` is finest around the origin, so that belongs among most of the triangles, however far a few large ones reach.
fn median_corner(mesh: &Mesh) -> Vec3 {
    let count = mesh.triangle_count();
    let sample = (0..count).step_by(count.div_ceil(1024)).flat_map(|index| mesh.triangle(index as u32));
    let mut corners: Vec<Vec3> = sample.collect();
    let middle = corners.len() / 2;
    Vec3::from_fn(|k, _| corners.select_nth_unstable_by(middle, |p, q| p[k].total_cmp(&q[k])).1[k])
}

fn items_reach(items: &[Item]) -> f32 {
    let corners = items.iter().flat_map(|item| &item.corners);
    corners.map(|corner| dot(corner, corner)).fold(0.0, f32::max).sqrt()
}

struct Child<'a> {
    branch: &'a Branch,
    items: &'a [Item],
    link: u32,
}

/// What each node and leaf will hold, in depth-first order.
struct Layout<'a> {
    nodes: Vec<Vec<Child<'a>>>,
    leaves: Vec<(&'a [Item], &'a Mesh)>,
}

impl<'a> Layout<'a> {
    fn add_node(&mut self, branch: &'a Branch, items: &'a [Item], mesh: &'a Mesh) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Vec::new());
        let mut rest = items;
        for branch in branch.wide_children() {
            let items;
            (items, rest) = rest.split_at(branch.count);
            let link = if branch.is_leaf() {
                self.leaves.push((items, mesh));
                (self.leaves.len() - 1) as u32 | LEAF
            } else {
                self.add_node(branch, items, mesh)
            };
            self.nodes[index].push(Child { branch, items, link });
        }
        index as u32
    }
}

fn node(level: Level, children: &[Child]) -> Node {
    let mut node = Node::EMPTY;
    for (lane, child) in children.iter().enumerate() {
        let fitted = fit::oriented_box(level, child.items, &child.branch.frame);
        (node.links[lane], node.reach[lane]) = (child.link, items_reach(child.items));
        for i in 0..3 {
            node.centre[i][lane] = fitted.centre[i] as f32;
            node.half[i][lane] = fitted.half[i] as f32;
            (0..3).for_each(|k| node.axes[i][k][lane] = fitted.axes[i][k] as f32);
        }
    }
    node
}

fn leaf(items: &[Item], mesh: &Mesh) -> Leaf {
    let mut leaf = Leaf { corners: [[[0.0; WIDTH]; 3]; 3], normal: [[0.0; WIDTH]; 3], ids: [UNUSED; WIDTH] };
    for (lane, item) in items.iter().enumerate() {
        let [a, b, c] = mesh.triangle(item.id);
        let (normal, longest) = ((b - a).cross(&(c - a)), (b - a).norm_squared().max((c - a).norm_squared()));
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
    /// The trees' units in one of the sample's.
    unit: f32,
}

impl<const N: usize> Sample<N> {
    fn of(items: &[Item], frame: &Frame) -> Self {
        let mut sample = Self { triangles: [[[0.0; 3]; 3]; N], count: items.len().min(N), unit: 1e-20 };
        let (origin, count) = (items[items.len() / 2].corners[0], sample.count);
        for (index, triangle) in sample.triangles[..count].iter_mut().enumerate() {
            let item = &items[if count < N { index } else { (2 * index + 1) * items.len() / (2 * N) }];
            for (local, corner) in triangle.iter_mut().zip(&item.corners) {
                let offset = [corner[0] - origin[0], corner[1] - origin[1], corner[2] - origin[2]];
                *local = [dot(&frame[0], &offset), dot(&frame[1], &offset), dot(&frame[2], &offset)];
            }
        }
        let coordinates = sample.triangles[..count].as_flattened_mut().as_flattened_mut();
        sample.unit = coordinates.iter().fold(sample.unit, |most, x| if x.abs() > most { x.abs() } else { most });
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

#[inline(always)]
fn dot(a: &[f32; 3], b: &[f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Axes that are given within `outer`, in the coordinates that `outer` is given in.
fn compose(inner: &Frame, outer: &Frame) -> Frame {
    inner.map(|axis| [0, 1, 2].map(|k| axis[0] * outer[0][k] + axis[1] * outer[1][k] + axis[2] * outer[2][k]))
}
