//! The image of the unit square under a map, as a grid of triangles.
//!
//! Points of the square's border that coincide become one vertex, which closes seams and poles.

use nearmiss_formats::SceneError;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};

use super::formula::Formula;

/// The cells along each side of the grid that measures the surface.
const SURVEY: usize = 61;

/// Points coincide within this share of the diagonal: sin 2π is not quite 0.
const SEAM: f64 = 1e-9;

type Parameters = [f64; 2];

pub(super) fn tessellate(formula: &Formula, triangles: usize) -> Result<(Mesh, f64), SceneError> {
    let mut values = Vec::new();
    let mut at = |parameters: Parameters| Vec3::from(formula.at(&parameters, &mut values));
    // The cells are about as long as they are wide.
    let survey = sample(&mut at, [SURVEY; 2])?;
    let length = |stride: usize| -> f64 {
        let inner = (0..SURVEY * (SURVEY + 1)).filter(|node| node % (SURVEY + 1) < SURVEY);
        inner.map(|node| (survey[node + stride].1 - survey[node].1).norm()).sum()
    };
    let (cells, aspect) = (triangles as f64 / 2.0, length(1) / length(SURVEY + 1));
    let no_area = || SceneError::new("the surface has no area; the formula must use both u and v");
    if !aspect.is_normal() {
        return Err(no_area());
    }
    let columns = (cells * aspect).sqrt().min(cells / 3.0).round().max(3.0) as usize;
    let rows = (cells / columns as f64).round().max(3.0) as usize;
    let (parameters, points): (Vec<_>, Vec<_>) =
        sample(&mut at, [columns, rows])?.into_iter().unzip();

    let (names, mut faces, mut deviation) = (welded(&points, &parameters), Vec::new(), 0.0_f64);
    for node in (0..rows * (columns + 1)).filter(|node| node % (columns + 1) < columns) {
        let above = node + columns + 1;
        for corners in [[node, node + 1, above + 1], [node, above + 1, above]] {
            let face @ [i, j, k] = corners.map(|corner| names[corner]);
            if i == j || j == k || k == i {
                continue;
            }
            faces.push(face);
            let [a, b, c] = corners.map(|corner| points[corner]);
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
            for weights in [[0.5, 0.5, 0.0], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5], [1.0 / 3.0; 3]] {
                let mix =
                    |k: usize| (0..3).map(|it| parameters[corners[it]][k] * weights[it]).sum();
                deviation = deviation.max((at([mix(0), mix(1)]) - a).dot(&normal).abs());
            }
        }
    }
    let mesh = Mesh::new(points, faces).ok().filter(|it| it.area() > 0.0).ok_or_else(no_area)?;
    let turn = |&[i, j, k]: &[u32; 3]| [i, k, j];
    let outward = match mesh.signed_volume() < 0.0 {
        true => Mesh::new(mesh.vertices().to_vec(), mesh.indices().iter().map(turn).collect())?,
        false => mesh,
    };
    Ok((outward.compacted(), deviation))
}

/// The nodes of a grid, row by row.
fn sample(
    at: &mut impl FnMut(Parameters) -> Vec3,
    [columns, rows]: [usize; 2],
) -> Result<Vec<(Parameters, Vec3)>, SceneError> {
    let node = |node: usize| {
        let (column, row) = (node % (columns + 1), node / (columns + 1));
        let parameters @ [u, v] = [column as f64 / columns as f64, row as f64 / rows as f64];
        match at(parameters) {
            point if point.iter().all(|x| x.abs() < 1e50) => Ok((parameters, point)),
            _ => Err(SceneError::new(format!(
                "the formula gives no number at u = {u}, v = {v}; it must have one for both from 0 \
                 to 1"
            ))),
        }
    };
    (0..(columns + 1) * (rows + 1)).map(node).collect()
}

/// For each node, the one that stands for it.
fn welded(points: &[Vec3], parameters: &[Parameters]) -> Vec<u32> {
    let reach = SEAM * Aabb::around(points.iter().copied()).size().norm();
    // Along a slanted direction, only points that are near each other are likely to be level.
    let height = |node: usize| points[node].dot(&Vec3::new(0.48, 0.6, 0.64));
    let is_border = |&node: &usize| parameters[node].iter().any(|&it| it == 0.0 || it == 1.0);
    let mut border: Vec<usize> = (0..points.len()).filter(is_border).collect();
    border.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
    let mut names: Vec<u32> = (0..points.len() as u32).collect();
    for (place, &node) in border.iter().enumerate() {
        let mut level =
            border[..place].iter().rev().take_while(|&&it| height(node) - height(it) <= reach);
        if let Some(&other) = level.find(|&&it| (points[it] - points[node]).norm() <= reach) {
            names[node] = names[other];
        }
    }
    names
}
