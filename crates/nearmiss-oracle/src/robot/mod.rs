//! A robot among obstacles: plain kinematics, and a distance for every checked pair of parts.

mod curved;
mod edges;
mod scenery;
mod solids;

use std::sync::Arc;

use nearmiss_geometry::robot::{Between, Clearance, Obstacle, Other, Robot};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Pose, Vec3};
use rayon::prelude::*;

use self::scenery::Scenery;
use self::solids::Solid;
use crate::tree::Bounds;

/// The share of the robot's reach within which a length is right. Kinematics round differently in
/// every program, so nothing finer can be asked.
const TOLERANCE: f64 = 1e-9;

/// A robot and its obstacles, ready for any configuration.
pub struct RobotOracle<'a> {
    robot: &'a Robot,
    /// Each with its link, and its pose there.
    parts: Arc<[(Solid, usize, &'a Pose)]>,
    checks: Arc<[Check]>,
    scenery: Scenery<'a>,
    diagonal: f64,
}

/// A part, and another or else all the obstacles.
type Check = (usize, Option<usize>);

/// The truth of a yes or a no.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    /// Surely no.
    Clear,
    /// Surely yes, for this pair.
    Hit(Between),
    /// This pair is too close to call.
    Undecided(Between),
}

impl<'a> RobotOracle<'a> {
    /// Prepares them, on all cores.
    pub fn new(robot: &'a Robot, obstacles: &'a [Obstacle]) -> Self {
        let parts = (0..)
            .zip(&robot.links)
            .flat_map(|(link, it)| it.parts.iter().map(move |part| (link, part)));
        let parts = Vec::from_iter(parts);
        let of = |link: usize| {
            parts.partition_point(|it| it.0 < link)..parts.partition_point(|it| it.0 <= link)
        };
        let pairs = robot.checked_pairs().into_iter();
        let pairs =
            pairs.flat_map(|[a, b]| of(a).flat_map(move |a| of(b).map(move |b| (a, Some(b)))));
        let checks = (0..parts.len()).map(|part| (part, None)).chain(pairs).collect();
        let parts: Vec<_> = parts
            .par_iter()
            .map(|&(link, part)| (Solid::new(&part.shape, true), link, &part.pose))
            .collect();
        Self {
            robot,
            parts: parts.into(),
            checks,
            scenery: Scenery::new(obstacles),
            diagonal: robot.diagonal(),
        }
    }

    /// The same robot among others.
    pub fn among(&self, obstacles: &'a [Obstacle]) -> Self {
        let (parts, checks) = (self.parts.clone(), self.checks.clone());
        Self { parts, checks, scenery: Scenery::new(obstacles), ..*self }
    }

    /// How far a length may be off in a configuration.
    pub fn tolerance(&self, configuration: &[f64]) -> f64 {
        self.tolerance_at(&self.robot.poses(configuration))
    }

    fn tolerance_at(&self, links: &[Pose]) -> f64 {
        let farthest = links.iter().map(|pose| pose.translation().norm()).fold(0.0, f64::max);
        TOLERANCE * (self.diagonal + farthest)
    }

    /// The least distance over the checked pairs.
    pub fn clearance(&self, configuration: &[f64]) -> Clearance {
        let (links, mut best) = (self.robot.poses(configuration), Clearance::default());
        let (poses, touching) = (self.part_poses(&links), self.tolerance_at(&links) / 1e3);
        let gap = |&check @ (part, other): &Check| {
            let between = |other: usize| {
                self.parts[part]
                    .0
                    .gap(&self.parts[other].0, &poses[part].inverse().after(&poses[other]))
            };
            (other.map_or_else(|| self.gap_to_scenery(part, &poses[part]), between), check)
        };
        let mut checks: Vec<_> = self.checks.iter().map(gap).collect();
        checks.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (gap, check) in checks {
            if gap < best.distance && best.distance > touching {
                self.each_near(check, &poses, best.distance, &mut |a, b, pose, between| {
                    best.lower(a.distance(b, pose, [touching, best.distance]), between);
                    if best.distance > touching { best.distance } else { -1.0 }
                });
            }
        }
        Clearance { distance: if best.distance > touching { best.distance } else { 0.0 }, ..best }
    }

