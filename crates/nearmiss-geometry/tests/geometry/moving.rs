//! The moving primitives: each form of a test against the other, and against distances.

use std::f64::consts::SQRT_2;

use nearmiss_geometry::moving::{Contact, Polytope, Rounded};
use nearmiss_geometry::volume::Obb;
use nearmiss_geometry::{Pose, Triangle, Vec3, closest_point_on_triangle};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(x, y, z)
}

/// Numbers from −1 to 1: any, or for the many degenerate cases only whole ones.
struct Draw(ChaCha8Rng, bool);

impl Draw {
    fn both_kinds() -> [Self; 2] {
        [false, true].map(|whole| Self(ChaCha8Rng::seed_from_u64(7), whole))
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.0.random_range(-1.4_f64..1.4))
            .map(|x| if self.1 { x.round() } else { x })
    }

    fn rounded(&mut self, kind: usize, at: Vec3) -> Rounded {
        match kind {
            0 => Rounded::sphere(at, 0.25),
            1 => Rounded::capsule([at, at + self.vector()], 0.125),
            _ => Rounded::lozenge(at, [self.vector(), self.vector()], 0.0625),
        }
    }

    fn triangle(&mut self, at: Vec3) -> Triangle {
        [(); 3].map(|()| at + self.vector())
    }

    fn cuboid(&mut self, at: Vec3) -> (Vec3, Pose) {
        (self.vector().abs(), Pose::new(at, self.vector().push(1.0).into()).unwrap())
    }

    /// A start, and a shift that takes it past the origin.
    fn flight(&mut self) -> (Vec3, Vec3) {
        let start = self.vector() * 3.0;
        (start, self.vector() * 2.0 - start * 2.0)
    }
}

#[test]
fn all_nine_pairings_touch_first_where_their_distance_says() {
    for (mut draw, kinds) in (0..9).flat_map(|kinds| Draw::both_kinds().map(|draw| (draw, kinds))) {
        let mut hits = 0;
        for _ in 0..600 {
            let (start, shift) = draw.flight();
            let (a, b) = (draw.rounded(kinds / 3, Vec3::zeros()), draw.rounded(kinds % 3, start));
            let at = |time: f64| b.posed(&Pose::IDENTITY.with_translation(shift * time).unwrap());
            let gap = |time: f64| a.between_cores(&at(time)).distance - a.radius() - b.radius();
            let contact = a.first_contact(&b, &shift);
            let until = contact.map_or(1.0, |contact| contact.time);
            assert!(until == 0.0 || (0..20).all(|step| gap(until * f64::from(step) / 20.0) > 0.0));
            if a.is_touched_by(&b, &shift) != contact.is_some() {
                assert!(
                    contact.is_some_and(|contact| contact.normal.dot(&shift) < 1e-5),
                    "only a tangent is in doubt"
                );
            }
            if let Some(Contact { time, point, normal, .. }) =
                contact.filter(|contact| contact.time > 0.0)
            {
                let depth = |shape: &Rounded, point: Vec3| {
                    shape.between_cores(&Rounded::sphere(point, 0.0)).distance
                };
                assert!(gap(time).abs() < 1e-12 && (depth(&a, point) - a.radius()).abs() < 1e-12);
                assert!(
                    depth(&a, point + normal * a.radius()) < 1e-9
                        && depth(&at(time), point - normal * b.radius()) < 1e-9
                );
                hits += 1;
            }
        }
        assert!(hits > 10, "pairing {kinds} has {hits} hits");
    }
}

#[test]
fn a_grazing_bullet_is_classified_at_every_speed() {
    let shape = |kind: usize, at: Vec3| match kind {
        0 => Rounded::sphere(at, 0.5),
        1 => Rounded::capsule([at - v(0.3, 0.0, 0.4), at + v(0.3, 0.0, 0.4)], 0.5),
        _ => Rounded::lozenge(at - v(0.2, 0.0, 0.3), [v(0.6, 0.0, 0.0), v(0.0, 0.0, 0.7)], 0.5),
    };
    for (kinds, speed) in (0..9).flat_map(|kinds| [1.0, 1e2, 1e4, 1e6].map(|speed| (kinds, speed)))
    {
        for (offset, hits) in [(-1e-6, true), (1e-6, false)] {
            let (a, b) = (
                shape(kinds / 3, Vec3::zeros()),
                shape(kinds % 3, v(-0.37 * speed, 1.0 + offset, 0.0)),
            );
            let shift = Vec3::x() * speed;
            assert_eq!(
                [a.is_touched_by(&b, &shift), a.first_contact(&b, &shift).is_some()],
                [hits; 2],
                "{kinds} {speed}"
            );
        }
    }
}

