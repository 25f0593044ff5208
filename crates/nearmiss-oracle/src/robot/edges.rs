//! A straight line between two configurations, by bisection for each check (Schwarzer, Saha and
//! Latombe 2005). A piece is free if, at its middle, the two are further apart than they can
//! travel.

use std::collections::VecDeque;

use nearmiss_geometry::{Pose, Vec3};

use super::{Check, Outcome, RobotOracle};

/// An edge that takes more pieces than this is undecided.
const MOST_PIECES: usize = 50_000;
/// Once it is undecided, a sure hit is still looked for on pieces of this length.
const COARSE: f64 = 1.0 / 256.0;

impl RobotOracle<'_> {
    /// Whether the robot collides anywhere on it.
    pub fn path_collides(&self, [from, to]: [&[f64]; 2]) -> Outcome {
        let mut pieces = VecDeque::from([(0.5, 1.0, self.checks.to_vec())]);
        let (mut outcome, mut budget) = (Outcome::Clear, MOST_PIECES);
        while let Some((middle, length, checks)) = pieces.pop_front() {
            let at: Vec<f64> =
                from.iter().zip(to).map(|(from, to)| from + (to - from) * middle).collect();
            let change: Vec<f64> =
                from.iter().zip(to).map(|(from, to)| (to - from) * length / 2.0).collect();
            let links = self.robot.poses(&at);
            let (poses, tolerance, mut doubts) =
                (self.part_poses(&links), self.tolerance_at(&links), Vec::new());
            for check in checks {
                let travel = self.travel(check, [&at, &change], &links, &poses);
                let (limit, mut near) = (travel + tolerance, None);
                self.each_near(check, &poses, limit, &mut |a, b, pose, between| {
                    near = (a.distance(b, pose, [limit; 2]) <= limit).then_some(between);
                    if near.is_some() { -1.0 } else { limit }
                });
                let Some(near) = near else { continue };
                match self.decide(check, &poses, 0.0, tolerance) {
                    hit @ Outcome::Hit(_) => return hit,
                    Outcome::Clear if budget > 0 && travel > tolerance => {}
                    Outcome::Clear | Outcome::Undecided(_) => outcome = Outcome::Undecided(near),
                }
                doubts.extend((travel > tolerance).then_some(check));
            }
            if !doubts.is_empty() && (outcome == Outcome::Clear || length > COARSE) {
                budget = budget.saturating_sub(2);
                pieces.extend(
                    [-0.25, 0.25]
                        .map(|side| (middle + side * length, length / 2.0, doubts.clone())),
                );
            }
        }
        outcome
    }

    /// How far the two of a check can move relative to each other, if each variable leaves its
    /// value by at most its change. A joint that carries both does not count.
    fn travel(
        &self,
        (part, other): Check,
        [at, change]: [&[f64]; 2],
        links: &[Pose],
        poses: &[Pose],
    ) -> f64 {
        let upwards = |part: usize| {
            std::iter::successors(Some(self.parts[part].1), |&it| self.robot.links[it].parent)
        };
        let own = |part: usize, other: Option<usize>| {
            let (centre, radius) = self.parts[part].0.bounds.ball();
            let (centre, mut travel) = (poses[part].apply(&centre), 0.0);
            for link in upwards(part)
                .take_while(|&link| other.is_none_or(|it| upwards(it).all(|it| it != link)))
            {
                let mut seen: Vec3 = links[link].inverse().apply(&centre);
                for freedom in self.robot.links[link].freedoms.iter().rev() {
                    let rate =
                        freedom.variable.map_or(0.0, |it| (freedom.multiplier * change[it]).abs());
                    travel += rate
                        * if freedom.slides {
                            1.0
                        } else {
                            freedom.axis.cross(&seen).norm() + radius
                        };
                    seen = freedom.pose(at).apply(&seen);
                }
            }
            travel
        };
        own(part, other) + other.map_or(0.0, |other| own(other, Some(part)))
    }
}
