//! An answer against the oracle's.

pub(crate) mod episodes;
pub(crate) mod scaled;
#[cfg(test)]
mod tests;
pub(crate) mod trajectory;

use std::cmp::Ordering;

use nearmiss_core::{Answer, Guarantee, PairScene, Scene};
use nearmiss_geometry::ContactPoint;
use nearmiss_geometry::solid::{DEPTH_ACCURACY, Solid};
use nearmiss_geometry::volume::Aabb;
use nearmiss_oracle::Placement;

/// A distance is right if it is this close, as a fraction of the largest coordinate.
const DISTANCE_TOLERANCE: f64 = 1e-12;
/// A time of contact is right if it is this close to the oracle's bracket, as a fraction of the step.
const TIME_TOLERANCE: f64 = 1e-9;
/// A point is near the surface within this fraction of the diagonal.
const NEAR: f64 = 0.02;

/// How one answer differs from the truth.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Verdict {
    /// The true hits, or true members: what could be missed.
    pub(crate) positives: u64,
    /// The true misses, or reported members: what could be a false hit.
    pub(crate) suspects: u64,
    pub(crate) false_positives: u64,
    pub(crate) false_negatives: u64,
    /// It puts the meshes closer than they are: an invented hit, a distance too short or a contact too early.
    pub(crate) too_close: bool,
    /// It puts them further apart: a missed hit, a distance too long or a contact too late.
    pub(crate) too_far: bool,
    /// For a distance, the error as a fraction of the smaller diagonal, and for a volume of the smaller solid; zero within the tolerance.
    pub(crate) error: Option<f64>,
    /// For a length, whether answer and truth are both zero, which says nothing of its accuracy.
    pub(crate) both_zero: bool,
    /// For a signed distance, whether the point is [`NEAR`] the surface.
    pub(crate) near_surface: bool,
    /// Whether its points and normals are right.
    pub(crate) placement: Placement,
    /// For contacts, whether the deepest has another depth than the true one.
    pub(crate) wrong_depth: bool,
    /// For a set, the true members that it lacks, each in brackets.
    pub(crate) missed: String,
    /// For a set, the members that are false or repeated.
    pub(crate) invented: String,
}

impl Verdict {
    /// Judges the answers to the samples of `scene`.
    pub(crate) fn of_each(answers: &[Answer], truths: &[Answer], scene: &Scene) -> Vec<Self> {
        let unit =
            if matches!(truths.first(), Some(Answer::Volume(_))) { unit_volume(scene) } else { unit_length(scene) };
        let accuracy = if matches!(truths.first(), Some(Answer::Penetration(_))) { DEPTH_ACCURACY * unit } else { 0.0 };
        let tolerances: Vec<f64> = (0..truths.len()).map(|index| distance_tolerance(scene, index) + accuracy).collect();
        let placements = nearmiss_oracle::placements(scene, answers, truths, &tolerances).into_iter().enumerate();
        let verdict = |(index, placement): (usize, Placement)| Self {
            placement,
            ..Self::of([&answers[index], &truths[index]], scene, index, tolerances[index], unit)
        };
        placements.map(verdict).collect()
    }

    /// `tolerance` is how far a length may be off, and `unit` is what an error is a fraction of.
    fn of([answer, truth]: [&Answer; 2], scene: &Scene, index: usize, tolerance: f64, unit: f64) -> Self {
        // A depth counts as a distance below zero, and its hit is to be inside.
        let length = |said: f64, is: f64, hit| Self::of_length([said, is], hit, tolerance, unit);
        match (answer, truth) {
            (&Answer::Hit(said), &Answer::Hit(is)) => Self::of_hit(said, is),
            (Answer::Set(said), Answer::Set(is)) => Self::of_set(said, is, spell_pair),
            (Answer::Events(said), Answer::Events(is)) => Self::of_set(&said.begun, &is.begun, spell_pair),
            (Answer::Contacts(said), Answer::Contacts(is)) => {
                let depth = length(-deepest(said), -deepest(is), |x| x < 0.0);
                let hit = Self::of_hit(!said.is_empty(), !is.is_empty());
                Self { wrong_depth: depth.is_wrong(), error: depth.error, both_zero: depth.both_zero, ..hit }
            }
            (Answer::Impacts(said), Answer::Impacts(is)) => Self::of_set(said, is, |impact| format!("({impact})")),
            (Answer::FirstContact(said), &Answer::Bracket(is)) => Self::of_time(said.map(|touch| touch.time), is),
            (Answer::Distance(said), Answer::Distance(is)) => length(said.distance, is.distance, |x| x <= 0.0),
            (Answer::SignedDistance(said), Answer::SignedDistance(is)) => {
                Self { near_surface: is.value.abs() < NEAR * unit, ..length(said.value, is.value, |x| x < 0.0) }
            }
            (Answer::Penetration(said), Answer::Penetration(is)) => length(-said.value, -is.value, |x| x < 0.0),
            // So does a volume.
            (Answer::Volume(said), Answer::Volume(is)) => {
                Self::of_length([-said, -is], |x| x < 0.0, volume_tolerance(scene, index), unit)
            }
            _ => Self { too_close: true, too_far: true, ..Self::default() },
        }
    }

