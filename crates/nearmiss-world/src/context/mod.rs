//! Objects in classes, and their collisions from step to step (after OPCODE's wrapper for OGRE).

mod collide;
mod pair;
mod shapes;

use std::sync::Arc;

use crate::scene::{Mode, Shape};
use nearmiss_core::{BroadPhase, Configured, Unsupported};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{ContactPoint, Mesh, Pose};

use self::shapes::Shapes;
use crate::narrow::MeshPairs;

/// A class of objects in one context.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Class(usize);

/// An object in one context.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl Id {
    /// Objects count from 0, in the order in which they were added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of an object's shapes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(u32);

/// One place where an object meets another.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The object that was asked about.
    pub this: Id,
    /// The one that it meets.
    pub other: Id,
    /// The part of each.
    pub parts: [Part; 2],
    /// In the world's frame, with the normal towards `this`. `None` from a backend that says only
    /// yes or no.
    pub contact: Option<ContactPoint>,
    /// The seconds into the step. Unless the context [sweeps](Context::set_sweeping), that is the
    /// end.
    pub time: f64,
}

/// Where a contact is in its life.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The objects touch, and did not in the step before.
    Begin,
    /// They still do.
    Persist,
    /// They did, and do no longer.
    End,
}

/// A change, or none, between two objects. However many of their parts touch, they have one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The lower first.
    pub objects: [Id; 2],
    /// What happened.
    pub phase: Phase,
}

struct Object {
    class: Class,
    /// Objects that have the same one never collide.
    group: Id,
}

struct Placed {
    object: Id,
    shape: usize,
    pose: Pose,
    /// At the last `collide`, if it has been through one.
    previous: Option<Pose>,
}

/// Objects, the modes between their classes, and the two backends that test them.
///
/// An [`Id`], a [`Part`] or a [`Class`] of another context may cause a panic.
pub struct Context {
    classes: Vec<String>,
    modes: Vec<Vec<Mode>>,
    objects: Vec<Object>,
    parts: Vec<Placed>,
    /// The parts whose object is not removed, and the box of each.
    live: Vec<Part>,
    boxes: Vec<Aabb>,
    shapes: Shapes,
    broad_backend: Configured,
    /// `None` since a part was added or removed.
    broad: Option<BroadPhase>,
    meshes: MeshPairs,
    seed: u64,
    sweeps: bool,
    caches: bool,
    /// By their two objects, the lower as `this`.
    collisions: Vec<Collision>,
    /// Their indices, by `other`.
    by_other: Vec<u32>,
    events: Vec<Event>,
    scratch: collide::Scratch,
}

impl Context {
    /// An empty context. `broad` must answer `broad-phase`, and `narrow`, which tests meshes,
    /// `intersect`. If that answers `contacts` too, they are used.
    pub fn new(broad: Configured, narrow: Configured, seed: u64) -> Self {
        Self {
            classes: Vec::new(),
            modes: Vec::new(),
            objects: Vec::new(),
            parts: Vec::new(),
            live: Vec::new(),
            boxes: Vec::new(),
            shapes: Shapes::default(),
            broad_backend: broad,
            broad: None,
            meshes: MeshPairs::new(narrow, seed),
            seed,
            sweeps: false,
            caches: true,
            collisions: Vec::new(),
            by_other: Vec::new(),
            events: Vec::new(),
            scratch: Default::default(),
        }
    }

    /// The class of this name. A new one is tested against every class, itself too, in
    /// [`Mode::Exact`].
    pub fn class(&mut self, name: &str) -> Class {
        Class(self.classes.iter().position(|known| known == name).unwrap_or_else(|| {
            self.classes.push(name.to_owned());
            self.modes.push(Vec::new());
            self.modes.iter_mut().for_each(|row| row.resize(self.classes.len(), Mode::Exact));
            self.classes.len() - 1
        }))
    }

    /// Sets how the objects of two classes are tested.
    pub fn set_mode(&mut self, Class(a): Class, Class(b): Class, mode: Mode) {
        (self.modes[a][b], self.modes[b][a]) = (mode, mode);
    }

    /// Whether parts are tested on their way from their last poses, and not only where they are. It
    /// starts off.
    ///
    /// [`Mode::Quick`] then sweeps the spheres. The others take up to 16 substeps, eight for each
    /// radius that a part has moved, in the orientation that it had before.
    pub fn set_sweeping(&mut self, sweeps: bool) {
        self.sweeps = sweeps;
    }

    /// Whether [`Mode::Contact`] first tries the parts and the triangles that touched in the last
    /// step. It starts on.
    pub fn set_caching(&mut self, caches: bool) {
        self.caches = caches;
    }

