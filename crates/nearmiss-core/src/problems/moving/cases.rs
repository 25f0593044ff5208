//! Scenes in motion: bodies that tunnel, graze, slide and spin.

use nearmiss_geometry::moving::{Body, Motion, Solver};
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::motions::Flights;
use super::primitive::{primitive, primitive_names};
use super::scene::MovingScene;
use crate::Value;
use crate::meshes::cases::{VALID, cuboid, made, shape, whole};
use crate::problem::Case;

pub(super) fn all(seed: u64) -> Vec<Case> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let known = known().into_iter().map(|(case, _)| case);
    known.chain(shallow()).chain(resting()).chain(flights(seed)).chain(lattices(&mut rng)).collect()
}

fn moving(name: impl Into<String>, a: &Body, b: &Body, motions: Vec<Motion>) -> Case {
    Case::new(name, MovingScene::new(a.clone(), b.clone(), motions))
}

fn block(min: [f64; 3], max: [f64; 3]) -> Body {
    Body::mesh(Mesh::from_triangles(&cuboid(min, max, 1)).expect(VALID))
}

/// Faults that other libraries have had, each with its true time.
fn known() -> Vec<(Case, Option<f64>)> {
    let case = |name: &str, a: &Body, b: &Body, shift: [f64; 3], time| {
        (
            moving(
                name,
                a,
                b,
                vec![Motion::new(Pose::IDENTITY, shift.into(), Vec3::zeros()).expect(VALID)],
            ),
            time,
        )
    };
    let (left, right) =
        (block([-4.0, 0.0, 0.0], [-3.0, 1.0, 1.0]), block([3.0, 0.25, 0.25], [4.0, 0.75, 0.75]));
    let slider = |gap: f64| block([-3.0, 1.0 + gap, 0.0], [-2.0, 2.0, 1.0]);
    let (unit, crate_) = (block([0.0; 3], [1.0; 3]), block([0.25, 3.0, 0.5], [1.25, 4.0, 1.5]));
    let mut cases = vec![
        case("boxes in opposite motion", &left, &right, [-12.0, 0.0, 0.0], Some(0.5)),
        case("boxes in the same motion", &left, &right, [0.0; 3], None),
        case("a box that slides along another", &unit, &slider(0.0), [8.0, 0.0, 0.0], Some(0.25)),
        case(
            "a box that slides past at a tiny gap",
            &unit,
            &slider(0.5_f64.powi(30)),
            [8.0, 0.0, 0.0],
            None,
        ),
        case(
            "a box that arrives as the step ends",
            &unit,
            &slider(-0.5),
            [2.0, 0.0, 0.0],
            Some(1.0),
        ),
    ];
    for half in [4.0, 4096.0, 1_048_576.0] {
        let floor = block([-half, -1.0, -half], [half, 0.0, half]);
        cases.push(case(
            &format!("a box through a floor of ±{half}"),
            &floor,
            &crate_,
            [0.0, -8.0, 0.0],
            Some(0.375),
        ));
    }
    cases
}

/// Bodies that touch or cross from the start, or land with an edge on an edge of the floor's
/// triangles.
fn resting() -> Vec<Case> {
    let mesh = |triangles: &[Triangle]| Body::mesh(Mesh::from_triangles(triangles).expect(VALID));
    let floor = cuboid([-2.0, -2.0, -1.0], [2.0, 2.0, 0.0], 4);
    let room = [&floor[..], &cuboid([-1.0, -2.0, -0.5], [0.0, 2.0, 2.0], 1)].concat();
    let starts = [
        [0.0; 3],
        [0.25, -0.5, 0.0],
        [1.5, 1.0, 0.0],
        [0.3, 0.1, -0.01],
        [0.5, 0.0, 0.5],
        [1.0, 1.0, 0.5],
    ];
    let from = |start: [f64; 3]| {
        let pose = Pose::IDENTITY.shifted(&start.into());
        [[0.0, 0.0, -1.0], [-1.0, 0.0, -1.0], [0.5, 0.0, 1.0]]
            .map(|it| Motion::new(pose, it.into(), Vec3::zeros()))
    };
    let motions: Vec<Motion> =
        starts.into_iter().flat_map(from).collect::<Result<_, _>>().expect(VALID);
    let cube = mesh(&cuboid([0.0; 3], [1.0; 3], 2));
    [("a box on a floor", floor), ("a box in a corner", room)]
        .map(|(name, a)| moving(name, &mesh(&a), &cube, motions.clone()))
        .into()
}

/// Landings on a large face at a tiny angle, and spheres that all but miss.
fn shallow() -> Vec<Case> {
    let flight = |start: [f64; 3], velocity: [f64; 3]| {
        Motion::new(Pose::IDENTITY.shifted(&start.into()), velocity.into(), Vec3::zeros())
            .expect(VALID)
    };
    let body = |name: &str, values: &[(&str, f64)]| {
        let values: Vec<_> = values.iter().map(|&(name, x)| (name, Value::Number(x))).collect();
        Body::of(made(&values, |params| primitive(name, params)).expect(VALID)).expect(VALID)
    };
    let (floor, ball) = (body("triangle", &[("length", 1e3), ("width", 1e3)]), body("sphere", &[]));
    let landing = |(name, radius): (&str, f64)| {
        let motions = [1e-8, 1e-6, 1e-4]
            .map(|sink| flight([-1.3, -1.7, radius + sink / 2.0], [3.0, 0.5, -sink]));
        moving(
            format!("a {name} of {radius:e} lands flatly"),
            &floor,
            &body(name, &[("radius", radius)]),
            motions.into(),
        )
    };
    let grazes = (0..20)
        .map(|step| flight([-0.005, 1.0 - 0.5_f64.powi(30 + step), 0.0], [0.01, 0.0, 0.0]))
        .collect();
    let shapes =
        ["sphere", "capsule", "lozenge"].into_iter().flat_map(|name| [(name, 1e-6), (name, 1e-2)]);
    shapes.map(landing).chain([moving("spheres that graze slowly", &ball, &ball, grazes)]).collect()
}

