//! Depth intervals (Shinya and Forgue 1991).
//!
//! Each mesh leaves its nearest and its farthest depth in every pixel, and a pixel collides where
//! the two intervals meet. A convex mesh fills its interval. Any other has gaps in it, and what
//! lies in those is a false hit.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Params,
    Picture, Probe, Query, Scene, Shade, Unsupported,
};
use nearmiss_geometry::Pose;

use crate::body::Bodies;
use crate::raster::{Band, Block, Fragments, Goal, Rasteriser, Shot, Tally, Target, clear, locate};
use crate::view::Camera;

#[derive(Clone)]
pub(crate) struct DepthInterval(Camera);

/// The nearest and the farthest level. Where nothing is drawn, the first is the greater.
type Interval = [Block; 2];
const NOTHING: Interval = [[i32::MAX; 8], [-1; 8]];

#[derive(Default)]
pub(crate) struct Buffers {
    intervals: [Vec<Interval>; 2],
    /// How many of the meshes, in the order of drawing, have reached each block.
    reached: Vec<u8>,
}

struct Widen<'a> {
    intervals: &'a mut [Interval],
    reached: &'a mut [u8],
    /// The meshes that must have been there before.
    earlier: u8,
}

impl Target for Widen<'_> {
    #[inline(always)]
    fn wants(&self, block: usize) -> bool {
        self.reached[block] >= self.earlier
    }

    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        Fragments { covered, level, .. }: Fragments<S>,
    ) {
        let interval = &mut self.intervals[block];
        let (near, far) =
            (i32x8::load_array(simd, interval[0]), i32x8::load_array(simd, interval[1]));
        *interval = [
            covered.select(near.min(level), near).to_array(),
            covered.select(far.max(level), far).to_array(),
        ];
        self.reached[block] = self.earlier + 1;
    }
}

impl Buffers {
    fn draw(&mut self, band: &Band) -> Tally {
        let mut tally = Tally::default();
        clear(&mut self.reached, band.blocks(), 0);
        for (turn, side) in band.order().into_iter().enumerate() {
            let (intervals, earlier) =
                (&mut self.intervals[side], u8::from(turn == 1 && band.goal() != Goal::Picture));
            clear(intervals, band.blocks(), NOTHING);
            tally.triangles +=
                band.draw(side, &mut Widen { intervals, reached: &mut self.reached, earlier });
        }
        for block in (0..band.blocks()).filter(|&block| self.reached[block] == 2) {
            tally.found += u64::from(
                self.shared(block).iter().fold(false, |hit, &levels| hit | (levels >= 0)),
            );
            tally.pixels += 8;
        }
        tally
    }

    /// The length that the intervals share, which is negative where they are apart.
    #[inline(always)]
    fn shared(&self, block: usize) -> Block {
        let (a, b) = (&self.intervals[0][block], &self.intervals[1][block]);
        std::array::from_fn(|lane| a[1][lane].min(b[1][lane]) - a[0][lane].max(b[0][lane]))
    }
}

impl Backend for DepthInterval {
    const ABOUT: About = About::new(
        "depth-interval",
        Family::Image,
        "the nearest and the farthest depth of each mesh, in every pixel",
    )
    .citing(
        "M. Shinya and M.-C. Forgue: Interference detection through rasterization. Journal of \
         Visualization and Computer Animation, 1991",
    )
    .departing(&[
        "It is drawn by a software rasteriser with eight SIMD lanes, where the paper uses \
         graphics hardware. Its times say nothing about such hardware.",
        "Each pixel keeps one interval for each mesh, which is the paper's form for convex \
         objects. Its sorted lists for other objects are what ldi does.",
    ]);

    fn new(params: &mut Params) -> Self {
        Self(params.at_query_time(Camera::read))
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for DepthInterval {
    type Model = Bodies;
    type Scratch = Rasteriser<Buffers>;

    fn build(&self, meshes: Meshes) -> Result<Bodies, Unsupported> {
        Ok(Bodies::surfaces(meshes))
    }

    fn update(&self, bodies: &mut Bodies, meshes: Meshes) -> Result<(), Unsupported> {
        bodies.follow(meshes);
        Ok(())
    }

    fn memory_bytes(&self, bodies: &Bodies) -> usize {
        bodies.memory_bytes()
    }

    fn picture(&self, bodies: &Bodies, pose: &Pose) -> Option<Picture> {
        let view = self.0.for_picture().between(&bodies.sides, pose, 1)?;
        let buffers =
            Rasteriser::whole(&view, &bodies.sides, pose, &|band, buffers: &mut Buffers| {
                _ = buffers.draw(band)
            });
        let at = |x, y| locate(x, y, view.resolution.div_ceil(4));
        let end = |(side, end): (usize, usize)| {
            view.raster(
                format!("{}, {}", ["A", "B"][side], ["nearest", "farthest"][end]),
                Shade::Depth,
                |x, y| {
                    let (block, lane) = at(x, y);
                    Some(buffers.intervals[side][block][end][lane])
                        .filter(|&level| level != NOTHING[end][0])
                },
            )
        };
        let overlap = view.raster("overlap".into(), Shade::Overlap, |x, y| {
            let (block, lane) = at(x, y);
            Some(buffers.shared(block)[lane]).filter(|&levels| levels >= 0)
        });
        Some(view.picture(
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(end).into_iter().chain([overlap]).collect(),
        ))
    }
}

impl Intersect for DepthInterval {
    fn intersect(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        let (threads, bodies) = (bodies.threads(), &bodies.sides);
        let Some(view) = &self.0.between(bodies, pose, threads) else { return false };
        let shot = Shot { view, bodies, pose, goal: Goal::FirstHit, threads };
        rasteriser.render(&shot, &|band, buffers| buffers.draw(band)).report(probe) > 0
    }
}
