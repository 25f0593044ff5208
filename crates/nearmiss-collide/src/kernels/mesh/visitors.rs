//! One box or one triangle, carried into the other tree's frame, where it meets eight.
//!
//! A search carries a whole batch first, and tests afterwards. Both loops then have short chains of
//! dependent instructions, which the processor overlaps, and the tests get their operands by
//! broadcast from memory.

use std::hint::select_unpredictable;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::lanes::{Boxes, Triangles, splat, splat_lane, three};
use super::placement::{Motion, Placement};
use super::tasks::Stack;
use super::tree::{LEAF, Leaf, Node, OF_B, Row, Tree, WIDTH, side_of};
use crate::kernels::fused::Fused;

#[cfg_attr(optimised, inline(always))]
fn moved<S: Simd>(
    simd: S,
    motion: &Motion,
    rows: &[Row; 3],
    lane: usize,
    is_point: bool,
) -> [f32; 4] {
    let columns = three!(k => f32x4::load_array_ref(simd, &motion[k]));
    let first = if is_point {
        columns[0].fma(rows[0][lane], f32x4::load_array_ref(simd, &motion[3]))
    } else {
        columns[0] * rows[0][lane]
    };
    columns[2].fma(rows[2][lane], columns[1].fma(rows[1][lane], first)).to_array()
}

/// The fixed box of a task, with the node or the leaf that it meets.
pub(super) struct VisitingBox<'a, T> {
    centre: [f32; 4],
    axes: [[f32; 4]; 3],
    home: &'a Node,
    pub(super) slot: u32,
    pub(super) open: u32,
    pub(super) host: &'a T,
}

impl<'a, T> VisitingBox<'a, T> {
    /// Room for a batch, filled with anything.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn room<const N: usize>(tree: &'a Tree, host: &'a T) -> [Self; N] {
        std::array::from_fn(|_| Self {
            centre: [0.0; 4],
            axes: [[0.0; 4]; 3],
            home: &tree.nodes[0],
            slot: 0,
            open: 0,
            host,
        })
    }

    /// Takes as many tasks as there is room for, and with `FETCH` asks for their memory.
    /// `hosts` are the nodes or the leaves of A and of B.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn carry<'r, const FETCH: bool, S: Simd>(
        simd: S,
        placement: &Placement<'a>,
        [of_a, of_b]: [&'a [T]; 2],
        tasks: &mut Stack,
        room: &'r mut [Self],
    ) -> &'r [Self] {
        let ([a, b], tasks) = (placement.trees, tasks.take(room.len()));
        let sides =
            [(&a.nodes[..], of_b, &placement.into[1]), (&b.nodes[..], of_a, &placement.into[0])];
        let room = &mut room[..tasks.len()];
        for (visitor, (slot, open)) in room.iter_mut().zip(tasks) {
            let ((nodes, hosts, motion), open) = (sides[side_of(slot)], open & !LEAF);
            let (home, lane, host) = (
                &nodes[(slot & !OF_B) as usize / WIDTH],
                slot as usize % WIDTH,
                &hosts[open as usize],
            );
            if FETCH {
                prefetch(simd, std::ptr::from_ref(host).cast(), size_of::<T>());
            }
            let axes = three!(i => moved(simd, motion, &home.axes[i], lane, false));
            *visitor = Self {
                centre: moved(simd, motion, &home.centre, lane, true),
                axes,
                home,
                slot,
                open,
                host,
            };
        }
        room
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(&self) -> usize {
        self.slot as usize % WIDTH
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn link(&self) -> u32 {
        self.home.links[self.lane()]
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn reach(&self) -> f32 {
        self.home.reach[self.lane()]
    }

    /// The tree that it meets.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn host_tree<'t>(&self, placement: &Placement<'t>) -> &'t Tree {
        placement.trees[1 - side_of(self.slot)]
    }

    /// Half its longest side.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn length(&self) -> f32 {
        self.home.half[0][self.lane()]
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> Boxes<S> {
        let half = splat_lane(simd, &self.home.half, self.lane());
        Boxes {
            centre: splat(simd, &self.centre),
            axes: three!(i => splat(simd, &self.axes[i])),
            half,
        }
    }
}

/// A triangle that reaches the box of a leaf, with that leaf.
#[derive(Clone, Copy)]
pub(super) struct VisitingTriangle<'a> {
    corners: [[f32; 4]; 3],
    normal: [f32; 4],
    pub(super) position: u32,
    /// The host's index.
    pub(super) open: u32,
    pub(super) host: &'a Leaf,
    /// That of both leaves.
    pub(super) reach: f32,
}

impl<'a> VisitingTriangle<'a> {
    /// See [`VisitingBox::room`].
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn room<const N: usize>(tree: &'a Tree) -> [Self; N] {
        [Self {
            corners: [[0.0; 4]; 3],
            normal: [0.0; 4],
            position: 0,
            open: 0,
            host: &tree.leaves[0],
            reach: 0.0,
        }; N]
    }

    /// See [`VisitingBox::carry`].
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn carry<'r, const FETCH: bool, S: Simd>(
        simd: S,
        placement: &Placement<'a>,
        tasks: &mut Stack,
        room: &'r mut [Self],
    ) -> &'r [Self] {
        let ([a, b], tasks) = (placement.trees, tasks.take(room.len()));
        let (sides, room) =
            ([(a, b, &placement.into[1]), (b, a, &placement.into[0])], &mut room[..tasks.len()]);
        for (visitor, (position, open)) in room.iter_mut().zip(tasks) {
            let ((tree, other, motion), open) = (sides[side_of(position)], open & !LEAF);
            let (own, lane) = ((position & !OF_B) / WIDTH as u32, position as usize % WIDTH);
            let (home, host) = (tree.leaf(own), other.leaf(open));
            if FETCH {
                prefetch(simd, std::ptr::from_ref(host).cast(), size_of::<Leaf>());
            }
            let (corners, normal) = (
                three!(i => moved(simd, motion, &home.corners[i], lane, true)),
                moved(simd, motion, &home.normal, lane, false),
            );
            *visitor = Self {
                corners,
                normal,
                position,
                open,
                host,
                reach: tree.leaf_reach(own) + other.leaf_reach(open),
            };
        }
        room
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> Triangles<S> {
        Triangles {
            corners: three!(i => splat(simd, &self.corners[i])),
            normal: splat(simd, &self.normal),
        }
    }
}

/// Asks for the memory of a node or a leaf, as soon as a task on it is made. It takes as much for
/// either, since a branch between them could not be predicted.
#[cfg_attr(optimised, inline(always))]
pub(super) fn fetch<S: Simd>(simd: S, tree: &Tree, link: u32) {
    let index = (link & !LEAF) as usize;
    let node = tree.nodes.as_ptr().wrapping_add(index).cast();
    let leaf = tree.leaves.as_ptr().wrapping_add(index).cast();
    prefetch(simd, select_unpredictable(link & LEAF == 0, node, leaf), size_of::<Node>());
}

#[cfg_attr(optimised, inline(always))]
fn prefetch<S: Simd>(_simd: S, _start: *const i8, _bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = _simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[cfg_attr(optimised, inline(always))]
            fn line(_sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address)
            }
        );
        for offset in (0.._bytes).step_by(64) {
            line(sse2, _start.wrapping_add(offset));
        }
    }
}
