//! The lanes that have passed the tests of a batch, as the bits of one word.

use fearless_simd::mask32x8;
use fearless_simd::prelude::*;

use super::tree::WIDTH;

/// Bit 8v + l stands for lane l of visitor v. One loop over them all mispredicts less than one for
/// each visitor.
#[derive(Clone, Copy, Default)]
pub(super) struct Survivors(pub(super) u64);

impl Survivors {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add<S: Simd>(&mut self, visitor: usize, lanes: mask32x8<S>) {
        self.0 |= lanes.to_bitmask() << (WIDTH * visitor);
    }

    /// Removes the lanes of the first visitor that has any, and gives its index.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn next_visitor(&mut self) -> Option<usize> {
        let visitor = (self.0 != 0).then_some(self.0.trailing_zeros() as usize / WIDTH)?;
        self.0 &= !(0xff << (WIDTH * visitor));
        Some(visitor)
    }

    /// Each lane with its visitor.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of<T>(mut self, visitors: &[T]) -> impl Iterator<Item = (&T, usize)> {
        std::iter::from_fn(move || {
            let bit = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % 64)?;
            self.0 &= self.0 - 1;
            Some((&visitors[bit / WIDTH], bit % WIDTH))
        })
    }
}
