//! Some spheres that cover a link.
//!
//! The link is cut by planes across its longest side, and each piece gets the sphere around it that
//! sticks out of the link least. Every cut is capped, so the spheres hold the inside of the link
//! too, and not only its surface.

use nearmiss_collide::kernels::Mesh;
use nearmiss_geometry::convex::{Convex, ConvexError, Curved};
use nearmiss_geometry::robot::{Part, Shape};
use nearmiss_geometry::volume::{Obb, Sphere, Volume, extreme_points};
use nearmiss_geometry::{self as geometry, NoProbe, Pose, Triangle, Vec3};

use super::fit::{mean, surface};

#[derive(Default)]
struct Piece {
    surface: Vec<Triangle>,
    caps: Vec<Triangle>,
}

/// A part that is a sphere stays, and counts among them.
pub(super) fn spheres(
    parts: &[Part],
    count: usize,
    encloses: bool,
) -> Result<Vec<Part>, ConvexError> {
    let (mut spheres, others): (Vec<_>, Vec<_>) =
        parts.iter().cloned().partition(|it| super::spheres::radius(it).is_some());
    let posed = |part: &Part| {
        Vec::from_iter(surface(&part.shape).iter().map(|it| part.pose.apply_triangle(it)))
    };
    let surfaces = Vec::from_iter(others.iter().map(posed));
    let solids = Vec::from_iter(
        surfaces.iter().filter_map(|it| geometry::Mesh::from_triangles(it).ok()).map(Mesh::new),
    );
    let depth = |point: &Vec3| {
        let depths =
            solids.iter().filter_map(|it| it.signed_distance(point, None, &mut NoProbe).ok());
        depths.map(|it| -it.value).reduce(f64::max).unwrap_or(0.0)
    };
    let whole = Piece { surface: surfaces.concat(), caps: Vec::new() };
    let mut waiting = vec![(whole, count.saturating_sub(spheres.len()).max(1))];
    while let Some((piece, count)) = waiting.pop() {
        let all = [&piece.surface[..], &piece.caps].concat();
        if all.is_empty() {
            continue;
        }
        if count > 1 {
            let (around, first) = (Obb::tightest(&all), count / 2);
            let axis = around.pose().rotate(&Vec3::x());
            let level = axis.dot(around.pose().translation())
                + around.half().x * (2.0 * first as f64 / count as f64 - 1.0);
            waiting.extend(piece.cut(&axis, level)?.into_iter().zip([first, count - first]));
            continue;
        }
        let (centre, radius) = least_proud(&all, depth);
        let fitted = mean(&piece.surface, |point| (point - centre).norm()).filter(|_| !encloses);
        let shape = Shape::curved(Curved::Sphere(fitted.unwrap_or(radius)))?;
        spheres.push(Part::new(shape, Pose::IDENTITY.shifted(&centre)));
    }
    Ok(spheres)
}

/// The sphere around some triangles whose radius exceeds its centre's depth by least, as far as a
/// compass search from the smallest finds. A tenth of the radius is added, so that none grows for
/// next to no gain.
fn least_proud(triangles: &[Triangle], depth: impl Fn(&Vec3) -> f64) -> (Vec3, f64) {
    let (mut centre, smallest) = Sphere::fit(triangles.iter(), ()).parts();
    let corners = extreme_points(triangles.as_flattened().to_vec());
    let radius = |centre: &Vec3| {
        corners.iter().map(|it| (it - centre).norm_squared()).fold(0.0, f64::max).sqrt()
    };
    let cost = |centre: &Vec3| 1.1 * radius(centre) - depth(centre);
    let (mut least, mut step) = (cost(&centre), smallest / 2.0);
    for _ in 0..16 {
        let around = (0..27).map(|it| {
            centre + Vec3::from([1, 3, 9].map(|place| f64::from(it / place % 3 - 1))) * step
        });
        match around
            .map(|it| (cost(&it), it))
            .filter(|it| it.0 < least)
            .min_by(|a, b| a.0.total_cmp(&b.0))
        {
            Some(better) => (least, centre) = better,
            None => step /= 2.0,
        }
    }
    (centre, radius(&centre))
}

impl Piece {
    /// What is below a plane, and what is above. Both get the hull of the section as a cap.
    fn cut(&self, axis: &Vec3, level: f64) -> Result<[Self; 2], ConvexError> {
        let (mut halves, mut section) = (<[Self; 2]>::default(), Vec::new());
        for (triangles, are_caps) in [(&self.surface, false), (&self.caps, true)] {
            for corners in triangles {
                let (heights, mut sides) =
                    (corners.map(|it| axis.dot(&it) - level), [Vec::new(), Vec::new()]);
                for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                    sides[usize::from(heights[from] > 0.0)].push(corners[from]);
                    if (heights[from] > 0.0) != (heights[to] > 0.0) {
                        let crossing = corners[from]
                            .lerp(&corners[to], heights[from] / (heights[from] - heights[to]));
                        sides
                            .iter_mut()
                            .chain([&mut section])
                            .for_each(|points| points.push(crossing));
                    }
                }
                for (half, polygon) in halves.iter_mut().zip(&sides) {
                    let fan = polygon.windows(2).skip(1).map(|it| [polygon[0], it[0], it[1]]);
                    if are_caps { &mut half.caps } else { &mut half.surface }.extend(fan);
                }
            }
        }
        if !section.is_empty() {
            // In the plane's own coordinates the hull is exactly flat, and so has few faces.
            let [u, v] = nearmiss_geometry::convex::perpendiculars(axis);
            let flat = Convex::hull(
                section.iter().map(|it| Vec3::new(u.dot(it), v.dot(it), 0.0)).collect(),
            )?;
            let cap = surface(&flat.into());
            let cap = cap[..cap.len().div_ceil(2)]
                .iter()
                .map(|it| it.map(|it| u * it.x + v * it.y + axis * level));
            halves.iter_mut().for_each(|half| half.caps.extend(cap.clone()));
        }
        Ok(halves)
    }
}
