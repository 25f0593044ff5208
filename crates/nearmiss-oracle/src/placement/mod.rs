//! Whether the points and the normals of answers are right.
//!
//! They are seldom unique: two flat faces touch at any of their points, and the middle of a slab is as near to either side.
//! So an answer that differs from the oracle's own is held to the geometry, and any right one passes.

mod touch;

use std::sync::LazyLock;

use nearmiss_core::{Answer, Scene};
use nearmiss_geometry::solid::{Reading, Solid};
use nearmiss_geometry::{ContactPoint, Mesh, Pose, Vec3, Witness};
use rayon::prelude::*;

use crate::PairOracle;
use crate::solid::{Depths, SignedField};

/// A normal may be off by this many radians, and its length by this much.
const ANGLE_TOLERANCE: f64 = 1e-6;

/// The most contacts of one answer that are judged, where they are not the oracle's own.
const MOST_CONTACTS: usize = 64;

/// How an answer's points and normals compare with the right ones. What it does not give is not wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Placement {
    /// A point is not where the answer says that it is.
    pub wrong_point: bool,
    /// A normal is none of the right ones.
    pub wrong_normal: bool,
    /// The angle to a right normal.
    pub normal_degrees: Option<f64>,
}

/// Judges each answer. `tolerance` gives how far a sample's lengths may be off.
pub fn placements(scene: &Scene, answers: &[Answer], truths: &[Answer], tolerance: &[f64]) -> Vec<Placement> {
    let sample = |index: usize| Sample { answer: &answers[index], truth: &truths[index], tolerance: tolerance[index] };
    let all = 0..answers.len().min(truths.len());
    let on_pair = |meshes: [&Mesh; 2], poses: &[Pose], samples: Vec<Sample>| match samples.iter().all(Sample::is_plain)
    {
        true => samples.iter().map(Sample::against_truth).collect(),
        false => judge_pair(meshes, poses, &samples),
    };
    match scene {
        Scene::Pair(pair) if scene.has_frames() => {
            let in_frame = |frame: usize| {
                let [a, b] = pair.meshes_at(frame);
                on_pair([&a, &b], &pair.poses[frame..], vec![sample(frame)])
            };
            all.flat_map(in_frame).collect()
        }
        Scene::Pair(pair) => on_pair([&pair.a, &pair.b], &pair.poses, all.map(sample).collect()),
        Scene::Points(scene) => {
            let field = LazyLock::new(|| SignedField::new(&scene.mesh).ok());
            let judge = |(sample, point): (Sample, &Vec3)| match sample.answer {
                Answer::SignedDistance(said) if !sample.is_plain() => {
                    let is_right = |field| leads_out(field, point, &said.normal, said.value, sample.tolerance);
                    if field.as_ref().is_some_and(is_right) {
                        Placement::of_normal(Some(0.0))
                    } else {
                        sample.against_truth()
                    }
                }
                _ => sample.against_truth(),
            };
            all.map(sample).zip(&*scene.points).map(judge).collect()
        }
        Scene::Moving(scene) => touch::judge_all(scene, answers),
        _ => vec![Placement::default(); all.len()],
    }
}

impl Placement {
    fn of_normal(radians: Option<f64>) -> Self {
        let wrong_normal = radians.is_some_and(|angle| angle > ANGLE_TOLERANCE);
        Self { wrong_point: false, wrong_normal, normal_degrees: radians.map(f64::to_degrees) }
    }
}

#[derive(Clone, Copy)]
struct Sample<'a> {
    answer: &'a Answer,
    truth: &'a Answer,
    tolerance: f64,
}

impl Sample<'_> {
    /// Whether the oracle's own answer is enough to judge by. So it is for a length that is wrong anyway.
    fn is_plain(&self) -> bool {
        let is_near = |said: &Vec3, is: &Vec3| (said - is).norm() <= self.tolerance;
        let is_off = |said: &Reading, is: &Reading| (said.value - is.value).abs() > self.tolerance;
        match (self.answer, self.truth) {
            (Answer::Distance(said), Answer::Distance(is)) => {
                *said == Witness::unplaced(said.distance)
                    || is_near(&said.on_a, &is.on_a)
                        && is_near(&said.on_b, &is.on_b)
                        && (said.distance - is.distance).abs() <= self.tolerance
            }
            (Answer::SignedDistance(said), Answer::SignedDistance(is)) => {
                is_off(said, is) || !self.against_truth().wrong_normal
            }
            (Answer::Penetration(said), Answer::Penetration(is)) => {
                is_off(said, is) || said == is || is.value <= self.tolerance
            }
            (Answer::Contacts(said), Answer::Contacts(is)) => said == is || said.is_empty(),
            _ => true,
        }
    }

    fn against_truth(&self) -> Placement {
        // Each contact counts by its depth, unless the meshes only touch.
        let mean = |contacts: &[ContactPoint]| {
            let weighted: Vec3 = contacts.iter().map(|contact| contact.normal * contact.depth).sum();
            let plain = || contacts.iter().map(|contact| contact.normal).sum::<Vec3>().try_normalize(0.0);
            weighted.try_normalize(0.0).or_else(plain).unwrap_or_default()
        };
        match (self.answer, self.truth) {
            (Answer::SignedDistance(said), Answer::SignedDistance(is))
            | (Answer::Penetration(said), Answer::Penetration(is)) => {
                // Within rounding of the surface, the way to it has no direction.
                Placement::of_normal(angle(&said.normal, &is.normal).filter(|_| is.value.abs() > self.tolerance))
            }
            (Answer::Contacts(said), Answer::Contacts(is)) => Placement::of_normal(angle(&mean(said), &mean(is))),
            _ => Placement::default(),
        }
    }
}

