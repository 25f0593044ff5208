//! A generated arm: seven joints, links that are bent tubes with a waist, and a parallel gripper.

use std::f64::consts::{PI, TAU};

use nearmiss_geometry::convex::Curved;
use nearmiss_geometry::robot::{Freedom, Link, Part, Robot, Shape, Variable};
use nearmiss_geometry::{Mesh, Pose, Vec3};

/// A tube follows a Bézier curve in the plane of y and z, and has a radius at each end.
type Tube = ([[f64; 2]; 3], [f64; 2]);

/// Each link's name, how far along its parent's z it begins, its joint's limit, and its tube. The
/// joints turn about z and y in turn.
const LINKS: [(&str, f64, f64, Tube); 7] = [
    ("base", 0.0, 0.0, ([[0.0, 0.0], [0.0, 0.08], [0.0, 0.17]], [0.11, 0.08])),
    ("shoulder", 0.16, 2.9, ([[0.0, -0.01], [0.0, 0.12], [-0.08, 0.27]], [0.075, 0.07])),
    ("upper-arm", 0.2, 2.0, ([[0.07, -0.07], [0.06, 0.1], [0.0, 0.22]], [0.07, 0.065])),
    ("elbow", 0.21, 2.9, ([[0.0, -0.01], [0.0, 0.13], [0.08, 0.27]], [0.065, 0.06])),
    ("forearm", 0.21, 2.6, ([[-0.06, -0.06], [-0.06, 0.09], [0.0, 0.2]], [0.06, 0.055])),
    ("fork", 0.19, 2.9, ([[0.01, -0.01], [-0.1, 0.1], [-0.07, 0.25]], [0.055, 0.035])),
    ("wrist", 0.21, 2.1, ([[0.01, -0.05], [0.01, 0.02], [0.0, 0.09]], [0.045, 0.04])),
];
const SIZES: &str = "the arm's sizes are in range";

pub(super) fn generate(triangles: usize) -> Robot {
    let mut robot =
        Robot { name: "arm".into(), links: Vec::new(), variables: Vec::new(), allowed: [].into() };
    let up = |height: f64| Pose::IDENTITY.shifted(&(Vec3::z() * height));
    let mut add = |name: &str,
                   (parent, height): (Option<usize>, f64),
                   joint: Option<(Vec3, bool, [f64; 2])>,
                   parts| {
        let mut link = Link { parts, ..Link::new(name, parent, up(height)) };
        if let Some((axis, slides, limits)) = joint {
            link.freedoms.push(Freedom::new(axis, slides, robot.variables.len()));
            let name =
                if slides { "gripper".into() } else { format!("joint{}", robot.links.len()) };
            robot.variables.push(Variable { name, limits, slides });
        }
        robot.links.push(link);
    };
    for (index, (name, height, limit, shape)) in LINKS.into_iter().enumerate() {
        let joint =
            (index > 0).then(|| ([Vec3::y(), Vec3::z()][index % 2], false, [-limit, limit]));
        let part = Part::new(Shape::Mesh(tube(&shape, triangles).into()), Pose::IDENTITY);
        add(name, (index.checked_sub(1), height), joint, vec![part]);
    }
    let cuboid = |size: [f64; 3], pose| Part::new(Shape::cuboid(size.into()).expect(SIZES), pose);
    let flange = Shape::curved(Curved::Cylinder { radius: 0.035, length: 0.04 }).expect(SIZES);
    let hand = vec![Part::new(flange, up(0.02)), cuboid([0.05, 0.18, 0.05], up(0.065))];
    add("hand", (Some(6), 0.085), Some((Vec3::z(), false, [-2.9, 2.9])), hand);
    let finger = |side: f64| {
        vec![cuboid([0.02, 0.012, 0.07], up(0.035).shifted(&(Vec3::y() * side * 0.02)))]
    };
    add("left-finger", (Some(7), 0.09), Some((Vec3::y(), true, [0.01, 0.06])), finger(1.0));
    add("right-finger", (Some(7), 0.09), None, finger(-1.0));
    robot.links[9].freedoms.push(Freedom::new(-Vec3::y(), true, 7));
    robot
}

pub(super) fn tube(([a, b, c], [first, last]): &Tube, triangles: usize) -> Mesh {
    let sides = ((triangles as f64 / 2.0).sqrt().round() as u32).max(3);
    let rings = (triangles as u32 / (2 * sides)).max(2);
    let [a, b, c] = [a, b, c].map(|&[y, z]| Vec3::new(0.0, y, z));
    let mut vertices = vec![a, c];
    for ring in 0..rings {
        // The rings crowd towards the ends, where the tube is rounded off.
        let along = 0.5 - 0.5 * libm::cos(PI * f64::from(ring + 1) / f64::from(rings + 1));
        let (from, to, end) =
            (a.lerp(&b, along), b.lerp(&c, along), (2.0 * along - 1.0) * (2.0 * along - 1.0));
        let radius =
            (first + (last - first) * along) * (0.72 + 0.5 * end) * (1.0 - end * end * end).sqrt();
        let across = (to - from).normalize().cross(&Vec3::x());
        vertices.extend((0..sides).map(|side| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(sides));
            from.lerp(&to, along) + (Vec3::x() * cosine + across * sine) * radius
        }));
    }
    let at = |ring: u32, side: u32| 2 + ring * sides + side % sides;
    let mut faces = Vec::new();
    for side in 0..sides {
        faces.extend([
            [0, at(0, side + 1), at(0, side)],
            [1, at(rings - 1, side), at(rings - 1, side + 1)],
        ]);
        for ring in 1..rings {
            let [p, q, r, s] =
                [at(ring - 1, side), at(ring - 1, side + 1), at(ring, side + 1), at(ring, side)];
            faces.extend([[p, q, r], [p, r, s]]);
        }
    }
    Mesh::new(vertices, faces).expect(SIZES)
}
