//! Choosing the instruction set at run time. The caller depends on `fearless_simd`.

/// Whether scalar code is compiled. Where all processors have SIMD, only a study asks for it.
#[doc(hidden)]
pub const COMPILES_SCALAR: bool =
    cfg!(any(feature = "scalar", not(any(target_arch = "x86_64", target_arch = "aarch64"))));

/// Evaluates `$body` with `$simd` as the token of the best compiled level that `$level` allows.
///
/// Each level is another copy of a large kernel, so only three are compiled: AVX2, which fills the
/// eight lanes and so also serves AVX-512 processors; the architecture's baseline; and scalar code.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        'chosen: {
            let level: fearless_simd::Level = $level;
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = level.as_avx2() {
                break 'chosen $simd.vectorize(
                    #[inline(always)]
                    || $body,
                );
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = level.as_sse2() {
                break 'chosen $simd.vectorize(
                    #[inline(always)]
                    || $body,
                );
            }
            #[cfg(target_arch = "aarch64")]
            if let Some($simd) = level.as_neon() {
                break 'chosen $simd.vectorize(
                    #[inline(always)]
                    || $body,
                );
            }
            if !$crate::COMPILES_SCALAR {
                unreachable!("every level has this architecture's baseline");
            }
            let $simd = fearless_simd::Fallback::new();
            break 'chosen $simd.vectorize(
                #[inline(always)]
                || $body,
            );
        }
    };
}

/// `[f(0), f(1), f(2)]`, without the closure, which would not get the instruction set.
#[doc(hidden)]
#[macro_export]
macro_rules! three {
    ($i:ident => $body:expr) => {
        [
            {
                let $i = 0;
                $body
            },
            {
                let $i = 1;
                $body
            },
            {
                let $i = 2;
                $body
            },
        ]
    };
}
