//! Finds the scaling studies: scenes that differ in nothing but their triangle counts.

use serde_json::{Map, Value};

use super::{Block, Scene, group_by};

pub(crate) struct Study<'a> {
    /// The scenes' common name, with the swept values that they share.
    pub name: String,
    /// Two or more, smallest first.
    pub scenes: Vec<&'a Scene<'a>>,
    size: Size,
}

/// The triangle count that describes a scene of a study best.
#[derive(Clone, Copy)]
enum Size {
    Each,
    OfA,
    OfB,
    Total,
}

pub(crate) fn studies<'a>(scenes: &'a [Scene<'a>]) -> Vec<Study<'a>> {
    let sized = scenes.iter().filter(|scene| scene.triangles != [0, 0]);
    let mut studies = Vec::new();
    for mut family in group_by(sized, |&scene| (scene.group, other_params(scene))) {
        family.sort_by_key(|scene| scene.triangles);
        if family.is_sorted_by_key(|scene| scene.triangles[1]) {
            studies.extend(Study::new(family, None));
        } else {
            // A and B were swept against each other. One curve through that grid would zigzag.
            for column in group_by(family, |scene| scene.triangles[1]) {
                let fixed = format!("b.triangles={}", column[0].triangles[1]);
                studies.extend(Study::new(column, Some(fixed)));
            }
        }
    }
    studies
}

/// The swept values other than triangle counts, each as `key=value`.
fn other_params(scene: &Scene) -> Vec<String> {
    let params: Map<String, Value> = serde_json::from_str(scene.params).unwrap_or_default();
    let others = params.iter().filter(|(key, _)| key.rsplit('.').next() != Some("triangles"));
    others.map(|(key, value)| format!("{key}={}", value.as_str().map_or(value.to_string(), str::to_owned))).collect()
}

impl<'a> Study<'a> {
    fn new(scenes: Vec<&'a Scene<'a>>, fixed: Option<String>) -> Option<Self> {
        let first = scenes[0];
        let varies = |mesh: usize| scenes.iter().any(|scene| scene.triangles[mesh] != first.triangles[mesh]);
        let size = match (varies(0), varies(1)) {
            (false, false) => return None,
            (true, false) => Size::OfA,
            (false, true) => Size::OfB,
            _ if scenes.iter().all(|scene| scene.triangles[0] == scene.triangles[1]) => Size::Each,
            _ => Size::Total,
        };
        let shared: Vec<_> = other_params(first).into_iter().chain(fixed).collect();
        let name =
            if shared.is_empty() { first.group.into() } else { format!("{}[{}]", first.group, shared.join(",")) };
        // Scenes without a group have nothing in common but the lack of one.
        (!first.group.is_empty()).then_some(Self { name, scenes, size })
    }

    pub(crate) fn size_label(&self) -> &'static str {
        match self.size {
            Size::Each => "Triangles in each mesh",
            Size::OfA => "Triangles in mesh A",
            Size::OfB => "Triangles in mesh B",
            Size::Total => "Triangles in both meshes together",
        }
    }

    fn size_of(&self, scene: &Scene) -> f64 {
        let [a, b] = scene.triangles.map(|count| count as f64);
        match self.size {
            Size::Each | Size::OfA => a,
            Size::OfB => b,
            Size::Total => a + b,
        }
    }

    /// For each query, its blocks with their sizes, smallest first.
    pub(crate) fn by_query(&self) -> Vec<Vec<(f64, &'a Block<'a>)>> {
        let blocks = self.scenes.iter().flat_map(|scene| scene.blocks.iter().map(|block| (self.size_of(scene), block)));
        group_by(blocks, |(_, block)| block.query)
    }
}
