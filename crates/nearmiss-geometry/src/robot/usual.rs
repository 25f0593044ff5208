//! The pairs of links that may touch where no SRDF names them.

use std::collections::BTreeMap;

use super::Robot;

/// A pair that collides in so many uniform configurations is taken to always collide.
const ALWAYS: usize = 300;

/// Some of a robot's checked pairs.
#[derive(Debug, Clone, Default)]
pub struct UsualPairs {
    /// Those that are joined, at most through links without a shape.
    pub adjacent: Vec<[usize; 2]>,
    /// Others that collide wherever the joints are.
    pub always: Vec<[usize; 2]>,
    /// Those that do in half of all configurations or more. They stay checked.
    pub mostly: Vec<[usize; 2]>,
}

impl Robot {
    /// `touching` gives those of some pairs that collide in a configuration.
    pub fn usual_pairs(
        &self,
        mut touching: impl FnMut(&[f64], &[[usize; 2]]) -> Vec<[usize; 2]>,
    ) -> UsualPairs {
        let bodies = Vec::from_iter((0..self.links.len()).map(|link| self.body_of(link)));
        let is_solid = |body: &usize| {
            self.links.iter().zip(&bodies).any(|(link, own)| own == body && !link.parts.is_empty())
        };
        let carrier = |&body: &usize| {
            let upwards =
                std::iter::successors(Some(body), |&it| Some(bodies[self.links[it].parent?]));
            upwards.skip(1).find(is_solid)
        };
        let carriers = Vec::from_iter(bodies.iter().map(carrier));
        let is_adjacent =
            |&[a, b]: &[usize; 2]| carriers[a] == Some(bodies[b]) || carriers[b] == Some(bodies[a]);
        let (adjacent, mut pairs): (Vec<_>, Vec<_>) =
            self.checked_pairs().into_iter().partition(is_adjacent);

        let (mut counts, mut state) = (BTreeMap::<_, usize>::new(), 1_u64);
        // The high bits of Knuth's linear congruential generator.
        let mut between = |[low, high]: [f64; 2]| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            low + (high - low) * (state >> 32) as f64 / (1_u64 << 32) as f64
        };
        for index in 0..ALWAYS {
            let configuration = Vec::from_iter(self.variables.iter().map(|it| between(it.limits)));
            for pair in touching(&configuration, &pairs) {
                *counts.entry(pair).or_default() += 1;
            }
            // One that has collided so seldom is neither.
            pairs.retain(|pair| 4 * counts.get(pair).unwrap_or(&0) + 20 > index);
        }
        let often = counts.iter().filter(|it| *it.1 >= ALWAYS / 2).map(|it| *it.0);
        let (always, mostly) = often.partition(|pair| counts[pair] == ALWAYS);
        UsualPairs { adjacent, always, mostly }
    }
}
