//! One convex shape in the place of a part.
//!
//! The best fit is the enclosing one, shrunk by the mean depth of the part's surface in it. That
//! offset has the least squared error.

use nearmiss_core::problem::spread;
use nearmiss_geometry::convex::{Convex, ConvexError, Curved, unit_normal};
use nearmiss_geometry::robot::{Part, Shape};
use nearmiss_geometry::volume::{Capsule, Obb};
use nearmiss_geometry::{Mat3, Pose, Triangle, Vec3};

/// Takes a part, and whether the proxy must enclose it.
pub(super) type Fit = fn(&Part, bool) -> Result<Part, ConvexError>;

/// Its triangles in its own frame. For a curved shape, those of a polytope just around it.
pub(super) fn surface(shape: &Shape) -> Vec<Triangle> {
    let of_box = || {
        let bounds = shape.bounds();
        let mesh = Convex::cuboid(bounds.size()).ok().and_then(|it| it.mesh());
        mesh.map_or(Vec::new(), |mesh| {
            mesh.triangles().map(|it| it.map(|it| it + bounds.centre())).collect()
        })
    };
    let convex = match shape {
        Shape::Mesh(mesh) => return mesh.triangles().collect(),
        Shape::Cloud { .. } => return of_box(),
        Shape::Convex(convex) => convex,
    };
    let Some(mesh) = convex.mesh() else { return of_box() };
    let Err(curved) = convex.polytope() else { return mesh.triangles().collect() };
    let stretch = |[a, b, c]: Triangle| {
        let normal = unit_normal(&a, &b, &c);
        if normal == Vec3::zeros() {
            1.0
        } else {
            normal.dot(&curved.support(&normal)) / normal.dot(&a)
        }
    };
    // One without a volume has no faces to push outwards.
    let most = mesh
        .triangles()
        .map(stretch)
        .try_fold(1.0_f64, |most, it| (0.5..2.0).contains(&it).then(|| most.max(it)));
    most.map_or_else(of_box, |most| mesh.triangles().map(|it| it.map(|it| it * most)).collect())
}

/// The mean of a function over some triangles, by the middles of their edges and their centres.
pub(super) fn mean(triangles: &[Triangle], of: impl Fn(&Vec3) -> f64) -> Option<f64> {
    let (mut sum, mut area) = (0.0, 0.0);
    for [a, b, c] in triangles {
        let own = (b - a).cross(&(c - a)).norm();
        let points = [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0];
        (sum, area) = (sum + own * points.iter().map(&of).sum::<f64>() / 4.0, area + own);
    }
    (area > 0.0).then(|| sum / area)
}

fn inset(encloses: bool, triangles: &[Triangle], depth: impl Fn(&Vec3) -> f64) -> f64 {
    if encloses { 0.0 } else { mean(triangles, depth).unwrap_or(0.0).max(0.0) }
}

/// A primitive is its own hull. The best fit is scaled about its centre.
pub(super) fn hull(part: &Part, encloses: bool) -> Result<Part, ConvexError> {
    if let Shape::Convex(_) = part.shape {
        return Ok(part.clone());
    }
    let triangles = surface(&part.shape);
    let hull = Convex::hull(triangles.as_flattened().to_vec())?;
    let Some(polytope) = hull.polytope().ok().filter(|it| !encloses && it.has_volume()) else {
        return Ok(Part::new(hull, part.pose));
    };
    let depth = |point: &Vec3| {
        let depths = polytope
            .faces()
            .iter()
            .map(|it| it.normal.dot(&(polytope.vertices()[it.corners[0] as usize] - point)));
        depths.fold(f64::INFINITY, f64::min)
    };
    let (centre, some) = (hull.centre(), spread(&triangles, 2000));
    let height = |[a, b, c]: &Triangle| unit_normal(a, b, c).dot(&(a - centre));
    let outer = surface(&hull.clone().into());
    let areas = outer.iter().map(|it @ [a, b, c]| ((b - a).cross(&(c - a)).norm(), height(it)));
    let (area, volume) = areas.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.0 * it.1));
    let share = (1.0 - inset(false, &some, depth) * area / volume).max(0.0);
    Ok(Part::new(
        Convex::hull(
            polytope.vertices().iter().map(|it| centre + (it - centre) * share).collect(),
        )?,
        part.pose,
    ))
}

pub(super) fn cuboid(part: &Part, encloses: bool) -> Result<Part, ConvexError> {
    let triangles = surface(&part.shape);
    let tightest = Obb::tightest(&triangles);
    let back = tightest.pose().inverse();
    let inset =
        inset(encloses, &triangles, |point| (tightest.half() - back.apply(point).abs()).min());
    let size = tightest.half().map(|half| 2.0 * (half - inset).max(0.0));
    Ok(Part::new(Shape::cuboid(size)?, part.pose.after(&tightest.pose())))
}

pub(super) fn capsule(part: &Part, encloses: bool) -> Result<Part, ConvexError> {
    if matches!(&part.shape, Shape::Convex(it) if matches!(**it, Convex::Curved(Curved::Sphere(_) | Curved::Capsule { .. })))
    {
        return Ok(part.clone());
    }
    let triangles = surface(&part.shape);
    let Capsule { pose, length, radius } =
        Capsule::fit(&triangles, &Obb::tightest(&triangles).pose());
    let back = pose.inverse();
    let inset = inset(encloses, &triangles, |point| {
        let local = back.apply(point);
        radius - (local.x.abs() - length / 2.0).max(0.0).hypot(local.yz().norm())
    });
    let z_along_x =
        Pose::along(&Mat3::from_columns(&[Vec3::y(), Vec3::z(), Vec3::x()]), Vec3::zeros());
    let shape = Shape::curved(Curved::Capsule { radius: (radius - inset).max(0.0), length })?;
    Ok(Part::new(shape, part.pose.after(&pose).after(&z_along_x)))
}
