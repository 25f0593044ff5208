//! `kind: moving`: two rigid bodies, and motions of one in the other's frame.

mod cases;
mod diagram;
pub(crate) mod first_contact;
pub mod motions;
mod placement;
pub mod primitive;
mod scene;
mod scene_data;
mod touch;

use std::sync::Arc;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::Body;

pub use self::first_contact::{Bracket, FirstContact};
use self::motions::{Flights, Integration, Motions, parse_motions};
use self::primitive::{primitive, primitive_names};
pub use self::scene::MovingScene;
pub use self::touch::Touch;
use crate::Value;
use crate::meshes::{MeshSpec, mesh_keys};
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Node, Place, Problem,
    QueryEntry, question,
};
use crate::yaml::{file_name, settings};

const A: Key =
    Key::required("a", Form::Map(body_keys), "{shape: torus}", "The body that stays in place");
const B: Key = Key::new("b", Form::Map(body_keys), "The body that moves. By default, a copy of A");
const MOTIONS: Key = Key::required(
    "motions",
    Form::Map(motion_keys),
    "{pattern: head-on, speeds: [1, 10], count: 100}",
    "How B moves in A's frame",
);
const PRIMITIVE: Key = Key::new(
    "primitive",
    Form::Word(|| primitive_names().collect()),
    "A shape with a test of its own",
);
const FILE: Key = Key::new("file", Form::File, "A table of poses with vx,vy,vz and wx,wy,wz");
const SPEEDS: Key = Key::or(
    "speeds",
    Form::List(&Form::Positive),
    Value::Integer(4),
    "How far B travels in the step, in smaller diagonals",
);
const INERTIA: Key = Key::new(
    "inertia",
    Form::Map(|| Map::new("inertia", MOMENTS)),
    "Principal moments, with which B tumbles freely",
);
const MOMENTS: [Key; 3] = [moment("x"), moment("y"), moment("z")];

const fn moment(axis: &'static str) -> Key {
    Key::required(axis, Form::Positive, "1", "The moment about this axis of B")
}

fn body_keys() -> Map {
    mesh_keys("body").with_one_of([PRIMITIVE]).with_variants(&PRIMITIVE, primitive)
}

fn motion_keys() -> Map {
    let (pattern, generated): (Vec<_>, Vec<_>) =
        Key::of_params(Flights::new).into_iter().partition(|key| key.name == "pattern");
    let sources = Map::new("motions", []).with_one_of([FILE]).with_one_of(pattern);
    sources.with(generated).with([SPEEDS]).with(Key::of_params(Integration::new)).with([INERTIA])
}

pub(super) struct MovingSpec {
    a: BodySpec,
    /// Without one, B is a copy of A.
    b: Option<BodySpec>,
    source: Source,
    integration: Integration,
    inertia: Option<Vec3>,
    samples: usize,
    written: serde_json::Value,
    place: Place,
}

enum BodySpec {
    Mesh(MeshSpec),
    Primitive(String, Body),
}

enum Source {
    File(String, Arc<Motions>),
    Flights(Flights, Vec<f64>),
}

