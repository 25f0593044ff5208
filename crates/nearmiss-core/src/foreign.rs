//! Backends that are known only at run time, and so have no type of their own.

use std::any::{Any, TypeId};

use crate::registry::Erased;
use crate::{About, Built, Device, Guarantee, Query, Scene, Unsupported};

/// A backend that makes whole passes by itself, with its parameters chosen.
pub trait Foreign: Send + Sync + 'static {
    /// What the answers promise on any scene.
    fn guarantee(&self, query: Query) -> Guarantee;

    /// Builds the structure that answers `query` on `scene`.
    fn build(
        &self,
        query: Query,
        scene: &Scene,
        seed: u64,
        threads: usize,
    ) -> Result<Box<dyn Built>, Unsupported>;
}

/// A backend that the registry lacks, but that can be installed.
#[derive(Debug, Clone, Copy)]
pub struct Absent {
    /// What it would be.
    pub about: About,
    /// How to install it.
    pub cure: &'static str,
}

pub(crate) struct Adopted<F> {
    pub(crate) backend: F,
    pub(crate) queries: Vec<Query>,
}

impl<F: Foreign> Erased for Adopted<F> {
    fn answers(&self, query: Query) -> bool {
        self.queries.contains(&query)
    }

    fn offered(&self, _: Query, _: TypeId) -> Option<Box<dyn Any>> {
        None
    }

    fn guarantee(&self, query: Query, _: Option<&Scene>) -> Guarantee {
        self.backend.guarantee(query)
    }

    fn reads_the_clock(&self) -> bool {
        false
    }

    fn is_program(&self) -> bool {
        true
    }

    fn device(&self) -> Result<Option<Device>, Unsupported> {
        Ok(None)
    }

    fn build(&self, query: Query, scene: &Scene, seed: u64) -> Result<Box<dyn Built>, Unsupported> {
        self.backend.build(query, scene, seed, rayon::current_num_threads())
    }
}
