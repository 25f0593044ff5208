//! `poses`: where the samples of a pair come from.

use std::sync::Arc;

use nearmiss_formats::FileKind;
use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Aabb;

use super::fit::{self, Fit};
use super::{
    LabelColumn, Layout, MOST_POSES, Poses, gap_poses, parse_poses, path_poses, uniform_poses,
};
use crate::Value;
use crate::region::{self, REGION};
use crate::score::least_positive;
use crate::yaml::{Fields, Files, Form, InputError, Key, Map, Node, Place, conversion, file_name};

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
    Form::List(&Form::Either(&[Form::Number, Form::WithUnit("0.5 mm")])),
    "Gaps from first contact, in smaller diagonals or with a unit. A negative one is travel past \
     it",
);
const FIT: Key = Key::new(
    "fit",
    Form::Map(fit::keys),
    "A nominal pose, with errors of translation and angle within tolerances",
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
    Map::new("poses", [])
        .with_one_of([FILE, UNIFORM, PATH, GAPS, FIT])
        .with([COUNT, SEQUENCE, LAYOUT])
}

pub(crate) struct PoseSpec {
    source: PoseSource,
    /// For each gap, or else in all.
    count: usize,
    /// The scene's.
    unit: Option<&'static str>,
    place: Place,
}

enum PoseSource {
    File { name: String, poses: Arc<Poses>, sequence: bool },
    Uniform(Option<Aabb>),
    Path { step: f64 },
    Gaps(Vec<Gap>),
    Fit(Box<Fit>),
}

enum Gap {
    Fraction(f64),
    Length(f64),
}

impl PoseSpec {
    /// With `frames`, a mesh deforms, and there is one pose for each of its frames.
    pub(crate) fn read(
        node: &Node,
        frames: Option<usize>,
        unit: Option<&'static str>,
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
                _ if key == FIT.name => PoseSource::Fit(Fit::read(value, unit)?.into()),
                _ => {
                    let gap = |node: &Node| match node.real_length(unit)? {
                        Some(length) => Ok(Gap::Length(length)),
                        None => node.number().map(Gap::Fraction),
                    };
                    PoseSource::Gaps(
                        value.one_or_more()?.iter().map(gap).collect::<Result<_, _>>()?,
                    )
                }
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
        Ok(Self { source, count, unit, place: node.place.clone() })
    }

    /// How many poses there will be.
    pub(crate) fn samples(&self) -> usize {
        match &self.source {
            PoseSource::Gaps(gaps) => gaps.len() * self.count,
            _ => self.count,
        }
    }

    /// Its `gaps` as fractions of a diagonal, if it has any, and the poses that each gets.
    pub(crate) fn gaps(&self, diagonal: f64) -> Option<(Vec<f64>, usize)> {
        let PoseSource::Gaps(gaps) = &self.source else { return None };
        let fraction = |gap: &Gap| match *gap {
            Gap::Fraction(fraction) => fraction,
            Gap::Length(length) => length / diagonal,
        };
        Some((gaps.iter().map(fraction).collect(), self.count))
    }

    /// Adds a label such as `gap_mm`, if the scene has a unit.
    pub(crate) fn label_real_gaps(&self, poses: &mut Poses, diagonal: f64) {
        let Some((unit, gaps)) = self.unit.zip(poses.gaps.as_ref()) else { return };
        // Rounding undoes the division by the diagonal.
        let values = gaps.iter().map(|gap| ((gap * diagonal) as f32).to_string()).collect();
        poses.labels.push(LabelColumn { name: format!("gap_{unit}"), values });
    }

    pub(crate) fn describe(&self) -> String {
        let samples = self.samples();
        match &self.source {
            PoseSource::File { name, poses, .. } if poses.poses.len() < samples => {
                format!("one pose from {name}")
            }
            PoseSource::File { name, .. } => format!("{samples} poses from {name}"),
            PoseSource::Uniform(_) => format!("{samples} poses, uniform in a box"),
            PoseSource::Fit(_) => format!("{samples} poses within the tolerances of a fit"),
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
                if let Some(factor) = conversion(poses.metres, self.unit) {
                    for pose in &mut poses.poses {
                        let moved = pose.with_translation(pose.translation() * factor);
                        *pose = moved.map_err(|error| self.place.error(error))?;
                    }
                }
                if poses.poses.len() < self.count {
                    hold_only_pose(&mut poses, self.count);
                }
                Ok(poses)
            }
            PoseSource::Uniform(region) => uniform_poses(a, b, self.count, *region, seed),
            PoseSource::Path { step } => path_poses(a, b, self.count, *step, seed),
            PoseSource::Fit(fit) => fit.poses(b, self.count, seed),
            PoseSource::Gaps(_) => {
                let diagonal = least_positive([a.diagonal(), b.diagonal()]);
                let (gaps, count) = self.gaps(diagonal).unwrap_or_default();
                gap_poses(a, b, &gaps, count.min(most.div_ceil(gaps.len())), seed, done).map(
                    |mut made| {
                        self.label_real_gaps(&mut made, diagonal);
                        made
                    },
                )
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
