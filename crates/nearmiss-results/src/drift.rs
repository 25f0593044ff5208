//! One scale for the times of a block whose trials did not all take turns with each other.
//!
//! Every group of a block times the same reference trial. How much longer that took than in the
//! first group is the drift of the machine, by which the group's times are divided.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::Record;

/// The records with their times on the scale of the first group that had their reference and their
/// processor.
pub(super) fn corrected<'a>(records: Vec<&'a Record>) -> impl Iterator<Item = Cow<'a, Record>> {
    let mut times = HashMap::<_, BTreeMap<&str, [f64; 3]>>::new();
    for (record, group) in
        records.iter().filter_map(|&record| Some((record, record.group.as_ref()?)))
    {
        times
            .entry((&group.key, &record.row.processor))
            .or_default()
            .insert(&group.moment, group.time);
    }
    records.into_iter().map(move |stored| {
        let Some(group) = &stored.group else { return Cow::Borrowed(stored) };
        let (mut record, times) = (stored.clone(), &times[&(&group.key, &stored.row.processor)]);
        let earlier = || times.range(..&*group.moment);
        record.row.timing_group = Some(earlier().count());
        (record.row.timing_reference, record.row.drift) =
            (Some(group.reference.clone()), Some(1.0));
        if let Some((_, &first)) =
            earlier().next().filter(|(_, first)| first[0] > 0.0 && group.time[0] > 0.0)
        {
            correct(&mut record, first, group.time);
        }
        Cow::Owned(record)
    })
}

/// The three times are independent, so the relative widths of their intervals add as squares.
fn correct(record: &mut Record, first: [f64; 3], here: [f64; 3]) {
    let (row, drift) = (&mut record.row, here[1] / first[1]);
    let widened = |end: Option<f64>, side: usize| {
        let mean = row.mean_us.filter(|&mean| mean > 0.0)?;
        let widths = [end? / mean, first[side] / first[1], here[2 - side] / here[1]]
            .map(|ratio| ratio.ln().powi(2));
        Some(mean * (widths.iter().sum::<f64>().sqrt() * (side as f64 - 1.0)).exp())
    };
    (row.mean_us_low, row.mean_us_high) =
        (widened(row.mean_us_low, 0), widened(row.mean_us_high, 2));
    row.drift = Some(drift);
    let means = [
        &mut row.mean_us,
        &mut row.mean_us_low,
        &mut row.mean_us_high,
        &mut row.update_us,
        &mut row.query_us,
        &mut row.floor_us,
    ];
    let own = means
        .into_iter()
        .chain([&mut row.build_ms, &mut row.median_us, &mut row.p99_us, &mut row.max_us])
        .flatten();
    let bands = record
        .gaps
        .iter_mut()
        .chain(&mut record.speeds)
        .flat_map(|it| [&mut it.mean_us, &mut it.median_us]);
    let frames = record.frames.iter_mut().flat_map(|it| [&mut it.update_us, &mut it.query_us]);
    let repeats = record.repeats.iter_mut().map(|it| &mut it.mean_us);
    own.chain(bands).chain(frames).chain(repeats).for_each(|time| *time /= drift);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Group;

    #[test]
    fn a_later_group_is_as_unsure_as_its_reference() {
        let record = |moment: &str, time| {
            let mut record = Record {
                group: Some(Group { moment: moment.into(), time, ..Group::default() }),
                ..Record::default()
            };
            [record.row.mean_us_low, record.row.mean_us, record.row.mean_us_high] = [Some(8.0); 3];
            record
        };
        let records = [record("2", [1.0, 2.0, 8.0]), record("1", [1.0; 3])];
        let times = |it: Cow<Record>| {
            [it.row.mean_us_low, it.row.mean_us, it.row.mean_us_high].map(|t| t.unwrap().round())
        };
        assert_eq!(
            corrected(records.iter().collect()).map(times).collect::<Vec<_>>(),
            [[1.0, 4.0, 8.0], [8.0; 3]]
        );
    }
}
