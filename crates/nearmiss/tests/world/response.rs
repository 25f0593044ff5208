//! The conservation laws, and the textbook cases.

use nearmiss::geometry::{ContactPoint, Mesh, Pose, Vec3};
use nearmiss::world::Shape;
use nearmiss::world::response::{Mass, Material, RigidBody, resolve};

use crate::{at, mesh, turned};

fn ball(x: f64, speed: f64, density: f64) -> RigidBody {
    RigidBody::new(
        &Mass::of(&Shape::Sphere(1.0), density).unwrap(),
        at(x, 0.0, 0.0),
        Vec3::x() * speed,
        Vec3::zeros(),
    )
}

/// Of two balls that touch at the origin, the first on the left.
fn speeds_after(speeds: [f64; 2], densities: [f64; 2], restitution: f64) -> [f64; 2] {
    let mut bodies = [ball(-1.0, speeds[0], densities[0]), ball(1.0, speeds[1], densities[1])];
    let contact = ContactPoint::new(Vec3::zeros(), -Vec3::x(), 0.0);
    resolve(&mut bodies, &[([0, 1], contact)], Material::new(restitution, 0.5));
    bodies.map(|body| (body.velocity().x * 1e9).round() / 1e9)
}

#[test]
fn balls_that_meet_head_on_do_as_the_textbook_says() {
    assert_eq!(speeds_after([-1.0, 3.0], [1.0; 2], 1.0), [-1.0, 3.0], "they touch and separate");
    assert_eq!(speeds_after([50.0, -50.0], [1.0; 2], 1.0), [-50.0, 50.0]);
    assert_eq!(speeds_after([100.0, 0.0], [1.0; 2], 1.0), [0.0, 100.0]);
    assert_eq!(speeds_after([4.0, 0.0], [1.0, 3.0], 0.0), [1.0, 1.0]);
    assert_eq!(speeds_after([4.0, 0.0], [1.0, 3.0], 0.5), [-0.5, 1.5]);
}

#[test]
fn an_open_mesh_has_the_mass_of_its_solid_and_a_sheet_has_none() {
    let torus = mesh("torus", 600, [1.0; 3]);
    let mass = |triangles: &[_]| {
        Mass::of(&Shape::Mesh(Mesh::from_triangles(triangles).unwrap().into()), 1.0)
    };
    let all: Vec<_> = torus.triangles().collect();
    let (whole, holed, doubled) =
        (mass(&all).unwrap(), mass(&all[1..]).unwrap(), mass(&all.repeat(2)).unwrap());
    assert!((whole.total - torus.signed_volume()).abs() < 1e-14);
    assert!(
        [holed, doubled]
            .iter()
            .all(|it| (it.total - whole.total).abs() + (it.inertia - whole.inertia).norm() < 1e-14)
    );
    assert_eq!(mass(&all[..2]), None);
}

#[test]
fn momentum_is_always_kept_and_energy_when_nothing_takes_it() {
    let shapes =
        [Shape::Mesh(mesh("torus-knot", 600, [1.0; 3])), Shape::Box(Vec3::new(1.0, 2.0, 0.3))];
    let body = |index: usize, velocity, spin| {
        let pose = turned(at(index as f64, 0.3, -0.2), [0.3, index as f64, -0.2, 1.0]);
        RigidBody::new(&Mass::of(&shapes[index], 2.0).unwrap(), pose, velocity, spin)
    };
    let before = [
        body(0, Vec3::new(3.0, 1.0, 0.0), Vec3::new(1.0, 2.0, -1.0)),
        body(1, -Vec3::x(), Vec3::new(0.0, -2.0, 1.0)),
    ];
    let totals = |[a, b]: &[RigidBody; 2]| {
        ([0, 1].map(|i| a.momenta()[i] + b.momenta()[i]), a.kinetic_energy() + b.kinetic_energy())
    };
    let link =
        ([0, 1], ContactPoint::new(Vec3::new(0.5, 0.6, 0.1), Vec3::new(-0.8, 0.0, 0.6), 0.0));
    for (restitution, friction) in [(1.0, 0.0), (0.3, 0.0), (0.0, 0.8)] {
        let mut after = before;
        resolve(&mut after, &[link], Material::new(restitution, friction));
        let ((momenta, energy), (kept, left)) = (totals(&before), totals(&after));
        assert!(
            after[0].spin() != before[0].spin()
                && (0..2).all(|i| (momenta[i] - kept[i]).norm() < 1e-12)
        );
        assert!(if restitution == 1.0 {
            (left / energy - 1.0).abs() < 1e-12
        } else {
            left < 0.99 * energy
        });
    }
}

