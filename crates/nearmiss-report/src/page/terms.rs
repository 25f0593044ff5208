//! What the page needs to explain its terms where they first appear.

/// Each guarantee, and what it promises.
pub(super) const GUARANTEES: [(&str, &str); 4] = [
    ("exact", "always right"),
    ("conservative", "never misses a hit, but may report a false one"),
    ("sound", "never reports a false hit, but may miss one"),
    ("approximate", "promises nothing, even where it made no error here"),
];

/// What a guarantee promises. Empty for any other word.
pub(super) fn promise(guarantee: &str) -> &'static str {
    GUARANTEES.iter().find(|(name, _)| *name == guarantee).map_or("", |(_, promise)| promise)
}

/// Whether the text of some HTML has a name as a word of its own.
pub(super) fn names(html: &str, name: &str) -> bool {
    let texts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    let is_break = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    texts.flat_map(|text| text.split(is_break)).any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_name_within_a_tag_or_a_longer_name_does_not_count() {
        let html = r#"<figure class="wide">kdop beats kd-points, and obb.</figure>"#;
        assert_eq!(
            ["wide", "kd", "kdop", "obb"].map(|it| names(html, it)),
            [false, false, true, true]
        );
    }
}
