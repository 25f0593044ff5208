//! An experiment's own figures. Nothing is ever averaged: rows that would share a place are told
//! apart instead.

use std::collections::HashSet;

use nearmiss_results::{Facts, FigureRequest, Filter, Manifest, admits};

use super::{MOST_SERIES, thin};
use crate::analysis::rows::{
    amount, choices, interval, is_named, number, quantity, rows, select, spell,
};
use crate::analysis::{Pooled, group_by};
use crate::figure::{
    Body, Estimate, Figure, Marks, Palette, Panel, Plot, Point, Rows, Series, Style,
};

const MOST_FACETS: usize = 24;
const IN_ORDER: &str = "next in the experiment’s order";

/// A figure for each facet. None if no row has both values. The rows of `controls` are left out.
pub(crate) fn requested(
    request: &FigureRequest,
    controls: &[&Filter],
    pooled: &Pooled,
    manifest: &Manifest,
    palette: &Palette,
) -> Vec<Figure> {
    let FigureRequest { axes: [x, y], series, facet, filter, .. } = request;
    let used = || request.axes.iter().chain(series).chain(facet);
    let all = rows(pooled, manifest, used().chain(filter.keys()));
    let mut shown = select(&all, filter);
    shown.retain(|facts| number(facts, y).is_some() && !spell(facts.get(x)).is_empty());
    shown.retain(|facts| !controls.iter().any(|control| admits(control, facts)));
    // Scenes and queries get figures of their own, unless the request has a place for them.
    let is_apart = |key: &&String| {
        (key.starts_with("scene_") || *key == "query") && !used().any(|name| is_named(key, name))
    };
    let caption = |facts: &Facts| {
        let part = |key: &String| {
            format!(
                "{} {}",
                key.trim_start_matches("scene_params.").replace("scene_group", "scene"),
                spell(facts.get(key))
            )
        };
        choices(facts).filter(is_apart).chain(facet).map(part).collect::<Vec<_>>().join(", ")
    };
    let facets = group_by(shown, |facts| caption(facts));
    let words = |name: &str| quantity(name).0.split(" (").next().unwrap_or_default().to_owned();
    let title = match &request.title[..] {
        "" if x == "label" => format!("{} by trial", words(y)),
        "" => format!(
            "{} against {}",
            words(y),
            words(x).to_lowercase().replace("mesh a", "mesh A").replace("mesh b", "mesh B")
        ),
        own => own.to_owned(),
    };
    let figure = |rows: &Vec<&Facts>| {
        let mut notes = Vec::from_iter((facets.len() > MOST_FACETS).then(|| {
            format!("Only the first {MOST_FACETS} of {} facets are drawn.", facets.len())
        }));
        let body = body(request, rows, palette, &mut notes);
        Figure {
            name: caption(rows[0]),
            title: title.clone(),
            subtitle: caption(rows[0]),
            notes,
            body,
        }
    };
    facets.iter().take(MOST_FACETS).map(figure).collect()
}

