//! How fast the points of rigs move, and those of what they hold.
//!
//! A velocity is a difference over a small part of a step. It is taken both before and after, and
//! the smaller counts, so a clip that jumps, as most do where they start again, strikes nothing at
//! the speed of its jump.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::scene::Role;
use nearmiss_geometry::rig::Affine;
use nearmiss_geometry::{Mesh, Triangle, Vec3};

use super::Simulation;
use crate::Part;
use crate::animation::Posture;

/// The share of a step that a difference is taken over.
const MOMENT: f64 = 1.0 / 1024.0;

/// The velocities at the last step that was detected.
pub(super) struct RigVelocities<'a> {
    simulation: &'a Simulation,
    /// Of each actor that was asked about.
    movements: BTreeMap<usize, Movement<'a>>,
}

/// An actor a moment before, then, and a moment after.
struct Movement<'a> {
    postures: [Posture<'a>; 3],
    frames: [Vec<Affine>; 3],
    skins: OnceCell<Option<[Mesh; 3]>>,
}

impl<'a> RigVelocities<'a> {
    pub(super) fn new(simulation: &'a Simulation) -> Self {
        Self { simulation, movements: BTreeMap::new() }
    }

    /// Of a point of an object's part, which lies on `triangle` if that is known. `None` unless a
    /// clip moves the object.
    pub(super) fn at(
        &mut self,
        object: usize,
        part: Part,
        point: &Vec3,
        triangle: Option<u32>,
    ) -> Option<Vec3> {
        let Simulation { scene, members, steps, .. } = self.simulation;
        let (actor, bone) = match scene.objects[object].role {
            Role::Held { by, bone, .. } => (by, Some(bone)),
            _ => (
                object,
                members[object].proxies.iter().find(|it| it.0 == part).and_then(|it| it.1.bone),
            ),
        };
        let posture = |offset: f64| {
            Posture::of(scene, actor, (*steps - 1) as f64 + offset, members[actor].hit)
        };
        let postures =
            [posture(-MOMENT)?, posture(0.0).filter(|it| !it.is_at_rest())?, posture(MOMENT)?];
        let movement = self.movements.entry(actor).or_insert_with(|| {
            let mut frames = <[_; 3]>::default();
            postures.iter().zip(&mut frames).for_each(|(posture, own)| posture.bones(own));
            Movement { postures, frames, skins: OnceCell::new() }
        });
        let [before, now, after] = match bone {
            Some(bone) => movement.on_bone(bone, point),
            None => movement.on_skin(point, triangle)?,
        };
        let (arriving, leaving) = (now - before, after - now);
        Some(
            if arriving.norm() < leaving.norm() { arriving } else { leaving } / (MOMENT * scene.dt),
        )
    }
}

impl Movement<'_> {
    fn on_bone(&self, bone: usize, point: &Vec3) -> [Vec3; 3] {
        let local = self.frames[1][bone].rigid().inverse().apply(point);
        self.frames.each_ref().map(|frames| frames[bone].rigid().apply(&local))
    }

    /// Without a triangle, the nearest vertex stands for the point.
    fn on_skin(&self, point: &Vec3, triangle: Option<u32>) -> Option<[Vec3; 3]> {
        let skin = |moment: usize| self.postures[moment].skin(&self.frames[moment]).ok();
        let skins = self.skins.get_or_init(|| Some([skin(0)?, skin(1)?, skin(2)?])).as_ref()?;
        if let Some((id, weights)) =
            triangle.and_then(|id| Some((id, barycentric(&skins[1].triangle(id), point)?)))
        {
            return Some(
                skins.each_ref().map(|skin| {
                    skin.triangle(id).iter().zip(weights).map(|(at, it)| at * it).sum()
                }),
            );
        }
        let apart = |&vertex: &u32| (skins[1].vertices()[vertex as usize] - point).norm_squared();
        let nearest = skins[1]
            .indices()
            .as_flattened()
            .iter()
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        Some(skins.each_ref().map(|skin| skin.vertices()[*nearest as usize]))
    }
}

/// The weights of the corners at a point of a triangle. `None` if it has no area.
fn barycentric([a, b, c]: &Triangle, point: &Vec3) -> Option<[f64; 3]> {
    let areas =
        [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).cross(&(to - point)).norm());
    let total: f64 = areas.iter().sum();
    (total > 0.0).then(|| areas.map(|area| area / total))
}
