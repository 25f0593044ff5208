//! `poses`: where the samples of a pair come from.

use std::sync::Arc;

use nearmiss_formats::FileKind;
use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Aabb;

use super::{Layout, MOST_POSES, Poses, gap_poses, parse_poses, path_poses, uniform_poses};
use crate::Value;
use crate::region::{self, REGION};
use crate::yaml::{Fields, Files, Form, InputError, Key, Map, Node, Place, file_name};

const FILE: Key = Key::new("file", Form::File, "A table of tx,ty,tz,qx,qy,qz,qw, or of matrices");
const UNIFORM: Key = Key::new(
    "uniform",
    REGION,
    "Uniform rotations, with B in a box: `auto`, or its `min` and `max`",
);
const PATH: Key = Key::new(
    "path",
    Form::Map(|| Map::new("path", [STEP])),
    "B tumbles smoothly in and out of contact",
);
const STEP: Key = Key::or(
    "step",
    Form::Positive,
    Value::Number(0.01),
    "How far B's points move in a frame, in smaller diagonals",
);
const GAPS: Key = Key::new(
    "gaps",
    Form::List(&Form::Number),
    "Gaps from first contact, in smaller diagonals. A negative one is travel past it",
);
pub(crate) const COUNT: Key = Key::or(
    "count",
    Form::Whole(1, MOST_POSES as u64),
    Value::Integer(100),
    "How many poses to make; with `gaps`, for each",
);
const SEQUENCE: Key = Key::or(
    "sequence",
    Form::Flag,
    Value::Flag(false),
    "Whether the file's rows are frames of one motion",
);
const LAYOUT: Key = Key::new(
    "layout",
    Form::Word(|| Layout::ALL.map(Layout::name).into()),
    "The order of the columns, for a file without a header",
);

pub(crate) fn keys() -> Map {
    Map::new("poses", []).with_one_of([FILE, UNIFORM, PATH, GAPS]).with([COUNT, SEQUENCE, LAYOUT])
}

pub(crate) struct PoseSpec {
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
    pub(crate) fn read(
        node: &Node,
        frames: Option<usize>,
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let fields = Fields::of(node, &keys())?;
        let (key, value) = fields.one_of(&keys(), "poses come from one source")?;
        let source = if key == FILE.name {
            fields.refuse(&[COUNT], "each row of the file is a pose")?;
            let (path, word) = (value.path()?, fields.word(&LAYOUT)?.unwrap_or_default());
            let layout = Layout::ALL.into_iter().find(|layout| layout.name() == word);
            let poses = files.parsed(
                (&path, &value.place),
                (FileKind::Table, word),
                |path, bytes, _| parse_poses(path, bytes, layout),
            )?;
            PoseSource::File { name: file_name(&path), poses, sequence: fields.flag(&SEQUENCE)? }
        } else {
            fields.refuse(&[SEQUENCE, LAYOUT], "this is for a `file` of poses")?;
            match key {
                _ if key == UNIFORM.name => PoseSource::Uniform(region::read(value)?),
                _ if key == PATH.name => {
                    PoseSource::Path { step: fields.map(&PATH)?.number(&STEP)? }
                }
                _ => PoseSource::Gaps(fields.numbers(&GAPS)?),
            }
        };
        let count = match (&source, frames) {
            (PoseSource::File { poses, .. }, None) => poses.poses.len(),
            (PoseSource::File { name, poses, .. }, Some(frames))
                if ![1, frames].contains(&poses.poses.len()) =>
            {
                let rows = poses.poses.len();
                return Err(value.place.error(format!(
                    "{name} has {rows} poses for {frames} frames; give one, or one a frame"
                )));
            }
            (PoseSource::Gaps(_), Some(_)) => {
                return Err(value.place.error(
                    "`gaps` measures from the first contact of rigid meshes, but a mesh here \
                     deforms from sample to sample; use `uniform`, `path` or `file`, or remove \
                     `poses`",
                ));
            }
            (_, Some(frames)) => match fields.get(&COUNT) {
                Some(count) if count.whole(frames as u64..=frames as u64).is_err() => {
                    return Err(count.place.error(format!(
                        "each of the {frames} frames gets one pose; remove `count`"
                    )));
                }
                _ => frames,
            },
            (_, None) => {
                let most = if let PoseSource::Gaps(gaps) = &source {
                    MOST_POSES / gaps.len()
                } else {
                    MOST_POSES
                };
                fields.whole(&Key { form: Form::Whole(1, most as u64), ..COUNT })? as usize
            }
        };
        Ok(Self { source, count, place: node.place.clone() })
    }

    /// How many poses there will be.
    pub(crate) fn samples(&self) -> usize {
        match &self.source {
            PoseSource::Gaps(gaps) => gaps.len() * self.count,
            _ => self.count,
        }
    }

    /// Its `gaps`, if it has any, and the poses that each gets.
    pub(crate) fn gaps(&self) -> Option<(&[f64], usize)> {
        if let PoseSource::Gaps(gaps) = &self.source { Some((gaps, self.count)) } else { None }
    }

    pub(crate) fn describe(&self) -> String {
        let samples = self.samples();
        match &self.source {
            PoseSource::File { name, poses, .. } if poses.poses.len() < samples => {
                format!("one pose from {name}")
            }
            PoseSource::File { name, .. } => format!("{samples} poses from {name}"),
            PoseSource::Uniform(_) => format!("{samples} poses, uniform in a box"),
            PoseSource::Path { .. } => format!("{samples} poses along a coherent path"),
            PoseSource::Gaps(gaps) => {
                format!("{} poses at each of {} gaps", self.count, gaps.len())
            }
        }
    }

    /// `done` is called for each pose that takes a search to find. Of those, about `most` are made.
    pub(crate) fn make(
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
            PoseSource::Gaps(gaps) => {
                gap_poses(a, b, gaps, self.count.min(most.div_ceil(gaps.len())), seed, done)
            }
        };
        made.map_err(|error| self.place.error(error))
    }
}

fn hold_only_pose(poses: &mut Poses, frames: usize) {
    poses.poses = poses.poses.repeat(frames);
    poses.gaps.iter_mut().for_each(|gaps| *gaps = gaps.repeat(frames));
    poses
        .labels
        .iter_mut()
        .for_each(|label| label.values = vec![label.values.clone(); frames].concat());
}
