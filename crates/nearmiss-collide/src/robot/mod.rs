//! A robot, and the queries on its configurations.

mod load;
mod obstacles;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use nearmiss_geometry::NoProbe;
use nearmiss_geometry::robot::{self as geometry, Between, LARGEST_ANGLE, Obstacle, Other};

pub use self::load::RobotOptions;
use crate::error::{Error, input, length};
use crate::kernels::{self, on_live_pool};
use crate::{Pose, workspaces};

/// A robot among obstacles, checked on the collision geometry of its URDF.
///
/// A *configuration* has a value for each of its [joints](Self::joints), in radians or metres. The
/// *checked pairs* are every link with every obstacle, and every two links that can move relative
/// to each other, less those that may touch. Changing the obstacles does not build the robot again.
///
/// ```
/// # use nearmiss_collide::*;
/// let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
/// robot.add("post", &Convex::cylinder(0.01, 2.0)?, &Pose::translation([0.5, 0.0, 1.0])?)?;
/// let (left, right) = ([-1.0, 1.5, 0.0, 0.0], [1.0, 1.5, 0.0, 0.0]);
/// assert!(robot.collides(&left)?.is_none() && robot.collides(&right)?.is_none());
/// assert!(robot.path_collides(&left, &right)?.is_some());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Robot {
    description: Arc<geometry::Robot>,
    padding: f64,
    built: kernels::robot::Robot,
    /// By their indices there.
    obstacles: Vec<Option<Standing>>,
    by_name: BTreeMap<String, usize>,
}

type Standing = (Obstacle, nearmiss_geometry::Pose);

/// All that a robot is built from, with its padding.
type Parts = (geometry::Robot, f64, Vec<Standing>);

impl Robot {
    /// The joints that move, in the order of a configuration. A mimic joint follows its leader. A
    /// planar or floating one has several, such as `NAME/x`.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.joints(), ["waist", "shoulder", "elbow", "wrist"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn joints(&self) -> Vec<&str> {
        self.description.variables.iter().map(|it| &*it.name).collect()
    }

    /// How many there are.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.collides(&vec![0.0; robot.joint_count()])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn joint_count(&self) -> usize {
        self.description.variables.len()
    }

    /// The least and the greatest value of each; ±π or ±1 where it has none. A query may go beyond.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.limits()[0], [-3.0, 3.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn limits(&self) -> Vec<[f64; 2]> {
        self.description.variables.iter().map(|it| it.limits).collect()
    }

    /// Each link, and where it is in the world.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// let (name, pose) = robot.link_poses(&[0.0; 4])?[1];
    /// assert_eq!((name, pose), ("turret", Pose::translation([0.0, 0.0, 0.2])?));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn link_poses(&self, configuration: &[f64]) -> Result<Vec<(&str, Pose)>, Error> {
        let poses = self.description.poses(self.checked(configuration)?);
        Ok(self
            .description
            .links
            .iter()
            .map(|it| &*it.name)
            .zip(poses.into_iter().map(Pose))
            .collect())
    }

    /// A checked pair that shares a point, if there is one.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.collides(&[0.0, 1.0, 1.0, 1.0])?, None);
    /// assert!(robot.collides(&[0.0, 2.0, 2.8, 1.0])?.is_some());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn collides(&self, configuration: &[f64]) -> Result<Option<[&str; 2]>, Error> {
        self.within(configuration, 0.0)
    }

    /// One that is no further apart than a margin.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.within(&[0.0; 4], 0.11)?, Some(["base", "upper_arm"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn within(&self, configuration: &[f64], margin: f64) -> Result<Option<[&str; 2]>, Error> {
        let (values, margin) = (self.checked(configuration)?, length(margin, "the margin")?);
        let found =
            workspaces::with(|it| it.robots.within(&self.built, values, margin, &mut NoProbe));
        Ok(self.names(found))
    }

    /// The least distance over the checked pairs, and a pair that has it. It is 0 in collision, and
    /// infinite if nothing is checked.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// let (distance, pair) = robot.clearance(&[0.0; 4])?;
    /// assert!((distance - 0.1).abs() < 1e-8 && pair == Some(["base", "upper_arm"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn clearance(&self, configuration: &[f64]) -> Result<(f64, Option<[&str; 2]>), Error> {
        let values = self.checked(configuration)?;
        let found = workspaces::with(|it| it.robots.clearance(&self.built, values, &mut NoProbe));
        Ok((found.distance, self.names(found.between)))
    }

    /// A checked pair that shares a point anywhere on the straight line between two configurations.
    /// It never misses. It also gives two concave meshes that slide along each other at a gap of
    /// under about 10⁻⁵ of their travel.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// assert_eq!(robot.path_collides(&[0.0; 4], &[1.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn path_collides(&self, from: &[f64], to: &[f64]) -> Result<Option<[&str; 2]>, Error> {
        let ends = [self.checked(from)?, self.checked(to)?];
        Ok(self
            .names(workspaces::with(|it| it.robots.path_collides(&self.built, ends, &mut NoProbe))))
    }

    /// For a copy in another process.
    #[doc(hidden)]
    pub fn parts(&self) -> Parts {
        (
            (*self.description).clone(),
            self.padding,
            self.obstacles.iter().flatten().cloned().collect(),
        )
    }

    /// The way back. It checks nothing of the description.
    #[doc(hidden)]
    pub fn assemble((description, padding, obstacles): Parts) -> Result<Self, Error> {
        let mut robot = Self {
            built: on_live_pool(|| kernels::robot::Robot::padded(&description, padding)),
            description: description.into(),
            padding,
            obstacles: Vec::new(),
            by_name: BTreeMap::new(),
        };
        obstacles
            .into_iter()
            .try_for_each(|(obstacle, pose)| robot.insert(obstacle, &Pose(pose)))?;
        Ok(robot)
    }

    #[inline]
    fn checked<'a>(&self, values: &'a [f64]) -> Result<&'a [f64], Error> {
        let variables = &self.description.variables;
        if values.len() != variables.len() {
            let (count, joints) = (values.len(), self.joints().join(", "));
            return Err(input(format!(
                "the configuration has {count} values; give one for each of {joints}"
            )));
        }
        match variables
            .iter()
            .zip(values)
            .find(|it| !(-LARGEST_ANGLE..=LARGEST_ANGLE).contains(it.1))
        {
            Some((variable, value)) => Err(input(format!(
                "`{}` is {value}; give a finite number of at most {LARGEST_ANGLE:e}",
                variable.name
            ))),
            None => Ok(values),
        }
    }

    #[inline]
    fn names(&self, between: Option<Between>) -> Option<[&str; 2]> {
        let (Between { link, other }, links) = (between?, &self.description.links);
        let other = match other {
            Other::Link(index) => &links[index].name,
            Other::Obstacle(index) => &self.obstacles[index].as_ref()?.0.name,
        };
        Some([&links[link].name, other])
    }
}

impl fmt::Debug for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let geometry::Robot { name, variables, .. } = &*self.description;
        write!(f, "Robot({name:?}, {} joints, {} obstacles)", variables.len(), self.by_name.len())
    }
}
