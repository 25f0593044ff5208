//! Stencil counting (Myszkowski, Okunev and Kunii 1995; Baciu, Wong and Sun 1999).
//!
//! The depth buffer holds where each ray enters one mesh. The other is drawn against it, and the
//! stencil counts its entries up and its exits down, in front of that depth. Any count but zero
//! puts the point inside. Then the roles are swapped, since of two intervals that meet, one starts
//! within the other. Only the counts are read.
//!
//! That decides convex meshes. Each further layer peels the next entry of both, and so allows one
//! more concavity.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, Overlap, PairBackend,
    Params, Picture, Probe, Query, Scene, Shade, Unsupported,
};
use nearmiss_geometry::Pose;

use crate::body::Bodies;
use crate::inside::Inside;
use crate::raster::{Band, Block, Fragments, Goal, Rasteriser, Shot, Tally, Target, clear, locate};
use crate::view::Camera;

/// The depth of a ray with no more entries.
const NONE: i32 = i32::MAX;

#[derive(Clone)]
pub(crate) struct Stencil {
    camera: Camera,
    layers: u32,
}

/// The buffers of one block. A pass counts one mesh against the other's entries, and finds its own
/// next ones.
#[derive(Clone)]
struct Pixels {
    /// The other mesh's entries.
    tested: Block,
    /// This mesh's entries of two passes ago, and the nearest behind those.
    peeled: Block,
    next: Block,
    /// Entries less exits in front of `tested`.
    stencil: Block,
}

#[derive(Default)]
pub(crate) struct Buffers {
    pixels: Vec<Pixels>,
    /// The blocks that are undecided, and those of them that this pass has drawn in.
    open: Vec<bool>,
    reached: Vec<bool>,
    /// For a picture: the side and the entries of each pass, and the pixels that hit.
    entries: Vec<(usize, Vec<Block>)>,
    hits: Vec<[bool; 8]>,
}

struct Pass<'a> {
    pixels: &'a mut [Pixels],
    open: &'a [bool],
    reached: &'a mut [bool],
    /// -1 if the mesh is a mere surface, so that its back counts as an entry too, and else 0.
    two_sided: i32,
    last_level: i32,
}

impl Target for Pass<'_> {
    #[inline(always)]
    fn wants(&self, block: usize) -> bool {
        self.open[block]
    }

    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        Fragments { covered, exit, level, .. }: Fragments<S>,
    ) {
        let (pixels, covered, exit) =
            (&mut self.pixels[block], covered.to_vector(), exit.to_vector());
        let step = (exit | 1) & covered;
        // At the tested depth itself an entry counts and an exit does not, so touching is a hit.
        let counts = (level - exit).simd_le(i32x8::load_array(simd, pixels.tested)).to_vector();
        pixels.stencil = (i32x8::load_array(simd, pixels.stencil) + (step & counts)).to_array();
        let entry = (covered & (!exit | self.two_sided)).simd_ne(0);
        let later =
            level.simd_gt(i32x8::load_array(simd, pixels.peeled)) & level.simd_lt(self.last_level);
        let next = i32x8::load_array(simd, pixels.next);
        pixels.next = (entry & later).select(next.min(level), next).to_array();
        self.reached[block] = true;
    }
}

impl Pixels {
    /// Entries in front of the box, at level 0, cannot be in the other mesh. They are peeled from
    /// the start.
    const FIRST: Self = Self { tested: [0; 8], peeled: [0; 8], next: [NONE; 8], stencil: [0; 8] };

    #[inline(always)]
    fn hits(&self) -> [bool; 8] {
        std::array::from_fn(|lane| (self.tested[lane] != NONE) & (self.stencil[lane] != 0))
    }

    /// Readies the pass of the other mesh, and tells whether either has an entry left.
    #[inline(always)]
    fn swap(&mut self) -> bool {
        *self = Self { tested: self.next, peeled: self.tested, ..Self::FIRST };
        (self.tested != [NONE; 8]) | (self.peeled != [NONE; 8])
    }
}

