//! The views of the page's wrong samples, as data for the 3D viewer. A surface is there once.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nearmiss_results::{FailureView, Piece, Results, Surface, Vertices};
use serde_json::{Value, json};

/// JSON that is safe inside a `script` element, with the views of these trials.
pub(super) fn data(results: &Results, trials: &HashSet<String>) -> String {
    let stored: HashMap<u64, &Surface> = results.surfaces.iter().map(|it| (it.id, &**it)).collect();
    let (mut views, mut surfaces) = (BTreeMap::new(), BTreeMap::new());
    for view in results.failures.iter().filter(|view| trials.contains(&view.trial)) {
        let needed: Option<Vec<_>> = view.surfaces().map(|id| stored.get(&id)).collect();
        let Some(needed) = needed else { continue };
        for it in needed {
            surfaces.entry(name(it.id)).or_insert_with(|| surface(it));
        }
        views.insert(format!("{} {}", view.trial, view.sample), describe(view));
    }
    json!({"views": views, "surfaces": surfaces}).to_string().replace('<', "\\u003c")
}

/// A number of JavaScript cannot hold an id.
fn name(id: u64) -> String {
    format!("{id:x}")
}

/// Little-endian, in base 64.
fn doubles(numbers: &[f64]) -> String {
    BASE64_STANDARD.encode(Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())))
}

fn surface(Surface { origin, vertices, triangles, .. }: &Surface) -> Value {
    let corners = triangles.as_flattened().iter().flat_map(|it| it.to_le_bytes());
    let triangles = BASE64_STANDARD.encode(Vec::from_iter(corners));
    match vertices {
        Vertices::Exact(exact) => {
            json!({"origin": origin, "exact": doubles(exact.as_flattened()), "triangles": triangles})
        }
        Vertices::Rounded(rounded) => {
            let bytes = rounded.as_flattened().iter().flat_map(|it| it.to_le_bytes());
            let rounded = BASE64_STANDARD.encode(Vec::from_iter(bytes));
            json!({"origin": origin, "rounded": rounded, "triangles": triangles})
        }
    }
}

fn describe(view: &FailureView) -> Value {
    let piece = |piece: &Piece| {
        json!({
            "role": piece.role,
            "involved": piece.is_involved,
            "simplified": piece.is_simplified,
            "surface": name(piece.surface),
            "patch": piece.patch.map(|(id, radius)| (name(id), radius)),
            "pose": doubles(&piece.pose),
        })
    };
    let marks = view.marks.iter().map(|mark| {
        json!({
            "role": mark.role,
            "label": mark.label,
            "points": doubles(mark.points.as_flattened()),
            "lines": doubles(mark.lines.as_flattened().as_flattened()),
            "arrows": doubles(mark.arrows.as_flattened().as_flattened()),
        })
    });
    json!({
        "finding": view.finding,
        "caption": view.caption,
        "legend": view.legend,
        "focus": view.focus,
        "radius": view.radius,
        "across": view.across,
        "up": view.up,
        "pieces": Value::from_iter(view.pieces.iter().map(piece)),
        "marks": Value::from_iter(marks),
    })
}
