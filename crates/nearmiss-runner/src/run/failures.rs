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
/// With less room than this, no view is worked out.
const LEAST_FOR_A_VIEW: usize = 12 << 10;
/// A simplified triangle takes about 12 bytes, so a scene's meshes get a third of its room.
const ROOM_FOR_A_TRIANGLE: usize = 36;
const MOST_TRIANGLES: usize = 16_000;

/// Adds the views of a trial's worst samples, as far as there is room.
pub(super) fn keep(block: &Block, measured: &Measurements, record: &mut Record) {
    let (Ok(truth), store) = (&block.truth, block.run.store) else { return };
    let (mut samples, worst) = samples(&record.row);
    let for_scene = (FOR_ANY_TRIAL / block.run.plan.experiment.scenes.len()).max(LEAST_FOR_A_SCENE);
    let [of_run, of_scene] = store.room(|room| room.used(&record.row.scene));
    let free =
        |run: usize, scene: usize| run.saturating_sub(of_run).min(scene.saturating_sub(of_scene));
    // The runners-up leave half of the scene's room to the worst samples of later trials.
    let for_others = free(FOR_ANY_TRIAL, for_scene / 2);
    let for_worst = match record.row.guarantee_broken {
        true => free(FailureView::MOST_BYTES, usize::MAX),
        false => free(FOR_ANY_TRIAL, for_scene),
    };
    if for_others < LEAST_FOR_A_VIEW {
        samples.truncate(worst);
    }
    if samples.is_empty() || for_worst < LEAST_FOR_A_VIEW {
        return;
    }
    let (lists, verdicts) = ([&measured.answers, truth], &measured.scores.verdicts);
    let diagrams = block.question.diagrams(&block.stage.made.scene, lists, verdicts, &samples);
    let mut packer = Packer::new((for_scene / ROOM_FOR_A_TRIANGLE).min(MOST_TRIANGLES));
    let mut taken = 0;
    for (rank, (&sample, diagram)) in samples.iter().zip(diagrams).enumerate() {
        let Some((mut view, mut surfaces)) = diagram.map(|it| packer.pack(it)) else { continue };
        (view.trial, view.sample) = (record.row.trial.clone(), sample);
        view.finding = finding(&verdicts[sample], block.question.headlines(lists, sample));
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