#[test]
fn a_sliding_ball_rolls_on_at_five_sevenths_of_its_speed_if_friction_suffices() {
    for (friction, speed) in [(1.0, 5.0), (0.1, 6.6)] {
        let ball = RigidBody::new(
            &Mass::of(&Shape::Sphere(1.0), 1.0).unwrap(),
            at(0.0, 1.0, 0.0),
            Vec3::new(7.0, -4.0, 0.0),
            Vec3::zeros(),
        );
        let mut bodies = [ball, RigidBody::fixed(Pose::IDENTITY)];
        resolve(
            &mut bodies,
            &[([0, 1], ContactPoint::new(Vec3::zeros(), Vec3::y(), 0.0))],
            Material::new(0.0, friction),
        );
        assert!(
            (bodies[0].velocity() - Vec3::x() * speed).norm() < 1e-9
                && (bodies[0].spin().z + 2.5 * (7.0 - speed)).abs() < 1e-9
        );
    }
}

#[test]
fn a_rod_that_lands_on_one_end_keeps_three_quarters_of_its_speed() {
    let rod = Shape::Polygon([[-1.0, -1e-5], [1.0, -1e-5], [1.0, 1e-5], [-1.0, 1e-5]].into());
    let mut bodies = [
        RigidBody::new(&Mass::of(&rod, 1.0).unwrap(), Pose::IDENTITY, -Vec3::y(), Vec3::zeros()),
        RigidBody::fixed(Pose::IDENTITY),
    ];
    resolve(
        &mut bodies,
        &[([0, 1], ContactPoint::new(Vec3::x(), Vec3::y(), 0.0))],
        Material::new(0.0, 0.0),
    );
    assert!(
        (bodies[0].velocity().y + 0.75).abs() < 1e-9
            && (bodies[0].spin() - Vec3::z() * 0.75).norm() < 1e-9
    );
}

#[test]
fn two_contacts_at_once_keep_the_energy_too() {
    let mass = Mass::of(&Shape::Box(Vec3::new(2.0, 0.2, 0.2)), 1.0).unwrap();
    let mut bodies = [
        RigidBody::new(&mass, Pose::IDENTITY, -Vec3::y(), Vec3::z() * 1.2),
        RigidBody::fixed(Pose::IDENTITY),
    ];
    let (before, ends) = (
        bodies[0],
        [-1.0, 1.0].map(|x| ([0, 1], ContactPoint::new(Vec3::x() * x, Vec3::y(), 0.0))),
    );
    resolve(&mut bodies, &ends, Material::new(1.0, 0.0));
    assert!(
        bodies[0].velocity().y > 0.0
            && (bodies[0].kinetic_energy() / before.kinetic_energy() - 1.0).abs() < 1e-6
    );
}

#[test]
fn a_tumbling_body_keeps_its_energy() {
    let mass = Mass::of(&Shape::Box(Vec3::new(1.0, 2.0, 3.0)), 1.0).unwrap();
    let mut body = RigidBody::new(&mass, Pose::IDENTITY, Vec3::zeros(), Vec3::new(0.1, 6.0, 0.1));
    let energy = body.kinetic_energy();
    (0..2000).for_each(|_| body.drift(1.0 / 240.0));
    assert!(
        (body.kinetic_energy() / energy - 1.0).abs() < 1e-4
            && (body.spin() - Vec3::y() * 6.0).norm() > 0.01
    );
}

#[test]
fn a_primitive_has_the_mass_of_its_surface() {
    for shape in [
        Shape::Sphere(0.7),
        Shape::Capsule { length: 2.0, radius: 0.4 },
        Shape::Box(Vec3::new(1.0, 2.0, 3.0)),
    ] {
        let shifted =
            nearmiss_world::surface(&shape).unwrap().map_vertices(|p| p.add_scalar(5.0)).unwrap();
        let [exact, summed] =
            [shape, Shape::Mesh(shifted.into())].map(|shape| Mass::of(&shape, 2.0).unwrap());
        assert!(
            (summed.total / exact.total - 1.0).abs() < 0.03
                && (summed.centre - Vec3::repeat(5.0)).norm() < 1e-9
        );
        assert!(
            (0..3).all(|i| (summed.inertia[(i, i)] / exact.inertia[(i, i)] - 1.0).abs() < 0.06)
        );
    }
    assert_eq!(Mass::of(&Shape::Box(Vec3::x()), 1.0), None);
}