#[test]
fn a_core_inside_the_sweep_of_a_lozenge_is_touched() {
    let sheet = Rounded::lozenge(v(-5.0, -5.0, -5.0), [Vec3::x() * 10.0, Vec3::y() * 10.0], 0.1);
    assert!(Rounded::sphere(Vec3::zeros(), 0.1).is_touched_by(&sheet, &(Vec3::z() * 10.0)));
}

fn cube(at: Vec3, quaternion: [f64; 4]) -> Obb {
    Obb::new(Vec3::repeat(1.0), &Pose::new(at, quaternion).unwrap())
}

const STRAIGHT: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

#[test]
fn the_axes_of_the_motion_rule_out_a_cube_that_cuts_the_corner() {
    let (a, b, shift) =
        (cube(Vec3::zeros(), STRAIGHT), cube(v(5.0, 0.0, 0.0), STRAIGHT), v(-5.0, 5.0, 0.0));
    assert!(!a.is_touched_by(&b, &shift) && a.first_contact(&b, &shift).is_none());
    assert!(a.is_touched_by(&b, &v(-5.0, 3.0, 0.0)));
}

#[test]
fn every_kind_of_feature_contact_has_its_time_normal_and_point() {
    let check = |name: &str,
                 contact: Option<Contact>,
                 time: f64,
                 normal: Vec3,
                 point: Vec3,
                 spread: Vec3| {
        let contact = contact.unwrap();
        let is_within = ((contact.point - point).abs() - spread).max() < 1e-9;
        assert!(
            (contact.time - time).abs() < 1e-12
                && (contact.normal - normal).norm() < 1e-9
                && is_within,
            "{name}: {contact:?}"
        );
    };
    let (down, none, eighth) = (v(0.0, 0.0, -4.0), Vec3::zeros(), SQRT_2 - 1.0);
    let (a, ridge) = (cube(none, STRAIGHT), cube(none, [eighth, 0.0, 0.0, 1.0]));
    let onto = |a: &Obb, at, turn| a.first_contact(&cube(at, turn), &down);
    let (top, z) = (Vec3::z(), -Vec3::z());
    check(
        "faces",
        onto(&a, v(1.0, 1.0, 4.0), STRAIGHT),
        0.5,
        z,
        v(0.5, 0.5, 1.0),
        v(0.4, 0.4, 0.0),
    );
    check(
        "edge on face",
        onto(&a, v(1.0, 0.5, 3.0 + SQRT_2), [eighth, 0.0, 0.0, 1.0]),
        0.5,
        z,
        v(0.5, 0.5, 1.0),
        v(0.4, 0.0, 0.0),
    );
    check(
        "crossed edges",
        onto(&ridge, v(0.3, 0.2, 1.0 + 2.0 * SQRT_2), [0.0, eighth, 0.0, 1.0]),
        0.25,
        z,
        v(0.3, 0.0, SQRT_2),
        none,
    );
    check("corners", onto(&a, v(2.0, 2.0, 4.0), STRAIGHT), 0.5, z, v(1.0, 1.0, 1.0), none);
    check(
        "parallel edges",
        onto(&a, v(2.0, 1.0, 4.0), STRAIGHT),
        0.5,
        z,
        v(1.0, 0.5, 1.0),
        v(0.0, 0.4, 0.0),
    );
    let spike = [v(0.2, 0.1, 2.0), v(1.0, 0.0, 5.0), v(0.0, 1.0, 5.0)];
    check("corner on a box", a.first_contact(&spike, &down), 0.25, z, v(0.2, 0.1, 1.0), none);
    let roof = [v(-9.0, -9.0, 3.0), v(9.0, -9.0, 3.0), v(0.0, 9.0, 3.0)];
    check("triangle on a box", a.first_contact(&roof, &down), 0.5, z, top, v(0.9, 0.9, 0.0));
    let floor = [none, v(4.0, 0.0, 0.0), v(0.0, 4.0, 0.0)];
    check(
        "corner on a triangle",
        floor.first_contact(&spike, &down),
        0.5,
        z,
        v(0.2, 0.1, 0.0),
        none,
    );
    check(
        "parallel triangles",
        floor.first_contact(&roof, &down),
        0.75,
        z,
        v(2.0, 2.0, 0.0),
        v(1.9, 1.9, 0.0),
    );
    let (arrow, slide) =
        ([v(-2.0, 1.0, 0.0), v(-5.0, 0.0, 0.0), v(-5.0, 2.0, 0.0)], v(8.0, 0.0, 0.0));
    check(
        "corner in the plane",
        floor.first_contact(&arrow, &slide),
        0.25,
        Vec3::x(),
        v(0.0, 1.0, 0.0),
        none,
    );
    let wedge = [v(-2.0, 1.0, 0.0), v(-2.0, 3.0, 0.0), v(-5.0, 2.0, 0.0)];
    check(
        "edges in the plane",
        floor.first_contact(&wedge, &slide),
        0.25,
        Vec3::x(),
        v(0.0, 2.0, 0.0),
        v(0.0, 0.9, 0.0),
    );
    let beside = arrow.map(|corner| corner + v(0.0, 4.5, 0.0));
    assert!(
        floor.first_contact(&beside, &slide).is_none() && !floor.is_touched_by(&beside, &slide)
    );
    check(
        "at rest",
        a.first_contact(&cube(v(0.5, 1.8, 0.0), STRAIGHT), &none),
        0.0,
        -Vec3::y(),
        v(0.25, 0.9, 0.0),
        v(0.75, 0.1, 1.0),
    );
}

