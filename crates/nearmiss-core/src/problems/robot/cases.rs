//! Robots that touch, graze, nest, and step over what is thin.

use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::{Freedom, Link, Obstacle, Part, Robot, Shape, Variable};
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::description::allow_usual_pairs;
use super::draw::{self, Drawer};
use super::scene::{RobotScene, Sample, Workcell};
use super::{arm, layouts};
use crate::problem::Case;
use crate::random::{Purpose, Stream};

const SIZES: &str = "the sizes are in range";

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::IDENTITY.shifted(&Vec3::new(x, y, z))
}

fn cuboid(size: [f64; 3]) -> Shape {
    Shape::cuboid(size.into()).expect(SIZES)
}

fn obstacle(shape: Shape, pose: Pose) -> Obstacle {
    Obstacle { name: "obstacle".into(), parts: vec![Part::new(shape, pose)], allowed: Vec::new() }
}

/// A chain, in which each link has one joint and one part.
fn chain(links: Vec<(Vec3, bool, Pose, Part)>) -> Robot {
    let mut robot = Robot {
        name: "chain".into(),
        links: Vec::new(),
        variables: Vec::new(),
        allowed: [].into(),
    };
    for (index, (axis, slides, origin, part)) in links.into_iter().enumerate() {
        let (freedoms, limits) = (
            vec![Freedom::new(axis, slides, index)],
            if slides { [-0.3, 0.3] } else { [-3.0, 3.0] },
        );
        robot.links.push(Link {
            freedoms,
            parts: vec![part],
            ..Link::new(format!("link{index}"), index.checked_sub(1), origin)
        });
        robot.variables.push(Variable { name: format!("joint{index}"), limits, slides });
    }
    robot
}

/// With the same shapes as its simplified ones.
fn case(
    name: &str,
    mut cell: Workcell,
    configurations: Vec<Vec<f64>>,
    edges: Vec<Vec<f64>>,
) -> Case {
    let (margin, samples) = (1.001e-3 * cell.robot.diagonal(), |rows: Vec<_>| {
        rows.into_iter().map(Sample::new).collect()
    });
    cell.simplified = Some(cell.robot.clone());
    Case::new(
        name,
        RobotScene { margin, ..RobotScene::new(cell, samples(configurations), samples(edges)) },
    )
}

/// Uniform configurations and some near contact; edges between free ends, and along near contacts.
fn drawn(name: &str, mut robot: Robot, obstacles: Vec<Obstacle>, seed: u64) -> Case {
    allow_usual_pairs(&mut robot);
    let (cell, mut stream) =
        (Workcell::new(robot, obstacles), Stream::new(seed, Purpose::Configurations, 0));
    let drawer = Drawer::new(&cell);
    let gaps = [1e-3, 1e-7, -1e-7, -1e-3].into_iter().cycle().take(40);
    let mut rows = Vec::from_iter(gaps.filter_map(|gap| drawer.at_gap(gap, &mut stream).ok()));
    let beside = |row: &Vec<f64>| {
        [-0.02, 0.02].iter().flat_map(|side| row.iter().map(move |it| it + side)).collect()
    };
    let mut edges: Vec<Vec<f64>> = rows.iter().step_by(3).map(beside).collect();
    edges.extend((0..20).filter_map(|_| drawer.edge(1.0, &mut stream).ok()));
    rows.extend((0..40).map(|_| draw::uniform(&cell.robot, &mut stream)));
    drop(drawer);
    case(name, cell, rows, edges)
}

/// Every kind of shape, on every kind of joint and as an obstacle, far from the origin.
fn every_shape(scale: f64, seed: u64) -> Case {
    let (radius, length, place) =
        (0.06 * scale, 0.3 * scale, |x: f64, y: f64, z: f64| at(x * scale, y * scale, z * scale));
    let bent = arm::tube(&([[0.0, -0.15], [0.15, 0.0], [0.0, 0.15]], [0.05; 2]), 60)
        .scaled(&Vec3::new(-scale, scale, scale));
    let sheet =
        Mesh::from_triangles(&[[Vec3::x(), Vec3::y(), -Vec3::z()].map(|it| it * 0.15 * scale)]);
    let hull = Convex::hull(crate::problems::convex::shapes::on_ellipsoid(
        12,
        &Vec3::repeat(0.1 * scale),
        seed,
    ));
    let curved = [
        Curved::Sphere(radius),
        Curved::Cylinder { radius, length },
        Curved::Capsule { radius, length },
        Curved::Cone { radius, length },
        Curved::Ellipsoid(Vec3::new(radius, length / 3.0, length / 2.0)),
    ];
    let mut shapes = Vec::from_iter(curved.map(|it| Shape::curved(it).expect(SIZES)));
    shapes.extend([bent, sheet].map(|it| Shape::Mesh(it.expect(SIZES).into())));
    shapes.extend([cuboid([radius, 2.0 * radius, length]), hull.expect(SIZES).into()]);
    let (mut stream, base) = (Stream::new(seed, Purpose::Layout, 0), place(10.0, -5.0, 3.0));
    let link = |(index, shape): (usize, &Shape)| {
        let origin = if index == 0 { base } else { place(0.0, 0.05, 0.25) };
        (
            stream.direction(),
            index == 3 && scale == 1.0,
            origin,
            Part::new(shape.clone(), place(0.0, 0.0, 0.12)),
        )
    };
    let mut robot = chain(shapes.iter().enumerate().map(link).collect());
    robot.hold(8, 0.4);
    let Freedom { axis, .. } = robot.links[7].freedoms[0];
    robot.hold(7, 0.0);
    robot.links[7].freedoms =
        vec![Freedom { multiplier: -2.0, offset: 0.3, ..Freedom::new(axis, false, 1) }];
    let points = (0..40).map(|_| stream.in_cube() * 0.3 * scale).collect();
    shapes.push(Shape::Cloud { points, radius: 0.01 * scale });
    let mut placed = |shape| {
        let pose = Pose::new(stream.direction() * 0.8 * scale, stream.quaternion()).expect(SIZES);
        obstacle(shape, base.after(&pose))
    };
    let mut obstacles: Vec<_> = shapes.into_iter().map(&mut placed).collect();
    obstacles.push(Obstacle { allowed: vec![0, 1], ..obstacle(cuboid([0.1 * scale; 3]), base) });
    drawn(&format!("every shape, times {scale:e}"), robot, obstacles, seed)
}