    /// Adds an object, which has no part yet.
    pub fn add(&mut self, class: Class) -> Id {
        let id = Id(self.objects.len() as u32);
        self.objects.push(Object { class, group: id });
        id
    }

    /// Adds an object that never collides with `holder`, nor with anything else that this holds.
    pub fn add_held(&mut self, class: Class, holder: Id) -> Id {
        let id = self.add(class);
        self.objects[id.index()].group = self.objects[holder.index()].group;
        id
    }

    /// Gives an object a shape, at a pose in the world. Parts that share a mesh's `Arc` share its
    /// structures.
    ///
    /// It refuses a size that is negative or not finite, and a polygon that is not convex and
    /// counterclockwise.
    pub fn attach(&mut self, object: Id, shape: Shape, pose: Pose) -> Result<Part, Unsupported> {
        crate::shape::check(&shape)?;
        let part = Part(self.parts.len() as u32);
        self.parts.push(Placed { object, shape: self.shapes.intern(shape), pose, previous: None });
        self.live.push(part);
        self.broad = None;
        Ok(part)
    }

    /// Takes an object out. Its contacts end in the next step.
    pub fn remove(&mut self, object: Id) {
        for part in self.live.extract_if(.., |part| self.parts[part.0 as usize].object == object) {
            let shape = self.parts[part.0 as usize].shape;
            if self.shapes[shape].frame > 0 {
                self.meshes.forget(shape);
            }
        }
        self.broad = None;
    }

    /// Moves a part.
    #[inline]
    pub fn place(&mut self, part: Part, pose: Pose) {
        self.parts[part.0 as usize].pose = pose;
    }

    /// Gives a part another frame of its mesh. With the same triangles as before, its structures
    /// are only updated.
    pub fn deform(&mut self, part: Part, frame: Arc<Mesh>) {
        self.reshape(part, Shape::Mesh(frame));
    }

    /// Gives a part a shape that is its own from now on.
    pub(crate) fn reshape(&mut self, part: Part, shape: Shape) {
        let index = &mut self.parts[part.0 as usize].shape;
        if !self.shapes.change(index, shape) {
            self.meshes.forget(*index);
        }
    }

    /// Builds now what [`collide`](Self::collide) would build on first need: the narrow phase for
    /// every two rigid shapes that may meet, where either is a mesh.
    pub fn prepare(&mut self) -> Result<(), Unsupported> {
        let mut kinds: Vec<(usize, usize)> =
            self.live.iter().map(|&part| (self.placed(part).shape, self.class_of(part))).collect();
        kinds.retain(|&(shape, _)| self.shapes[shape].frame == 0);
        kinds.sort_unstable();
        let kinds: Vec<_> =
            kinds.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
        for (index, &((a, class_a), count)) in kinds.iter().enumerate() {
            for &((b, class_b), _) in &kinds[index + usize::from(count == 1)..] {
                let has_mesh =
                    [a, b].iter().any(|&shape| matches!(self.shapes[shape].shape, Shape::Mesh(_)));
                if has_mesh && matches!(self.modes[class_a][class_b], Mode::Contact | Mode::Exact) {
                    self.meshes.prepare([
                        self.shapes.side(a, &Pose::IDENTITY)?,
                        self.shapes.side(b, &Pose::IDENTITY)?,
                    ])?;
                }
            }
        }
        Ok(())
    }

    /// The collisions that the last [`collide`](Self::collide) found, each once.
    pub fn all_collisions(&self) -> &[Collision] {
        &self.collisions
    }

    /// Those of one object.
    pub fn collisions(&self, object: Id) -> impl Iterator<Item = Collision> + '_ {
        let own = self.collisions[self.collisions.partition_point(|it| it.this < object)..]
            .iter()
            .copied();
        let as_other = |index: &u32| self.collisions[*index as usize];
        let others = self.by_other
            [self.by_other.partition_point(|index| as_other(index).other < object)..]
            .iter();
        let turned =
            others.map(as_other).map(|Collision { this, other, parts: [p, q], contact, time }| {
                Collision {
                    this: other,
                    other: this,
                    parts: [q, p],
                    contact: contact.map(|contact| contact.swapped()),
                    time,
                }
            });
        turned
            .take_while(move |it| it.this == object)
            .chain(own.take_while(move |it| it.this == object))
    }

    /// An event for each two objects that touched in the last step or in the one before, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The heap bytes that the two backends hold.
    pub fn memory_bytes(&self) -> usize {
        self.broad.as_ref().map_or(0, BroadPhase::memory_bytes) + self.meshes.memory_bytes()
    }

    fn placed(&self, part: Part) -> &Placed {
        &self.parts[part.0 as usize]
    }

    fn class_of(&self, part: Part) -> usize {
        self.objects[self.placed(part).object.index()].class.0
    }
}
