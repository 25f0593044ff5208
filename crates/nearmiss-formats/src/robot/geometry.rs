//! The `<collision>` and `<origin>` elements of a URDF.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_geometry::convex::Curved;
use nearmiss_geometry::robot::{Part, Shape};
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::Packages;
use crate::xml::Element;
use crate::{Linked, SceneError, parse_mesh};

/// Reads each mesh once.
pub(super) struct Meshes<'a, 'b> {
    pub(super) folder: &'a Path,
    pub(super) packages: &'a Packages,
    pub(super) linked: &'a mut Linked<'b>,
    pub(super) known: HashMap<PathBuf, Arc<Mesh>>,
}

/// The numbers of an attribute, if it is there.
pub(super) fn numbers<const N: usize>(
    element: &Element,
    name: &str,
) -> Result<Option<[f64; N]>, SceneError> {
    let what = format!("`{name}` of <{}>", element.name);
    element.attribute(name).map(|text| element.numbers(&what, text.split_whitespace())).transpose()
}

fn required<const N: usize>(element: &Element, name: &str) -> Result<[f64; N], SceneError> {
    element.require(name)?;
    Ok(numbers(element, name)?.unwrap_or([0.0; N]))
}

/// That of a joint or a collision.
pub(super) fn origin(parent: &Element) -> Result<Pose, SceneError> {
    let Some(origin) = parent.child("origin") else { return Ok(Pose::IDENTITY) };
    let vector =
        |name| Ok::<_, SceneError>(Vec3::from(numbers::<3>(origin, name)?.unwrap_or_default()));
    let pose = match numbers(origin, "quat_xyzw")? {
        Some(quaternion) => Pose::new(vector("xyz")?, quaternion),
        None => Pose::from_roll_pitch_yaw(vector("xyz")?, vector("rpy")?),
    };
    pose.map_err(|error| origin.error(error.to_string()))
}

impl Meshes<'_, '_> {
    pub(super) fn part(&mut self, collision: &Element) -> Result<Part, SceneError> {
        const KNOWN: &str = "a <box>, <cylinder>, <sphere>, <capsule> or <mesh>";
        let geometry = collision.needed("geometry")?;
        let [shape] = &geometry.children[..] else {
            return Err(
                geometry.error(format!("<geometry> needs exactly one shape; give it {KNOWN}"))
            );
        };
        let size = |name| required::<1>(shape, name).map(|[size]| size);
        let primitive = match shape.name.rsplit(':').next().unwrap_or_default() {
            "mesh" => return Ok(Part::new(Shape::Mesh(self.mesh(shape)?), origin(collision)?)),
            "box" => Shape::cuboid(required::<3>(shape, "size")?.into()),
            "sphere" => Shape::curved(Curved::Sphere(size("radius")?)),
            "cylinder" => {
                Shape::curved(Curved::Cylinder { radius: size("radius")?, length: size("length")? })
            }
            "capsule" => {
                Shape::curved(Curved::Capsule { radius: size("radius")?, length: size("length")? })
            }
            "cone" => {
                Shape::curved(Curved::Cone { radius: size("radius")?, length: size("length")? })
            }
            "ellipsoid" => {
                Shape::curved(Curved::Ellipsoid(Vec3::new(size("a")?, size("b")?, size("c")?)))
            }
            other => {
                return Err(shape.error(format!("<{other}> is no shape of a URDF; use {KNOWN}")));
            }
        };
        Ok(Part::new(
            primitive.map_err(|error| shape.error(error.to_string()))?,
            origin(collision)?,
        ))
    }

    fn mesh(&mut self, element: &Element) -> Result<Arc<Mesh>, SceneError> {
        let address = element.require("filename")?;
        let unread = |fault: String| {
            element.error(format!("the collision mesh `{address}` cannot be read: {fault}"))
        };
        let path = self.packages.find(address, self.folder).map_err(unread)?;
        if !self.known.contains_key(&path) {
            let bytes = (self.linked)(&path)
                .map_err(|error| unread(format!("{}: {error}", path.display())))?;
            let mesh = parse_mesh(&path, &bytes, self.linked)
                .map_err(|error| unread(error.to_string()))?;
            self.known.insert(path.clone(), mesh.into());
        }
        let scale = match numbers::<1>(element, "scale") {
            Ok(one) => Vec3::repeat(one.map_or(1.0, |[all]| all)),
            Err(_) => required::<3>(element, "scale")?.into(),
        };
        if scale.iter().any(|&factor| factor == 0.0) {
            return Err(
                element.error("a scale of 0 flattens the mesh; give three factors other than 0")
            );
        }
        if scale == Vec3::repeat(1.0) {
            return Ok(self.known[&path].clone());
        }
        self.known[&path].scaled(&scale).map(Arc::new).map_err(|error| unread(error.to_string()))
    }
}
