//! What the oracles and the scores of a pair's queries share.

use std::ops::Range;

use nearmiss_geometry::solid::Defect;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose};
use nearmiss_oracle::PairOracle;
use rayon::prelude::*;

use super::scene::PairScene;
use crate::Unsupported;
use crate::problem::{Done, SceneData};
use crate::score::{least_positive, length_tolerance};

/// Gives the result for each of some samples, on all cores.
pub(super) type Each<'a, T> = &'a dyn Fn(&(dyn Fn(usize, &Pose) -> T + Sync)) -> Vec<T>;

impl PairScene {
    /// Calls `prepare` for each pair of meshes: once, or where one deforms for each frame. It gets
    /// a way to visit the samples that have those meshes.
    pub(super) fn by_meshes<T: Send>(
        &self,
        done: Done,
        prepare: impl Fn([&Mesh; 2], Each<T>) -> Result<Vec<T>, Unsupported>,
    ) -> Result<Vec<T>, Unsupported> {
        let of = |samples: Range<usize>| {
            let [a, b] = self.meshes_at(samples.start);
            prepare([&a, &b], &|at| {
                samples
                    .clone()
                    .into_par_iter()
                    .map(|i| at(i, &self.poses[i]))
                    .inspect(|_| done())
                    .collect()
            })
        };
        if !self.has_frames() {
            return of(0..self.samples());
        }
        let frame = |frame| {
            of(frame..frame + 1)
                .map_err(|reason| Unsupported::because(format!("in frame {frame}, {reason}")))
        };
        Ok((0..self.samples())
            .map(frame)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    /// The same for a query on the surfaces alone.
    pub(super) fn on_surfaces<T: Send>(
        &self,
        done: Done,
        at: impl Fn(&PairOracle, usize, &Pose) -> T + Sync,
    ) -> Vec<T> {
        let all = self.by_meshes(done, |[a, b], each| {
            let oracle = PairOracle::new(a, b);
            Ok(each(&|sample, pose| at(&oracle, sample, pose)))
        });
        all.unwrap_or_default()
    }

    /// How far a length may be off at one sample. The largest coordinate is taken over the boxes of
    /// both meshes and the translation, since a posed vertex is rounded at the size of all three.
    pub(super) fn tolerance(&self, sample: usize) -> f64 {
        let [a, b] = self.boxes_at(sample);
        length_tolerance(&[a.min, a.max, b.min, b.max, *self.poses[sample].translation()])
    }

    /// The smaller diagonal, unless that mesh is a point.
    pub(super) fn unit(&self) -> f64 {
        least_positive([self.a.diagonal(), self.b.diagonal()])
    }

    pub(super) fn boxes_at(&self, sample: usize) -> [Aabb; 2] {
        [0, 1].map(|side| match &self.animations[side] {
            Some(animation) => *animation.bounds(sample),
            None => *[&self.a, &self.b][side].bounds(),
        })
    }
}

/// The refusal of mesh A, or with `side` 1 of mesh B.
pub(super) fn no_solid(side: usize) -> impl Fn(Defect) -> Unsupported {
    move |defect| Unsupported::no_solid(["mesh A", "mesh B"][side], &defect)
}
