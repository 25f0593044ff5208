//! Solids as occupancy grids (after McNeely, Puterbaugh and Troy 1999).
//!
//! A voxel is one bit, and a brick of four by four by four is one word. The centres of each solid's
//! outermost voxels are looked up in the other's grid. Nothing smaller than a voxel is seen.

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, Overlap, PairBackend,
    Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use rayon::prelude::*;

use super::region::{Exact, Sample, Source};

#[derive(Clone)]
pub(super) struct Voxel {
    resolution: u32,
    /// Whether a voxel is full as soon as the solid may touch it.
    generous: bool,
}

pub(super) struct Occupancy {
    /// The least corner of the grid, and the side of a voxel.
    origin: Vec3,
    side: f64,
    bricks: [usize; 3],
    /// Bricks with x fastest, and likewise the bits within each.
    words: Vec<u64>,
    /// For each brick, whether it or a neighbour has a full voxel.
    near: Vec<bool>,
    /// The bricks on the solid's surface, each with the bits of its outermost voxels.
    shell: Vec<([u16; 3], u64)>,
}

impl Backend for Voxel {
    const ABOUT: About = About::new("voxel", Family::Field, "each solid as a grid of bits").citing(
        "W. A. McNeely, K. D. Puterbaugh and J. J. Troy: Six degree-of-freedom haptic rendering \
         using voxel sampling. Proc. SIGGRAPH, 1999",
    );

