//! The samples of a primitives scene: four vertices at the start and at the end of a step.

use crate::Params;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::{FeaturePair, Pairing};

use crate::random::{Purpose, Stream};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Pattern {
    Random,
    Grazing,
    Sliding,
    Coplanar,
}

const PATTERNS: [(&str, Pattern); 4] = [
    ("random", Pattern::Random),
    ("grazing", Pattern::Grazing),
    ("sliding", Pattern::Sliding),
    ("coplanar", Pattern::Coplanar),
];

/// A pattern of queries, each about 1 across, with its parameters chosen.
#[derive(Debug, Clone)]
pub struct FeaturePattern {
    pattern: Pattern,
    count: usize,
    gap: f64,
}

impl FeaturePattern {
    /// Declares and reads the parameters.
    pub fn new(params: &mut Params) -> Self {
        let gap = "For `grazing` and `sliding`: how closely the features pass";
        Self {
            pattern: params.choice("pattern", Pattern::Random, &PATTERNS, "How the features move"),
            count: params.integer("count", 1000, 1..=5_000_000, "How many queries to make")
                as usize,
            gap: params.number("gap", 1e-6, 0.0..=1.0, gap),
        }
    }

    /// The pattern's name.
    pub fn name(&self) -> &'static str {
        PATTERNS.iter().find(|(_, pattern)| *pattern == self.pattern).map_or("", |(name, _)| name)
    }

    /// How many queries there will be.
    pub fn samples(&self) -> usize {
        self.count
    }

    /// Makes the queries.
    pub fn make(&self, pairing: Pairing, seed: u64) -> Vec<FeaturePair> {
        (0..self.count)
            .map(|index| self.one(pairing, &mut Stream::new(seed, Purpose::FeaturePairs, index)))
            .collect()
    }

    fn one(&self, pairing: Pairing, random: &mut Stream) -> FeaturePair {
        // Numbers of ten bits multiply and add without rounding, so these points are exactly in one
        // plane.
        let coarse = |v: Vec3| v.map(|x| (x * 1024.0).round() / 1024.0);
        let (u, v) = (coarse(random.direction()), coarse(random.direction()));
        let is_flat = matches!(self.pattern, Pattern::Sliding | Pattern::Coplanar);
        let place =
            |point: Vec3| if is_flat { u * coarse(point).x + v * coarse(point).y } else { point };
        let [mut from, mut to] = [(); 2].map(|()| [(); 4].map(|()| place(random.in_cube())));
        match self.pattern {
            Pattern::Random | Pattern::Coplanar => {}
            // The first vertex passes the edge between the last two.
            Pattern::Grazing => {
                let (time, along) = (random.between(0.05, 0.95), random.fraction());
                let at = |i: usize| from[i].lerp(&to[i], time);
                let shift = at(2).lerp(&at(3), along) + random.direction() * self.gap - at(0);
                (from[0], to[0]) = (from[0] + shift, to[0] + shift);
            }
            // The first feature starts above the plane of the second, and ends as far above it or
            // below.
            Pattern::Sliding => {
                let lift = u.cross(&v).try_normalize(0.0).unwrap_or_default() * self.gap;
                let side = 1.0_f64.copysign(random.between(-1.0, 1.0));
                for i in 0..if pairing == Pairing::VertexFace { 1 } else { 2 } {
                    (from[i], to[i]) = (from[i] + lift, to[i] + lift * side);
                }
            }
        }
        FeaturePair { from, to }
    }
}
