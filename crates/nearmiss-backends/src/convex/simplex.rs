//! Three ways to find the point of a simplex that is nearest to the origin. Each gives its weights,
//! which sum to 1.

use nearmiss_geometry::Vec3;

type Weights = [f64; 4];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Solver {
    /// Determinants of every subset (Gilbert, Johnson and Keerthi 1988).
    Johnson,
    /// The Voronoi regions of its features (Ericson 2005).
    Voronoi,
    /// Signed lengths, areas and volumes (Montanari, Petrinic and Barbieri 2017).
    SignedVolumes,
}

impl Solver {
    #[inline]
    pub(super) fn weights(self, points: &[Vec3]) -> Weights {
        match (self, points.len()) {
            (_, 1) => only(0),
            (Self::Johnson, _) => johnson(points),
            (Self::Voronoi | Self::SignedVolumes, 2) => segment(points, [0, 1]),
            (Self::Voronoi, 3) => voronoi_triangle(points, [0, 1, 2]),
            (Self::Voronoi, _) => tetrahedron(points, voronoi_triangle),
            (Self::SignedVolumes, 3) => signed_areas(points, [0, 1, 2]),
            (Self::SignedVolumes, _) => tetrahedron(points, signed_areas),
        }
    }
}

#[inline]
pub(super) fn mean(points: &[Vec3], weights: &Weights) -> Vec3 {
    points.iter().zip(weights).map(|(point, &weight)| point * weight).sum()
}

#[inline]
fn only(point: usize) -> Weights {
    shared([(point, 1.0)])
}

#[inline]
fn shared<const N: usize>(parts: [(usize, f64); N]) -> Weights {
    let (mut weights, total) = ([0.0; 4], 1.0 / parts.iter().map(|part| part.1).sum::<f64>());
    parts.into_iter().for_each(|(point, weight)| weights[point] = weight * total);
    weights
}

#[inline]
fn nearest(points: &[Vec3], candidates: impl Iterator<Item = Weights>) -> Option<Weights> {
    let measured = candidates.map(|weights| (mean(points, &weights).norm_squared(), weights));
    measured.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, weights)| weights)
}

/// The subset whose determinants are positive, and to which no point adds a positive one. Where
/// rounding leaves none, the backup takes the nearest that has positive ones.
fn johnson(points: &[Vec3]) -> Weights {
    let (all, mut determinants) = (1_usize << points.len(), [[0.0; 4]; 16]);
    let members = |set: usize| (0..points.len()).filter(move |point| set >> point & 1 == 1);
    for set in 1..all {
        for new in members(set) {
            let rest = set ^ 1 << new;
            let term = |first: usize, point: usize| {
                determinants[rest][point] * points[point].dot(&(points[first] - points[new]))
            };
            determinants[set][new] = members(rest)
                .next()
                .map_or(1.0, |first| members(rest).map(|point| term(first, point)).sum());
        }
    }
    let proper =
        || (1..all).filter(|&set| members(set).all(|point| determinants[set][point] > 0.0));
    let weights = |set: usize| shared([0, 1, 2, 3].map(|point| (point, determinants[set][point])));
    let is_best = |&set: &usize| {
        members(all - 1 - set).all(|other| determinants[set | 1 << other][other] <= 0.0)
    };
    proper()
        .find(is_best)
        .map(weights)
        .or_else(|| nearest(points, proper().map(weights)))
        .unwrap_or(only(0))
}

#[inline]
fn segment(points: &[Vec3], [i, j]: [usize; 2]) -> Weights {
    let edge = points[j] - points[i];
    match (points[j].dot(&edge), -points[i].dot(&edge)) {
        (_, ..=0.0) => only(i),
        (..=0.0, _) => only(j),
        (of_i, of_j) => shared([(i, of_i), (j, of_j)]),
    }
}

#[inline]
fn voronoi_triangle(points: &[Vec3], [i, j, k]: [usize; 3]) -> Weights {
    let (ab, ac) = (points[j] - points[i], points[k] - points[i]);
    let along = |point: usize| (-ab.dot(&points[point]), -ac.dot(&points[point]));
    let ((d1, d2), (d3, d4), (d5, d6)) = (along(i), along(j), along(k));
    let (of_a, of_b, of_c) = (d3 * d6 - d5 * d4, d5 * d2 - d1 * d6, d1 * d4 - d3 * d2);
    if d1 <= 0.0 && d2 <= 0.0 {
        only(i)
    } else if d3 >= 0.0 && d4 <= d3 {
        only(j)
    } else if d6 >= 0.0 && d5 <= d6 {
        only(k)
    } else if of_c <= 0.0 && d1 > 0.0 && d3 < 0.0 {
        shared([(i, -d3), (j, d1)])
    } else if of_b <= 0.0 && d2 > 0.0 && d6 < 0.0 {
        shared([(i, -d6), (k, d2)])
    } else if of_a > 0.0 && of_b > 0.0 && of_c > 0.0 {
        shared([(i, of_a), (j, of_b), (k, of_c)])
    } else {
        segment(points, [j, k])
    }
}

/// The origin's projection is judged in the coordinate plane in which the triangle is largest.
fn signed_areas(points: &[Vec3], corners: [usize; 3]) -> Weights {
    let [a, b, c] = corners.map(|corner| points[corner]);
    let normal = (b - a).cross(&(c - a));
    let (foot, axis) = (normal * (a.dot(&normal) / normal.norm_squared()), normal.iamax());
    let areas = [[b, c], [c, a], [a, b]]
        .map(|[p, q]| (p - foot).cross(&(q - foot))[axis] * normal[axis].signum());
    let is_inside = areas.map(|area| area > 0.0);
    let edges = (0..3)
        .filter(|&corner| !is_inside[corner])
        .map(|corner| segment(points, [corners[(corner + 1) % 3], corners[(corner + 2) % 3]]));
    nearest(points, edges)
        .unwrap_or_else(|| shared([0, 1, 2].map(|corner| (corners[corner], areas[corner]))))
}

/// The origin is outside a face if the volume that it spans with it has not the tetrahedron's sign.
#[inline]
fn tetrahedron(points: &[Vec3], triangle: impl Fn(&[Vec3], [usize; 3]) -> Weights) -> Weights {
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    let volume = |[i, j, k]: [usize; 3]| {
        points[i].dot(&(points[j] - points[i]).cross(&(points[k] - points[i])))
    };
    let volumes = FACES.map(volume);
    let whole: f64 = volumes.iter().sum();
    let outside = (0..4).filter(|&face| volumes[face] * whole <= 0.0);
    nearest(points, outside.map(|face| triangle(points, FACES[face])))
        .unwrap_or_else(|| volumes.map(|volume| volume / whole))
}
