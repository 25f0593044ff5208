//! A linear scale, which always reaches zero.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi32;

use super::scale::{PADDING, Ruler, Tick};

#[derive(Debug, Clone, Copy)]
pub(super) struct Linear {
    ends: [f64; 2],
    /// That of the least step between ticks.
    least_exponent: i32,
    length: f64,
    tick_spacing: f64,
}

impl Linear {
    /// For counts, such as the numbers of frames. `length` and `tick_spacing`, the least distance
    /// between ticks, are in pixels.
    pub(super) fn new(values: impl Iterator<Item = f64>, length: f64, tick_spacing: f64) -> Self {
        Self {
            ends: [0.0, values.fold(0.0, f64::max).ceil()],
            least_exponent: 0,
            length,
            tick_spacing,
        }
    }

    /// For any numbers.
    pub(super) fn over(values: impl Iterator<Item = f64>, length: f64, tick_spacing: f64) -> Self {
        let ends =
            values.fold([0.0_f64; 2], |[low, high], value| [low.min(value), high.max(value)]);
        Self {
            ends,
            least_exponent: ((ends[1] - ends[0]).log10() - 3.0).max(-300.0) as i32,
            length,
            tick_spacing,
        }
    }

    fn unit_length(&self) -> f64 {
        (self.length - 2.0 * PADDING)
            / Some(self.ends[1] - self.ends[0]).filter(|&span| span > 0.0).unwrap_or(1.0)
    }
}

impl Ruler for Linear {
    fn offset(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        if low == high {
            self.length / 2.0
        } else {
            PADDING + (value.clamp(low, high) - low) * self.unit_length()
        }
    }

    fn ticks(&self) -> Vec<Tick> {
        // Counted in a unit of which the scale has few, even where its numbers are huge.
        let least = self
            .least_exponent
            .max(((self.ends[1] - self.ends[0]).min(f64::MAX).log10() - 6.0).max(-300.0) as i32);
        let [low, high] = self.ends.map(|end| (end / 10f64.powi(least)).clamp(-1e8, 1e8) as i32);
        let most = ((self.length - 2.0 * PADDING) / self.tick_spacing).max(2.0) as usize;
        let counts = RangedCoordi32::from(low..high).key_points(most);
        let is_common = |&zeros: &u32| {
            counts.len() > 1 && counts.iter().all(|count| count % 10_i32.pow(zeros) == 0)
        };
        let zeros = (1..9).take_while(is_common).count() as u32;
        let tick = |count: &i32| {
            let (digit, exponent) = (count / 10_i32.pow(zeros), least + zeros as i32);
            Tick { offset: self.offset(f64::from(digit) * 10f64.powi(exponent)), digit, exponent }
        };
        counts.iter().map(tick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(last: f64) -> Vec<i32> {
        let ticks = Linear::new([last].into_iter(), 400.0, 44.0).ticks();
        ticks.iter().map(|tick| tick.digit * 10i32.pow(tick.exponent as u32)).collect()
    }

    #[test]
    fn ticks_are_round_whole_numbers_from_zero() {
        assert_eq!(ticks(0.0), [0]);
        assert_eq!(ticks(2.0), [0, 1, 2]);
        assert_eq!(ticks(99.0), [0, 20, 40, 60, 80]);
        assert_eq!(ticks(4999.0), [0, 1000, 2000, 3000, 4000]);
    }
}
