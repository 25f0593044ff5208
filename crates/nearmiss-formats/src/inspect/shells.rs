//! Which way the pieces of a mesh face.
//!
//! A shell is a piece whose triangles are joined by edges. With its holes capped, the sign of its
//! volume tells whether it faces inward. That is right for a cavity, which the other shells wind
//! around.

use nearmiss_geometry::{DisjointSets, Mesh, Triangle, Vec3};

use super::nesting::windings;
use super::{Side, Tally, edges, surplus};

/// The caps of a shell that has an inside are at most this share of its area. A box without a lid
/// has a fifth.
const MOST_OPEN: f64 = 0.25;

/// A flat shell has only rounding for a volume. One that has an inside has this much, over its area
/// to the power 3/2.
const THINNEST: f64 = 1e-10;

#[derive(Default)]
pub(super) struct Facing {
    pub(super) reversed: Tally,
    pub(super) inside_out: bool,
    pub(super) cavities: usize,
}

/// A shell that has an inside.
pub(super) struct Shell<'a> {
    /// In rising order.
    pub(super) triangles: &'a [u32],
    inward: bool,
}

/// An edge that no other cancels, as its triangle runs along it.
struct RimEdge {
    /// The first triangle of its shell.
    shell: u32,
    ends: [u32; 2],
    misoriented: bool,
}

impl Facing {
    pub(super) fn of(mesh: &Mesh, sides: &[Side]) -> Self {
        let mut joined = DisjointSets::new(mesh.triangle_count());
        for edge in edges(sides) {
            edge[1..].iter().for_each(|side| _ = joined.join(edge[0].triangle, side.triangle));
        }
        let shell_of: Vec<u32> =
            (0..mesh.triangle_count() as u32).map(|id| joined.root(id)).collect();
        let mut order: Vec<u32> = (0..mesh.triangle_count() as u32).collect();
        order.sort_by_key(|&id| shell_of[id as usize]);
        let rim = rim(sides, &shell_of);

        let mut rest = rim.as_slice();
        let shells = order
            .chunk_by(|&a, &b| shell_of[a as usize] == shell_of[b as usize])
            .filter_map(|triangles| {
                let own;
                (own, rest) = rest
                    .split_at(rest.iter().take_while(|edge| edge.shell == triangles[0]).count());
                Shell::new(mesh, triangles, own)
            });
        Self::judge(mesh, &shells.collect::<Vec<_>>())
    }

    fn judge(mesh: &Mesh, shells: &[Shell<'_>]) -> Self {
        let (mut facing, mut reversed_triangles) = (Self::default(), 0);
        if !shells.iter().any(|shell| shell.inward) {
            return facing;
        }
        for (shell, around) in shells.iter().zip(windings(mesh, shells)) {
            // In a solid that is inside out, the cavities face outward.
            let is_reversed = if shell.inward { *around.start() <= 0 } else { *around.end() < 0 };
            if is_reversed {
                facing.reversed.add(shell.triangles[0]);
                reversed_triangles += shell.triangles.len();
            } else {
                facing.cavities += usize::from(shell.inward);
            }
        }
        facing.inside_out =
            facing.reversed.count == shells.len() && 2 * reversed_triangles > mesh.triangle_count();
        facing
    }
}

/// Sorted by shell.
fn rim(sides: &[Side], shell_of: &[u32]) -> Vec<RimEdge> {
    let uncancelled = |edge: &[Side]| {
        let (Side { ends: [low, high], triangle, .. }, surplus) = (edge[0], surplus(edge));
        let ends = if surplus > 0 { [low, high] } else { [high, low] };
        (surplus != 0).then(|| RimEdge {
            shell: shell_of[triangle as usize],
            ends,
            misoriented: surplus.abs() > 1,
        })
    };
    let mut rim: Vec<RimEdge> = edges(sides).filter_map(uncancelled).collect();
    rim.sort_unstable_by_key(|edge| (edge.shell, edge.ends));
    rim
}

impl<'a> Shell<'a> {
    fn new(mesh: &Mesh, triangles: &'a [u32], rim: &[RimEdge]) -> Option<Self> {
        if triangles.len() < 3 || rim.iter().any(|edge| edge.misoriented) {
            return None;
        }
        let origin = mesh.triangle(triangles[0])[0];
        let add = |(area, volume): (f64, f64), [a, b, c]: Triangle| {
            let normal: Vec3 = (b - a).cross(&(c - a));
            (area + normal.norm() / 2.0, volume + (a - origin).dot(&normal) / 6.0)
        };
        let (area, volume) = triangles.iter().map(|&id| mesh.triangle(id)).fold((0.0, 0.0), add);
        let (open, volume) = caps(mesh, rim).fold((0.0, volume), add);
        let has_inside = open <= MOST_OPEN * area && volume.abs() > THINNEST * area * area.sqrt();
        has_inside.then_some(Self { triangles, inward: volume < 0.0 })
    }
}

/// A fan over each hole. `rim` is sorted by its first ends, and every vertex of it starts an edge.
fn caps(mesh: &Mesh, rim: &[RimEdge]) -> impl Iterator<Item = Triangle> {
    let starting_at = |vertex: u32| rim.partition_point(|edge| edge.ends[0] < vertex) as u32;
    let mut holes = DisjointSets::new(rim.len());
    rim.iter()
        .for_each(|edge| _ = holes.join(starting_at(edge.ends[0]), starting_at(edge.ends[1])));
    rim.iter().map(move |&RimEdge { ends: [from, to], .. }| {
        let apex = rim[holes.root(starting_at(from)) as usize].ends[0];
        [apex, to, from].map(|vertex| mesh.vertices()[vertex as usize])
    })
}
