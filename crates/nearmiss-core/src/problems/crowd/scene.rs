//! Many bodies, each an axis-aligned box, frame by frame.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{LARGEST_COORDINATE, Vec3};
use serde::{Deserialize, Serialize};

/// The boxes of the same bodies in each of one or more frames.
///
/// They are kept as centres and half extents, since sizes seldom change and a large crowd fills
/// memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crowd {
    centres: Vec<Vec<Vec3>>,
    halves: Vec<Vec<Vec3>>,
}

impl Crowd {
    /// Takes a row of centres for each frame. The last row of `halves` serves all the frames that
    /// have none.
    ///
    /// `None` unless there is a body and a frame, all rows are equally long, and all numbers are in
    /// range.
    pub fn new(centres: Vec<Vec<Vec3>>, halves: Vec<Vec<Vec3>>) -> Option<Self> {
        let bodies = centres.first().zip(halves.first())?.0.len();
        let within = |rows: &[Vec<Vec3>], least: f64| {
            let in_range = |x: &f64| (least..=LARGEST_COORDINATE).contains(x);
            rows.iter().all(|row| row.len() == bodies && row.iter().flatten().all(in_range))
        };
        let valid =
            (1..=i32::MAX as usize).contains(&bodies) && within(&centres, -LARGEST_COORDINATE);
        (valid && within(&halves, 0.0)).then_some(Self { centres, halves })
    }

    /// How many bodies there are.
    pub fn bodies(&self) -> usize {
        self.centres[0].len()
    }

    /// How many frames there are.
    pub fn frames(&self) -> usize {
        self.centres.len()
    }

    /// The centre and the half extents of each body in one frame.
    pub fn frame(&self, frame: usize) -> [&[Vec3]; 2] {
        [&self.centres[frame], &self.halves[frame.min(self.halves.len() - 1)]]
    }

    /// The box of each body in one frame. Exact answers are exact for these coordinates.
    pub fn boxes(&self, frame: usize) -> impl ExactSizeIterator<Item = Aabb> + '_ {
        let [centres, halves] = self.frame(frame);
        centres
            .iter()
            .zip(halves)
            .map(|(centre, half)| Aabb { min: centre - half, max: centre + half })
    }
}
