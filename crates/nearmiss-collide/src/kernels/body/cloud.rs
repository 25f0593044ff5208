//! A point cloud in a balanced tree of balls.

use std::ops::Range;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::Curved;
use nearmiss_geometry::robot::Shape;
use nearmiss_geometry::volume::Aabb;

use super::Body;

const LEAF: usize = 4;

pub(super) struct Cloud {
    points: Vec<Vec3>,
    /// A range of the points is halved at its middle, and has its ball at that index over 2.
    balls: Vec<(Vec3, f64)>,
    radius: f64,
    /// What each ball is tested as.
    pub(super) point: Body,
}

/// An even index that no other range has as its middle.
fn middle(range: &Range<usize>) -> usize {
    range.start + range.len() / 4 * 2
}

impl Cloud {
    pub(super) fn new(points: &[Vec3], radius: f64) -> Self {
        let point = Body::new(&Shape::curved(Curved::Sphere(0.0)).expect("0 is a size"));
        let (mut points, mut balls) =
            (points.to_vec(), vec![Default::default(); points.len().div_ceil(2)]);
        divide(&mut points, &mut balls);
        Self { points, balls, radius, point }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.points) + size_of_val(&*self.balls) + self.point.memory_bytes()
    }

    /// Goes into each ball that `visit` accepts, the nearer to `from` first, until `visit` gives
    /// `None`. That gets a centre, a radius, and whether this is the sphere of a single point.
    pub(super) fn search(
        &self,
        from: &Vec3,
        visit: &mut dyn FnMut(&Vec3, f64, bool) -> Option<bool>,
    ) {
        self.descend(0..self.points.len(), from, visit);
    }

    fn descend(
        &self,
        range: Range<usize>,
        from: &Vec3,
        visit: &mut dyn FnMut(&Vec3, f64, bool) -> Option<bool>,
    ) -> Option<()> {
        if range.len() <= LEAF {
            return self.points[range]
                .iter()
                .try_for_each(|it| visit(it, self.radius, true).map(drop));
        }
        let (centre, radius) = &self.balls[middle(&range) / 2];
        if visit(centre, radius + self.radius, false)? {
            let mut halves = [range.start..middle(&range), middle(&range)..range.end];
            let away = |half: &Range<usize>| (self.points[middle(half)] - from).norm_squared();
            if away(&halves[1]) < away(&halves[0]) {
                halves.reverse();
            }
            halves.into_iter().try_for_each(|half| self.descend(half, from, visit))?;
        }
        Some(())
    }
}

fn divide(points: &mut [Vec3], balls: &mut [(Vec3, f64)]) {
    if points.len() <= LEAF {
        return;
    }
    let (bounds, middle) = (Aabb::around(points.iter().copied()), middle(&(0..points.len())));
    let (centre, axis) = (bounds.centre(), bounds.size().imax());
    let squared = points.iter().map(|point| (point - centre).norm_squared()).fold(0.0, f64::max);
    points.select_nth_unstable_by(middle, |p, q| p[axis].total_cmp(&q[axis]));
    balls[middle / 2] = (centre, squared.sqrt() * (1.0 + 1e-12));
    let ((low, high), (below, above)) =
        (points.split_at_mut(middle), balls.split_at_mut(middle / 2));
    if middle > 4096 {
        rayon::join(|| divide(low, below), || divide(high, above));
    } else {
        divide(low, below);
        divide(high, above);
    }
}
