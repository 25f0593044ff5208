//! `configurations` and `edges`: where the samples of a robot come from.

use nearmiss_formats::robot::parse_configurations;
use nearmiss_formats::{FileKind, LabelColumn};
use nearmiss_geometry::robot::Robot;
use rayon::prelude::*;

use super::draw::{self, Drawer};
use super::scene::{Sample, Workcell};
use crate::Value;
use crate::problem::{Fields, Files, Form, InputError, Key, Making, Map, Node};
use crate::random::{Purpose, Stream};
use crate::yaml::file_name;

const MOST_SAMPLES: u64 = 10_000_000;
const FILE: Key = Key::new("file", Form::File, "A table with a column for each joint, by its name");
const GAPS: Key = Key::new(
    "gaps",
    Form::List(&Form::Number),
    "Clearances, in the robot's diagonals. A negative one is how far its fastest link has gone \
     past contact",
);
const PATH: Key = Key::new(
    "path",
    Form::Map(|| Map::new("joint-path", [STEP])),
    "Even steps along straight lines: through the rows of `file`, or else through uniform \
     configurations",
);
const STEP: Key =
    Key::or("step", Form::Positive, Value::Number(0.02), "The length of a step in joint space");
const COUNT: Key = Key::or(
    "count",
    Form::Whole(1, MOST_SAMPLES),
    Value::Integer(100),
    "How many to make; with `gaps`, for each. Without another key, they are uniform within the \
     joints' limits",
);
const ENDS: Key = Key::new("file", Form::File, "A table with the columns from.JOINT and to.JOINT");
const LENGTH: Key = Key::new(
    "length",
    Form::Positive,
    "Random edges of this length in joint space, whose ends are free",
);
const EDGE_COUNT: Key =
    Key::or("count", Form::Whole(1, MOST_SAMPLES), Value::Integer(100), "How many to make");

#[derive(Clone, Default)]
pub(super) struct Samples {
    pub(super) list: Vec<Sample>,
    pub(super) labels: Vec<LabelColumn>,
    pub(super) gaps: Option<Vec<f64>>,
    /// For the scene's description.
    pub(super) words: String,
}

impl Samples {
    fn new(rows: Vec<Vec<f64>>, words: String) -> Self {
        Self { list: rows.into_iter().map(Sample::new).collect(), words, ..Self::default() }
    }

    fn read(
        file: &Node,
        robot: &Robot,
        prefixes: &[&str],
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let path = file.path()?;
        let bytes = files.bytes((&path, &file.place), FileKind::Table)?;
        let (rows, labels) = parse_configurations(&path, &bytes, &robot.variables, prefixes)
            .map_err(|it| InputError(it.to_string()))?;
        let words = format!(
            "{} {} from {}",
            rows.len(),
            ["configurations", "edges"][prefixes.len() - 1],
            file_name(&path)
        );
        Ok(Self { labels, ..Self::new(rows, words) })
    }
}

pub(super) enum Configurations {
    Given(Samples),
    Uniform(usize),
    Gaps(Vec<f64>, usize),
    Path(f64, usize),
}

impl Configurations {
    pub(super) fn keys() -> Map {
        let mistakes = vec![(
            "uniform",
            "configurations are uniform unless another key is given; write `count: 1000` alone",
        )];
        Map { mistakes, ..Map::new("configurations", [FILE, GAPS, PATH, COUNT]) }
    }