    /// Whether that is at most `margin`. It is undecided where the tolerance could change that.
    pub fn within(&self, configuration: &[f64], margin: f64) -> Outcome {
        let links = self.robot.poses(configuration);
        let (poses, tolerance, mut outcome) =
            (self.part_poses(&links), self.tolerance_at(&links), Outcome::Clear);
        for &check in self.checks.iter() {
            match self.decide(check, &poses, margin, tolerance) {
                Outcome::Clear => {}
                hit @ Outcome::Hit(_) => return hit,
                undecided @ Outcome::Undecided(_) => outcome = undecided,
            }
        }
        outcome
    }

    /// Those among some checked pairs of links that share a point, or are too close to call.
    pub fn touching(&self, configuration: &[f64], pairs: &[[usize; 2]]) -> Vec<[usize; 2]> {
        let links = self.robot.poses(configuration);
        let (poses, tolerance, mut found) =
            (self.part_poses(&links), self.tolerance_at(&links), Vec::new());
        for &check @ (part, other) in self.checks.iter() {
            let Some(pair) = other.map(|other| [self.parts[part].1, self.parts[other].1]) else {
                continue;
            };
            if found.last() != Some(&pair)
                && pairs.contains(&pair)
                && self.decide(check, &poses, 0.0, tolerance) != Outcome::Clear
            {
                found.push(pair);
            }
        }
        found
    }

    /// A contact is sure if no shift along an axis by twice the tolerance ends it.
    fn decide(&self, check: Check, poses: &[Pose], margin: f64, tolerance: f64) -> Outcome {
        let (mut outcome, limit, sure) =
            (Outcome::Clear, margin + tolerance, (margin - tolerance).max(tolerance / 1e3));
        self.each_near(check, poses, limit, &mut |a, b, pose, between| {
            let distance = a.distance(b, pose, [sure, limit]);
            let stays = |side: usize| {
                let shift = Vec3::ith(side / 2, [2.0, -2.0][side % 2] * tolerance);
                a.distance(b, &pose.shifted(&shift), [sure; 2]) <= sure
            };
            if distance <= sure && (margin > 2.0 * tolerance || (0..6).all(stays)) {
                outcome = Outcome::Hit(between);
                return -1.0;
            }
            if distance <= limit {
                outcome = Outcome::Undecided(between);
            }
            limit
        });
        outcome
    }

    fn part_poses(&self, links: &[Pose]) -> Vec<Pose> {
        self.parts.iter().map(|(_, link, pose)| links[*link].after(pose)).collect()
    }

    /// A lower bound on the distance from a part's box to an axis-aligned one.
    fn gap_from(&self, part: usize, pose: &Pose) -> impl Fn(&Aabb) -> f64 {
        let own = self.parts[part].0.bounds.posed(pose);
        let around = Aabb::around(own.corners());
        move |other| {
            let beyond =
                (other.min - around.max).sup(&(around.min - other.max)).sup(&Vec3::zeros()).norm();
            beyond.max(Bounds::distance(&own, &other.centre()) - other.size().norm() / 2.0)
        }
    }

    /// That to the nearest box of the obstacles.
    fn gap_to_scenery(&self, part: usize, pose: &Pose) -> f64 {
        let (mut least, own) = (f64::INFINITY, &self.parts[part].0);
        self.scenery.search(least, self.gap_from(part, pose), |solid, _, at| {
            least = least.min(own.gap(solid, &pose.inverse().after(&at)));
            if least > 0.0 { least } else { -1.0 }
        });
        least
    }

    /// Visits each pair of a check that may be within the limit, with the second's pose in the
    /// first's frame. A visit gives the new limit.
    fn each_near(
        &self,
        (part, other): Check,
        poses: &[Pose],
        mut limit: f64,
        visit: &mut dyn FnMut(&Solid, &Solid, &Pose, Between) -> f64,
    ) {
        let ((own, link, _), back) = (&self.parts[part], poses[part].inverse());
        let first = limit;
        let mut offer = |solid: &Solid, pose: &Pose, other: Other| {
            let is_allowed = matches!(other, Other::Obstacle(it) if self.scenery.obstacles[it].allowed.contains(link));
            let pose = back.after(pose);
            if !is_allowed && own.gap(solid, &pose) <= limit {
                limit = visit(own, solid, &pose, Between { link: *link, other });
            }
            limit
        };
        match other {
            Some(other) => {
                _ = offer(&self.parts[other].0, &poses[other], Other::Link(self.parts[other].1))
            }
            None => self.scenery.search(
                first,
                self.gap_from(part, &poses[part]),
                |solid, obstacle, pose| offer(solid, &pose, Other::Obstacle(obstacle)),
            ),
        }
    }
}
