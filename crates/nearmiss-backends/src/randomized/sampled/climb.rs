//! Moving one pair to a local minimum of distance, and spreading from a contact (Raghupathi et al.
//! 2004).
//!
//! The papers climb by the true distance between the features. With `centroids`, a pair first
//! strides by the distance between those, which is cheap, and goes on only if it ends up close.
//! Either distance falls at each step, so a climb ends.

use nearmiss_core::Probe;
use nearmiss_geometry::{Pose, Triangle, Vec3, Witness, triangle_distance, triangles_intersect};

use super::SampledFeatures;
use super::surface::Surface;
use super::table::{Pair, Table};

/// The pairs that one frame has been to.
#[derive(Default)]
pub(super) struct Trails {
    strode: Table,
    crept: Table,
    /// Not subject to `visited`: without it a contact region has no end.
    spread: Table,
}

impl Trails {
    pub(super) fn clear(&mut self) {
        [&mut self.strode, &mut self.crept, &mut self.spread].into_iter().for_each(Table::clear);
    }
}

/// Where a climb ends.
pub(super) enum End {
    /// The exact test says that the triangles meet.
    Contact(Pair),
    /// They are at least this far apart.
    Apart(Pair, f64),
    /// It ran into an earlier climb, or its two triangles slid together along one mesh.
    Dropped,
}

pub(super) struct Climber<'a, P> {
    pub(super) options: &'a SampledFeatures,
    pub(super) sides: [&'a Surface; 2],
    /// Whether both sides are one mesh.
    pub(super) within: bool,
    pub(super) pose: &'a Pose,
    pub(super) inverse: Pose,
    pub(super) trails: &'a mut Trails,
    pub(super) probe: &'a mut P,
    /// If a distance is wanted, the least so far.
    pub(super) closest: Option<Witness>,
}

