//! A robot from its URDF and its SRDF.

use std::path::{Path, PathBuf};

use nearmiss_formats::FileKind;
use nearmiss_formats::robot::{Packages, Srdf, parse_urdf};
use nearmiss_geometry::NoProbe;
use nearmiss_geometry::robot::{self as geometry, LARGEST_ANGLE, Obstacle, Part};

use super::Robot;
use crate::Pose;
use crate::error::{Error, input, length};
use crate::files::read;
use crate::kernels::body::{Body, Workspace};
use crate::kernels::on_live_pool;

/// All that [`Robot::load`] takes beside the URDF.
///
/// ```
/// # use nearmiss_collide::*;
/// let mut options = RobotOptions::default();
/// options.hold.push(("wrist".into(), 0.5));
/// assert_eq!(Robot::load("examples/arm.urdf", &options)?.joints(), ["waist", "shoulder", "elbow"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RobotOptions {
    /// The pairs of links that may touch. Without it, those that are adjacent or always collide.
    pub srdf: Option<PathBuf>,
    /// The folder of each `package://NAME`. Others are looked for beside the URDF, above it, and on
    /// ROS's paths.
    pub packages: Vec<(String, PathBuf)>,
    /// Where its root stands in the world.
    pub base: Option<Pose>,
    /// Joints that stay at a value, and so are no part of a configuration.
    pub hold: Vec<(String, f64)>,
    /// Every link is grown by this length.
    pub padding: f64,
}

impl Robot {
    /// Reads a URDF with its collision meshes, and builds it.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load(urdf: impl AsRef<Path>, options: &RobotOptions) -> Result<Self, Error> {
        Self::load_among(urdf.as_ref(), options, |_| Ok(Vec::new()))
    }

    /// The same, with the obstacles of a reader that may also change the robot. The frame of each
    /// is that of its first shape.
    #[doc(hidden)]
    pub fn load_among(
        urdf: &Path,
        options: &RobotOptions,
        obstacles: impl FnOnce(&mut geometry::Robot) -> Result<Vec<Obstacle>, Error> + Send,
    ) -> Result<Self, Error> {
        let padding = length(options.padding, "the padding")?;
        on_live_pool(|| {
            let mut robot = described(urdf, options)?;
            let obstacles = obstacles(&mut robot)?.into_iter().map(|mut obstacle| {
                let frame = obstacle.parts.first().map_or(Pose::IDENTITY, |part| Pose(part.pose));
                obstacle.parts.iter_mut().for_each(|part| part.pose = frame.to(&Pose(part.pose)).0);
                (obstacle, frame.0)
            });
            if options.srdf.is_none() {
                allow_usual_pairs(&mut robot);
            }
            Self::assemble((robot, padding, obstacles.collect()))
        })
    }
}

fn described(urdf: &Path, options: &RobotOptions) -> Result<geometry::Robot, Error> {
    let packages = Packages(options.packages.clone());
    let at = |path: &Path, fault: &str| input(format!("{}: {fault}", path.display()));
    let mut robot = read(urdf, FileKind::Description, |path, bytes, linked| {
        parse_urdf(path, bytes, &packages, linked)
    })?;
    if robot.links.iter().all(|link| link.parts.is_empty()) {
        return Err(at(urdf, "no link has a <collision>; copy each <visual> as one"));
    }
    if let Some(path) = &options.srdf {
        let srdf = read(path, FileKind::Description, |path, bytes, _| Srdf::parse(path, bytes))?;
        srdf.apply(&mut robot).map_err(|fault| at(path, &fault))?;
    }
    for (name, value) in &options.hold {
        let variable = robot.variables.iter().position(|it| it.name == *name);
        let variable = variable.ok_or_else(|| Error::UnknownName(name.clone()))?;
        if !(-LARGEST_ANGLE..=LARGEST_ANGLE).contains(value)
            || robot.variables[variable].is_far_off(*value)
        {
            return Err(input(format!(
                "`{name}` is held at {value}, far beyond its limits; give radians or metres"
            )));
        }
        robot.hold(variable, *value);
    }
    options.base.inspect(|base| robot.links[0].origin = base.0);
    Ok(robot)
}

fn allow_usual_pairs(robot: &mut geometry::Robot) {
    let body = |part: &Part| (Body::of_link(&part.shape), part.pose);
    let bodies =
        Vec::from_iter(robot.links.iter().map(|it| Vec::from_iter(it.parts.iter().map(body))));
    let mut workspace = Workspace::default();
    let usual = robot.usual_pairs(|configuration, pairs| {
        let poses = robot.poses(configuration);
        let touch = |&[a, b]: &[usize; 2]| {
            let mut parts =
                bodies[a].iter().flat_map(|own| bodies[b].iter().map(move |it| (own, it)));
            parts.any(|((first, of_first), (second, of_second))| {
                let pose = poses[a].after(of_first).inverse().after(&poses[b].after(of_second));
                workspace.within([first, second], &pose, 0.0, &mut NoProbe)
            })
        };
        pairs.iter().copied().filter(touch).collect()
    });
    robot.allowed.extend(usual.adjacent.iter().chain(&usual.always));
}
