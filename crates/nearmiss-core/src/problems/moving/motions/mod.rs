//! How B moves in A's frame: read from a table, or generated.

mod flights;

use std::path::Path;

use crate::Params;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::{Body, Motion, Solver};

pub use self::flights::Flights;
use crate::problems::pair::poses::{columns, file};
use nearmiss_formats::storage::COPIES;
use nearmiss_formats::table::{Mismatch, Names, Quantity, Table, Vector, both};
use nearmiss_formats::{LabelColumn, SceneError, check_memory};

/// About a gigabyte of them.
const MOST_LEGS: usize = 20_000_000;

/// The samples of a moving scene.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Motions {
    /// At least one.
    pub motions: Vec<Motion>,
    /// Columns of text, each with a value for every motion.
    pub labels: Vec<LabelColumn>,
    /// The speed that each was generated for, if they were.
    speeds: Option<Vec<f64>>,
}

impl Motions {
    /// The class of each motion's speed, in smaller diagonals a step.
    ///
    /// For a table it is the power of two nearest to |v| + |ω|·r, where B reaches r from its
    /// origin.
    pub fn speeds(&self, a: &Body, b: &Body) -> Vec<f64> {
        let class = |motion: &Motion| {
            let speed =
                (motion.velocity().norm() + motion.fastest_spin() * b.reach()) / unit_length(a, b);
            libm::exp2(libm::log2(speed).round())
        };
        self.speeds.clone().unwrap_or_else(|| self.motions.iter().map(class).collect())
    }
}

/// The smaller diagonal, unless that body is a point.
fn unit_length(a: &Body, b: &Body) -> f64 {
    [a.diagonal(), b.diagonal()]
        .into_iter()
        .filter(|&length| length > 0.0)
        .reduce(f64::min)
        .unwrap_or(1.0)
}

/// Reads a table of poses that also has the columns `vx,vy,vz`, and may have
/// `wx,wy,wz`. `path` is only for messages.
pub fn parse_motions(path: &Path, bytes: &[u8]) -> Result<Motions, SceneError> {
    let parse = || {
        let table = Table::parse(bytes, "tx,ty,tz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz", choose)?;
        let first_rate = pose_width(table.width());
        let table = table.in_units(|column| match column.checked_sub(first_rate) {
            None => columns::quantity(column),
            Some(0..3) => Quantity::Velocity,
            Some(_) => Quantity::Spin,
        })?;
        Ok(Motions { motions: table.convert(motion)?, labels: table.labels, speeds: None })
    };
    parse().map_err(|error: SceneError| error.in_file(path))
}

/// The pose's columns, then the velocity's, and then any of the spin.
fn choose(names: &Names) -> Result<Vec<usize>, Mismatch> {
    // A twist of ROS may be in either body's frame, so only EuRoC's `v_RS_R_x` and the like stand
    // for the velocity.
    const VELOCITY: Vector = Vector { words: &[], symbol: "v", axes: "xyz" };
    let columns =
        both(Ok(columns::choose(names)?), names.positions_or(&["vx", "vy", "vz"], &VELOCITY));
    const SPIN: Vector =
        Vector { words: &["omega", "spin", "angularvelocity"], symbol: "ω", axes: "xyz" };
    // A spin that was taken for labels would leave the body unturned.
    let is_spin = |name: &String| {
        ["wx", "wy", "wz"].iter().any(|it| name.starts_with(it))
            || name.contains("omega")
            || name.contains("angular")
    };
    let is_axial = |name: &&String| name.starts_with('w') || name.ends_with(['x', 'y', 'z']);
    match names.positions_or(&["wx", "wy", "wz"], &SPIN) {
        Err(mismatch)
            if mismatch.likeness == 0 && !names.plain.iter().filter(is_axial).any(is_spin) =>
        {
            columns
        }
        spin => both(columns, spin),
    }
}

/// A pose has 7, 12 or 16 numbers, so the width of a row tells whether three follow or six.
fn pose_width(row: usize) -> usize {
    row - if [10, 15, 19].contains(&row) { 3 } else { 6 }
}

fn motion(values: &[f64]) -> Result<Motion, String> {
    let (pose, rates) = values.split_at(pose_width(values.len()));
    let spin = rates.get(3..6).map_or(Vec3::zeros(), Vec3::from_column_slice);
    Motion::new(file::pose(pose)?, Vec3::from_column_slice(&rates[..3]), spin)
        .map_err(|error| error.to_string())
}

/// Where the orientations of a motion come from.
#[derive(Debug, Clone, Copy)]
pub struct Integration {
    solver: Option<Solver>,
    steps: usize,
}

impl Integration {
    /// Declares and reads its parameters.
    pub fn new(params: &mut Params) -> Self {
        let solvers = [
            ("closed-form", None),
            ("euler", Some(Solver::Euler)),
            ("rk4", Some(Solver::RungeKutta)),
        ];
        Self {
            solver: params.choice(
                "solver",
                None,
                &solvers,
                "What gives B's orientation at each time",
            ),
            steps: params.integer("steps", 64, 1..=100_000, "The solver's steps") as usize,
        }
    }

    /// Whether the motions stay in closed form.
    pub fn is_closed_form(&self) -> bool {
        self.solver.is_none()
    }

    /// Refuses so many motions if their steps would not fit in memory.
    pub fn check_size(&self, motions: usize) -> Result<(), SceneError> {
        match self.steps.saturating_mul(motions) {
            all if all > MOST_LEGS && !self.is_closed_form() => Err(SceneError::new(format!(
                "{motions} motions of {} steps are over the limit of {MOST_LEGS} in all; use fewer \
                 of either",
                self.steps
            ))),
            _ => Ok(()),
        }
    }

    /// Integrates each motion. With `inertia`, B's principal moments about its own axes, it tumbles
    /// freely.
    pub fn apply(&self, motions: &mut Motions, inertia: Option<Vec3>) -> Result<(), SceneError> {
        let Some(solver) = self.solver else { return Ok(()) };
        // A step keeps a quaternion and a spin.
        check_memory(
            motions.motions.len(),
            "motions",
            COPIES * self.steps * size_of::<[f64; 7]>(),
        )?;
        for (index, motion) in motions.motions.iter_mut().enumerate() {
            let integrated = motion.integrated(solver, self.steps, inertia);
            let cure = "lower its spin, or use more `steps`";
            // Beyond a radian a step the solvers are no approximation, and soon turn the wrong way.
            let integrated = integrated.ok().filter(|_| motion.fastest_spin() <= self.steps as f64);
            *motion = integrated.ok_or_else(|| {
                SceneError::new(format!(
                    "the solver cannot follow motion \
                    {index}, which turns by more than a radian in one of its steps; {cure}"
                ))
            })?;
        }
        Ok(())
    }
}