/// A polytope, and the distance of a point from it.
fn measured_box((half, pose): (Vec3, Pose)) -> (Obb, impl Fn(Vec3) -> f64) {
    (Obb::new(half, &pose), move |point| {
        (pose.inverse().apply(&point).abs() - half).sup(&Vec3::zeros()).norm()
    })
}

fn measured_triangle(corners: Triangle) -> (Triangle, impl Fn(Vec3) -> f64) {
    (corners, move |point| (closest_point_on_triangle(&corners, &point) - point).norm())
}

fn agree(
    a: (impl Polytope, impl Fn(Vec3) -> f64),
    b: (impl Polytope, impl Fn(Vec3) -> f64),
    shift: Vec3,
) -> usize {
    let contact = a.0.first_contact(&b.0, &shift);
    assert_eq!(a.0.is_touched_by(&b.0, &shift), contact.is_some());
    let Some(Contact { time, point, .. }) = contact else { return 0 };
    assert!(a.1(point) < 1e-9 && b.1(point - shift * time) < 1e-9, "{contact:?}");
    assert!(time < 1e-6 || !a.0.is_touched_by(&b.0, &(shift * (time - 1e-6))));
    1
}

#[test]
fn the_yes_or_no_form_matches_the_intervals_and_contacts_lie_on_both_shapes() {
    for mut draw in Draw::both_kinds() {
        let mut hits = [0; 3];
        for _ in 0..4000 {
            let (start, shift) = draw.flight();
            let [box_a, box_b] = [Vec3::zeros(), start].map(|at| draw.cuboid(at));
            let [triangle_a, triangle_b] = [Vec3::zeros(), start].map(|at| draw.triangle(at));
            hits[0] += agree(measured_box(box_a), measured_box(box_b), shift);
            hits[1] += agree(measured_box(box_a), measured_triangle(triangle_b), shift);
            hits[2] += agree(measured_triangle(triangle_a), measured_triangle(triangle_b), shift);
            let (a, b) = (measured_box(box_a).0, measured_box(box_b).0);
            let (quick, exact) =
                (a.earliest_overlap(&b, &shift, 1e-12, 1.0), a.first_contact(&b, &shift));
            assert!(exact.is_none_or(|exact| quick.is_some_and(|quick| quick <= exact.time)));
            assert!(
                draw.1
                    || quick
                        .is_none_or(|quick| exact.is_some_and(|exact| exact.time < quick + 1e-6))
            );
        }
        assert!(hits.iter().all(|hits| (500..3800).contains(hits)), "{hits:?}");
    }
}
