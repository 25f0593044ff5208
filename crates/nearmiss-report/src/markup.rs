//! Keeps any text from becoming markup, in LaTeX and in Markdown.

/// The Greek letters that mathematics has, and no Latin letter looks like.
const GREEK: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda \
    μmu νnu ξxi πpi ρrho ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta \
    ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega";

/// What pdfLaTeX has no glyph for is transliterated, and followed by its code points, so that no
/// two texts come out alike.
pub(crate) fn tex(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let run = |run: &[char]| match glyph(run[0]) {
        // TeX would make one of two blanks, and a ligature of two hyphens or quotes.
        Some(_) => {
            let joins = |at: usize| {
                at > 0
                    && ["  ", "--", "''", "``", "!`", "?`"]
                        .contains(&&*String::from_iter(&run[at - 1..=at]))
            };
            (0..run.len())
                .map(|at| {
                    if joins(at) { "\\mbox{}" } else { "" }.to_owned()
                        + &glyph(run[at]).unwrap_or_default()
                })
                .collect()
        }
        None => {
            let points: Vec<String> =
                run.iter().map(|&letter| format!("{:04X}", u32::from(letter))).collect();
            let latin = deunicode::deunicode_with_tofu(&String::from_iter(run), "")
                .replace(char::is_control, "");
            format!("{}$\\langle$U+{}$\\rangle$", tex(latin.trim()), points.join(" "))
        }
    };
    letters.chunk_by(|&a, &b| glyph(a).is_some() == glyph(b).is_some()).map(run).collect()
}

/// In the fonts that every installation has.
fn glyph(letter: char) -> Option<String> {
    Some(match letter {
        '&' | '%' | '$' | '#' | '_' => format!("\\{letter}"),
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '{' => "\\textbraceleft{}".into(),
        '}' => "\\textbraceright{}".into(),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '"' => "\\texttt{\\char34}".into(),
        '<' | '>' | '|' => format!("${letter}$"),
        'µ' => "$\\mu$".into(),
        '×' => "$\\times$".into(),
        '÷' => "$\\div$".into(),
        '±' => "$\\pm$".into(),
        '−' => "$-$".into(),
        '°' => "$^\\circ$".into(),
        '²' => "$^2$".into(),
        '³' => "$^3$".into(),
        '†' => "$\\dagger$".into(),
        '…' => "\\dots{}".into(),
        '\n' | '\r' => " ".into(),
        _ if "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(letter) => return None,
        ' '..='~' | 'À'..='ž' | '–' | '—' | '‘' | '’' | '“' | '”' => letter.into(),
        _ => format!("$\\{}$", GREEK.split(' ').find_map(|entry| entry.strip_prefix(letter))?),
    })
}

pub(crate) fn markdown(text: &str) -> String {
    let spell = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' | '!' => {
            format!("\\{letter}")
        }
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(spell).collect()
}
