//! A plane through the fields of a points scene, for the report's pictures. None of it is timed.

use std::cmp::Reverse;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::volume::Aabb;
use nearmiss_results::{FieldSlice, Section, TrialRow};

use super::samples::padded_box;
use super::scene::PointsScene;
use crate::problem::Lab;
use crate::{Cut, Query, Scene, Slice};

/// Along the longer side of the raster.
const PIXELS: f64 = 160.0;
/// More would blacken the picture, and take a megabyte of the page.
const MOST_WALLS: usize = 20_000;

type Wall = [[u16; 2]; 2];

struct Raster<'a> {
    scene: &'a PointsScene,
    region: Aabb,
    /// The box's axes, longest first. The cut goes across the last.
    axes: [usize; 3],
    pixels: [usize; 2],
}

/// `None` unless the report has room for it, and the trial has cells.
pub(super) fn section(scene: &PointsScene, lab: &mut dyn Lab, row: &TrialRow) -> Option<Section> {
    let region = padded_box(&scene.mesh);
    let (size, mut axes) = (region.size(), [0, 1, 2]);
    axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
    let pixels = [PIXELS, PIXELS * size[axes[1]] / size[axes[0]]]
        .map(|count| (count.round() as usize).max(2));
    let raster = Raster { scene, region, axes, pixels };
    let slice = lab.slice(raster.cut(), raster.points())?;
    let truth = lab.truth(
        Query::SignedDistance,
        Some(&Scene::Points(PointsScene::new(scene.mesh.clone(), raster.points()))),
    )?;
    Some(raster.section(
        row,
        &slice,
        &truth.decode::<Reading>().iter().map(|it| it.value).collect::<Vec<_>>(),
    ))
}

impl Raster<'_> {
    fn section(&self, row: &TrialRow, slice: &Slice, truth: &[f64]) -> Section {
        let unit = Section::UNIT * self.scene.mesh.diagonal();
        let whole =
            |length: f64| if length.is_nan() { i32::MAX } else { (length / unit).round() as i32 };
        let mut walls =
            joined(slice.walls.iter().map(|ends| ends.map(|end| self.place(&end))).collect());
        let omitted_walls = walls.len().saturating_sub(MOST_WALLS);
        walls.sort_by_key(|[from, to]| {
            Reverse(from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])))
        });
        walls.truncate(MOST_WALLS);
        let errors = slice.values.iter().zip(truth).map(|(said, is)| whole(said - is)).collect();
        Section {
            scene: row.scene.clone(),
            axes: self.axes,
            level: self.cut().level,
            pixels: self.pixels,
            truth: truth.iter().copied().map(whole).collect(),
            fields: vec![FieldSlice { trial: row.trial.clone(), walls, omitted_walls, errors }],
        }
    }

    fn cut(&self) -> Cut {
        Cut { axis: self.axes[2], level: self.scene.mesh.bounds().centre()[self.axes[2]] }
    }

    /// The centre of each pixel.
    fn points(&self) -> Vec<Vec3> {
        let ([columns, rows], level) = (self.pixels, self.cut().level);
        let centre = |index: usize| {
            let mut point = Vec3::repeat(level);
            for (axis, at, count) in
                [(self.axes[0], index % columns, columns), (self.axes[1], index / columns, rows)]
            {
                point[axis] = self.region.min[axis]
                    + self.region.size()[axis] * (at as f64 + 0.5) / count as f64;
            }
            point
        };
        (0..columns * rows).map(centre).collect()
    }

    fn place(&self, point: &Vec3) -> [u16; 2] {
        let shares = (point - self.region.min).component_div(&self.region.size());
        [0, 1].map(|side| {
            let steps = self.pixels[side] as f64 * f64::from(Section::STEPS);
            (shares[self.axes[side]].clamp(0.0, 1.0) * steps).round() as u16
        })
    }
}

/// Drops repeated walls, and joins those that continue each other along an axis.
fn joined(mut walls: Vec<Wall>) -> Vec<Wall> {
    // The axis along which a wall does not move, and its place on that axis.
    let line = |[from, to]: &Wall| {
        (0..2).find(|&axis| from[axis] == to[axis]).map(|axis| (axis, from[axis]))
    };
    walls.retain(|[from, to]| from != to);
    walls.iter_mut().for_each(|wall| wall.sort_unstable());
    walls.sort_unstable_by_key(|wall| (line(wall), *wall));
    walls.dedup_by(|next, kept| {
        let continues = line(kept).is_some() && line(kept) == line(next) && next[0] <= kept[1];
        if continues {
            kept[1] = kept[1].max(next[1]);
        }
        continues || next == kept
    });
    walls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walls_join_only_where_they_continue_each_other() {
        let slanted = [[0, 0], [3, 3]];
        let walls = vec![
            [[4, 1], [2, 1]],
            slanted,
            [[0, 1], [2, 1]],
            [[5, 1], [6, 1]],
            slanted,
            [[7, 7], [7, 7]],
        ];
        assert_eq!(joined(walls), [slanted, [[0, 1], [4, 1]], [[5, 1], [6, 1]]]);
    }
}
