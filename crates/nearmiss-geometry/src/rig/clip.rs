//! Keyframes, interpolated as glTF prescribes.

use nalgebra::Vector4;
use serde::{Deserialize, Serialize};

use super::{Placement, RigError};

/// What a channel sets: a part of a bone's placement, or the weight of a morph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// From the first three numbers of a value.
    Translation,
    /// A quaternion.
    Rotation,
    /// From the first three numbers.
    Scale,
    /// From the first number.
    Weight,
}

/// What happens between two keyframes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier holds.
    Step,
    /// A straight line, or for a rotation the shortest turn at a constant rate.
    Linear,
    /// A Hermite spline. Each keyframe has three values: the tangent in, the value and the tangent
    /// out.
    Cubic,
}

/// The keyframes of one part of one bone, or of one morph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    subject: usize,
    target: Target,
    interpolation: Interpolation,
    times: Vec<f64>,
    values: Vec<Vector4<f64>>,
}

impl Channel {
    /// `subject` is the bone, or for a weight the morph. The times are in seconds.
    pub fn new(
        subject: usize,
        target: Target,
        interpolation: Interpolation,
        times: Vec<f64>,
        values: Vec<[f64; 4]>,
    ) -> Result<Self, RigError> {
        let each = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        if times.is_empty() || values.len() != each * times.len() {
            return Err(RigError(format!(
                "it has {} values for {} times",
                values.len(),
                times.len()
            )));
        }
        if !times.is_sorted() || !times.iter().chain(values.as_flattened()).all(|x| x.is_finite()) {
            return Err(RigError("its times do not rise, or a number is not finite".into()));
        }
        Ok(Self {
            subject,
            target,
            interpolation,
            times,
            values: values.into_iter().map(Vector4::from).collect(),
        })
    }

    fn at(&self, time: f64) -> Vector4<f64> {
        let next = self.times.partition_point(|&key| key <= time);
        let value = |key: usize| {
            self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }]
        };
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) =
            (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let t = (time - self.times[next - 1]) / span;
        match (self.interpolation, self.target) {
            (Interpolation::Cubic, _) => {
                let tangents = self.values[3 * next - 1] * (1.0 - t) - self.values[3 * next] * t;
                from.lerp(&to, t * t * (3.0 - 2.0 * t)) + tangents * (span * t * (1.0 - t))
            }
            (_, Target::Rotation) => slerp(from, to, t),
            _ => from.lerp(&to, t),
        }
    }
}

fn slerp(from: Vector4<f64>, to: Vector4<f64>, t: f64) -> Vector4<f64> {
    let (from, to) = (from.normalize(), to.normalize() * 1.0_f64.copysign(from.dot(&to)));
    let angle = 2.0 * libm::atan2((to - from).norm(), (to + from).norm());
    // Any length will do for a quaternion, so there is no division by the sine.
    if angle > 0.0 { from * libm::sin((1.0 - t) * angle) + to * libm::sin(t * angle) } else { from }
}

/// One animation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    name: String,
    /// By subject.
    channels: Vec<Channel>,
    duration: f64,
}

impl Clip {
    /// It lasts until its last keyframe.
    pub fn new(name: String, mut channels: Vec<Channel>) -> Self {
        channels.sort_by_key(|channel| channel.subject);
        let duration =
            channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f64::max);
        Self { name, channels, duration }
    }

    /// The same, holding its last keyframes until so many seconds have passed.
    pub fn lasting(self, seconds: f64) -> Self {
        Self { duration: self.duration.max(seconds), ..self }
    }

    /// What an experiment calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In seconds. After that it starts again.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    pub(super) fn bones(&self) -> impl Iterator<Item = usize> {
        self.channels
            .iter()
            .filter(|channel| channel.target != Target::Weight)
            .map(|channel| channel.subject)
    }

    fn within(&self, time: f64) -> f64 {
        if self.duration > 0.0 { time.rem_euclid(self.duration) } else { 0.0 }
    }

    /// Each morph that it moves, with its weight.
    pub(super) fn weights(&self, time: f64) -> impl Iterator<Item = (usize, f64)> {
        let own = self.channels.iter().filter(|channel| channel.target == Target::Weight);
        own.map(move |channel| (channel.subject, channel.at(self.within(time)).x))
    }

    pub(super) fn placement(&self, bone: usize, mut placement: Placement, time: f64) -> Placement {
        let time = self.within(time);
        let own = &self.channels[self.channels.partition_point(|channel| channel.subject < bone)..];
        for channel in own.iter().take_while(|channel| channel.subject == bone) {
            match channel.target {
                Target::Translation => placement.translation = channel.at(time).xyz(),
                Target::Rotation => placement.rotation = channel.at(time).into(),
                Target::Scale => placement.scale = channel.at(time).xyz(),
                Target::Weight => {}
            }
        }
        placement
    }
}

/// A clip that plays on top of another.
#[derive(Debug, Clone, Copy)]
pub struct Overlay<'a> {
    /// The clip.
    pub clip: &'a Clip,
    /// Its time, in seconds.
    pub time: f64,
    /// Its share, from 0 to 1.
    pub weight: f64,
}

impl Overlay<'_> {
    pub(super) fn placement(&self, bone: usize, under: Placement) -> Placement {
        let own = self.clip.placement(bone, under, self.time);
        if own == under {
            return under;
        }
        Placement {
            translation: under.translation.lerp(&own.translation, self.weight),
            rotation: slerp(under.rotation.into(), own.rotation.into(), self.weight).into(),
            scale: under.scale.lerp(&own.scale, self.weight),
        }
    }
}
