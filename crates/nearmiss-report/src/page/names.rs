//! Names for files and anchors, made from text that may hold anything.

use std::collections::HashSet;

/// For each part of a name, so that the whole stays within the 255 bytes that file systems allow.
const LONGEST: usize = 60;

/// Hands out names that differ even where a file system ignores case.
#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
}

impl Names {
    /// Lower-case ASCII letters and digits with single hyphens between them.
    pub(super) fn claim(&mut self, parts: &[&str]) -> String {
        let stem = parts.iter().map(|part| slug(part)).collect::<Vec<_>>().join("-");
        let mut name = stem.clone();
        let mut number = 1;
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }
}

fn slug(text: &str) -> String {
    let words =
        text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(LONGEST);
    if slug.is_empty() { "unnamed".into() } else { slug.trim_end_matches('-').into() }
}
