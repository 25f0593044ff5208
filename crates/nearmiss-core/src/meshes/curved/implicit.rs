//! The surface on which a function is zero, by marching tetrahedra (Doi and Koide 1991).
//!
//! Each cube of a grid is six tetrahedra around its diagonal, so neighbours agree on their faces and
//! the mesh is closed. A vertex is the root of the function on an edge, found by bisection.

use std::collections::HashMap;

use nearmiss_formats::SceneError;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};
use rayon::prelude::*;

use super::formula::Formula;

/// The cells along each side of the grid that finds the surface. A smaller part can be overlooked.
const SURVEY: f64 = 96.0;
const MOST_NODES: f64 = 2e8;

/// Each is a path along the three axes, with its corners in an order of positive volume.
const TETRAHEDRA: [[usize; 4]; 6] =
    [[0, 1, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7], [0, 5, 1, 7], [0, 3, 2, 7], [0, 6, 4, 7]];

/// The even permutations of a tetrahedron's corners, by their first two.
#[rustfmt::skip]
const ORDERS: [[usize; 4]; 12] = [
    [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 0, 3, 2], [1, 2, 0, 3], [1, 3, 2, 0],
    [2, 0, 1, 3], [2, 1, 3, 0], [2, 3, 0, 1], [3, 0, 2, 1], [3, 1, 0, 2], [3, 2, 1, 0],
];

/// Two nodes, the inner one first.
type Edge = [usize; 2];

struct Grid {
    origin: Vec3,
    step: f64,
    nodes: [usize; 3],
    /// Whether each node has the other sign than the grid's border. x runs fastest.
    inside: Vec<bool>,
    is_border_negative: bool,
}

pub(super) fn tessellate(
    formula: &Formula,
    extent: f64,
    triangles: usize,
) -> Result<(Mesh, f64), SceneError> {
    let cube = Aabb::around([Vec3::repeat(-extent), Vec3::repeat(extent)]);
    let mut grid = Grid::sample(formula, &cube, 2.0 * extent / SURVEY, &cube)?;
    let mut faces = grid.faces();
    if faces.is_empty() {
        return Err(SceneError::new(format!(
            "the formula never changes its sign within {extent} of the origin, on a grid of \
             {SURVEY} cells a side; set `extent` to about the size of the surface"
        )));
    }
    let ends = faces.as_flattened().as_flattened().iter().map(|&node| grid.point(node));
    let bounds = Aabb::around(ends).grown(grid.step);
    // The triangles go with the inverse square of the step.
    for _ in 0..4 {
        let step = grid.step * (faces.len().max(triangles / 4) as f64 / triangles as f64).sqrt();
        grid = Grid::sample(formula, &bounds, step, &cube)?;
        faces = grid.faces();
        if faces.len().abs_diff(triangles) <= triangles / 50 {
            break;
        }
    }
    if faces.is_empty() {
        return Err(SceneError::new("the surface is too thin for so few `triangles`; give more"));
    }
    let (mut edges, mut numbers) = (Vec::new(), HashMap::new());
    let mut number = |edge: Edge| {
        *numbers.entry(edge).or_insert_with(|| {
            edges.push(edge);
            edges.len() as u32 - 1
        })
    };
    let indices = faces.iter().map(|face| face.map(&mut number)).collect();
    let roots =
        edges.par_iter().map_init(Vec::new, |values, &edge| grid.root(formula, edge, values));
    let roots = roots.collect::<Option<_>>().ok_or_else(|| {
        SceneError::new("the formula changes its sign at a pole; multiply it by its denominator")
    })?;
    let mesh = Mesh::new(roots, indices)?;
    let strays =
        (0..mesh.triangle_count() as u32).into_par_iter().map_init(Vec::new, |values, it| {
            let [a, b, c] = mesh.triangle(it);
            let middles = [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0];
            middles
                .map(|it| distance(formula, &it, grid.step, values))
                .into_iter()
                .fold(0.0, f64::max)
        });
    let deviation = strays.reduce(|| 0.0, f64::max);
    Ok((mesh, deviation))
}

fn value(formula: &Formula, point: &Vec3, values: &mut Vec<f64>) -> f64 {
    formula.at::<1>(point.as_slice(), values)[0]
}

/// To first order. A point of a tetrahedron that the surface crosses is within its longest edge.
fn distance(formula: &Formula, point: &Vec3, step: f64, values: &mut Vec<f64>) -> f64 {
    let (own, nudge) = (value(formula, point, values), step * 1e-4);
    let rise = Vec3::from_fn(|k, _| value(formula, &(point + Vec3::ith(k, nudge)), values) - own);
    (own.abs() * nudge / rise.norm()).min(3_f64.sqrt() * step)
}