    pub(super) fn read(node: &Node, robot: &Robot, files: &mut Files) -> Result<Self, InputError> {
        let fields = Fields::of(node, &Self::keys())?;
        let step = fields.get(&PATH).map(|path| PATH.map(path)?.number(&STEP)).transpose()?;
        if let Some(file) = fields.get(&FILE) {
            fields.refuse(&[GAPS, COUNT], "the file gives the configurations")?;
            let given = Samples::read(file, robot, &[""], files)?;
            let Some(step) = step else { return Ok(Self::Given(given)) };
            let rows = given.list.into_iter().map(|sample| sample.values);
            let length: f64 =
                rows.clone().zip(rows.clone().skip(1)).map(|(a, b)| draw::length(&a, &b)).sum();
            if length / step >= MOST_SAMPLES as f64 {
                return Err(node
                    .place
                    .error(format!("the path has over {MOST_SAMPLES} steps; lengthen `step`")));
            }
            let rows = draw::along(rows, step, usize::MAX);
            let words = format!("{} steps through {}", rows.len(), given.words);
            return Ok(Self::Given(Samples::new(rows, words)));
        }
        let count = fields.whole(&COUNT)? as usize;
        Ok(match (step, fields.get(&GAPS)) {
            (Some(step), _) => fields
                .refuse(&[GAPS], "a path has no set gaps")
                .map(|()| Self::Path(step, count))?,
            (None, Some(_)) => Self::Gaps(fields.numbers(&GAPS)?, count),
            (None, None) => Self::Uniform(count),
        })
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Given(given) => given.list.len(),
            Self::Uniform(count) | Self::Path(_, count) => *count,
            Self::Gaps(gaps, count) => gaps.len() * count,
        }
    }

    pub(super) fn make(&self, cell: &Workcell, making: Making) -> Result<Samples, String> {
        let seed = making.seed_of("configurations");
        let stream = |index: usize| Stream::new(seed, Purpose::Configurations, index);
        let uniform = (0..).map(|index| draw::uniform(&cell.robot, &mut stream(index)));
        Ok(match *self {
            Self::Given(ref given) => given.clone(),
            Self::Uniform(count) => Samples::new(
                uniform.take(count).collect(),
                format!("{count} uniform configurations"),
            ),
            Self::Path(step, count) => {
                // Joints whose limits leave them no room would never get anywhere.
                let rows = draw::along(uniform.take(100 * count), step, count);
                Samples::new(rows, format!("{count} configurations along a path, {step} apart"))
            }
            Self::Gaps(ref levels, count) => {
                let each = count.min(making.most.div_ceil(levels.len()));
                let (gaps, drawer) = (
                    Vec::from_iter(levels.iter().flat_map(|&gap| vec![gap; each])),
                    Drawer::new(cell),
                );
                let rows = each_of(gaps.len(), making, |index| {
                    drawer.at_gap(gaps[index], &mut stream(index % each))
                })?;
                let labels = vec![LabelColumn {
                    name: "gap".into(),
                    values: gaps.iter().map(f64::to_string).collect(),
                }];
                let words =
                    format!("{count} configurations at each of {} gaps from contact", levels.len());
                Samples { labels, gaps: Some(gaps), ..Samples::new(rows, words) }
            }
        })
    }
}

/// On all cores. The first is tried alone, since a fault mostly holds for all.
fn each_of(
    count: usize,
    making: Making,
    make: impl Fn(usize) -> Result<Vec<f64>, String> + Sync,
) -> Result<Vec<Vec<f64>>, String> {
    make(0)?;
    (0..count).into_par_iter().map(&make).inspect(|_| (making.done)()).collect()
}

pub(super) enum Edges {
    Given(Samples),
    Random(f64, usize),
}

impl Edges {
    pub(super) fn keys() -> Map {
        Map::new("edges", []).with_one_of([ENDS, LENGTH]).with([EDGE_COUNT])
    }

    pub(super) fn read(node: &Node, robot: &Robot, files: &mut Files) -> Result<Self, InputError> {
        let fields = Fields::of(node, &Self::keys())?;
        let (kind, value) = fields.one_of(&Self::keys(), "edges come from one source")?;
        if kind == LENGTH.name {
            return Ok(Self::Random(LENGTH.number(value)?, fields.whole(&EDGE_COUNT)? as usize));
        }
        fields.refuse(&[EDGE_COUNT], "the file gives the edges")?;
        Samples::read(value, robot, &["from.", "to."], files).map(Self::Given)
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Given(given) => given.list.len(),
            Self::Random(_, count) => *count,
        }
    }

    pub(super) fn make(&self, cell: &Workcell, making: Making) -> Result<Samples, String> {
        match *self {
            Self::Given(ref given) => Ok(given.clone()),
            Self::Random(length, count) => {
                let (seed, drawer) = (making.seed_of("edges"), Drawer::new(cell));
                let edge =
                    |index| drawer.edge(length, &mut Stream::new(seed, Purpose::Edges, index));
                let words = format!("{count} edges of length {length} with free ends");
                Ok(Samples::new(each_of(count.min(making.most), making, edge)?, words))
            }
        }
    }
}
