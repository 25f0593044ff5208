//! Advice for a name that is not known.

/// The cure for an unknown name: the nearest valid one, and the whole choice.
///
/// ```
/// assert_eq!(nearmiss_core::suggest("obbb", ["aabb", "obb"]), "did you mean `obb`? The choices are aabb, obb");
/// ```
pub fn suggest<'a>(unknown: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = std::collections::HashSet::new();
    let valid: Vec<&str> = valid.into_iter().filter(|&name| seen.insert(name)).collect();
    let unknown: String = unknown.to_lowercase().chars().take(100).collect();
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&unknown, name)
            + strsim::jaro_winkler(&unknown, name)
    };
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {}", valid.join(", ")),
        None => "nothing can be set here, so remove it".to_owned(),
    }
}
