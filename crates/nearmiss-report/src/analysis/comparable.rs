//! Keeps apart the times that cannot be compared: those from unlike processors, or without a common
//! reference.
//!
//! Everything that is ranked, pooled or joined by a curve is first grouped by its scene's name or
//! group. So a scene on another processor is made another scene, and no later step can mix the two.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use nearmiss_results::Results;

use super::group_by;

pub(super) fn processors(results: &Results) -> BTreeSet<&str> {
    results.trials.iter().filter_map(|row| row.processor.as_deref()).collect()
}

/// The references of the blocks that have several.
pub(super) fn rival_references(results: &Results) -> BTreeSet<&str> {
    let timed =
        results.trials.iter().filter_map(|row| Some((row, row.timing_reference.as_deref()?)));
    let blocks = group_by(timed, |&(row, _)| (&row.scene, &row.query, &row.processor));
    let references = blocks
        .iter()
        .map(|rows| rows.iter().map(|&(_, reference)| reference).collect::<BTreeSet<_>>());
    references.filter(|references| references.len() > 1).flatten().collect()
}

/// The results with each scene named after its processor if there are several, and likewise after
/// its reference.
pub(crate) fn comparable(results: &Results) -> Cow<'_, Results> {
    let (is_mixed, rivals) = (processors(results).len() > 1, rival_references(results));
    if !is_mixed && rivals.is_empty() {
        return Cow::Borrowed(results);
    }
    let mut apart = results.clone();
    let mut names: HashMap<String, BTreeSet<String>> = HashMap::new();
    for row in &mut apart.trials {
        let processor = is_mixed
            .then(|| format!(" on {}", row.processor.as_deref().unwrap_or("an unknown processor")));
        let reference =
            row.timing_reference.as_deref().filter(|reference| rivals.contains(reference));
        let suffix: String =
            processor.into_iter().chain(reference.map(|id| format!(" timed with {id}"))).collect();
        names.entry(row.scene.clone()).or_default().insert(format!("{}{suffix}", row.scene));
        row.scene += &suffix;
        row.scene_group += &suffix;
    }
    apart.manifest.scenes = copies(&results.manifest.scenes, &names, |scene| &mut scene.name);
    apart.sections = copies(&results.sections, &names, |section| &mut section.scene);
    apart.portraits = copies(&results.portraits, &names, |portrait| &mut portrait.scene);
    Cow::Owned(apart)
}

/// A copy of each item for every new name of its scene.
fn copies<T: Clone>(
    items: &[T],
    names: &HashMap<String, BTreeSet<String>>,
    scene: fn(&mut T) -> &mut String,
) -> Vec<T> {
    let mut copies = Vec::new();
    for mut item in items.iter().cloned() {
        for name in names.get(scene(&mut item)).into_iter().flatten() {
            scene(&mut item).clone_from(name);
            copies.push(item.clone());
        }
    }
    copies
}
