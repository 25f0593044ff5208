//! Which shells are cavities: those that lie wholly within others, and face the other way from
//! them.
//!
//! Any other shell is a solid, whichever way it faces. A mirrored part often faces inward.

use super::box_tree::BoxTree;
use super::ray::{ray_bounds, upward_crossing};
use super::shells::SHEET;
use crate::polygon::{centre, unit, vector_area};
use crate::volume::Aabb;
use crate::{Mesh, Vec3, rounding_slack};

/// The most triangles of a shell that are seen to lie within others.
const MOST_TRIED: usize = 4096;

/// `volumes` has the signed volume of each shell.
pub(super) fn find(mesh: &Mesh, shell_of: &[u32], volumes: &[f64]) -> Vec<bool> {
    let mut is_cavity = vec![false; volumes.len()];
    if volumes.iter().all(|volume| volume * volumes[0].signum() >= 0.0) {
        return is_cavity;
    }
    let mut members = vec![Vec::new(); volumes.len()];
    shell_of
        .iter()
        .zip(0..)
        .filter(|(shell, _)| **shell != SHEET)
        .for_each(|(&it, id)| members[it as usize].push(id));
    let (tree, step) =
        (BoxTree::over(mesh.triangles().map(Aabb::around)), 4.0 * rounding_slack(mesh.reach()));
    let mut order: Vec<usize> = (0..volumes.len()).collect();
    order.sort_by(|&a, &b| volumes[b].abs().total_cmp(&volumes[a].abs()));
    for shell in order {
        let facing = volumes[shell].signum();
        let is_enclosed = |point: Vec3| {
            let mut crossings = Vec::new();
            tree.visit(&ray_bounds(&point, 2), |id| {
                let other = shell_of[id as usize];
                if other != SHEET && volumes[other as usize].abs() > volumes[shell].abs() {
                    crossings.push((other as usize, upward_crossing(&mesh.triangle(id), &point)));
                }
            });
            crossings.sort_unstable();
            let (mut solids, mut winding) = (0, 0);
            for own in crossings.chunk_by(|a, b| a.0 == b.0) {
                let around = own.iter().map(|crossing| crossing.1).sum::<i32>().signum();
                solids += if is_cavity[own[0].0] { -around.abs() } else { around.abs() };
                winding += around;
            }
            solids > 0 && f64::from(winding) * facing < 0.0
        };
        // Just outside each corner, so that a shell which lies on another is not within it.
        let spots = |&id: &u32| {
            let corners = mesh.triangle(id);
            let outward = unit(vector_area(&corners)).unwrap_or_default() * (facing * step);
            corners.map(|corner| corner.lerp(&centre(&corners), 0.01) + outward)
        };
        let tried = members[shell].iter().step_by(members[shell].len().div_ceil(MOST_TRIED));
        is_cavity[shell] = tried.flat_map(spots).all(is_enclosed);
    }
    is_cavity
}
