//! A large mesh in few bytes: the whole by vertex clustering (Rossignac and Borrel 1993), and the
//! triangles near one point as they are.

use std::collections::HashMap;

use nearmiss_geometry::{Mesh, Vec3, closest_point_on_triangle};
use nearmiss_results::{Surface, Vertices};
use rayon::prelude::*;

/// The most triangles of any surface. Their vertices then have indices of 16 bits.
pub(super) const MOST_TRIANGLES: usize = 12_000;

/// Numbers the vertices that some triangles use, in the order of their first use.
fn compact(triangles: impl Iterator<Item = [u32; 3]>) -> (Vec<u32>, Vec<[u16; 3]>) {
    let (mut used, mut places) = (Vec::new(), HashMap::new());
    let mut place = |vertex: u32| {
        *places.entry(vertex).or_insert_with(|| {
            used.push(vertex);
            (used.len() - 1) as u16
        })
    };
    let triangles = triangles.take(MOST_TRIANGLES).map(|it| it.map(&mut place)).collect();
    (used, triangles)
}

/// These triangles of a mesh, bit for bit.
pub(super) fn exact(mesh: &Mesh, triangles: impl Iterator<Item = usize>) -> Surface {
    let (used, triangles) = compact(triangles.map(|at| mesh.indices()[at]));
    let vertices = used.iter().map(|&at| mesh.vertices()[at as usize].into()).collect();
    Surface::new([0.0; 3], Vertices::Exact(vertices), triangles)
}

/// The `count` triangles that are nearest to a point, and the distance of the next.
pub(super) fn patch(mesh: &Mesh, point: &Vec3, count: usize) -> (Surface, f64) {
    let away = |at: usize| {
        ((closest_point_on_triangle(&mesh.triangle(at as u32), point) - point).norm(), at)
    };
    let mut all: Vec<_> = (0..mesh.triangle_count()).into_par_iter().map(away).collect();
    let count = count.min(all.len() - 1);
    let (nearest, &mut (radius, _), _) =
        all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    nearest.sort_unstable_by_key(|&(_, at)| at);
    (exact(mesh, nearest.iter().map(|&(_, at)| at)), radius)
}

/// Points in single precision, from an origin among them.
pub(super) fn rounded(
    origin: Vec3,
    points: impl Iterator<Item = Vec3>,
    triangles: Vec<[u16; 3]>,
) -> Surface {
    let vertices = points.map(|point| (point - origin).map(|x| x as f32).into()).collect();
    Surface::new(origin.into(), Vertices::Rounded(vertices), triangles)
}

/// The whole in at most so many triangles. The vertices in each cell of a grid become their mean.
pub(super) fn clustered(mesh: &Mesh, most: usize) -> Surface {
    let origin = mesh.bounds().centre();
    if mesh.triangle_count() <= most {
        let (used, triangles) = compact(mesh.indices().iter().copied());
        return rounded(origin, used.iter().map(|&at| mesh.vertices()[at as usize]), triangles);
    }
    // A surface passes through about 1.5 cells for each square of their side, and a closed one has
    // two triangles for each vertex.
    let mut side = (3.0 * mesh.area() / most as f64).sqrt().max(mesh.diagonal() / 1024.0);
    side = side.min(mesh.diagonal() / 16.0);
    let in_use = mesh.vertices_in_use();
    loop {
        let (mut cells, mut sums) = (HashMap::new(), Vec::new());
        let cluster = |(vertex, &is_used): (&Vec3, &bool)| {
            if !is_used {
                return 0;
            }
            let cell: [i32; 3] = (vertex - mesh.bounds().min).map(|x| (x / side) as i32).into();
            let at = *cells.entry(cell).or_insert_with(|| {
                sums.push((Vec3::zeros(), 0.0));
                sums.len() - 1
            });
            sums[at] = (sums[at].0 + vertex, sums[at].1 + 1.0);
            at as u32
        };
        let clusters: Vec<u32> = mesh.vertices().iter().zip(&in_use).map(cluster).collect();
        let merged = mesh.indices().iter().map(|it| it.map(|vertex| clusters[vertex as usize]));
        let mut kept: Vec<_> = merged.filter(|[p, q, r]| p != q && q != r && r != p).collect();
        // The view lights both sides of a triangle, so the order of its corners is free.
        kept.iter_mut().for_each(|corners| corners.sort_unstable());
        kept.sort_unstable();
        kept.dedup();
        if kept.len() <= most {
            let (used, triangles) = compact(kept.iter().copied());
            let mean = |&(sum, count): &(Vec3, f64)| sum / count;
            // Of triangles that are each within a cell, points are all that is left.
            return match kept.is_empty() {
                true => rounded(origin, sums.iter().take(most).map(mean), Vec::new()),
                false => {
                    rounded(origin, used.iter().map(|&at| mean(&sums[at as usize])), triangles)
                }
            };
        }
        side *= (kept.len() as f64 / most as f64).sqrt().max(1.05);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 20,000 triangles over a unit square that is far from the origin.
    fn sheet() -> Mesh {
        let corner = |at: u32| Vec3::new(f64::from(at % 101), f64::from(at / 101), 1e9) / 100.0;
        let squares = (0..100 * 101).filter(|at| at % 101 < 100);
        let halves = squares.flat_map(|at| [[at, at + 1, at + 101], [at + 1, at + 102, at + 101]]);
        Mesh::new((0..101 * 101).map(corner).collect(), halves.collect()).expect("a mesh")
    }

    #[test]
    fn a_clustered_mesh_keeps_to_its_limit_and_to_its_place() {
        let Surface { origin, vertices, triangles, .. } = clustered(&sheet(), 2000);
        assert!((500..=2000).contains(&triangles.len()), "{}", triangles.len());
        let Vertices::Rounded(vertices) = vertices else { panic!("they are not rounded") };
        assert_eq!(origin, [0.5, 0.5, 1e7]);
        assert!(vertices.iter().all(|it| it[0].abs() <= 0.5 && it[2].abs() < 1e-7));
    }

    #[test]
    fn a_patch_has_every_triangle_within_its_radius_bit_for_bit() {
        let (mesh, point) = (sheet(), Vec3::new(0.313, 0.707, 1e7));
        let (Surface { vertices, triangles, .. }, radius) = patch(&mesh, &point, 100);
        let Vertices::Exact(vertices) = vertices else { panic!("they are rounded") };
        let kept = Vec::from_iter(triangles.iter().map(|it| it.map(|at| vertices[at as usize])));
        let is_near = |it: &_| (closest_point_on_triangle(it, &point) - point).norm() < radius;
        let near = Vec::from_iter(mesh.triangles().filter(is_near));
        assert!(near.len() > 90 && near.iter().all(|it| kept.contains(&it.map(Into::into))));
    }
}
