//! `journal.bin`: the record of each trial, appended as it ends.
//!
//! An entry is a mark, a length, a checksum and a [`Record`] in CBOR, which unlike JSON can hold an
//! infinite error. One that a crash or a full disk has cut short fails its checksum, and counts as
//! never written. A surface that several records share is in the first of their entries alone.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{FailureView, Record, StoreError, write_whole};

/// Its name.
pub const FILE: &str = "journal.bin";
const MARK: &[u8; 8] = b"nm-trial";
const CHECKSUM: usize = 16;

/// What a journal holds.
#[derive(Default)]
pub struct Contents {
    /// The latest record of each trial, by position.
    pub records: Vec<Record>,
    /// Whether the file also holds something else: a damaged entry, or one that a later one
    /// replaces.
    pub untidy: bool,
}

/// `None` if the folder has no journal.
pub fn read(folder: &Path) -> Result<Option<Contents>, StoreError> {
    let path = folder.join(FILE);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other
            .map_err(|error| StoreError::new(&path, format!("{error}; make the file readable")))?,
    };
    let (mut rest, mut latest, mut untidy) = (&bytes[..], HashMap::new(), false);
    let mut surfaces = HashMap::new();
    while !rest.is_empty() {
        let Some((payload, after)) = entry(rest) else {
            (rest, untidy) = (&rest[1..], true);
            continue;
        };
        let record: Record = ciborium::from_reader(payload).map_err(|error| {
            StoreError::new(
                &path,
                format!("holds a record of another kind ({error}); upgrade nearmiss"),
            )
        })?;
        surfaces.extend(record.surfaces.iter().map(|surface| (surface.id, surface.clone())));
        untidy |= latest.insert(record.row.trial.clone(), record).is_some();
        rest = after;
    }
    let mut records: Vec<Record> = latest.into_values().collect();
    records.sort_by_key(|record| record.position);
    for record in &mut records {
        let needed: BTreeSet<u64> =
            record.failures.iter().flat_map(FailureView::surfaces).collect();
        record.surfaces = needed.iter().filter_map(|id| surfaces.get(id).cloned()).collect();
    }
    Ok(Some(Contents { records, untidy }))
}

/// The payload of the entry that `bytes` start with, and what follows it.
fn entry(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.strip_prefix(MARK)?.split_first_chunk()?;
    let (checksum, rest) = rest.split_at_checked(CHECKSUM)?;
    let (payload, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    (blake3::hash(payload).as_bytes()[..CHECKSUM] == *checksum).then_some((payload, rest))
}

/// `written` has the ids of the surfaces in earlier entries.
fn encode(record: &Record, written: &mut HashSet<u64>) -> Vec<u8> {
    let (mut payload, mut record) = (Vec::new(), record.clone());
    record.surfaces.retain(|surface| written.insert(surface.id));
    ciborium::into_writer(&record, &mut payload).expect("plain data can be written to memory");
    [
        MARK,
        &(payload.len() as u64).to_le_bytes(),
        &blake3::hash(&payload).as_bytes()[..CHECKSUM],
        &payload,
    ]
    .concat()
}

/// Replaces it with these records.
pub fn rewrite(folder: &Path, records: &[Record]) -> Result<(), StoreError> {
    let mut written = HashSet::new();
    let bytes: Vec<u8> = records.iter().flat_map(|record| encode(record, &mut written)).collect();
    write_whole(&folder.join(FILE), &bytes)
}

/// A journal that is open for more records.
pub struct Appender {
    file: File,
    path: PathBuf,
    surfaces: HashSet<u64>,
}

impl Appender {
    /// The journal must exist.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(FILE);
        let file = File::options()
            .append(true)
            .open(&path)
            .map_err(|error| StoreError::writing(&path, &error))?;
        Ok(Self { file, path, surfaces: HashSet::new() })
    }

    /// Returns once the record is on the disk.
    pub fn append(&mut self, record: &Record) -> Result<(), StoreError> {
        let entry = encode(record, &mut self.surfaces);
        let written = self.file.write_all(&entry).and_then(|()| self.file.sync_data());
        written.map_err(|error| StoreError::writing(&self.path, &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(position: usize) -> Record {
        let mut record = Record { position, ..Record::default() };
        record.row.trial = position.to_string();
        record.row.set(&crate::scores::MAX_ERROR, f64::INFINITY);
        record
    }

    fn read_bytes(bytes: &[u8]) -> Contents {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE), bytes).unwrap();
        read(folder.path()).unwrap().unwrap()
    }

    #[test]
    fn a_journal_cut_anywhere_keeps_its_whole_entries() {
        let [first, second] = [0, 1].map(|position| encode(&record(position), &mut HashSet::new()));
        for cut in (1..second.len()).step_by(7) {
            let contents = read_bytes(&[&first, &second[..cut]].concat());
            assert!(contents.untidy && contents.records == [record(0)], "{cut}");
        }
        assert!(!read_bytes(&[first, second].concat()).untidy);
    }

    #[test]
    fn a_shared_surface_is_written_once_and_outlives_the_record_that_brought_it() {
        let records = [0, 1, 2].map(|position| crate::failures::tests::showing(position, 1000));
        let mut written = HashSet::new();
        let entries = [&records[0], &records[1], &records[2], &record(0)]
            .map(|record| encode(record, &mut written));
        assert!(entries[0].len() > 24_000 && entries[1].len() < 4000);
        assert_eq!(read_bytes(&entries.concat()).records[1..], records[1..]);
    }

    #[test]
    fn a_damaged_entry_costs_no_other() {
        for damaged in [0, 9, 20, 100] {
            let mut entries =
                [0, 1, 2].map(|position| encode(&record(position), &mut HashSet::new()));
            entries[1][damaged] ^= 1;
            assert_eq!(read_bytes(&entries.concat()).records, [record(0), record(2)]);
        }
    }
}
