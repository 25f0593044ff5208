//! Points, normals and depths, from the pairs of triangles in which two meshes meet.
//!
//! Each pair crosses in a segment, and the segments join into curves. All contacts of a curve share
//! a normal and a depth, which is how far A must move along that normal until the curve is gone. Of
//! a few directions, the one with the least depth is the normal: the normals of the faces along the
//! curve, the line of the bodies' centres, and for a closed curve its vector area, along which the
//! common volume shrinks fastest. That is right for a corner on a face and for crossed edges alike,
//! and none of it depends on how a face is cut into triangles.
//!
//! A curve is open where a mesh is, where a pair was not found, where sides lie flush, or where the
//! meshes only touch.

mod connectivity;
mod crossing;
mod curves;
mod directions;
mod parting;
mod travel;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::connectivity::Connectivity;
use self::crossing::Crossing;
use self::curves::Curves;
use self::directions::{Directions, MOST_WAYS, SAME_WAY};
pub use self::parting::{parting_directions, parts};
use self::travel::{End, Surfaces, Walk};
use crate::{Mesh, Pose, Vec3, rounding_slack};

/// The normals of so many curves, the shallowest, are tried for the others too.
const MOST_SHARED: usize = 3;

/// One place where two bodies meet.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where.
    pub point: Vec3,
    /// A unit vector from B towards A. Zero if neither has a face there.
    pub normal: Vec3,
    /// How far A must move along it until this contact, and all that hang together with it, are
    /// gone.
    pub depth: f64,
    /// The triangle of A and that of B, if it comes from a pair.
    pub triangles: Option<[u32; 2]>,
}

impl ContactPoint {
    /// A contact that comes from no pair of triangles.
    pub fn new(point: Vec3, normal: Vec3, depth: f64) -> Self {
        Self { point, normal, depth, triangles: None }
    }

    /// The same contact, carried by a pose.
    pub fn posed(&self, pose: &Pose) -> Self {
        Self { point: pose.apply(&self.point), normal: pose.rotate(&self.normal), ..*self }
    }

    /// The same contact with A and B exchanged.
    pub fn swapped(&self) -> Self {
        Self { normal: -self.normal, triangles: self.triangles.map(|[a, b]| [b, a]), ..*self }
    }
}

/// Derives contacts. It keeps its working space, so a warm one allocates nothing.
#[derive(Debug, Default)]
pub struct Manifold {
    crossings: Vec<Crossing>,
    curves: Curves,
    /// The first crossing of each crossing's curve, and its own index, in order.
    members: Vec<(usize, usize)>,
    exits: Vec<Exit>,
    directions: Directions,
    walk: Walk,
}

/// The best way out that is known for a curve.
#[derive(Debug, Clone)]
struct Exit {
    members: Range<usize>,
    is_closed: bool,
    normal: Vec3,
    /// Infinite until a direction parts the bodies.
    depth: f64,
}

impl Manifold {
    /// Pushes a contact for each of `pairs`, in A's frame.
    pub fn derive(
        &mut self,
        meshes: [&Mesh; 2],
        connectivity: [&Connectivity; 2],
        pose: &Pose,
        pairs: &[[u32; 2]],
        contacts: &mut Vec<ContactPoint>,
    ) {
        let tolerance =
            rounding_slack(meshes[0].reach() + meshes[1].reach() + pose.translation().norm());
        let (surfaces, first) =
            (Surfaces { meshes, connectivity, pose, tolerance }, contacts.len());
        self.crossings.clear();
        self.crossings
            .extend(pairs.iter().map(|&pair| Crossing::of(pair, surfaces.triangles(pair))));
        contacts.extend(self.crossings.iter().map(
            |&Crossing { segment: [from, to], pair, .. }| ContactPoint {
                triangles: Some(pair),
                ..ContactPoint::new((from + to) / 2.0, Vec3::zeros(), 0.0)
            },
        ));
        self.curves.join(&self.crossings);
        self.members.clear();
        self.members.extend((0..pairs.len()).map(|index| (self.curves.first_of(index), index)));
        self.members.sort_unstable();
        self.find_exits(&surfaces);
        self.share_exits(&surfaces);
        while let Some(Exit { members, is_closed, normal, depth }) = self.exits.pop() {
            let depth = if depth.is_finite() && depth > tolerance { depth } else { 0.0 };
            for &(_, index) in &self.members[members.clone()] {
                (contacts[first + index].normal, contacts[first + index].depth) = (normal, depth);
            }
            if depth == 0.0 && !is_closed {
                self.part_touching(members, &surfaces, &mut contacts[first..]);
            }
        }
    }

