//! `kind: world`: objects in classes, and the steps for which they run.

mod cases;
mod consequences;
mod copies;
mod episodes;
pub(crate) mod events;
mod exact_run;
mod film;
mod form;
pub(crate) mod humanoid;
mod object;
mod primitive;
mod trajectory;

use nearmiss_core::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Node, Place, Problem,
    QueryEntry, question,
};
use nearmiss_core::yaml::settings;
use nearmiss_core::{Params, suggest};
use nearmiss_geometry::Vec3;

use self::object::ObjectSpec;
use crate::scene::{Mode, Role, Shape, WorldScene};

const OBJECTS: Key = Key::required(
    "objects",
    Form::ByName(&Form::Map(object::keys)),
    "{floor: {primitive: box, fixed: true}, ball: {primitive: sphere, at: [0, 2, 0]}}",
    "The objects, by name",
);
const MODE: Form = Form::Word(|| Mode::NAMED.map(|(name, _)| name).into());
const MODES: Key = Key::new(
    "modes",
    Form::ByName(&Form::Either(&[MODE, Form::ByName(&MODE)])),
    "`default`, and for a class the mode against each other class",
);

const MOST_OBJECTS: usize = 1_000_000;
/// Objects times steps. Every pose of every step is kept, to be scored.
const MOST_POSES: usize = 10_000_000;

/// A world without objects.
fn world_params(params: &mut Params) -> WorldScene {
    let steps = params.integer("steps", 240, 1..=100_000, "How many steps it runs for") as usize;
    let mut world = WorldScene { steps, ..WorldScene::default() };
    world.dt = params.number("dt", 1.0 / 120.0, 1e-9..=1e9, "The seconds of a step");
    world.gravity =
        -Vec3::y() * params.number("gravity", 9.81, 0.0..=1e9, "The acceleration down along y");
    world.restitution = params.number(
        "restitution",
        0.5,
        0.0..=1.0,
        "The share of their approach with which bodies part",
    );
    world.friction = params.number("friction", 0.3, 0.0..=100.0, "Coulomb's coefficient");
    world
}

/// A world as its keys describe it.
pub struct WorldSpec {
    /// With its classes and modes.
    empty: WorldScene,
    objects: Vec<ObjectSpec>,
}

impl Problem for WorldSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<events::EventsQuery>()]
    }

    fn keys() -> Map {
        Map::new("world", [OBJECTS, MODES]).with(Key::of_params(world_params))
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let (mut empty, mut objects) = (settings::read(fields.node(), world_params)?, Vec::new());
        let list = fields.require(&OBJECTS)?;
        for entry in list.entries().map_err(|_| {
            list.expected("a name for each object, as in `ball: {primitive: sphere}`")
        })? {
            let object = ObjectSpec::read(entry, &objects, &mut empty.classes, files)?;
            if objects.first().is_some_and(|first: &ObjectSpec| first.is_flat() != object.is_flat())
            {
                return Err(entry.place.error(
                    "circles and polygons cannot share a world with solids; make two scenes",
                ));
            }
            objects.push(object);
        }
        for (object, entry) in objects.iter_mut().zip(list.entries()?) {
            object.read_hit_by(&entry.value, &empty.classes)?;
        }
        let count: usize = objects.iter().map(|object| object.count).sum();
        if !(1..=MOST_OBJECTS).contains(&count) || count * empty.steps > MOST_POSES {
            let limit = format!(
                "give 1 to {MOST_OBJECTS}, and at most {MOST_POSES} for objects times steps"
            );
            return Err(list
                .place
                .error(format!("there are {count} objects for {} steps; {limit}", empty.steps)));
        }
        empty.modes = read_modes(fields.get(&MODES), &empty.classes)?;
        Ok(Self { empty, objects })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn work(&self) -> &'static str {
        "placing objects"
    }

    fn samples(&self) -> usize {
        self.empty.steps
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let (mut world, mut firsts) = (self.empty.clone(), Vec::new());
        for object in &self.objects {
            firsts.push(world.objects.len());
            object.add_to(&mut world, &firsts, making)?;
        }
        let names = self.objects.iter().zip(&firsts).map(|(object, first)| match object.count {
            1 => format!("{} ({first})", object.name),
            count => format!("{} ({first} to {})", object.name, first + count - 1),
        });
        let has_bodies =
            world.objects.iter().any(|object| matches!(object.role, Role::Free { .. }));
        let description = format!(
            "{} dimensions; objects {}; {} steps of {:.3} ms{}",
            if world.shapes.iter().any(Shape::is_flat) { 2 } else { 3 },
            names.collect::<Vec<_>>().join(", "),
            world.steps,
            world.dt * 1e3,
            if has_bodies {
                format!("; restitution {}, friction {}", world.restitution, world.friction)
            } else {
                String::new()
            }
        );
        Ok(MadeScene::new(world, description))
    }
}

fn class_named(name: &str, at: &Place, classes: &[String]) -> Result<usize, InputError> {
    classes.iter().position(|known| known == name).ok_or_else(|| {
        let cure = suggest(name, classes.iter().map(String::as_str));
        at.error(format!("no object has the class `{name}`; {cure}"))
    })
}

fn read_modes(node: Option<&Node>, classes: &[String]) -> Result<Vec<Vec<Mode>>, InputError> {
    let mode = |node: &Node| {
        let name = node
            .text()
            .map_err(|_| node.expected("ignore, quick, contact or exact"))?
            .to_lowercase();
        let unknown = || {
            node.place.error(format!(
                "unknown mode `{name}`; {}",
                suggest(&name, Mode::NAMED.map(|it| it.0))
            ))
        };
        Mode::NAMED.iter().find(|(known, _)| *known == name).map(|it| it.1).ok_or_else(unknown)
    };
    let class = |name: &str, at: &Place| class_named(name, at, classes);
    let mut given = vec![vec![None; classes.len()]; classes.len()];
    for row in node.map_or(Ok(&[][..]), Node::entries)?.iter().filter(|row| row.key != "default") {
        let a = class(&row.key, &row.place)?;
        for cell in row
            .value
            .entries()
            .map_err(|_| row.value.expected("the other classes, each with its mode"))?
        {
            let (b, mode) = (class(&cell.key, &cell.place)?, mode(&cell.value)?);
            if given[a][b].is_some_and(|earlier| earlier != mode) {
                return Err(cell.place.error(format!(
                    "`{}` and `{}` have another mode already; remove one",
                    row.key, cell.key
                )));
            }
            (given[a][b], given[b][a]) = (Some(mode), Some(mode));
        }
    }
    let usual = node.and_then(|node| node.get("default")).map_or(Ok(Mode::Exact), mode)?;
    Ok(given
        .into_iter()
        .map(|row| row.into_iter().map(|mode| mode.unwrap_or(usual)).collect())
        .collect())
}