/// A bar turns through a plate that no multiple of 1/32 of a radian touches.
fn thin_plate(thickness: f64) -> Case {
    let bar = chain(vec![(
        Vec3::z(),
        false,
        Pose::IDENTITY,
        Part::new(cuboid([1.0, 0.01, 0.01]), at(0.5, 0.0, 0.0)),
    )]);
    let plate = obstacle(
        cuboid([0.1, thickness, 0.1]),
        Pose::about(&Vec3::z(), 0.515).after(&at(0.95, 0.0, 0.0)),
    );
    let edges = [
        [0.0, 1.0],
        [0.0, 0.5],
        [0.6, 0.6],
        [0.515, 0.515],
        [0.6, 6.0],
        [0.6, 7.0],
        [-1e3, -999.0],
    ];
    let name = format!("a plate {thickness} thick");
    case(
        &name,
        Workcell::new(bar, vec![plate]),
        vec![vec![0.5], vec![0.515]],
        edges.map(Vec::from).into(),
    )
}

/// A small shape slides from the middle of a large one to beyond it, as the link and as the
/// obstacle.
fn nested() -> Vec<Case> {
    let tube = |size: f64| {
        Shape::Mesh(arm::tube(&([[0.0, -size], [0.0; 2], [0.0, size]], [size; 2]), 60).into())
    };
    let small = [tube(0.02), cuboid([0.02; 3]), Shape::curved(Curved::Sphere(0.02)).expect(SIZES)];
    let pairs =
        small.into_iter().flat_map(|small| [[small.clone(), tube(0.2)], [tube(0.2), small]]);
    let speck = Shape::Cloud { points: [Vec3::zeros()].into(), radius: 0.0 };
    let case = |(index, [link, other]): (usize, [Shape; 2])| {
        let robot = chain(vec![(Vec3::x(), true, Pose::IDENTITY, Part::new(link, Pose::IDENTITY))]);
        let cell = Workcell::new(robot, vec![obstacle(other, Pose::IDENTITY)]);
        case(
            &format!("nested shapes {index}"),
            cell,
            [0.0, 0.05, 0.3].map(|it| vec![it]).into(),
            vec![vec![0.0, 0.01], vec![0.3, 0.5]],
        )
    };
    let mut faces = tube(0.2).surface().expect(SIZES).triangles().collect::<Vec<_>>();
    faces.retain(|face| face[0].y < 0.1);
    let open = Shape::Mesh(Mesh::from_triangles(&faces).expect(SIZES).into());
    pairs
        .chain([
            [open.clone(), cuboid([0.02; 3])],
            [cuboid([0.02; 3]), open],
            [tube(0.02), cuboid([0.4; 3])],
            [tube(0.2), speck],
        ])
        .enumerate()
        .map(case)
        .collect()
}

/// A box slides on a vast floor: just above it, on it, and just in it.
fn sliding() -> Case {
    let mut robot =
        chain(vec![(Vec3::x(), true, Pose::IDENTITY, Part::new(cuboid([1.0; 3]), Pose::IDENTITY))]);
    robot.links[0].freedoms.push(Freedom::new(Vec3::z(), true, 1));
    robot.variables.push(Variable { name: "lift".into(), limits: [0.0, 1.0], slides: true });
    let (cell, heights) = (
        Workcell::new(robot, vec![obstacle(cuboid([100.0, 100.0, 1.0]), at(0.0, 0.0, -1.0))]),
        [1e-3, 0.0, -1e-6],
    );
    case(
        "a box on a floor",
        cell,
        heights.map(|it| vec![0.0, it]).into(),
        heights.map(|it| vec![0.0, it, 1.0, it]).into(),
    )
}

pub(super) fn all(seed: u64) -> Vec<Case> {
    let among = |(layout, count)| {
        let arm = arm::generate(60);
        let obstacles = layouts::make(layout, count, arm.diagonal(), seed).expect(SIZES);
        drawn(&format!("an arm and a {layout}"), arm, obstacles, seed)
    };
    let mut cases = Vec::from([("shelf", 6), ("clutter", 80), ("cloud", 300)].map(among));
    cases.extend([1.0, 2_f64.powi(100), 2_f64.powi(-100)].map(|scale| every_shape(scale, seed)));
    cases.extend([thin_plate(1e-3), thin_plate(0.0), sliding()].into_iter().chain(nested()));
    cases
}
