//! The software rasteriser that all the methods share: orthographic, and watertight.
//!
//! The vertices are projected, the triangles that may cover a pixel are sorted into bands of rows,
//! and each band is drawn and judged by itself. So the buffers stay in the cache, a hit ends the
//! query early, and threads share nothing. A band's result is a whole number, so their sum is the
//! same in any order.

mod bins;
#[cfg(test)]
mod tests;
mod triangle;
mod vertices;

use std::ops::{AddAssign, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Level, Simd};
use nearmiss_core::{Probe, dispatch, share_out};
use nearmiss_geometry::Pose;
use rayon::prelude::*;

use crate::body::{Body, Octet, vertex};
use crate::inside::Inside;
use crate::view::View;
use bins::Bins;
pub(crate) use triangle::{Fragments, Target};
use vertices::Projected;
pub(crate) use vertices::{Transform, bounds};

/// One value for each of four by two pixels, x fastest.
pub(crate) type Block = [i32; 8];

/// The triangles that make a task worth a thread.
const TRIANGLES_PER_TASK: usize = 8192;

/// The block and the lane of a pixel, in an image or a band of this many blocks across.
#[inline(always)]
pub(crate) fn locate(x: usize, y: usize, columns: usize) -> (usize, usize) {
    (y / 2 * columns + x / 4, y % 2 * 4 + x % 4)
}

/// How much of an image is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One hit between two bodies.
    FirstHit,
    /// Every pixel that both may cover.
    Total,
    /// Every fragment, in a single band.
    Picture,
}

/// What is to be drawn.
pub(crate) struct Shot<'a> {
    pub(crate) view: &'a View,
    /// A, and B if there is one.
    pub(crate) bodies: &'a [Body],
    /// B's.
    pub(crate) pose: &'a Pose,
    pub(crate) goal: Goal,
    pub(crate) threads: usize,
}

/// What was found, and the work that it took.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Zero if nothing.
    pub(crate) found: u64,
    /// Triangles that were drawn, once for each band and pass.
    pub(crate) triangles: usize,
    /// Pixels that were compared.
    pub(crate) pixels: usize,
}

impl Tally {
    /// Tells the probe of the work, and gives what was found.
    pub(crate) fn report(self, probe: &mut impl Probe) -> u64 {
        probe.triangle_tests(self.triangles);
        probe.volume_tests(self.pixels);
        self.found
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.found += other.found;
        self.triangles += other.triangles;
        self.pixels += other.pixels;
    }
}

/// A body in the view.
#[derive(Default)]
struct Staged {
    vertices: Projected,
    parts: Vec<Bins>,
}

/// One thread's buffers. The alignment keeps threads off each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Share<B>(B, Tally);

/// The working space of a method whose buffers for one band are `B`. It allocates nothing once
/// warm.
#[derive(Default)]
pub(crate) struct Rasteriser<B> {
    staged: [Staged; 2],
    shares: Vec<Share<B>>,
}

impl<B: Default + Send> Rasteriser<B> {
    /// Calls `judge` on each band that can matter, and sums what it gives.
    pub(crate) fn render(
        &mut self,
        shot: &Shot,
        judge: &(dyn Fn(&Band, &mut B) -> Tally + Sync),
    ) -> Tally {
        let resolution = shot.view.resolution;
        let height = if shot.goal == Goal::Picture {
            resolution.max(2)
        } else {
            (resolution / 8).clamp(8, 32)
        };
        let shift = height.next_power_of_two().ilog2();
        let bands = resolution.div_ceil(1 << shift);
        for (side, staged) in self.staged.iter_mut().enumerate().take(shot.bodies.len()) {
            staged.fill(shot, side, bands, shift);
        }
        self.shares.resize_with(shot.threads.min(bands), Share::default);
        self.shares.iter_mut().for_each(|share| share.1 = Tally::default());
        let (staged, done) = (&self.staged, AtomicBool::new(false));
        share_out(bands, &mut self.shares, |turns, Share(buffers, tally)| {
            for turn in turns.take_while(|_| !done.load(Ordering::Relaxed)) {
                // From the middle outward, since that is where two solids most often meet.
                let index =
                    if turn % 2 == 0 { bands / 2 + turn / 2 } else { bands / 2 - turn / 2 - 1 };
                let rows =
                    index << (shift - 1)..((index + 1) << (shift - 1)).min(resolution.div_ceil(2));
                let (columns, last_level) = (resolution.div_ceil(4), shot.view.last_level);
                let band = Band { shot, staged, index, rows, columns, last_level };
                if shot.goal == Goal::Picture
                    || (0..shot.bodies.len()).all(|side| band.triangles(side) > 0)
                {
                    *tally += judge(&band, buffers);
                }
                if shot.goal == Goal::FirstHit && tally.found > 0 {
                    done.store(true, Ordering::Relaxed);
                }
            }
        });
        let mut total = Tally::default();
        self.shares.iter().for_each(|share| total += share.1);
        total
    }

