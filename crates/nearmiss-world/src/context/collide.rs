//! One step of a context: the broad phase, the pairs that the table wants, and the events.

use crate::scene::Mode;
use nearmiss_core::{BroadPhase, NoProbe, Probe, Unsupported};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};

use super::{Collision, Context, Event, Id, Part, Phase};
use crate::shape::posed_bounds;

#[derive(Default)]
pub(super) struct Scratch {
    overlaps: Vec<[u32; 2]>,
    candidates: Vec<([Id; 2], [Part; 2])>,
    /// The collisions of the step before.
    earlier: Vec<Collision>,
    pub(super) contacts: Vec<ContactPoint>,
}

impl Context {
    /// Finds the collisions at the parts' present poses, `dt` seconds after the last call.
    ///
    /// It fails if a backend refuses a mesh, or does not answer its query.
    pub fn collide(&mut self, dt: f64) -> Result<(), Unsupported> {
        self.collide_counting(dt, &mut NoProbe, &mut NoProbe)
    }

    /// The same, with a probe for the work of each phase.
    pub fn collide_counting(
        &mut self,
        dt: f64,
        broad: &mut impl Probe,
        narrow: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        self.find_candidates(broad)?;
        let (candidates, mut earlier) = (
            std::mem::take(&mut self.scratch.candidates),
            std::mem::take(&mut self.scratch.earlier),
        );
        std::mem::swap(&mut earlier, &mut self.collisions);
        self.collisions.clear();
        self.by_other.clear();
        for pairs in candidates.chunk_by(|a, b| a.0 == b.0) {
            let (objects, parts) = pairs[0];
            let mode = self.modes[self.class_of(parts[0])][self.class_of(parts[1])];
            let last = earlier.get(earlier.partition_point(|it| [it.this, it.other] < objects));
            let last = last.filter(|it| {
                [it.this, it.other] == objects && mode == Mode::Contact && self.caches
            });
            // A cached contact is never taken on trust.
            let cached = last.filter(|last| pairs.iter().any(|pair| pair.1 == last.parts));
            let triangles = cached.and_then(|last| last.contact?.triangles);
            if let Some(last) = cached
                && self.test(last.parts, mode, triangles, dt, narrow)?
            {
                continue;
            }
            for &(_, parts) in pairs.iter().filter(|pair| {
                triangles.is_some() || cached.is_none_or(|last| last.parts != pair.1)
            }) {
                if self.test(parts, mode, None, dt, narrow)? && mode == Mode::Contact {
                    break;
                }
            }
        }
        self.parts.iter_mut().for_each(|part| part.previous = Some(part.pose));
        self.by_other.extend(0..self.collisions.len() as u32);
        self.by_other.sort_unstable_by_key(|&index| (self.collisions[index as usize].other, index));
        self.list_events(&earlier);
        (self.scratch.candidates, self.scratch.earlier) = (candidates, earlier);
        Ok(())
    }

    /// Moves a part, as if the last step had ended there.
    pub(crate) fn take_back(&mut self, part: Part, by: &Vec3) {
        let placed = &mut self.parts[part.0 as usize];
        placed.pose = placed.pose.shifted(by);
        placed.previous = Some(placed.pose);
    }

    /// The pairs of parts whose boxes overlap and whose classes are tested, sorted by their
    /// objects.
    fn find_candidates(&mut self, probe: &mut impl Probe) -> Result<(), Unsupported> {
        self.scratch.candidates.clear();
        let mut boxes = std::mem::take(&mut self.boxes);
        boxes.clear();
        boxes.extend(self.live.iter().map(|&part| self.box_of(part)));
        self.boxes = boxes;
        let broad = match &mut self.broad {
            _ if self.boxes.is_empty() => return Ok(()),
            Some(broad) => broad,
            none => none.insert(BroadPhase::build(&self.broad_backend, &self.boxes, self.seed)?),
        };
        broad.pairs(&self.boxes, probe, &mut self.scratch.overlaps);
        for overlap in &self.scratch.overlaps {
            let [mut a, mut b] = overlap
                .map(|index| self.live[index as usize])
                .map(|part| (self.parts[part.0 as usize].object, part));
            if a > b {
                (a, b) = (b, a);
            }
            let [first, second] = [a.0, b.0].map(|id| &self.objects[id.index()]);
            if first.group != second.group
                && self.modes[first.class.0][second.class.0] != Mode::Ignore
            {
                self.scratch.candidates.push(([a.0, b.0], [a.1, b.1]));
            }
        }
        self.scratch.candidates.sort_unstable();
        Ok(())
    }

    /// Around all that any mode of its class may test.
    fn box_of(&self, part: Part) -> Aabb {
        let placed = self.placed(part);
        let (stored, is_quick) =
            (&self.shapes[placed.shape], self.modes[self.class_of(part)].contains(&Mode::Quick));
        let at = |pose: &Pose| {
            let own = posed_bounds(&stored.shape, &stored.bounds, pose);
            let ball = is_quick.then(|| stored.ball(pose));
            ball.map_or(own, |(centre, radius)| own.union(&Aabb::around([centre]).grown(radius)))
        };
        match placed.previous.filter(|_| self.sweeps) {
            Some(from) => at(&placed.pose)
                .union(&at(&from))
                .union(&at(&from.shifted(&(placed.pose.translation() - from.translation())))),
            None => at(&placed.pose),
        }
    }

    fn list_events(&mut self, earlier: &[Collision]) {
        let objects = |collision: &Collision| [collision.this, collision.other];
        self.events.clear();
        self.events
            .extend(earlier.iter().map(|it| Event { objects: objects(it), phase: Phase::End }));
        self.events.extend(
            self.collisions.iter().map(|it| Event { objects: objects(it), phase: Phase::Begin }),
        );
        self.events.dedup();
        self.events.sort_by_key(|event| event.objects);
        self.events.dedup_by(|next, first| {
            let is_in_both = next.objects == first.objects;
            first.phase = if is_in_both { Phase::Persist } else { first.phase };
            is_in_both
        });
    }
}
