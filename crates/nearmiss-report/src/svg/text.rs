//! Fits text into a width without a font at hand, and keeps it from becoming markup.

/// An estimate for Helvetica and its substitutes that errs on the wide side.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let em = |letter| match letter {
        'i' | 'j' | 'l' | '\'' | '|' => 0.24,
        ' ' | '.' | ',' | ':' | ';' | '!' | 'f' | 't' | 'I' | '/' | '[' | ']' => 0.29,
        'r' | '(' | ')' | '-' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.51,
        'm' | 'M' | 'w' | '%' => 0.87,
        'W' | '@' | '…' => 1.02,
        'A'..='Z' | '&' => 0.76,
        '=' | '<' | '>' | '+' | '−' | '×' | 'µ' => 0.6,
        '†' | '\0'..='\x7F' => 0.57,
        '\u{80}'..='\u{52F}' => 0.8,
        '\u{530}'..='\u{FFFF}' => 1.05,
        _ => 1.3,
    };
    text.chars().map(em).sum::<f64>() * size
}

/// How many of the letters fit into `room`.
fn fitting(letters: impl Iterator<Item = char>, mut room: f64, size: f64) -> usize {
    let fits = |letter: &char| {
        room -= width(letter.encode_utf8(&mut [0; 4]), size);
        room >= 0.0
    };
    letters.take_while(fits).count()
}

/// Cuts out the middle, because a label opens with its backend and ends with what varies fastest.
pub(super) fn elide(text: &str, room: f64, size: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let half = (room - width("…", size)) / 2.0;
    let head = text.chars().take(fitting(text.chars(), half, size));
    let tail = text.chars().skip(text.chars().count() - fitting(text.chars().rev(), half, size));
    head.chain(['…']).chain(tail).collect()
}

/// Breaks at spaces, and inside a word only if it is longer than a line.
pub(super) fn wrap(text: &str, room: f64, size: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let end = match rest.char_indices().nth(fitting(rest.chars(), room, size).max(1)) {
            Some((limit, _)) => rest[..limit].rfind(' ').unwrap_or(limit),
            None => rest.len(),
        };
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// XML forbids most control characters and two others, even when they are escaped.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elided_label_fits_and_keeps_both_ends() {
        let short = elide("kdop split=surface-area leaf_size=16 k=18", 100.0, 11.0);
        assert!(
            width(&short, 11.0) <= 100.0 && short.starts_with("kdop") && short.ends_with("k=18"),
            "{short}"
        );
    }

    #[test]
    fn wrapping_loses_no_letter_of_a_word_longer_than_the_line() {
        let word = "歯車".repeat(30);
        let lines = wrap(&word, 100.0, 11.0);
        assert!(lines.iter().all(|line| width(line, 11.0) <= 100.0));
        assert_eq!(lines.concat(), word);
    }
}
