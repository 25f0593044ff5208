//! What a scene is made from. That of a data set keeps no file in memory until its turn comes.

use std::sync::Arc;

use nearmiss_core::problem::{MadeScene, Making, Problem, ProblemEntry};
use nearmiss_core::yaml::{Fields, Files, InputError, Map, Node};

/// A scene's keys, read and checked.
pub struct Recipe(Kept);

enum Kept {
    Whole(Box<dyn Problem>),
    Deferred { keys: Keys, hashes: Vec<String>, samples: usize, work: &'static str },
    Unreadable(InputError),
}

/// All that it takes to read a scene.
#[derive(Clone)]
pub(crate) struct Keys {
    pub(crate) node: Node,
    pub(crate) declared: Arc<(ProblemEntry, Map)>,
}

impl Keys {
    pub(crate) fn read(&self, files: &mut Files) -> Result<Box<dyn Problem>, InputError> {
        let (problem, keys) = &*self.declared;
        (problem.read)(&Fields::of(&self.node, keys)?, files)
    }
}

impl Recipe {
    pub(crate) fn whole(problem: Box<dyn Problem>) -> Self {
        Self(Kept::Whole(problem))
    }

    /// `problem` is what the keys gave, from files with these hashes.
    pub(crate) fn deferred(keys: Keys, hashes: Vec<String>, problem: &dyn Problem) -> Self {
        Self(Kept::Deferred { keys, hashes, samples: problem.samples(), work: problem.work() })
    }

    pub(crate) fn unreadable(error: InputError) -> Self {
        Self(Kept::Unreadable(error))
    }

    /// Why its file in a data set cannot be read.
    pub fn fault(&self) -> Option<&InputError> {
        if let Kept::Unreadable(error) = &self.0 { Some(error) } else { None }
    }

    /// See [`Problem::samples`].
    pub fn samples(&self) -> usize {
        match &self.0 {
            Kept::Whole(problem) => problem.samples(),
            Kept::Deferred { samples, .. } => *samples,
            Kept::Unreadable(_) => 0,
        }
    }

    /// See [`Problem::work`].
    pub fn work(&self) -> &'static str {
        match &self.0 {
            Kept::Whole(problem) => problem.work(),
            Kept::Deferred { work, .. } => work,
            Kept::Unreadable(_) => "reading",
        }
    }

    /// See [`Problem::written`].
    pub fn written(&self) -> serde_json::Value {
        self.with(|problem| Ok(problem.written())).unwrap_or_default()
    }

    pub(crate) fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        self.with(|problem| problem.make(making))
    }

    fn with<T>(
        &self,
        then: impl FnOnce(&dyn Problem) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        match &self.0 {
            Kept::Whole(problem) => then(&**problem),
            Kept::Unreadable(error) => Err(error.clone()),
            Kept::Deferred { keys, hashes, .. } => {
                let mut files = Files::default();
                let problem = keys.read(&mut files)?;
                if files.take_used() != *hashes {
                    return Err(keys.node.place.error(
                        "a file of this scene has changed since the run began; run it again",
                    ));
                }
                then(&*problem)
            }
        }
    }
}
