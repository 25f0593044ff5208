//! `answers/TRIAL.csv`: a row for each sample.

use nearmiss_core::{Answer, Value};

use super::block::Block;
use super::summary::microseconds;
use super::trial::Measurements;
use crate::results::as_text;
use crate::score::{Verdict, spell_pair};

const COLUMNS: [&str; 7] = ["index", "answer", "truth", "correct", "time_us", "volume_tests", "triangle_tests"];

pub(super) fn table(block: &Block, measured: &Measurements) -> Vec<u8> {
    write(block, measured).expect("rows of one length can be written to memory")
}

fn write(block: &Block, measured: &Measurements) -> csv::Result<Vec<u8>> {
    let (truth, labels) = (block.truth.as_deref().unwrap_or_default(), &block.stage.made.labels);
    let mut header: Vec<String> =
        COLUMNS.iter().chain(detail_columns(truth.first())).map(|&name| name.into()).collect();
    for (name, _) in labels {
        let mut name = as_text(name).into_owned();
        // Two runs are compared by their `digest`, whatever the query.
        while header.contains(&name) || name == "digest" {
            name.insert_str(0, "label_");
        }
        header.push(name);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    for (index, (answer, verdict)) in measured.answers.iter().zip(&measured.verdicts).enumerate() {
        let counters = measured.counters.as_ref().map(|counters| counters[index]);
        let cells = [
            index.to_string(),
            headline(answer),
            headline(&truth[index]),
            u8::from(!verdict.is_wrong()).to_string(),
            number(microseconds(measured.sample_time(index).total())),
            counters.map_or(String::new(), |it| it.volume_tests.to_string()),
            counters.map_or(String::new(), |it| it.triangle_tests.to_string()),
        ];
        let labels = labels.iter().map(|(_, values)| as_text(&values[index]).into_owned());
        writer.write_record(cells.into_iter().chain(details(answer, &truth[index], verdict)).chain(labels))?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// The shortest text that reads back as the same bits.
fn number(value: f64) -> String {
    Value::Number(value).to_string()
}

/// Never and nowhere are empty cells.
fn finite(value: f64) -> String {
    if value.is_finite() { number(value) } else { String::new() }
}

pub(crate) fn headline(answer: &Answer) -> String {
    match answer {
        Answer::Hit(hit) => u8::from(*hit).to_string(),
        Answer::Set(members) => members.len().to_string(),
        Answer::Contacts(contacts) => contacts.len().to_string(),
        Answer::Events(moment) => moment.begun.len().to_string(),
        Answer::Impacts(members) => members.len().to_string(),
        Answer::FirstContact(Some(touch)) => number(touch.time),
        Answer::Bracket([_, latest]) => finite(*latest),
        Answer::Volume(volume) => number(*volume),
        Answer::Distance(witness) => number(witness.distance),
        Answer::Penetration(reading) | Answer::SignedDistance(reading) => number(reading.value),
        _ => String::new(),
    }
}

fn detail_columns(answer: Option<&Answer>) -> &'static [&'static str] {
    match answer {
        Some(Answer::Contacts(_)) => &["px", "py", "pz", "nx", "ny", "nz", "depth"],
        Some(Answer::Events(_)) => &["digest", "missed", "invented", "begun", "ended", "energy", "trajectory"],
        Some(Answer::Bracket(_)) => &["earliest", "px", "py", "pz", "nx", "ny", "nz"],
        Some(Answer::Set(_) | Answer::Impacts(_)) => &["digest", "missed", "invented"],
        Some(Answer::Distance(_)) => &["ax", "ay", "az", "bx", "by", "bz"],
        Some(Answer::Penetration(_)) => &["nx", "ny", "nz", "px", "py", "pz"],
        Some(Answer::SignedDistance(_)) => &["nx", "ny", "nz"],
        _ => &[],
    }
}

fn details(answer: &Answer, truth: &Answer, verdict: &Verdict) -> Vec<String> {
    let of_set = |indices: &mut dyn Iterator<Item = u32>| {
        let bytes: Vec<u8> = indices.flat_map(u32::to_le_bytes).collect();
        vec![blake3::hash(&bytes).to_hex()[..16].to_owned(), verdict.missed.clone(), verdict.invented.clone()]
    };
    match answer {
        Answer::Set(members) => of_set(&mut members.as_flattened().iter().copied()),
        Answer::Impacts(members) => of_set(
            &mut members.iter().flat_map(|impact| [impact.pairing() as u32].into_iter().chain(impact.vertices())),
        ),
        Answer::Contacts(contacts) => match contacts.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)) {
            Some(deepest) => {
                deepest.point.iter().chain(&deepest.normal).chain([&deepest.depth]).copied().map(number).collect()
            }
            None => vec![String::new(); 7],
        },
        Answer::Events(moment) => {
            let list = |pairs: &[[u32; 2]]| pairs.iter().copied().map(spell_pair).collect();
            let poses = postcard::to_stdvec(&moment.poses).unwrap_or_default();
            let (energy, trajectory) = (moment.kinetic_energy + moment.potential_energy, blake3::hash(&poses).to_hex());
            let own = vec![list(&moment.begun), list(&moment.ended), number(energy), trajectory[..16].to_owned()];
            [of_set(&mut moment.begun.as_flattened().iter().copied()), own].concat()
        }
        Answer::FirstContact(touch) => {
            let earliest = if let Answer::Bracket([earliest, _]) = truth { finite(*earliest) } else { String::new() };
            let vectors = touch.map_or([None; 2], |touch| [touch.point, touch.normal]);
            let cells = vectors.map(|vector| [0, 1, 2].map(|axis| vector.map_or(String::new(), |v| number(v[axis]))));
            [&[earliest], cells.as_flattened()].concat()
        }
        Answer::Distance(witness) => witness.on_a.iter().chain(&witness.on_b).copied().map(finite).collect(),
        Answer::Penetration(reading) => {
            let point = [0, 1, 2].map(|axis| reading.point.map_or(String::new(), |point| number(point[axis])));
            reading.normal.iter().copied().map(number).chain(point).collect()
        }
        Answer::SignedDistance(reading) => reading.normal.iter().copied().map(number).collect(),
        _ => Vec::new(),
    }
}
