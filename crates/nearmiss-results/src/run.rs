//! All the results of a run.

use std::sync::Arc;

use crate::{
    BandRow, FailureView, Film, FrameRow, Manifest, Portrait, RepeatRow, Section, Snapshot,
    Surface, TreeDrawing, TrialRow,
};

/// Everything that a report is drawn from.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// `manifest.json`.
    pub manifest: Manifest,
    /// `summary.csv`, in the order of the plan.
    pub trials: Vec<TrialRow>,
    /// `gaps.csv`.
    pub gaps: Vec<BandRow>,
    /// `speeds.csv`.
    pub speeds: Vec<BandRow>,
    /// `frames.csv`.
    pub frames: Vec<FrameRow>,
    /// `repeats.csv`.
    pub repeats: Vec<RepeatRow>,
    /// `slices.bin`.
    pub sections: Vec<Section>,
    /// `pictures.bin`.
    pub pictures: Vec<Snapshot>,
    /// `films.bin`.
    pub films: Vec<Film>,
    /// `scenes.bin`.
    pub portraits: Vec<Portrait>,
    /// `trees.bin`.
    pub trees: Vec<TreeDrawing>,
    /// `failures.bin`.
    pub failures: Vec<FailureView>,
    /// `surfaces.bin`.
    pub surfaces: Vec<Arc<Surface>>,
}