fn primitives() -> Vec<(&'static str, Body)> {
    let body =
        |name| Body::of(made(&[], |params| primitive(name, params)).expect(VALID)).expect(VALID);
    primitive_names().map(|name| (name, body(name))).collect()
}

fn flights(seed: u64) -> Vec<Case> {
    let fly = |a: &Body, b: &Body, pattern: &str, spin: f64, gap: f64| {
        let (pattern, numbers) =
            (Value::Text(pattern.into()), [("count", 4.0), ("spin", spin), ("gap", gap)]);
        let values =
            [&[("pattern", pattern)][..], &numbers.map(|(name, x)| (name, Value::Number(x)))]
                .concat();
        made(&values, Flights::new).make(a, b, &[1.0, 300.0], seed).expect(VALID).motions
    };
    let sliding = |a: &Body, b: &Body| {
        let kinds = [
            ("head-on", 0.0),
            ("bullet", 0.0),
            ("grazing", 1e-3),
            ("grazing", 1e-10),
            ("grazing", 0.0),
        ];
        kinds.into_iter().flat_map(|(pattern, gap)| fly(a, b, pattern, 0.0, gap)).collect()
    };
    let mut bodies = primitives();
    bodies.push(("knot", Body::mesh(shape("torus-knot", 200, seed))));
    let mut cases = Vec::new();
    for ((first, a), (second, b)) in bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)))
    {
        cases.push(moving(format!("a {second} flies at a {first}"), a, b, sliding(a, b)));
    }
    for (name, b) in &bodies {
        let a = Body::mesh(shape("gear", 150, seed));
        let mut motions = [
            fly(&a, b, "head-on", 5.0, 0.0),
            fly(&a, b, "grazing", 0.5, 1e-3),
            fly(&a, b, "spinning", 0.0, 0.0),
        ]
        .concat();
        let tumble = |motion: &Motion| {
            motion.integrated(Solver::RungeKutta, 12, Some(Vec3::new(1.0, 2.0, 2.5)))
        };
        motions.extend(
            fly(&a, b, "head-on", 4.0, 0.0).iter().map(|motion| tumble(motion).expect(VALID)),
        );
        cases.push(moving(format!("a {name} tumbles at a gear"), &a, b, motions));
    }
    for (scale, offset) in [(1e-40, 0.0), (1e40, 0.0), (1.0, 1e6)] {
        let resized = |name| {
            Body::mesh(
                shape(name, 60, seed)
                    .map_vertices(|p| (p * scale).add_scalar(offset))
                    .expect(VALID),
            )
        };
        let (a, b) = (resized("box"), resized("blob"));
        cases.push(moving(
            format!("meshes of size {scale:e} at {offset:e}"),
            &a,
            &b,
            sliding(&a, &b),
        ));
    }
    cases
}

/// Nothing is rounded, so faces slide on each other, edges are parallel, and corners meet corners.
fn lattices(rng: &mut ChaCha8Rng) -> Vec<Case> {
    let turns = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]];
    let motion = |index: usize| {
        let start = whole(rng, -2..=2);
        let velocity = whole(rng, -1..=1) - start * 2.0;
        Motion::new(Pose::new(start, turns[index % 3]).expect(VALID), velocity, Vec3::zeros())
            .expect(VALID)
    };
    let motions: Vec<Motion> = (0..60).map(motion).collect();
    let mut bodies = primitives();
    let loose = |corners: [Vec3; 3]| Body::mesh(Mesh::from_triangles(&[corners]).expect(VALID));
    bodies.extend([
        ("point", loose([Vec3::zeros(); 3])),
        ("segment", loose([-Vec3::x(), Vec3::zeros(), Vec3::x()])),
    ]);
    let pairs = bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)));
    pairs
        .map(|((first, a), (second, b))| {
            moving(format!("a {second} and a {first} on a lattice"), a, b, motions.clone())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Question, SceneData};
    use crate::problems::moving::first_contact::{Bracket, FirstContactQuery};

    #[test]
    fn the_oracle_brackets_each_known_time_closely() {
        for (Case { name, scene }, time) in known() {
            let truth =
                FirstContactQuery::truth(&MovingScene::of(&scene).unwrap(), &|| ()).unwrap();
            let [Bracket([earliest, latest])] = truth[..] else { panic!("{name}") };
            match time {
                Some(time) => assert!(
                    time - 1e-6 < earliest
                        && earliest <= time
                        && (time - 1e-15..time + 1e-6).contains(&latest),
                    "{name}: {truth:?}"
                ),
                None => assert_eq!(earliest, f64::INFINITY, "{name}"),
            }
        }
    }

    #[test]
    fn the_oracle_decides_nearly_every_generated_motion() {
        let (mut hits, mut misses, mut open) = (0, 0, 0);
        for Case { scene, .. } in flights(1) {
            for Bracket(ends) in
                FirstContactQuery::truth(&MovingScene::of(&scene).unwrap(), &|| ()).unwrap()
            {
                *[&mut misses, &mut open, &mut hits]
                    [ends.iter().filter(|end| end.is_finite()).count()] += 1;
            }
        }
        assert!(hits > 500 && misses > 200 && open < 100, "{hits} {misses} {open}");
    }
}
