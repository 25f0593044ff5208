//! The work that a search has yet to do.
//!
//! A task is a slot, whose box is held fixed, and a link into the other tree, which is opened. If the
//! link is to a leaf, the fixed box holds a leaf too, and the task is to compare their triangles.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::candidates::Candidates;
use super::forest::{Forest, LEAF, WIDTH};
use super::lanes::count;

/// One thread's stacks. They grow as needed and never shrink, so a warm query allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) boxes: Stack,
    pub(super) leaves: Stack,
    pub(super) candidates: Candidates,
}

/// Tasks as parallel arrays, so that the survivors of a step are pushed without a branch.
#[derive(Default)]
pub(crate) struct Stack {
    pub(super) fixed: Vec<u32>,
    pub(super) open: Vec<u32>,
    /// Lower bounds on the distance. Only that search fills them.
    pub(super) bounds: Vec<f32>,
    pub(super) len: usize,
}

impl Stack {
    /// Empties the stack.
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.make_room();
    }

    /// Takes the last task, as its slot and its link.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u32, u32)> {
        self.len = self.len.checked_sub(1)?;
        Some((self.fixed[self.len], self.open[self.len]))
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.fixed.len() < self.len + WIDTH {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let size = (2 * self.fixed.len()).max(1024);
        self.fixed.resize(size, 0);
        self.open.resize(size, 0);
        self.bounds.resize(size, 0.0);
    }

    #[inline(always)]
    pub(super) fn push<S: Simd>(&mut self, tasks: &Tasks<S>, keep: mask32x8<S>) {
        self.make_room();
        tasks.fixed.compress(keep).store_slice(&mut self.fixed[self.len..self.len + WIDTH]);
        tasks.open.compress(keep).store_slice(&mut self.open[self.len..self.len + WIDTH]);
        self.len += count(keep);
    }

    #[inline(always)]
    pub(super) fn push_bounded<S: Simd>(&mut self, tasks: &Tasks<S>, bounds: f32x8<S>, keep: mask32x8<S>) {
        self.make_room();
        bounds.compress(keep).store_slice(&mut self.bounds[self.len..self.len + WIDTH]);
        self.push(tasks, keep);
    }
}

/// The eight tasks that follow from one, for the lanes whose boxes survive.
pub(super) struct Tasks<S: Simd> {
    pub(super) fixed: u32x8<S>,
    pub(super) open: u32x8<S>,
}

impl<S: Simd> Tasks<S> {
    /// Of the fixed box and each child, the longer is opened next, unless it is a leaf.
    #[inline(always)]
    pub(super) fn after(simd: S, forest: &Forest, fixed: u32, open: u32) -> Self {
        let ((holder, lane), node) = (forest.slot(fixed), &forest.nodes[open as usize]);
        let fixed_link = holder.links[lane];
        let fixed_length = if fixed_link & LEAF == 0 { holder.half[0][lane] } else { -1.0 };
        let links = u32x8::load_array_ref(simd, &node.links);
        let open_child = links.simd_lt(LEAF) & f32x8::load_array_ref(simd, &node.half[0]).simd_gt(fixed_length);
        let slots = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + open * WIDTH as u32;
        Self {
            fixed: open_child.select(u32x8::splat(simd, fixed), slots),
            open: open_child.select(links, u32x8::splat(simd, fixed_link)),
        }
    }

    #[inline(always)]
    pub(super) fn on_leaves(&self) -> mask32x8<S> {
        self.open.simd_ge(LEAF)
    }
}
