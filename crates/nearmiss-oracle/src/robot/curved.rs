//! A curved primitive against a point, a triangle and a mesh, from its nearest-point map.

use nearmiss_geometry::convex::Curved;
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3, closest_point_on_triangle};

use crate::tree::{Bounds, Content, Node, unit};

/// Enough to bring an interval down to its last bit.
const HALVINGS: usize = 52;

/// The point of the solid that is nearest to another.
pub(super) fn nearest(shape: &Curved, point: &Vec3) -> Vec3 {
    let towards = |from: Vec3, most: f64| from + (point - from).cap_magnitude(most);
    let on_axis = |length: f64| Vec3::z() * point.z.clamp(-length / 2.0, length / 2.0);
    let across = Vec3::new(point.x, point.y, 0.0);
    match *shape {
        Curved::Sphere(radius) => towards(Vec3::zeros(), radius),
        Curved::Capsule { radius, length } => towards(on_axis(length), radius),
        Curved::Cylinder { radius, length } => on_axis(length) + across.cap_magnitude(radius),
        Curved::Cone { radius, length } => {
            let (apex, out) = (Vec3::z() * (length / 2.0), unit(across).unwrap_or(Vec3::x()));
            closest_point_on_triangle(&[apex, out * radius - apex, -apex], point)
        }
        Curved::Ellipsoid(radii) => on_ellipsoid(&radii, point),
    }
}

/// It is r·y in each coordinate, where y = r·p/(r² + t) for the least t ≥ 0 that puts y in the unit
/// ball. 1/|y| is concave in t, so Newton's method comes to that from below (Moré and Sorensen
/// 1983).
fn on_ellipsoid(radii: &Vec3, point: &Vec3) -> Vec3 {
    let mut t = 0.0;
    loop {
        let shares = radii.map(|r| if r > 0.0 { 1.0 / (r * r + t) } else { 0.0 });
        let y = radii.component_mul(point).component_mul(&shares);
        let next = t + (y.norm() - 1.0) * y.norm_squared() / y.component_mul(&y).dot(&shares);
        if next.is_nan() || next <= t {
            return y.component_mul(radii);
        }
        t = next;
    }
}

fn away(shape: &Curved, point: &Vec3) -> Vec3 {
    point - nearest(shape, point)
}

/// The distance is convex along an edge, so its slope tells on which side it is least. If no edge
/// has the least of all, then the triangle holds the nearest point of its plane, or all of the
/// solid's section in that plane.
fn to_triangle(shape: &Curved, corners @ [a, b, c]: &Triangle) -> f64 {
    let to_edge = |from: &Vec3, to: &Vec3| {
        let (at, mut low, mut high) =
            (|share: f64| away(shape, &from.lerp(to, share)), 0.0_f64, 1.0);
        let rises = |share: f64| at(share).dot(&(to - from)) >= 0.0;
        if rises(0.0) {
            high = 0.0;
        }
        for _ in 0..if high > 0.0 && rises(1.0) { HALVINGS } else { 0 } {
            let middle = low.midpoint(high);
            *if rises(middle) { &mut high } else { &mut low } = middle;
        }
        at(high).norm()
    };
    let edges = to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a));
    let Some(normal) = unit((b - a).cross(&(c - a))) else { return edges };
    let ends = [shape.support(&-normal), shape.support(&normal)];
    let [low, high] = ends.map(|end| normal.dot(&(end - a)));
    let share = if low >= 0.0 {
        0.0
    } else if high <= 0.0 {
        1.0
    } else {
        low / (low - high)
    };
    let point = ends[0].lerp(&ends[1], share);
    edges.min((closest_point_on_triangle(corners, &point) - point).norm())
}

/// A lower bound on the distance from a box in its frame.
pub(super) fn to_box(shape: &Curved, bounds: &Bounds) -> f64 {
    let centre = bounds.ball().0;
    let axes = bounds.axes.map(|axis| axis * axis.dot(&away(shape, &centre)).signum());
    let gap = |way: Vec3| way.dot(&(centre - shape.support(&way))) - bounds.radius_along(&way);
    axes.into_iter().chain(unit(away(shape, &centre))).map(gap).fold(0.0, f64::max)
}

/// The distance from the triangles of a mesh at a pose. Any up to `enough` will do, and one above
/// `limit` may be too great.
pub(super) fn to_mesh<'a>(
    shape: &Curved,
    (mesh, root): (&Mesh, &'a Node),
    pose: &Pose,
    [enough, limit]: [f64; 2],
) -> f64 {
    let rated = |node: &'a Node| (to_box(shape, &node.bounds.posed(pose)), node);
    let (mut best, mut stack) = (f64::INFINITY, vec![rated(root)]);
    while let Some((bound, node)) = stack.pop().filter(|_| best > enough) {
        match &node.content {
            _ if bound > best.min(limit) => {}
            &Content::Triangle(id) => {
                best = best.min(to_triangle(shape, &pose.apply_triangle(&mesh.triangle(id))))
            }
            Content::Halves(halves) => {
                let [p, q] = halves.each_ref().map(rated);
                stack.extend(if p.0 < q.0 { [q, p] } else { [p, q] });
            }
        }
    }
    best
}