impl Problem for MovingSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<first_contact::FirstContactQuery>()]
    }

    fn keys() -> Map {
        Map::new("moving", [A, B, MOTIONS])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let a = BodySpec::read(&fields.map(&A)?, files)?;
        let b = fields.get(&B).map(|_| BodySpec::read(&fields.map(&B)?, files)).transpose()?;
        let (written, fields) = (fields.node().to_json(), fields.map(&MOTIONS)?);
        let (node, (source, samples)) = (fields.node(), Source::read(&fields, files)?);
        let integration = settings::read(node, Integration::new)?;
        integration.check_size(samples).map_err(|error| node.place.error(error))?;
        if let Some(inertia) = fields.get(&INERTIA).filter(|_| integration.is_closed_form()) {
            return Err(inertia
                .place
                .error("a tumbling body has no closed form; add `solver: rk4`"));
        }
        if let Some(steps) = node.get("steps").filter(|_| node.get("solver").is_none()) {
            return Err(steps
                .place
                .error("these are the steps of a solver; add `solver: rk4`, or remove them"));
        }
        let inertia = fields.get(&INERTIA).map(read_inertia).transpose()?;
        Ok(Self { a, b, source, integration, inertia, samples, written, place: node.place.clone() })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn samples(&self) -> usize {
        self.samples
    }

    fn work(&self) -> &'static str {
        "making motions"
    }

    fn written(&self) -> serde_json::Value {
        self.written.clone()
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let a = self.a.make(making.seed_of("a"))?;
        let (b, name_of_b) =
            self.b.as_ref().map_or(Ok(a.clone()), |b| b.make(making.seed_of("b")))?;
        let (a, name_of_a) = a;
        let (made, origin) = match &self.source {
            Source::File(name, motions) => {
                (Ok(Motions::clone(motions)), format!("motions from {name}"))
            }
            Source::Flights(flights, speeds) => (
                flights.make(&a, &b, speeds, making.seed_of("motions")),
                format!("{} motions", flights.name()),
            ),
        };
        let mut made = made.map_err(|error| self.place.error(error))?;
        let speeds = Some(made.speeds(&a, &b));
        self.integration.apply(&mut made, self.inertia).map_err(|error| self.place.error(error))?;
        let description = format!("{name_of_a} against {name_of_b}; {} {origin}", self.samples);
        let triangles = [&a, &b].map(|body| body.core().triangle_count());
        let scene = MovingScene::new(a, b, made.motions);
        Ok(MadeScene {
            labels: made.labels,
            speeds,
            triangles,
            ..MadeScene::new(scene, description)
        })
    }
}

impl BodySpec {
    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let (node, rigid) = (
            fields.node(),
            "the bodies of a moving scene are rigid; for a mesh that deforms, ask `impacts`",
        );
        let Some(name) = fields.word(&PRIMITIVE)? else {
            let mesh = MeshSpec::among(fields, files)?;
            return if mesh.frames().is_none() {
                Ok(Self::Mesh(mesh))
            } else {
                Err(node.place.error(rigid))
            };
        };
        fields.refuse(&mesh_keys("").keys, "a primitive is no mesh")?;
        let made = settings::read(node, |params| primitive(name, params))?
            .ok_or_else(|| node.expected("a primitive"))?;
        Ok(Self::Primitive(name.into(), Body::of(made).map_err(|error| node.place.error(error))?))
    }

    /// The body, and what to call it.
    fn make(&self, seed: u64) -> Result<(Body, String), InputError> {
        match self {
            Self::Primitive(name, body) => Ok((body.clone(), format!("a {name}"))),
            Self::Mesh(spec) => {
                let mesh = spec.make_rigid(seed)?;
                Ok((
                    Body::mesh(mesh.clone()),
                    format!("{} ({} triangles)", spec.name, mesh.triangle_count()),
                ))
            }
        }
    }
}

impl Source {
    /// The source, and how many motions it gives.
    fn read(fields: &Fields, files: &mut Files) -> Result<(Self, usize), InputError> {
        let (node, generated) =
            (fields.node(), [Key::of_params(Flights::new), vec![SPEEDS]].concat());
        if let Some(path) = fields.get(&FILE) {
            fields.refuse(&generated, "each row of the file is a motion")?;
            let motions = files.table(path, parse_motions)?;
            return Ok((
                Self::File(file_name(&path.path()?), motions.clone()),
                motions.motions.len(),
            ));
        }
        fields.one_of(
            &motion_keys(),
            "motions come from a table or from a pattern such as `head-on`",
        )?;
        let flights = settings::read(node, Flights::new)?;
        let unused: Vec<Key> =
            generated.into_iter().filter(|key| flights.unused().contains(&key.name)).collect();
        fields.refuse(&unused, &format!("`{}` has no use for this", flights.name()))?;
        let speeds = fields.numbers(&SPEEDS)?;
        let samples = flights.samples(speeds.len()).map_err(|error| node.place.error(error))?;
        Ok((Self::Flights(flights, speeds), samples))
    }
}

fn read_inertia(node: &Node) -> Result<Vec3, InputError> {
    let fields = INERTIA.map(node)?;
    let [x, y, z] = MOMENTS.map(|key| fields.number(&key));
    Ok(Vec3::new(x?, y?, z?))
}
