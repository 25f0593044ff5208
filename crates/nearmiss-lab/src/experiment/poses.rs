//! `poses`: where the samples of a pair come from.

use std::sync::Arc;

use nearmiss_core::suggest;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};
use nearmiss_scenes::{Layout, MOST_POSES, Poses, gap_poses, path_poses, uniform_poses};

use super::files::{Files, file_name};
use crate::InputError;
use crate::document::{Fields, Kind, Node, Place};

pub(super) struct PoseSpec {
    source: PoseSource,
    /// For each gap, or else in all.
    count: usize,
    place: Place,
}

enum PoseSource {
    File { name: String, poses: Arc<Poses>, sequence: bool },
    Uniform(Option<Aabb>),
    Path { step: f64 },
    Gaps(Vec<f64>),
}

impl PoseSpec {
    /// With `frames`, a mesh deforms, and there is one pose for each of its frames.
    pub(super) fn read(node: &Node, frames: Option<usize>, files: &mut Files) -> Result<Self, InputError> {
        let sources = ["file", "uniform", "path", "gaps"];
        Fields::of(node, &[&sources[..], &["count", "sequence", "layout"]].concat())?;
        let given: Vec<(&str, &Node)> = sources.into_iter().filter_map(|key| Some((key, node.get(key)?))).collect();
        let [(key, value)] = given[..] else {
            return Err(node
                .place
                .error("poses come from one source; give one of `file`, `uniform`, `path` and `gaps`"));
        };
        let others: &[&str] = if key == "file" { &["sequence", "layout"] } else { &["count"] };
        let fields = Fields::of(node, &[&[key], others].concat())?;
        let source = match key {
            "file" => {
                let sequence = fields.or("sequence", false, Node::flag)?;
                let layout = fields.or("layout", None, |node| read_layout(node).map(Some))?;
                PoseSource::File { name: file_name(value)?, poses: files.poses(value, layout)?, sequence }
            }
            "uniform" => PoseSource::Uniform(read_region(value)?),
            "path" => PoseSource::Path { step: Fields::of(value, &["step"])?.or("step", 0.01, Node::positive)? },
            _ => PoseSource::Gaps(value.one_or_more()?.iter().map(Node::number).collect::<Result<_, _>>()?),
        };
        let count = match (&source, frames) {
            (PoseSource::File { poses, .. }, None) => poses.poses.len(),
            (PoseSource::File { name, poses, .. }, Some(frames)) if ![1, frames].contains(&poses.poses.len()) => {
                let rows = poses.poses.len();
                return Err(value
                    .place
                    .error(format!("{name} has {rows} poses for {frames} frames; give one, or one a frame")));
            }
            (PoseSource::Gaps(_), Some(_)) => {
                return Err(value.place.error(
                    "`gaps` measures from the first contact of rigid meshes, but a mesh here deforms from sample to \
                     sample; use `uniform`, `path` or `file`, or remove `poses`",
                ));
            }
            (_, Some(frames)) => match fields.get("count") {
                Some(count) if count.whole(frames as u64..=frames as u64).is_err() => {
                    return Err(count
                        .place
                        .error(format!("each of the {frames} frames gets one pose; remove `count`")));
                }
                _ => frames,
            },
            (_, None) => {
                let most = if let PoseSource::Gaps(gaps) = &source { MOST_POSES / gaps.len() } else { MOST_POSES };
                fields.or("count", 100, |node| node.whole(1..=most as u64))? as usize
            }
        };
        Ok(Self { source, count, place: node.place.clone() })
    }

    /// How many poses there will be.
    pub(super) fn samples(&self) -> usize {
        match &self.source {
            PoseSource::Gaps(gaps) => gaps.len() * self.count,
            _ => self.count,
        }
    }

    pub(super) fn describe(&self) -> String {
        let samples = self.samples();
        match &self.source {
            PoseSource::File { name, poses, .. } if poses.poses.len() < samples => format!("one pose from {name}"),
            PoseSource::File { name, .. } => format!("{samples} poses from {name}"),
            PoseSource::Uniform(_) => format!("{samples} poses, uniform in a box"),
            PoseSource::Path { .. } => format!("{samples} poses along a coherent path"),
            PoseSource::Gaps(gaps) => format!("{} poses at each of {} gaps", self.count, gaps.len()),
        }
    }

    /// `done` is called for each pose that takes a search to find. Of those, about `most` are made.
    pub(super) fn make(
        &self,
        a: &Mesh,
        b: &Mesh,
        seed: u64,
        most: usize,
        done: &(dyn Fn() + Sync),
    ) -> Result<Poses, InputError> {
        let made = match &self.source {
            PoseSource::File { poses, sequence, .. } => {
                let mut poses = Poses::clone(poses);
                poses.sequence = *sequence;
                if poses.poses.len() < self.count {
                    hold_only_pose(&mut poses, self.count);
                }
                Ok(poses)
            }
            PoseSource::Uniform(region) => uniform_poses(a, b, self.count, *region, seed),
            PoseSource::Path { step } => path_poses(a, b, self.count, *step, seed),
            PoseSource::Gaps(gaps) => gap_poses(a, b, gaps, self.count.min(most.div_ceil(gaps.len())), seed, done),
        };
        made.map_err(|error| self.place.error(error))
    }
}

fn read_layout(node: &Node) -> Result<Layout, InputError> {
    let name = node.text()?;
    Layout::ALL.into_iter().find(|layout| layout.name() == name).ok_or_else(|| {
        node.place.error(format!("unknown layout `{name}`; {}", suggest(&name, Layout::ALL.map(Layout::name))))
    })
}

fn hold_only_pose(poses: &mut Poses, frames: usize) {
    poses.poses = poses.poses.repeat(frames);
    poses.gaps.iter_mut().for_each(|gaps| *gaps = gaps.repeat(frames));
    poses.labels.iter_mut().for_each(|label| label.values = vec![label.values.clone(); frames].concat());
}

pub(super) fn read_region(node: &Node) -> Result<Option<Aabb>, InputError> {
    match &node.kind {
        Kind::Null => return Ok(None),
        Kind::Scalar(word) if word.to_string() == "auto" => return Ok(None),
        Kind::Map(_) => {}
        _ => return Err(node.expected("`auto` or {min: [x, y, z], max: [x, y, z]}")),
    }
    let fields = Fields::of(node, &["min", "max"])?;
    let point = |node: &Node| match node.one_or_more()? {
        [x, y, z] => Ok(Vec3::new(x.number()?, y.number()?, z.number()?)),
        _ => Err(node.expected("[x, y, z]")),
    };
    let (min, max) = (point(fields.require("min", "[-1, -1, -1]")?)?, point(fields.require("max", "[1, 1, 1]")?)?);
    if (max - min).min() < 0.0 {
        return Err(node.place.error("`min` exceeds `max` on some axis; swap those two numbers"));
    }
    Ok(Some(Aabb { min, max }))
}
