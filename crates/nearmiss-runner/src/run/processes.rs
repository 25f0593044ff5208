//! Moving trials to new processes between their repeats, so that an interval includes what differs
//! from one start to the next, such as the layout in memory.

use nearmiss_experiment::Task;

use super::context::Block;
use super::measurements::Member;
use crate::worker::{Assignment, Failure, Slot};

/// Moves those of a group that are due before a round, and gives those that failed on the way. With
/// `shares`, trials of one structure get one process again. None of it counts against a trial's
/// time.
pub(super) fn renew<'a>(
    block: &Block,
    group: &mut [Option<Member<'a>>],
    round: usize,
    shares: bool,
) -> Vec<(&'a Task<'a>, Failure)> {
    let measure = block.run.measure();
    let is_due = |it: &mut Member| !it.slot.is_lost() && it.measured.is_due_to_move(round, measure);
    // The old processes end first, or the group would need its memory twice.
    let leave = |(index, place): (usize, &mut Option<Member<'a>>)| {
        let Member { task, slot, measured } = place.take_if(is_due)?;
        Some((index, task, slot.time_left(), measured))
    };
    let moving: Vec<_> = group.iter_mut().enumerate().filter_map(leave).collect();
    let (mut failed, mut latest) = (Vec::new(), None::<(usize, Slot)>);
    for (index, task, time_left, mut measured) in moving {
        let placed = match &latest {
            Some((structure, slot))
                if shares && *structure == task.trial.structure && !slot.is_lost() =>
            {
                slot.beside(index, task.trial.configured.settings(), measure.timeout)
            }
            Some(_) | None => {
                let assignment = Assignment { builds: 1, ..block.assignment(task, index) };
                Slot::in_new_worker(assignment, &block.stage.frame, measure.timeout)
            }
        };
        match placed.and_then(|(mut slot, _)| {
            measured.move_to(&mut slot, &block.stage.made.scene).map(|()| slot)
        }) {
            Ok(mut slot) => {
                slot.allow(time_left);
                latest = Some((task.trial.structure, slot.clone()));
                group[index] = Some(Member { task, slot, measured });
            }
            Err(failure) => failed.push((task, failure)),
        }
    }
    failed
}
