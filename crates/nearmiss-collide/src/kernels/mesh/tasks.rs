//! The work that a search has yet to do.
//!
//! It passes through four stages, and is two numbers in each. A slot or a position tells by
//! [`OF_B`] which tree it is in:
//!
//! | stage | first | second |
//! |---|---|---|
//! | boxes | a slot, whose box is held fixed | a node of the other tree, which is opened |
//! | leaves | a slot that holds a leaf | a leaf of the other tree, whose triangles meet that box |
//! | rows | the position of such a triangle | the first leaf, whose triangles it meets |
//! | pairs | the position of a triangle of A | that of one of B |

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::lanes::count;
use super::placement::Placement;
use super::tree::{LEAF, Node, OF_B, Row, WIDTH};

pub(super) const BOXES: usize = 0;
pub(super) const LEAVES: usize = 1;
pub(super) const ROWS: usize = 2;
pub(super) const PAIRS: usize = 3;

/// One thread's stacks.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) stages: [Stack; 4],
    /// For a distance: the tasks of each stage whose turn has not come.
    pub(super) waiting: [Stack; 4],
    /// For a distance: what the search for a contact has tested, in each stage but the last.
    pub(super) tested: [Vec<Tested>; 3],
    /// For a distance: the tasks that the [sieve](super::sieve) has taken out of that search.
    pub(super) sifted: Vec<(u32, u32)>,
    /// The closest triangles of the last pose, or two that met there.
    pub(super) witness: Option<[u32; 2]>,
}

/// A task that the search for a contact has done.
pub(super) struct Tested {
    pub(super) task: (u32, u32),
    /// For each lane that it has not gone on with, a lower bound on the distance. Infinite for any
    /// other.
    pub(super) bounds: Row,
}

/// Leaves the first task alone.
#[cfg_attr(optimised, inline(always))]
pub(super) fn start(stages: &mut [Stack; 4], placement: &Placement) {
    stages.iter_mut().for_each(|stack| stack.len = 0);
    stages[BOXES].pusher(1).push_one(placement.start(), true);
}

/// Tasks as parallel arrays, so that the survivors of a test are pushed without a branch.
#[derive(Default)]
pub(super) struct Stack {
    pub(super) first: Vec<u32>,
    pub(super) second: Vec<u32>,
    /// Lower bounds on the distance, for the tasks that wait.
    pub(super) bounds: Vec<f32>,
    pub(super) len: usize,
}

impl Stack {
    /// Takes the last task.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pop(&mut self) -> Option<(u32, u32)> {
        self.len = self.len.checked_sub(1)?;
        Some((self.first[self.len], self.second[self.len]))
    }

    /// Takes up to so many of the last tasks.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn take(&mut self, most: usize) -> impl ExactSizeIterator<Item = (u32, u32)> {
        let taken = self.len.saturating_sub(most)..self.len;
        self.len = taken.start;
        self.first[taken.clone()].iter().copied().zip(self.second[taken].iter().copied())
    }

    /// A way to push eight tasks so many times.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pusher(&mut self, pushes: usize) -> Pusher<'_> {
        let end = self.len + (pushes + 1) * WIDTH;
        if self.first.len() < end {
            self.grow(end);
        }
        let Self { first, second, bounds, len } = self;
        Pusher {
            first: &mut first[..end],
            second: &mut second[..end],
            bounds: &mut bounds[..end],
            at: *len,
            len,
        }
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        let size = (2 * least).max(1024);
        self.first.resize(size, 0);
        self.second.resize(size, 0);
        self.bounds.resize(size, 0.0);
    }
}

/// Keeps a stack's length in a register until it is dropped.
pub(super) struct Pusher<'a> {
    first: &'a mut [u32],
    second: &'a mut [u32],
    bounds: &'a mut [f32],
    at: usize,
    len: &'a mut usize,
}

impl Pusher<'_> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn push_one(&mut self, (first, second): (u32, u32), keep: bool) {
        (self.first[self.at], self.second[self.at]) = (first, second);
        self.at += usize::from(keep);
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn push<S: Simd>(&mut self, tasks: &Tasks<S>, keep: mask32x8<S>) {
        tasks.first.compress(keep).store_slice(&mut self.first[self.at..][..WIDTH]);
        tasks.second.compress(keep).store_slice(&mut self.second[self.at..][..WIDTH]);
        self.at += count(keep);
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn push_bounded<S: Simd>(
        &mut self,
        tasks: &Tasks<S>,
        bounds: f32x8<S>,
        keep: mask32x8<S>,
    ) {
        bounds.compress(keep).store_slice(&mut self.bounds[self.at..][..WIDTH]);
        self.push(tasks, keep);
    }
}

impl Drop for Pusher<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn drop(&mut self) {
        *self.len = self.at;
    }
}

/// The eight tasks that follow from one.
pub(super) struct Tasks<S: Simd> {
    pub(super) first: u32x8<S>,
    pub(super) second: u32x8<S>,
}

#[cfg_attr(optimised, inline(always))]
fn places<S: Simd>(simd: S, holder: u32, other: u32) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first_place(holder, other)
}

/// The slot or the position of lane 0 of a node or a leaf, in the tree that the slot `other` is not
/// in.
#[cfg_attr(optimised, inline(always))]
pub(super) fn first_place(holder: u32, other: u32) -> u32 {
    ((holder & !LEAF) * WIDTH as u32) | (!other & OF_B)
}

impl<S: Simd> Tasks<S> {
    /// Of the fixed box and each child of the open node, the longer is opened next, unless it is a
    /// leaf. The fixed box is given by its slot, its link and its half length.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of_boxes(
        simd: S,
        (slot, link, length): (u32, u32, f32),
        open: u32,
        node: &Node,
    ) -> Self {
        let (links, link) = (u32x8::load_array_ref(simd, &node.links), u32x8::splat(simd, link));
        let is_longer = f32x8::load_array_ref(simd, &node.half[0]).simd_gt(length);
        let open_child = !is_leaf(links) & (is_longer | is_leaf(link));
        Self {
            first: open_child.select(u32x8::splat(simd, slot), places(simd, open, slot)),
            second: open_child.select(links, link),
        }
    }

    /// The triangles of a leaf, each with the leaf whose box they have met. That is given by its
    /// slot and its link.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of_leaves(simd: S, leaf: u32, (slot, link): (u32, u32)) -> Self {
        Self { first: places(simd, leaf, slot), second: u32x8::splat(simd, link) }
    }

    /// A's positions come before B's.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of_row(simd: S, position: u32, host: u32) -> Self {
        let (hosts, one) = (places(simd, host, position), u32x8::splat(simd, position));
        Self { first: hosts.min(one), second: hosts.max(one) }
    }

    /// For those that follow from boxes.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn on_leaves(&self) -> mask32x8<S> {
        is_leaf(self.second)
    }
}

#[cfg_attr(optimised, inline(always))]
fn is_leaf<S: Simd>(links: u32x8<S>) -> mask32x8<S> {
    links.cast_signed().simd_lt(0)
}
