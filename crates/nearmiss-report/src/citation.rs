//! A backend's citation as BibTeX.
//!
//! It is a list with `; ` between, whose items are `A. Author and B. Author: Title. Venue, year`.
//! The venue's first word tells the kind of work. An item of another form becomes a note, and a
//! citation that is BibTeX already stays as it is.

use crate::markup::tex;

#[derive(Debug, PartialEq, serde::Serialize)]
pub(crate) struct Reference {
    pub key: String,
    pub entry: String,
}

pub(crate) fn references(backend: &str, citation: &str) -> Vec<Reference> {
    if let Some((key, _)) =
        citation.strip_prefix('@').and_then(|entry| entry.split_once('{')?.1.split_once(','))
    {
        return vec![Reference {
            key: key.trim().replace(|c: char| "{}\\%#~ ".contains(c), ""),
            entry: citation.into(),
        }];
    }
    let note = |(index, text): (usize, &str)| {
        let key = format!("{}{}", letters(backend), index + 1);
        Reference {
            entry: format!("@misc{{{key},\n  key = {{{key}}},\n  note = {{{}}}\n}}", tex(text)),
            key,
        }
    };
    let items = citation.split("; ").filter(|item| !item.is_empty()).enumerate();
    items.map(|item| parse(item.1).unwrap_or_else(|| note(item))).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

fn parse(item: &str) -> Option<Reference> {
    let (authors, rest) = item.split_once(": ")?;
    let (rest, year) = rest.rsplit_once(", ").filter(|(_, year)| year.parse::<u16>().is_ok())?;
    let (title, venue) = rest.split_once(". ")?;
    let kinds = [
        ("Proc. ", "inproceedings", "booktitle"),
        ("Book, ", "book", "publisher"),
        ("PhD thesis, ", "phdthesis", "school"),
        ("Technical report, ", "techreport", "institution"),
        ("Software", "misc", "howpublished"),
        ("", "article", "journal"),
    ];
    let (prefix, kind, field) = kinds.into_iter().find(|(prefix, ..)| venue.starts_with(prefix))?;
    let venue = if prefix.ends_with(", ") { &venue[prefix.len()..] } else { venue };
    let authors = authors.replace(", ", " and ");
    let surname = authors.split(" and ").next()?.rsplit(' ').next()?;
    let key = format!(
        "{}{year}{}",
        letters(surname),
        title.split([' ', '-']).map(letters).find(|word| word.len() > 2)?
    );
    let (authors, title, venue) = (tex(&authors), tex(title), tex(venue));
    let entry = format!(
        "@{kind}{{{key},\n  author = {{{authors}}},\n  title = {{{{{title}}}}},\n  {field} = \
         {{{venue}}},\n  year = {{{year}}}\n}}"
    );
    Some(Reference { key, entry })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_an_entry() {
        let found = references(
            "my-tree",
            "A. One, B. Two and C. van Three: X: a 100% tree. Proc. Trees, 1999; my notes",
        );
        assert_eq!([&found[0].key, &found[1].key], ["one1999100", "mytree2"]);
        for part in [
            "@inproceedings",
            "{A. One and B. Two and C. van Three}",
            "{{X: a 100\\% tree}}",
            "booktitle = {Proc. Trees}",
        ] {
            assert!(found[0].entry.contains(part), "{}", found[0].entry);
        }
        assert_eq!(references("", "@book{mine, title={A; B}}")[0].key, "mine");
    }
}
