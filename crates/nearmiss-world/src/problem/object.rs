//! One entry of `objects`: a form, what moves it, and its copies.

use nearmiss_core::problem::{Fields, Files, Form, InputError, Key, Making, Map, Node, Place};
use nearmiss_core::yaml::{Entry, settings};
use nearmiss_core::{Params, suggest};
use nearmiss_geometry::{Pose, Vec3};

use super::copies::Copies;
use super::form::{self, ANGLES, Geometry, PROXIES, bone, read_pose, read_turn, read_vector};
use crate::response::Mass;
use crate::scene::{Object, Reaction, Role, Shape, WorldScene};

const CLASS: Key = Key::new("class", Form::Text, "By default, its name");
const VELOCITY: Key = Key::new("velocity", Form::Vector, "Of a free body, at first");
const SPIN: Key = Key::new("angular_velocity", ANGLES, "Of a free body, in radians a second");
const CLIP: Key = Key::new("clip", Form::Text, "The animation that a rig plays");
const ON_HIT: Key = Key::new("on_hit", Form::Text, "A clip that a rig plays once, when it is hit");
const HIT_BY: Key = Key::new(
    "hit_by",
    Form::Text,
    "The class whose touch is such a hit. By default, any object that is not fixed",
);
const ON: Key = Key::new("on", Form::Text, "The rig that holds it");
const BONE: Key = Key::new("bone", Form::Text, "The bone that holds it");

pub(super) fn keys() -> Map {
    form::keys()
        .with(Key::of_params(object_params))
        .with([CLASS, VELOCITY, SPIN, CLIP, ON_HIT, HIT_BY, PROXIES, ON, BONE])
}

const OF_A_BODY: [&str; 4] = ["density", "velocity", "spin", "speed"];
const OF_AN_ACTOR: [&str; 7] = ["clip", "on_hit", "hit_by", "start", "rate", "stagger", "proxies"];

/// The numbers and switches of an object.
struct Numbers {
    copies: Copies,
    fixed: bool,
    density: f64,
    start: f64,
    rate: f64,
}

fn object_params(params: &mut Params) -> Numbers {
    Numbers {
        copies: Copies::new(params),
        fixed: params.flag("fixed", false, "Whether it stays where it is, whatever hits it"),
        density: params.number(
            "density",
            1.0,
            1e-30..=1e30,
            "Its mass over its volume, or over its area",
        ),
        start: params.number("start", 0.0, 0.0..=1e9, "The time of a rig's clip in the first step"),
        rate: params.number("rate", 1.0, 0.0..=1e9, "The clip's seconds in one of the world's"),
    }
}

pub(super) struct ObjectSpec {
    pub(super) name: String,
    pub(super) count: usize,
    class: usize,
    form: Geometry,
    pose: Pose,
    copies: Copies,
    /// Its shape or figure is not known yet, and `by` counts entries.
    role: Role,
    place: Place,
}