    pub(crate) fn is_wrong(&self) -> bool {
        self.too_close || self.too_far || self.is_misplaced()
    }

    /// Whether a point, a normal or the depth of a contact is wrong.
    pub(crate) fn is_misplaced(&self) -> bool {
        self.placement.wrong_point || self.placement.wrong_normal || self.wrong_depth
    }

    /// What is wrong with an answer, as in "gives 0 for 1".
    pub(crate) fn describe(&self, answer: &Answer, truth: &Answer) -> String {
        let some = |members: &str| match members.match_indices('(').nth(3) {
            Some((end, _)) => format!("{} and {} more", &members[..end], members[end..].matches('(').count()),
            None => members.to_owned(),
        };
        let or_none =
            |answer| Some(crate::run::headline(answer)).filter(|text| !text.is_empty()).unwrap_or("none".into());
        match (&*self.missed, &*self.invented) {
            _ if !self.too_close && !self.too_far => {
                format!("gives {}, but {}", or_none(answer), self.misplacement(answer, truth))
            }
            ("", "") => format!("gives {} for {}", or_none(answer), or_none(truth)),
            (missed, "") => format!("misses {}", some(missed)),
            ("", invented) => format!("invents {}", some(invented)),
            (missed, invented) => format!("misses {}, and invents {}", some(missed), some(invented)),
        }
    }

    fn misplacement(&self, answer: &Answer, truth: &Answer) -> String {
        match (answer, truth, self.placement.normal_degrees) {
            (Answer::Contacts(said), Answer::Contacts(is), _) if self.wrong_depth => {
                format!("a depth of {} for {}", deepest(said), deepest(is))
            }
            _ if self.placement.wrong_point => "at a wrong point".into(),
            (.., Some(degrees)) if degrees >= 0.1 => format!("with a normal that is {degrees:.1}° off"),
            _ => "with a wrong normal".into(),
        }
    }

    pub(crate) fn breaks(&self, guarantee: Guarantee) -> bool {
        match guarantee {
            Guarantee::Exact => self.is_wrong(),
            Guarantee::Conservative => self.too_far,
            Guarantee::Sound => self.too_close || self.placement.wrong_point,
            _ => false,
        }
    }

    fn of_hit(said: bool, is: bool) -> Self {
        let (too_close, too_far) = (said && !is, is && !said);
        Self {
            positives: is.into(),
            suspects: (!is).into(),
            false_positives: too_close.into(),
            false_negatives: too_far.into(),
            too_close,
            too_far,
            ..Self::default()
        }
    }

    fn of_set<T: Copy + Ord>(said: &[T], is: &[T], spell: fn(T) -> String) -> Self {
        let (mut missed, mut invented, mut i, mut j) = (Vec::new(), Vec::new(), 0, 0);
        while i < said.len() && j < is.len() {
            let order = said[i].cmp(&is[j]);
            match order {
                Ordering::Less => invented.push(said[i]),
                Ordering::Greater => missed.push(is[j]),
                Ordering::Equal => {}
            }
            (i, j) = (i + usize::from(order.is_le()), j + usize::from(order.is_ge()));
        }
        invented.extend(&said[i..]);
        missed.extend(&is[j..]);
        Self {
            positives: is.len() as u64,
            suspects: said.len() as u64,
            false_positives: invented.len() as u64,
            false_negatives: missed.len() as u64,
            too_close: !invented.is_empty(),
            too_far: !missed.is_empty(),
            missed: missed.into_iter().map(spell).collect(),
            invented: invented.into_iter().map(spell).collect(),
            ..Self::default()
        }
    }

