//! Convex shapes that are degenerate, or that touch, graze and nest.

use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_oracle::ConvexOracle;

use super::poses::{at_separation, resting};
use super::scene::{ConvexScene, unit_of};
use super::shapes::on_ellipsoid;
use crate::problem::Case;
use crate::random::{Purpose, Stream};

const GAPS: [f64; 7] = [0.3, 1e-3, 1e-8, 0.0, -1e-8, -1e-3, -0.1];
const QUARTER_TURNS: [[f64; 4]; 3] = [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [1.0; 4]];

fn shapes(scale: f64, seed: u64) -> Vec<(&'static str, Convex)> {
    let hull =
        |points: Vec<Vec3>| Convex::hull(points.into_iter().map(|point| point * scale).collect());
    let tilted = Pose::new(Vec3::zeros(), [0.1, 0.2, 0.3, 1.0]).unwrap_or(Pose::IDENTITY);
    let lattice = (0..64).map(|index| {
        tilted.apply(&Vec3::from([0, 2, 4].map(|bits| f64::from(index >> bits & 3) / 3.0)))
    });
    let prism = (0..80).map(|index| {
        let angle = f64::from(index / 2) * std::f64::consts::TAU / 40.0;
        Vec3::new(libm::cos(angle), libm::sin(angle), f64::from(index % 2))
    });
    let (radius, length) = (0.5 * scale, scale);
    let all = [
        ("a box", Convex::cuboid(Vec3::new(2.0, 1.0, 1.0) * scale)),
        ("a polytope", hull(on_ellipsoid(60, &Vec3::new(1.0, 0.7, 0.5), seed))),
        ("a rounded lattice", hull(lattice.collect())),
        ("a prism", hull(prism.collect())),
        ("a needle", hull(on_ellipsoid(12, &Vec3::new(1.0, 1e-9, 1e-9), seed))),
        ("a polygon", hull(on_ellipsoid(20, &Vec3::new(1.0, 1.0, 0.0), seed))),
        ("a segment", hull(vec![-Vec3::x(), Vec3::x()])),
        ("a point", hull(vec![Vec3::y() / 2.0])),
        ("a sphere", Convex::curved(Curved::Sphere(radius))),
        ("an ellipsoid", Convex::curved(Curved::Ellipsoid(Vec3::new(1.0, 0.75, 0.5) * scale))),
        ("a capsule", Convex::curved(Curved::Capsule { radius, length })),
        ("a cylinder", Convex::curved(Curved::Cylinder { radius, length })),
        ("a cone", Convex::curved(Curved::Cone { radius, length })),
    ];
    all.into_iter().map(|(name, shape)| (name, shape.expect("its sizes are in range"))).collect()
}

/// Each shape against a box, itself and one other, with the scale changing from shape to shape.
pub(super) fn all(seed: u64) -> Vec<Case> {
    let powers = [0, 150, -150];
    let (mut cases, of_each_scale) =
        (Vec::new(), powers.map(|power| shapes(2_f64.powi(power), seed)));
    let count = of_each_scale[0].len();
    for (first, second) in (0..count)
        .flat_map(|first| [0, first, (first + 5) % count].map(|second| (first, second)))
        .skip(1)
    {
        let (power, shapes) = (powers[first % 3], &of_each_scale[first % 3]);
        let [(name_of_a, a), (name_of_b, b)] = [first, second].map(|index| &shapes[index]);
        let mut stream = Stream::new(seed, Purpose::ConvexPoses, cases.len());
        let (oracle, unit) = (ConvexOracle::new([a, b]), unit_of([a, b]));
        let mut poses = Vec::from_iter(GAPS.iter().filter_map(|gap| {
            at_separation(&oracle, [a.centre(), b.centre()], gap * unit, &mut stream)
        }));
        poses.extend(
            [true, true, false, false]
                .into_iter()
                .filter_map(|on_faces| resting([a, b], on_faces, &mut stream)),
        );
        let on_lattice = |&turn: &[f64; 4]| {
            Pose::new(stream.in_cube().map(|it| (4.0 * it).round() * 2_f64.powi(power - 1)), turn)
                .ok()
        };
        poses.extend(
            QUARTER_TURNS.iter().cycle().take(4).filter_map(on_lattice).chain([Pose::IDENTITY]),
        );
        let scene = ConvexScene {
            margin: 1.001e-3 * unit,
            sequence: second == first,
            ..ConvexScene::new(a.clone(), b.clone(), poses)
        };
        cases.push(Case::new(format!("{name_of_a} and {name_of_b}, times 2^{power}"), scene));
    }
    cases
}
