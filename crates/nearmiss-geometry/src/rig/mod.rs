//! A tree of bones, the keyframes that move it, and a mesh that follows it.

mod clip;

use serde::{Deserialize, Serialize};

pub use self::clip::{Channel, Clip, Interpolation, Overlay, Target};
use crate::{Mat3, Mesh, MeshError, Pose, Vec3};

/// A linear map and then a shift.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    /// It may scale, shear and mirror.
    pub linear: Mat3,
    /// Where the origin goes.
    pub shift: Vec3,
}

impl Affine {
    /// The map that moves nothing.
    pub const IDENTITY: Self = Self {
        linear: Mat3::new(1., 0., 0., 0., 1., 0., 0., 0., 1.),
        shift: Vec3::new(0., 0., 0.),
    };

    /// The map that applies `inner` first.
    #[inline]
    pub fn after(&self, inner: &Self) -> Self {
        Self { linear: self.linear * inner.linear, shift: self.apply(&inner.shift) }
    }

    /// Where a point goes.
    #[inline]
    pub fn apply(&self, point: &Vec3) -> Vec3 {
        self.linear * point + self.shift
    }

    /// Whether it turns a right hand into a left.
    pub fn mirrors(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// Its origin and its directions, without any scale.
    pub fn rigid(&self) -> Pose {
        Pose::along(&self.linear, self.shift)
    }
}

impl From<&Pose> for Affine {
    fn from(pose: &Pose) -> Self {
        Self { linear: *pose.rotation(), shift: *pose.translation() }
    }
}

/// What keyframes change: a scale, then a rotation, then a translation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// In the parent's frame.
    pub translation: Vec3,
    /// A quaternion `[x, y, z, w]`.
    pub rotation: [f64; 4],
    /// Along the bone's own axes.
    pub scale: Vec3,
}

impl Placement {
    /// A translation alone.
    pub fn at(translation: Vec3) -> Self {
        Self { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: Vec3::repeat(1.0) }
    }

    /// As one map. A quaternion of zero turns nothing.
    pub fn affine(&self) -> Affine {
        let turn = Pose::new(Vec3::zeros(), self.rotation).unwrap_or(Pose::IDENTITY);
        Affine {
            linear: turn.rotation() * Mat3::from_diagonal(&self.scale),
            shift: self.translation,
        }
    }
}

/// A node of the tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    /// What proxies and objects are attached by.
    pub name: String,
    /// An earlier bone, unless this is a root.
    pub parent: Option<usize>,
    /// A fixed map between the parent and the placement.
    pub base: Affine,
    /// Where no keyframe says otherwise.
    pub rest: Placement,
}

/// A bone as a vertex follows it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The bone.
    pub bone: usize,
    /// From the mesh's coordinates into the bone's, as they were when the two were bound.
    pub inverse_bind: Affine,
}

/// A morph target: a change of the mesh's shape, before the bones move it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    /// The weight that the rig's mesh has already, and keeps where no keyframe says otherwise.
    pub rest: f64,
    /// Each vertex that it moves, and how far for a weight of 1.
    pub displacements: Vec<(u32, Vec3)>,
}

/// Why parts do not make a rig.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RigError(String);

/// Bones, clips and a skinned mesh.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    bones: Vec<Bone>,
    joints: Vec<Joint>,
    mesh: Mesh,
    /// For each vertex its joints, the heaviest first, with weights that add up to 1.
    weights: Vec<Vec<(u32, f64)>>,
    clips: Vec<Clip>,
    morphs: Vec<Morph>,
}

