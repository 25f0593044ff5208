//! Pictures of a scene, and of the trees around its first mesh.

use nearmiss_results::{Ink, Results};

use crate::analysis::{Scene, Trial};
use crate::figure::{Body, Figure, Palette, Plot, Point, Series, Views};
use crate::units;

pub(crate) fn portrait(scene: &str, results: &Results) -> Option<Figure> {
    let portrait = results
        .portraits
        .iter()
        .find(|portrait| portrait.scene == scene && !portrait.views.is_empty())?;
    let record = results.manifest.scenes.iter().find(|record| record.name == scene);
    Some(Figure {
        name: "picture".into(),
        title: format!("Scene {scene}"),
        subtitle: record.map(|record| record.description.clone()).unwrap_or_default(),
        notes: Vec::new(),
        body: Body::Views(Views {
            views: portrait.views.clone(),
            keys: portrait.keys.clone(),
            share_raster: false,
        }),
    })
}

/// The tightness of all by level, and then each by itself.
pub(crate) fn trees<'a>(
    scene: &Scene<'a>,
    results: &Results,
    palette: &Palette<'a>,
) -> Vec<Figure> {
    let drawn = |trial: &Trial| {
        results.trees.iter().find(|tree| tree.trial == trial.row.trial && !tree.views.is_empty())
    };
    let trials = scene.blocks.iter().flat_map(|block| &block.trials);
    let trees: Vec<_> = trials.filter_map(|trial| Some((trial, drawn(trial)?))).collect();
    let subtitle = format!("Scene {}, mesh A", scene.name);
    let note =
        "Area is the sum over a level’s volumes, divided by the mesh’s. The less, the tighter.";
    let mut figures = Vec::new();
    let mut series = Vec::new();
    for (trial, tree) in trees {
        let points = tree.levels.iter().zip(0..).filter(|(level, _)| level.area.is_finite()).map(
            |(level, depth): (_, u32)| Point {
                x: (level.volumes as f64).into(),
                y: level.area.into(),
                label: String::new(),
                tooltip: format!(
                    "{}, level {depth}: area {}\n{}",
                    trial.label(),
                    units::number(level.area),
                    crate::params::spelled(&trial.row.params)
                ),
            },
        );
        series.push(Series {
            name: trial.label().into(),
            style: palette.variant(trial.variant),
            points: points.collect(),
        });
        let keys = vec![(Ink::A, "the mesh".into()), (Ink::Volume, "the volumes".into())];
        figures.push(Figure {
            name: trial.label().into(),
            title: format!("The tree of {}", trial.label()),
            subtitle: subtitle.clone(),
            notes: vec![note.into()],
            body: Body::Views(Views { views: tree.views.clone(), keys, share_raster: true }),
        });
    }
    series.retain(|series| !series.points.is_empty());
    if !series.is_empty() {
        let body = Body::Curves(Plot::new(
            "Volumes in the level",
            "Area of the volumes over the mesh’s",
            series,
        ));
        let notes =
            vec!["Each marker is one level, from the root on the left.".into(), note.into()];
        figures.insert(
            0,
            Figure {
                name: "tightness".into(),
                title: "Tightness by level".into(),
                subtitle,
                notes,
                body,
            },
        );
    }
    figures
}
