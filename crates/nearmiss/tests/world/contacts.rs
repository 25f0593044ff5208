//! Points, normals and depths.

use std::f64::consts::SQRT_2;

use nearmiss::geometry::{ContactPoint, Pose, Vec3};
use nearmiss::world::Shape;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{add, at, context, mesh, turned};

/// With the normal towards the first.
fn contacts(narrow: &str, a: (&Shape, Pose), b: (&Shape, Pose)) -> Vec<ContactPoint> {
    let mut context = context(narrow);
    let (first, _) = add(&mut context, "a", a.0, a.1);
    add(&mut context, "b", b.0, b.1);
    context.collide(1.0).unwrap();
    context.collisions(first).map(|collision| collision.contact.unwrap()).collect()
}

#[track_caller]
fn assert_all(found: &[ContactPoint], normal: Vec3, depth: f64, within: f64) {
    let deepest = found.iter().map(|contact| contact.depth).fold(f64::NAN, f64::max);
    assert!(
        found.iter().all(|it| (it.normal - normal).norm() < within)
            && (deepest - depth).abs() < within * depth,
        "{found:?}"
    );
}

#[test]
fn meshes_on_a_floor_get_its_normal_from_every_backend() {
    let floor = Shape::Mesh(mesh("box", 200, [4.0, 1.0, 4.0]));
    let (cube, ring) =
        (Shape::Mesh(mesh("box", 12, [1.0; 3])), Shape::Mesh(mesh("torus", 600, [1.0; 3])));
    let inside_out = Shape::Mesh(mesh("box", 12, [-1.0, 1.0, 1.0]));
    for (narrow, within) in
        [("wide", 1e-9), ("obb", 1e-9), ("grid", 1e-9), ("bsp", 1e-9), ("sdf-grid", 0.02)]
    {
        let on_floor = |shape, pose| contacts(narrow, (shape, pose), (&floor, Pose::IDENTITY));
        for shape in [&cube, &inside_out].into_iter().take(if within < 1e-3 { 2 } else { 1 }) {
            assert_all(
                &on_floor(shape, turned(at(0.13, 0.98, 0.21), [0.0, 0.2, 0.0, 1.0])),
                Vec3::y(),
                0.02,
                within,
            );
        }
        // It meets the floor in two curves, one within the other.
        let found = on_floor(&ring, turned(at(0.13, 0.62, 0.21), [1.0, 0.0, 0.0, 1.0]));
        assert!(
            found.len() > 10
                && found.iter().all(|contact| contact.normal.y > 0.999 || within > 1e-3),
            "{narrow}"
        );
    }
}

#[test]
fn crossed_edges_and_equal_faces_part_the_short_way() {
    let eighth = SQRT_2 - 1.0;
    for cube in [Shape::Mesh(mesh("box", 12, [1.0; 3])), Shape::Box(Vec3::repeat(1.0))] {
        let (low, high) = (
            turned(Pose::IDENTITY, [eighth, 0.0, 0.0, 1.0]),
            turned(at(0.1, SQRT_2 - 0.01, 0.05), [0.0, 0.0, eighth, 1.0]),
        );
        assert_all(&contacts("wide", (&cube, high), (&cube, low)), Vec3::y(), 0.01, 1e-9);
        for aside in [0.0, 0.3] {
            assert_all(
                &contacts("wide", (&cube, at(aside, 0.99, 0.0)), (&cube, Pose::IDENTITY)),
                Vec3::y(),
                0.01,
                1e-9,
            );
        }
        let across_a_corner = contacts("wide", (&cube, at(0.3, 0.9, 0.2)), (&cube, Pose::IDENTITY));
        assert_all(&across_a_corner, Vec3::y(), 0.1, 1e-9);
    }
}

#[test]
fn a_capsule_through_a_slab_is_as_deep_as_its_shorter_end() {
    let (slab, spear) =
        (Shape::Box(Vec3::new(9.0, 0.3, 9.0)), Shape::Capsule { length: 1.0, radius: 0.05 });
    let upright = turned(at(0.1, 0.15, 0.2), [0.0, 0.0, 1.0, 1.0]);
    assert_all(
        &contacts("wide", (&spear, upright), (&slab, Pose::IDENTITY)),
        Vec3::y(),
        0.55,
        1e-9,
    );
}

