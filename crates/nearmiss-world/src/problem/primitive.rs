//! The primitives of a world, each centred on the origin with its length along x.

use std::f64::consts::TAU;

use nearmiss_core::Params;
use nearmiss_core::problems::moving::primitive::{Constructor, radius, side};
use nearmiss_formats::SceneError;
use nearmiss_geometry::predicates::orient2d;

use crate::scene::Shape;

const OF_A_WORLD: [(&str, Constructor<Shape>); 6] = [
    ("sphere", |params| Shape::Sphere(radius(params, 0.5))),
    ("capsule", |params| Shape::Capsule { length: side(params, 0).x, radius: radius(params, 0.1) }),
    ("box", |params| Shape::Box((0..3).map(|axis| side(params, axis)).sum())),
    ("circle", |params| Shape::Circle(radius(params, 0.5))),
    ("rectangle", |params| {
        let [x, y] = [0, 1].map(|axis| side(params, axis)[axis].max(1e-30) / 2.0);
        Shape::Polygon([[-x, -y], [x, -y], [x, y], [-x, y]].into())
    }),
    ("polygon", |params| {
        let (sides, radius) = (
            params.integer("sides", 5, 3..=1000, "How many equal sides it has"),
            radius(params, 0.5),
        );
        let corner = |index: u32| libm::sincos(TAU * f64::from(index) / f64::from(sides));
        Shape::Polygon((0..sides).map(corner).map(|(y, x)| [radius * x, radius * y]).collect())
    }),
];

/// The names that [`world_primitive`] knows. The last three have two dimensions.
pub(crate) fn world_primitive_names() -> impl Iterator<Item = &'static str> {
    OF_A_WORLD.iter().map(|(name, _)| *name)
}

/// Declares and reads the parameters of the named primitive of a world. `None` if there is no such
/// primitive.
pub(crate) fn world_primitive(name: &str, params: &mut Params) -> Option<Shape> {
    OF_A_WORLD.iter().find(|(known, _)| *known == name).map(|(_, construct)| construct(params))
}

/// A polygon from its corners, in order either way round.
pub(crate) fn convex_polygon(mut corners: Vec<[f64; 2]>) -> Result<Shape, SceneError> {
    let count = corners.len();
    if !(3..=1000).contains(&count) || !corners.as_flattened().iter().all(|x| x.abs() <= 1e30) {
        return Err(SceneError::new("a polygon has 3 to 1,000 corners, each within 1e30"));
    }
    let way = orient2d(corners[0], corners[1], corners[2]);
    let is_inside = |edge: usize| {
        (2..count).all(|k| {
            orient2d(corners[edge], corners[(edge + 1) % count], corners[(edge + k) % count]) == way
        })
    };
    if way == 0 || !(0..count).all(is_inside) {
        return Err(SceneError::new(
            "the polygon is not strictly convex; list each corner once, in order, or split it",
        ));
    }
    if way < 0 {
        corners.reverse();
    }
    Ok(Shape::Polygon(corners.into()))
}