impl Buffers {
    fn draw(&mut self, band: &Band, layers: u32) -> Tally {
        let (mut tally, order, whole) =
            (Tally::default(), band.order(), band.goal() == Goal::Picture);
        clear(&mut self.pixels, band.blocks(), Pixels::FIRST);
        clear(&mut self.open, band.blocks(), true);
        clear(&mut self.hits, if whole { band.blocks() } else { 0 }, [false; 8]);
        for pass in 0..=2 * layers as usize {
            let (side, inside) = (order[pass % 2], band.inside(order[pass % 2]));
            clear(&mut self.reached, band.blocks(), false);
            let (two_sided, last_level) = (-i32::from(inside == Inside::Nothing), band.last_level);
            let Self { pixels, open, reached, .. } = self;
            tally.triangles +=
                band.draw(side, &mut Pass { pixels, open, reached, two_sided, last_level });
            if whole && pass < 2 * layers as usize {
                self.entries.push((side, pixels.iter().map(|pixels| pixels.next).collect()));
            }
            for (block, (pixels, open)) in
                pixels.iter_mut().zip(open).enumerate().filter(|(_, (_, open))| **open)
            {
                if reached[block] && pass > 0 && inside != Inside::Nothing {
                    let hits = pixels.hits();
                    (tally.found, tally.pixels) =
                        (tally.found + u64::from(hits != [false; 8]), tally.pixels + 8);
                    if let Some(seen) = self.hits.get_mut(block) {
                        *seen = std::array::from_fn(|lane| seen[lane] | hits[lane]);
                    }
                }
                let goes_on = (reached[block] || whole) && pixels.swap();
                *open = goes_on || whole;
            }
            if !whole && (tally.found > 0 || !self.open.contains(&true)) {
                break;
            }
        }
        tally
    }
}

impl Backend for Stencil {
    const ABOUT: About = About::new(
        "stencil",
        Family::Image,
        "counts the entries and exits of one mesh in front of the other's surface",
    )
    .citing(
        "K. Myszkowski, O. G. Okunev and T. L. Kunii: Fast collision detection between complex \
         solids using rasterizing graphics hardware. The Visual Computer, 1995; G. Baciu, W. S.-K. \
         Wong and H. Sun: RECODE: an image-based collision detection algorithm. Journal of \
         Visualization and Computer Animation, 1999",
    )
    .departing(&[
        "It is drawn by a software rasteriser with eight SIMD lanes, where the papers use \
         graphics hardware. Its times say nothing about such hardware.",
        "Concave shapes are handled by peeling a fixed number of entries; layers=1 is the test \
         for convex ones. Both meshes are drawn in both roles, over the overlap of their boxes.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help =
            "how many of a ray's entries into each mesh are tested; 1 suffices for convex meshes";
        params.at_query_time(|params| Self {
            camera: Camera::read(params),
            layers: params.integer("layers", 2, 1..=64, help),
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().overlap();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for Stencil {
    type Model = Bodies;
    type Scratch = Rasteriser<Buffers>;

    fn build(&self, meshes: Meshes) -> Result<Bodies, Unsupported> {
        Bodies::solids(meshes)
    }

    fn update(&self, bodies: &mut Bodies, meshes: Meshes) -> Result<(), Unsupported> {
        bodies.follow(meshes);
        Ok(())
    }

    fn memory_bytes(&self, bodies: &Bodies) -> usize {
        bodies.memory_bytes()
    }

    fn picture(&self, bodies: &Bodies, pose: &Pose) -> Option<Picture> {
        let view = self.camera.for_picture().between(&bodies.sides, pose, 1)?;
        let draw = |band: &Band, buffers: &mut Buffers| _ = buffers.draw(band, self.layers);
        let Buffers { entries, hits, .. } = Rasteriser::whole(&view, &bodies.sides, pose, &draw);
        let (at, mut rasters) = (|x, y| locate(x, y, view.resolution.div_ceil(4)), Vec::new());
        for (side, name) in ["A", "B"].into_iter().enumerate() {
            let own = entries.iter().filter(|(of, levels)| {
                *of == side && levels.iter().any(|&block| block != [NONE; 8])
            });
            rasters.extend(own.zip(1..=crate::ldi::LAYERS_SHOWN).map(|((_, levels), layer)| {
                let level = |(block, lane): (usize, usize)| {
                    Some(levels[block][lane]).filter(|&level| level != NONE)
                };
                view.raster(format!("{name}, entry {layer}"), Shade::Depth, |x, y| level(at(x, y)))
            }));
        }
        let hit = |(block, lane): (usize, usize)| hits[block][lane].then_some(view.last_level);
        rasters.push(view.raster("stencil not zero".into(), Shade::Overlap, |x, y| hit(at(x, y))));
        Some(view.picture(rasters))
    }
}

impl Intersect for Stencil {
    fn intersect(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        let (threads, bodies) = (bodies.threads(), &bodies.sides);
        let Some(view) = &self.camera.between(bodies, pose, threads) else { return false };
        let shot = Shot { view, bodies, pose, goal: Goal::FirstHit, threads };
        rasteriser.render(&shot, &|band, buffers| buffers.draw(band, self.layers)).report(probe) > 0
    }
}

impl Overlap for Stencil {
    fn overlap(
        &self,
        bodies: &Bodies,
        pose: &Pose,
        rasteriser: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(bodies, pose, rasteriser, probe)
    }
}