#[test]
fn a_lying_capsule_rests_on_both_ends_and_a_box_on_four_corners() {
    let (floor, log) =
        (Shape::Box(Vec3::new(9.0, 1.0, 9.0)), Shape::Capsule { length: 2.0, radius: 0.1 });
    let found = contacts("wide", (&log, at(0.0, 0.59, 0.0)), (&floor, Pose::IDENTITY));
    assert_all(&found, Vec3::y(), 0.01, 1e-9);
    assert!([-1.0, 1.0].iter().all(|&end| found.iter().any(|contact| contact.point.x == end)));
    assert_eq!(
        contacts(
            "wide",
            (&Shape::Box(Vec3::repeat(1.0)), at(0.0, 0.99, 0.0)),
            (&floor, Pose::IDENTITY)
        )
        .len(),
        4
    );
}

#[test]
fn a_vertex_on_an_edge_gets_the_normal_of_the_edge() {
    let square = Shape::Polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].into());
    let spike = Shape::Polygon([[0.0, 0.0], [1.0, 2.0], [-0.5, 2.0]].into());
    let found = contacts("wide", (&spike, at(0.3, 0.9, 0.0)), (&square, Pose::IDENTITY));
    assert_all(&found, Vec3::y(), 0.1, 1e-9);
    assert!(found.len() == 1 && (found[0].point - Vec3::new(0.3, 0.95, 0.0)).norm() < 1e-9);
    assert_all(
        &contacts("wide", (&square, Pose::IDENTITY), (&spike, at(0.3, 0.9, 0.0))),
        -Vec3::y(),
        0.1,
        1e-9,
    );
    let beside_corner =
        contacts("wide", (&Shape::Circle(0.6), at(1.3, 1.4, 0.0)), (&square, Pose::IDENTITY));
    assert_all(&beside_corner, Vec3::new(0.6, 0.8, 0.0), 0.1, 1e-9);
}

/// The tests of the primitives share nothing with those of meshes.
#[test]
fn primitives_meet_where_their_surfaces_do_and_part_along_the_normal() {
    let solids = [
        Shape::Sphere(0.4),
        Shape::Capsule { length: 1.0, radius: 0.2 },
        Shape::Box(Vec3::new(1.0, 0.5, 0.7)),
    ];
    let flats = [
        Shape::Circle(0.4),
        Shape::Polygon([[0.6, 0.0], [-0.3, 0.4], [-0.4, -0.1], [0.0, -0.5]].into()),
    ];
    let pairs = |all: &[Shape]| {
        all.iter().flat_map(|a| all.iter().map(|b| (a.clone(), b.clone()))).collect::<Vec<_>>()
    };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (a, b) in [pairs(&solids), pairs(&flats)].concat() {
        let (mut hits, surfaces) =
            (0, [&a, &b].map(|shape| Shape::Mesh(nearmiss_world::surface(shape).unwrap())));
        for _ in 0..60 {
            let [x, y, z, p, q, r] = std::array::from_fn(|i| {
                if a.is_flat() && (2..5).contains(&i) {
                    0.0
                } else {
                    random.random_range(-0.9..0.9)
                }
            });
            let (pose, still) =
                (turned(at(x, y, z), [p, q, r, 0.5]), turned(Pose::IDENTITY, [0.0, 0.0, 0.3, 1.0]));
            let found = contacts("wide", (&a, pose), (&b, still));
            let as_meshes =
                !contacts("aabb", (&surfaces[0], pose), (&surfaces[1], still)).is_empty();
            let Some(deepest) = found.first() else {
                assert!(!as_meshes, "{a:?} {b:?}");
                continue;
            };
            assert!(as_meshes || !(0.02..0.3).contains(&deepest.depth), "{a:?} {b:?} {deepest:?}");
            // Rounded cores that are apart, and flat faces, give the true depth.
            if deepest.depth < 0.05
                && !matches!(
                    (&a, &b),
                    (Shape::Box(_), Shape::Box(_)) | (Shape::Polygon(_), Shape::Polygon(_))
                )
            {
                let moved = |by: f64| {
                    contacts(
                        "wide",
                        (&a, pose.shifted(&(deepest.normal * (deepest.depth + by)))),
                        (&b, still),
                    )
                };
                assert!(moved(1e-9).is_empty() && !moved(-1e-9).is_empty(), "{a:?} {b:?}");
            }
            hits += 1;
        }
        assert!(hits > 5, "{a:?} {b:?}");
    }
}
