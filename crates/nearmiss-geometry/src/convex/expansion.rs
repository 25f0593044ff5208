//! The expanding polytope algorithm (van den Bergen 2001): a polytope grows inside A − B, at its
//! face that is nearest to the origin.
//!
//! Which faces a new point sees is decided exactly, so the polytope is always convex and closed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::normal::{cross_in_double_length, perpendiculars, unit, unit_normal};
use super::separation::{Extremes, Separation};
use crate::Vec3;
use crate::predicates::orient3d;

/// Covers the error of a height above a face, where no point is further than 1 from the origin.
const UNCERTAIN: f64 = 4e-12;

const MOST_OPEN: usize = 48;

/// The working space of one thread. Once it has grown, a search allocates nothing.
#[derive(Default)]
pub struct Expansion {
    points: Vec<Point>,
    faces: Vec<Face>,
    /// The faces that may yet be the nearest, after their distances. They are mostly few, and a
    /// scan then beats a heap.
    open: Vec<(f64, u32)>,
    /// Where they go once they are many, by an integer that has the order of their distances.
    older: BinaryHeap<Reverse<(i64, u32)>>,
    /// Edges to be crossed: a face, and the index of its corner at which the edge begins.
    pending: Vec<(u32, u8)>,
}

struct Point {
    /// In the search's unit.
    at: Vec3,
    extremes: Extremes,
}

#[derive(Clone, Copy)]
struct Face {
    normal: Vec3,
    distance: f64,
    corners: [u32; 3],
    /// Across the edge that begins at each corner, with the index that the edge has there.
    neighbours: [(u32, u8); 3],
    is_buried: bool,
}

/// What a search has found.
pub enum Depth {
    /// A − B has no volume, and this is a normal of it.
    Flat(Vec3),
    /// The separation lies between two.
    Between {
        /// From the nearest face. It is never deeper than the truth.
        shallow: Separation,
        /// The best translation that is known to part the shapes, if the tolerance was not reached.
        /// It has no witness points.
        deep: Option<Separation>,
    },
}

impl Expansion {
    /// Starts from up to four points of A − B, best around the origin, and adds at most `most`.
    ///
    /// Times `scale`, no point is further than 1 from the origin. The tolerance is in that unit.
    #[inline(always)]
    pub fn depth(
        &mut self,
        start: &[Extremes],
        [scale, tolerance]: [f64; 2],
        most: usize,
        mut support: impl FnMut(&Vec3) -> Extremes,
    ) -> Depth {
        let point = |extremes @ [a, b]: Extremes| Point { at: (a - b) * scale, extremes };
        if let Err(normal) =
            self.begin(&mut start.iter().copied().map(point), tolerance, &mut |direction| {
                point(support(direction))
            })
        {
            return Depth::Flat(normal);
        }
        let (mut face, mut least, mut is_reached) = (0, (f64::INFINITY, Vec3::zeros()), false);
        while let Some(next) = self.nearest(least.0 + UNCERTAIN) {
            let Face { normal, distance, .. } = self.faces[next as usize];
            let new = point(support(&normal));
            let height = normal.dot(&new.at);
            if height < least.0 {
                least = (height, normal);
            }
            (face, is_reached) =
                (next, height - distance <= tolerance || !self.sees(next, &new.at));
            if is_reached || self.points.len() >= most {
                break;
            }
            self.add(new, face);
        }
        let deep = (!is_reached).then(|| Separation::along(-least.0 / scale, least.1));
        Depth::Between { shallow: self.separation(face, scale), deep }
    }

