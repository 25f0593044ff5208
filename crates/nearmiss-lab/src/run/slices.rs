//! A plane through the fields of a points scene, for the report's pictures. None of it is timed.

use std::cmp::Reverse;
use std::collections::HashSet;

use nearmiss_core::{Answer, Cut, PointsScene, Query, Scene, Slice};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;
use nearmiss_scenes::padded_box;

use crate::Trial;
use crate::results::{FieldSlice, Section, Status};
use crate::worker::{Failure, Pass, Worker};

/// Along the longer side of the raster.
const PIXELS: f64 = 160.0;
/// More would blacken the picture, and take a megabyte of the page.
const MOST_WALLS: usize = 20_000;

type Wall = [[u16; 2]; 2];

/// Collects the slices of one block.
pub(super) struct Slicer<'a> {
    scene: &'a PointsScene,
    region: Aabb,
    /// The box's axes, longest first. The cut goes across the last.
    axes: [usize; 3],
    pixels: [usize; 2],
    /// The labels of the trials to ask.
    chosen: HashSet<&'a str>,
    /// How many more slices the run may store.
    room: usize,
    slices: Vec<(String, Slice)>,
}

impl<'a> Slicer<'a> {
    /// `None` unless this is a points scene. `earlier` are the run's sections so far.
    pub(super) fn new(scene: &'a Scene, trials: &'a [Trial], earlier: &[Section]) -> Option<Self> {
        let Scene::Points(scene) = scene else { return None };
        let region = padded_box(&scene.mesh);
        let (size, mut axes) = (region.size(), [0, 1, 2]);
        axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
        let pixels = [PIXELS, PIXELS * size[axes[1]] / size[axes[0]]].map(|count| (count.round() as usize).max(2));
        let room = Section::MOST_IN_A_RUN.saturating_sub(earlier.iter().map(|section| section.fields.len()).sum());
        Some(Self { scene, region, axes, pixels, chosen: choose(trials), room, slices: Vec::new() })
    }

    /// Asks a trial's worker for its slice, if that is wanted.
    pub(super) fn ask(&mut self, trial: &Trial, id: String, worker: &mut Worker) -> Result<(), Failure> {
        if self.slices.len() >= self.room || !self.chosen.contains(trial.label()) {
            return Ok(());
        }
        let Some(slice) = worker.pass::<Option<Slice>>(Pass::Slice(self.cut(), self.points()))? else { return Ok(()) };
        if slice.values.len() != self.pixels[0] * self.pixels[1] {
            return Err(Failure { status: Status::Crashed, message: "gave no value for each pixel".into() });
        }
        self.slices.push((id, slice));
        Ok(())
    }

    /// Scores the slices against the oracle. `None` if no trial had cells.
    pub(super) fn finish(self, scene: &str) -> Option<Section> {
        self.slices.first()?;
        let raster = Scene::Points(PointsScene::new(self.scene.mesh.clone(), self.points()));
        // The oracle has accepted this mesh already, or no trial would have started.
        let truth = nearmiss_oracle::truth(&raster, Query::SignedDistance, &|| ()).ok()?;
        let value = |answer: &Answer| if let Answer::SignedDistance(reading) = answer { reading.value } else { 0.0 };
        let truth: Vec<f64> = truth.iter().map(value).collect();
        let unit = Section::UNIT * self.scene.mesh.diagonal();
        let whole = |length: f64| if length.is_nan() { i32::MAX } else { (length / unit).round() as i32 };
        let field = |(trial, slice): &(String, Slice)| {
            let mut walls = joined(slice.walls.iter().map(|ends| ends.map(|end| self.place(&end))).collect());
            let omitted_walls = walls.len().saturating_sub(MOST_WALLS);
            walls.sort_by_key(|[from, to]| Reverse(from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]))));
            walls.truncate(MOST_WALLS);
            let errors = slice.values.iter().zip(&truth).map(|(said, is)| whole(said - is)).collect();
            FieldSlice { trial: trial.clone(), walls, omitted_walls, errors }
        };
        Some(Section {
            scene: scene.to_owned(),
            axes: self.axes,
            level: self.cut().level,
            pixels: self.pixels,
            truth: truth.iter().copied().map(whole).collect(),
            fields: self.slices.iter().map(field).collect(),
        })
    }

    fn cut(&self) -> Cut {
        Cut { axis: self.axes[2], level: self.scene.mesh.bounds().centre()[self.axes[2]] }
    }

    /// The centre of each pixel.
    fn points(&self) -> Vec<Vec3> {
        let ([columns, rows], level) = (self.pixels, self.cut().level);
        let centre = |index: usize| {
            let mut point = Vec3::repeat(level);
            for (axis, at, count) in [(self.axes[0], index % columns, columns), (self.axes[1], index / columns, rows)] {
                point[axis] = self.region.min[axis] + self.region.size()[axis] * (at as f64 + 0.5) / count as f64;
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

/// For each backend, a few of its choices of parameters, spread evenly from the first to the last.
fn choose(trials: &[Trial]) -> HashSet<&str> {
    let mut seen = HashSet::new();
    let mut distinct: Vec<_> = trials.iter().filter(|trial| seen.insert((trial.backend, trial.params()))).collect();
    distinct.sort_by_key(|trial| trial.backend);
    let most = Section::MOST_OF_A_BACKEND;
    let sweeps = distinct.chunk_by(|a, b| a.backend == b.backend);
    sweeps.flat_map(|sweep| (0..most).map(move |turn| sweep[turn * (sweep.len() - 1) / (most - 1)].label())).collect()
}

/// Drops repeated walls, and joins those that continue each other along an axis.
fn joined(mut walls: Vec<Wall>) -> Vec<Wall> {
    // The axis along which a wall does not move, and its place on that axis.
    let line = |[from, to]: &Wall| (0..2).find(|&axis| from[axis] == to[axis]).map(|axis| (axis, from[axis]));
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
        let walls = vec![[[4, 1], [2, 1]], slanted, [[0, 1], [2, 1]], [[5, 1], [6, 1]], slanted, [[7, 7], [7, 7]]];
        assert_eq!(joined(walls), [slanted, [[0, 1], [4, 1]], [[5, 1], [6, 1]]]);
    }
}
