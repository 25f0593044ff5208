//! The timed passes of trials, and the ratio of two trials' times.

use std::collections::HashMap;

use crate::significance::Ratio;
use crate::statistics::Sorted;
use crate::{RepeatRow, TrialRow};

/// The rows of `repeats.csv`, by their trial.
#[derive(Debug, Default)]
pub struct Times(HashMap<String, Vec<TimedPass>>);

/// One repeat of a trial.
#[derive(Debug, Clone, Copy)]
pub struct TimedPass {
    /// Its time divided by its samples.
    pub mean_us: f64,
    /// Which of the trial's processes made it.
    pub process: usize,
}

impl TimedPass {
    /// The median of some passes, between the ends of its 95% interval.
    ///
    /// The passes of one process share its layout in memory, so each process counts once.
    pub fn summary(passes: &[Self]) -> Option<[f64; 3]> {
        let median =
            |passes: &[Self]| Some(Sorted::new(passes.iter().map(|it| it.mean_us))?.median());
        let units = independent(passes, |a, b| a.process == b.process);
        let (all, units) = (median(passes)?, Vec::from_iter(units.into_iter().filter_map(median)));
        // Fewer than six values have no ranks that reach 95%.
        let (low, high) = match units.len() {
            ..6 => Ratio::geometric(units).and_then(|it| it.interval()).unwrap_or((all, all)),
            _ => Sorted::new(units)?.median_interval(),
        };
        Some([low.min(all), all, high.max(all)])
    }
}

/// The runs of items that share a process. If all do, each item alone.
fn independent<T>(items: &[T], share: impl FnMut(&T, &T) -> bool) -> Vec<&[T]> {
    let runs: Vec<_> = items.chunk_by(share).collect();
    if runs.len() > 1 { runs } else { items.chunks(1).collect() }
}

/// The mean of a column over the seeds of a trial, if each has it.
pub(crate) fn mean_of(rows: &[&TrialRow], column: fn(&TrialRow) -> Option<f64>) -> Option<f64> {
    let sum: f64 = rows.iter().map(|row| column(row)).sum::<Option<f64>>()?;
    Some(sum / rows.len() as f64).filter(|mean| mean.is_finite())
}

impl Times {
    /// Sorts the rows, which are in the order of their repeats.
    pub fn new(repeats: &[RepeatRow]) -> Self {
        let mut times = Self::default();
        for &RepeatRow { ref trial, mean_us, process, .. } in repeats {
            let pass = TimedPass { mean_us, process: process.unwrap_or(0) };
            times.0.entry(trial.clone()).or_default().push(pass);
        }
        times
    }

    /// The time of one trial over that of another. Each is given as the rows of its seeds.
    ///
    /// Trials that took turns are paired round by round, so that drift of the machine cancels.
    pub fn ratio(&self, both: [&[&TrialRow]; 2]) -> Option<Ratio> {
        let summary = |rows: &[&TrialRow]| {
            let ends = mean_of(rows, |row| row.mean_us_low.filter(|_| row.repeats > 1))
                .zip(mean_of(rows, |row| row.mean_us_high));
            Some((mean_of(rows, |row| row.mean_us)?, ends))
        };
        let unpaired = Ratio::unpaired([summary(both[0])?, summary(both[1])?]);
        self.paired(both).or(unpaired)
    }

    fn paired(&self, both @ [own, _]: [&[&TrialRow]; 2]) -> Option<Ratio> {
        let (rows, first) = (both.concat(), own.first()?);
        let took_turns = |row: &&TrialRow| {
            (&row.scene, &row.query, &row.processor)
                == (&first.scene, &first.query, &first.processor)
                && (row.timing_group, &row.timing_reference)
                    == (first.timing_group, &first.timing_reference)
        };
        (first.timing_group.is_some() && rows.iter().all(took_turns)).then_some(())?;
        let passes: Vec<_> =
            rows.iter().map(|row| self.0.get(&row.trial)).collect::<Option<_>>()?;
        let rounds = Vec::from_iter(0..passes.iter().map(|own| own.len()).min()?);
        let share =
            |&a: &usize, &b: &usize| passes.iter().any(|own| own[a].process == own[b].process);
        let ratio = |&round: &usize| {
            let [own, other] = <[_; 2]>::from(passes.split_at(own.len())).map(|seeds| {
                seeds.iter().map(|own| own[round].mean_us).sum::<f64>() / seeds.len() as f64
            });
            own / other
        };
        let of_process = |rounds: &[usize]| Some(Sorted::new(rounds.iter().map(ratio))?.median());
        Ratio::trimmed(independent(&rounds, share).into_iter().filter_map(of_process))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(times: [&[f64]; 2], groups: [usize; 2], process: fn(usize) -> usize) -> Ratio {
        let mut repeats = Vec::new();
        let [own, other] = [0, 1].map(|side| {
            let (trial, passes) = (side.to_string(), times[side].iter().enumerate());
            let passes = Vec::from_iter(
                passes.map(|(at, &mean_us)| TimedPass { mean_us, process: process(at) }),
            );
            repeats.extend(passes.iter().enumerate().map(|(repeat, pass)| RepeatRow {
                trial: trial.clone(),
                repeat,
                mean_us: pass.mean_us,
                process: Some(pass.process),
            }));
            let [mean_us_low, mean_us, mean_us_high] =
                TimedPass::summary(&passes).unwrap().map(Some);
            let timing_group = Some(groups[side]);
            TrialRow {
                trial,
                mean_us_low,
                mean_us,
                mean_us_high,
                timing_group,
                repeats: 6,
                ..TrialRow::default()
            }
        });
        Times::new(&repeats).ratio([&[&own], &[&other]]).unwrap()
    }

    #[test]
    fn drift_cancels_only_between_trials_that_took_turns() {
        let times: [&[f64]; 2] =
            [&[11.0, 22.1, 16.4, 33.0, 13.3, 27.4], &[10.0, 20.0, 15.0, 30.0, 12.0, 25.0]];
        assert!(ratio(times, [0, 0], |round| round).p_value().unwrap() < 1e-3);
        assert!(ratio(times, [0, 1], |round| round).p_value().unwrap() > 0.5);
    }

    #[test]
    fn the_passes_of_one_process_count_once() {
        let times: [&[f64]; 2] = [&[12.0, 12.0, 12.0, 15.0, 15.0, 15.0], &[10.0; 6]];
        assert!(ratio(times, [0, 0], |round| round).p_value().unwrap() < 0.05);
        assert!(ratio(times, [0, 0], |round| round / 3).p_value().unwrap() > 0.2);
    }
}