fn body(
    request: &FigureRequest,
    rows: &[&Facts],
    palette: &Palette,
    notes: &mut Vec<String>,
) -> Body {
    let (axes @ [x, y], keys) = (&request.axes, series_keys(request, rows));
    let [(x_label, x_factor), (y_label, y_factor)] = axes.each_ref().map(|name| quantity(name));
    let is_one_backend = rows.iter().all(|facts| facts["backend"] == rows[0]["backend"]);
    let name = |facts: &Facts, keys: &[&String]| {
        let word = |key: &&String| match spell(facts.get(*key)) {
            value
                if value.is_empty()
                    || ["backend", "label", "scene", "scene_group", "query", "family"]
                        .contains(&key.as_str()) =>
            {
                value
            }
            value => format!(
                "{}={value}",
                key.trim_start_matches("params.").trim_start_matches("scene_params.")
            ),
        };
        let mut words: Vec<String> =
            keys.iter().map(word).filter(|word| !word.is_empty()).collect();
        let backend = spell(facts.get("backend"));
        if words.len() > 1 && is_one_backend && !keys.contains(&&"label".to_owned()) {
            words.retain(|word| *word != backend);
        } else if words.len() > 1 && keys.contains(&&"label".to_owned()) {
            words.retain(|word| *word != backend || spell(facts.get("label")) == backend);
            words.dedup();
        }
        let is_unmarked = facts.get("software_adapter").is_some_and(|it| *it == true)
            && !words.concat().contains("(software)");
        words.join(" ") + if is_unmarked { " (software)" } else { "" }
    };
    let own_style = |facts: &Facts| palette.backend(&spell(facts.get("backend")));
    if rows.iter().any(|facts| number(facts, x).is_none()) {
        let keys: Vec<&String> =
            [x].into_iter().chain(keys.into_iter().filter(|key| !is_named(key, x))).collect();
        let rows = thin(
            rows.to_vec(),
            |facts| facts["backend"].as_str().unwrap_or_default(),
            ["rows", IN_ORDER],
            notes,
        );
        let dots = rows
            .iter()
            .map(|facts| number(facts, y).map(|value| (value * y_factor, amount(y, value))))
            .collect();
        let names = rows.iter().map(|facts| (name(facts, &keys), own_style(facts))).collect();
        return Body::Rows(Rows {
            names,
            panels: vec![Panel { label: y_label, marks: Marks::Dots(dots) }],
        });
    }
    let curves = thin(
        group_by(rows.iter().copied(), |facts| name(facts, &keys)),
        |own| own[0]["backend"].as_str().unwrap_or_default(),
        ["curves", IN_ORDER],
        notes,
    );
    let is_by_backend =
        curves.iter().map(|own| &own[0]["backend"]).collect::<HashSet<_>>().len() == curves.len();
    let estimate = |facts: &Facts, name: &str, factor: f64| Estimate {
        value: number(facts, name).unwrap_or_default() * factor,
        interval: interval(facts, name)
            .filter(|_| number(facts, name) != Some(0.0))
            .map(|(low, high)| (low * factor, high * factor)),
    };
    let point = |facts: &&Facts| {
        let [across, up] =
            axes.each_ref().map(|name| amount(name, number(facts, name).unwrap_or_default()));
        let tooltip = format!(
            "{}: {x} {across}, {y} {up}\n{}",
            spell(facts.get("label")),
            crate::params::spelled(&spell(facts.get("params")))
        );
        Point {
            x: estimate(facts, x, x_factor),
            y: estimate(facts, y, y_factor),
            label: String::new(),
            tooltip,
        }
    };
    let series = curves.iter().zip(0..MOST_SERIES).map(|(own, index)| {
        let mut points: Vec<Point> = own.iter().map(point).collect();
        points.sort_by(|a, b| a.x.value.total_cmp(&b.x.value));
        Series {
            name: name(own[0], &keys),
            style: if is_by_backend { own_style(own[0]) } else { Style::apart(index) },
            points,
        }
    });
    let plot = Plot { linear: request.linear, ..Plot::new(&x_label, &y_label, series.collect()) };
    notes.extend(
        plot.points()
            .any(|point| point.x.interval.or(point.y.interval).is_some())
            .then(|| "Bars are intervals, where they outreach the marker.".into()),
    );
    Body::Curves(plot)
}

/// Those that were asked for, and whatever else differs between rows that would share a curve and a
/// place on it.
fn series_keys<'a>(request: &'a FigureRequest, rows: &[&'a Facts]) -> Vec<&'a String> {
    let mut keys: Vec<&String> = request.series.iter().collect();
    loop {
        let places = group_by(rows, |facts| {
            keys.iter()
                .copied()
                .chain([&request.axes[0]])
                .map(|key| spell(facts.get(key)))
                .collect::<Vec<_>>()
        });
        let differing = |same: &Vec<&&'a Facts>| {
            choices(same[0]).find(|key| {
                same.iter().any(|facts| spell(facts.get(*key)) != spell(same[0].get(*key)))
            })
        };
        match places.iter().find_map(differing) {
            Some(key) => keys.push(key),
            None => return keys,
        }
    }
}
