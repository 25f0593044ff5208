//! Tumbling a k-DOP (Klosowski et al. 1998): the volume of a turned node is the k-DOP around the
//! turned vertices of its own. The root's is the k-DOP of the turned convex hull, whose extreme
//! vertices are found by hill climbing.

use super::Kdop;
use super::separating_axis::larger;
use crate::convex::{Convex, Polytope};
use crate::{Pose, Vec3};

/// Vertices are found on a lattice whose step is about this share of the node's coordinates.
const STEP: f64 = 1.0 / (1_u64 << 46) as f64;

/// Vertices are merged within so many steps. Rounding the offsets outwards parts those that should
/// coincide by a few.
const MERGED_STEPS: i64 = 32;

/// Three of the directions have a determinant of at most 4. So where every offset is a multiple of
/// this, every vertex has whole coordinates.
const MULTIPLE: i64 = 12;

/// What tumbling needs of one tree.
pub struct Tumbler<const SLABS: usize> {
    vertices: Vec<Vec3>,
    /// Where each node's vertices begin, and at last their number.
    starts: Vec<usize>,
    /// The mesh's convex hull if that has a volume, and its extreme vertex along each direction.
    hull: Option<(Polytope, Vec<usize>)>,
    /// Covers the merging of vertices.
    margin: f64,
}

/// A tree's directions as they are seen from a posed mesh.
pub struct Turn<const SLABS: usize> {
    directions: [Vec3; SLABS],
    /// The translation's share, and the slack, along d and along −d.
    shifts: [[f64; 2]; SLABS],
    slack: f64,
}

impl<const SLABS: usize> Tumbler<SLABS> {
    /// For the nodes of a tree, the root first, over a mesh with these points.
    pub fn new<'a>(nodes: impl Iterator<Item = &'a Kdop<SLABS>>, points: Vec<Vec3>) -> Self {
        let (mut vertices, mut starts, mut margin) = (Vec::new(), vec![0], 0.0_f64);
        for node in nodes {
            let reach = node.offsets.as_flattened().iter().fold(0.0, |it, x| x.abs().max(it));
            let step = power_of_two_below(reach) * STEP;
            let scale = |point: [i64; 3]| Vec3::from(point.map(|x| x as f64)) / MULTIPLE as f64;
            vertices.extend(lattice_vertices(node, step).into_iter().map(|it| scale(it) * step));
            starts.push(vertices.len());
            // A merged vertex is at most 3 times as far along a direction as along any axis.
            margin = margin.max(3.0 * MERGED_STEPS as f64 * step);
        }
        vertices.shrink_to_fit();
        starts.shrink_to_fit();
        let hull = Convex::hull(points).ok().and_then(|hull| hull.polytope().ok().cloned());
        let hull = hull.filter(Polytope::has_volume).map(|hull| {
            let both = (0..SLABS).map(Kdop::<SLABS>::direction).flat_map(|it| [it, -it]);
            let extremes = both.map(|it| highest(&hull, 0..hull.vertices().len(), &it)).collect();
            (hull, extremes)
        });
        Self { vertices, starts, hull, margin }
    }

    /// Prepares for one pose.
    #[inline]
    pub fn turn(&self, pose: &Pose, slack: f64) -> Turn<SLABS> {
        let own: [Vec3; SLABS] = std::array::from_fn(Kdop::<SLABS>::direction);
        let shifts = own.map(|it| it.dot(pose.translation()));
        Turn {
            directions: own.map(|it| pose.unrotate(&it)),
            shifts: shifts.map(|it| [slack + self.margin + it, slack + self.margin - it]),
            slack,
        }
    }

    /// The k-DOP around a posed node, grown by the slack.
    #[inline]
    pub fn place(&self, node: usize, turn: &Turn<SLABS>) -> Kdop<SLABS> {
        let mut offsets = [[f64::NEG_INFINITY; 2]; SLABS];
        if let (0, Some((hull, extremes))) = (node, &self.hull) {
            offsets =
                turn.directions.map(|it| [it, -it].map(|it| climb(hull, extremes, &it, turn)));
        } else {
            for vertex in &self.vertices[self.starts[node]..self.starts[node + 1]] {
                for ([ahead, behind], direction) in offsets.iter_mut().zip(&turn.directions) {
                    let height = direction.dot(vertex);
                    (*ahead, *behind) = (larger(*ahead, height), larger(*behind, -height));
                }
            }
        }
        let shifts = turn.shifts.as_flattened();
        offsets.as_flattened_mut().iter_mut().zip(shifts).for_each(|(it, shift)| *it += shift);
        Kdop { offsets }
    }

    /// What it holds on the heap.
    pub fn memory_bytes(&self) -> usize {
        let of_hull = |(hull, extremes): &(Polytope, Vec<usize>)| {
            hull.memory_bytes() + size_of_val(&**extremes)
        };
        size_of_val(&*self.vertices)
            + size_of_val(&*self.starts)
            + self.hull.as_ref().map_or(0, of_hull)
    }
}

fn power_of_two_below(length: f64) -> f64 {
    f64::from_bits(length.max(1e-200).to_bits() >> 52 << 52)
}

fn highest(hull: &Polytope, among: impl Iterator<Item = usize>, direction: &Vec3) -> usize {
    let heights = among.map(|vertex| (direction.dot(&hull.vertices()[vertex]), vertex));
    heights.fold((f64::NEG_INFINITY, 0), |best, it| if it.0 > best.0 { it } else { best }).1
}

