//! Counting the work of a query.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Told of each test that a query makes. A SIMD step counts once for each lane in use.
///
/// Threads that share a query each take a default probe, which the query's own then
/// [absorbs](Self::absorb).
pub trait Probe: Default + Send {
    /// Whether it keeps what it is told.
    const COUNTS: bool = false;

    /// Pairs of bounding volumes were compared.
    #[inline(always)]
    fn volume_tests(&mut self, _count: usize) {}

    /// Pairs of triangles were compared.
    #[inline(always)]
    fn triangle_tests(&mut self, _count: usize) {}

    /// Extreme points of two convex shapes were found, one of each for a direction.
    #[inline(always)]
    fn support_calls(&mut self, _count: usize) {}

    /// An iterative method took steps.
    #[inline(always)]
    fn iterations(&mut self, _count: usize) {}

    /// Adds what another thread was told.
    #[inline(always)]
    fn absorb(&mut self, _other: Self) {}

    /// Calls code that is not generic over probes. It gets counters only if this probe counts.
    #[doc(hidden)]
    #[inline(always)]
    fn erased<T>(&mut self, work: impl FnOnce(Option<&mut Counters>) -> T) -> T {
        let mut counters = Counters::default();
        let result = work(Self::COUNTS.then_some(&mut counters));
        self.volume_tests(counters.volume_tests as usize);
        self.triangle_tests(counters.triangle_tests as usize);
        self.support_calls(counters.support_calls as usize);
        self.iterations(counters.iterations as usize);
        result
    }
}

/// The probe of the timed pass. It has no size and compiles to nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoProbe;

impl Probe for NoProbe {}

/// The probe that counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Pairs of bounding volumes compared.
    pub volume_tests: u64,
    /// Pairs of triangles compared.
    pub triangle_tests: u64,
    /// Directions in which two convex shapes gave their extreme points.
    pub support_calls: u64,
    /// Steps of an iterative method.
    pub iterations: u64,
}

impl Probe for Counters {
    const COUNTS: bool = true;

    #[inline]
    fn volume_tests(&mut self, count: usize) {
        self.volume_tests += count as u64;
    }

    #[inline]
    fn triangle_tests(&mut self, count: usize) {
        self.triangle_tests += count as u64;
    }

    #[inline]
    fn support_calls(&mut self, count: usize) {
        self.support_calls += count as u64;
    }

    #[inline]
    fn iterations(&mut self, count: usize) {
        self.iterations += count as u64;
    }

    fn absorb(&mut self, other: Self) {
        *self += other;
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.volume_tests += other.volume_tests;
        self.triangle_tests += other.triangle_tests;
        self.support_calls += other.support_calls;
        self.iterations += other.iterations;
    }
}