impl<P: Probe> Climber<'_, P> {
    pub(super) fn climb(&mut self, start: Pair) -> End {
        if !self.options.centroids {
            return self.creep(start);
        }
        let Some(pair) = self.stride(start) else { return End::Dropped };
        if self.adjacent(pair) {
            return self.slid_together(pair);
        }
        let gap = self.squared_span(pair).sqrt() - self.radii(pair).iter().sum::<f64>();
        let least = self.closest.map(|closest| closest.distance);
        match least {
            Some(least) if gap < least => self.creep(pair),
            // The test is cheaper than a distance. It ignores the gap, which rounding may open
            // between touching balls.
            None if self.meet(pair) => End::Contact(pair),
            None if self.options.climb && gap <= 0.0 => self.creep(pair),
            _ => End::Apart(pair, gap.max(0.0)),
        }
    }

    /// Appends the contacts that are joined to one and are not yet known, itself included.
    ///
    /// Where a contact leaves a triangle, it lies on an edge and so touches the neighbour across
    /// that edge too. Changing one triangle at a time therefore reaches the whole region.
    pub(super) fn spread(&mut self, contact: Pair, found: &mut Vec<Pair>) {
        let (contact, mut next) = (self.ordered(contact), found.len());
        if self.trails.spread.enter(contact) {
            found.push(contact);
        }
        while let Some(&from) = found.get(next).filter(|_| self.options.spread) {
            next += 1;
            for side in 0..2 {
                for face in self.sides[side].neighbours.across(from[side]) {
                    let pair = self.ordered(with(from, side, face));
                    if self.trails.spread.enter(pair) && self.meet(pair) {
                        found.push(pair);
                    }
                }
            }
        }
    }

    /// `None` if it joins the path of an earlier pair, whose end it would share.
    fn stride(&mut self, mut pair: Pair) -> Option<Pair> {
        let mut span = self.squared_span(pair);
        loop {
            if self.options.visited && !self.trails.strode.enter(pair) {
                return None;
            }
            // Within a triangle's ball, the way to its centroid is no longer the way to the
            // triangle.
            let [a, b] = self.radii(pair);
            if !self.options.climb || span <= a.max(b).powi(2) || self.adjacent(pair) {
                return Some(pair);
            }
            let tests = (0..2).map(|side| self.sides[side].neighbours.ring(pair[side]).len()).sum();
            self.probe.volume_tests(tests);
            let nearer =
                |next: Pair| Some((next, self.squared_span(next))).filter(|next| next.1 < span);
            let step = nearer(self.moved(pair, Surface::nearest_around)).or_else(|| {
                // At a local minimum, the k-d trees may know of a nearer triangle that no path
                // leads down to.
                nearer(self.moved(pair, |surface, face, point| {
                    surface.nearest_anywhere(point).unwrap_or(face)
                }))
            });
            let Some(step) = step else { return Some(pair) };
            (pair, span) = step;
        }
    }

    /// Lets A's triangle move towards B's centroid, and then B's towards that of A's new one.
    #[inline]
    fn moved(&self, [i, j]: Pair, towards: impl Fn(&Surface, u32, &Vec3) -> u32) -> Pair {
        let [a, b] = self.sides;
        let i = towards(a, i, &self.pose.apply(&b.ball(j).centre));
        [i, towards(b, j, &self.inverse.apply(&a.ball(i).centre))]
    }

    fn creep(&mut self, mut pair: Pair) -> End {
        let mut witness = self.measure(pair);
        loop {
            if self.options.visited && !self.trails.crept.enter(pair) {
                return End::Dropped;
            }
            if self.adjacent(pair) {
                return self.slid_together(pair);
            }
            if let Some(closest) =
                self.closest.as_mut().filter(|closest| witness.distance < closest.distance)
            {
                *closest = witness;
            }
            if witness.distance == 0.0 {
                // A distance can round to zero, so only the exact test makes a contact.
                return if self.meet(pair) { End::Contact(pair) } else { End::Apart(pair, 0.0) };
            }
            let step =
                if self.options.climb { self.nearer_neighbour(pair, &witness) } else { None };
            let Some(step) = step else { return End::Apart(pair, witness.distance) };
            (pair, witness) = step;
        }
    }

    /// The first pair that differs in one triangle and is nearer.
    ///
    /// The plane through a witness point, across the line to the other, is as far from the other
    /// triangle as that point. So only a neighbour with a corner beyond the plane need be measured.
    fn nearer_neighbour(&mut self, pair: Pair, witness: &Witness) -> Option<(Pair, Witness)> {
        let line = witness.on_b - witness.on_a;
        let planes = [
            (witness.on_a, line),
            (self.inverse.apply(&witness.on_b), -self.inverse.rotate(&line)),
        ];
        for (side, (surface, (point, normal))) in self.sides.into_iter().zip(planes).enumerate() {
            // The pair's own corners are behind the plane but for rounding, and its neighbours
            // share them.
            let height =
                |face| surface.mesh.triangle(face).map(|corner| (corner - point).dot(&normal));
            let level = height(pair[side]).into_iter().fold(0.0, f64::max);
            for &face in surface.neighbours.ring(pair[side]) {
                self.probe.volume_tests(1);
                if height(face).iter().any(|&height| height > level) {
                    let next = with(pair, side, face);
                    let measured = self.measure(next);
                    if measured.distance < witness.distance {
                        return Some((next, measured));
                    }
                }
            }
        }
        None
    }

    /// Neighbours are at distance zero without colliding, so there is nothing in them to follow.
    fn slid_together(&mut self, pair: Pair) -> End {
        if self.meet(pair) { End::Contact(pair) } else { End::Dropped }
    }

    #[inline]
    fn adjacent(&self, [i, j]: Pair) -> bool {
        let faces = self.sides[0].mesh.indices();
        self.within && faces[i as usize].iter().any(|vertex| faces[j as usize].contains(vertex))
    }

    #[inline]
    fn ordered(&self, [i, j]: Pair) -> Pair {
        if self.within && j < i { [j, i] } else { [i, j] }
    }

    #[inline]
    fn squared_span(&self, [i, j]: Pair) -> f64 {
        (self.pose.apply(&self.sides[1].ball(j).centre) - self.sides[0].ball(i).centre)
            .norm_squared()
    }

    #[inline]
    fn radii(&self, pair: Pair) -> [f64; 2] {
        [0, 1].map(|side| self.sides[side].ball(pair[side]).radius)
    }

    #[inline]
    fn triangles(&self, [i, j]: Pair) -> [Triangle; 2] {
        [self.sides[0].mesh.triangle(i), self.pose.apply_triangle(&self.sides[1].mesh.triangle(j))]
    }

    fn measure(&mut self, pair: Pair) -> Witness {
        self.probe.triangle_tests(1);
        let [a, b] = self.triangles(pair);
        triangle_distance(&a, &b)
    }

    fn meet(&mut self, pair @ [i, j]: Pair) -> bool {
        self.probe.triangle_tests(1);
        if self.within {
            return i != j && self.sides[0].mesh.faces_intersect(i, j);
        }
        let [a, b] = self.triangles(pair);
        triangles_intersect(&a, &b)
    }
}

#[inline]
fn with(mut pair: Pair, side: usize, face: u32) -> Pair {
    pair[side] = face;
    pair
}
