//! A signed distance on a regular grid (Fuhrmann, Sobottka and Groß 2003).
//!
//! Each corner of each cubic cell holds its exact distance, and a cell interpolates its eight.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use nearmiss_core::{About, Cut, Family, Params, Unsupported};
use nearmiss_geometry::{Vec3, three};
use rayon::prelude::*;

use super::region::{Accuracy, Source};
use super::{Field, Method, in_cut, trilinear, trilinear_slope};
use crate::lanes::{LANES, Vectors};

#[derive(Clone)]
pub(super) struct Regular {
    resolution: u32,
}

pub(super) struct Grid {
    /// x fastest.
    values: Vec<f32>,
    cells: [usize; 3],
    per_cell: f64,
}

impl Method for Regular {
    const ABOUT: About = About::new(
        "sdf-grid",
        Family::Field,
        "signed distances on a regular grid, interpolated trilinearly",
    )
    .citing(
        "A. Fuhrmann, G. Sobottka and C. Groß: Distance fields for rapid collision detection \
             in physically based modeling. Proc. GraphiCon, 2003",
    )
    .departing(&[
        "Probes are culled by a tree of spheres, and each mesh is probed in the other's field. \
         With cull=none and directions=one, every probe of B is looked up in A's field.",
        "Only vertices are probed; probes=midpoints adds the paper's edge midpoints, and offset \
         its safety distance.",
        "Every sample is an exact distance, where the paper computes only a band around the \
         surface.",
    ]);
    type Field = Grid;

    fn new(params: &mut Params) -> Self {
        Self {
            resolution: params.integer(
                "resolution",
                48,
                1..=2048,
                "the cells along the longest side of the padded box",
            ),
        }
    }

    fn build(&self, source: &impl Source, size: Vec3, _: f64) -> Result<Grid, Unsupported> {
        let side = size.max() / f64::from(self.resolution);
        let cells = [0, 1, 2]
            .map(|k| ((size[k] / side).ceil() as usize).clamp(1, self.resolution as usize));
        let mut values = vec![0.0; cells.iter().map(|cells| cells + 1).product()];
        values.par_chunks_mut(cells[0] + 1).enumerate().for_each(|(row, values)| {
            let (y, z, mut last) = (row % (cells[1] + 1), row / (cells[1] + 1), None);
            for (x, value) in values.iter_mut().enumerate() {
                let sample =
                    source.sample(Vec3::new(x as f64, y as f64, z as f64) * side, last.as_ref());
                (*value, last) = (sample.value as f32, Some(sample));
            }
        });
        Ok(Grid { values, cells, per_cell: side.recip() })
    }
}

impl Grid {
    /// The corners of a point's cell, and its place within that.
    #[inline(always)]
    fn cell(&self, point: &Vec3) -> ([f32; 8], [f32; 3]) {
        let split = |k: usize| {
            let along = point[k] * self.per_cell;
            let cell = (along as i32).min(self.cells[k] as i32 - 1);
            (cell as usize, (along - f64::from(cell)) as f32)
        };
        let ((x, u), (y, v), (z, w)) = (split(0), split(1), split(2));
        let (row, layer) = (self.cells[0] + 1, (self.cells[0] + 1) * (self.cells[1] + 1));
        let near = &self.values[x + y * row + z * layer..][..layer + row + 2];
        let corners = [
            near[0],
            near[1],
            near[row],
            near[row + 1],
            near[layer],
            near[layer + 1],
            near[layer + row],
            near[layer + row + 1],
        ];
        (corners, [u, v, w])
    }
}

impl Field for Grid {
    #[inline(always)]
    fn values<S: Simd>(&self, simd: S, points: Vectors<S>) -> f32x8<S> {
        let along = three!(k => points[k] * self.per_cell as f32);
        let cells = three!(k => along[k].min((self.cells[k] - 1) as f32).to_int::<i32x8<S>>());
        let (row, layer) = (self.cells[0] + 1, (self.cells[0] + 1) * (self.cells[1] + 1));
        let (within, z) = ((cells[0] + cells[1] * row as i32).to_array(), cells[2].to_array());
        // Neighbours along x are read in pairs.
        let mut pairs = [[[0.0; 2]; LANES]; 4];
        for lane in 0..LANES {
            let first = within[lane] as usize + z[lane] as usize * layer;
            let near = &self.values[first..][..layer + row + 2];
            for (pairs, at) in pairs.iter_mut().zip([0, row, layer, layer + row]) {
                pairs[lane].copy_from_slice(&near[at..][..2]);
            }
        }
        let mut corners = [along[0]; 8];
        for (edge, pairs) in pairs.iter().enumerate() {
            let (first, second) = pairs.as_flattened().split_at(LANES);
            (corners[2 * edge], corners[2 * edge + 1]) =
                f32x8::from_slice(simd, first).deinterleave(f32x8::from_slice(simd, second));
        }
        trilinear(corners, three!(k => along[k] - cells[k].to_float::<f32x8<S>>()))
    }

    #[inline(always)]
    fn slope(&self, point: &Vec3) -> (f64, Vec3) {
        let (corners, place) = self.cell(point);
        let (value, gradient) = trilinear_slope(corners, place);
        (value.into(), gradient)
    }

    /// No point is further from the corners, in the weighted mean, than the centre of its cell is.
    /// That is 0.87 of a side, or one and a half times this tolerance.
    #[inline(always)]
    fn accuracy(&self) -> Accuracy {
        Accuracy { tolerance: 0.58 / self.per_cell, band: f64::INFINITY }
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.values)
    }

    fn walls(&self, cut: Cut, size: Vec3) -> Vec<[Vec3; 2]> {
        let [u, v] = [1, 2].map(|step| (cut.axis + step) % 3);
        let lines = |axis: usize| (0..=self.cells[axis]).map(|line| line as f64 / self.per_cell);
        let across = lines(u).map(|at| [in_cut(cut, at, 0.0), in_cut(cut, at, size[v])]);
        across.chain(lines(v).map(|at| [in_cut(cut, 0.0, at), in_cut(cut, size[u], at)])).collect()
    }
}
