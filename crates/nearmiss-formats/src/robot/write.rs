//! A robot as files that read back as the same, up to the rounding of its angles.

use std::fmt::Write;

use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::{Freedom, Robot, Shape};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use quick_xml::escape::escape;

fn three(vector: &Vec3) -> String {
    format!("{:?} {:?} {:?}", vector.x, vector.y, vector.z)
}

fn origin(pose: &Pose) -> String {
    format!(
        "<origin xyz=\"{}\" rpy=\"{}\"/>",
        three(pose.translation()),
        three(&pose.roll_pitch_yaw())
    )
}

/// Its URDF. `store` is given each mesh, and gives the name of its file.
///
/// Every freedom gets a joint of its own, and the root's pose one from a link above it.
pub fn urdf(robot: &Robot, store: &mut dyn FnMut(&Mesh) -> String) -> String {
    let mut text = format!("<robot name=\"{}\">\n  <link name=\"/world\"/>\n", escape(&robot.name));
    let mut is_named = vec![false; robot.variables.len()];
    for link in &robot.links {
        let name = escape(&link.name);
        let mut parent =
            link.parent.map_or("/world".into(), |it| escape(&robot.links[it].name).into_owned());
        let mut join = |child: String, [joint, kind, rest]: [String; 3]| {
            let ends = format!(
                "<parent link=\"{}\"/><child link=\"{child}\"/>",
                std::mem::replace(&mut parent, child.clone())
            );
            format!("  <joint name=\"{joint}\" type=\"{kind}\">{ends}{rest}</joint>\n")
        };
        let mut pose = link.origin;
        for (index, freedom @ &Freedom { axis, slides, multiplier, offset, .. }) in
            link.freedoms.iter().enumerate()
        {
            let Some(variable) = freedom.variable else {
                pose = pose.after(&freedom.pose(&[]));
                continue;
            };
            let (own, child) = (&robot.variables[variable], format!("{name}/{index}"));
            let [lower, upper] = own.limits;
            let mut rest = format!(
                "{}<axis xyz=\"{}\"/>",
                origin(&std::mem::replace(&mut pose, Pose::IDENTITY)),
                three(&axis)
            );
            _ = write!(
                rest,
                "<limit lower=\"{lower:?}\" upper=\"{upper:?}\" effort=\"0\" velocity=\"0\"/>"
            );
            let leads = (multiplier, offset, slides) == (1.0, 0.0, own.slides)
                && !std::mem::replace(&mut is_named[variable], true);
            if !leads {
                _ = write!(
                    rest,
                    "<mimic joint=\"{}\" multiplier=\"{multiplier:?}\" offset=\"{offset:?}\"/>",
                    escape(&own.name)
                );
            }
            let joint = if leads { escape(&own.name).into_owned() } else { child.clone() };
            let joint = join(
                child.clone(),
                [joint, if slides { "prismatic" } else { "revolute" }.into(), rest],
            );
            _ = writeln!(text, "{joint}  <link name=\"{child}\"/>");
        }
        let joint =
            join(name.to_string(), [format!("{name}/fixed"), "fixed".into(), origin(&pose)]);
        _ = writeln!(text, "{joint}  <link name=\"{name}\">");
        for part in &link.parts {
            let shape = shape(&part.shape, store).unwrap_or_default();
            _ = writeln!(
                text,
                "    <collision>{}<geometry><{shape}/></geometry></collision>",
                origin(&part.pose)
            );
        }
        text += "  </link>\n";
    }
    text + "</robot>\n"
}

fn shape(shape: &Shape, store: &mut dyn FnMut(&Mesh) -> String) -> Option<String> {
    let mut mesh = |mesh: &Mesh| format!("mesh filename=\"{}\"", escape(store(mesh)));
    let round = |name: &str, radius: f64, length: f64| {
        format!("{name} radius=\"{radius:?}\" length=\"{length:?}\"")
    };
    Some(match shape {
        Shape::Mesh(own) => mesh(own),
        Shape::Cloud { .. } => return None,
        Shape::Convex(convex) => match **convex {
            Convex::Hull(_) => mesh(&convex.mesh()?),
            Convex::Box(size, _) => format!("box size=\"{}\"", three(&size)),
            Convex::Curved(Curved::Sphere(radius)) => format!("sphere radius=\"{radius:?}\""),
            Convex::Curved(Curved::Ellipsoid(it)) => {
                format!("ellipsoid a=\"{:?}\" b=\"{:?}\" c=\"{:?}\"", it.x, it.y, it.z)
            }
            Convex::Curved(Curved::Capsule { radius, length }) => round("capsule", radius, length),
            Convex::Curved(Curved::Cylinder { radius, length }) => {
                round("cylinder", radius, length)
            }
            Convex::Curved(Curved::Cone { radius, length }) => round("cone", radius, length),
        },
    })
}

/// Its SRDF.
pub fn srdf(robot: &Robot) -> String {
    let pair = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|link| escape(&robot.links[link].name));
        format!("  <disable_collisions link1=\"{a}\" link2=\"{b}\"/>\n")
    };
    format!(
        "<robot name=\"{}\">\n{}</robot>\n",
        escape(&robot.name),
        String::from_iter(robot.allowed.iter().map(pair))
    )
}
