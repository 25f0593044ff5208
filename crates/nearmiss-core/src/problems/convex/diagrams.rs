//! Wrong samples of two convex solids, for the report's 3D view.

use nearmiss_geometry::Pose;
use nearmiss_geometry::convex::Separation;

use super::scene::ConvexScene;
use crate::diagram::{convex, length};
use crate::problem::{Diagram, Role};

/// Both solids with their true witness points, and those of an answer that has any.
pub(super) fn of(scene: &ConvexScene, sample: usize, said: Option<&Separation>) -> Option<Diagram> {
    let (mut diagram, pose) = (Diagram::new(["A", "B"]), scene.poses[sample]);
    let (is, [a, b]) = convex::separation(scene.pair(), &pose)?;
    diagram.mesh(Role::A, a, Pose::IDENTITY);
    diagram.mesh(Role::B, b, pose);
    diagram.caption = match is.distance {
        gap if gap > 0.0 => format!("The solids are {} apart.", length(gap)),
        gap => format!("The solids overlap by {}.", length(gap.abs())),
    };
    if !scene.has_polytopes() {
        diagram.caption += " A curved shape is drawn in facets, which shrink towards the contact.";
    }
    let label = "the true witness points and normal";
    diagram.witnesses(Role::Truth, label, [is.on_a, is.on_b]);
    diagram.arrow(Role::Truth, label, is.on_a, is.normal);
    diagram.look_between(if is.distance > 0.0 { [is.on_a, is.on_b] } else { [is.on_b, is.on_a] });
    match said {
        Some(said) if said.on_a.x.is_finite() => {
            let label = "the reported witness points and normal";
            diagram.witnesses(Role::Reported, label, [said.on_a, said.on_b]);
            diagram.arrow(Role::Reported, label, said.on_a, said.normal);
            diagram.keep_in_view([said.on_a, said.on_b]);
        }
        Some(said) => diagram.arrow(Role::Reported, "the reported normal", is.on_a, said.normal),
        None => {}
    }
    Some(diagram)
}
