//! Choosing the instruction set at run time.

/// Evaluates `$body` with `$simd` as the token of the best compiled level that `$level` allows.
///
/// Each level is another copy of a large kernel, so only three are compiled: AVX2, which fills the
/// eight lanes and so also serves AVX-512 processors; the architecture's baseline; and scalar code.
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
            let $simd = fearless_simd::Fallback::new();
            break 'chosen $simd.vectorize(
                #[inline(always)]
                || $body,
            );
        }
    };
}
pub(crate) use dispatch;

/// Evaluates `$body` with `$simd` as the token of the instructions that every processor of this kind has.
///
/// Those need no enabling, so the body may use closures, and is compiled once.
macro_rules! with_baseline {
    ($simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let $simd = fearless_simd::Level::baseline().as_sse2().expect("every x86-64 processor has SSE2");
        #[cfg(target_arch = "aarch64")]
        let $simd = fearless_simd::Level::baseline().as_neon().expect("every 64-bit Arm processor has NEON");
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let $simd = fearless_simd::Fallback::new();
        $body
    }};
}
pub(crate) use with_baseline;
