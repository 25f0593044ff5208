//! A box that samples are drawn from, and its keys.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{LARGEST_COORDINATE, Vec3};

use nearmiss_formats::SceneError;

use crate::yaml::{Fields, Form, InputError, Key, Kind, Map, Node};

/// The form of a key whose value is such a box.
pub(crate) const REGION: Form =
    Form::Either(&[Form::Word(|| vec!["auto"]), Form::Nothing, Form::Map(keys)]);

const MIN: Key = Key::required("min", Form::Vector, "[-1, -1, -1]", "The least x, y and z");
const MAX: Key = Key::required("max", Form::Vector, "[1, 1, 1]", "The greatest x, y and z");

fn keys() -> Map {
    Map::new("region", [MIN, MAX])
}

/// `None` leaves the box to the problem.
pub(crate) fn read(node: &Node) -> Result<Option<Aabb>, InputError> {
    match &node.kind {
        Kind::Null => return Ok(None),
        Kind::Scalar(word) if word.to_string() == "auto" => return Ok(None),
        Kind::Map(_) => {}
        Kind::Scalar(_) | Kind::List(_) => {
            return Err(node.expected("`auto` or {min: [x, y, z], max: [x, y, z]}"));
        }
    }
    let fields = Fields::of(node, &keys())?;
    let point = |node: &Node| match node.one_or_more()? {
        [x, y, z] => Ok(Vec3::new(x.number()?, y.number()?, z.number()?)),
        _ => Err(node.expected("[x, y, z]")),
    };
    let (min, max) = (point(fields.require(&MIN)?)?, point(fields.require(&MAX)?)?);
    if (max - min).min() < 0.0 {
        return Err(node.place.error("`min` exceeds `max` on some axis; swap those two numbers"));
    }
    Ok(Some(Aabb { min, max }))
}

pub(crate) fn checked(region: Aabb) -> Result<Aabb, SceneError> {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let (min, max) = (region.min[axis], region.max[axis]);
        if !(-LARGEST_COORDINATE <= min && min <= max && max <= LARGEST_COORDINATE) {
            return Err(SceneError::new(format!(
                "`uniform` runs from {min:?} to {max:?} in {name}; give a `min` no greater than \
                 `max`, both within ±{LARGEST_COORDINATE:e}"
            )));
        }
    }
    Ok(region)
}
