//! Generated motions. Each is built around one moment, at a random time of the step, at which the
//! bodies are about to meet. Whether they do is left to the oracle, so every pattern has hits and
//! near misses.

use crate::Params;
use nearmiss_geometry::moving::{Body, Motion};
use nearmiss_geometry::{Pose, Vec3};
use rayon::prelude::*;

use super::{Motions, unit_length};
use crate::problems::pair::poses::MOST_POSES;
use crate::problems::pair::poses::check_count;
use crate::random::{Purpose, Stream};
use nearmiss_formats::{LabelColumn, SceneError};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Pattern {
    HeadOn,
    Grazing,
    Bullet,
    Spinning,
}

const PATTERNS: [(&str, Pattern); 4] = [
    ("head-on", Pattern::HeadOn),
    ("grazing", Pattern::Grazing),
    ("bullet", Pattern::Bullet),
    ("spinning", Pattern::Spinning),
];

/// A pattern of motions, with its parameters chosen.
#[derive(Debug, Clone)]
pub struct Flights {
    pattern: Pattern,
    count: usize,
    spin: f64,
    gap: f64,
}

/// B at the chosen moment.
struct Moment {
    pose: Pose,
    velocity: Vec3,
    spin: Vec3,
}

impl Flights {
    /// Declares and reads the parameters.
    pub fn new(params: &mut Params) -> Self {
        let spin = "Radians that B turns in the step, about a random axis. Not for `spinning`";
        let gap = "For `grazing`: B passes A within this fraction of the smaller diagonal, outside \
            or inside";
        Self {
            pattern: params.choice("pattern", Pattern::HeadOn, &PATTERNS, "How B comes at A"),
            count: params.integer("count", 100, 1..=MOST_POSES as u32, "The motions at each speed")
                as usize,
            spin: params.number("spin", 0.0, 0.0..=Motion::MOST_SPIN / 2.0, spin),
            gap: params.number("gap", 0.01, 0.0..=1.0, gap),
        }
    }

    /// The pattern's name.
    pub fn name(&self) -> &'static str {
        PATTERNS.iter().find(|(_, pattern)| *pattern == self.pattern).map_or("", |(name, _)| name)
    }

    /// The parameters that this pattern does not read.
    pub fn unused(&self) -> &'static [&'static str] {
        match self.pattern {
            Pattern::Grazing => &[],
            Pattern::Spinning => &["gap", "spin"],
            Pattern::HeadOn | Pattern::Bullet => &["gap"],
        }
    }

    /// How many motions there are at so many speeds, unless that is too many.
    pub fn samples(&self, speeds: usize) -> Result<usize, SceneError> {
        let samples = self.count.saturating_mul(speeds);
        check_count(samples).map(|()| samples)
    }

    /// Makes the motions. A speed is how far B travels in the step, or for `spinning` its tip, in
    /// smaller diagonals.
    pub fn make(
        &self,
        a: &Body,
        b: &Body,
        speeds: &[f64],
        seed: u64,
    ) -> Result<Motions, SceneError> {
        let speeds: Vec<f64> =
            (0..self.samples(speeds.len())?).map(|index| speeds[index / self.count]).collect();
        let motion = |(index, speed): (usize, &f64)| {
            let mut random = Stream::new(seed, Purpose::Flights, index);
            let Moment { pose, velocity, spin } =
                self.moment(a, b, speed * unit_length(a, b), &mut random)?;
            let start = Motion::new(pose, -velocity, -spin)?.pose_at(random.between(0.05, 0.95));
            Ok(Motion::new(start, velocity, spin)?)
        };
        let motions: Vec<Result<Motion, SceneError>> =
            speeds.par_iter().enumerate().map(motion).collect();
        let labels = vec![LabelColumn {
            name: "speed".into(),
            values: speeds.iter().map(f64::to_string).collect(),
        }];
        Ok(Motions {
            motions: motions.into_iter().collect::<Result<_, _>>()?,
            labels,
            speeds: Some(speeds),
        })
    }

    fn moment(
        &self,
        a: &Body,
        b: &Body,
        travel: f64,
        random: &mut Stream,
    ) -> Result<Moment, SceneError> {
        let (turn, spin) =
            (Pose::new(Vec3::zeros(), random.quaternion())?, random.direction() * self.spin);
        let (bounds, way) = (a.core().bounds().grown(a.radius()), random.direction());
        // B's centre flies through `aim`, and at the moment its front is level with A's along
        // `normal`.
        let approach = |aim: Vec3, heading: Vec3, normal: Vec3| {
            let origin = aim - turn.apply(&b.core().bounds().centre());
            let gap = extreme(a, &Pose::IDENTITY, &-normal) - (origin + extreme(b, &turn, &normal));
            (origin + heading * (gap.dot(&normal) / heading.dot(&normal)), heading)
        };
        let (origin, heading) = match self.pattern {
            Pattern::HeadOn => approach(
                bounds.centre() + random.in_cube().component_mul(&bounds.size()) / 2.0,
                way,
                way,
            ),
            Pattern::Bullet => {
                let normal = Vec3::ith(bounds.size().imin(), 1.0_f64.copysign(way.x));
                let aim = bounds.centre() + random.in_cube().component_mul(&bounds.size()) * 1.2;
                approach(aim, (normal + random.direction() / 4.0).normalize(), normal)
            }
            Pattern::Grazing => {
                let gap = random.between(-self.gap, self.gap) * unit_length(a, b);
                let origin =
                    extreme(a, &Pose::IDENTITY, &way) + way * gap - extreme(b, &turn, &-way);
                (origin, way.cross(&random.direction()).normalize())
            }
            Pattern::Spinning => return swing(a, b, travel, random),
        };
        Ok(Moment { pose: turn.with_translation(origin)?, velocity: heading * travel, spin })
    }
}

/// B turns in its place, about an axis along A's longest side. At the moment its own longest side
/// points at A.
fn swing(a: &Body, b: &Body, travel: f64, random: &mut Stream) -> Result<Moment, SceneError> {
    let (bounds, arm) = (a.core().bounds().grown(a.radius()), b.reach().max(f64::MIN_POSITIVE));
    let (axis, length) =
        (Vec3::ith(bounds.size().imax(), 1.0), Vec3::ith(b.core().bounds().size().imax(), 1.0));
    let towards = axis.cross(&random.direction()).normalize();
    let [x, y, z] = length.cross(&towards).into();
    let aim = bounds.centre() + axis * (random.between(-0.4, 0.4) * bounds.size().max());
    let origin =
        aim - towards * (random.between(0.4, 1.1) * arm + bounds.size().dot(&towards.abs()) / 2.0);
    let spin = axis * (travel / arm).copysign(random.between(-1.0, 1.0));
    Ok(Moment {
        pose: Pose::new(origin, [x, y, z, 1.0 + length.dot(&towards)])?,
        velocity: Vec3::zeros(),
        spin,
    })
}

/// The point of a posed body that is furthest along a unit direction.
fn extreme(body: &Body, pose: &Pose, direction: &Vec3) -> Vec3 {
    let own = pose.inverse().rotate(direction);
    let corner =
        body.core().triangles().flatten().max_by(|p, q| p.dot(&own).total_cmp(&q.dot(&own)));
    pose.apply(&corner.unwrap_or_default()) + direction * body.radius()
}
