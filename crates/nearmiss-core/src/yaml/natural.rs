//! The order of numbered files: as their bytes sort, except that a number sorts by its value.
//!
//! A number may have a sign, decimals and an exponent, as in `t-0.25` and `t1e-05`. But `frame-2`
//! is positive, and `take1.10` may follow `take1.9`, so the names together decide what a hyphen and
//! a point mean.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;

pub(super) fn sort(names: &mut [OsString]) {
    let texts: Vec<String> = names.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let numbers = || texts.iter().flat_map(|text| numbers(text, &|_| true));
    // Decimals are written to a fixed width, or else without zeros at the end.
    let mut fractions: HashMap<&str, Vec<&str>> = HashMap::new();
    numbers()
        .filter(|it| !it.fraction.is_empty())
        .for_each(|it| fractions.entry(it.before).or_default().push(it.fraction));
    let is_count = |all: &Vec<&str>| {
        all.iter().any(|it| it.len() != all[0].len())
            && all.iter().any(|it| it.len() > 1 && it.ends_with('0'))
    };
    let counted: HashSet<&str> =
        fractions.iter().filter(|(_, all)| is_count(all)).map(|(before, _)| *before).collect();
    let befores: HashSet<&str> = numbers().map(|number| number.before).collect();
    names.sort_by_cached_key(|name| {
        (key(&name.to_string_lossy(), &counted, &befores), name.clone())
    });
}

/// A number within a name.
struct Number<'a> {
    /// All of the name before it.
    before: &'a str,
    written: &'a str,
    whole: &'a str,
    fraction: &'a str,
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// `has_decimals` is asked with the text before a number.
fn numbers<'a>(name: &'a str, has_decimals: &dyn Fn(&str) -> bool) -> Vec<Number<'a>> {
    let (mut found, mut end) = (Vec::<Number>::new(), 0);
    while let Some(start) =
        name[end..].find(|c: char| c.is_ascii_digit()).map(|offset| end + offset)
    {
        let (before, whole) = (&name[..start], leading_digits(&name[start..]));
        let digits_after =
            |at: usize, mark: &str| name[at..].strip_prefix(mark).map_or("", leading_digits);
        let fraction = digits_after(start + whole.len(), ".");
        // In `1.2.3` no point marks decimals.
        let is_dotted = !found.is_empty() && &name[end..start] == "."
            || !fraction.is_empty()
                && !digits_after(start + whole.len() + 1 + fraction.len(), ".").is_empty();
        let fraction = if is_dotted || !has_decimals(before) { "" } else { fraction };
        end = start + whole.len() + fraction.len() + usize::from(!fraction.is_empty());
        let exponent = ["e-", "e+", "E-", "E+"]
            .map(|mark| digits_after(end, mark).len())
            .into_iter()
            .sum::<usize>();
        end += if exponent > 0 { 2 + exponent } else { 0 };
        found.push(Number { before, written: &name[start..end], whole, fraction });
    }
    found
}

/// A byte, or for a number `0` with its value, and then its digits for what a float cannot tell
/// apart.
type Token = (u8, i64, usize, String);

fn key(name: &str, counted: &HashSet<&str>, befores: &HashSet<&str>) -> Vec<Token> {
    let bytes =
        |text: &str| text.bytes().map(|byte| (byte, 0, 0, String::new())).collect::<Vec<_>>();
    let (mut key, mut end) = (Vec::new(), 0);
    for Number { before, written, whole, .. } in numbers(name, &|before| !counted.contains(before))
    {
        // A hyphen is a sign only where another name has a number without it.
        let unsigned =
            before.strip_suffix('-').filter(|rest| rest.len() >= end && befores.contains(rest));
        key.extend(bytes(&unsigned.unwrap_or(before)[end..]));
        // The bits of a positive float rise with it.
        let size = written.parse::<f64>().unwrap_or(f64::INFINITY).to_bits().cast_signed();
        let whole = whole.trim_start_matches('0');
        key.push((
            b'0',
            if unsigned.is_some() { -size } else { size },
            whole.len(),
            whole.to_owned(),
        ));
        end = before.len() + written.len();
    }
    [key, bytes(&name[end..])].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_by_value() {
        for sorted in [
            "f.ply f0.ply f2.ply f003.ply f10-9.ply f10-10.ply f99999999999999999999998 \
             f99999999999999999999999 g1",
            "t0.obj t0.25.obj t0.5.obj t0.75.obj t1.obj t1.05.obj t10.obj",
            "t0.0.obj t0.05.obj t0.1.obj t1.0.obj",
            "t0.050.obj t0.100.obj t1.000.obj",
            "t-1.obj t-0.5.obj t0.obj t0.5.obj",
            "0 5e-05 0.0001 0.00015 2 1e+03",
            "frame-1.obj frame-2.obj frame-10.obj",
            "take1.1.obj take1.9.obj take1.10.obj take1.11.obj",
            "v1.2.9.obj v1.2.11.obj v1.11.0.obj",
        ] {
            let mut names: Vec<OsString> = sorted.split(' ').rev().map(Into::into).collect();
            sort(&mut names);
            assert_eq!(names, sorted.split(' ').collect::<Vec<_>>());
        }
    }
}
