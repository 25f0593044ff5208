//! Poses of convex shapes: those of any pair, at set separations, or at rest.

use nearmiss_formats::LabelColumn;
use nearmiss_geometry::convex::{Convex, Polytope, perpendiculars, unit};
use nearmiss_geometry::{Mat3, Pose, Vec3};
use nearmiss_oracle::ConvexOracle;
use rayon::prelude::*;

use super::scene::unit_of;
use crate::problem::{Fields, Files, Form, InputError, Key, Making, Map, Node, Place};
use crate::problems::pair::poses::Poses;
use crate::problems::pair::poses::keys::{self as of_pairs, COUNT, PoseSpec};
use crate::random::{Purpose, Stream};

const RESTING: Key = Key::new(
    "resting",
    Form::Word(|| vec!["face", "edge"]),
    "Two polytopes touch, face to face or edge across edge, up to rounding",
);
/// How often a pose is drawn before its depth is given up.
const TRIES: usize = 20;

pub(super) fn keys() -> Map {
    let mut keys = Map { name: "convex-poses", ..of_pairs::keys().with_one_of([RESTING]) };
    for key in keys.keys.iter_mut().filter(|key| key.name == "gaps") {
        key.help = "Separations, in smaller diagonals or with a unit. A negative one is a depth";
    }
    keys
}

pub(super) struct Placing {
    source: Source,
    place: Place,
}

enum Source {
    OfPairs(PoseSpec),
    Resting { feature: &'static str, count: usize },
}

impl Placing {
    pub(super) fn read(
        node: &Node,
        unit: Option<&'static str>,
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let fields = Fields::of(node, &keys())?;
        fields.one_of(&keys(), "poses come from one source")?;
        let source = match fields.word(&RESTING)? {
            Some(feature) => {
                Fields::among(node, &[RESTING.name, COUNT.name])?;
                Source::Resting { feature, count: fields.whole(&COUNT)? as usize }
            }
            None => Source::OfPairs(PoseSpec::read(node, None, unit, files)?),
        };
        Ok(Self { source, place: node.place.clone() })
    }

    pub(super) fn samples(&self) -> usize {
        match &self.source {
            Source::OfPairs(poses) => poses.samples(),
            Source::Resting { count, .. } => *count,
        }
    }

    pub(super) fn describe(&self) -> String {
        match &self.source {
            Source::OfPairs(poses) => poses.describe(),
            Source::Resting { feature, count } => {
                format!("{count} poses at rest, {feature} to {feature}")
            }
        }
    }

    pub(super) fn make(&self, shapes: [&Convex; 2], making: Making) -> Result<Poses, InputError> {
        let (seed, refuse) = (making.seed_of("poses"), |fault: &str| self.place.error(fault));
        let spec = match &self.source {
            Source::OfPairs(poses) => poses,
            Source::Resting { feature, count } => {
                let poses = (0..*count).map(|index| {
                    resting(
                        shapes,
                        *feature == "face",
                        &mut Stream::new(seed, Purpose::ConvexPoses, index),
                    )
                });
                let fault = "only polytopes with faces can rest; use `gaps: [0]` for other shapes";
                return poses
                    .collect::<Option<_>>()
                    .map(Poses::unlabelled)
                    .ok_or_else(|| refuse(fault));
            }
        };
        let Some((gaps, count)) = spec.gaps(unit_of(shapes)) else {
            let [Some(a), Some(b)] = shapes.map(Convex::mesh) else {
                return Err(refuse("a shape is too small or too large; use another unit"));
            };
            return spec.make(&a, &b, seed, making.most, making.done);
        };
        let gaps = gaps
            .iter()
            .flat_map(|&gap| std::iter::repeat_n(gap, count.min(making.most.div_ceil(gaps.len()))))
            .collect::<Vec<_>>();
        let (oracle, unit) = (ConvexOracle::new(shapes), unit_of(shapes));
        let centres = shapes.map(Convex::centre);
        let place = |(index, gap): (usize, &f64)| {
            let mut stream = Stream::new(seed, Purpose::ConvexPoses, index % count);
            let pose =
                (0..TRIES).find_map(|_| at_separation(&oracle, centres, gap * unit, &mut stream));
            (making.done)();
            pose.ok_or_else(|| {
                refuse(&format!(
                    "these shapes reach no separation of {gap} diagonals; use a gap nearer to 0"
                ))
            })
        };
        let poses: Vec<_> = gaps.par_iter().enumerate().map(place).collect();
        let labels = vec![LabelColumn {
            name: "gap".into(),
            values: gaps.iter().map(f64::to_string).collect(),
        }];
        let mut made = Poses {
            labels,
            gaps: Some(gaps),
            ..Poses::unlabelled(poses.into_iter().collect::<Result<_, _>>()?)
        };
        spec.label_real_gaps(&mut made, unit);
        Ok(made)
    }
}

/// B is turned at random, and comes from a random side towards A's centre. `None` if it never gets
/// so deep.
///
/// The separation is a convex function of the way that is left, so Newton's method never steps too
/// far.
pub(super) fn at_separation(
    oracle: &ConvexOracle,
    [of_a, of_b]: [Vec3; 2],
    separation: f64,
    stream: &mut Stream,
) -> Option<Pose> {
    let (turned, side) = (Pose::new(Vec3::zeros(), stream.quaternion()).ok()?, stream.direction());
    let mut way = 2.0 * oracle.reach(&turned) + separation.abs();
    for _ in 0..100 {
        let pose = turned.with_translation(of_a - turned.apply(&of_b) + side * way).ok()?;
        let found = oracle.separation(&pose);
        if (found.gap - separation).abs() <= 2e-13 * oracle.reach(&pose) {
            return Some(pose);
        }
        way -= (found.gap - separation)
            / Some(found.normal.dot(&side)).filter(|&slope| slope > 0.0)?;
    }
    None
}

/// The middles of a random face, or edge, of each are put together, at a random twist.
pub(super) fn resting(shapes: [&Convex; 2], on_faces: bool, stream: &mut Stream) -> Option<Pose> {
    let mut feature = |polytope: &Polytope| {
        let mean = |corners: &[u32]| {
            corners.iter().map(|&it| polytope.vertices()[it as usize]).sum::<Vec3>()
                / corners.len() as f64
        };
        let edge =
            polytope.edges().get((stream.fraction() * polytope.edges().len() as f64) as usize)?;
        let [first, second] = edge.faces.map(|face| &polytope.faces()[face as usize]);
        if on_faces {
            let face = if stream.fraction() < 0.5 { first } else { second };
            return Some((mean(&face.corners), face.normal));
        }
        // The two faces of a polygon have no normal between them.
        let [from, to] = edge.ends.map(|end| polytope.vertices()[end as usize]);
        Some((mean(&edge.ends), unit(&((to - from).cross(&(first.normal - second.normal))))?))
    };
    let ((on_a, out_of_a), (on_b, out_of_b)) =
        (feature(shapes[0].polytope().ok()?)?, feature(shapes[1].polytope().ok()?)?);
    let (ours, theirs) =
        (unit(&out_of_a.cross(&stream.direction()))?, perpendiculars(&out_of_b)[0]);
    let frame = |x: Vec3, z: Vec3| Mat3::from_columns(&[x, z.cross(&x), z]);
    let turned =
        Pose::along(&(frame(ours, -out_of_a) * frame(theirs, out_of_b).transpose()), Vec3::zeros());
    turned.with_translation(on_a - turned.apply(&on_b)).ok()
}
