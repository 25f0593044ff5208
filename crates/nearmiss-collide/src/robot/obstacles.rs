//! What stands around a robot.

use nearmiss_geometry::robot::{self as geometry, Obstacle, Part};

use super::Robot;
use crate::error::{self, Error, input, length};
use crate::kernels::on_live_pool;
use crate::{Mesh, Pose, Shape};

impl Robot {
    /// Adds an obstacle under a new name. A mesh is a solid if its holes are under a tenth of its
    /// area.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add("ball", &Convex::sphere(0.1)?, &Pose::translation([0.0, 0.0, 1.25])?)?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, Some(["hand", "ball"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add(&mut self, name: &str, shape: &dyn Shape, pose: &Pose) -> Result<(), Error> {
        let shape = match shape.form().mesh() {
            Ok(mesh) => geometry::Shape::Mesh(mesh.geometry().clone().into()),
            Err(convex) => geometry::Shape::Convex(convex.0.geometry.clone()),
        };
        self.insert(alone(name, Some(shape)), pose)
    }

    /// Adds a mesh as its triangles alone, such as a cell that the robot stands in, or a deep bin.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add_hollow("cell", &Convex::cuboid([6.0; 3])?.to_mesh()?, &Pose::IDENTITY)?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_hollow(&mut self, name: &str, mesh: &Mesh, pose: &Pose) -> Result<(), Error> {
        let mut obstacle = alone(name, Some(geometry::Shape::Mesh(mesh.geometry().clone().into())));
        obstacle.parts[0].is_hollow = true;
        self.insert(obstacle, pose)
    }

    /// Adds a point cloud in the world's frame, as a sphere around each point. It may be empty.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add_points("scan", [[0.5, 0.0, 0.0], [0.0, 0.0, 1.19]], 0.02)?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, Some(["hand", "scan"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_points(
        &mut self,
        name: &str,
        points: impl IntoIterator<Item: Into<[f64; 3]>>,
        radius: f64,
    ) -> Result<(), Error> {
        let (points, radius) = (error::points(points)?, length(radius, "the radius")?);
        let cloud =
            (!points.is_empty()).then(|| geometry::Shape::Cloud { points: points.into(), radius });
        self.insert(alone(name, cloud), &Pose::IDENTITY)
    }

    /// Moves an obstacle to a pose.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add("ball", &Convex::sphere(0.1)?, &Pose::IDENTITY)?;
    /// robot.place("ball", &Pose::translation([1.0, 0.0, 0.0])?)?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn place(&mut self, name: &str, pose: &Pose) -> Result<(), Error> {
        let index = self.index(name)?;
        self.obstacles[index].iter_mut().for_each(|it| it.1 = pose.0);
        self.built.place(index, pose.0);
        Ok(())
    }

    /// Removes an obstacle.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add("ball", &Convex::sphere(0.1)?, &Pose::IDENTITY)?;
    /// robot.remove("ball")?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        let index = self.index(name)?;
        self.built.remove(index);
        self.by_name.remove(name);
        self.obstacles[index] = None;
        Ok(())
    }

    /// Lets a link touch an obstacle.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add("table", &Convex::cuboid([2.0, 2.0, 0.1])?, &Pose::translation([0.0, 0.0, -0.05])?)?;
    /// robot.allow("base", "table")?;
    /// assert_eq!(robot.collides(&[0.0; 4])?, None);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn allow(&mut self, link: &str, obstacle: &str) -> Result<(), Error> {
        let link = self.description.link(link).ok_or_else(|| Error::UnknownName(link.into()))?;
        if self.index(obstacle).is_err() && self.description.link(obstacle).is_some() {
            return Err(input(format!(
                "`{obstacle}` is a link; name an obstacle, or let two links touch in the SRDF"
            )));
        }
        let index = self.index(obstacle)?;
        if let Some((Obstacle { allowed, .. }, _)) = &mut self.obstacles[index] {
            allowed.push(link);
            self.built.allow(index, allowed);
        }
        Ok(())
    }

    /// The names of its obstacles, sorted.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let mut robot = Robot::load("examples/arm.urdf", &RobotOptions::default())?;
    /// robot.add("ball", &Convex::sphere(0.1)?, &Pose::IDENTITY)?;
    /// assert_eq!(robot.obstacles(), ["ball"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn obstacles(&self) -> Vec<&str> {
        self.by_name.keys().map(String::as_str).collect()
    }

    pub(super) fn insert(&mut self, obstacle: Obstacle, pose: &Pose) -> Result<(), Error> {
        let name = &obstacle.name;
        if self.by_name.contains_key(name) {
            return Err(input(format!(
                "an obstacle is called `{name}` already; remove it, or choose another name"
            )));
        }
        let index = on_live_pool(|| self.built.add(&obstacle));
        self.built.place(index, pose.0);
        self.by_name.insert(name.clone(), index);
        self.obstacles.resize(self.obstacles.len().max(index + 1), None);
        self.obstacles[index] = Some((obstacle, pose.0));
        Ok(())
    }

    fn index(&self, name: &str) -> Result<usize, Error> {
        self.by_name.get(name).copied().ok_or_else(|| Error::UnknownName(name.into()))
    }
}

fn alone(name: &str, shape: Option<geometry::Shape>) -> Obstacle {
    let parts = Vec::from_iter(shape.map(|shape| Part::new(shape, Pose::IDENTITY.0)));
    Obstacle { name: name.into(), parts, allowed: Vec::new() }
}