impl Grid {
    /// Covers `bounds`. The function is not asked beyond `cube`, whose faces stand for all there.
    fn sample(
        formula: &Formula,
        bounds: &Aabb,
        step: f64,
        cube: &Aabb,
    ) -> Result<Self, SceneError> {
        let sides = bounds.size().map(|size| (size / step).ceil() + 2.0);
        if sides.product() > MOST_NODES {
            return Err(SceneError::new(
                "the surface fills too little of its box for so many `triangles`; give fewer",
            ));
        }
        // Shifts with no simple ratio keep the nodes off a surface with round numbers, where
        // vertices would coincide.
        let origin = bounds.min - Vec3::new(0.381_966, 0.414_214, 0.732_051) * step;
        let nodes = [0, 1, 2].map(|k| sides[k] as usize);
        let mut grid = Self { origin, step, nodes, inside: Vec::new(), is_border_negative: false };
        let is_negative = |values: &mut Vec<f64>, node: usize| {
            let point = grid.point(node).sup(&cube.min).inf(&cube.max);
            Some(value(formula, &point, values)).filter(|it| !it.is_nan()).map(|it| it < 0.0)
        };
        let all = 0..nodes.iter().product();
        let signs: Vec<_> = all.into_par_iter().map_init(Vec::new, is_negative).collect();
        let near = |node: usize| {
            let point = grid.point(node).sup(&cube.min).inf(&cube.max).cast::<f32>();
            format!("x = {}, y = {}, z = {}", point.x, point.y, point.z)
        };
        if let Some(node) = signs.iter().position(Option::is_none) {
            return Err(SceneError::new(format!(
                "the formula gives no number at {}; guard its roots and logarithms with `abs`",
                near(node)
            )));
        }
        let is_border = |node: usize| {
            grid.place(node).iter().zip(nodes).any(|(&it, count)| it == 0 || it == count - 1)
        };
        if let Some(node) = (0..signs.len()).find(|&it| signs[it] != signs[0] && is_border(it)) {
            return Err(SceneError::new(format!(
                "the surface reaches the edge of the space that is searched, near {}; raise \
                 `extent`, or close it with a ball, as in `max(f, x^2 + y^2 + z^2 - 0.8)`",
                near(node)
            )));
        }
        grid.inside = signs.iter().map(|&sign| sign != signs[0]).collect();
        grid.is_border_negative = signs[0] == Some(true);
        Ok(grid)
    }

    fn place(&self, node: usize) -> [usize; 3] {
        let [x, y, _] = self.nodes;
        [node % x, node / x % y, node / (x * y)]
    }

    fn point(&self, node: usize) -> Vec3 {
        self.origin + Vec3::from(self.place(node).map(|it| it as f64)) * self.step
    }

    /// The triangles, facing outwards, by the edges on which their corners lie.
    fn faces(&self) -> Vec<[Edge; 3]> {
        let ([x, y, _], mut faces) = (self.nodes, Vec::new());
        // The border is outside, so a cube that wraps round to the next row has no surface.
        for node in 0..self.inside.len() - (x * y + x + 1) {
            let corners: [usize; 8] =
                std::array::from_fn(|it| node + it % 2 + it / 2 % 2 * x + it / 4 * x * y);
            if corners.iter().all(|&it| self.inside[it] == self.inside[node]) {
                continue;
            }
            for tetrahedron in TETRAHEDRA {
                let mut orders =
                    ORDERS.iter().map(|order| order.map(|it| corners[tetrahedron[it]]));
                faces.extend(
                    orders
                        .find_map(|order @ [a, b, c, d]| match order.map(|it| self.inside[it]) {
                            [true, false, false, false] => Some(vec![[[a, b], [a, c], [a, d]]]),
                            [false, true, true, true] => Some(vec![[[b, a], [d, a], [c, a]]]),
                            [true, true, false, false] => {
                                Some(vec![[[a, c], [a, d], [b, d]], [[a, c], [b, d], [b, c]]])
                            }
                            _ => None,
                        })
                        .unwrap_or_default(),
                );
            }
        }
        faces
    }

    /// `None` if the function grows without bound there.
    fn root(&self, formula: &Formula, edge: Edge, values: &mut Vec<f64>) -> Option<Vec3> {
        let mut ends = edge.map(|node| self.point(node));
        let usual: f64 = ends.iter().map(|end| value(formula, end, values).abs()).sum();
        for _ in 0..40 {
            let middle = (ends[0] + ends[1]) / 2.0;
            let is_outside = (value(formula, &middle, values) < 0.0) == self.is_border_negative;
            ends[usize::from(is_outside)] = middle;
        }
        let root = (ends[0] + ends[1]) / 2.0;
        let is_pole = value(formula, &root, values).abs() > 1e3 * usual;
        (!is_pole).then_some(root)
    }
}
