//! What a scene is asked.

use super::object::Placed;

use super::{Object, Scene, in_order};
use crate::error::{Error, length};
use crate::workspaces::{self, Workspaces};
use crate::{Gap, Pose, Shape, Witness};

impl Workspaces {
    fn are_within(&mut self, [a, b]: [&Placed; 2], margin: f64) -> bool {
        a.may_be_within(b, margin)
            && self.within([a.form(), b.form()], &a.pose.to(&b.pose).0, margin)
    }

    fn witness(&mut self, [a, b]: [&Placed; 2]) -> Witness {
        self.nearest([a.form(), b.form()], &a.pose.to(&b.pose).0).posed(&a.pose.0)
    }

    /// Their distance if it is under a limit, which then becomes that. A contact ends the search.
    fn nearer(&mut self, pair: [&Placed; 2], limit: &mut f64) -> Option<Witness> {
        let may_be = limit.is_infinite() || self.are_within(pair, *limit);
        let witness = may_be.then(|| self.witness(pair)).filter(|it| it.distance < *limit)?;
        *limit = if witness.distance > 0.0 { witness.distance } else { -1.0 };
        Some(witness)
    }
}

fn names(pair: [&Object; 2]) -> [&str; 2] {
    pair.map(|object| &*object.name)
}

fn placed(pair: [&Object; 2]) -> [&Placed; 2] {
    pair.map(|object| &object.placed)
}

impl Scene {
    /// Every two objects that share a point.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// scene.add("middle", &ball, &Pose::translation([1.5, 0.0, 0.0])?)?;
    /// assert_eq!(scene.colliding_pairs(), [["left", "middle"], ["right", "middle"]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn colliding_pairs(&self) -> Vec<[&str; 2]> {
        self.near_pairs(0.0).into_iter().map(names).collect()
    }

    /// Every two objects that are no further apart than a margin, with their distance.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// assert!(scene.pairs_within(0.5)?.is_empty());
    /// assert_eq!(scene.pairs_within(1.5)?[0].witness.distance, 1.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pairs_within(&self, margin: f64) -> Result<Vec<Gap<'_>>, Error> {
        let pairs = self.near_pairs(length(margin, "the margin")?).into_iter();
        Ok(workspaces::with(|it| {
            pairs
                .map(|pair| Gap { names: names(pair), witness: it.witness(placed(pair)) })
                .collect()
        }))
    }

    /// The two objects that are nearest to each other. If several pairs collide, it is one of them.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// assert_eq!(scene.nearest_pair().unwrap().witness.points, Some([[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nearest_pair(&self) -> Option<Gap<'_>> {
        let mut best = None;
        workspaces::with(|it| {
            self.tree.pairs(f64::INFINITY, &mut |indices, limit| {
                let Some(pair) = self.checked(indices) else { return };
                let found = it.nearer(placed(pair), limit);
                best = found.map(|witness| Gap { names: names(pair), witness }).or(best);
            });
        });
        best
    }

    /// The objects that share a point with a shape which is not in the scene.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// assert_eq!(scene.colliding_with(&ball, &Pose::translation([4.0, 0.0, 0.0])?), ["right"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn colliding_with(&self, shape: &dyn Shape, pose: &Pose) -> Vec<&str> {
        let (outsider, mut found) = (Placed::new(shape.form(), pose, false), Vec::new());
        workspaces::with(|it| {
            self.tree.near(&outsider.bounds, 0.0, &mut |[index, _], _| {
                let object = self.object(index);
                found.extend(it.are_within([&object.placed, &outsider], 0.0).then_some(object));
            });
        });
        in_order(found)
    }

    /// The object that is nearest to such a shape. The first of the two points is on the object.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// # let (mut scene, ball) = (Scene::new(), Convex::sphere(1.0)?);
    /// # scene.add("left", &ball, &Pose::IDENTITY)?;
    /// # scene.add("right", &ball, &Pose::translation([3.0, 0.0, 0.0])?)?;
    /// let (name, witness) = scene.nearest_to(&ball, &Pose::translation([9.0, 0.0, 0.0])?).unwrap();
    /// assert_eq!((name, witness.distance), ("right", 4.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nearest_to(&self, shape: &dyn Shape, pose: &Pose) -> Option<(&str, Witness)> {
        let (outsider, mut best) = (Placed::new(shape.form(), pose, false), None);
        workspaces::with(|it| {
            self.tree.near(&outsider.bounds, f64::INFINITY, &mut |[index, _], limit| {
                let object = self.object(index);
                let found = it.nearer([&object.placed, &outsider], limit);
                best = found.map(|witness| (&*object.name, witness)).or(best);
            });
        });
        best
    }

    /// The earlier first, so that no answer depends on the tree. `None` if they may touch.
    fn checked(&self, indices: [usize; 2]) -> Option<[&Object; 2]> {
        let [a, b] = indices.map(|index| self.object(index));
        (!a.allowed.contains(&indices[1])).then_some(if a.rank < b.rank { [a, b] } else { [b, a] })
    }

    fn near_pairs(&self, margin: f64) -> Vec<[&Object; 2]> {
        let mut found = Vec::new();
        self.tree.pairs(margin, &mut |indices, _| {
            found.extend(
                self.checked(indices).filter(|[a, b]| a.placed.may_be_within(&b.placed, margin)),
            );
        });
        // Pairs of the same meshes then find their trees in the cache.
        found.sort_by_cached_key(|&pair| placed(pair).map(Placed::mesh_address));
        workspaces::with(|it| found.retain(|&pair| it.are_within(placed(pair), margin)));
        found.sort_unstable_by_key(|pair| pair.map(|object| object.rank));
        found
    }
}
