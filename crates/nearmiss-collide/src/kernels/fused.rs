//! a·b + c with one rounding, whatever the instructions.
//!
//! Every level then computes the same bits and takes the same path, so it also breaks ties alike.
//! Without a fused instruction that takes several times as long.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use crate::kernels::simd::is_native;

pub(crate) trait Fused<S: Simd>: Sized {
    fn fma(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self;
    /// a·b − c.
    fn fms(self, factor: Self, term: Self) -> Self;
}

macro_rules! fused {
    ($vector:ident) => {
        impl<S: Simd> Fused<S> for $vector<S> {
            #[cfg_attr(optimised, inline(always))]
            fn fma(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self {
                /// Inlined, it would make the kernels too large to compile.
                #[inline(never)]
                fn emulated<S: Simd>(a: $vector<S>, b: $vector<S>, c: $vector<S>) -> $vector<S> {
                    a.mul_add_precise(b, c)
                }
                let (factor, term) = (factor.simd_into(self.simd), term.simd_into(self.simd));
                if is_native(self.simd) {
                    self.mul_add_precise(factor, term)
                } else {
                    emulated(self, factor, term)
                }
            }

            #[cfg_attr(optimised, inline(always))]
            fn fms(self, factor: Self, term: Self) -> Self {
                self.fma(factor, -term)
            }
        }
    };
}

fused!(f32x4);
fused!(f32x8);
