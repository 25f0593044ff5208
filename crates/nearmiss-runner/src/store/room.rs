//! The room that a run has for views of its failures.

use std::collections::HashMap;
use std::sync::Arc;

use nearmiss_results::{FailureView, Record, Surface};

/// What the stored views take. A surface is held, and counted, once.
#[derive(Default)]
pub(crate) struct Room {
    surfaces: HashMap<u64, Arc<Surface>>,
    /// The bytes of the whole run, and of each scene.
    used: usize,
    by_scene: HashMap<String, usize>,
}

impl Room {
    /// Counts a record's views, and has it share the surfaces that are held already.
    pub(super) fn take(&mut self, record: &mut Record) {
        let mut bytes: usize = record.failures.iter().map(FailureView::bytes).sum();
        for surface in &mut record.surfaces {
            let held = self.surfaces.entry(surface.id).or_insert_with(|| {
                bytes += surface.bytes();
                surface.clone()
            });
            *surface = held.clone();
        }
        if bytes > 0 {
            self.used += bytes;
            *self.by_scene.entry(record.row.scene.clone()).or_default() += bytes;
        }
    }

    /// The bytes that the run has used, and those that a scene has.
    pub(crate) fn used(&self, scene: &str) -> [usize; 2] {
        [self.used, self.by_scene.get(scene).copied().unwrap_or_default()]
    }

    pub(crate) fn holds(&self, surface: &Surface) -> bool {
        self.surfaces.contains_key(&surface.id)
    }
}