impl ObjectSpec {
    pub(super) fn read(
        Entry { key: name, value: node, place }: &Entry,
        earlier: &[Self],
        classes: &mut Vec<String>,
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let fields = Fields::of(node, &keys())?;
        let form = Geometry::read(&fields, files)?;
        let (Numbers { copies, fixed, density, start, rate }, flat) =
            (settings::read(node, object_params)?, form.is_flat());
        let refuse = |keys: &[&[&str]], what: &str| match keys
            .concat()
            .into_iter()
            .find_map(|key| Some((key, node.get(key)?)))
        {
            Some((key, value)) => Err(value
                .place
                .error(format!("`{name}` is {what}, which has no `{key}`; remove it"))),
            None => Ok(()),
        };
        let (role, count) = match (&form, fields.get(&ON)) {
            (Geometry::Figure(figure), _) => {
                refuse(&[&OF_A_BODY, &["fixed", ON.name, BONE.name]], "a rig")?;
                let names = || figure.rig.clips().iter().map(|clip| clip.name());
                let clip = |clip: &Node| {
                    let name = clip.text()?;
                    let unknown = || {
                        clip.place.error(format!(
                            "the rig has no clip `{name}`; {}",
                            suggest(&name, names())
                        ))
                    };
                    names().position(|known| known == name).ok_or_else(unknown)
                };
                let on_hit = fields.get(&ON_HIT).map(clip).transpose()?;
                if on_hit.is_none() {
                    fields.refuse(&[HIT_BY], "without `on_hit` the rig does not react")?;
                }
                (
                    Role::Actor {
                        figure: 0,
                        clip: fields.get(&CLIP).map(clip).transpose()?,
                        start,
                        rate,
                        on_hit: on_hit.map(|clip| Reaction { clip, by: None }),
                    },
                    copies.count(),
                )
            }
            (_, Some(on)) => {
                let numbers: Vec<&str> =
                    Key::of_params(object_params).iter().map(|key| key.name).collect();
                refuse(&[&numbers, &OF_A_BODY, &OF_AN_ACTOR], "held by a rig")?;
                let holder = on.text()?;
                let found = earlier.iter().enumerate().find(|(_, object)| object.name == holder);
                let Some((by, Self { form: Geometry::Figure(figure), count, .. })) = found else {
                    return Err(on
                        .place
                        .error(format!("no rig above is named `{holder}`; list the rig first")));
                };
                let named = fields
                    .get(&BONE)
                    .ok_or_else(|| place.error("`bone` is missing; name the bone that holds it"))?;
                (
                    Role::Held {
                        shape: 0,
                        by,
                        bone: bone(&figure.rig, &named.text()?, &named.place)?,
                    },
                    *count,
                )
            }
            _ if fixed => refuse(&[&OF_A_BODY, &OF_AN_ACTOR, &[BONE.name]], "fixed")
                .map(|()| (Role::Fixed(0), copies.count()))?,
            _ => {
                refuse(&[&OF_AN_ACTOR, &[BONE.name]], "a free body")?;
                let velocity = fields
                    .get(&VELOCITY)
                    .map_or(Ok(Vec3::zeros()), |node| read_vector(node, flat))?;
                let spin =
                    fields.get(&SPIN).map_or(Ok(Vec3::zeros()), |node| read_turn(node, flat))?;
                (Role::Free { shape: 0, density, velocity, spin }, copies.count())
            }
        };
        let class = fields.get(&CLASS).map_or(Ok(name.clone()), Node::text)?;
        if !classes.contains(&class) {
            classes.push(class.clone());
        }
        let class = classes.iter().position(|known| *known == class).unwrap_or(0);
        Ok(Self {
            name: name.clone(),
            count,
            class,
            pose: read_pose(&fields, flat)?,
            form,
            copies,
            role,
            place: place.clone(),
        })
    }

    /// Reads `hit_by`, which may name the class of a later object. `node` has this one's keys.
    pub(super) fn read_hit_by(
        &mut self,
        node: &Node,
        classes: &[String],
    ) -> Result<(), InputError> {
        if let Role::Actor { on_hit: Some(reaction), .. } = &mut self.role
            && let Some(name) = Fields::of(node, &keys())?.get(&HIT_BY)
        {
            reaction.by = Some(super::class_named(&name.text()?, &name.place, classes)?);
        }
        Ok(())
    }

    pub(super) fn is_flat(&self) -> bool {
        self.form.is_flat()
    }

    /// `firsts` has the first object of each entry so far.
    pub(super) fn add_to(
        &self,
        world: &mut WorldScene,
        firsts: &[usize],
        making: Making,
    ) -> Result<(), InputError> {
        let (shape, figure) = (world.shapes.len(), world.figures.len());
        match &self.form {
            Geometry::Primitive(primitive) => world.shapes.push(primitive.clone()),
            Geometry::Mesh(mesh) => {
                world.shapes.push(Shape::Mesh(mesh.make_rigid(making.seed_of(&self.name))?))
            }
            Geometry::Figure(figure) => world.figures.push(*figure.clone()),
        }
        if matches!(self.role, Role::Free { .. }) && Mass::of(&world.shapes[shape], 1.0).is_none() {
            return Err(self.place.error(format!(
                "`{}` encloses nothing, so it has no mass; thicken it, or add `fixed: true`",
                self.name
            )));
        }
        let is_upright = matches!(self.role, Role::Actor { .. });
        let replicas =
            self.copies.make(&self.pose, [self.is_flat(), is_upright], making.seed_of(&self.name));
        let replicas = replicas.map_err(|error| self.place.error(error))?;
        world.objects.extend((0..self.count).map(|copy| {
            let replica = replicas[copy % replicas.len()];
            let role = match self.role {
                Role::Free { density, velocity, spin, .. } => {
                    Role::Free { shape, density, velocity: velocity + replica.velocity, spin }
                }
                Role::Actor { clip, start, rate, on_hit, .. } => {
                    Role::Actor { figure, clip, start: start + replica.lead, rate, on_hit }
                }
                Role::Held { by, bone, .. } => Role::Held { shape, by: firsts[by] + copy, bone },
                _ => Role::Fixed(shape),
            };
            Object { class: self.class, copy, pose: replica.pose, role }
        }));
        Ok(())
    }
}
