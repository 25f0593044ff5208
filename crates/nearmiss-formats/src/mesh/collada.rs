//! COLLADA 1.4 and 1.5: every geometry that the scene places, in metres.
//!
//! `up_axis` is ignored, as in ROS. A skinned mesh is taken in its bind shape.

use std::collections::hash_map::{Entry, HashMap};

use nalgebra::{Matrix4, Point3};
use nearmiss_geometry::{Pose, Vec3};

use super::builder::{MeshBuilder, check_counts, number, vertex_index};
use crate::SceneError;
use crate::error::quoted;
use crate::text::decode;
use crate::xml::Element;

/// Nodes may place each other, so that a short file stands for very many.
const MOST_PLACINGS: usize = 1_000_000;
const MOST_LEVELS: usize = 400;

struct Document<'a> {
    ids: HashMap<&'a str, Vec<&'a Element<'a>>>,
    /// Each geometry that is placed, with its matrix.
    placed: Vec<(&'a Element<'a>, Matrix4<f64>)>,
    placings: usize,
}

pub(super) fn parse(bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    let text = decode(bytes);
    let root = Element::parse(&text)?;
    if root.name != "COLLADA" {
        return Err(
            root.error(format!("this is <{}>, and not <COLLADA>; export it again", root.name))
        );
    }
    let mut document = Document { ids: HashMap::new(), placed: Vec::new(), placings: 0 };
    for (id, element) in root.descendants().filter_map(|it| Some((it.attribute("id")?, it))) {
        document.ids.entry(id).or_default().push(element);
    }
    let unit = root.child("asset").and_then(|asset| asset.child("unit"));
    let metres = unit.and_then(|unit| {
        Some(unit.numbers("`meter`", unit.attribute("meter")?.split_whitespace()))
    });
    let [metres] = metres.transpose()?.unwrap_or([1.0]);
    let in_metres = Matrix4::new_scaling(metres);
    let scene = match root.child("scene").and_then(|it| it.child("instance_visual_scene")) {
        Some(instance) => Some(document.find(instance, "url", &["visual_scene"])?),
        None => root.descendants().find(|it| it.name == "visual_scene"),
    };
    match scene {
        Some(scene) => document.place(scene, in_metres, 0)?,
        None => document.placed.extend(
            root.descendants().filter(|it| it.name == "geometry").map(|it| (it, in_metres)),
        ),
    }

    let (mut read, mut counts) = (HashMap::new(), [0, 0]);
    for &(geometry, _) in &document.placed {
        let own = match read.entry(std::ptr::from_ref(geometry)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(document.geometry(geometry)?),
        };
        counts = [counts[0] + own.vertex_count(), counts[1] + own.triangle_count()];
        check_counts(counts[0], counts[1]).map_err(|fault| geometry.error(fault))?;
    }
    let mut mesh = MeshBuilder::default();
    for (geometry, matrix) in &document.placed {
        let is_mirrored = matrix.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
        let place = |vertex: &Vec3| matrix.transform_point(&Point3::from(*vertex)).into();
        mesh.append(&read[&std::ptr::from_ref(*geometry)], place, is_mirrored)
            .map_err(|fault| geometry.error(fault))?;
    }
    Ok(mesh)
}

impl<'a> Document<'a> {
    /// The element that an attribute points to. Exporters reuse an id for elements of different
    /// kinds.
    fn find(
        &self,
        from: &Element,
        attribute: &str,
        kinds: &[&str],
    ) -> Result<&'a Element<'a>, SceneError> {
        let url = from.require(attribute)?;
        let named = self.ids.get(url.strip_prefix('#').unwrap_or(url)).into_iter().flatten();
        named.copied().find(|it| kinds.contains(&&*it.name)).ok_or_else(|| {
            from.error(format!(
                "this file has no <{}> {}; export all of it to one file",
                kinds[0],
                quoted(url)
            ))
        })
    }

