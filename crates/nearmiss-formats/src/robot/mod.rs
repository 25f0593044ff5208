//! Robots as ROS describes them: URDF and SRDF.

mod geometry;
mod packages;
mod srdf;
mod table;
mod urdf;
mod write;

pub use packages::Packages;
pub use srdf::Srdf;
pub use table::parse_configurations;
pub use urdf::parse_urdf;
pub use write::{srdf as write_srdf, urdf as write_urdf};

use crate::SceneError;
use crate::xml::Element;

/// The `<robot>` of a file that xacro has been run on.
fn root(text: &str) -> Result<Element<'_>, SceneError> {
    let root = Element::parse(text)?;
    let is_macro = |element: &&Element| {
        element.name.starts_with("xacro:")
            || element.values().any(|it| it.contains("${") || it.contains("$("))
    };
    // Gazebo's and the controllers' settings are not read, and may keep their substitutions.
    let is_read = |it: &&Element| ["link", "joint"].contains(&&*it.name) || it.name.contains(':');
    let mut read = root.children.iter().filter(is_read).flat_map(|it| {
        it.children
            .iter()
            .filter(|it| it.name != "visual")
            .flat_map(Element::descendants)
            .chain([it])
    });
    if let Some(element) = read.find(is_macro) {
        return Err(element.error(
            "this is a xacro file; expand it first, as in `xacro arm.urdf.xacro > arm.urdf`",
        ));
    }
    drop(read);
    match &*root.name {
        "robot" => Ok(root),
        other => Err(root.error(format!(
            "this is <{other}>, and not the <robot> of a URDF or an SRDF; convert it"
        ))),
    }
}
