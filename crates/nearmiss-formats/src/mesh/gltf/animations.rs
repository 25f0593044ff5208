//! The animations of a glTF file, as clips.

use std::collections::HashMap;
use std::ops::Range;

use nearmiss_geometry::rig::{Channel, Clip, Interpolation, Target};
use serde::Deserialize;

use super::accessor::{self, Accessor};
use super::buffers::Buffers;
use super::document::Document;
use super::item;

/// Many channels may share one great accessor, and each gets a copy.
const MOST_KEYFRAMES: usize = 20_000_000;

#[derive(Deserialize)]
pub(super) struct Animation {
    name: Option<String>,
    channels: Vec<AnimationChannel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct AnimationChannel {
    sampler: usize,
    target: ChannelTarget,
}

#[derive(Deserialize)]
struct ChannelTarget {
    node: Option<usize>,
    path: String,
    #[serde(default)]
    extensions: serde_json::Value,
}

#[derive(Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    interpolation: Option<String>,
}

impl Animation {
    /// The nodes whose morph weights it sets.
    pub(super) fn morphed_nodes(&self) -> impl Iterator<Item = usize> {
        let targets = self.channels.iter().filter_map(|channel| channel.target.of_node());
        targets.filter(|(_, target)| *target == Target::Weight).map(|(node, _)| node)
    }
}

impl ChannelTarget {
    /// `None` for what moves no vertex, such as a colour.
    fn of_node(&self) -> Option<(usize, Target)> {
        let (node, path) = match self.extensions["KHR_animation_pointer"]["pointer"].as_str() {
            Some(pointer) => {
                let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
                (node.parse().ok()?, path)
            }
            None => (self.node?, &*self.path),
        };
        let target = match path {
            "translation" => Target::Translation,
            "rotation" => Target::Rotation,
            "scale" => Target::Scale,
            "weights" => Target::Weight,
            _ => return None,
        };
        Some((node, target))
    }
}

pub(super) struct ClipReader<'a, 'b, 'r> {
    pub(super) document: &'a Document,
    pub(super) buffers: &'a Buffers<'b, 'r>,
    /// By node.
    pub(super) bones: &'a HashMap<usize, usize>,
    /// By node.
    pub(super) morphs: &'a HashMap<usize, Range<usize>>,
}

impl ClipReader<'_, '_, '_> {
    pub(super) fn clips(&self, animations: &[Animation]) -> Result<Vec<Clip>, String> {
        let (mut clips, mut numbers) = (Vec::new(), 0_usize);
        for (index, Animation { name, channels, samplers }) in animations.iter().enumerate() {
            let (mut kept, mut duration) = (Vec::new(), 0.0_f64);
            for (number, channel) in channels.iter().enumerate() {
                let mut read = || {
                    let sampler = item(samplers, "samplers", channel.sampler)?;
                    for index in [sampler.input, sampler.output] {
                        numbers = numbers.saturating_add(accessor::count(self.document, index)?);
                    }
                    if numbers > 2 * MOST_KEYFRAMES {
                        return Err(format!(
                            "the animations have over {MOST_KEYFRAMES} keyframes; export fewer"
                        ));
                    }
                    let times = self.times(sampler.input)?;
                    // Even a channel that moves nothing here sets when the clip starts again.
                    duration = times
                        .iter()
                        .copied()
                        .filter(|time| time.is_finite())
                        .fold(duration, f64::max);
                    channel
                        .target
                        .of_node()
                        .map_or(Ok(Vec::new()), |target| self.channels(target, sampler, &times))
                };
                kept.extend(read().map_err(|fault| {
                    format!("`animations[{index}].channels[{number}]`: {fault}")
                })?);
            }
            let name = name
                .clone()
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("clip-{index}"));
            clips.push(Clip::new(name, kept).lasting(duration));
        }
        Ok(clips)
    }

    /// One for a bone, one for each morph target of a node, or none if the rig lacks the node.
    fn channels(
        &self,
        (node, target): (usize, Target),
        sampler: &Sampler,
        times: &[f64],
    ) -> Result<Vec<Channel>, String> {
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(_) => return Err("its `interpolation` is unknown; export the file again".into()),
        };
        let channel = |subject, values| {
            Channel::new(subject, target, interpolation, times.to_vec(), values)
                .map_err(|error| format!("{error}; export the file again"))
        };
        let morphs = self.morphs.get(&node).cloned().unwrap_or_default();
        let subjects = match target {
            Target::Weight => morphs.len(),
            _ => self.bones.contains_key(&node).into(),
        };
        if subjects == 0 {
            return Ok(Vec::new());
        }
        // Values that are all zero need no bytes, so only the times bound their count.
        let count = accessor::count(self.document, sampler.output)?;
        if count / subjects > 3 * times.len() {
            return Err(format!(
                "it has {count} values for {} times; export the file again",
                times.len()
            ));
        }
        if target == Target::Weight {
            let weights = self.all::<1>(sampler.output)?;
            // Each keyframe, and each of its tangents, has a weight for every target.
            let own = |first| {
                weights
                    .iter()
                    .skip(first)
                    .step_by(morphs.len())
                    .map(|&[w]| [w, 0.0, 0.0, 0.0])
                    .collect()
            };
            return morphs
                .clone()
                .enumerate()
                .map(|(first, morph)| channel(morph, own(first)))
                .collect();
        }
        let values = match target {
            Target::Rotation => self.all::<4>(sampler.output)?,
            _ => {
                self.all::<3>(sampler.output)?.into_iter().map(|[x, y, z]| [x, y, z, 0.0]).collect()
            }
        };
        Ok(vec![channel(self.bones[&node], values)?])
    }

    /// Times rise, so only a single one can do without bytes.
    fn times(&self, index: usize) -> Result<Vec<f64>, String> {
        if accessor::count(self.document, index)? > 1 {
            Accessor::<1>::stored(self.document, self.buffers, index)?;
        }
        Ok(self.all::<1>(index)?.into_flattened())
    }

    fn all<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>, String> {
        let accessor = Accessor::<N>::new(self.document, self.buffers, index)?;
        Ok((0..accessor.count).map(|index| accessor.get(index)).collect())
    }
}
