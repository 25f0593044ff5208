//! The skins and the animations of a glTF file, as one rig.
//!
//! Its bones are the joints, the nodes that hold a mesh without a skin, and all their ancestors.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use nearmiss_geometry::Pose;
use nearmiss_geometry::rig::{Bone, Joint, Rig};
use serde::Deserialize;

use super::animations::{Animation, ClipReader};
use super::buffers::Buffers;
use super::document::{Container, Document};
use super::nodes;
use super::skins::{Binder, Skin};
use crate::SceneError;
use crate::mesh::Linked;
use crate::mesh::builder::MeshBuilder;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Rigging {
    nodes: Vec<Named>,
    skins: Vec<Skin>,
    animations: Vec<Animation>,
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

pub(in crate::mesh) fn parse_rig(
    path: &Path,
    bytes: &[u8],
    linked: &mut Linked<'_>,
) -> Result<Option<Rig>, SceneError> {
    let container = Container::open(bytes)?;
    let (document, rigging) = (Document::parse(&container)?, container.read::<Rigging>()?);
    if rigging.skins.is_empty() && rigging.animations.is_empty() {
        return Ok(None);
    }
    rigging
        .rig(&document, &Buffers::new(&document, container.binary.as_deref(), path, linked))
        .map(Some)
}

/// The mesh as its skins put it, without any animation.
pub(super) fn at_rest(
    container: &Container<'_>,
    document: &Document,
    buffers: &Buffers<'_, '_>,
) -> Result<MeshBuilder, SceneError> {
    let rig = Rigging { animations: Vec::new(), ..container.read()? }.rig(document, buffers)?;
    let (mut frames, mut builder) = (Vec::new(), MeshBuilder::default());
    rig.pose(&Pose::IDENTITY, None, &mut frames);
    let mesh = rig.skin(&frames, None)?;
    mesh.vertices()
        .iter()
        .try_for_each(|&vertex| builder.add_vertex(vertex.into()))
        .map_err(SceneError::new)?;
    mesh.indices().iter().try_for_each(|face| builder.add_face(face)).map_err(SceneError::new)?;
    Ok(builder)
}

impl Rigging {
    fn rig(&self, document: &Document, buffers: &Buffers<'_, '_>) -> Result<Rig, SceneError> {
        let morphed: HashSet<usize> =
            self.animations.iter().flat_map(Animation::morphed_nodes).collect();
        let binder = Binder { document, skins: &self.skins, buffers };
        let mut skinned = binder.bind(|node| morphed.contains(&node)).map_err(SceneError::new)?;
        let (bones, places) = self.bones(document, &skinned.joints).map_err(SceneError::new)?;
        skinned.joints.iter_mut().for_each(|joint| joint.bone = places[&joint.bone]);
        let reader = ClipReader { document, buffers, bones: &places, morphs: &skinned.morphs_of };
        let clips = reader.clips(&self.animations).map_err(SceneError::new)?;
        Rig::new(bones, skinned.joints, skinned.mesh.finish()?, skinned.weights, clips)
            .and_then(|rig| rig.with_morphs(skinned.morphs))
            .map_err(|error| SceneError::new(format!("{error}; export the file again")))
    }

    /// The bones, depth first, and the place among them of each one's node. The nodes are known to
    /// form trees.
    fn bones(
        &self,
        document: &Document,
        joints: &[Joint],
    ) -> Result<(Vec<Bone>, HashMap<usize, usize>), String> {
        let (all, mut order) = (&document.nodes, Vec::new());
        let mut pending: Vec<_> =
            nodes::roots(all)?.into_iter().rev().map(|root| (root, None)).collect();
        while let Some((node, parent)) = pending.pop() {
            order.push((node, parent));
            pending.extend(all[node].children.iter().rev().map(|&child| (child, Some(node))));
        }
        let mut is_wanted = vec![false; all.len()];
        joints.iter().for_each(|joint| is_wanted[joint.bone] = true);
        for (node, parent) in order.iter().rev().filter_map(|&(node, parent)| Some((node, parent?)))
        {
            is_wanted[parent] |= is_wanted[node];
        }
        order.retain(|&(node, _)| is_wanted[node]);
        let places: HashMap<usize, usize> =
            order.iter().enumerate().map(|(place, &(node, _))| (node, place)).collect();
        let bone = |&(node, parent): &(usize, Option<usize>)| {
            let (base, rest) = nodes::place_of(&all[node])?;
            let name = self.nodes[node].name.clone().filter(|name| !name.is_empty());
            Ok(Bone {
                name: name.unwrap_or_else(|| format!("node-{node}")),
                parent: parent.map(|node| places[&node]),
                base,
                rest,
            })
        };
        Ok((order.iter().map(bone).collect::<Result<_, String>>()?, places))
    }
}
