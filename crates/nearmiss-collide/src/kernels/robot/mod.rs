//! A robot among obstacles, on its true geometry.
//!
//! A bound around each part rules out most pairs in SIMD lanes. GJK on the hulls rules out nearly
//! all others, and GJK on a shrunken hull inside each mesh proves most hits. Triangles decide only
//! what lies between the two. A gap of under 10⁻¹⁰ of the coordinates may count as none.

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
    vacant: Vec<usize>,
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
            vacant: Vec::new(),
            scenery: OnceLock::new(),
        }
    }

    /// Adds an obstacle, and gives its index: that of one which was removed, or else the next.
    pub fn add(&mut self, obstacle: &Obstacle) -> usize {
        let index = self.vacant.pop().unwrap_or(self.obstacles.len());
        self.obstacles.resize(self.obstacles.len().max(index + 1), None);
        self.obstacles[index] = Some(Placed::new(obstacle));
        self.scenery.take();
        index
    }

    /// Lets these links, and no others, touch an obstacle.
    pub fn allow(&mut self, obstacle: usize, links: &[usize]) {
        self.scenery.take();
        self.obstacles[obstacle].iter_mut().for_each(|it| it.allowed = links.into());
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
        let removed = self.obstacles.get_mut(obstacle).and_then(Option::take);
        removed.inspect(|_| self.vacant.push(obstacle)).is_some()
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
