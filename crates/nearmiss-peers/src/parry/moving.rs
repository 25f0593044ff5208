//! parry's shape casts: the linear one for a translation, and the nonlinear one for each leg of a
//! turn.

use nearmiss_core::{FirstContact, Probe, Touch, Unsupported};
use nearmiss_geometry::moving::{Body, Motion, Primitive};
use parry3d_f64::math::{self, Vector};
use parry3d_f64::query::{
    self, NonlinearRigidMotion, ShapeCastHit, ShapeCastOptions, ShapeCastStatus,
};
use parry3d_f64::shape::{RoundTriangle, SharedShape, TriMesh, Triangle};

use super::{Parry, ours, placed, tri_mesh, vector};

const KNOWN_SHAPES: &str =
    "parry has this query for every pair of the shapes that it is given here";

/// parry's own shape for a primitive, where it has one.
fn shape(body: &Body) -> Result<SharedShape, Unsupported> {
    let triangle =
        |[a, b, c]: nearmiss_geometry::Triangle| Triangle::new(vector(&a), vector(&b), vector(&c));
    let at = |pose: math::Pose, shape| {
        if pose == math::Pose::IDENTITY {
            shape
        } else {
            SharedShape::compound(vec![(pose, shape)])
        }
    };
    Ok(match body.primitive() {
        Some(Primitive::Rounded(rounded)) => match rounded.corners() {
            [centre] => {
                at(math::Pose::from_translation(vector(centre)), SharedShape::ball(body.radius()))
            }
            [p, q] => SharedShape::capsule(vector(p), vector(q), body.radius()),
            _ => {
                let part = |corners| RoundTriangle {
                    inner_shape: triangle(corners),
                    border_radius: body.radius(),
                };
                let parts = body
                    .core()
                    .triangles()
                    .map(|corners| (math::Pose::IDENTITY, SharedShape::new(part(corners))));
                SharedShape::compound(parts.collect())
            }
        },
        Some(Primitive::Box(obb)) => {
            at(placed(&obb.pose()), SharedShape::cuboid(obb.half().x, obb.half().y, obb.half().z))
        }
        Some(&Primitive::Triangle(corners)) => SharedShape::new(triangle(corners)),
        _ => SharedShape::new(tri_mesh(body.core())?),
    })
}

fn memory_bytes(shape: &SharedShape) -> usize {
    let parts = shape.as_compound().map_or(0, |compound| {
        let each = compound.shapes().iter().map(|(_, part)| memory_bytes(part)).sum::<usize>();
        each + size_of_val(compound.shapes())
            + size_of_val(compound.aabbs())
            + compound.bvh().heap_memory_size()
    });
    size_of_val(&**shape) + parts + shape.as_trimesh().map_or(0, TriMesh::heap_memory_size)
}

/// A stays at the origin, so what is in its frame needs no turning.
fn touch(hit: ShapeCastHit, since: f64) -> Touch {
    let touch = Touch::at(since + hit.time_of_impact)
        .giving_up(hit.status == ShapeCastStatus::OutOfIterations);
    if hit.status == ShapeCastStatus::Converged {
        touch.placed(ours(hit.witness1), -ours(hit.normal1))
    } else {
        touch
    }
}

impl FirstContact for Parry {
    type Model = [SharedShape; 2];
    type Scratch = ();

    fn build(&self, a: &Body, b: &Body, _: u64) -> Result<[SharedShape; 2], Unsupported> {
        Ok([shape(a)?, shape(b)?])
    }

    fn memory_bytes(&self, shapes: &[SharedShape; 2]) -> usize {
        shapes.iter().map(memory_bytes).sum()
    }

    fn first_contact(
        &self,
        [a, b]: &[SharedShape; 2],
        motion: &Motion,
        (): &mut (),
        _: &mut impl Probe,
    ) -> Option<Touch> {
        let velocity = vector(motion.velocity());
        if motion.fastest_spin() == 0.0 {
            let (start, options) =
                (placed(motion.start()), ShapeCastOptions::with_max_time_of_impact(1.0));
            let hit = query::cast_shapes(
                &math::Pose::IDENTITY,
                Vector::ZERO,
                &**a,
                &start,
                velocity,
                &**b,
                options,
            );
            return hit.expect(KNOWN_SHAPES).map(|hit| touch(hit, 0.0));
        }
        let (still, mut since) = (NonlinearRigidMotion::identity(), 0.0);
        while since < 1.0 {
            let (spin, until) = motion.spin_at(since);
            let leg = NonlinearRigidMotion::new(
                placed(&motion.pose_at(since)),
                Vector::ZERO,
                velocity,
                vector(&spin),
            );
            let hit =
                query::cast_shapes_nonlinear(&still, &**a, &leg, &**b, 0.0, until - since, true);
            if let Some(hit) = hit.expect(KNOWN_SHAPES) {
                return Some(touch(hit, since));
            }
            since = until;
        }
        None
    }
}
