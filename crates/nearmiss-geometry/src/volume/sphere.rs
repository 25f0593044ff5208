//! Smallest enclosing spheres, found by pivoting on the farthest point (Gärtner 1999).

use super::{DistanceBound, Outline, ROUND_UP, Rigid, Volume};
use crate::{Pose, Triangle, Vec3};

/// A solid ball.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sphere {
    centre: Vec3,
    radius: f64,
}

/// Pivoting nearly always ends within ten rounds. Stopping early leaves a sphere that is valid but
/// not the smallest.
const MOST_PIVOTS: usize = 32;

impl Sphere {
    /// Its centre and its radius.
    pub fn parts(&self) -> (Vec3, f64) {
        (self.centre, self.radius)
    }
}

impl Volume for Sphere {
    type Options = ();
    type Setup = Rigid;
    type Placed = Self;

    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, (): ()) -> Self {
        let points = triangles.flatten();
        let farthest = |from: Vec3| {
            let distances = points.clone().map(|point| ((point - from).norm_squared(), *point));
            distances.fold((0.0, from), |far, next| if next.0 > far.0 { next } else { far })
        };
        let first = points.clone().next().copied().unwrap_or_default();
        let mut ball = Ball { support: [first; 4], count: 1, centre: first, squared: 0.0 };
        let (mut squared, mut pivot) = farthest(first);
        for _ in 0..MOST_PIVOTS {
            if squared <= ball.squared * (1.0 + 1e-9) {
                break;
            }
            ball = ball.including(pivot);
            (squared, pivot) = farthest(ball.centre);
        }
        Self { centre: ball.centre, radius: squared.sqrt() }
    }

    #[inline]
    fn around_both<'a>([a, b]: [&Self; 2], _: impl Iterator<Item = &'a Triangle> + Clone) -> Self {
        let between = b.centre - a.centre;
        // Where one holds the other, the share leaves [0, 1], or is NaN, and the larger keeps its
        // centre.
        let share = 0.5 + (b.radius - a.radius) / (2.0 * between.norm());
        let centre = a.centre + between * if share > 0.0 { share.min(1.0) } else { 0.0 };
        let reach = |part: &Self| (part.centre - centre).norm() + part.radius;
        Self { centre, radius: reach(a).max(reach(b)) * ROUND_UP }
    }

    fn outline(&self) -> Outline {
        Outline::of_box(&self.centre, &crate::Mat3::identity(), &Vec3::zeros(), self.radius)
    }

    #[inline]
    fn size(&self) -> f64 {
        self.radius
    }

    #[inline]
    fn setup(pose: &Pose, slack: f64, (): ()) -> Rigid {
        Rigid { pose: *pose, slack }
    }

    #[inline(always)]
    fn place(&self, setup: &Rigid) -> Self {
        Self { centre: setup.pose.apply(&self.centre), radius: self.radius }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self, setup: &Rigid) -> bool {
        self.overlaps_in_place(other, setup.slack)
    }

    #[inline(always)]
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
        (other.centre - self.centre).norm_squared() <= (self.radius + other.radius + slack).powi(2)
    }
}

impl DistanceBound for Sphere {
    #[inline(always)]
    fn distance(&self, other: &Self, _: &Rigid, _: f64) -> f64 {
        (other.centre - self.centre).norm() - self.radius - other.radius
    }
}

/// The smallest ball around up to four points, all on its surface.
struct Ball {
    support: [Vec3; 4],
    count: usize,
    centre: Vec3,
    squared: f64,
}

impl Ball {
    /// The smallest ball around the support and a point outside. That point is on its surface,
    /// along with some subset of the support, so each subset is tried.
    fn including(&self, pivot: Vec3) -> Self {
        let mut best =
            Self { support: [pivot; 4], count: 1, centre: pivot, squared: f64::INFINITY };
        for subset in (1_usize..1 << self.count).filter(|subset| subset.count_ones() < 4) {
            let (mut support, mut count) = ([pivot; 4], 1);
            for member in (0..self.count).filter(|member| subset >> member & 1 == 1) {
                support[count] = self.support[member];
                count += 1;
            }
            let centre = circumcentre(&support[..count]);
            let reach = |point: &Vec3| (point - centre).norm_squared();
            let squared =
                self.support[..self.count].iter().map(reach).fold(reach(&pivot), f64::max);
            // A degenerate subset gives NaN or infinity, and so is never the best.
            if squared < best.squared {
                best = Self { support, count, centre, squared };
            }
        }
        best
    }
}

/// The point of the affine hull that is equally far from two, three or four points.
fn circumcentre(points: &[Vec3]) -> Vec3 {
    let edge = |i: usize| points[i] - points[0];
    points[0]
        + match points.len() {
            2 => edge(1) / 2.0,
            3 => {
                let (u, v) = (edge(1), edge(2));
                let normal = u.cross(&v);
                (v * u.norm_squared() - u * v.norm_squared())
                    .cross(&(normal / (2.0 * normal.norm_squared())))
            }
            _ => {
                let (u, v, w) = (edge(1), edge(2), edge(3));
                let sum = v.cross(&w) * u.norm_squared()
                    + w.cross(&u) * v.norm_squared()
                    + u.cross(&v) * w.norm_squared();
                sum / (2.0 * u.dot(&v.cross(&w)))
            }
        }
}
