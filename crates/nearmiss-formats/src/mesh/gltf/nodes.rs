//! The hierarchy of nodes: which meshes the scene shows, and where.

use nearmiss_geometry::rig::{self, Affine};
use nearmiss_geometry::{Mat3, Pose, Vec3};

use super::accessor::{self, Accessor};
use super::buffers::Buffers;
use super::document::{Copies, Document, Node};
use super::item;

/// A node's place in its parent: a fixed map, and then what keyframes may change.
pub(super) fn place_of(node: &Node) -> Result<(Affine, rig::Placement), String> {
    match node.matrix.as_deref() {
        None => Ok((Affine::IDENTITY, composed(node.translation, node.rotation, node.scale)?)),
        Some(matrix) => Ok((from_columns(matrix)?, rig::Placement::at(Vec3::zeros()))),
    }
}

pub(super) fn from_columns(
    &[a, b, c, p, d, e, f, q, g, h, i, r, x, y, z, w]: &[f64; 16],
) -> Result<Affine, String> {
    match [p, q, r, w - 1.0].iter().all(|entry| entry.abs() < 1e-5) {
        true => {
            Ok(Affine { linear: Mat3::new(a, d, g, b, e, h, c, f, i), shift: Vec3::new(x, y, z) })
        }
        false => {
            Err("the last row of its `matrix` is not 0, 0, 0, 1; write it column by column".into())
        }
    }
}

fn composed(
    shift: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Result<rig::Placement, String> {
    let rotation = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    Pose::new(Vec3::zeros(), rotation)
        .map_err(|_| "its rotation is zero or not finite; for none, write [0, 0, 0, 1]")?;
    Ok(rig::Placement {
        translation: shift.unwrap_or_default().into(),
        rotation,
        scale: scale.unwrap_or([1.0; 3]).into(),
    })
}

/// A mesh that the scene shows.
pub(super) struct Placement {
    /// It exists.
    pub(super) mesh: usize,
    /// Unless the file has no nodes.
    pub(super) node: Option<usize>,
    /// The node's, into the scene.
    pub(super) transform: Affine,
    /// Each copy is transformed within the node.
    copies: Option<Copies>,
}

impl Placement {
    /// The weights of the mesh's morph targets. Those beyond them are zero.
    pub(super) fn weights<'a>(&self, document: &'a Document) -> &'a [f64] {
        let own = self
            .node
            .map(|node| &document.nodes[node].weights)
            .filter(|weights| !weights.is_empty());
        own.unwrap_or(&document.meshes[self.mesh].weights)
    }

    pub(super) fn is_instanced(&self) -> bool {
        self.copies.is_some()
    }

    pub(super) fn copies(&self, document: &Document) -> Result<usize, String> {
        let Some(Copies { translation, rotation, scale }) = self.copies else { return Ok(1) };
        let counts = [translation, rotation, scale]
            .into_iter()
            .flatten()
            .map(|index| accessor::count(document, index));
        match &counts.collect::<Result<Vec<_>, _>>()?[..] {
            [] => Ok(1),
            [first, others @ ..] if others.iter().all(|other| other == first) => Ok(*first),
            _ => Err(format!(
                "the instances of `meshes[{}]` have unequal counts; export the file again",
                self.mesh
            )),
        }
    }

    /// Calls `place` with each copy's transform within the node.
    pub(super) fn for_each_copy(
        &self,
        document: &Document,
        buffers: &Buffers<'_, '_>,
        mut place: impl FnMut(&Affine) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(copies) = self.copies else { return place(&Affine::IDENTITY) };
        let vectors = |index: Option<usize>| {
            index.map(|index| Accessor::<3>::new(document, buffers, index)).transpose()
        };
        let (shifts, scales) = (vectors(copies.translation)?, vectors(copies.scale)?);
        let turns = copies
            .rotation
            .map(|index| Accessor::<4>::new(document, buffers, index))
            .transpose()?;
        (0..self.copies(document)?).try_for_each(|copy| {
            let [shift, scale] =
                [&shifts, &scales].map(|all| all.as_ref().map(|all| all.get(copy)));
            let own = composed(shift, turns.as_ref().map(|all| all.get(copy)), scale)
                .map_err(|fault| format!("instance {copy} of `meshes[{}]`: {fault}", self.mesh))?;
            place(&own.affine())
        })
    }
}

