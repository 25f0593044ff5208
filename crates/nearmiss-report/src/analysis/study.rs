//! Finds the scaling studies: scenes that differ in nothing but their triangle counts, their bodies
//! or their density.

use serde_json::{Map, Value};

use super::{Block, Scene, group_by};
use crate::units;

const TRIANGLES: &str = "triangles";

pub(crate) struct Study<'a> {
    /// The scenes' common name, with the swept values that they share.
    pub name: String,
    /// Two or more, smallest first.
    pub scenes: Vec<&'a Scene<'a>>,
    pub axis: Axis,
}

/// What changes from one scene of a study to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Triangles(Size),
    Bodies,
    Density,
}

/// The triangle count that describes a scene of a study best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    /// There is one mesh.
    Only,
    Each,
    OfA,
    OfB,
    Total,
}

/// Where bodies and density were swept against each other, a scene is in a study of each.
pub(crate) fn studies<'a>(scenes: &'a [Scene<'a>]) -> Vec<Study<'a>> {
    let mut studies = of_meshes(scenes);
    for axis in [Axis::Bodies, Axis::Density] {
        let crowds = scenes.iter().filter(|scene| axis.place(scene).is_some());
        let families = group_by(crowds, |&scene| (scene.group, other_params(scene, axis.key())));
        studies.extend(families.into_iter().filter_map(|family| Study::new(family, axis, None)));
    }
    studies
}

fn of_meshes<'a>(scenes: &'a [Scene<'a>]) -> Vec<Study<'a>> {
    let study = |scenes: Vec<_>, fixed| {
        let axis = Axis::Triangles(Size::of(&scenes));
        Study::new(scenes, axis, fixed)
    };
    let sized = scenes.iter().filter(|scene| scene.triangles != [0, 0]);
    let mut studies = Vec::new();
    for mut family in group_by(sized, |&scene| (scene.group, other_params(scene, TRIANGLES))) {
        family.sort_by_key(|scene| scene.triangles);
        if family.is_sorted_by_key(|scene| scene.triangles[1]) {
            studies.extend(study(family, None));
        } else {
            // A and B were swept against each other. One curve through that grid would zigzag.
            for column in group_by(family, |scene| scene.triangles[1]) {
                let fixed = format!("b.triangles={}", column[0].triangles[1]);
                studies.extend(study(column, Some(fixed)));
            }
        }
    }
    studies
}

/// The swept values whose key does not end in `along`, each as `key=value`.
fn other_params(scene: &Scene, along: &str) -> Vec<String> {
    let params: Map<String, Value> = serde_json::from_str(scene.params).unwrap_or_default();
    let others = params.iter().filter(|(key, _)| key.rsplit('.').next() != Some(along));
    others
        .map(|(key, value)| {
            format!("{key}={}", value.as_str().map_or(value.to_string(), str::to_owned))
        })
        .collect()
}

impl<'a> Study<'a> {
    fn new(mut scenes: Vec<&'a Scene<'a>>, axis: Axis, fixed: Option<String>) -> Option<Self> {
        let place = |scene: &Scene| axis.place(scene).unwrap_or(0.0);
        scenes.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let first = scenes[0];
        let varies = scenes.iter().any(|scene| place(scene) != place(first));
        let shared: Vec<_> = other_params(first, axis.key()).into_iter().chain(fixed).collect();
        let name = if shared.is_empty() {
            first.group.into()
        } else {
            format!("{}[{}]", first.group, shared.join(","))
        };
        // Scenes without a group have nothing in common but the lack of one.
        (varies && !first.group.is_empty()).then_some(Self { name, scenes, axis })
    }

    /// For each query, its blocks with their places on the axis, smallest first.
    pub(crate) fn by_query(&self) -> Vec<Vec<(f64, &'a Block<'a>)>> {
        let placed = self.scenes.iter().filter_map(|&scene| Some((self.axis.place(scene)?, scene)));
        let blocks =
            placed.flat_map(|(place, scene)| scene.blocks.iter().map(move |block| (place, block)));
        group_by(blocks, |(_, block)| block.query)
    }
}

impl Size {
    fn of(scenes: &[&Scene]) -> Self {
        let varies = |mesh: usize| {
            scenes.iter().any(|scene| scene.triangles[mesh] != scenes[0].triangles[mesh])
        };
        match (varies(0), varies(1)) {
            _ if scenes.iter().all(|scene| scene.triangles[1] == 0) => Self::Only,
            (_, false) => Self::OfA,
            (false, true) => Self::OfB,
            _ if scenes.iter().all(|scene| scene.triangles[0] == scene.triangles[1]) => Self::Each,
            _ => Self::Total,
        }
    }
}

impl Axis {
    /// The last part of the swept key.
    fn key(self) -> &'static str {
        match self {
            Self::Triangles(_) => TRIANGLES,
            Self::Bodies => "bodies",
            Self::Density => "density",
        }
    }

    fn place(self, scene: &Scene) -> Option<f64> {
        let [a, b] = scene.triangles.map(|count| count as f64);
        match self {
            Self::Triangles(Size::Only | Size::Each | Size::OfA) => Some(a),
            Self::Triangles(Size::OfB) => Some(b),
            Self::Triangles(Size::Total) => Some(a + b),
            Self::Bodies => scene.bodies.map(|count| count as f64),
            Self::Density => scene.density,
        }
    }

    /// What a title sets a quantity against.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Triangles(_) => "triangle count",
            Self::Bodies => "body count",
            Self::Density => "density",
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Triangles(Size::Only) => "Triangles",
            Self::Triangles(Size::Each) => "Triangles in each mesh",
            Self::Triangles(Size::OfA) => "Triangles in mesh A",
            Self::Triangles(Size::OfB) => "Triangles in mesh B",
            Self::Triangles(Size::Total) => "Triangles in both meshes together",
            Self::Bodies => "Bodies",
            Self::Density => "Density (volume of the boxes over that of their container)",
        }
    }

    /// A place on the axis, in words.
    pub(crate) fn describe(self, place: f64) -> String {
        match self {
            Self::Triangles(_) | Self::Bodies => {
                format!("{} {}", units::integer(place as u64), self.key())
            }
            Self::Density => format!("density {}", units::number(place)),
        }
    }
}
