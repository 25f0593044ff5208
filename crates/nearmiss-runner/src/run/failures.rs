//! Which wrong samples keep their geometry, for the report's 3D view. None of it is timed.

use nearmiss_core::problem::{Packer, Verdict};
use nearmiss_results::{FailureView, Record, TrialRow};

use super::context::Block;
use super::measurements::Measurements;
use crate::store::Room;

/// The last quarter of a run's room is for trials that break their guarantee.
const FOR_ANY_TRIAL: usize = FailureView::MOST_BYTES / 4 * 3;
/// The scenes share the room evenly. If that leaves each less than this, the first ones get this.
const LEAST_FOR_A_SCENE: usize = 160 << 10;
/// With less room than this, no view is worked out: for a scene's first, which brings its meshes,
/// and for a later one.
const LEAST_FOR_THE_FIRST: usize = LEAST_FOR_A_SCENE / 2;
const LEAST_FOR_A_VIEW: usize = 12 << 10;
/// A simplified triangle takes about 12 bytes, so a scene's meshes get a third of its room.
const ROOM_FOR_A_TRIANGLE: usize = 36;
const MOST_TRIANGLES: usize = 16_000;

/// Adds the views of a trial's worst samples, as far as there is room.
pub(super) fn keep(block: &Block, measured: &Measurements, record: &mut Record) {
    let (Ok(truth), store) = (&block.truth, block.run.store) else { return };
    let (mut samples, worst) = samples(&record.row);
    let scenes = block.run.plan.experiment.scenes.len();
    let used = store.room(|room| room.used(&record.row.scene));
    let [for_worst, for_others] = free(scenes, used, record.row.guarantee_broken);
    if for_others == 0 {
        samples.truncate(worst);
    }
    if samples.is_empty() || for_worst == 0 {
        return;
    }
    let (lists, verdicts) = ([&measured.answers, truth], &measured.scores.verdicts);
    let diagrams = block.question.diagrams(block.stage.made.judged(), lists, verdicts, &samples);
    let mut packer = Packer::new((share(scenes) / ROOM_FOR_A_TRIANGLE).min(MOST_TRIANGLES));
    let mut taken = 0;
    for (rank, (&sample, diagram)) in samples.iter().zip(diagrams).enumerate() {
        let Some((mut view, mut surfaces)) = diagram.map(|it| packer.pack(it)) else { continue };
        (view.trial, view.sample) = (record.row.trial.clone(), sample);
        view.finding = finding(&verdicts[sample], block.question.headlines(lists, sample));
        view.finding.extend(block.stage.spec.unit.map(|unit| format!(" Lengths are in {unit}.")));
        surfaces.retain(|surface| record.surfaces.iter().all(|own| own.id != surface.id));
        let new = |room: &Room| -> usize {
            surfaces.iter().filter(|it| !room.holds(it)).map(|it| it.bytes()).sum()
        };
        let bytes = view.bytes() + store.room(new);
        if taken + bytes <= if rank < worst { for_worst } else { for_others } {
            taken += bytes;
            record.failures.push(view);
            record.surfaces.extend(surfaces);
        }
    }
    record.surfaces.sort_by_key(|surface| surface.id);
}

/// The bytes of each of so many scenes.
fn share(scenes: usize) -> usize {
    (FOR_ANY_TRIAL / scenes.max(1)).max(LEAST_FOR_A_SCENE)
}

/// The bytes that a trial's worst samples may take, and the limit for its runners-up.
fn free(scenes: usize, [of_run, of_scene]: [usize; 2], is_broken: bool) -> [usize; 2] {
    let least = if of_scene == 0 { LEAST_FOR_THE_FIRST } else { LEAST_FOR_A_VIEW };
    let within = |run: usize, scene: usize| {
        let bytes = run.saturating_sub(of_run).min(scene.saturating_sub(of_scene));
        if bytes < least { 0 } else { bytes }
    };
    let for_worst = match is_broken {
        true => within(FailureView::MOST_BYTES, usize::MAX),
        false => within(FOR_ANY_TRIAL, share(scenes)),
    };
    // The runners-up leave half of the scene's room to the worst samples of later trials.
    [for_worst, within(FOR_ANY_TRIAL, share(scenes) / 2)]
}

/// A yes or a no is told in words.
fn finding(verdict: &Verdict, headlines: [String; 2]) -> String {
    let has_more =
        verdict.error.is_some() || !verdict.missed.is_empty() || !verdict.invented.is_empty();
    match (has_more, verdict.false_negatives, verdict.false_positives) {
        (false, 1, 0) => "misses a hit".into(),
        (false, 0, 1) => "reports a hit where there is none".into(),
        _ => verdict.describe(headlines),
    }
}

/// The samples that a row names, each once, and how many of the first are the worst of their kind.
fn samples(row: &TrialRow) -> (Vec<usize>, usize) {
    let lists = [&row.worst_samples, &row.worst_misses, &row.worst_false_hits];
    let ranked = lists.into_iter().flatten().flat_map(|list| list.split(' ').enumerate());
    let mut ranked: Vec<_> =
        ranked.filter_map(|(rank, it)| Some((rank, it.parse().ok()?))).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    let (mut samples, mut worst) = (Vec::new(), 0);
    for (rank, sample) in ranked {
        if !samples.contains(&sample) {
            samples.push(sample);
            worst += usize::from(rank == 0);
        }
    }
    (samples, worst)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_greedy_scenes_leave_room_for_a_broken_guarantee() {
        let (mut used, mut served) = (0, 0);
        for _ in 0..1000 {
            let [bytes, _] = free(1000, [used, 0], false);
            (used, served) = (used + bytes, served + usize::from(bytes > 0));
        }
        assert!(served == 14 && used <= FOR_ANY_TRIAL, "{served} {used}");
        assert_eq!(free(1000, [used, 0], true), [FailureView::MOST_BYTES - used, 0]);
    }

    #[test]
    fn the_worst_of_each_kind_comes_before_any_runner_up() {
        let mut row = TrialRow::default();
        [row.worst_samples, row.worst_misses, row.worst_false_hits] =
            ["4 5 9", "4 5 6", "9 2"].map(|list| Some(list.into()));
        assert_eq!(samples(&row), (vec![4, 9, 5, 2, 6], 2));
    }
}
