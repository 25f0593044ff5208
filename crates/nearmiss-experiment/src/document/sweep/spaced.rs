//! `linspace` and `logspace`.

use nearmiss_core::Value;
use nearmiss_core::yaml::{Entry, InputError, Kind, Node};

use super::budget::{Budget, MOST_POINTS};

/// The list that `{linspace: [first, last, count]}` or `{logspace: [first, last, count]}` stands
/// for.
pub(super) fn spaced(
    node: &Node,
    whole: bool,
    budget: &Budget,
) -> Result<Option<Node>, InputError> {
    let Kind::Map(entries) = &node.kind else { return Ok(None) };
    let Some(Entry { key, value, .. }) =
        entries.iter().find(|entry| entry.key == "linspace" || entry.key == "logspace")
    else {
        return Ok(None);
    };
    if entries.len() > 1 {
        return Err(node
            .place
            .error(format!("`{key}` must stand alone; write {{{key}: [first, last, count]}}")));
    }
    let [first, last, count] = value.one_or_more()? else {
        return Err(value.expected("[first, last, count]"));
    };
    let (first, last, count) =
        (first.number()?, last.number()?, count.whole(1..=MOST_POINTS as u64)?);
    budget.keep(count as usize, &value.place)?;
    let logarithmic = key == "logspace";
    if logarithmic && (first == 0.0 || last == 0.0 || (first < 0.0) != (last < 0.0)) {
        return Err(value.place.error(
            "logspace takes its end values, not their exponents; give two of one sign, neither 0",
        ));
    }
    let at = |step: u64| {
        let share = step as f64 / (count - 1).max(1) as f64;
        let x = if logarithmic {
            first * (last / first).powf(share)
        } else {
            first * (1.0 - share) + last * share
        };
        // Twelve digits hide the last bits, which differ between platforms and would make ids
        // differ.
        let x = if !logarithmic && x.abs() < 1e-14 * first.abs() { 0.0 } else { x };
        let x = format!("{x:.11e}").parse().unwrap_or(x);
        if whole { Value::Integer(f64::round(x) as i64) } else { Value::Number(x) }
    };
    let mut values: Vec<Value> = (0..count).map(at).collect();
    values.dedup();
    let items =
        values.into_iter().map(|x| Node { kind: Kind::Scalar(x), place: value.place.clone() });
    Ok(Some(Node { kind: Kind::List(items.collect()), place: value.place.clone() }))
}
