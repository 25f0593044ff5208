//! Capping holes.
//!
//! Each loop of a rim is triangulated as it is seen along its vector area. A loop that lies flat
//! within another and runs the other way is a hole in that cap, so the missing end of a pipe
//! becomes a ring.

use std::collections::BTreeMap;

use earcut::Earcut;

use super::box_tree::BoxTree;
use crate::polygon::{fan, perpendicular, sides, unit, vector_area};
use crate::volume::Aabb;
use crate::{DisjointSets, Vec3};

/// Two loops lie in one plane if no corner is further from it than this share of the larger one's
/// size.
const FLAT: f64 = 1e-3;

/// With more loops than this, as in a soup, no hole is looked for in a loop of three corners.
const MOST_TRIANGLES: usize = 64;

/// The triangles that close `rims`, each after its shell. Shells that one cap closes together are
/// joined in `shells`.
pub(super) fn cap(
    vertices: &[Vec3],
    rims: &[(u32, [u32; 2])],
    shells: &mut DisjointSets,
) -> Vec<(u32, [u32; 3])> {
    let of_shell = |rim: &[(u32, [u32; 2])]| {
        let (shell, edges) = (rim[0].0, rim.iter().map(|&(_, [from, to])| [to, from]));
        loops(edges).into_iter().map(move |corners| Outline::new(vertices, shell, corners))
    };
    let mut outlines: Vec<Outline> = rims.chunk_by(|a, b| a.0 == b.0).flat_map(of_shell).collect();
    outlines.sort_by(|a, b| b.area.norm().total_cmp(&a.area.norm()));
    let tree = BoxTree::over(outlines.iter().map(|outline| outline.bounds));
    let (mut is_capped, mut caps) = (vec![false; outlines.len()], Vec::new());
    for (index, outer) in outlines.iter().enumerate() {
        if std::mem::replace(&mut is_capped[index], true) {
            continue;
        }
        let (mut near, mut all) = (Vec::new(), vec![outer]);
        if outer.corners.len() > 3 || outlines.len() <= MOST_TRIANGLES {
            tree.visit(&outer.bounds.grown(outer.flatness()), |other| near.push(other as usize));
        }
        near.sort_unstable();
        for other in near {
            let inner = &outlines[other];
            if !is_capped[other]
                && inner.area.dot(&outer.area) < 0.0
                && outer.surrounds(inner)
                && !all[1..].iter().any(|hole| hole.surrounds(inner))
            {
                is_capped[other] = true;
                shells.join(outer.shell, inner.shell);
                all.push(inner);
            }
        }
        caps.extend(triangulate(&all).into_iter().map(|face| (outer.shell, face)));
    }
    caps
}

/// A loop as its cap runs along it.
struct Outline {
    shell: u32,
    corners: Vec<u32>,
    points: Vec<Vec3>,
    area: Vec3,
    bounds: Aabb,
}

impl Outline {
    fn new(vertices: &[Vec3], shell: u32, corners: Vec<u32>) -> Self {
        let points: Vec<Vec3> = corners.iter().map(|&corner| vertices[corner as usize]).collect();
        Self {
            shell,
            corners,
            area: vector_area(&points),
            bounds: Aabb::around(points.iter().copied()),
            points,
        }
    }

    fn flatness(&self) -> f64 {
        FLAT * self.bounds.size().norm()
    }

    /// Coordinates in its plane, in which it runs anticlockwise and is about 1 across, and the
    /// height over that plane.
    fn view(&self) -> impl Fn(&Vec3) -> ([f64; 2], f64) {
        let normal = unit(self.area).unwrap_or_else(Vec3::z);
        let right = perpendicular(&normal) / self.bounds.size().norm();
        let (origin, up) = (self.points[0], normal.cross(&right));
        move |point| {
            (
                [right.dot(&(point - origin)), up.dot(&(point - origin))],
                normal.dot(&(point - origin)),
            )
        }
    }

    fn surrounds(&self, inner: &Self) -> bool {
        let view = self.view();
        let holds = |point: &Vec3| {
            let ([x, y], _) = view(point);
            let crosses = |&(from, to): &(&Vec3, &Vec3)| {
                let (([x0, y0], _), ([x1, y1], _)) = (view(from), view(to));
                (y0 > y) != (y1 > y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)
            };
            sides(&self.points).filter(crosses).count() % 2 == 1
        };
        inner.points.iter().chain(&self.points).all(|point| view(point).1.abs() <= self.flatness())
            && inner.points.iter().step_by(inner.points.len().div_ceil(8)).all(holds)
    }
}

/// Triangles whose edges cancel, but for the outlines. The first outline is around the others.
fn triangulate(outlines: &[&Outline]) -> Vec<[u32; 3]> {
    let corners: Vec<u32> =
        outlines.iter().flat_map(|outline| outline.corners.iter().copied()).collect();
    if let [a, b, c] = corners[..] {
        return vec![[a, b, c]];
    }
    let view = outlines[0].view();
    let flat: Vec<[f64; 2]> =
        outlines.iter().flat_map(|outline| &outline.points).map(|point| view(point).0).collect();
    let start_of = |hole: usize| outlines[..hole].iter().map(|outline| outline.corners.len()).sum();
    let (starts, mut ears): (Vec<usize>, Vec<usize>) =
        ((1..outlines.len()).map(start_of).collect(), Vec::new());
    Earcut::new().earcut(flat.iter().copied(), &starts, &mut ears);
    let turn = |ear: &[usize; 3]| {
        let [a, b, c] = ear.map(|corner| flat[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let ears = ears.as_chunks().0;
    let order = if ears.iter().map(turn).sum::<f64>() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let mut faces: Vec<[u32; 3]> = ears.iter().map(|ear| order.map(|k| corners[ear[k]])).collect();
    // Ear clipping passes over corners on a straight edge, and gives up where the view crosses
    // itself. Fans close the rest.
    let mut open = BTreeMap::<[u32; 2], i32>::new();
    let mut count = |polygon: &[u32], sign: i32| {
        for (&from, &to) in sides(polygon) {
            *open.entry([from, to]).or_default() += sign;
            *open.entry([to, from]).or_default() -= sign;
        }
    };
    outlines.iter().for_each(|outline| count(&outline.corners, 1));
    faces.iter().for_each(|face| count(face, -1));
    let left =
        open.into_iter().flat_map(|(edge, count)| std::iter::repeat_n(edge, count.max(0) as usize));
    loops(left).iter().for_each(|corners| faces.extend(fan(corners)));
    faces
}

/// Parts edges into loops that pass no vertex twice. As many must leave each vertex as arrive
/// there.
fn loops(edges: impl Iterator<Item = [u32; 2]>) -> Vec<Vec<u32>> {
    let mut leaving = BTreeMap::<u32, Vec<u32>>::new();
    edges.for_each(|[from, to]| leaving.entry(from).or_default().push(to));
    let mut found = Vec::new();
    for start in leaving.keys().copied().collect::<Vec<_>>() {
        let (mut path, mut places) = (vec![start], BTreeMap::from([(start, 0)]));
        while let Some(next) = leaving.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            let place = *places.entry(next).or_insert(path.len());
            if place == path.len() {
                path.push(next);
            } else {
                found.push(path[place..].to_vec());
                path.drain(place + 1..).for_each(|vertex| _ = places.remove(&vertex));
            }
        }
    }
    found
}
