//! Sweeps: a list where one value is expected, or `linspace` or `logspace`, crossed with all the others.

use nearmiss_core::Value;

use super::{Entry, Kind, Node};
use crate::InputError;

/// The most points in one sweep, and the most trials in one experiment.
pub(crate) const MOST_VARIANTS: usize = 100_000;

/// One point of a sweep.
#[derive(Clone)]
pub(crate) struct Variant {
    /// The tree with one value in the place of each sweep.
    pub(crate) node: Node,
    /// Those values, by dotted path.
    pub(crate) swept: Vec<(String, serde_json::Value)>,
}

/// What a sweep must know about the keys that it passes.
pub(crate) struct Axes<'a> {
    /// Keys whose value is a list, and so no sweep.
    pub(crate) lists: &'a [&'a str],
    /// Keys that take whole numbers, to which evenly spaced values are rounded.
    pub(crate) whole: &'a [&'a str],
}

impl Axes<'_> {
    /// Every combination of the sweeps below `node`. The last key varies fastest.
    pub(crate) fn expand(&self, node: &Node) -> Result<Vec<Variant>, InputError> {
        self.expand_at(node, "")
    }

    fn expand_at(&self, node: &Node, path: &str) -> Result<Vec<Variant>, InputError> {
        let key = path.rsplit('.').next().unwrap_or_default();
        let spaced = spaced(node, self.whole.contains(&key))?;
        let node = spaced.as_ref().unwrap_or(node);
        match &node.kind {
            Kind::List(_) if !self.lists.contains(&key) => {
                let mut variants = Vec::new();
                for item in node.one_or_more()? {
                    for Variant { node, .. } in self.expand_at(item, path)? {
                        variants.push(Variant { swept: vec![(path.to_owned(), node.to_json(false))], node });
                    }
                    check_size(variants.len(), node)?;
                }
                Ok(variants)
            }
            Kind::Map(entries) => self.cross(node, entries, path),
            _ => Ok(vec![Variant { node: node.clone(), swept: Vec::new() }]),
        }
    }

    fn cross(&self, node: &Node, entries: &[Entry], path: &str) -> Result<Vec<Variant>, InputError> {
        let (mut choices, mut total) = (Vec::new(), 1_usize);
        for Entry { key, value, .. } in entries {
            let values = self.expand_at(value, &if path.is_empty() { key.clone() } else { format!("{path}.{key}") })?;
            total = total.saturating_mul(values.len());
            check_size(total, value)?;
            choices.push(values);
        }
        let combination = |number: usize| {
            let (mut stride, mut swept) = (total, Vec::new());
            let entries = entries.iter().zip(&choices).map(|(entry, values)| {
                stride /= values.len();
                let chosen = &values[number / stride % values.len()];
                swept.extend(chosen.swept.iter().cloned());
                Entry { key: entry.key.clone(), place: entry.place.clone(), value: chosen.node.clone() }
            });
            Variant { node: Node { kind: Kind::Map(entries.collect()), place: node.place.clone() }, swept }
        };
        Ok((0..total).map(combination).collect())
    }
}

fn check_size(points: usize, at: &Node) -> Result<(), InputError> {
    if points > MOST_VARIANTS {
        return Err(at.place.error(format!("the sweep has over {MOST_VARIANTS} points; use fewer values")));
    }
    Ok(())
}

/// The list that `{linspace: [first, last, count]}` or `{logspace: [first, last, count]}` stands for.
fn spaced(node: &Node, whole: bool) -> Result<Option<Node>, InputError> {
    let Kind::Map(entries) = &node.kind else { return Ok(None) };
    let Some(Entry { key, value, .. }) =
        entries.iter().find(|entry| entry.key == "linspace" || entry.key == "logspace")
    else {
        return Ok(None);
    };
    if entries.len() > 1 {
        return Err(node.place.error(format!("`{key}` must stand alone; write {{{key}: [first, last, count]}}")));
    }
    let [first, last, count] = value.one_or_more()? else { return Err(value.expected("[first, last, count]")) };
    let (first, last, count) = (first.number()?, last.number()?, count.whole(1..=MOST_VARIANTS as u64)?);
    let logarithmic = key == "logspace";
    if logarithmic && (first == 0.0 || last == 0.0 || (first < 0.0) != (last < 0.0)) {
        return Err(value
            .place
            .error("logspace takes its end values, not their exponents; give two of one sign, neither 0"));
    }
    let at = |step: u64| {
        let share = step as f64 / (count - 1).max(1) as f64;
        let x = if logarithmic { first * (last / first).powf(share) } else { first * (1.0 - share) + last * share };
        // Twelve digits hide the last bits, which differ between platforms and would make ids differ.
        let x = if !logarithmic && x.abs() < 1e-14 * first.abs() { 0.0 } else { x };
        let x = format!("{x:.11e}").parse().unwrap_or(x);
        if whole { Value::Integer(f64::round(x) as i64) } else { Value::Number(x) }
    };
    let mut values: Vec<Value> = (0..count).map(at).collect();
    values.dedup();
    let items = values.into_iter().map(|x| Node { kind: Kind::Scalar(x), place: value.place.clone() });
    Ok(Some(Node { kind: Kind::List(items.collect()), place: value.place.clone() }))
}
