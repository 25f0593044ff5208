//! The scene's meshes as one, each vertex bound to joints: those of its skin, or else to its own
//! node.

use std::collections::HashMap;
use std::ops::Range;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::rig::{Affine, Joint, Morph};
use serde::Deserialize;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Document;
use super::nodes::{self, Placement};
use super::primitive::Primitive;
use super::{contents, item};
use crate::mesh::builder::MeshBuilder;

/// Each copy of a mesh gets its own, and a small file can ask for many.
const MOST_DISPLACEMENTS: usize = 100_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

#[derive(Default)]
pub(super) struct Skinned {
    pub(super) mesh: MeshBuilder,
    /// They still name nodes, and not bones.
    pub(super) joints: Vec<Joint>,
    pub(super) weights: Vec<Vec<(u32, f64)>>,
    pub(super) morphs: Vec<Morph>,
    /// The morphs of each node whose weights are animated.
    pub(super) morphs_of: HashMap<usize, Range<usize>>,
    /// Where the joints of each skin start.
    skins: HashMap<usize, usize>,
    displacements: usize,
}

pub(super) struct Binder<'a, 'b, 'r> {
    pub(super) document: &'a Document,
    pub(super) skins: &'a [Skin],
    pub(super) buffers: &'a Buffers<'b, 'r>,
}

impl Binder<'_, '_, '_> {
    /// `is_morphed` tells whether an animation sets the weights of a node.
    pub(super) fn bind(&self, is_morphed: impl Fn(usize) -> bool) -> Result<Skinned, String> {
        let ((placements, meshes), mut all) = (contents(self.document)?, Skinned::default());
        let transforms =
            nodes::world_transforms(&self.document.nodes, &nodes::roots(&self.document.nodes)?)?;
        for placement in placements.iter().filter(|placement| !meshes[placement.mesh].is_empty()) {
            let node = placement
                .node
                .ok_or("the file has no `nodes`, and so no bones; export it again")?;
            let primitives = &meshes[placement.mesh];
            if is_morphed(node) {
                let targets =
                    primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
                let rest =
                    |target| placement.weights(self.document).get(target).copied().unwrap_or(0.0);
                all.morphs_of.insert(node, all.morphs.len()..all.morphs.len() + targets);
                all.morphs.extend(
                    (0..targets)
                        .map(|target| Morph { rest: rest(target), displacements: Vec::new() }),
                );
            }
            placement.for_each_copy(self.document, self.buffers, |copy| {
                primitives.iter().try_for_each(|primitive| {
                    self.add(&mut all, (placement, node), primitive, copy, &transforms)
                })
            })?;
        }
        Ok(all)
    }

    /// Adds one copy of a primitive. `transforms` are those of all nodes at rest.
    fn add(
        &self,
        all: &mut Skinned,
        (placement, node): (&Placement, usize),
        primitive: &Primitive,
        copy: &Affine,
        transforms: &[Affine],
    ) -> Result<(), String> {
        let part = primitive.read(placement.weights(self.document), self.document, self.buffers)?;
        let weights = match self.document.nodes[node]
            .skin
            .filter(|_| !primitive.influences.is_empty())
        {
            Some(_) if placement.is_instanced() => {
                return Err(format!(
                    "`nodes[{node}]` has both a skin and instances; export each instance as a node"
                ));
            }
            Some(skin) => {
                let first = *all.skins.entry(skin).or_insert(all.joints.len());
                if first == all.joints.len() {
                    all.joints.extend(
                        self.joints(skin).map_err(|fault| format!("`skins[{skin}]`: {fault}"))?,
                    );
                }
                self.weights(primitive, &part.kept, first, self.skins[skin].joints.len())
                    .map_err(|fault| format!("{}: {fault}", primitive.name))?
            }
            None => {
                all.joints.push(Joint { bone: node, inverse_bind: Affine::IDENTITY });
                vec![vec![(all.joints.len() as u32 - 1, 1.0)]; part.kept.len()]
            }
        };
        // What counts for the winding is what moves the vertices, and the node of a skinned mesh
        // does not.
        let handedness = |&(joint, weight): &(u32, f64)| {
            let Joint { bone, inverse_bind } = &all.joints[joint as usize];
            if transforms[*bone].after(inverse_bind).after(copy).mirrors() {
                -weight
            } else {
                weight
            }
        };
        let mirrors = weights.iter().flatten().map(handedness).sum::<f64>() < 0.0;
        let first = all.mesh.vertex_count() as u32;
        primitive.add_to(&mut all.mesh, &part, copy, mirrors)?;
        all.weights.extend(weights);

        for (target, morph) in all.morphs_of.get(&node).cloned().unwrap_or_default().enumerate() {
            all.displacements += part.kept.len();
            if all.displacements > MOST_DISPLACEMENTS {
                return Err(format!(
                    "the animated morph targets have over {MOST_DISPLACEMENTS} vertices; export \
                     fewer"
                ));
            }
            let moved = (first..).zip(primitive.displacements(
                target,
                &part.kept,
                self.document,
                self.buffers,
            )?);
            let moved = moved
                .filter(|(_, by)| *by != Vec3::zeros())
                .map(|(vertex, by)| (vertex, copy.linear * by));
            all.morphs[morph].displacements.extend(moved);
        }
        Ok(())
    }

    fn joints(&self, skin: usize) -> Result<Vec<Joint>, String> {
        let Skin { joints, inverse_bind_matrices } = item(self.skins, "skins", skin)?;
        let binds = inverse_bind_matrices
            .map(|index| Accessor::<16>::new(self.document, self.buffers, index))
            .transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.count < joints.len()) {
            return Err(
                "it has fewer `inverseBindMatrices` than joints; export the file again".into()
            );
        }
        let joint = |(index, &bone): (usize, &usize)| {
            item(&self.document.nodes, "nodes", bone)?;
            let inverse_bind = binds
                .as_ref()
                .map_or(Ok(Affine::IDENTITY), |binds| nodes::from_columns(&binds.get(index)))?;
            Ok(Joint { bone, inverse_bind })
        };
        joints.iter().enumerate().map(joint).collect()
    }

    /// The skin has `count` joints, which start at `first` among all.
    fn weights(
        &self,
        part: &Primitive,
        vertices: &[u32],
        first: usize,
        count: usize,
    ) -> Result<Vec<Vec<(u32, f64)>>, String> {
        let mut all = vec![Vec::new(); vertices.len()];
        for set in &part.influences {
            let [joints, weights] =
                set.map(|index| Accessor::<4>::new(self.document, self.buffers, index));
            let (joints, weights) = (joints?, weights?);
            for (own, vertex) in all.iter_mut().zip(vertices.iter().map(|&vertex| vertex as usize))
            {
                if vertex >= joints.count.min(weights.count) {
                    return Err(
                        "it has fewer joints or weights than vertices; export the file again"
                            .into(),
                    );
                }
                for (joint, weight) in
                    joints.get(vertex).into_iter().zip(weights.get(vertex)).filter(|it| it.1 != 0.0)
                {
                    if !(0.0..count as f64).contains(&joint) {
                        return Err(format!(
                            "vertex {vertex} names joint {joint}, and the skin has {count}; export \
                             the file again"
                        ));
                    }
                    own.push((first as u32 + joint as u32, weight));
                }
            }
        }
        Ok(all)
    }
}