    /// The best of each curve's own directions. Their opposites are tried on a sheet, and where
    /// none parts the bodies.
    fn find_exits(&mut self, surfaces: &Surfaces) {
        let mut start = 0;
        for members in self.members.chunk_by(|a, b| a.0 == b.0) {
            let (curve, area) =
                (members.iter().map(|it| &self.crossings[it.1]), self.curves.area(members[0].0));
            let directions = self.directions.of(curve.clone(), area, surfaces);
            let (normal, members) =
                (directions.first().copied().unwrap_or_default(), start..start + members.len());
            start = members.end;
            let exit = self.exits.push_mut(Exit {
                members,
                is_closed: area.is_some(),
                normal,
                depth: f64::INFINITY,
            });
            directions
                .iter()
                .for_each(|way| exit.offer(way, curve.clone(), &mut self.walk, surfaces));
            if surfaces.has_sheet() || exit.depth.is_infinite() {
                directions
                    .iter()
                    .for_each(|way| exit.offer(&-way, curve.clone(), &mut self.walk, surfaces));
            }
        }
    }

    /// Two curves may be one overlap, as where a pin passes through a plate. The better way out of
    /// one then serves both.
    fn share_exits(&mut self, surfaces: &Surfaces) {
        self.exits.sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth));
        for shallow in 0..self.exits.len().min(MOST_SHARED) {
            let Exit { normal, depth, .. } = self.exits[shallow];
            for exit in
                self.exits.iter_mut().filter(|exit| (exit.normal - normal).norm() > SAME_WAY)
            {
                let curve =
                    self.members[exit.members.clone()].iter().map(|it| &self.crossings[it.1]);
                // The pin's tip goes back into the plate on the way. And where sides lie flush,
                // rounding lets them cross in curves of their own, which hold nothing back.
                let mut pairs = curve.clone().map(|it| it.pair);
                if depth < exit.depth
                    && (self.walk.follow(surfaces, pairs.clone(), &normal, (depth, false))
                        == Some(End::Swallowed)
                        || pairs.all(|pair| surfaces.slide_along(pair, &normal)))
                {
                    (exit.normal, exit.depth) = (normal, depth);
                } else {
                    exit.offer(&normal, curve, &mut self.walk, surfaces);
                }
            }
        }
    }

    /// Where bodies only touch, one curve may need several normals, as that of a box in the corner
    /// of a room does.
    fn part_touching(
        &mut self,
        members: Range<usize>,
        surfaces: &Surfaces,
        contacts: &mut [ContactPoint],
    ) {
        let mut left = &mut self.members[members];
        for _ in 0..MOST_WAYS {
            let crossings = left.iter().map(|it| &self.crossings[it.1]);
            let Some(normal) = self.directions.parting(crossings, surfaces) else { return };
            let is_left = |it: &(usize, usize)| {
                !parts(&self.crossings[it.1].triangles, &normal, surfaces.tolerance)
            };
            left.sort_unstable_by_key(|it| (is_left(it), it.1));
            let parted;
            (parted, left) = left.split_at_mut(left.partition_point(|it| !is_left(it)));
            parted.iter().for_each(|it| contacts[it.1].normal = normal);
        }
    }
}

impl Exit {
    fn offer<'a>(
        &mut self,
        way: &Vec3,
        curve: impl Iterator<Item = &'a Crossing>,
        walk: &mut Walk,
        surfaces: &Surfaces,
    ) {
        if self.depth > surfaces.tolerance
            && *way != Vec3::zeros()
            && let Some(End::Parted(depth)) = walk.follow(
                surfaces,
                curve.map(|it| it.pair),
                way,
                (self.depth - surfaces.tolerance, self.is_closed),
            )
        {
            (self.normal, self.depth) = (way.add_scalar(0.0), depth);
        }
    }
}
