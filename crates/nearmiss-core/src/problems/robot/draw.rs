//! Random configurations and edges. The oracle verifies what is asked of them.

use nearmiss_geometry::robot::{Between, Other, Robot};
use nearmiss_oracle::{Outcome, RobotOracle};

use super::scene::Workcell;
use crate::random::Stream;

/// How many uniform configurations are drawn for one sample, before it is given up.
const TRIES: usize = 3000;
/// How many lines between them are searched for one gap.
const LINES: usize = 40;

pub(super) fn uniform(robot: &Robot, stream: &mut Stream) -> Vec<f64> {
    robot.variables.iter().map(|it| stream.between(it.limits[0], it.limits[1])).collect()
}

pub(super) fn length(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(from, to)| (to - from) * (to - from)).sum::<f64>().sqrt()
}

fn between(from: &[f64], to: &[f64], share: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + (to - from) * share).collect()
}

/// At most so many even steps along the lines through some corners, and the last corner.
pub(super) fn along(
    mut corners: impl Iterator<Item = Vec<f64>>,
    step: f64,
    most: usize,
) -> Vec<Vec<f64>> {
    let (mut rows, mut from, mut next) = (Vec::new(), corners.next().unwrap_or_default(), 0.0);
    for to in corners {
        let whole = length(&from, &to);
        while next < whole && rows.len() < most {
            rows.push(between(&from, &to, next / whole));
            next += step;
        }
        if rows.len() == most {
            return rows;
        }
        (from, next) = (to, next - whole);
    }
    rows.push(from);
    rows
}

pub(super) struct Drawer<'a> {
    cell: &'a Workcell,
    oracle: RobotOracle<'a>,
    diagonal: f64,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(cell: &'a Workcell) -> Self {
        Self {
            cell,
            oracle: RobotOracle::new(&cell.robot, &cell.settings[0]),
            diagonal: cell.robot.diagonal(),
        }
    }

    fn is_clear(&self, configuration: &[f64], margin: f64) -> bool {
        self.oracle.within(configuration, margin) == Outcome::Clear
    }

    /// A uniform configuration whose clearance is above a margin.
    fn free(&self, margin: f64, stream: &mut Stream) -> Result<Vec<f64>, String> {
        let mut last = None::<Between>;
        for _ in 0..TRIES {
            let configuration = uniform(&self.cell.robot, stream);
            match self.oracle.within(&configuration, margin) {
                Outcome::Clear => return Ok(configuration),
                Outcome::Hit(between) | Outcome::Undecided(between) => last = Some(between),
            }
        }
        let [link, other] = self.cell.names(0, last).unwrap_or_default();
        let allow = match last.map(|it| it.other) {
            Some(Other::Obstacle(_)) => format!("give the obstacle `touches: [{link}]`"),
            Some(Other::Link(_)) | None => "allow that pair in the SRDF".into(),
        };
        let (how, cure) = if margin > 0.0 {
            (format!("within {margin:.3e} of"), "use a smaller gap, or ")
        } else {
            ("touching".into(), "")
        };
        Err(format!(
            "none of {TRIES} uniform configurations is clear, as with `{link}` {how} `{other}`; \
             {cure}{allow}"
        ))
    }

    /// Where the line from a free configuration to a colliding one has this clearance, to 10⁻⁴ of
    /// it. For a negative gap, where the fastest link has moved on by so much from contact.
    pub(super) fn at_gap(&self, gap: f64, stream: &mut Stream) -> Result<Vec<f64>, String> {
        let (robot, gap, margin) =
            (&self.cell.robot, gap * self.diagonal, gap.max(0.0) * self.diagonal);
        let mut draws = 0..TRIES;
        for _ in 0..LINES {
            let mut drawn = draws.by_ref().map(|_| uniform(robot, stream));
            let Some(to) = drawn.find(|it| !self.is_clear(it, margin)) else { break };
            let (from, mut clear, mut near) = (self.free(margin, stream)?, 0.0_f64, 1.0);
            let arms = robot.variables.iter().map(|it| if it.slides { 1.0 } else { self.diagonal });
            let fastest: f64 =
                from.iter().zip(&to).zip(arms).map(|((a, b), arm)| (a - b).abs() * arm).sum();
            while (near - clear) * fastest > 1e-4 * gap.abs() && near - clear > 1e-12 {
                let middle = clear.midpoint(near);
                *if self.is_clear(&between(&from, &to, middle), margin) {
                    &mut clear
                } else {
                    &mut near
                } = middle;
            }
            if gap >= 0.0 {
                return Ok(between(&from, &to, if gap > 0.0 { clear } else { near }));
            }
            let [now, soon] =
                [near, near + 1e-6].map(|share| robot.poses(&between(&from, &to, share)));
            let parts = robot
                .links
                .iter()
                .enumerate()
                .flat_map(|(link, it)| it.parts.iter().map(move |part| (link, part)));
            let speeds = parts.map(|(link, part)| {
                let centre = part.pose.apply(&part.shape.bounds().centre());
                (soon[link].apply(&centre) - now[link].apply(&centre)).norm() / 1e-6
            });
            let share = near - gap / speeds.fold(0.0, f64::max);
            let deeper = between(&from, &to, share.min(1.0));
            if share <= 1.0 && !self.is_clear(&deeper, 0.0) {
                return Ok(deeper);
            }
        }
        let gap = gap / self.diagonal;
        Err(format!(
            "no configuration was found at a gap of {gap}; use a gap nearer to 0, or \
             move the obstacles within reach"
        ))
    }

    /// One of this length in a uniform direction, whose ends are free and within the limits.
    pub(super) fn edge(&self, wanted: f64, stream: &mut Stream) -> Result<Vec<f64>, String> {
        let variables = &self.cell.robot.variables;
        for _ in 0..TRIES {
            let from = self.free(0.0, stream)?;
            // A joint with a short range, such as a finger, goes only a share of that.
            let share = |limits: [f64; 2]| ((limits[1] - limits[0]) / (2.0 * wanted)).min(1.0);
            let way: Vec<f64> =
                variables.iter().map(|it| stream.normal_pair()[0] * share(it.limits)).collect();
            let stretch = wanted / length(&way, &vec![0.0; way.len()]);
            let to: Vec<f64> =
                from.iter().zip(way).map(|(from, way)| from + way * stretch).collect();
            let is_within = to
                .iter()
                .zip(variables)
                .all(|(value, it)| (it.limits[0]..=it.limits[1]).contains(value));
            if is_within && self.is_clear(&to, 0.0) {
                return Ok([from, to].concat());
            }
        }
        Err(format!(
            "no edge of length {wanted} was found with both ends free and within the limits; \
             shorten it"
        ))
    }
}
