//! A logarithmic scale that is honest about zero and about signs.
//!
//! From its start it has up to three stretches: the negative values, a band for zero, and the
//! positive values. A stretch exists only if some value needs it. A decade has the same length on
//! both sides.

/// Between the outermost values and the ends of their stretch, so that no marker is cut.
pub(super) const PADDING: f64 = 13.0;
/// Any 0.7 decades hold two of the ticks 1, 2 and 5.
const LEAST_DECADES: f64 = 0.7;

#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    /// Of the whole scale, in pixels.
    pub length: f64,
    /// Of the zero band, if there is one.
    pub zero_band: f64,
    /// The least distance between labelled ticks.
    pub tick_spacing: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Tick {
    pub offset: f64,
    /// The value is `digit` times ten to the `exponent`. The digit carries the sign.
    pub digit: i32,
    pub exponent: i32,
}

/// What an axis needs of a scale.
pub(super) trait Ruler {
    /// The distance from the scale's start. A value off the scale is put at the nearer end.
    fn offset(&self, value: f64) -> f64;

    /// The ticks to label, a zero band apart.
    fn ticks(&self) -> Vec<Tick>;

    fn minor_ticks(&self) -> Vec<Tick> {
        Vec::new()
    }

    /// The offsets between which the zero band lies.
    fn zero_band(&self) -> Option<(f64, f64)> {
        None
    }
}

impl Ruler for Box<dyn Ruler> {
    fn offset(&self, value: f64) -> f64 {
        (**self).offset(value)
    }

    fn ticks(&self) -> Vec<Tick> {
        (**self).ticks()
    }

    fn minor_ticks(&self) -> Vec<Tick> {
        (**self).minor_ticks()
    }

    fn zero_band(&self) -> Option<(f64, f64)> {
        (**self).zero_band()
    }
}

#[derive(Debug, Clone, Copy)]
struct Stretch {
    sign: i32,
    /// The logarithms of the least and the greatest magnitude.
    decades: (f64, f64),
    /// The offset of the least magnitude.
    origin: f64,
}

#[derive(Debug)]
pub(super) struct Scale {
    room: Room,
    stretches: Vec<Stretch>,
    decade_length: f64,
    zero_band: Option<(f64, f64)>,
}

impl Scale {
    pub(super) fn new(values: impl Iterator<Item = f64>, room: Room) -> Self {
        let values: Vec<f64> = values.collect();
        let side = |sign: i32| {
            let logs = || {
                values
                    .iter()
                    .filter(|&&v| v * f64::from(sign) > 0.0)
                    .map(|value| value.abs().log10())
            };
            let (low, high) = (logs().reduce(f64::min)?, logs().reduce(f64::max)?);
            let spare = (LEAST_DECADES - (high - low)).max(0.0) / 2.0;
            Some(Stretch { sign, decades: (low - spare, high + spare), origin: 0.0 })
        };
        let mut stretches: Vec<_> = [-1, 1].into_iter().filter_map(side).collect();
        let has_zero = stretches.len() != 1 || values.contains(&0.0);
        let scale = Self::lay_out(stretches.clone(), has_zero, room);
        // One tick gives no sense of scale. Whole decades have a tick at either end.
        let mut enough = true;
        for (stretch, laid) in stretches.iter_mut().zip(&scale.stretches) {
            if scale.labelled(laid).len() < 2 {
                stretch.decades = (stretch.decades.0.floor(), stretch.decades.1.ceil());
                enough = false;
            }
        }
        if enough { scale } else { Self::lay_out(stretches, has_zero, room) }
    }

    fn lay_out(mut stretches: Vec<Stretch>, has_zero: bool, room: Room) -> Self {
        let band = if has_zero { room.zero_band } else { 0.0 };
        let span = |stretch: &Stretch| stretch.decades.1 - stretch.decades.0;
        let free = room.length - band - 2.0 * PADDING * stretches.len() as f64;
        let decade_length = free / stretches.iter().map(span).sum::<f64>().max(LEAST_DECADES);
        let negative = stretches.iter().find(|stretch| stretch.sign < 0);
        let start = negative.map_or(0.0, |stretch| span(stretch) * decade_length + 2.0 * PADDING);
        for stretch in &mut stretches {
            stretch.origin =
                if stretch.sign < 0 { start - PADDING } else { start + band + PADDING };
        }
        let end = if stretches.is_empty() { room.length } else { start + band };
        Self { room, stretches, decade_length, zero_band: has_zero.then_some((start, end)) }
    }

