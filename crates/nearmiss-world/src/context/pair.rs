//! Testing two parts in one mode.

use crate::scene::Mode;
use nearmiss_core::{Probe, Unsupported};
use nearmiss_geometry::moving::Rounded;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};

use super::{Collision, Context, Part};
use crate::narrow::{balls, primitives};

const MOST_SUBSTEPS: f64 = 16.0;
const SUBSTEPS_A_RADIUS: f64 = 8.0;

impl Context {
    /// Records the collisions of two parts, and tells whether there are any. With `only`, just
    /// those triangles are tested.
    pub(super) fn test(
        &mut self,
        parts: [Part; 2],
        mode: Mode,
        only: Option<[u32; 2]>,
        dt: f64,
        probe: &mut impl Probe,
    ) -> Result<bool, Unsupported> {
        self.scratch.contacts.clear();
        let placed = parts.map(|part| &self.parts[part.0 as usize]);
        let ([this, other], shapes) = (placed.map(|it| it.object), placed.map(|it| it.shape));
        let (from, to) = (
            placed.map(|it| it.previous.filter(|_| self.sweeps).unwrap_or(it.pose)),
            placed.map(|it| it.pose),
        );
        let share = match mode {
            Mode::Quick => self.spheres(shapes, from, to, probe),
            _ => self.substeps(shapes, from, to, (mode == Mode::Contact, only), probe).map_err(
                |reason| {
                    Unsupported::because(format!(
                        "with objects {} and {} as A and B, {reason}",
                        this.index(),
                        other.index()
                    ))
                },
            )?,
        };
        let Some(time) = share.map(|share| share * dt) else { return Ok(false) };
        let contacts = &self.scratch.contacts
            [..self.scratch.contacts.len().min(if mode == Mode::Exact { usize::MAX } else { 1 })];
        let contacts =
            contacts.iter().copied().map(Some).chain(contacts.is_empty().then_some(None));
        self.collisions.extend(contacts.map(|contact| Collision {
            this,
            other,
            parts,
            contact,
            time,
        }));
        Ok(true)
    }

    /// The share of the step at which the bounding spheres touch.
    fn spheres(
        &mut self,
        shapes: [usize; 2],
        from: [Pose; 2],
        to: [Pose; 2],
        probe: &mut impl Probe,
    ) -> Option<f64> {
        probe.volume_tests(1);
        let [start, end] =
            [from, to].map(|poses| [0, 1].map(|side| self.shapes[shapes[side]].ball(&poses[side])));
        let (shift_a, shift_b) = (end[0].0 - start[0].0, end[1].0 - start[1].0);
        let [a, b] = start.map(|(centre, radius)| Rounded::sphere(centre, radius));
        let swept = (from != to)
            .then(|| a.first_contact(&b, &(shift_b - shift_a)))
            .flatten()
            .filter(|it| it.time > 0.0);
        let (share, contact) = match swept {
            Some(it) => (it.time, ContactPoint::new(it.point + shift_a * it.time, it.normal, 0.0)),
            None => (1.0, balls(end, Vec3::y)?),
        };
        self.scratch.contacts.push(contact);
        Some(share)
    }

    /// The share of the step at which the shapes are first found to meet.
    fn substeps(
        &mut self,
        shapes: [usize; 2],
        from: [Pose; 2],
        to: [Pose; 2],
        (first_only, only): (bool, Option<[u32; 2]>),
        probe: &mut impl Probe,
    ) -> Result<Option<f64>, Unsupported> {
        let shifts = [0, 1].map(|side| to[side].translation() - from[side].translation());
        let moving = (0..2).filter(|&side| shifts[side] != Vec3::zeros());
        let wanted = moving.map(|side| {
            SUBSTEPS_A_RADIUS * shifts[side].norm() / self.shapes[shapes[side]].ball(&from[side]).1
        });
        let count = wanted.fold(1.0, f64::max).min(MOST_SUBSTEPS) as u32;
        for share in (1..=count).map(|step| f64::from(step) / f64::from(count)) {
            let poses = [0, 1].map(|side| from[side].shifted(&(shifts[side] * share)));
            let found = &mut self.scratch.contacts;
            let hit = if primitives(
                [0, 1].map(|side| (&self.shapes[shapes[side]].shape, &poses[side])),
                found,
            ) {
                probe.volume_tests(1);
                !found.is_empty()
            } else {
                let sides = [
                    self.shapes.side(shapes[0], &poses[0])?,
                    self.shapes.side(shapes[1], &poses[1])?,
                ];
                let exists = |[i, j]: &[u32; 2]| {
                    (*i as usize) < sides[0].mesh.triangle_count()
                        && (*j as usize) < sides[1].mesh.triangle_count()
                };
                self.meshes.test(sides, (first_only, only.filter(exists)), probe, found)?
            };
            if hit {
                return Ok(Some(share));
            }
        }
        Ok(None)
    }
}
