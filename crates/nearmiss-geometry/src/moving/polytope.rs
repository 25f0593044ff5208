//! Boxes and triangles in translation, by separating axes.
//!
//! Along each axis the two projections overlap for one interval of time. The shapes touch while all
//! of them do, so the last axis to close gives the time and the normal.

use super::Contact;
use super::axes::{Convex, all_quick, thorough};
use super::common_point::common_point;
use crate::volume::Obb;
use crate::{Triangle, Vec3, rounding_slack};

/// The time that the allowance for rounding takes is given back, where an axis closes at this share
/// of the speed or more. Along a slower one the shapes slide, and rounding alone could set the
/// time.
const HEAD_ON: f64 = 1.0 / 16.0;

/// A solid box or a triangle. Any two can be swept against each other.
///
/// Shapes that come within the rounding of their coordinates, about 10⁻¹⁴ of the largest, count as
/// touching.
pub trait Polytope: Convex {
    /// Whether `other` touches this shape at any time while it moves by `shift`.
    ///
    /// An axis separates them if it does at both ends of the step, on the same side. To the axes of
    /// a test at rest, the motion adds the cross product of `shift` with each edge.
    fn is_touched_by(&self, other: &impl Polytope, shift: &Vec3) -> bool {
        let rounding = rounding(self, other, shift);
        let meet = |axis: &Vec3| {
            let ([low, high], [from, to], travel) =
                (self.span(axis), other.span(axis), axis.dot(shift));
            let lean = rounding * axis.abs().sum();
            from + travel.min(0.0) <= high + lean && to + travel.max(0.0) >= low - lean
        };
        let edges = [self.edges(), other.edges()];
        all_quick(self, other, meet)
            && edges.as_flattened().iter().all(|edge| meet(&shift.cross(edge)))
            && thorough(&[edges.as_flattened(), &[*shift]].concat()).iter().all(meet)
    }

    /// The first contact with `other` while it moves by `shift`.
    ///
    /// For shapes that meet from the start, the normal is along the axis of least overlap.
    fn first_contact(&self, other: &impl Polytope, shift: &Vec3) -> Option<Contact> {
        let rounding = rounding(self, other, shift);
        let (time, normal) = self.time_and_normal(other, shift, rounding, 1.0)?;
        Some(Contact {
            time,
            normal,
            point: self.point_of_contact(other, &(shift * time), rounding),
        })
    }

    /// The first part of [`first_contact`](Self::first_contact), for a search among many pairs. A
    /// contact after `limit` is none, and shapes that come within `rounding` touch.
    fn time_and_normal(
        &self,
        other: &impl Polytope,
        shift: &Vec3,
        rounding: f64,
        limit: f64,
    ) -> Option<(f64, Vec3)> {
        self.earliest_contact(other, shift, rounding, limit)?;
        let axes = thorough([self.edges(), other.edges()].as_flattened());
        let (mut window, mut time, mut normal) = (Window::until(1.0), 0.0, None);
        for axis in &axes {
            let (spans, speed) = ([self.span(axis), other.span(axis)], axis.dot(shift));
            let closes = window.narrow(spans, speed, rounding);
            let refund =
                if speed.abs() >= HEAD_ON * shift.norm() { rounding / speed.abs() } else { 0.0 };
            if closes + refund > time && closes > 0.0 {
                (time, normal) = (closes + refund, Some(axis * speed.signum()));
            }
        }
        let time = window.is_open().then(|| time.min(window.last))?;
        (window.first <= limit)
            .then(|| (time, normal.unwrap_or_else(|| least_overlap(self, other, &axes))))
    }

    /// The second part: a point of both, once `other` has moved by `travel` and is within
    /// `rounding`.
    fn point_of_contact(&self, other: &impl Polytope, travel: &Vec3, rounding: f64) -> Vec3 {
        common_point(self, &other.shifted(travel), rounding)
    }

    /// A time before which `other` stays more than `margin` away, or `None` if it does so until
    /// `limit`.
    ///
    /// This is the textbook test alone, for culling. It is tight unless the shapes are degenerate
    /// or coplanar. The margin must cover rounding too: see [`rounding_slack`].
    #[inline]
    fn earliest_contact(
        &self,
        other: &impl Polytope,
        shift: &Vec3,
        margin: f64,
        limit: f64,
    ) -> Option<f64> {
        let mut window = Window::until(limit);
        let stays_open = |axis: &Vec3| {
            // The last term stands for all that underflows in an axis made of very short edges.
            let lean = margin * axis.abs().sum() + f64::MIN_POSITIVE;
            window.narrow([self.span(axis), other.span(axis)], axis.dot(shift), lean);
            window.is_open()
        };
        all_quick(self, other, stays_open).then_some(window.first)
    }
}

impl Polytope for Obb {}
impl Polytope for Triangle {}

fn rounding(a: &impl Convex, b: &impl Convex, shift: &Vec3) -> f64 {
    rounding_slack(a.reach() + b.reach() + shift.norm()) / 4.0
}

/// The times at which no axis so far separates the shapes.
struct Window {
    first: f64,
    last: f64,
}

impl Window {
    #[inline(always)]
    fn until(last: f64) -> Self {
        Self { first: 0.0, last }
    }

    #[inline(always)]
    fn is_open(&self) -> bool {
        self.first <= self.last
    }

    /// Takes in one axis, along which the second span moves at `speed`. Gives the time at which it
    /// closes.
    #[inline(always)]
    fn narrow(&mut self, [[low, high], [from, to]]: [[f64; 2]; 2], speed: f64, lean: f64) -> f64 {
        let (ahead, behind) =
            if speed < 0.0 { (from - high, to - low) } else { (low - to, high - from) };
        // Without speed the times are infinite, or NaN for spans that just touch, which fails both
        // comparisons.
        let slowness = speed.abs().recip();
        let (closes, opens) = ((ahead - lean) * slowness, (behind + lean) * slowness);
        self.first = if closes > self.first { closes } else { self.first };
        self.last = if opens < self.last { opens } else { self.last };
        closes
    }
}

/// The direction in which A leaves B soonest.
fn least_overlap(a: &impl Convex, b: &impl Convex, axes: &[Vec3]) -> Vec3 {
    let ways = axes.iter().flat_map(|axis| {
        let ([low, high], [from, to]) = (a.span(axis), b.span(axis));
        [(to - low, *axis), (high - from, -axis)]
    });
    ways.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::x(), |(_, way)| way)
}
