//! Balls into bins: how likely two random sets of cells are to share some (Klein and Zachmann
//! 2003).
//!
//! If a of s cells are A's and b are B's, the number that they share is hypergeometric. B's cells
//! are added one at a time. With x − 1 shared so far, the next is A's with chance (a − x + 1)/(s −
//! b), so P(≥ x) grows by that share of P(= x − 1). No binomial is formed, and nothing overflows.

/// A score considers from one to this many shared cells.
pub(super) const MOST_SHARED: usize = 8;

/// One number for each x from 1 to [`MOST_SHARED`].
pub(super) type ByShared = [f32; MOST_SHARED];

/// P(at least x cells are shared), for every a and b that two trees can give.
pub(super) struct Bins {
    chances: Box<[ByShared]>,
    columns: usize,
}

impl Bins {
    /// Neither of the greatest counts may exceed `cells`.
    pub(super) fn new(cells: usize, [most_a, most_b]: [usize; 2]) -> Self {
        let mut chances = Vec::with_capacity((most_a + 1) * (most_b + 1));
        for a in 0..=most_a {
            let mut at_least = [0.0; MOST_SHARED + 1];
            at_least[0] = 1.0;
            chances.push([0.0; MOST_SHARED]);
            for b in 0..most_b {
                let each = ((cells - b) as f64).recip();
                for x in (1..=MOST_SHARED.min(a)).rev() {
                    at_least[x] +=
                        (at_least[x - 1] - at_least[x]) * ((a + 1 - x) as f64 * each).min(1.0);
                }
                chances.push(std::array::from_fn(|x| at_least[x + 1] as f32));
            }
        }
        Self { chances: chances.into(), columns: most_b + 1 }
    }

    #[inline]
    pub(super) fn at_least(&self, a: usize, b: usize) -> &ByShared {
        &self.chances[a * self.columns + b]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.chances)
    }
}