    fn along(&self, stretch: &Stretch, log: f64) -> f64 {
        stretch.origin + f64::from(stretch.sign) * (log - stretch.decades.0) * self.decade_length
    }

    fn labelled(&self, stretch: &Stretch) -> Vec<Tick> {
        let decades_a_tick = self.room.tick_spacing / self.decade_length;
        let whole = self.ticks_at(stretch, &[1], decades_a_tick.ceil().max(1.0) as i32);
        if whole.len() < 3 && decades_a_tick <= 2f64.log10() {
            self.ticks_at(stretch, &[1, 2, 5], 1)
        } else {
            whole
        }
    }

    fn ticks_at(&self, stretch: &Stretch, digits: &[i32], step: i32) -> Vec<Tick> {
        // Half the padding may hold ticks, so that data from 1,008 up still gets its tick at 1,000.
        let slack = PADDING / 2.0 / self.decade_length;
        let (low, high) = (stretch.decades.0 - slack, stretch.decades.1 + slack);
        let exponents =
            (low.floor() as i32..=high.floor() as i32).filter(|exponent| exponent % step == 0);
        let candidates =
            exponents.flat_map(|exponent| digits.iter().map(move |&digit| (digit, exponent)));
        let tick = |(digit, exponent)| {
            let log = f64::from(exponent) + f64::from(digit).log10();
            let tick =
                Tick { offset: self.along(stretch, log), digit: digit * stretch.sign, exponent };
            (low..=high).contains(&log).then_some(tick)
        };
        candidates.filter_map(tick).collect()
    }
}

impl Ruler for Scale {
    fn offset(&self, value: f64) -> f64 {
        match self.stretches.iter().find(|stretch| value * f64::from(stretch.sign) > 0.0) {
            Some(stretch) => self.along(stretch, value.abs().log10()).clamp(0.0, self.room.length),
            None => self.zero_band.map_or(0.0, |(start, end)| start.midpoint(end)),
        }
    }

    fn ticks(&self) -> Vec<Tick> {
        self.stretches.iter().flat_map(|stretch| self.labelled(stretch)).collect()
    }

    /// The ticks at every digit, which show the axis to be logarithmic. None if they would run
    /// together.
    fn minor_ticks(&self) -> Vec<Tick> {
        let roomy = self.stretches.iter().filter(|_| self.decade_length >= 36.0);
        roomy.flat_map(|stretch| self.ticks_at(stretch, &[1, 2, 3, 4, 5, 6, 7, 8, 9], 1)).collect()
    }

    fn zero_band(&self) -> Option<(f64, f64)> {
        self.zero_band
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Room = Room { length: 400.0, zero_band: 30.0, tick_spacing: 45.0 };

    fn scale(values: &[f64]) -> Scale {
        Scale::new(values.iter().copied(), ROOM)
    }

    #[test]
    fn signed_values_keep_their_order_around_zero() {
        let gaps = [-0.1, -0.001, 0.0, 0.001, 0.01, 0.1];
        let offsets = gaps.map(|gap| scale(&gaps).offset(gap));
        assert!(offsets.is_sorted_by(|a, b| a + 20.0 < *b), "{offsets:?}");
        assert!((offsets[1] - offsets[0] - (offsets[5] - offsets[3])).abs() < 1e-9);
    }

    #[test]
    fn only_zero_lies_in_the_zero_band() {
        let scale = scale(&[0.0, 1e-300, 1.0]);
        let (start, end) = scale.zero_band().unwrap();
        assert!((start..end).contains(&scale.offset(0.0)) && scale.offset(1e-300) > end);
    }

    #[test]
    fn positive_values_get_no_zero_band() {
        assert_eq!(scale(&[3.0, 40.0]).zero_band, None);
    }

    #[test]
    fn any_range_has_two_ticks_or_more_that_keep_apart() {
        for low in [5e-324, 1e-9, 0.11, 1.0, 2.1, 5.5, 9e7] {
            for ratio in [1.0, 1.01, 3.0, 8.9, 40.0, 900.0, 1e7, 1e40, 1e300] {
                let ticks = scale(&[low, low * ratio]).ticks();
                assert!(ticks.len() >= 2, "{low} x {ratio}: {ticks:?}");
                assert!(ticks.is_sorted_by(|a, b| b.offset - a.offset >= ROOM.tick_spacing - 1e-9));
                assert!(ticks.iter().all(|tick| (0.0..=ROOM.length).contains(&tick.offset)));
            }
        }
    }
}
