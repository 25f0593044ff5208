//! `kind: crowd`: many moving boxes. The crowd's parameters are the scene's own keys.

mod broad_phase;
mod cases;
mod file;
mod generate;
mod scene;
mod scene_data;

use std::sync::Arc;

pub use self::broad_phase::BroadPhase;
pub use self::file::parse_crowd;
pub use self::generate::CrowdRecipe;
pub use self::scene::Crowd;
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Node, Place, Problem,
    QueryEntry, question,
};
use crate::yaml::{file_name, settings};

const BOXES: Key = Key::new(
    "boxes",
    Form::Map(|| Map::new("boxes", [FILE])),
    "Recorded boxes, in the place of generated ones",
);
const FILE: Key = Key::required("file", Form::File, "boxes.csv", "A table of frame,x,y,z,hx,hy,hz");

pub(super) enum CrowdSpec {
    Recipe(CrowdRecipe, Place),
    File(String, Arc<Crowd>),
}

impl Problem for CrowdSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<broad_phase::BroadPhaseQuery>()]
    }

    fn keys() -> Map {
        Map::new("crowd", Key::of_params(CrowdRecipe::new)).with([BOXES])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        if fields.get(&BOXES).is_some() {
            fields.refuse(&Key::of_params(CrowdRecipe::new), "the file has all the boxes")?;
            let path = fields.map(&BOXES)?.require(&FILE)?;
            return Ok(Self::File(file_name(&path.path()?), files.table(path, parse_crowd)?));
        }
        let node = fields.node();
        let recipe = settings::read(node, CrowdRecipe::new)?;
        recipe.check_size().map_err(|error| node.place.error(error))?;
        Ok(Self::Recipe(recipe, node.place.clone()))
    }

    /// Refuses a `step` that no variant of a scene uses.
    fn check_sweep(item: &Node) -> Result<(), InputError> {
        let Some((step, motions)) = item.get("step").zip(item.get("motion")) else { return Ok(()) };
        if motions
            .one_or_more()?
            .iter()
            .any(|motion| motion.text().is_ok_and(|name| name == "brownian"))
        {
            return Ok(());
        }
        Err(step.place.error(
            "only `motion: brownian` has a `step`; remove it, and use more `frames` for \
                smaller steps",
        ))
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn work(&self) -> &'static str {
        "moving bodies"
    }

    fn samples(&self) -> usize {
        match self {
            Self::Recipe(recipe, _) => recipe.frames(),
            Self::File(_, crowd) => crowd.frames(),
        }
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let (crowd, description, density) = match self {
            Self::Recipe(recipe, place) => {
                let crowd = recipe
                    .simulate(making.seed_of("crowd"), making.done)
                    .map_err(|error| place.error(error))?;
                (Arc::new(crowd), recipe.to_string(), Some(recipe.density()))
            }
            Self::File(name, crowd) => (
                crowd.clone(),
                format!("{} boxes; {} frames from {name}", crowd.bodies(), crowd.frames()),
                None,
            ),
        };
        Ok(MadeScene {
            bodies: Some(crowd.bodies()),
            density,
            ..MadeScene::new(crowd, description)
        })
    }
}
