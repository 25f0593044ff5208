//! Convex shapes, through parry's own shapes and its dispatch on them.

use nearmiss_core::{ConvexBackend, Probe, Unsupported};
use nearmiss_geometry::convex::{Convex, Curved, Separation};
use nearmiss_geometry::{Pose, Vec3};
use parry3d_f64::query;
use parry3d_f64::shape::SharedShape;

use super::{Parry, ours, placed, vector};

/// A shape, and how it lies in its own frame: parry's cylinders and cones have their axis along y.
struct Placed(SharedShape, Pose);

fn shape(convex: &Convex) -> Result<Placed, Unsupported> {
    let upright = Pose::new(Vec3::zeros(), [1.0, 0.0, 0.0, 1.0]).unwrap_or(Pose::IDENTITY);
    let made = match *convex {
        Convex::Box(size, _) => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Convex::Hull(ref hull) => {
            let points = hull.vertices().iter().map(vector).collect();
            let made = hull
                .has_volume()
                .then(|| SharedShape::convex_mesh(points, &hull.triangles()))
                .flatten();
            made.ok_or_else(|| {
                Unsupported::because("parry refuses a hull that is flat, or very thin or small")
            })?
        }
        Convex::Curved(Curved::Sphere(radius)) => SharedShape::ball(radius),
        Convex::Curved(Curved::Capsule { radius, length }) => {
            SharedShape::capsule_z(length / 2.0, radius)
        }
        Convex::Curved(Curved::Cylinder { radius, length }) => {
            return Ok(Placed(SharedShape::cylinder(length / 2.0, radius), upright));
        }
        Convex::Curved(Curved::Cone { radius, length }) => {
            return Ok(Placed(SharedShape::cone(length / 2.0, radius), upright));
        }
        Convex::Curved(Curved::Ellipsoid(_)) => {
            return Err(Unsupported::because("parry has no ellipsoid"));
        }
    };
    Ok(Placed(made, Pose::IDENTITY))
}

impl ConvexBackend for Parry {
    type Model = [(SharedShape, parry3d_f64::math::Pose); 2];
    type Scratch = ();

    fn build(&self, [a, b]: [&Convex; 2]) -> Result<Self::Model, Unsupported> {
        Ok([shape(a)?, shape(b)?].map(|Placed(shape, pose)| (shape, placed(&pose))))
    }

    fn memory_bytes(&self, model: &Self::Model) -> usize {
        let hulls = model.iter().filter_map(|(shape, _)| shape.as_convex_polyhedron());
        let adjacent = |hull: &parry3d_f64::shape::ConvexPolyhedron| {
            size_of_val(hull.vertices_adj_to_face())
                + size_of_val(hull.edges_adj_to_face())
                + 2 * size_of_val(hull.faces_adj_to_vertex())
        };
        hulls
            .map(|hull| {
                size_of_val(hull.points())
                    + size_of_val(hull.vertices())
                    + size_of_val(hull.edges())
                    + size_of_val(hull.faces())
                    + adjacent(hull)
            })
            .sum()
    }

    fn separation(
        &self,
        [(a, of_a), (b, of_b)]: &Self::Model,
        pose: &Pose,
        (): &mut (),
        _: &mut impl Probe,
    ) -> Separation {
        let contact =
            query::contact(of_a, &**a, &(placed(pose) * *of_b), &**b, f64::MAX).ok().flatten();
        contact.map_or(Separation::along(f64::NAN, Vec3::zeros()), |it| Separation {
            distance: it.dist,
            normal: ours(it.normal1),
            on_a: ours(it.point1),
            on_b: ours(it.point2),
        })
    }

    fn within(
        &self,
        [(a, of_a), (b, of_b)]: &Self::Model,
        pose: &Pose,
        margin: f64,
        (): &mut (),
        _: &mut impl Probe,
    ) -> bool {
        let of_b = placed(pose) * *of_b;
        match margin {
            0.0 => query::intersection_test(of_a, &**a, &of_b, &**b)
                .is_ok_and(|found| found.intersecting),
            _ => {
                query::distance(of_a, &**a, &of_b, &**b).is_ok_and(|found| found.distance <= margin)
            }
        }
    }
}