fn judge_pair([a, b]: [&Mesh; 2], poses: &[Pose], samples: &[Sample]) -> Vec<Placement> {
    let each = |judge: &(dyn Fn(&Sample, &Pose) -> Placement + Sync)| {
        let placement = |(it, pose): (&Sample, _)| if it.is_plain() { it.against_truth() } else { judge(it, pose) };
        samples.par_iter().zip(poses).map(placement).collect()
    };
    if matches!(samples[0].truth, Answer::Penetration(_)) {
        let (Ok(field), surface) = (SignedField::new(a), Solid::surface(b)) else {
            return each(&|sample, _| sample.against_truth());
        };
        let depths = Depths::new(&field, &surface);
        return each(&|sample, pose| judge_depth(&field, &depths.pair, sample, pose));
    }
    let oracle = PairOracle::new(a, b);
    each(&|sample, pose| {
        let lies_within =
            |side: usize, point: &Vec3, reach: f64| away(&oracle, side, pose, point) <= reach + sample.tolerance;
        match (sample.answer, sample.truth) {
            (Answer::Distance(Witness { distance, on_a, on_b, .. }), _) => {
                let is_as_long = ((on_b - on_a).norm() - distance).abs() <= sample.tolerance;
                let is_right = is_as_long && lies_within(0, on_a, 0.0) && lies_within(1, on_b, 0.0);
                Placement { wrong_point: !is_right, ..Placement::default() }
            }
            (Answer::Contacts(said), Answer::Contacts(is)) => {
                let mut some = said.iter().step_by(said.len().div_ceil(MOST_CONTACTS));
                let is_turned = |own: &ContactPoint| {
                    let apart = |other: &ContactPoint| (other.point - own.point).norm();
                    let nearest = is.iter().map(apart).fold(f64::INFINITY, f64::min) + sample.tolerance;
                    let angles =
                        is.iter().filter(|it| apart(it) <= nearest).filter_map(|it| angle(&own.normal, &it.normal));
                    Placement::of_normal(angles.reduce(f64::min)).wrong_normal
                };
                Placement {
                    wrong_normal: some.clone().any(is_turned),
                    wrong_point: !some.all(|own| (0..2).all(|side| lies_within(side, &own.point, own.depth))),
                    ..sample.against_truth()
                }
            }
            _ => Placement::default(),
        }
    })
}

/// The depth is right. A normal is judged at the answer's point, or without one at the oracle's.
fn judge_depth(field: &SignedField, pair: &PairOracle, sample: &Sample, pose: &Pose) -> Placement {
    let (Answer::Penetration(said), Answer::Penetration(is)) = (sample.answer, sample.truth) else {
        return Placement::default();
    };
    let (Some(point), tolerance) = (said.point.or(is.point), sample.tolerance) else { return Placement::default() };
    let signed = field.read(&point).0;
    let is_placed = away(pair, 1, pose, &point) <= tolerance && (signed.value + said.value).abs() <= tolerance;
    let mut placement = match leads_out(field, &point, &said.normal, signed.value, tolerance / 64.0) {
        true => Placement::of_normal(Some(0.0)),
        false => Placement::of_normal(angle(&said.normal, &signed.normal)),
    };
    if placement.wrong_normal && said.point.is_none() {
        // Another point may be as deep. Moved by that depth along its normal, B would touch the boundary.
        placement.wrong_normal = !said.normal.iter().all(|x| x.is_finite())
            || pair.distance(&pose.shifted(&(said.normal * said.value))).distance > tolerance;
    }
    Placement { wrong_point: !is_placed, ..placement }
}

/// Whether a unit normal leads from a point to the boundary, within the point's signed distance.
fn leads_out(field: &SignedField, point: &Vec3, normal: &Vec3, signed: f64, tolerance: f64) -> bool {
    is_unit(normal) && field.read(&(point - normal * signed)).0.value.abs() <= 2.0 * tolerance
}

/// How far a point in A's frame is from A's surface, or with `side` 1 from B's. NaN for no point.
fn away(oracle: &PairOracle, side: usize, pose: &Pose, point: &Vec3) -> f64 {
    let local = if side == 0 { *point } else { pose.inverse().apply(point) };
    (oracle.roots[side].nearest(oracle.meshes[side], &local).0 - local).norm()
}

fn is_unit(normal: &Vec3) -> bool {
    (normal.norm() - 1.0).abs() <= ANGLE_TOLERANCE
}

/// `None` if either is zero. The arc cosine would lose half the digits of a small angle. A normal that is no unit vector
/// is as wrong as can be.
fn angle(said: &Vec3, is: &Vec3) -> Option<f64> {
    let known = [said, is].iter().all(|&normal| *normal != Vec3::zeros());
    known.then(|| if is_unit(said) { said.cross(is).norm().atan2(said.dot(is)) } else { std::f64::consts::PI })
}
