//! Which trials took turns at their passes, and how the times of the others were tied to theirs.

use std::collections::HashSet;

use super::{Block, Scene};
use crate::units;

/// The groups in which a block was timed. Zero if the run does not record them.
pub(crate) fn groups(block: &Block) -> usize {
    let rows = block
        .trials
        .iter()
        .flat_map(|trial| trial.seeds.map_or(std::slice::from_ref(trial.row), |it| &it.finished));
    rows.filter_map(|row| row.timing_group).collect::<HashSet<_>>().len()
}

/// For the method: what was done about drift of the machine.
pub(crate) fn sentences(scenes: &[Scene]) -> String {
    let blocks = || scenes.iter().flat_map(|scene| &scene.blocks);
    let (most, split) = (
        blocks().map(groups).max().unwrap_or(0),
        blocks().filter(|block| groups(block) > 1).count(),
    );
    let drifts = || blocks().flat_map(|block| &block.trials).filter_map(|trial| trial.row.drift);
    let [least, greatest] =
        [f64::min, f64::max].map(|pick| units::factor(drifts().fold(1.0, pick)));
    match most {
        0 => "The run does not record which trials were timed together, so drift of the machine \
            may lie between two times."
            .into(),
        1 => "The trials of a scene and query took turns at their passes, so that drift of the \
            machine hit all alike."
            .into(),
        _ => format!(
            "In {split} of {} of a scene and a query, the trials were timed in up to {most} \
             groups, at different moments. Only those of one group alternated their passes. One \
             reference trial was timed in every group, and a group’s times are divided by the \
             drift of the reference since the first group, which was {least} to {greatest}. Their \
             intervals include those of the reference.",
            units::counted(blocks().count(), "case")
        ),
    }
}
