//! Reads a journal, and assembles its tables.
//!
//! No mutation keeps a checksum right. So the input is first read as it is, and then with each piece
//! between two marks as the payload of a sound entry.
#![no_main]

use std::sync::LazyLock;

use nearmiss_fuzz::{folder_of, split, write};
use nearmiss_results::{Manifest, assemble, journal};
use tempfile::TempDir;

const MARK: &[u8] = b"nm-trial";

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| folder_of(&[]));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut sealed, mut rest) = (Vec::new(), Some(bytes));
    while let Some(pieces) = rest {
        let payload;
        (payload, rest) = split(pieces, MARK);
        let (length, hash) = ((payload.len() as u64).to_le_bytes(), blake3::hash(payload));
        sealed.extend([MARK, &length, &hash.as_bytes()[..16], payload].concat());
    }
    for (file, is_sealed) in [(bytes, false), (&sealed, true)] {
        write(&FOLDER.path().join(journal::FILE), file);
        match journal::read(FOLDER.path()) {
            Ok(contents) => {
                let records = contents.expect("the file is there").records;
                assert!(!is_sealed || !records.is_empty(), "the entries have another form");
                assert_eq!(
                    assemble(&Manifest::default(), records.iter()).trials.len(),
                    records.len()
                );
            }
            Err(error) => assert!(error.to_string().contains(journal::FILE), "{error}"),
        }
    }
});