    /// Makes a tetrahedron, or gives a direction in which A − B has no width.
    fn begin(
        &mut self,
        start: &mut dyn Iterator<Item = Point>,
        tolerance: f64,
        support: &mut dyn FnMut(&Vec3) -> Point,
    ) -> Result<(), Vec3> {
        self.points.clear();
        self.faces.clear();
        self.open.clear();
        self.older.clear();
        self.points.extend(start);
        let is_solid = |points: &[Point]| match points {
            [a, b, c, d] => {
                let [u, v, w] = [b, c, d].map(|point| point.at - a.at);
                let volume = u.cross(&v).dot(&w);
                (volume * volume > 1e-26 * u.norm_squared() * v.norm_squared() * w.norm_squared())
                    .then_some(volume > 0.0)
            }
            _ => None,
        };
        let is_above = match is_solid(&self.points) {
            Some(is_above) => is_above,
            None => self.inflate(tolerance, support)?,
        };
        if !is_above {
            self.points.swap(0, 1);
        }
        for (corners, neighbours) in [
            ([0, 2, 1], [(3, 0), (2, 0), (1, 0)]),
            ([0, 1, 3], [(0, 2), (2, 2), (3, 1)]),
            ([1, 2, 3], [(0, 1), (3, 2), (1, 1)]),
            ([2, 0, 3], [(0, 0), (1, 2), (2, 1)]),
        ] {
            self.push_face(corners, neighbours);
        }
        Ok(())
    }

    /// Keeps the points that add a dimension, and finds more. Gives whether the fourth is above the
    /// other three.
    #[cold]
    fn inflate(
        &mut self,
        tolerance: f64,
        support: &mut dyn FnMut(&Vec3) -> Point,
    ) -> Result<bool, Vec3> {
        for count in 1..4 {
            let at = |index: usize| self.points[index].at;
            let across = match count {
                1 => [Vec3::x(), Vec3::y(), Vec3::z()],
                2 => {
                    let [u, v] = perpendiculars(&unit(&(at(1) - at(0))).unwrap_or(Vec3::z()));
                    [u, v, v]
                }
                _ => [unit_normal(&at(0), &at(1), &at(2)); 3],
            };
            let (across, base) = (&across[..4 - count], at(0));
            let width = |point: &Point| {
                across.iter().map(|way| way.dot(&(point.at - base)).abs()).fold(0.0, f64::max)
            };
            if let Some(index) =
                (count..self.points.len()).find(|&index| width(&self.points[index]) > tolerance)
            {
                self.points.swap(count, index);
                continue;
            }
            let found = across.iter().flat_map(|&way| [way, -way]).map(|way| support(&way));
            let widest = found.max_by(|p, q| width(p).total_cmp(&width(q)));
            self.points.truncate(count);
            self.points.push(widest.filter(|point| width(point) > tolerance).ok_or(across[0])?);
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| &self.points[index].at);
        match orient3d(a, b, c, d) {
            0 => Err(unit_normal(a, b, c)),
            side => Ok(side > 0),
        }
    }

    /// Forgets the faces that are buried, or further than `limit`.
    #[inline(always)]
    fn nearest(&mut self, limit: f64) -> Option<u32> {
        let (mut kept, mut best) = (0, (f64::INFINITY, 0));
        for index in 0..self.open.len() {
            let (distance, face) = self.open[index];
            let is_open = (distance <= limit) & !self.faces[face as usize].is_buried;
            self.open[kept] = (distance, face);
            kept += usize::from(is_open);
            let distance = select_unpredictable(is_open, distance, f64::INFINITY);
            best = (best.0.min(distance), select_unpredictable(distance < best.0, face, best.1));
        }
        self.open.truncate(kept);
        if kept > MOST_OPEN || !self.older.is_empty() {
            self.nearest_of_many()
        } else {
            (kept > 0).then_some(best.1)
        }
    }

    #[inline(never)]
    fn nearest_of_many(&mut self) -> Option<u32> {
        let order = |bits: i64| bits ^ ((bits >> 63) as u64 >> 1) as i64;
        self.older.extend(
            self.open
                .drain(..)
                .map(|(distance, face)| Reverse((order(distance.to_bits() as i64), face))),
        );
        std::iter::from_fn(|| self.older.pop())
            .map(|Reverse((_, face))| face)
            .find(|&face| !self.faces[face as usize].is_buried)
    }

