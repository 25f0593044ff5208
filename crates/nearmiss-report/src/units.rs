//! Numbers as a reader wants them: three significant digits or as few as their interval supports,
//! and a unit that suits their size.

use nearmiss_results::TrialRow;
use nearmiss_results::significance::{Lead, Ratio};

/// Stands for a value that was not measured.
pub(crate) const MISSING: &str = "–";

const TIME_UNITS: [(f64, &str); 4] = [(1e-3, "ns"), (1.0, "µs"), (1e3, "ms"), (1e6, "s")];
const BYTE_UNITS: [(f64, &str); 4] = [(1.0, "B"), (1e3, "kB"), (1e6, "MB"), (1e9, "GB")];
const COUNT_UNITS: [(f64, &str); 3] = [(1.0, ""), (1e6, "M"), (1e9, "G")];

/// Formats a value that may be absent or not finite.
pub(crate) fn or_missing(value: Option<f64>, format: fn(f64) -> String) -> String {
    value.filter(|value| value.is_finite()).map_or_else(|| MISSING.into(), format)
}

/// `0.0123`, `1.20`, `12,300`, `1.23e-7`.
pub(crate) fn number(value: f64) -> String {
    with_digits(value, 3)
}

pub(crate) fn with_digits(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    // The exponent is read after rounding, so that 9.996 is 10.0 and not 10.00.
    let exponent =
        scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    match (exponent, scientific.parse::<f64>()) {
        _ if value == 0.0 => "0".into(),
        (Some(exponent @ -4..=2), Ok(rounded)) => {
            format!("{rounded:.*}", (digits as i32 - 1 - exponent).max(0) as usize)
        }
        (Some(3..=8), Ok(rounded)) if rounded > 0.0 => integer(rounded as u64),
        _ => scientific,
    }
}

/// Every digit, in groups of three.
pub(crate) fn integer(value: u64) -> String {
    if value < 1000 {
        value.to_string()
    } else {
        format!("{},{:03}", integer(value / 1000), value % 1000)
    }
}

/// `1 trial`, `2 trials`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", integer(count as u64), if count == 1 { "" } else { "s" })
}