    fn new(params: &mut Params) -> Self {
        let help = "a voxel is full if its centre is inside, or if the solid comes within its \
            circumscribed ball";
        Self {
            resolution: params.integer(
                "resolution",
                64,
                1..=4096,
                "the voxels along the longest side of a mesh's box",
            ),
            generous: params.choice(
                "occupancy",
                false,
                &[("centre", false), ("touching", true)],
                help,
            ),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().overlap();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl Occupancy {
    fn new(voxel: &Voxel, mesh: &Mesh, name: &str) -> Result<Self, Unsupported> {
        let (exact, size) = (Exact::new(mesh, name)?, mesh.bounds().size());
        let side = size.max() / f64::from(voxel.resolution);
        let voxels = size.map(|length| (length / side).ceil().clamp(1.0, voxel.resolution.into()));
        // An empty brick all round spares the look-ups of neighbours any test of their range.
        let (origin, bricks) = (
            (mesh.bounds().centre() - voxels * (side / 2.0)).add_scalar(-4.0 * side),
            [0, 1, 2].map(|k| (voxels[k] as usize).div_ceil(4) + 2),
        );
        let step = side / exact.region.diagonal;
        let (start, reach) = (
            exact.region.local(&origin),
            if voxel.generous { step * 0.75_f64.sqrt() } else { 0.0 },
        );

        let mut words = vec![0; bricks.iter().product()];
        words.par_chunks_mut(bricks[0]).enumerate().for_each(|(row, words)| {
            let lines = (0..16).map(|line| {
                (line, [4 * (row % bricks[1]) + line % 4, 4 * (row / bricks[1]) + line / 4])
            });
            let within = |at: usize, axis: usize| (4..4 + voxels[axis] as usize).contains(&at);
            for (line, [y, z]) in lines.filter(|&(_, [y, z])| within(y, 1) && within(z, 2)) {
                let (mut x, mut last): (usize, Option<Sample>) = (4, None);
                while within(x, 0) {
                    let centre =
                        start + Vec3::new(x as f64, y as f64, z as f64).add_scalar(0.5) * step;
                    let sample = exact.sample(centre, last.as_ref());
                    let clearance = last.insert(sample).value - reach;
                    // All the voxels within that distance are alike, unless a hole lies between.
                    let alike = ((clearance.abs() / step).ceil() as usize).max(1);
                    for x in (x..x + alike).filter(|&x| clearance <= 0.0 && within(x, 0)) {
                        words[x / 4] |= 1 << (4 * line + x % 4);
                    }
                    x += alike;
                }
            }
        });
        let mut grid =
            Self { origin, side, bricks, near: vec![false; words.len()], words, shell: Vec::new() };
        grid.find_surface();
        Ok(grid)
    }

    fn find_surface(&mut self) {
        let strides = [1, self.bricks[0], self.bricks[0] * self.bricks[1]];
        // The voxels of a brick that come first along each axis.
        let firsts: [u64; 3] = [0x1111_1111_1111_1111, 0x000f_000f_000f_000f, 0xffff];
        for (index, &word) in self.words.iter().enumerate().filter(|(_, word)| **word != 0) {
            let mut buried = word;
            for (axis, (first, stride)) in firsts.into_iter().zip(strides).enumerate() {
                let shift = 1 << (2 * axis);
                buried &=
                    (word << shift) & !first | (self.words[index - stride] >> (3 * shift)) & first;
                buried &=
                    (word & !first) >> shift | (self.words[index + stride] & first) << (3 * shift);
            }
            if buried != word {
                self.shell.push((
                    [0, 1, 2].map(|k| (index / strides[k] % self.bricks[k]) as u16),
                    word & !buried,
                ));
            }
            let corner = index - strides.iter().sum::<usize>();
            (0..27).for_each(|n| {
                self.near[corner + n % 3 + n / 3 % 3 * strides[1] + n / 9 * strides[2]] = true
            });
        }
        self.shell.shrink_to_fit();
    }

    /// The brick and the bit of a point in units of voxels, if it is in the grid.
    #[inline(always)]
    fn locate(&self, point: &Vec3) -> Option<(usize, usize)> {
        let within = |k: usize| (point[k] >= 0.0) & (point[k] < (4 * self.bricks[k]) as f64);
        (within(0) & within(1) & within(2)).then(|| {
            let (x, y, z) =
                (point.x as u32 as usize, point.y as u32 as usize, point.z as u32 as usize);
            (
                x / 4 + self.bricks[0] * (y / 4 + self.bricks[1] * (z / 4)),
                x % 4 + y % 4 * 4 + z % 4 * 16,
            )
        })
    }

    /// Whether an outermost voxel of `other`, which `motion` brings into this frame, has its centre
    /// in a full one.
    fn catches(&self, other: &Self, motion: &Pose, probe: &mut impl Probe) -> bool {
        let turn = motion.rotation() * (other.side / self.side);
        let shift =
            (motion.apply(&other.origin.add_scalar(other.side / 2.0)) - self.origin) / self.side;
        // A brick's centres are within 1.5·√3 of its middle, and `near` sees four voxels far.
        let small = 2.6 * other.side <= 4.0 * self.side;
        other.shell.iter().any(|&(brick, mut bits)| {
            let first = turn * (Vec3::from(brick.map(f64::from)) * 4.0) + shift;
            probe.volume_tests(1);
            if small
                && !self
                    .locate(&(first + turn * Vec3::repeat(1.5)))
                    .is_some_and(|(brick, _)| self.near[brick])
            {
                return false;
            }
            while bits != 0 {
                let bit = bits.trailing_zeros();
                let centre = first
                    + turn * Vec3::new((bit % 4).into(), (bit / 4 % 4).into(), (bit / 16).into());
                probe.volume_tests(1);
                if self
                    .locate(&centre)
                    .is_some_and(|(brick, bit)| self.words[brick] >> bit & 1 == 1)
                {
                    return true;
                }
                bits &= bits - 1;
            }
            false
        })
    }
}

impl PairBackend for Voxel {
    type Model = [Occupancy; 2];
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Self::Model, Unsupported> {
        Ok([Occupancy::new(self, a, "mesh A")?, Occupancy::new(self, b, "mesh B")?])
    }

    fn update(
        &self,
        grids: &mut Self::Model,
        Meshes { a, b, deform, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        let mut changed = (0..2).filter(|&side| deform[side]);
        changed.try_for_each(|side| {
            Occupancy::new(self, [a, b][side], ["mesh A", "mesh B"][side])
                .map(|grid| grids[side] = grid)
        })
    }

    fn memory_bytes(&self, grids: &Self::Model) -> usize {
        grids
            .iter()
            .map(|grid| size_of_val(&*grid.words) + grid.near.len() + size_of_val(&*grid.shell))
            .sum()
    }
}

impl Intersect for Voxel {
    fn intersect(
        &self,
        [a, b]: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        a.catches(b, pose, probe) || b.catches(a, &pose.inverse(), probe)
    }
}

impl Overlap for Voxel {
    fn overlap(
        &self,
        grids: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(grids, pose, &mut (), probe)
    }
}
