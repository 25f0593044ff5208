//! The primitives of a moving scene, each centred on the origin with its length along x.

use crate::Params;
use nearmiss_geometry::moving::{Primitive, Rounded};
use nearmiss_geometry::volume::Obb;
use nearmiss_geometry::{Pose, Vec3};

/// Declares and reads the parameters of one.
pub type Constructor<T = Primitive> = fn(&mut Params) -> T;

const PRIMITIVES: [(&str, Constructor); 5] = [
    ("sphere", |params| Primitive::Rounded(Rounded::sphere(Vec3::zeros(), radius(params, 0.5)))),
    ("capsule", |params| {
        let x = side(params, 0) / 2.0;
        Primitive::Rounded(Rounded::capsule([-x, x], radius(params, 0.1)))
    }),
    ("lozenge", |params| {
        let (x, y) = (side(params, 0), side(params, 1));
        Primitive::Rounded(Rounded::lozenge(-(x + y) / 2.0, [x, y], radius(params, 0.1)))
    }),
    ("box", |params| {
        Primitive::Box(Obb::new((0..3).map(|axis| side(params, axis) / 2.0).sum(), &Pose::IDENTITY))
    }),
    ("triangle", |params| {
        let (x, y) = (side(params, 0) / 2.0, side(params, 1) / 2.0);
        Primitive::Triangle([-x - y, x - y, y])
    }),
];

/// The names that [`primitive`] knows.
pub fn primitive_names() -> impl Iterator<Item = &'static str> {
    PRIMITIVES.iter().map(|(name, _)| *name)
}

/// Declares and reads the parameters of the named primitive. `None` if there is no such primitive.
pub fn primitive(name: &str, params: &mut Params) -> Option<Primitive> {
    PRIMITIVES.iter().find(|(known, _)| *known == name).map(|(_, construct)| construct(params))
}

/// Declares and reads the side along an axis.
pub fn side(params: &mut Params, axis: usize) -> Vec3 {
    let (name, help) =
        [("length", "Side along x"), ("width", "Side along y"), ("height", "Side along z")][axis];
    Vec3::ith(axis, params.number(name, 1.0, 0.0..=1e30, help))
}

/// Declares and reads the radius.
pub fn radius(params: &mut Params, default: f64) -> f64 {
    params.number(
        "radius",
        default,
        1e-30..=1e30,
        "How far the surface is from the core, whose sides leave it out",
    )
}
