//! The keys of a convex shape.

use nearmiss_formats::{FileKind, parse_vertices};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Convex, ConvexError, Curved};
use serde_json::json;

use crate::Value;
use crate::problem::{ExportedFiles, Fields, Files, Form, InputError, Key, Map, Node, Place};
use crate::problems::points::samples::parse_points;
use crate::random::{Purpose, Stream};
use crate::yaml::{Variant, file_name};

pub(super) const SHAPE: Form = Form::Map(keys);

const FILE: Key = Key::new(
    "file",
    Form::File,
    "A mesh, its points alone, or a table of x,y,z that ends in .csv, .tsv or .txt. It stands for \
     its hull",
);
const NAME: Key = Key::new(
    "shape",
    Form::Word(|| SHAPES.map(|(name, _)| name).into()),
    "A shape that is centred on the origin, with its axis along z",
);
const SIZE: Key = Key::new("size", Form::Vector, "Its three sides. By default, all are 1");
const RADII: Key = Key::new("radii", Form::Vector, "Its three radii. By default, all are 0.5");
const RADIUS: Key = Key::or("radius", Form::AtLeast(0.0), Value::Number(0.5), "Its radius");
const LENGTH: Key = Key::or(
    "length",
    Form::AtLeast(0.0),
    Value::Number(1.0),
    "Its length, without a capsule's caps. A cone's apex is at half of it",
);
const VERTICES: Key = Key::or(
    "vertices",
    Form::Whole(1, 1_000_000),
    Value::Integer(100),
    "Its corners, which lie at random on an ellipsoid",
);

const SHAPES: [(&str, &[Key]); 7] = [
    ("box", &[SIZE]),
    ("sphere", &[RADIUS]),
    ("ellipsoid", &[RADII]),
    ("capsule", &[RADIUS, LENGTH]),
    ("cylinder", &[RADIUS, LENGTH]),
    ("cone", &[RADIUS, LENGTH]),
    ("polytope", &[VERTICES, RADII]),
];

pub(crate) fn keys() -> Map {
    let variants =
        SHAPES.map(|(word, keys)| Variant { key: NAME.name, word, keys: keys.into() }).into();
    Map { variants, ..Map::new("convex-shape", []).with_one_of([FILE, NAME]) }
}

pub(crate) struct ShapeSpec {
    name: String,
    source: Source,
    place: Place,
}

enum Source {
    Made(Convex),
    Points(Vec<Vec3>),
    Random { vertices: usize, radii: Vec3 },
}

impl ShapeSpec {
    pub(super) fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        Self::among(&Fields::of(node, &keys())?, files)
    }

    /// Reads the keys of a shape in a map that has others too.
    pub(crate) fn among(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let place = fields.place();
        let (_, value) = fields.one_of(&keys(), "a shape has one source")?;
        let Some(name) = fields.word(&NAME)? else {
            return Ok(Self {
                name: file_name(&value.path()?),
                source: Source::Points(points(value, files)?),
                place,
            });
        };
        let three =
            |key: &Key, usual: f64| fields.get(key).map_or(Ok(Vec3::repeat(usual)), three_sizes);
        let (radius, length) = (fields.number(&RADIUS)?, fields.number(&LENGTH)?);
        let made = |shape: Result<Convex, ConvexError>| {
            shape.map(Source::Made).map_err(|error| place.error(error))
        };
        let source = match name {
            "box" => made(Convex::cuboid(three(&SIZE, 1.0)?))?,
            "sphere" => made(Convex::curved(Curved::Sphere(radius)))?,
            "ellipsoid" => made(Convex::curved(Curved::Ellipsoid(three(&RADII, 0.5)?)))?,
            "capsule" => made(Convex::curved(Curved::Capsule { radius, length }))?,
            "cylinder" => made(Convex::curved(Curved::Cylinder { radius, length }))?,
            "cone" => made(Convex::curved(Curved::Cone { radius, length }))?,
            _ => Source::Random {
                vertices: fields.whole(&VERTICES)? as usize,
                radii: three(&RADII, 0.5)?,
            },
        };
        Ok(Self { name: name.into(), source, place })
    }

    pub(crate) fn make(&self, seed: u64) -> Result<Convex, InputError> {
        let points = match &self.source {
            Source::Made(shape) => return Ok(shape.clone()),
            Source::Points(points) => points.clone(),
            Source::Random { vertices, radii } => on_ellipsoid(*vertices, radii, seed),
        };
        Convex::hull(points).map_err(|error| self.place.error(error))
    }

    pub(super) fn describe(&self, shape: &Convex) -> String {
        match shape {
            Convex::Hull(hull) => {
                format!("{} (a hull of {} vertices)", self.name, hull.vertices().len())
            }
            Convex::Box(..) | Convex::Curved(_) => self.name.clone(),
        }
    }
}

pub(crate) fn on_ellipsoid(count: usize, radii: &Vec3, seed: u64) -> Vec<Vec3> {
    let mut stream = Stream::new(seed, Purpose::Polytope, 0);
    (0..count).map(|_| stream.direction().component_mul(radii)).collect()
}

fn three_sizes(node: &Node) -> Result<Vec3, InputError> {
    let [x, y, z] = node.zero_or_more() else {
        return Err(node.expected("three numbers, as in `[3, 2, 1]`"));
    };
    Ok(Vec3::new(RADIUS.number(x)?, RADIUS.number(y)?, RADIUS.number(z)?))
}

/// Those of a table, of a mesh, or of a mesh file that has no faces.
pub(crate) fn points(file: &Node, files: &mut Files) -> Result<Vec<Vec3>, InputError> {
    let ending = file.path()?.extension().unwrap_or_default().to_ascii_lowercase();
    if ["csv", "tsv", "txt", "xyz"].iter().any(|table| ending == *table) {
        return Ok(files.table(file, parse_points)?.points.clone());
    }
    if ending == "pcd" {
        return Err(file
            .place
            .error("PCD is not read; convert it with pcl_pcd2ply, or to a table of x,y,z"));
    }
    let named = (&*file.path()?, &file.place);
    Ok(files
        .parsed(named, (FileKind::Mesh, ""), |path, bytes, linked| {
            parse_vertices(path, bytes, linked)
        })?
        .to_vec())
}

/// Its place among the shapes, with 0 for a hull, and its sizes.
pub(super) fn numbers(shape: &Convex) -> (usize, [f64; 3]) {
    match shape {
        Convex::Hull(_) => (0, [0.0; 3]),
        Convex::Box(size, _) => (1, (*size).into()),
        Convex::Curved(curved @ Curved::Sphere(_)) => (2, curved.sizes()),
        Convex::Curved(curved @ Curved::Ellipsoid(_)) => (3, curved.sizes()),
        Convex::Curved(curved @ Curved::Capsule { .. }) => (4, curved.sizes()),
        Convex::Curved(curved @ Curved::Cylinder { .. }) => (5, curved.sizes()),
        Convex::Curved(curved @ Curved::Cone { .. }) => (6, curved.sizes()),
    }
}

/// The keys that read as this shape.
pub(crate) fn export(name: &str, shape: &Convex, files: &mut ExportedFiles) -> serde_json::Value {
    if let Convex::Hull(hull) = shape {
        return files.add(&format!("{name}.csv"), nearmiss_formats::write::points(hull.vertices()));
    }
    let (kind, sizes) = numbers(shape);
    let (word, own) = SHAPES[kind - 1];
    let mut keys = json!({NAME.name: word});
    for (key, size) in own.iter().zip(sizes) {
        keys[key.name] = if matches!(key.form, Form::Vector) { json!(sizes) } else { json!(size) };
    }
    keys
}