/// The hull's extent along a direction.
fn climb<const SLABS: usize>(
    hull: &Polytope,
    starts: &[usize],
    direction: &Vec3,
    turn: &Turn<SLABS>,
) -> f64 {
    let height = |vertex: usize| direction.dot(&hull.vertices()[vertex]);
    let mut vertex = highest(hull, starts.iter().copied(), direction);
    loop {
        let next = highest(hull, hull.neighbours(vertex).iter().map(|&it| it as usize), direction);
        match height(next) - height(vertex) {
            rise if rise > 0.0 => vertex = next,
            rise if rise < -turn.slack => return height(vertex),
            // Within rounding a level edge may still lead upwards, so this proves no summit.
            _ => return height(highest(hull, 0..hull.vertices().len(), direction)),
        }
    }
}

/// The vertices of a k-DOP whose offsets are rounded outwards to whole steps, in twelfths of a
/// step. A box is cut by one plane after another, in exact arithmetic.
///
/// Each vertex names its three planes, so two with two names in common are the ends of an edge. One
/// that lies on a cut counts as inside, as if the plane were a little further out.
fn lattice_vertices<const SLABS: usize>(dop: &Kdop<SLABS>, step: f64) -> Vec<[i64; 3]> {
    // One more step covers the rounding of the offsets themselves.
    let offsets = dop.offsets.map(|both| both.map(|it| ((it / step).ceil() as i64 + 1) * MULTIPLE));
    let corner = |bits: usize| {
        let side = |axis: usize| bits >> axis & 1;
        (
            std::array::from_fn(|axis| offsets[axis][side(axis)] * [1, -1][side(axis)]),
            (0..3).map(|axis| 1 << (2 * axis + side(axis))).sum(),
        )
    };
    let mut vertices: Vec<([i64; 3], u32)> = (0..8).map(corner).collect();
    for plane in 6..2 * SLABS {
        let (direction, sign) = (Kdop::<SLABS>::DIRECTIONS[plane / 2], [1, -1][plane % 2]);
        let excess = |point: &[i64; 3]| {
            let height: i64 = point.iter().zip(direction).map(|(x, it)| x * i64::from(it)).sum();
            i128::from(sign * height - offsets[plane / 2][plane % 2])
        };
        let outside: Vec<_> = vertices.extract_if(.., |(point, _)| excess(point) > 0).collect();
        for index in 0..vertices.len() {
            let (from, names) = vertices[index];
            for (to, others) in outside.iter().filter(|it| (names & it.1).count_ones() == 2) {
                let (below, above) = (-excess(&from), excess(to));
                let crossing = |k: usize| {
                    from[k] + (i128::from(to[k] - from[k]) * below / (below + above)) as i64
                };
                vertices.push((std::array::from_fn(crossing), names & others | 1 << plane));
            }
        }
    }
    let mut merged: Vec<[i64; 3]> = Vec::new();
    for (point, _) in vertices {
        let is_near = |other: &[i64; 3]| {
            (0..3).all(|k| (point[k] - other[k]).abs() <= MERGED_STEPS * MULTIPLE)
        };
        if !merged.iter().any(is_near) {
            merged.push(point);
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::super::Volume;
    use super::*;
    use crate::Triangle;

    fn between_the_mesh_and_realignment<const SLABS: usize>() {
        let mut count = 0.0_f64;
        let mut number = || {
            count += 1.0;
            libm::sin(count * count)
        };
        let mut tighter = 0;
        for round in 0..200 {
            // Whole coordinates give flat volumes, and vertices where many planes meet.
            let snap = |x: f64| if round % 2 == 0 { (2.0 * x).round() } else { x };
            let triangles: Vec<Triangle> = (0..1 + round % 5)
                .map(|_| [(); 3].map(|()| Vec3::from([(); 3].map(|()| snap(number())))))
                .collect();
            let dop = Kdop::<SLABS>::fit(triangles.iter(), ());
            let tumbler = Tumbler::new([dop, dop].iter(), triangles.concat());
            let pose = Pose::new(Vec3::x() * number(), [(); 4].map(|()| number())).unwrap();
            let posed: Vec<Triangle> = triangles.iter().map(|it| pose.apply_triangle(it)).collect();
            let [least, root, node, realigned] = [
                Kdop::<SLABS>::fit(posed.iter(), ()),
                tumbler.place(0, &tumbler.turn(&pose, 1e-13)),
                tumbler.place(1, &tumbler.turn(&pose, 1e-13)),
                dop.place(&Kdop::setup(&pose, 1e-9, ())),
            ]
            .map(|it| it.offsets.concat());
            for k in 0..2 * SLABS {
                assert!(least[k] <= root[k] && least[k] <= node[k] && node[k] <= realigned[k]);
                assert!(tumbler.hull.is_none() || root[k] < least[k] + 1e-9);
                tighter += usize::from(node[k] < realigned[k] - 1e-6);
            }
        }
        // The support of a box is always at the corner that realignment takes.
        assert_eq!(tighter > 0, SLABS > 3);
    }

    #[test]
    fn a_tumbled_dop_holds_the_mesh_and_lies_within_the_realigned_one() {
        between_the_mesh_and_realignment::<3>();
        between_the_mesh_and_realignment::<7>();
        between_the_mesh_and_realignment::<9>();
        between_the_mesh_and_realignment::<13>();
    }
}
