//! Finding a mesh's flat faces, and measuring every node across them.

use std::ops::Range;

use nearmiss_geometry::{Mesh, Triangle, Vec3};

use crate::kernels::mesh::flats::{Flats, MOST};
use crate::kernels::mesh::tree::{LEAF, Tree, UNUSED, WIDTH};

/// A face matters if it has a hundredth of the mesh's triangles or of its box's area, or else this
/// many triangles.
const MANY: usize = 1000;

/// Some triangles in one plane.
struct Patch {
    /// Positions in the tree.
    run: Range<usize>,
    rough_normal: Vec3,
    is_wide: bool,
}

/// `leaves_of` gives the leaves below a link.
pub(super) fn find(tree: &Tree, mesh: &Mesh, leaves_of: impl Fn(u32) -> Range<usize>) -> Flats {
    let mut patches = patches(tree, leaves_of);
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.run.len()));
    // The largest patch of each direction, with the triangles of them all.
    let mut faces: Vec<(Patch, usize)> = Vec::new();
    for patch in patches.into_iter().take(32 * MOST) {
        let size = patch.run.len();
        let is_alike = |other: &Patch| other.rough_normal.cross(&patch.rough_normal).norm() < 1e-3;
        match faces.iter_mut().find(|face| is_alike(&face.0)) {
            Some(face) => face.1 += size,
            None => faces.push((patch, size)),
        }
    }
    faces.retain(|(patch, size)| patch.is_wide || *size >= MANY.min(mesh.triangle_count() / 100));
    faces.truncate(MOST);
    let triangles = |run: Range<usize>| {
        run.map(|at| tree.triangle(at as u32))
            .filter(|&id| id != UNUSED)
            .map(|id| mesh.triangle(id))
    };
    // STL files, among others, hold `f32`.
    let noise = f64::from(f32::EPSILON) * mesh.reach();
    let normals: Vec<Vec3> = faces
        .iter()
        .filter_map(|(patch, _)| normal_of(triangles(patch.run.clone()), noise))
        .collect();

    let count = normals.len();
    let mut spans = vec![[f64::MAX, f64::MIN]; tree.nodes.len() * count];
    for (index, node) in tree.nodes.iter().enumerate().rev().filter(|_| count > 0) {
        let (own, later) = spans[index * count..].split_at_mut(count);
        let mut widen = |k: usize, [low, high]: [f64; 2]| {
            let [least, most] = own[k];
            own[k] = [if low < least { low } else { least }, if high > most { high } else { most }];
        };
        for link in node.links.into_iter().take_while(|&link| link != UNUSED) {
            if link & LEAF == 0 {
                (0..count).for_each(|k| widen(k, later[(link as usize - index - 1) * count + k]));
                continue;
            }
            let first = (link & !LEAF) as usize * WIDTH;
            for corner in triangles(first..first + WIDTH).flatten() {
                normals.iter().enumerate().for_each(|(k, way)| widen(k, [way.dot(&corner); 2]));
            }
        }
    }
    Flats { normals, spans, is_fine: faces.iter().any(|(patch, _)| patch.run.len() > WIDTH) }
}

/// The highest nodes that are flat, and the triangles of wide leaves.
fn patches(tree: &Tree, leaves_of: impl Fn(u32) -> Range<usize>) -> Vec<Patch> {
    let area = |slot: u32| {
        let (node, lane) = tree.slot(slot);
        f64::from(node.half[0][lane]) * f64::from(node.half[1][lane])
    };
    let (mut patches, mut slots, wide) = (Vec::new(), vec![0], area(0) / 100.0);
    while let Some(slot) = slots.pop() {
        let (node, lane) = tree.slot(slot);
        let (link, is_wide) = (node.links[lane], area(slot) > wide);
        let leaves = leaves_of(link);
        let run = leaves.start * WIDTH..leaves.end * WIDTH;
        let flat = 1e-4 * node.half[1][lane] + 8.0 * f32::EPSILON * node.reach[lane];
        if link & LEAF != 0 {
            let leaf = tree.leaf(link);
            let single = |at: usize| {
                let rough_normal = Vec3::from(leaf.normal.map(|row| f64::from(row[at % WIDTH])));
                let [a, b, c] = leaf.corners.map(|it| it.map(|row| f64::from(row[at % WIDTH])));
                let [a, b, c] = [a, b, c].map(Vec3::from);
                let is_wide = (b - a).cross(&(c - a)).dot(&rough_normal) > 4.0 * wide;
                is_wide.then_some(Patch { run: at..at + 1, rough_normal, is_wide })
            };
            patches.extend(run.filter(|_| is_wide).filter_map(single));
        } else if node.half[2][lane] <= flat {
            let rough_normal = Vec3::from(node.axes[2].map(|row| f64::from(row[lane])));
            patches.push(Patch { run, rough_normal, is_wide });
        } else {
            let used = tree.nodes[link as usize].links.iter().take_while(|&&it| it != UNUSED);
            slots.extend((link * WIDTH as u32..).take(used.count()));
        }
    }
    patches
}

/// That of the largest triangle, refined by the farthest corners in its plane. One small triangle
/// has few good digits, and a thin slab has two planes. `noise` is how far a corner may be off.
fn normal_of(triangles: impl Iterator<Item = Triangle> + Clone, noise: f64) -> Option<Vec3> {
    let crossed = triangles.clone().map(|[a, b, c]| ([a, b, c], (b - a).cross(&(c - a))));
    let ([first, b, c], rough) =
        crossed.max_by(|p, q| p.1.norm_squared().total_cmp(&q.1.norm_squared()))?;
    let slope = noise * (b - first).norm().max((c - first).norm()) / rough.norm();
    let rough = rough.try_normalize(0.0)?;
    let longest = |of: &dyn Fn(Vec3) -> Vec3| {
        let offsets = triangles.clone().flatten().map(|corner| corner - first);
        let level = offsets.filter(|it| it.dot(&rough).abs() <= noise + slope * it.abs().sum());
        level
            .map(of)
            .max_by(|p, q| p.norm_squared().total_cmp(&q.norm_squared()))?
            .try_normalize(0.0)
    };
    let along = longest(&|offset| offset)?;
    longest(&|offset| along.cross(&offset))
}
