//! How often the other shells of a mesh wind around each shell.
//!
//! Rays go straight up from a few spots on every shell. The spots lie in a k-d tree, so each
//! triangle finds the rays that it may cross, and thousands of loose parts cost little more than
//! one.

use std::ops::RangeInclusive;

use nearmiss_geometry::solid::upward_crossing;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};

use super::shells::Shell;

struct Spot {
    point: Vec3,
    shell: usize,
    winding: i32,
}

/// For each shell, the least and the greatest winding number of the others at its outermost
/// triangles. They differ if it sticks out of one.
pub(super) fn windings(mesh: &Mesh, shells: &[Shell<'_>]) -> Vec<RangeInclusive<i32>> {
    let mut spots = Vec::with_capacity(6 * shells.len());
    for (shell, Shell { triangles, .. }) in shells.iter().enumerate() {
        spots.extend(outermost(mesh, triangles).map(|point| Spot { point, shell, winding: 0 }));
    }
    arrange(&mut spots, 0);
    for (shell, Shell { triangles, .. }) in shells.iter().enumerate() {
        let triangles = triangles.iter().map(|&id| mesh.triangle(id));
        // Below a shell, its crossings cancel.
        let floor = Aabb::around(triangles.clone().flatten()).min.z;
        for triangle in triangles {
            let mut shadow = Aabb::of(&triangle);
            shadow.min.z = floor;
            visit(&mut spots, 0, &shadow, &mut |spot| {
                spot.winding +=
                    if spot.shell == shell { 0 } else { upward_crossing(&triangle, &spot.point) };
            });
        }
    }
    let mut ranges = vec![(i32::MAX, i32::MIN); shells.len()];
    for Spot { shell, winding, .. } in spots {
        ranges[shell] = (ranges[shell].0.min(winding), ranges[shell].1.max(winding));
    }
    ranges.into_iter().map(|(least, greatest)| least..=greatest).collect()
}

/// The centroids that lie furthest each way along each axis.
fn outermost(mesh: &Mesh, triangles: &[u32]) -> [Vec3; 6] {
    let centroid = |id: u32| mesh.triangle(id).iter().sum::<Vec3>() / 3.0;
    let mut found = [centroid(triangles[0]); 6];
    for point in triangles.iter().map(|&id| centroid(id)) {
        for (way, best) in found.iter_mut().enumerate() {
            let (axis, sign) = (way / 2, if way % 2 == 0 { 1.0 } else { -1.0 });
            if sign * point[axis] > sign * best[axis] {
                *best = point;
            }
        }
    }
    found
}

/// Puts the median along `axis` in the middle, and does so in both halves along the next.
fn arrange(spots: &mut [Spot], axis: usize) {
    if spots.len() > 1 {
        let (low, _, high) = spots.select_nth_unstable_by(spots.len() / 2, |a, b| {
            a.point[axis].total_cmp(&b.point[axis])
        });
        arrange(low, (axis + 1) % 3);
        arrange(high, (axis + 1) % 3);
    }
}

fn visit(spots: &mut [Spot], axis: usize, region: &Aabb, found: &mut impl FnMut(&mut Spot)) {
    let (low, [middle, high @ ..]) = spots.split_at_mut(spots.len() / 2) else { return };
    if region.overlaps(&Aabb { min: middle.point, max: middle.point }) {
        found(middle);
    }
    if region.min[axis] <= middle.point[axis] {
        visit(low, (axis + 1) % 3, region, found);
    }
    if region.max[axis] >= middle.point[axis] {
        visit(high, (axis + 1) % 3, region, found);
    }
}