/// The meshes of the default scene, or else of the first that has nodes, or else of all nodes;
/// depth first. A file without nodes is a library of meshes, and each is taken as it lies.
pub(super) fn placements(document: &Document) -> Result<Vec<Placement>, String> {
    let nodes = &document.nodes;
    if nodes.is_empty() {
        let unplaced =
            |mesh| Placement { mesh, node: None, transform: Affine::IDENTITY, copies: None };
        return Ok((0..document.meshes.len()).map(unplaced).collect());
    }
    let roots = roots(nodes)?;
    let transforms = world_transforms(nodes, &roots)?;
    let scene = match document.scene {
        Some(index) if !document.scenes.is_empty() => {
            Some(item(&document.scenes, "scenes", index)?)
        }
        _ => document.scenes.iter().find(|scene| !scene.nodes.is_empty()),
    };
    let mut pending: Vec<usize> =
        scene.map_or(&roots, |scene| &scene.nodes).iter().rev().copied().collect();
    let (mut seen, mut placements) = (vec![false; nodes.len()], Vec::new());
    while let Some(index) = pending.pop() {
        let node = item(nodes, "nodes", index)?;
        // Some exporters list children in the scene too. A node still has only one place.
        if std::mem::replace(&mut seen[index], true) {
            continue;
        }
        pending.extend(node.children.iter().rev());
        if let Some(mesh) = node.mesh {
            item(&document.meshes, "meshes", mesh)
                .map_err(|fault| format!("`nodes[{index}]`: {fault}"))?;
            let copies =
                node.extensions.instancing.as_ref().map(|instancing| instancing.attributes);
            placements.push(Placement {
                mesh,
                node: Some(index),
                transform: transforms[index],
                copies,
            });
        }
    }
    Ok(placements)
}

/// The nodes without a parent. glTF allows a node only one, which also keeps the scene from
/// doubling at each level.
pub(super) fn roots(nodes: &[Node]) -> Result<Vec<usize>, String> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, "nodes", child).map_err(|fault| format!("`nodes[{parent}]`: {fault}"))?;
            if let Some(first) = parents[child].replace(parent) {
                return Err(format!(
                    "`nodes[{child}]` is a child of `nodes[{first}]` and again of \
                     `nodes[{parent}]`; give each node one parent, and share meshes instead"
                ));
            }
        }
    }
    Ok((0..nodes.len()).filter(|&index| parents[index].is_none()).collect())
}

/// Each node's map into the scene.
pub(super) fn world_transforms(nodes: &[Node], roots: &[usize]) -> Result<Vec<Affine>, String> {
    let mut world = vec![None; nodes.len()];
    let mut pending: Vec<(usize, Affine)> =
        roots.iter().map(|&root| (root, Affine::IDENTITY)).collect();
    while let Some((index, outer)) = pending.pop() {
        let (base, own) =
            place_of(&nodes[index]).map_err(|fault| format!("`nodes[{index}]`: {fault}"))?;
        let transform = *world[index].insert(outer.after(&base).after(&own.affine()));
        pending.extend(nodes[index].children.iter().map(|&child| (child, transform)));
    }
    let in_cycle = |index| {
        format!(
            "the ancestors of `nodes[{index}]` form a cycle; break it, or export the file again"
        )
    };
    world
        .into_iter()
        .enumerate()
        .map(|(index, transform)| transform.ok_or_else(|| in_cycle(index)))
        .collect()
}
