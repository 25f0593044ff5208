//! Choosing the instruction set at run time.

use fearless_simd::{Level, Simd};

/// Which SIMD instructions are used. All give the same bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The best of this processor.
    #[default]
    Best,
    /// The best short of AVX-512.
    Avx2,
    /// Those that every processor of this kind has.
    Baseline,
    /// None.
    Scalar,
}

impl Instructions {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => Level::new(),
            Self::Scalar if nearmiss_geometry::COMPILES_SCALAR => Level::fallback(),
            Self::Baseline | Self::Scalar => Level::baseline(),
        }
    }
}

/// As [`dispatch`](nearmiss_geometry::dispatch), with one more copy of the body for AVX-512. On
/// eight lanes it still gains from masks and 32 registers.
macro_rules! dispatch_widest {
    ($level:expr, $simd:ident => $body:expr) => {
        'widest: {
            let level: fearless_simd::Level = $level;
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = level.as_avx512() {
                break 'widest $simd.vectorize(
                    #[cfg_attr(optimised, inline(always))]
                    || $body,
                );
            }
            break 'widest nearmiss_geometry::dispatch!(level, $simd => $body);
        }
    };
}
pub(crate) use dispatch_widest;

/// Whether these are the instructions that the kernels are tuned for: AVX2 or better, or NEON.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn is_native<S: Simd>(_simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return _simd.level().as_avx2().is_some();
    #[cfg(target_arch = "aarch64")]
    return _simd.level().as_neon().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    false
}

/// Evaluates `$body` in line for [native](is_native) instructions, and in a function of its own for
/// the others. There a vector is several numbers, and the time to compile one function grows far
/// faster than its length.
macro_rules! stage {
    ($simd:expr, $body:expr) => {
        if $crate::kernels::simd::is_native($simd) {
            $body
        } else {
            $crate::kernels::simd::call(
                #[cfg_attr(optimised, inline(always))]
                || $body,
            )
        }
    };
}
pub(crate) use stage;

#[inline(never)]
pub(crate) fn call<T>(body: impl FnOnce() -> T) -> T {
    body()
}

/// Evaluates plain code that the compiler vectorises, with AVX2 if the processor has it.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn vectorized<T>(_level: Level, body: impl FnOnce() -> T) -> T {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(simd) = _level.as_avx2() {
        return simd.vectorize(body);
    }
    body()
}

#[cfg(all(test, target_arch = "aarch64"))]
mod tests {
    use super::*;

    fn name_if_native<S: Simd>(simd: S) -> Option<&'static str> {
        is_native(simd).then(std::any::type_name::<S>)
    }

    #[test]
    fn on_arm_the_kernels_run_on_neon() {
        let level = Instructions::Best.level();
        let chosen = [
            nearmiss_geometry::dispatch!(level, simd => name_if_native(simd)),
            dispatch_widest!(level, simd => name_if_native(simd)),
        ];
        assert_eq!(chosen, [Some(std::any::type_name::<fearless_simd::Neon>()); 2]);
    }
}