    /// The buffers after `judge` has drawn a whole image, from which a picture is read.
    pub(crate) fn whole(
        view: &View,
        bodies: &[Body],
        pose: &Pose,
        judge: &(dyn Fn(&Band, &mut B) + Sync),
    ) -> B {
        let mut rasteriser = Self::default();
        rasteriser.render(
            &Shot { view, bodies, pose, goal: Goal::Picture, threads: 1 },
            &|band, buffers| {
                judge(band, buffers);
                Tally::default()
            },
        );
        rasteriser.shares.pop().unwrap_or_default().0
    }

    pub(crate) fn memory_bytes(&self, of_buffers: impl Fn(&B) -> usize) -> usize {
        let bins = self.staged.iter().flat_map(|staged| &staged.parts).flat_map(|part| &part.0);
        let vertices = |Staged { vertices, .. }: &Staged| {
            size_of_val(&*vertices.points) + size_of_val(&*vertices.cells)
        };
        bins.map(|bin| size_of::<Vec<u32>>() + bin.capacity() * size_of::<u32>()).sum::<usize>()
            + self.staged.iter().map(vertices).sum::<usize>()
            + self.shares.iter().map(|share| of_buffers(&share.0)).sum::<usize>()
    }
}

impl Staged {
    fn fill(&mut self, shot: &Shot, side: usize, bands: usize, shift: u32) {
        let (view, body) = (shot.view, &shot.bodies[side]);
        // Where entries and exits are known to balance, those behind the box tell nothing.
        let skips =
            body.inside == Inside::Sealed && shot.bodies.len() == 2 && shot.goal != Goal::Picture;
        let limits =
            [view.resolution as f32, if skips { view.last_level as f32 } else { f32::INFINITY }];
        self.vertices.fill(
            body,
            view.transform(body, [&Pose::IDENTITY, shot.pose][side]),
            limits,
            shot.threads,
        );

        let most = if shot.threads > 1 { 4 * shot.threads } else { 1 };
        let size = body.triangles.len().div_ceil(most).max(TRIANGLES_PER_TASK);
        self.parts.resize_with(body.triangles.len().div_ceil(size), Bins::default);
        let cells = self.vertices.cells.as_flattened();
        let fill = |(part, (bins, triangles)): (usize, (&mut Bins, &[[u32; 3]]))| {
            bins.fill(triangles, part * size, cells, bands, shift);
        };
        match self.parts.as_mut_slice() {
            [only] => fill((0, (only, &body.triangles))),
            parts => {
                parts.par_iter_mut().zip(body.triangles.par_chunks(size)).enumerate().for_each(fill)
            }
        }
    }
}

/// Some rows of the image, with the triangles that may cover them.
///
/// Its last blocks may reach past the image. One of the bodies has nothing there, so they need no
/// mask.
pub(crate) struct Band<'a> {
    shot: &'a Shot<'a>,
    staged: &'a [Staged; 2],
    index: usize,
    /// The rows of blocks, and how many blocks each has.
    pub(crate) rows: Range<usize>,
    pub(crate) columns: usize,
    pub(crate) last_level: i32,
}

impl Band<'_> {
    pub(crate) fn blocks(&self) -> usize {
        self.rows.len() * self.columns
    }

    pub(crate) fn goal(&self) -> Goal {
        self.shot.goal
    }

    pub(crate) fn inside(&self, side: usize) -> Inside {
        self.shot.bodies[side].inside
    }

    /// A body's vertices, in pixels and levels.
    pub(crate) fn points(&self, side: usize) -> &[Octet] {
        &self.staged[side].vertices.points
    }

    pub(crate) fn triangles(&self, side: usize) -> usize {
        self.staged[side].parts.iter().map(|part| part.0[self.index].len()).sum()
    }

    /// The two sides, with that of fewer triangles first: the second need be drawn only over the
    /// first.
    pub(crate) fn order(&self) -> [usize; 2] {
        if self.triangles(0) <= self.triangles(1) { [0, 1] } else { [1, 0] }
    }

    /// Draws one body in the order of its triangles, and gives their number.
    #[inline(never)]
    pub(crate) fn draw(&self, side: usize, target: &mut impl Target) -> usize {
        dispatch!(Level::new(), simd => self.draw_with(simd, side, target));
        self.triangles(side)
    }

    #[inline(always)]
    fn draw_with<S: Simd>(&self, simd: S, side: usize, target: &mut impl Target) {
        let (Staged { vertices, parts }, triangles) =
            (&self.staged[side], &self.shot.bodies[side].triangles);
        let (points, cells) = (vertices.points.as_slice(), vertices.cells.as_flattened());
        for part in parts {
            for &id in &part.0[self.index] {
                let [a, b, c] = triangles[id as usize];
                let corners = [vertex(points, a), vertex(points, b), vertex(points, c)];
                triangle::draw(
                    simd,
                    self,
                    id,
                    corners,
                    [cells[a as usize], cells[b as usize], cells[c as usize]],
                    target,
                );
            }
        }
    }
}

/// Gives a buffer this length, and this value throughout.
pub(crate) fn clear<T: Clone>(buffer: &mut Vec<T>, length: usize, value: T) {
    buffer.clear();
    buffer.resize(length, value);
}
