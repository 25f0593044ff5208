//! A plane through each distance field: its error in colour, its cells, and the true surface.

use nearmiss_results::{FieldSlice, Results, Section, Status};

use super::subtitle;
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Colour, Figure, Map, Segment};
use crate::units;

/// Where the colour changes, in percent of the diagonal. They are fixed, so that any two slices can
/// be compared.
const STEPS: [f64; 12] = [-3.0, -1.0, -0.3, -0.1, -0.03, -0.01, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0];

/// From blue through white to red. The ends stay light enough for black lines to show on them.
const COLOURS: [Colour; 13] = [
    [0x2B, 0x55, 0xA8],
    [0x3D, 0x7D, 0xC4],
    [0x69, 0xA4, 0xD6],
    [0x9C, 0xC6, 0xE6],
    [0xC6, 0xDF, 0xF1],
    [0xE5, 0xF0, 0xF8],
    [0xFF, 0xFF, 0xFF],
    [0xFE, 0xEF, 0xE2],
    [0xFD, 0xD9, 0xBC],
    [0xF9, 0xB4, 0x8A],
    [0xEE, 0x85, 0x5E],
    [0xD9, 0x51, 0x3C],
    [0xAE, 0x20, 0x2C],
];

/// The slices of a block, and a sentence if some of its fields have none.
pub(crate) fn slices(block: &Block, results: &Results) -> (Vec<Figure>, Option<String>) {
    let stored = || {
        results
            .sections
            .iter()
            .flat_map(|section| section.fields.iter().map(move |field| (section, field)))
    };
    let draw = |trial: &Trial| {
        let (section, field) = stored().find(|(_, field)| field.trial == trial.row.trial)?;
        figure(block, trial, section, field)
    };
    let sliced = results.trials.iter().filter(|row| row.query == block.query);
    let sliced = sliced.filter(|row| stored().any(|(_, field)| field.trial == row.trial));
    let with_cells: Vec<&str> = sliced.map(|row| row.backend.as_str()).collect();
    let is_field = |trial: &&Trial| {
        trial.row.status == Status::Ok && with_cells.contains(&trial.variant.backend)
    };
    let fields: Vec<_> = block.trials.iter().filter(is_field).collect();
    let figures: Vec<_> = fields.iter().filter_map(|trial| draw(trial)).collect();
    let note = (figures.len() < fields.len()).then(|| {
        format!(
            "Slices are drawn for {} of {}: at most {} of a backend, spread over its sweep, and {} \
             in a run.",
            figures.len(),
            units::counted(fields.len(), "field"),
            Section::MOST_OF_A_BACKEND,
            Section::MOST_IN_A_RUN
        )
    });
    (figures, note)
}

fn figure(block: &Block, trial: &Trial, section: &Section, field: &FieldSlice) -> Option<Figure> {
    let count = section.pixels[0].checked_mul(section.pixels[1]).filter(|&count| count > 0)?;
    (section.truth.len() == count && field.errors.len() == count).then_some(())?;
    let [across, up, normal] =
        section.axes.map(|axis| ["x", "y", "z"].get(axis).copied().unwrap_or("?"));
    let class = |&error: &i32| {
        STEPS.partition_point(|&step| step < f64::from(error) * Section::UNIT * 100.0) as u8
    };
    let in_pixels = |end: [u16; 2]| end.map(|steps| f64::from(steps) / f64::from(Section::STEPS));
    let mut notes = vec![format!(
        "The plane {normal} = {} over the padded box, with {across} to the right and {up} up. The \
         thick line is the true surface, and the thin lines are the walls of the cells.",
        units::or_missing(Some(section.level), units::number)
    )];
    if field.omitted_walls > 0 {
        notes.push(format!(
            "The shortest {} are left out.",
            units::counted(field.omitted_walls, "wall")
        ));
    }
    let memory = units::or_missing(trial.memory_bytes(), units::bytes);
    Some(Figure {
        name: format!("slice-{}", trial.label()),
        title: format!("Slice through {}", trial.label()),
        subtitle: format!("{}; {memory}", subtitle(block.scene, block.query)),
        notes,
        body: Body::Map(Map {
            pixels: section.pixels,
            classes: field.errors.iter().map(class).collect(),
            colours: &COLOURS,
            steps: &STEPS,
            label: "Field less true distance (% of diagonal)",
            walls: field.walls.iter().map(|ends| ends.map(in_pixels)).collect(),
            outline: outline(&section.truth, section.pixels),
        }),
    })
}

/// Marching squares: where the distance changes sign between the centres of the pixels.
fn outline(distances: &[i32], [columns, rows]: [usize; 2]) -> Vec<Segment> {
    let crossing = |ends: [[usize; 2]; 2]| {
        let [from, to] = ends.map(|[x, y]| f64::from(distances[y * columns + x]));
        let along = |i: usize| {
            ends[0][i] as f64 + 0.5 + (ends[1][i] as f64 - ends[0][i] as f64) * from / (from - to)
        };
        ((from < 0.0) != (to < 0.0)).then(|| [along(0), along(1)])
    };
    let mut segments = Vec::new();
    for (x, y) in (1..rows).flat_map(|y| (1..columns).map(move |x| (x, y))) {
        let corners = [[x - 1, y - 1], [x, y - 1], [x, y], [x - 1, y]];
        let crossings: Vec<_> =
            (0..4).filter_map(|side| crossing([corners[side], corners[(side + 1) % 4]])).collect();
        segments.extend(crossings.as_chunks::<2>().0);
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_runs_where_the_distance_is_zero() {
        assert_eq!(outline(&[-1, 3, -1, 3], [2, 2]), [[[0.75, 0.5], [0.75, 1.5]]]);
    }
}
