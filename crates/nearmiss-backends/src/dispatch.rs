//! SIMD code that needs no choice at run time.

/// Evaluates `$body` with `$simd` as the token of the instructions that every processor of this
/// kind has.
///
/// Those need no enabling, so the body may use closures, and is compiled once.
macro_rules! with_baseline {
    ($simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let $simd =
            fearless_simd::Level::baseline().as_sse2().expect("every x86-64 processor has SSE2");
        #[cfg(target_arch = "aarch64")]
        let $simd = fearless_simd::Level::baseline()
            .as_neon()
            .expect("every 64-bit Arm processor has NEON");
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let $simd = fearless_simd::Fallback::new();
        $body
    }};
}
pub(crate) use with_baseline;
