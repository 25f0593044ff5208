//! The films of one scene, as data for the player. What several share is there once.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nearmiss_results::{Film, Model, Results};
use serde_json::{Value, json};

use crate::analysis::Block;

/// JSON that is safe inside a `script` element. `None` if the block has no film.
pub(super) fn of_block(block: &Block, results: &Results) -> Option<String> {
    let films =
        results.films.iter().filter(|film| film.scene == block.scene && block.is_simulation());
    let label = |film: &Film| match &film.trial {
        None => Some("exact run"),
        Some(id) => {
            block.trials.iter().find(|trial| trial.row.trial == *id).map(|trial| trial.label())
        }
    };
    let mut arrays = Arrays::default();
    let labelled: Vec<_> = films.filter_map(|film| Some((film, label(film)?))).collect();
    let (first, _) =
        labelled.first().filter(|(film, _)| film.trial.is_none() && labelled.len() > 1)?;
    let (flat, seconds, copy) = (first.flat, first.seconds, first.copy);
    let films: Value =
        labelled.iter().map(|(film, label)| describe(film, label, &mut arrays)).collect();
    let all = json!({"flat": flat, "seconds": seconds, "copy": copy, "films": films, "arrays": arrays.texts});
    Some(all.to_string().replace('<', "\\u003c"))
}

fn describe(film: &Film, label: &str, arrays: &mut Arrays) -> Value {
    let tracks: Vec<usize> =
        film.tracks.iter().map(|track| arrays.add(track.as_flattened().iter().copied())).collect();
    let model = |model: &Model| {
        let weights =
            model.weights.as_flattened().iter().flat_map(|&(joint, weight)| [joint as f32, weight]);
        json!({
            "vertices": arrays.add(model.vertices.as_flattened().iter().copied()),
            "triangles": arrays.add(model.triangles.as_flattened().iter().map(|&vertex| vertex as f32)),
            "weights": arrays.add(weights),
        })
    };
    let models: Vec<Value> = film.models.iter().map(model).collect();
    let props = film.props.iter().filter_map(|prop| {
        let own: Vec<usize> = prop.tracks.iter().map(|&track| tracks.get(track).copied()).collect::<Option<_>>()?;
        Some(json!({"model": models.get(prop.model)?, "tracks": own, "class": prop.class, "fixed": prop.fixed, "proxy": prop.proxy}))
    });
    let contacts: Vec<usize> = film
        .contacts
        .iter()
        .map(|points| arrays.add(points.as_flattened().iter().copied()))
        .collect();
    json!({"label": label, "props": props.collect::<Value>(), "contacts": contacts, "begun": film.begun})
}

/// Arrays of little-endian `f32`, in base 64.
#[derive(Default)]
struct Arrays {
    texts: Vec<String>,
    places: HashMap<String, usize>,
}

impl Arrays {
    fn add(&mut self, numbers: impl Iterator<Item = f32>) -> usize {
        let text = BASE64_STANDARD.encode(numbers.flat_map(f32::to_le_bytes).collect::<Vec<u8>>());
        *self.places.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}
