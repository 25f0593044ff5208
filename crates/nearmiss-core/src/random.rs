//! Random draws that give the same bits on every platform.

use nearmiss_geometry::Vec3;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rand_distr::{UnitDisc, UnitSphere};

/// What a stream is for. One seed may then serve a shape and its poses without correlating them.
#[derive(Clone, Copy)]
pub enum Purpose {
    Blob = 1,
    Soup = 2,
    UniformPoses = 3,
    PathPoses = 4,
    GapPoses = 5,
    Cloth = 6,
    BodySizes = 7,
    BodyPlaces = 8,
    BodySteps = 9,
    NearPoints = 10,
    UniformPoints = 11,
    Flights = 12,
    FeaturePairs = 13,
    Copies = 14,
    Polytope = 15,
    ConvexPoses = 16,
    Configurations = 17,
    Edges = 18,
    Layout = 19,
    FitPoses = 20,
}

/// A stream of random numbers.
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// Streams that differ in any argument are independent.
    pub fn new(seed: u64, purpose: Purpose, index: usize) -> Self {
        let words = [seed, purpose as u64, index as u64, 0].map(u64::to_le_bytes);
        Self(ChaCha8Rng::from_seed(std::array::from_fn(|i| words[i / 8][i % 8])))
    }

    /// Uniform in [0, 1).
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// Uniform in [`low`, `high`).
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// Uniform in the cube of side 1 around the origin.
    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.fraction() - 0.5, self.fraction() - 0.5, self.fraction() - 0.5)
    }

    /// A uniform unit vector.
    pub fn direction(&mut self) -> Vec3 {
        self.0.sample::<[f64; 3], _>(UnitSphere).into()
    }

    /// A uniform rotation, as a unit quaternion: four normals favour no direction in four
    /// dimensions.
    pub fn quaternion(&mut self) -> [f64; 4] {
        let ([x, y], [z, w]) = (self.normal_pair(), self.normal_pair());
        let length = (x * x + y * y + z * z + w * w).sqrt();
        [x, y, z, w].map(|q| q / length)
    }

    /// Marsaglia's polar method. `rand_distr`'s own normals call the platform's `ln` and `exp`.
    pub(crate) fn normal_pair(&mut self) -> [f64; 2] {
        loop {
            let [x, y]: [f64; 2] = self.0.sample(UnitDisc);
            let squared = x * x + y * y;
            if squared > 0.0 && squared < 1.0 {
                let stretch = (-2.0 * libm::log(squared) / squared).sqrt();
                return [x * stretch, y * stretch];
            }
        }
    }
}
