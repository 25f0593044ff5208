//! A robot among obstacles, on its true geometry.
//!
//! A bound around each part rules out most pairs in SIMD lanes. GJK on the hulls rules out nearly
//! all others, and GJK on a shrunken hull inside each mesh proves most hits. Triangles decide only
//! what lies between the two. A gap of under 10⁻¹⁰ of the coordinates may count as none.
//!
//! ```
//! use nearmiss_collide::geometry::convex::ConvexError;
//! use nearmiss_collide::geometry::robot::{self, Freedom, Link, Obstacle, Part, Shape, Variable};
//! use nearmiss_collide::geometry::{NoProbe, Pose, Vec3};
//! use nearmiss_collide::robot::{Robot, Workspace};
//!
//! let cube = |at: Vec3| Ok(Part::new(Shape::cuboid(Vec3::repeat(0.2))?, Pose::IDENTITY.shifted(&at)));
//! let mut arm = Link::new("arm", None, Pose::IDENTITY);
//! (arm.freedoms, arm.parts) = (vec![Freedom::new(Vec3::z(), false, 0)], vec![cube(Vec3::x())?]);
//! let variables = vec![Variable { name: "turn".into(), limits: [0.0, 3.0], slides: false }];
//! let description = robot::Robot { name: "arm".into(), links: vec![arm], variables, allowed: [].into() };
//!
//! let (mut robot, mut workspace) = (Robot::new(&description), Workspace::default());
//! let post = robot.add(&Obstacle { name: "post".into(), parts: vec![cube(Vec3::y())?], allowed: vec![] });
//! assert!(workspace.collides(&robot, &[3.0], &mut NoProbe).is_none());
//! assert!(workspace.path_collides(&robot, [&[0.0], &[3.0]], &mut NoProbe).is_some());
//! robot.place(post, Pose::IDENTITY.shifted(&Vec3::z()));
//! assert!(workspace.path_collides(&robot, [&[0.0], &[3.0]], &mut NoProbe).is_none());
//! # Ok::<(), ConvexError>(())
//! ```

mod broad;
mod charts;
mod edges;
mod model;
mod scenery;
mod workspace;

use std::sync::{Arc, OnceLock};

use nearmiss_geometry::robot::{self as geometry, Obstacle};
use nearmiss_geometry::{NoProbe, Pose};

use self::model::Model;
use self::scenery::{Placed, Scenery};
pub use self::workspace::Workspace;

/// A robot that is ready for queries from any thread, with its obstacles.
///
/// A clone shares all that is built. Changing the obstacles builds only a tree over their parts
/// again, at the next query.
#[derive(Clone)]
pub struct Robot {
    model: Arc<Model>,
    /// `None` for one that is removed.
    obstacles: Vec<Option<Placed>>,
    scenery: OnceLock<Arc<Scenery>>,
}

impl Robot {
    /// Builds its links, on the current rayon pool. It has no obstacles yet.
    pub fn new(robot: &geometry::Robot) -> Self {
        Self::padded(robot, 0.0)
    }

    /// The same, with every link grown by a length.
    pub fn padded(robot: &geometry::Robot, padding: f64) -> Self {
        Self {
            model: Model::new(robot, padding).into(),
            obstacles: Vec::new(),
            scenery: OnceLock::new(),
        }
    }

    /// Adds an obstacle, and gives its index. They count from 0, and none is given twice.
    pub fn add(&mut self, obstacle: &Obstacle) -> usize {
        self.obstacles.push(Some(Placed::new(obstacle)));
        self.scenery.take();
        self.obstacles.len() - 1
    }

    /// Gives an obstacle a pose, which carries its parts from where they were added. `false` if
    /// there is no such obstacle.
    pub fn place(&mut self, obstacle: usize, pose: Pose) -> bool {
        self.scenery.take();
        self.obstacles.get_mut(obstacle).and_then(Option::as_mut).map(|it| it.pose = pose).is_some()
    }

    /// Removes one. `false` if there is no such obstacle.
    pub fn remove(&mut self, obstacle: usize) -> bool {
        self.scenery.take();
        self.obstacles.get_mut(obstacle).and_then(Option::take).is_some()
    }

    /// Builds the tree over the obstacles now.
    pub fn prepare(&self) {
        self.scenery();
    }

    /// The heap bytes of its links, which its clones share, and those of its obstacles.
    pub fn memory_bytes(&self) -> [usize; 2] {
        let placed = self.obstacles.iter().flatten().map(Placed::memory_bytes).sum::<usize>();
        let tree = self.scenery.get().map_or(0, |scenery| scenery.memory_bytes());
        let list = self.obstacles.capacity() * size_of::<Option<Placed>>();
        [self.model.memory_bytes(), placed + tree + list]
    }

    #[inline]
    fn scenery(&self) -> &Scenery {
        self.scenery.get_or_init(|| {
            let mut scenery = Scenery::new(&self.model, &self.obstacles);
            scenery.still =
                Workspace::default().of_still_parts(&self.model, &scenery, &mut NoProbe);
            scenery.into()
        })
    }
}
