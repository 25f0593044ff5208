//! The neighbours of a choice of parameters.

use nearmiss_core::{Domain, Param, Value};
use nearmiss_experiment::Trial;

/// The values next to a parameter's own. A number is moved by the factor `stride` either way.
pub(super) fn neighbours(param: &Param, stride: f64, only_numbers: bool) -> Vec<Value> {
    let factors = [1.0 / stride, stride];
    match (&param.domain, &param.value) {
        (Domain::Integer(range), &Value::Integer(own)) => {
            let [less, more] = factors.map(|factor| (own as f64 * factor).round() as i64);
            let within =
                |it: i64| Value::Integer(it.clamp((*range.start()).into(), (*range.end()).into()));
            vec![within(less.min(own - 1)), within(more.max(own + 1))]
        }
        (Domain::Number(range), &Value::Number(own)) => {
            let (least, most) = (*range.start(), *range.end());
            let moved = |factor: f64| match own {
                // Zero turns a thing off, and tells of no scale but that of a short range.
                0.0 if most <= 1.0 => (factor - 1.0) / 4.0 * most,
                // A chance moves by its odds.
                _ if most == 1.0 && own < 1.0 => own * factor / (own * factor + 1.0 - own),
                _ => own * factor,
            };
            let rounded = |it: f64| format!("{it:.2e}").parse().unwrap_or(it);
            factors.map(|factor| Value::Number(rounded(moved(factor)).clamp(least, most))).into()
        }
        _ if only_numbers => Vec::new(),
        (Domain::Flag, &Value::Flag(own)) => vec![Value::Flag(!own)],
        (Domain::Choice(choices), _) => choices.clone(),
        _ => Vec::new(),
    }
}

/// The listed trials that are next to one: in their order, or along any parameter. Each comes with
/// a parameter in which it differs.
pub(super) fn listed_neighbours(listed: &[&Trial], own: usize) -> Vec<(usize, &'static str)> {
    let differences = |other: usize| {
        let pairs = listed[own].configured.params().iter().zip(listed[other].configured.params());
        Vec::from_iter(pairs.filter(|(a, b)| a.value != b.value).map(|(param, _)| param.name))
    };
    let mut found = Vec::new();
    for side in [Vec::from_iter(own + 1..listed.len()), (0..own).rev().collect()] {
        let mut moved = Vec::new();
        for other in side {
            if let [name, ref more @ ..] = differences(other)[..]
                && (other.abs_diff(own) == 1 || more.is_empty() && !moved.contains(&name))
            {
                moved.extend(more.is_empty().then_some(name));
                found.push((other, name));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use nearmiss_core::Params;

    use super::*;

    #[test]
    fn a_number_moves_by_its_stride_and_stays_in_its_range() {
        let (_, params) = Params::defaults(|params| {
            params.integer("cells", 48, 2..=64, "");
            params.integer("leaf", 1, 1..=64, "");
            params.number("chance", 0.9, 0.0..=1.0, "");
            params.number("padding", 0.0, 0.0..=1e9, "");
        });
        let moved = |param| {
            Vec::from_iter(neighbours(param, 2.0, true).iter().map(Value::to_string)).join(" ")
        };
        assert_eq!(
            Vec::from_iter(params.iter().map(moved)),
            ["24 64", "1 2", "0.818 0.947", "0 0"]
        );
    }
}