/// The largest unit of which the value, once rounded, is at least one.
fn unit_for(value: f64, units: &[(f64, &'static str)]) -> (f64, &'static str) {
    *units.iter().rfind(|(size, _)| value.abs() >= size * 0.9995).unwrap_or(&units[0])
}

pub(crate) fn microseconds(value: f64) -> String {
    let (size, unit) = unit_for(value, &TIME_UNITS);
    format!("{} {unit}", number(value / size))
}

pub(crate) fn milliseconds(value: f64) -> String {
    microseconds(value * 1e3)
}

/// The significant digits that an interval supports: the last is in the place of the first digit of
/// a quarter of its width. Without one, three.
pub(crate) fn digits(value: f64, interval: Option<(f64, f64)>) -> usize {
    let place = |value: f64| value.log10().floor();
    interval
        .map_or(3.0, |(low, high)| place(value) - place((high - low) / 4.0) + 1.0)
        .clamp(1.0, 3.0) as usize
}

/// A value and the ends of its interval, which are rounded outwards at the value's last digit.
fn within(value: f64, interval: Option<(f64, f64)>) -> (String, Option<String>) {
    // A lone 1 would stand for anything up to one and a half.
    let digits =
        digits(value, interval).max(if format!("{value:.0e}").starts_with('1') { 2 } else { 1 });
    let step = 10_f64.powf(value.log10().floor() + 1.0 - digits as f64);
    let end = |end: f64, round: fn(f64) -> f64, slack: f64| {
        // An end far below the value keeps one digit of its own.
        let step = step.min(10_f64.powf(end.log10().floor()));
        let rounded = if step > 0.0 { round(end / step + slack) * step } else { end };
        with_digits(
            rounded,
            ((rounded / step * 1.001).log10().floor() + 1.0).clamp(1.0, 4.0).max(1.0) as usize,
        )
    };
    let ends = interval.map(|(low, high)| {
        format!("{}–{}", end(low, f64::floor, 1e-9), end(high, f64::ceil, -1e-9))
    });
    (with_digits(value, digits), ends)
}

/// A time with its unit, and its interval without naming that again.
pub(crate) fn microseconds_within(
    value: f64,
    interval: Option<(f64, f64)>,
) -> (String, Option<String>) {
    let (size, unit) = unit_for(value, &TIME_UNITS);
    let (value, ends) = within(value / size, interval.map(|(low, high)| (low / size, high / size)));
    (format!("{value} {unit}"), ends)
}

/// The same for a ratio.
pub(crate) fn factor_within(ratio: &Ratio) -> (String, Option<String>) {
    let (value, ends) = within(ratio.value, ratio.interval());
    (value + "×", ends)
}

/// `p = 0.03`, `p < 0.001`.
pub(crate) fn p_value(chance: f64) -> String {
    if chance < 0.001 { "p < 0.001".into() } else { format!("p = {}", with_digits(chance, 2)) }
}

/// How sure a lead is: `95% interval 6.8–7.4, p < 0.001`.
pub(crate) fn sureness(lead: &Lead) -> String {
    match factor_within(&lead.ratio).1.zip(lead.p_value) {
        Some((ends, chance)) => format!("95% interval {ends}, {}", p_value(chance)),
        None => "no interval".into(),
    }
}

/// A fraction of a trial's diagonal as a length, if its scene has a unit.
pub(crate) fn real_length(fraction: f64, row: &TrialRow) -> Option<String> {
    let length = Some(fraction * row.diagonal?).filter(|it| it.is_finite())?;
    Some(format!("{} {}", number(length), row.unit.as_ref()?.replace("um", "µm")))
}

pub(crate) fn bytes(value: f64) -> String {
    match unit_for(value, &BYTE_UNITS) {
        (_, "B") => format!("{value:.0} B"),
        (size, unit) => format!("{} {unit}", number(value / size)),
    }
}

/// A mean of counts.
pub(crate) fn count(value: f64) -> String {
    let (size, unit) = unit_for(value, &COUNT_UNITS);
    number(value / size) + unit
}

pub(crate) fn percent(fraction: f64) -> String {
    number(fraction * 100.0) + "%"
}

pub(crate) fn percent_interval((low, high): (f64, f64)) -> String {
    format!("{}–{}", number(low * 100.0), percent(high))
}

pub(crate) fn factor(ratio: f64) -> String {
    count(ratio) + "×"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let printed = [0.0, 0.012345, 1.2, 9.996, 999.6, 12345.0, 1.234e-7, -0.5].map(number);
        assert_eq!(
            printed,
            ["0", "0.0123", "1.20", "10.0", "1,000", "12,300", "1.23e-7", "-0.500"]
        );
    }

    #[test]
    fn a_value_that_rounds_up_to_the_next_unit_takes_it() {
        assert_eq!(
            [0.25, 999.4, 999.6, 2.5e6].map(microseconds),
            ["250 ns", "999 µs", "1.00 ms", "2.50 s"]
        );
        assert_eq!([12.0, 999_999.0].map(bytes), ["12 B", "1.00 MB"]);
    }

    #[test]
    fn a_time_has_the_digits_that_its_interval_supports() {
        let printed = |(time, low, high)| {
            let (time, ends) = microseconds_within(time, Some((low, high)));
            format!("{time} ({})", ends.unwrap())
        };
        assert_eq!(
            [
                (30.44, 22.3, 38.6),
                (1014.0, 990.0, 1200.0),
                (4.123, 4.11, 4.14),
                (341.0, 8.0, 920.0),
                (2.0, 2.0, 2.0)
            ]
            .map(printed),
            [
                "30 µs (22–39)",
                "1.01 ms (0.99–1.20)",
                "4.12 µs (4.11–4.14)",
                "300 µs (8–1,000)",
                "2.00 µs (2.00–2.00)"
            ]
        );
    }
}
