//! One row of the results, before it is run.

use nearmiss_core::Query;
use nearmiss_core::problem::QueryEntry;

use crate::scenes::SceneSpec;
use crate::trial::Trial;

/// A trial on its scene and query.
pub struct Task<'a> {
    /// The scene.
    pub scene: &'a SceneSpec,
    /// The query.
    pub query: Query,
    /// All that is known of that.
    pub question: QueryEntry,
    /// The backend, with its settings.
    pub trial: &'a Trial,
    /// The same in every run and shard.
    pub id: String,
    /// A hash of all that the result depends on: the code, the scene with its files, and the
    /// settings.
    pub key: String,
    /// Its index in the plan.
    pub position: usize,
    /// Whether it falls to this shard.
    pub ours: bool,
}

impl Task<'_> {
    /// Whether the two are on one scene.
    pub fn has_scene_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.scene, other.scene)
    }

    /// Whether they are of one block, and so are compared: the same scene and the same query.
    pub fn has_block_of(&self, other: &Self) -> bool {
        self.has_scene_of(other) && self.query == other.query
    }
}