    #[inline(always)]
    fn push_face(&mut self, corners: [u32; 3], neighbours: [(u32, u8); 3]) {
        let at = |corner: usize| &self.points[corners[corner] as usize].at;
        let normal = unit_normal(at(0), at(1), at(2));
        let distance = normal.dot(at(0));
        if normal != Vec3::zeros() {
            self.open.push((distance, self.faces.len() as u32));
        }
        self.faces.push(Face { normal, distance, corners, neighbours, is_buried: false });
    }

    #[inline(always)]
    fn sees(&self, face: u32, point: &Vec3) -> bool {
        let Face { normal, distance, corners, .. } = &self.faces[face as usize];
        let height = normal.dot(point) - distance;
        let at = |corner: usize| &self.points[corners[corner] as usize].at;
        if height.abs() > UNCERTAIN {
            height > 0.0
        } else {
            orient3d(at(0), at(1), at(2), point) > 0
        }
    }

    /// Buries the faces that a point sees, and roofs their horizon. A walk in depth meets its edges
    /// in order.
    #[inline(always)]
    fn add(&mut self, point: Point, seen: u32) {
        let (apex, at, first) = (self.points.len() as u32, point.at, self.faces.len() as u32);
        self.points.push(point);
        let face = &mut self.faces[seen as usize];
        face.is_buried = true;
        self.pending.extend(face.neighbours.into_iter().rev());
        while let Some((index, edge)) = self.pending.pop() {
            let [this, next, last] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][edge as usize];
            let Face { corners, neighbours, is_buried, .. } = self.faces[index as usize];
            if is_buried {
                continue;
            }
            if self.sees(index, &at) {
                self.faces[index as usize].is_buried = true;
                self.pending.extend([neighbours[last], neighbours[next]]);
            } else {
                let new = self.faces.len() as u32;
                self.faces[index as usize].neighbours[this] = (new, 0);
                self.push_face(
                    [corners[next], corners[this], apex],
                    [(index, edge), (new + 1, 2), (new - 1, 1)],
                );
            }
        }
        let last = self.faces.len() as u32 - 1;
        self.faces[last as usize].neighbours[1].0 = first;
        self.faces[first as usize].neighbours[2].0 = last;
    }

    /// The foot of the origin on a face's plane may lie in another face of that plane.
    fn separation(&self, nearest: u32, scale: f64) -> Separation {
        let Face { normal, distance, .. } = self.faces[nearest as usize];
        let foot = normal * distance;
        let corners =
            |face: &Face| face.corners.map(|corner| self.points[corner as usize].at - foot);
        let mixed = |face: &Face, weights: [f64; 3]| {
            let parts = (0..3).map(|corner| {
                (weights[corner].max(1e-200), self.points[face.corners[corner] as usize].extremes)
            });
            let found = Separation::mixing(-distance / scale, normal, parts);
            (((found.on_a - found.on_b) * scale - foot).norm_squared(), found)
        };
        let face = &self.faces[nearest as usize];
        let [a, b, c] = corners(face);
        let own =
            mixed(face, [b.cross(&c), c.cross(&a), a.cross(&b)].map(|area| area.dot(&normal)));
        if own.0 <= UNCERTAIN * UNCERTAIN {
            return own.1;
        }
        // In a sliver the weights need more digits, and a foot that is just outside belongs on an
        // edge.
        let carefully = |face| {
            let [a, b, c] = corners(face);
            let area =
                |p: Vec3, q: Vec3| cross_in_double_length(&Vec3::zeros(), &p, &q).dot(&face.normal);
            let share = |p: Vec3, q: Vec3| q.dot(&(q - p));
            let weights = [
                [area(b, c), area(c, a), area(a, b)],
                [share(a, b), share(b, a), 0.0],
                [0.0, share(b, c), share(c, b)],
                [share(a, c), 0.0, share(c, a)],
            ];
            weights.map(|weights| mixed(face, weights))
        };
        let others = self
            .faces
            .iter()
            .filter(|face| !face.is_buried && face.distance <= distance + UNCERTAIN);
        others.flat_map(carefully).fold(own, |best, it| if it.0 < best.0 { it } else { best }).1
    }
}