impl Rig {
    /// `weights` gives each vertex its joints. They need not add up to 1, since files round them.
    pub fn new(
        bones: Vec<Bone>,
        joints: Vec<Joint>,
        mesh: Mesh,
        mut weights: Vec<Vec<(u32, f64)>>,
        clips: Vec<Clip>,
    ) -> Result<Self, RigError> {
        let check =
            |holds: bool, fault: &str| if holds { Ok(()) } else { Err(RigError(fault.into())) };
        check(
            bones.iter().enumerate().all(|(i, bone)| bone.parent < Some(i)),
            "a bone comes before its parent",
        )?;
        let named = joints.iter().map(|joint| joint.bone).chain(clips.iter().flat_map(Clip::bones));
        check(
            named.max() < Some(bones.len()),
            "a joint or a keyframe names a bone that does not exist",
        )?;
        check(
            weights.len() == mesh.vertices().len(),
            "the weights are not as many as the vertices",
        )?;
        for (vertex, own) in weights.iter_mut().enumerate() {
            own.retain(|&(_, weight)| weight != 0.0);
            let total: f64 = own.iter().map(|(_, weight)| weight).sum();
            if own.iter().any(|&(joint, weight)| joint as usize >= joints.len() || weight < 0.0)
                || !total.is_normal()
            {
                return Err(RigError(format!(
                    "vertex {vertex} (counting from 0) has no positive weights on joints that exist"
                )));
            }
            own.iter_mut().for_each(|(_, weight)| *weight /= total);
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        Ok(Self { bones, joints, mesh, weights, clips, morphs: Vec::new() })
    }

    /// The same rig with the morphs whose weights its clips set.
    pub fn with_morphs(self, morphs: Vec<Morph>) -> Result<Self, RigError> {
        let is_valid = |(vertex, by): &(u32, Vec3)| {
            (*vertex as usize) < self.weights.len() && by.sum().is_finite()
        };
        match morphs.iter().all(|morph| morph.displacements.iter().all(is_valid)) {
            true => Ok(Self { morphs, ..self }),
            false => Err(RigError(
                "a morph target moves a vertex that does not exist, or by no finite length".into(),
            )),
        }
    }

    /// The same rig, so many times as large.
    pub fn scaled(mut self, factor: f64) -> Self {
        let scale = Affine { linear: Mat3::identity() * factor, ..Affine::IDENTITY };
        self.bones
            .iter_mut()
            .filter(|bone| bone.parent.is_none())
            .for_each(|root| root.base = scale.after(&root.base));
        self
    }

    /// Parents come before their children.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// What the weights refer to.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The mesh as it was bound.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The joints of a vertex, the heaviest first. The weights add up to 1.
    pub fn weights(&self, vertex: usize) -> &[(u32, f64)] {
        &self.weights[vertex]
    }

    /// The animations.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Puts in `frames` the map from each bone into the world, at a time of a clip or else at rest.
    pub fn pose(&self, root: &Pose, moment: Option<(&Clip, f64)>, frames: &mut Vec<Affine>) {
        self.pose_under(root, moment, None, frames);
    }

    /// The same, with another clip mixed in for the bones that it moves.
    pub fn pose_under(
        &self,
        root: &Pose,
        moment: Option<(&Clip, f64)>,
        overlay: Option<Overlay>,
        frames: &mut Vec<Affine>,
    ) {
        frames.clear();
        for (index, bone) in self.bones.iter().enumerate() {
            let own =
                moment.map_or(bone.rest, |(clip, time)| clip.placement(index, bone.rest, time));
            let placement = overlay.map_or(own, |overlay| overlay.placement(index, own));
            let parent = bone.parent.map_or_else(|| root.into(), |parent| frames[parent]);
            frames.push(parent.after(&bone.base).after(&placement.affine()));
        }
    }

    /// The map that each joint applies to the mesh, with the bones at `frames`.
    pub fn joint_maps(&self, frames: &[Affine]) -> impl Iterator<Item = Affine> {
        self.joints.iter().map(|joint| frames[joint.bone].after(&joint.inverse_bind))
    }

    /// The mesh with its morphs at a time of a clip, and then skinned by the bones at `frames`:
    /// each vertex goes to the weighted mean of where its joints take it.
    pub fn skin(&self, frames: &[Affine], moment: Option<(&Clip, f64)>) -> Result<Mesh, MeshError> {
        let mut vertices = self.mesh.vertices().to_vec();
        for (morph, weight) in moment.into_iter().flat_map(|(clip, time)| clip.weights(time)) {
            let Some(Morph { rest, displacements }) = self.morphs.get(morph) else { continue };
            displacements
                .iter()
                .for_each(|&(vertex, by)| vertices[vertex as usize] += by * (weight - rest));
        }
        let maps: Vec<Affine> = self.joint_maps(frames).collect();
        for (vertex, weights) in vertices.iter_mut().zip(&self.weights) {
            *vertex = weights
                .iter()
                .map(|&(joint, weight)| maps[joint as usize].apply(vertex) * weight)
                .sum();
        }
        Mesh::new(vertices, self.mesh.indices().to_vec())
    }
}
