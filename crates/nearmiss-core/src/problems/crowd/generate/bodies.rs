//! The sizes of the bodies, their container, and where they start.

use nearmiss_geometry::Vec3;

use crate::random::{Purpose, Stream};

/// One body in this many is a bar, on average.
const BODIES_PER_BAR: f64 = 32.0;
const BAR_THICKNESS: f64 = 0.25;
/// The longest bar is twice as long.
const SHORTEST_BAR: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sizes {
    Equal,
    Mixed,
}

pub(super) struct Bodies {
    pub(super) centres: Vec<Vec3>,
    pub(super) halves: Vec<Vec3>,
    /// The container runs from −`wall` to `wall` on each axis.
    pub(super) wall: f64,
}

impl Bodies {
    /// Each body is uniform among the places where it is inside the container, whatever it overlaps
    /// there.
    pub(super) fn scatter(count: usize, sizes: Sizes, density: f64, seed: u64) -> Self {
        let mut halves = match sizes {
            Sizes::Equal => vec![Vec3::repeat(0.5); count],
            Sizes::Mixed => mixed_halves(count, seed),
        };
        let eighth_of_volume: f64 = halves.iter().map(|half| half.x * half.y * half.z).sum();
        let wall = libm::cbrt(eighth_of_volume / density);
        // A small container cannot hold a whole bar. Bars are so thin that cutting them hardly
        // changes the density.
        halves.iter_mut().for_each(|half| *half = half.inf(&Vec3::repeat(wall)));
        let mut stream = Stream::new(seed, Purpose::BodyPlaces, 0);
        let centres = halves
            .iter()
            .map(|half| stream.in_cube().component_mul(&(Vec3::repeat(wall) - half)) * 2.0);
        Self { centres: centres.collect(), halves, wall }
    }
}

fn mixed_halves(count: usize, seed: u64) -> Vec<Vec3> {
    let mut stream = Stream::new(seed, Purpose::BodySizes, 0);
    let mut sides = || {
        if stream.fraction() * BODIES_PER_BAR >= 1.0 {
            return stream.in_cube().add_scalar(1.0);
        }
        let (axis, length) =
            ((3.0 * stream.fraction()) as usize, SHORTEST_BAR * (1.0 + stream.fraction()));
        Vec3::from_fn(|i, _| if i == axis { length } else { BAR_THICKNESS })
    };
    (0..count).map(|_| sides() / 2.0).collect()
}
