//! From the verdicts on a trial's samples to its scores.

use nearmiss_core::Answer;

use super::block::Block;
use super::trial::Measurements;
use crate::results::{BandRow, TrialRow};
use crate::score::Verdict;
use crate::score::scaled::scaled_error;
use crate::statistics::{Sorted, proportion};

pub(super) fn add(row: &mut TrialRow, block: &Block, measured: &Measurements) {
    let verdicts = &measured.verdicts;
    let total = |count: fn(&Verdict) -> u64| verdicts.iter().map(count).sum::<u64>();
    let (invented, missed) = (total(|verdict| verdict.false_positives), total(|verdict| verdict.false_negatives));
    let wrong = total(|verdict| verdict.is_wrong().into());
    (row.false_positives, row.false_negatives, row.wrong_samples) = (Some(invented), Some(missed), Some(wrong));
    (row.error_rate, row.error_rate_low, row.error_rate_high) = proportion(wrong, verdicts.len() as u64);
    row.scaled_error = scaled_error(&measured.answers, block.truth.as_deref().unwrap_or_default(), verdicts);
    (row.miss_rate, row.miss_rate_low, row.miss_rate_high) = proportion(missed, total(|verdict| verdict.positives));
    (row.false_hit_rate, row.false_hit_rate_low, row.false_hit_rate_high) =
        proportion(invented, total(|verdict| verdict.suspects));
    if let Some(Answer::Set(_) | Answer::Impacts(_)) = measured.answers.first() {
        [row.precision, row.recall] = [row.false_hit_rate, row.miss_rate].map(|rate| Some(1.0 - rate?));
    }
    if let Some(Answer::FirstContact(_)) = measured.answers.first() {
        row.early = Some(total(|verdict| (verdict.too_close && verdict.false_positives == 0).into()));
        row.late = Some(total(|verdict| (verdict.too_far && verdict.false_negatives == 0).into()));
        row.undecided = Some(total(|verdict| (verdict.positives + verdict.suspects == 0).into()));
        let gave_up = |answer: &&Answer| matches!(answer, Answer::FirstContact(Some(touch)) if touch.gave_up);
        row.gave_up = Some(measured.answers.iter().filter(gave_up).count() as u64);
    }
    if measured.answers.iter().any(has_a_point) {
        row.wrong_points = Some(total(|verdict| verdict.placement.wrong_point.into()));
    }
    if verdicts.iter().any(|verdict| verdict.placement.normal_degrees.is_some()) {
        row.wrong_normals = Some(total(|verdict| verdict.placement.wrong_normal.into()));
    }
    if invented > 0 {
        row.contained_false_hits = block.overlaps().map(|overlaps| {
            let excused = |(verdict, overlap): &(&Verdict, _)| verdict.too_close && *overlap == &Answer::Hit(true);
            verdicts.iter().zip(overlaps).filter(excused).count() as u64
        });
    }
    add_lengths(row, verdicts);
}

fn has_a_point(answer: &Answer) -> bool {
    match answer {
        Answer::Distance(witness) => witness.on_a.x.is_finite(),
        Answer::Penetration(reading) => reading.point.is_some(),
        Answer::Contacts(contacts) => !contacts.is_empty(),
        Answer::FirstContact(touch) => touch.is_some_and(|touch| touch.point.is_some()),
        _ => false,
    }
}

fn add_lengths(row: &mut TrialRow, verdicts: &[Verdict]) {
    let errors = |counts: fn(&Verdict) -> bool| {
        Sorted::new(verdicts.iter().filter(|verdict| counts(verdict)).filter_map(|verdict| verdict.error))
    };
    let quantiles = |values: Sorted| [0.5, 0.9, 0.99].map(|share| Some(values.quantile(share)));
    [row.median_normal_deg, row.p90_normal_deg, row.p99_normal_deg] =
        Sorted::new(verdicts.iter().filter_map(|verdict| verdict.placement.normal_degrees))
            .map_or([None; 3], quantiles);
    let Some(all) = errors(|_| true) else { return };
    (row.mean_abs_error, row.max_abs_error) = (Some(all.mean()), Some(all.quantile(1.0)));
    row.p99_near_error = errors(|verdict| verdict.near_surface).map(|errors| errors.quantile(0.99));
    [row.median_abs_error, row.p90_abs_error, row.p99_abs_error] =
        quantiles(errors(|verdict| !verdict.both_zero).unwrap_or(all));
}

/// The scores of the samples at one gap or speed. The other columns are left at their defaults.
pub(super) fn in_band<'a>(verdicts: impl Iterator<Item = &'a Verdict> + Clone) -> BandRow {
    let total = |count: fn(&Verdict) -> u64| verdicts.clone().map(count).sum::<u64>();
    let (missed, positives) = (total(|verdict| verdict.false_negatives), total(|verdict| verdict.positives));
    let (invented, suspects) = (total(|verdict| verdict.false_positives), total(|verdict| verdict.suspects));
    let mut row = BandRow {
        wrong_samples: total(|verdict| verdict.is_wrong().into()),
        false_negatives: Some(missed),
        possible_misses: Some(positives),
        false_positives: Some(invented),
        possible_false_hits: Some(suspects),
        mean_abs_error: Sorted::new(verdicts.filter_map(|verdict| verdict.error)).map(|errors| errors.mean()),
        ..BandRow::default()
    };
    (row.miss_rate, row.miss_rate_low, row.miss_rate_high) = proportion(missed, positives);
    (row.false_hit_rate, row.false_hit_rate_low, row.false_hit_rate_high) = proportion(invented, suspects);
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_without_a_depth_do_not_dilute_the_quantiles() {
        let mut verdicts = vec![Verdict { error: Some(0.0), both_zero: true, ..Verdict::default() }; 999];
        verdicts.push(Verdict { error: Some(0.25), ..Verdict::default() });
        let mut row = TrialRow::default();
        add_lengths(&mut row, &verdicts);
        assert_eq!((row.median_abs_error, row.mean_abs_error), (Some(0.25), Some(0.00025)));
        add_lengths(&mut row, &verdicts[..9]);
        assert_eq!((row.p99_abs_error, row.p99_normal_deg), (Some(0.0), None));
    }
}
