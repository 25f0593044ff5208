//! Partitions of space. All are exact: a poor cell only adds work.
//!
//! Each method sorts [`Items`] into cells, and finds the pairs that share one. [`backend`] makes it
//! answer for a mesh or a crowd, and [`pair`] for two meshes.

mod backend;
mod cells;
mod kd_points;
mod pair;
mod partition;
mod sweep_prune;

use nearmiss_core::{About, Capabilities, Params, Probe, Registry};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Triangle};

use backend::Subdivided;

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<Subdivided<cells::Grid>>();
    registry.add::<Subdivided<cells::Hash>>();
    registry.add::<Subdivided<partition::Partition<partition::Axis>>>();
    registry.add::<Subdivided<partition::Partition<partition::Direction>>>();
    registry.add::<Subdivided<kd_points::KdPoints>>();
    registry.add::<Subdivided<sweep_prune::SweepPrune>>();
}

/// The bodies of a crowd, or the triangles of a mesh.
#[derive(Clone, Copy)]
struct Items<'a> {
    boxes: &'a [Aabb],
    mesh: Option<&'a Mesh>,
    /// The diagonal that lengths in parameters are fractions of.
    unit: f64,
    /// Whether the cells will serve many queries, and not just one frame's.
    lasting: bool,
}

impl Items<'_> {
    /// Decides for two items whose boxes overlap.
    #[inline(always)]
    fn meet(&self, i: u32, j: u32, probe: &mut impl Probe) -> bool {
        self.mesh.is_none_or(|mesh| {
            probe.triangle_tests(1);
            mesh.faces_intersect(i, j)
        })
    }
}

/// A way of sorting items into cells.
trait Subdivision: Clone + Send + Sync + 'static {
    const ABOUT: About;
    /// The sorted items. By default it holds none.
    type Cells: Default + Send + Sync + 'static;
    type Scratch: Default + Send + 'static;

    fn new(params: &mut Params) -> Self;

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>);

    /// Sorts the items, in the place of those of the last frame.
    fn fill(&self, cells: &mut Self::Cells, items: Items);

    fn memory_bytes(cells: &Self::Cells) -> usize;

    /// Pushes each pair of items that meet, once however many cells they share.
    fn pairs<P: Probe>(
        cells: &Self::Cells,
        items: Items,
        scratch: &mut Self::Scratch,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    );
}

/// A triangle of the other mesh, in the frame of the cells.
struct Visitor {
    corners: Triangle,
    /// How far rounding may have moved a corner.
    slack: f64,
    /// Grown by the slack.
    bounds: Aabb,
}

/// A subdivision in which things from outside can be looked up.
trait LookUp: Subdivision {
    /// Offers each item that may meet the visitor, once, until `stop` says so. Tells whether it
    /// did.
    fn any_near<P: Probe>(
        cells: &Self::Cells,
        boxes: &[Aabb],
        visitor: &Visitor,
        probe: &mut P,
        stop: impl FnMut(u32, &mut P) -> bool,
    ) -> bool;
}

/// The bytes that a vector has taken from the heap.
fn held<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// Up to `most` of the indices below `count`, spread by the golden ratio so that no pattern in a
/// mesh can line up with them.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let scattered = move |step: usize| {
        (u64::from((step as u32).wrapping_mul(0x9e37_79b9)) * count as u64) >> 32
    };
    (0..count.min(most))
        .map(move |step| if count <= most { step } else { scattered(step) as usize })
}
