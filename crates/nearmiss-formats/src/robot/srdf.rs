//! The pairs of links that an SRDF lets touch.

use std::path::Path;

use nearmiss_geometry::robot::Robot;

use crate::SceneError;
use crate::text::decode;

/// What an SRDF says of collisions.
#[derive(Debug, Clone, Default)]
pub struct Srdf {
    /// Links that may touch any other, but for the pairs that are enabled.
    anything: Vec<String>,
    enabled: Vec<[String; 2]>,
    disabled: Vec<[String; 2]>,
}

impl Srdf {
    /// Reads one.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, SceneError> {
        let (text, mut srdf) = (decode(bytes), Self::default());
        let read = super::root(&text).and_then(|root| {
            if let Some(link) = root.child("link") {
                return Err(
                    link.error("this is a URDF; name it under `file`, and the SRDF under `srdf`")
                );
            }
            for element in &root.children {
                let pair = || {
                    Ok::<_, SceneError>([
                        element.require("link1")?.into(),
                        element.require("link2")?.into(),
                    ])
                };
                match &*element.name {
                    "disable_default_collisions" => {
                        srdf.anything.push(element.require("link")?.into())
                    }
                    "enable_collisions" => srdf.enabled.push(pair()?),
                    "disable_collisions" => srdf.disabled.push(pair()?),
                    _ => {}
                }
            }
            Ok(())
        });
        read.map(|()| srdf).map_err(|error| error.in_file(path))
    }

    /// Allows its pairs. One SRDF often serves several variants of a robot, so links that this one
    /// lacks are passed over, unless that leaves nothing.
    pub fn apply(&self, robot: &mut Robot) -> Result<(), String> {
        let find = |pairs: &[[String; 2]]| -> Vec<[usize; 2]> {
            pairs.iter().filter_map(|[a, b]| Some([robot.link(a)?, robot.link(b)?])).collect()
        };
        let (enabled, disabled) = (find(&self.enabled), find(&self.disabled));
        if let Some([a, b]) = self.disabled.first().filter(|_| disabled.is_empty()) {
            return Err(format!(
                "the robot has none of the SRDF's pairs of links, such as `{a}` and `{b}`; name \
                 this robot's SRDF"
            ));
        }
        for link in Vec::from_iter(self.anything.iter().filter_map(|name| robot.link(name))) {
            let is_enabled =
                |other: usize| enabled.contains(&[link, other]) || enabled.contains(&[other, link]);
            (0..robot.links.len())
                .filter(|&other| !is_enabled(other))
                .for_each(|other| robot.allow(link, other));
        }
        disabled.into_iter().for_each(|[a, b]| robot.allow(a, b));
        Ok(())
    }
}