    /// Where the oracle cannot tell whether the bodies touch, neither answer is a miss or a false hit.
    fn of_time(said: Option<f64>, [earliest, latest]: [f64; 2]) -> Self {
        let (is_hit, is_clear) = (latest.is_finite(), earliest.is_infinite());
        let (time, is_no_time) = (said.unwrap_or(f64::INFINITY), said.is_some_and(|time| !(0.0..=1.0).contains(&time)));
        let too_close = is_no_time || time < earliest - TIME_TOLERANCE;
        let too_far = is_no_time || time > latest + TIME_TOLERANCE;
        let error = if too_close || too_far { (earliest - time).max(time - latest).abs().min(1.0) } else { 0.0 };
        Self {
            positives: is_hit.into(),
            suspects: is_clear.into(),
            false_positives: (is_clear && said.is_some()).into(),
            false_negatives: (is_hit && said.is_none()).into(),
            too_close,
            too_far,
            error: said.filter(|_| !is_clear).map(|_| error),
            ..Self::default()
        }
    }

    /// A right length is neither a false hit nor a miss, and NaN is wrong both ways.
    fn of_length([said, is]: [f64; 2], is_hit: fn(f64) -> bool, tolerance: f64, unit: f64) -> Self {
        let (too_close, too_far) = (said.is_nan() || said < is - tolerance, said.is_nan() || said > is + tolerance);
        let wrong = too_close || too_far;
        let error = if said.is_nan() { f64::INFINITY } else { (said - is).abs() / unit };
        let hit = Self::of_hit(is_hit(if wrong { said } else { is }), is_hit(is));
        Self {
            too_close,
            too_far,
            error: Some(if wrong { error } else { 0.0 }),
            both_zero: said == 0.0 && is == 0.0,
            ..hit
        }
    }
}

pub(crate) fn spell_pair([a, b]: [u32; 2]) -> String {
    format!("({a} {b})")
}

/// Zero if there is none, and NaN if any depth is.
fn deepest(contacts: &[ContactPoint]) -> f64 {
    contacts.iter().map(|contact| contact.depth).fold(0.0, |most, it| if it > most || it.is_nan() { it } else { most })
}

/// How far a distance may be off at one sample. The largest coordinate is taken over the boxes of both
/// meshes and the translation, since a posed vertex is rounded at the size of all three.
pub(crate) fn distance_tolerance(scene: &Scene, index: usize) -> f64 {
    let ([a, b], point) = match scene {
        Scene::Pair(pair) => (boxes_at(pair, index), *pair.poses[index].translation()),
        Scene::Points(scene) => ([*scene.mesh.bounds(); 2], scene.points[index]),
        _ => return 0.0,
    };
    let corners = [a.min, a.max, b.min, b.max, point];
    DISTANCE_TOLERANCE * corners.iter().map(|corner| corner.amax()).fold(0.0, f64::max)
}

/// The smaller diagonal, unless that mesh is a point.
fn unit_length(scene: &Scene) -> f64 {
    let meshes = match scene {
        Scene::Pair(pair) => [&pair.a, &pair.b],
        Scene::Points(scene) => [&scene.mesh; 2],
        _ => return 1.0,
    };
    meshes.map(|mesh| mesh.diagonal()).into_iter().filter(|&length| length > 0.0).reduce(f64::min).unwrap_or(1.0)
}

/// What the surface of the smaller box sweeps when it moves by the tolerance of a distance.
fn volume_tolerance(scene: &Scene, index: usize) -> f64 {
    let Scene::Pair(pair) = scene else { return 0.0 };
    let [a, b] = boxes_at(pair, index).map(|bounds| bounds.surface_area());
    distance_tolerance(scene, index) * a.min(b)
}

fn boxes_at(pair: &PairScene, index: usize) -> [Aabb; 2] {
    [0, 1].map(|side| match &pair.animations[side] {
        Some(animation) => *animation.bounds(index),
        None => *[&pair.a, &pair.b][side].bounds(),
    })
}

/// The smaller of the volumes that the meshes enclose at first.
fn unit_volume(scene: &Scene) -> f64 {
    let Scene::Pair(pair) = scene else { return 1.0 };
    let volumes = [&pair.a, &pair.b].map(|mesh| Solid::of(mesh).map_or(0.0, |solid| solid.volume()));
    volumes.into_iter().filter(|&volume| volume > 0.0).reduce(f64::min).unwrap_or(1.0)
}