    fn place(
        &mut self,
        node: &'a Element<'a>,
        mut matrix: Matrix4<f64>,
        level: usize,
    ) -> Result<(), SceneError> {
        self.placings += 1 + node.children.len();
        if self.placings > MOST_PLACINGS || level > MOST_LEVELS {
            return Err(node
                .error("the nodes place themselves, or over a million others; flatten the scene"));
        }
        for child in &node.children {
            matrix *= transform(child)?;
        }
        for child in &node.children {
            match &*child.name {
                "node" => self.place(child, matrix, level + 1)?,
                "instance_node" => {
                    self.place(self.find(child, "url", &["node"])?, matrix, level + 1)?
                }
                "instance_geometry" => {
                    self.placed.push((self.find(child, "url", &["geometry"])?, matrix))
                }
                "instance_controller" => {
                    let (mut source, mut matrix) =
                        (self.find(child, "url", &["controller"])?, matrix);
                    // A skin may lie over a morph.
                    for kinds in [&["geometry", "controller"][..], &["geometry"]] {
                        let Some(inner) = source.child("skin").or(source.child("morph")) else {
                            break;
                        };
                        matrix *= inner
                            .child("bind_shape_matrix")
                            .map_or(Ok(Matrix4::identity()), transform)?;
                        source = self.find(inner, "source", kinds)?;
                    }
                    self.placed.push((source, matrix));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Splines and lines are no part of a surface.
    fn geometry(&self, geometry: &Element) -> Result<MeshBuilder, SceneError> {
        let mut built = MeshBuilder::default();
        if let Some(other) = geometry.child("brep").or(geometry.child("convex_mesh")) {
            return Err(other.error(format!("<{}> is not supported; export triangles", other.name)));
        }
        let Some(mesh) = geometry.child("mesh") else { return Ok(built) };
        let input = with_semantic(mesh.needed("vertices")?, "POSITION")?;
        let source = self.find(input, "source", &["source"])?;
        let (array, accessor) =
            (source.needed("float_array")?, source.needed("technique_common")?.needed("accessor")?);
        let numbers: Vec<f64> =
            array.words().map(number).collect::<Result<_, _>>().map_err(|it| array.error(it))?;
        let (count, offset, stride) = (
            whole(accessor, "count", 0)?,
            whole(accessor, "offset", 0)?,
            whole(accessor, "stride", 3)?,
        );
        let mut rows = numbers.get(offset..).unwrap_or_default().chunks(stride.max(1));
        for _ in 0..count {
            let fault = || {
                format!(
                    "this has fewer than the {count} points of three numbers that it declares; \
                     export it again"
                )
            };
            let point = rows
                .next()
                .and_then(<[f64]>::first_chunk)
                .ok_or_else(|| accessor.error(fault()))?;
            built.add_vertex(*point).map_err(|fault| array.error(fault))?;
        }
        for list in &mesh.children {
            if ["triangles", "polylist", "polygons", "trifans", "tristrips"].contains(&&*list.name)
            {
                add_faces(list, &mut built)?;
            }
        }
        Ok(built)
    }
}

fn with_semantic<'a>(
    parent: &'a Element<'a>,
    semantic: &str,
) -> Result<&'a Element<'a>, SceneError> {
    let found = parent.all("input").find(|input| input.attribute("semantic") == Some(semantic));
    found.ok_or_else(|| {
        parent.error(format!("<{}> has no input {semantic}; export it again", parent.name))
    })
}

fn whole(element: &Element, name: &str, usual: usize) -> Result<usize, SceneError> {
    element.attribute(name).map_or(Ok(usual), |text| {
        let fault = || element.error(format!("`{name}` is {}; write a whole number", quoted(text)));
        text.parse::<u32>().map(|it| it as usize).map_err(|_| fault())
    })
}

/// The identity for an element that is no transform.
fn transform(element: &Element) -> Result<Matrix4<f64>, SceneError> {
    let (what, words) = (&format!("<{}>", element.name), element.words());
    Ok(match &*element.name {
        "matrix" | "bind_shape_matrix" => {
            Matrix4::from_row_slice(&element.numbers::<16>(what, words)?)
        }
        "translate" => Matrix4::new_translation(&Vec3::from(element.numbers::<3>(what, words)?)),
        "scale" => Matrix4::new_nonuniform_scaling(&Vec3::from(element.numbers::<3>(what, words)?)),
        "rotate" => {
            let [x, y, z, degrees] = element.numbers(what, words)?;
            let axis = nearmiss_geometry::convex::unit(&Vec3::new(x, y, z));
            axis.map_or(Pose::IDENTITY, |axis| Pose::about(&axis, degrees.to_radians()))
                .rotation()
                .to_homogeneous()
        }
        "lookat" | "skew" => {
            return Err(
                element.error(format!("{what} is not supported; export transforms as matrices"))
            );
        }
        _ => Matrix4::identity(),
    })
}

/// A corner has an index for each input, of which only the vertex's matters.
fn add_faces(list: &Element, mesh: &mut MeshBuilder) -> Result<(), SceneError> {
    if let Some(holed) = list.child("ph") {
        return Err(holed.error("polygons with holes are not supported; export triangles"));
    }
    if list.child("p").is_none() {
        return Ok(());
    }
    let before = mesh.triangle_count();
    let offsets = list.all("input").map(|input| whole(input, "offset", 0));
    let stride = offsets.collect::<Result<Vec<_>, _>>()?.into_iter().max().unwrap_or(0) + 1;
    let offset = whole(with_semantic(list, "VERTEX")?, "offset", 0)?;
    for indices in list.all("p") {
        let vertex = |word| vertex_index(number(word)?, mesh.vertex_count());
        let corners: Result<Vec<u32>, String> =
            indices.words().skip(offset).step_by(stride).map(vertex).collect();
        let corners = corners.map_err(|fault| indices.error(fault))?;
        let added = match &*list.name {
            "triangles" => corners.chunks(3).try_for_each(|face| mesh.add_face(face)),
            "polylist" => {
                let mut rest = &corners[..];
                let mut sizes = list.needed("vcount")?.words();
                let fault =
                    || "the counts of corners do not match the indices; export it again".to_owned();
                let added = sizes.try_for_each(|size| {
                    mesh.add_face_or_line(
                        size.parse()
                            .ok()
                            .and_then(|it: usize| rest.split_off(..it))
                            .ok_or_else(fault)?,
                    )
                });
                added.and_then(|()| rest.is_empty().then_some(()).ok_or_else(fault))
            }
            "polygons" => mesh.add_face_or_line(&corners),
            kind => (2..corners.len()).try_for_each(|last| {
                let [a, b] = if kind == "trifans" {
                    [0, last - 1]
                } else {
                    [last - 2 + last % 2, last - 1 - last % 2]
                };
                mesh.add_face(&[corners[a], corners[b], corners[last]])
            }),
        };
        added.map_err(|fault| indices.error(fault))?;
    }
    let (declared, found) = (whole(list, "count", 0)?, mesh.triangle_count() - before);
    if list.name == "triangles" && found < declared {
        return Err(list.error(format!(
            "this declares {declared} triangles, but lists {found}; export it again"
        )));
    }
    Ok(())
}
