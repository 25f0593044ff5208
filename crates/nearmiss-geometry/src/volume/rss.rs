//! Rectangle swept spheres (Larsen, Gottschalk, Lin and Manocha 1999).
//!
//! The distance of two is the distance of their rectangles, less both radii.

use super::separating_axis::{BoxPair, larger, seen_from};
use super::{DistanceBound, Fit, Obb, Outline, Rigid, Volume};
use crate::{Pose, Triangle, Vec3};

/// The points within a radius of a rectangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rss {
    /// A box of no thickness.
    rectangle: Obb,
    radius: f64,
}

impl Rss {
    /// The radius is half the thickness of the oriented box. The rectangle starts as small as the
    /// rounded sides allow, and its corners then move out diagonally over the points that they
    /// miss.
    fn within<'a>(
        Obb { centre, axes, half }: Obb,
        triangles: impl Iterator<Item = &'a Triangle> + Clone,
    ) -> Self {
        let points = triangles.flatten().map(|corner| seen_from(&axes, &(corner - centre)));
        let overhang = |p: &Vec3| larger(half.z * half.z - p.z * p.z, 0.0).sqrt();

        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for p in points.clone() {
            let overhang = overhang(&p);
            low = [0, 1].map(|i| low[i].min(p[i] + overhang));
            high = [0, 1].map(|i| high[i].max(p[i] - overhang));
        }
        for i in 0..2 {
            let middle = (low[i] + high[i]) / 2.0;
            (low[i], high[i]) = (low[i].min(middle), high[i].max(middle));
        }
        let beyond = |p: &Vec3, low: [f64; 2], high: [f64; 2]| {
            [0, 1].map(|i| larger(larger(low[i] - p[i], p[i] - high[i]), 0.0))
        };
        for p in points.clone() {
            let [x, y] = beyond(&p, low, high);
            if x > 0.0 && y > 0.0 {
                let spare = larger(2.0 * overhang(&p).powi(2) - (x - y).powi(2), 0.0).sqrt();
                let growth = larger((x + y - spare) / 2.0, 0.0);
                for i in 0..2 {
                    if p[i] > high[i] { high[i] += growth } else { low[i] -= growth }
                }
            }
        }
        // Measuring the radius afresh keeps every point inside, whatever the square roots above
        // lost.
        let squared =
            points.map(|p| beyond(&p, low, high).map(|x| x * x).iter().sum::<f64>() + p.z * p.z);
        let (low, high) = (Vec3::new(low[0], low[1], 0.0), Vec3::new(high[0], high[1], 0.0));
        let rectangle =
            Obb { centre: centre + axes * ((low + high) * 0.5), axes, half: (high - low) * 0.5 };
        Self { rectangle, radius: squared.fold(0.0, larger).sqrt() }
    }

    #[inline(always)]
    fn gap(&self, other: &Self, limit: f64) -> f64 {
        let radii = self.radius + other.radius;
        self.rectangle.facing(&other.rectangle, |pair| {
            let faces = pair.face_bound() - radii;
            if faces > limit {
                faces
            } else {
                edge_distance(pair).map_or(faces, |edges| larger(faces, edges - radii))
            }
        })
    }
}

impl Volume for Rss {
    type Options = Fit;
    type Setup = Rigid;
    type Placed = Self;

    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, fit: Fit) -> Self {
        Self::within(Obb::fit(triangles.clone(), fit), triangles)
    }

    fn around_both<'a>(
        halves: [&Self; 2],
        triangles: impl Iterator<Item = &'a Triangle> + Clone,
    ) -> Self {
        Self::within(
            Obb::around_both(halves.map(|half| &half.rectangle), triangles.clone()),
            triangles,
        )
    }

    fn axes(&self) -> Option<[Vec3; 3]> {
        self.rectangle.axes()
    }

    fn outline(&self) -> Outline {
        Outline::of_box(
            &self.rectangle.centre,
            &self.rectangle.axes,
            &self.rectangle.half,
            self.radius,
        )
    }

    #[inline]
    fn size(&self) -> f64 {
        self.rectangle.half.add_scalar(self.radius).norm_squared()
    }

    #[inline]
    fn setup(pose: &Pose, slack: f64, _: Fit) -> Rigid {
        Rigid { pose: *pose, slack }
    }

    #[inline(always)]
    fn place(&self, setup: &Rigid) -> Self {
        Self { rectangle: self.rectangle.place(setup), radius: self.radius }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self, setup: &Rigid) -> bool {
        self.overlaps_in_place(other, setup.slack)
    }

    #[inline(always)]
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
        self.gap(other, slack) <= slack
    }
}

impl DistanceBound for Rss {
    #[inline(always)]
    fn distance(&self, other: &Self, _: &Rigid, limit: f64) -> f64 {
        self.gap(other, limit)
    }
}

/// The distance of two rectangles, if they are closest at their edges. If not, they intersect, or
/// the gap along one's normal is their distance.
///
/// Two edges hold the closest points exactly when each one's closest point lies outside the other
/// edge, on the side away from its rectangle. The result is the gap along the direction found,
/// which stays a lower bound even where parallel edges make that direction inexact.
#[inline(always)]
fn edge_distance(pair: &BoxPair) -> Option<f64> {
    let (a, b, r, m, t) = (pair.half_a, pair.half_b, pair.rotation, pair.magnitude, &pair.offset);
    let t_in_b = seen_from(r, t);
    // Edge (i, side) of a rectangle runs along axis i, at the given end of the other axis.
    let edges = |n: usize| {
        (
            n >> 3,
            if n & 4 == 0 { 1.0 } else { -1.0 },
            (n >> 1) & 1,
            if n & 1 == 0 { 1.0 } else { -1.0 },
        )
    };
    let mut candidates = 0_u32;
    for n in 0..16 {
        let (i, side_a, j, side_b) = edges(n);
        let (across_a, across_b) = (1 - i, 1 - j);
        let facing = side_a * side_b * r[(across_a, across_b)];
        let b_reaches_out =
            side_a * t[across_a] + facing * b[across_b] + b[j] * m[(across_a, j)] >= a[across_a];
        let a_reaches_out = facing * a[across_a] - side_b * t_in_b[across_b]
            + a[i] * m[(i, across_b)]
            >= b[across_b];
        candidates |= u32::from(a_reaches_out & b_reaches_out) << n;
    }
    while candidates != 0 {
        let (i, side_a, j, side_b) = edges(candidates.trailing_zeros() as usize & 15);
        candidates &= candidates - 1;
        let (along_b, out_of_b) = (r.column(j), r.column(1 - j) * side_b);
        let between = t + out_of_b * b[1 - j] - Vec3::ith(1 - i, side_a * a[1 - i]);
        let (cosine, ahead_a, ahead_b) = (along_b[i], between[i], between.dot(&along_b));
        let clamp = |x: f64, half: f64| -larger(-larger(x, -half), -half);
        let on_a =
            clamp((ahead_a - cosine * ahead_b) / larger(1.0 - cosine * cosine, f64::EPSILON), a[i]);
        let on_b = clamp(on_a * cosine - ahead_b, b[j]);
        let on_a = clamp(on_b * cosine + ahead_a, a[i]);
        let direction = between + along_b * on_b - Vec3::ith(i, on_a);
        if side_a * direction[1 - i] >= 0.0 && direction.dot(&out_of_b) <= 0.0 {
            return Some(pair.gap_along(&direction));
        }
    }
    None
}
