//! Many named objects: adding, moving and removing them.

mod object;
mod queries;
mod tree;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use self::object::Placed;
use self::tree::Tree;
use crate::error::{Error, input};
use crate::{Mesh, Pose, Shape};

/// Named shapes at poses in one world, which can be added, moved and removed.
///
/// A convex shape is a solid. So is a mesh whose holes are under a tenth of its area, and what lies
/// wholly inside it collides with it. Lists of objects are in the order in which they were added.
///
/// ```
/// # use nearmiss_collide::*;
/// let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
/// scene.add("left", &ball, &Pose::IDENTITY)?;
/// scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
/// assert!(scene.colliding_pairs().is_empty());
/// assert_eq!(scene.colliding_with(&ball, &Pose::translation([1.5, 0.0, 0.0])?), ["left", "right"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene {
    /// `None` where one was removed.
    objects: Vec<Option<Object>>,
    vacant: Vec<usize>,
    by_name: HashMap<String, usize>,
    tree: Tree,
    added: u64,
}

#[derive(Clone)]
struct Object {
    name: String,
    /// How many were added before it.
    rank: u64,
    leaf: usize,
    placed: Placed,
    /// The indices of those that it may touch.
    allowed: BTreeSet<usize>,
}

impl Scene {
    /// An empty one.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert!(Scene::new().nearest_pair().is_none());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an object under a new name. Any number of objects may share a shape.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.add("third", &ball, &Pose::IDENTITY)?;
    /// assert!(scene.add("third", &ball, &Pose::IDENTITY).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add(&mut self, name: &str, shape: &dyn Shape, pose: &Pose) -> Result<(), Error> {
        self.insert(name, Placed::new(shape.form(), pose, false))
    }

    /// Adds a mesh as its triangles alone, such as a room that others are inside of.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.add_hollow("room", &Convex::cuboid([20.0; 3])?.to_mesh()?, &Pose::IDENTITY)?;
    /// assert!(scene.colliding_pairs().is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_hollow(&mut self, name: &str, mesh: &Mesh, pose: &Pose) -> Result<(), Error> {
        self.insert(name, Placed::new(mesh.form(), pose, true))
    }

    /// Moves an object to a pose.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.place("right", &Pose::translation([2.0, 0.0, 0.0])?)?;
    /// assert_eq!(scene.colliding_pairs(), [["left", "right"]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn place(&mut self, name: &str, pose: &Pose) -> Result<(), Error> {
        let index = self.index(name)?;
        if let Some(object) = &mut self.objects[index] {
            object.placed.move_to(pose);
            self.tree.follow(object.leaf, &object.placed.bounds);
        }
        Ok(())
    }

    /// Removes an object.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.remove("left")?;
    /// assert_eq!(scene.names(), ["right"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        let index = self.index(name)?;
        if let Some(Object { leaf, allowed, .. }) = self.objects[index].take() {
            self.tree.remove(leaf);
            for other in allowed {
                self.objects[other].iter_mut().for_each(|it| _ = it.allowed.remove(&index));
            }
        }
        self.by_name.remove(name);
        self.vacant.push(index);
        Ok(())
    }

    /// Lets two objects touch: no query gives them as a pair, until one is removed.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.allow("left", "right")?;
    /// assert!(scene.nearest_pair().is_none());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn allow(&mut self, a: &str, b: &str) -> Result<(), Error> {
        let (a, b) = (self.index(a)?, self.index(b)?);
        for (own, other) in [(a, b), (b, a)] {
            self.objects[own].iter_mut().for_each(|it| _ = it.allowed.insert(other));
        }
        Ok(())
    }

    /// The names of its objects.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// assert_eq!(scene.names(), ["left", "right"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn names(&self) -> Vec<&str> {
        in_order(self.objects.iter().flatten().collect())
    }

    /// Where an object is.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// assert_eq!(scene.pose("left")?, Pose::IDENTITY);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pose(&self, name: &str) -> Result<Pose, Error> {
        Ok(self.object(self.index(name)?).placed.pose)
    }

    /// The objects that one may touch.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.allow("left", "right")?;
    /// assert_eq!(scene.allowed("right")?, ["left"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn allowed(&self, name: &str) -> Result<Vec<&str>, Error> {
        let allowed = &self.object(self.index(name)?).allowed;
        Ok(in_order(allowed.iter().map(|&other| self.object(other)).collect()))
    }

    fn insert(&mut self, name: &str, placed: Placed) -> Result<(), Error> {
        if self.by_name.contains_key(name) {
            return Err(input(format!(
                "an object is called `{name}` already; remove it, or choose another name"
            )));
        }
        let index = self.vacant.pop().unwrap_or(self.objects.len());
        let (leaf, allowed) = (self.tree.insert(index, &placed.bounds), BTreeSet::new());
        self.objects.resize(self.objects.len().max(index + 1), None);
        self.objects[index] =
            Some(Object { name: name.into(), rank: self.added, leaf, placed, allowed });
        self.by_name.insert(name.into(), index);
        self.added += 1;
        Ok(())
    }

    fn index(&self, name: &str) -> Result<usize, Error> {
        self.by_name.get(name).copied().ok_or_else(|| Error::UnknownName(name.into()))
    }

    fn object(&self, index: usize) -> &Object {
        self.objects[index].as_ref().expect("a removed object leaves no index behind")
    }
}

fn in_order(mut objects: Vec<&Object>) -> Vec<&str> {
    objects.sort_unstable_by_key(|object| object.rank);
    objects.into_iter().map(|object| &*object.name).collect()
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({} objects)", self.by_name.len())
    }
}
