//! All that one trial leaves behind.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    BandRow, Device, FailureView, Film, FrameRow, Machine, Portrait, RepeatRow, SceneRecord,
    Section, Snapshot, Surface, TreeDrawing, TrialRow, answers_path,
};

/// A finished trial. It is stored with the names of its fields, so a later release may add some.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// A hash of all that the result depends on.
    pub key: String,
    /// Its index in the plan.
    pub position: usize,
    /// With its times as they were measured.
    #[serde(with = "with_scores")]
    pub row: TrialRow,
    /// For a trial that has times.
    pub group: Option<Group>,
    /// Its rows of `gaps.csv`.
    pub gaps: Vec<BandRow>,
    /// Of `speeds.csv`.
    pub speeds: Vec<BandRow>,
    /// Of `frames.csv`.
    pub frames: Vec<FrameRow>,
    /// Of `repeats.csv`.
    pub repeats: Vec<RepeatRow>,
    /// With this trial's field alone.
    pub section: Option<Section>,
    /// What an image-space method saw.
    pub picture: Option<Snapshot>,
    /// The exact run of a world, and this one.
    pub films: Vec<Film>,
    /// For the first trial of a scene.
    pub portrait: Option<Portrait>,
    /// The top of its tree.
    pub tree: Option<TreeDrawing>,
    /// Its worst samples in three dimensions.
    pub failures: Vec<FailureView>,
    /// The surfaces that those need, by their ids. Records share them, and so do the journal's
    /// entries.
    pub surfaces: Vec<Arc<Surface>>,
    /// The graphics adapter that it ran on.
    pub adapter: Option<Device>,
    /// Its scene.
    pub scene: SceneRecord,
    /// The computer that it ran on.
    pub machine: Machine,
    /// The hash of its file of answers, if it has one.
    pub answers: Option<String>,
    /// The limits under which it ran. `None` if its worker was ended from outside or found no
    /// adapter, which says nothing of the trial.
    pub limits: Option<String>,
}

impl Record {
    /// Its file of answers, if that is as it was written.
    pub fn read_answers(&self, folder: &Path) -> Option<Vec<u8>> {
        let bytes = fs::read(answers_path(folder, &self.row.trial)).ok()?;
        (Some(blake3::hash(&bytes).to_string()) == self.answers).then_some(bytes)
    }
}

/// Trials that took turns at their passes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// When they ended, to the nanosecond, which tells groups apart and puts them in order.
    pub moment: String,
    /// The id of the trial that ties the groups together.
    pub reference: String,
    /// Its key.
    pub key: String,
    /// The reference's `mean_us` in this group, between the ends of its interval.
    pub time: [f64; 3],
}

impl Group {
    /// For a reference that has changed or left the plan, so that no later group is set against its
    /// old times.
    pub fn retire(&mut self) {
        let names = [&mut self.reference, &mut self.key]
            .into_iter()
            .filter(|name| !name.starts_with("former "));
        names.for_each(|name| name.insert_str(0, "former "));
    }
}

/// A row as one map, in which its scores stand beside its other columns.
mod with_scores {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::TrialRow;

    #[derive(Serialize, Deserialize)]
    struct Flat<R, S> {
        #[serde(flatten)]
        row: R,
        #[serde(flatten)]
        scores: S,
    }

    pub(super) fn serialize<S: Serializer>(
        row: &TrialRow,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        Flat { row, scores: &row.scores }.serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<TrialRow, D::Error> {
        let Flat::<TrialRow, BTreeMap<String, Option<f64>>> { row, scores } =
            Flat::deserialize(deserializer)?;
        Ok(TrialRow {
            scores: scores.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
            ..row
        })
    }
}
