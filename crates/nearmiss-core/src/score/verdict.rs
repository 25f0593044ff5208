//! An answer against the oracle's.

use std::cmp::Ordering;

use super::placement::Placement;
use crate::Guarantee;

/// How one answer differs from the truth.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict {
    /// The true hits, or true members: what could be missed.
    pub positives: u64,
    /// The true misses, or reported members: what could be a false hit.
    pub suspects: u64,
    /// Invented hits, or members.
    pub false_positives: u64,
    /// Missed hits, or members.
    pub false_negatives: u64,
    /// It puts the meshes closer than they are: an invented hit, a distance too short or a contact
    /// too early.
    pub too_close: bool,
    /// It puts them further apart: a missed hit, a distance too long or a contact too late.
    pub too_far: bool,
    /// For a distance, the error as a fraction of the smaller diagonal, and for a volume of the
    /// smaller solid; zero within the tolerance.
    pub error: Option<f64>,
    /// For a length, whether answer and truth are both zero, which says nothing of its accuracy.
    pub both_zero: bool,
    /// For a length, a volume or a time: the true value, and how far the answer is from it. Deeper
    /// is less.
    pub value: Option<[f64; 2]>,
    /// Whether the answer has a point.
    pub has_point: bool,
    /// Whether its points and normals are right.
    pub placement: Placement,
    /// What else is wrong with it, as in "a depth of 1 for 2".
    pub misplaced: Option<String>,
    /// For a set, the true members that it lacks, each in brackets.
    pub missed: String,
    /// For a set, the members that are false or repeated.
    pub invented: String,
    /// Where a scene has named parts: the two that the answer is about, and those that the truth
    /// is.
    pub parts: [Option<[String; 2]>; 2],
}

impl Verdict {
    /// Whether the answer is wrong in any way.
    pub fn is_wrong(&self) -> bool {
        self.too_close || self.too_far || self.is_misplaced()
    }

    /// Whether a point, a normal or the depth of a contact is wrong.
    pub fn is_misplaced(&self) -> bool {
        self.placement.wrong_point || self.placement.wrong_normal || self.misplaced.is_some()
    }

    /// What is wrong with an answer, from its headline and the truth's, as in "gives 0 instead of 1".
    pub fn describe(&self, headlines: [String; 2]) -> String {
        let some = |members: &str| match members.match_indices('(').nth(3) {
            Some((end, _)) => {
                format!("{} and {} more", &members[..end], members[end..].matches('(').count())
            }
            None => members.to_owned(),
        };
        let [answer, truth] =
            headlines.map(|text| if text.is_empty() { "none".into() } else { text });
        match (&*self.missed, &*self.invented) {
            _ if !self.is_wrong() => format!("gives {answer}, which is right"),
            _ if !self.too_close && !self.too_far => {
                format!("gives {answer}, but {}", self.misplacement())
            }
            ("", "") => format!("gives {answer} instead of {truth}"),
            (missed, "") => format!("misses {}", some(missed)),
            ("", invented) => format!("invents {}", some(invented)),
            (missed, invented) => {
                format!("misses {}, and invents {}", some(missed), some(invented))
            }
        }
    }

    fn misplacement(&self) -> String {
        match (&self.misplaced, self.placement.normal_degrees) {
            (Some(fault), _) => fault.clone(),
            _ if self.placement.wrong_point => "at a wrong point".into(),
            (_, Some(degrees)) if degrees >= 0.1 => {
                format!("with a normal that is {degrees:.1}° off")
            }
            _ => "with a wrong normal".into(),
        }
    }

    /// Whether the answer is one that this guarantee forbids.
    pub fn breaks(&self, guarantee: Guarantee) -> bool {
        match guarantee {
            Guarantee::Exact => self.is_wrong(),
            Guarantee::Conservative => self.too_far,
            Guarantee::Sound => self.too_close || self.placement.wrong_point,
            Guarantee::Approximate => false,
        }
    }

    /// Of a yes or a no.
    pub fn of_hit(said: bool, is: bool) -> Self {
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

    /// Of a set. Both are sorted.
    pub fn of_set<T: Copy + Ord>(said: &[T], is: &[T], spell: fn(T) -> String) -> Self {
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

    /// A right length is neither a false hit nor a miss, and NaN is wrong both ways. Less is
    /// closer, so a depth or a volume is given below zero. `tolerance` is how far it may be off,
    /// and `unit` is what an error is a fraction of.
    pub fn of_length(
        [said, is]: [f64; 2],
        is_hit: fn(f64) -> bool,
        tolerance: f64,
        unit: f64,
    ) -> Self {
        let (too_close, too_far) =
            (said.is_nan() || said < is - tolerance, said.is_nan() || said > is + tolerance);
        let wrong = too_close || too_far;
        let error = if said.is_nan() { f64::INFINITY } else { (said - is).abs() / unit };
        let hit = Self::of_hit(is_hit(if wrong { said } else { is }), is_hit(is));
        Self {
            too_close,
            too_far,
            error: Some(if wrong { error } else { 0.0 }),
            both_zero: said == 0.0 && is == 0.0,
            value: is.is_finite().then_some([
                is,
                if !wrong {
                    0.0
                } else if said.is_finite() {
                    (said - is).abs()
                } else {
                    f64::INFINITY
                },
            ]),
            ..hit
        }
    }
}
