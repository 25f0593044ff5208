//! Poses around a nominal one, within tolerances of translation and angle.

use nearmiss_formats::{LabelColumn, SceneError};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_results::quantities::{self, ANGLES};

use super::Poses;
use crate::Value;
use crate::random::{Purpose, Stream};
use crate::yaml::{Fields, Form, InputError, Key, Kind, Map, Node};

const LENGTHS: Form = Form::List(&Form::Either(&[Form::Number, Form::WithUnit("0.1 mm")]));
const TURNS: Form = Form::List(&Form::Either(&[Form::Number, Form::WithUnit("0.5 deg")]));

const AT: Key = Key::new("at", LENGTHS, "B's nominal position. By default, where its file has it");
const RPY: Key =
    Key::new("rpy", TURNS, "Its nominal roll, pitch and yaw, in radians or with `deg`");
const TRANSLATION: Key = Key::new(
    "translation",
    LENGTHS,
    "How far B may be off either way along each of A's axes, or along x, y and z",
);
const ANGLE: Key = Key::new(
    "angle",
    TURNS,
    "How far it may be turned about each, or about x, y and z. Write `deg` or `rad`",
);
const PIVOT: Key = Key::new(
    "pivot",
    LENGTHS,
    "The point of B, in B's frame, that it is turned about. By default, its box's centre",
);
const SPREAD: Key = Key::new(
    "spread",
    Form::Word(|| vec!["uniform", "normal", "limits"]),
    "Each error is `uniform` (the default), `normal` with its tolerance at 3 σ, or at one of its \
     `limits`",
);

pub(super) fn keys() -> Map {
    Map::new("fit", [AT, RPY, TRANSLATION, ANGLE, PIVOT, SPREAD])
}

pub(super) struct Fit {
    nominal: Pose,
    translation: Vec3,
    angle: Vec3,
    pivot: Option<Vec3>,
    spread: &'static str,
}

type Reader<'a> = &'a dyn Fn(&Node) -> Result<f64, InputError>;

fn three(node: &Node, read: Reader) -> Result<Vec3, InputError> {
    match node.zero_or_more() {
        [x, y, z] => Ok(Vec3::new(read(x)?, read(y)?, read(z)?)),
        _ => Err(node.expected("three values, for x, y and z")),
    }
}

fn tolerances(node: &Node, read: Reader) -> Result<Vec3, InputError> {
    let all = if let [only] = node.zero_or_more() {
        Vec3::repeat(read(only)?)
    } else {
        three(node, read)?
    };
    if all.min() < 0.0 { Err(node.expected("tolerances of 0 or more")) } else { Ok(all) }
}

fn radians(node: &Node) -> Result<f64, InputError> {
    let Kind::Scalar(Value::Text(text)) = &node.kind else { return node.number() };
    quantities::parse(text, ANGLES, 1.0).ok_or_else(|| node.expected("an angle, such as `0.5 deg`"))
}

impl Fit {
    pub(super) fn read(node: &Node, unit: Option<&str>) -> Result<Self, InputError> {
        let (fields, length) = (Fields::of(node, &keys())?, &|node: &Node| node.length(unit));
        // Drawings give degrees, and URDF radians, so a bare tolerance could be either.
        let angle = &|node: &Node| match node.number() {
            Ok(bare) if bare != 0.0 => {
                Err(node.expected("an angle with its unit, such as `0.5 deg`"))
            }
            Ok(_) | Err(_) => radians(node),
        };
        let at = fields.read(&AT, |it| three(it, length))?.unwrap_or_default();
        let rpy = fields.read(&RPY, |it| three(it, &radians))?.unwrap_or_default();
        let fit = Self {
            nominal: Pose::from_roll_pitch_yaw(at, rpy).map_err(|error| node.place.error(error))?,
            translation: fields
                .read(&TRANSLATION, |it| tolerances(it, length))?
                .unwrap_or_default(),
            angle: fields.read(&ANGLE, |it| tolerances(it, angle))?.unwrap_or_default(),
            pivot: fields.read(&PIVOT, |it| three(it, length))?,
            spread: fields.word(&SPREAD)?.unwrap_or("uniform"),
        };
        if fit.translation.max().max(fit.angle.max()) == 0.0 {
            return Err(node.place.error(
                "a fit needs a tolerance; add one such as `translation: 0.1` or `angle: 0.5 deg`",
            ));
        }
        Ok(fit)
    }

    /// The first pose is the nominal one. Labels give each pose's errors, with angles in degrees.
    pub(super) fn poses(&self, b: &Mesh, count: usize, seed: u64) -> Result<Poses, SceneError> {
        let pivot = self.nominal.apply(&self.pivot.unwrap_or(b.bounds().centre()));
        let mut stream = Stream::new(seed, Purpose::FitPoses, 0);
        let mut made = Poses::unlabelled(Vec::new());
        let names = ["off_x", "off_y", "off_z", "turn_x_deg", "turn_y_deg", "turn_z_deg"];
        made.labels =
            names.map(|name| LabelColumn { name: name.into(), values: Vec::new() }).into();
        for sample in 0..count {
            let [shift, turn] = [self.translation, self.angle].map(|most| {
                most.map(|most| if sample == 0 { 0.0 } else { most * self.draw(&mut stream) + 0.0 })
            });
            let turned = Pose::from_roll_pitch_yaw(Vec3::zeros(), turn)?;
            let error = turned.with_translation(pivot - turned.apply(&pivot) + shift)?;
            made.poses.push(error.after(&self.nominal));
            let errors = shift.iter().copied().chain(turn.iter().map(|it| it.to_degrees()));
            made.labels
                .iter_mut()
                .zip(errors)
                .for_each(|(label, it)| label.values.push(Value::Number(it).to_string()));
        }
        Ok(made)
    }

    /// A share of a tolerance, from −1 to 1. Parts beyond their tolerance would be scrapped.
    fn draw(&self, stream: &mut Stream) -> f64 {
        loop {
            let share = match self.spread {
                "normal" => stream.normal_pair()[0] / 3.0,
                "limits" => stream.between(-1.0, 1.0).signum(),
                _ => stream.between(-1.0, 1.0),
            };
            if share.abs() <= 1.0 {
                return share;
            }
        }
    }
}
