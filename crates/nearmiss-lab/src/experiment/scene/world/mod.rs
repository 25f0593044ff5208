//! `kind: world`: objects in classes, and the steps for which they run.

mod form;
mod object;

use nearmiss_core::world::{Mode, Role, Shape, WorldScene};
use nearmiss_core::{Params, Scene, suggest};
use nearmiss_geometry::Vec3;

use self::object::ObjectSpec;
pub(crate) use self::object::object_params;
use super::{MadeScene, SHARED_KEYS, Seeds};
use crate::InputError;
use crate::document::{Fields, Node, Place};
use crate::experiment::files::Files;
use crate::experiment::settings;

/// The keys whose value is a list, and no sweep.
pub(super) const VECTORS: [&str; 5] = ["at", "turn", "velocity", "angular_velocity", "corners"];

const MOST_OBJECTS: usize = 1_000_000;
/// Objects times steps. Every pose of every step is kept, to be scored.
const MOST_POSES: usize = 10_000_000;

/// A world without objects.
pub(crate) fn world_params(params: &mut Params) -> WorldScene {
    let mut world = WorldScene::default();
    world.steps = params.integer("steps", 240, 1..=100_000, "How many steps it runs for") as usize;
    world.dt = params.number("dt", 1.0 / 120.0, 1e-9..=1e9, "The seconds of a step");
    world.gravity = -Vec3::y() * params.number("gravity", 9.81, 0.0..=1e9, "The acceleration down along y");
    world.restitution =
        params.number("restitution", 0.5, 0.0..=1.0, "The share of their approach with which bodies part");
    world.friction = params.number("friction", 0.3, 0.0..=100.0, "Coulomb's coefficient");
    world
}

pub(super) fn keys() -> Vec<&'static str> {
    [vec!["objects", "modes"], settings::names(world_params)].concat()
}

pub(super) struct WorldSpec {
    /// With its classes and modes.
    empty: WorldScene,
    objects: Vec<ObjectSpec>,
}

impl WorldSpec {
    pub(super) fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        let fields = Fields::of(node, &[SHARED_KEYS, &keys()].concat())?;
        let (mut empty, mut objects) = (settings::read(node, world_params)?, Vec::new());
        let list = fields
            .require("objects", "{floor: {primitive: box, fixed: true}, ball: {primitive: sphere, at: [0, 2, 0]}}")?;
        for entry in
            list.entries().map_err(|_| list.expected("a name for each object, as in `ball: {primitive: sphere}`"))?
        {
            let object = ObjectSpec::read(entry, &objects, &mut empty.classes, files)?;
            if objects.first().is_some_and(|first: &ObjectSpec| first.is_flat() != object.is_flat()) {
                return Err(entry
                    .place
                    .error("circles and polygons cannot share a world with solids; make two scenes"));
            }
            objects.push(object);
        }
        let count: usize = objects.iter().map(|object| object.count).sum();
        if !(1..=MOST_OBJECTS).contains(&count) || count * empty.steps > MOST_POSES {
            let limit = format!("give 1 to {MOST_OBJECTS}, and at most {MOST_POSES} for objects times steps");
            return Err(list.place.error(format!("there are {count} objects for {} steps; {limit}", empty.steps)));
        }
        empty.modes = read_modes(fields.get("modes"), &empty.classes)?;
        Ok(Self { empty, objects })
    }

    pub(super) fn steps(&self) -> usize {
        self.empty.steps
    }

    pub(super) fn make(&self, seeds: Seeds) -> Result<MadeScene, InputError> {
        let (mut world, mut firsts) = (self.empty.clone(), Vec::new());
        for object in &self.objects {
            firsts.push(world.objects.len());
            object.add_to(&mut world, &firsts, seeds)?;
        }
        let names = self.objects.iter().zip(&firsts).map(|(object, first)| match object.count {
            1 => format!("{} ({first})", object.name),
            count => format!("{} ({first} to {})", object.name, first + count - 1),
        });
        let has_bodies = world.objects.iter().any(|object| matches!(object.role, Role::Free { .. }));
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
        Ok(MadeScene::new(Scene::World(world.into()), description, [0; 2]))
    }
}

fn read_modes(node: Option<&Node>, classes: &[String]) -> Result<Vec<Vec<Mode>>, InputError> {
    let mode = |node: &Node| {
        let name = node.text().map_err(|_| node.expected("ignore, quick, contact or exact"))?.to_lowercase();
        let unknown =
            || node.place.error(format!("unknown mode `{name}`; {}", suggest(&name, Mode::NAMED.map(|it| it.0))));
        Mode::NAMED.iter().find(|(known, _)| *known == name).map(|it| it.1).ok_or_else(unknown)
    };
    let class = |name: &str, at: &Place| {
        let unknown = || {
            at.error(format!("no object has the class `{name}`; {}", suggest(name, classes.iter().map(String::as_str))))
        };
        classes.iter().position(|known| known == name).ok_or_else(unknown)
    };
    let mut given = vec![vec![None; classes.len()]; classes.len()];
    for row in node.map_or(Ok(&[][..]), Node::entries)?.iter().filter(|row| row.key != "default") {
        let a = class(&row.key, &row.place)?;
        for cell in row.value.entries().map_err(|_| row.value.expected("the other classes, each with its mode"))? {
            let (b, mode) = (class(&cell.key, &cell.place)?, mode(&cell.value)?);
            if given[a][b].is_some_and(|earlier| earlier != mode) {
                return Err(cell
                    .place
                    .error(format!("`{}` and `{}` have another mode already; remove one", row.key, cell.key)));
            }
            (given[a][b], given[b][a]) = (Some(mode), Some(mode));
        }
    }
    let usual = node.and_then(|node| node.get("default")).map_or(Ok(Mode::Exact), mode)?;
    Ok(given.into_iter().map(|row| row.into_iter().map(|mode| mode.unwrap_or(usual)).collect()).collect())
}
