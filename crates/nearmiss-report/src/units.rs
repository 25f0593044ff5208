//! Numbers as a reader wants them: three significant digits, and a unit that suits their size.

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
    let scientific = format!("{value:.2e}");
    // The exponent is read after rounding, so that 9.996 is 10.0 and not 10.00.
    let exponent =
        scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    match (exponent, scientific.parse::<f64>()) {
        _ if value == 0.0 => "0".into(),
        (Some(exponent @ -4..=2), _) => format!("{value:.*}", (2 - exponent) as usize),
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

/// An interval in the unit that [`microseconds`] gives to `value`, without naming it again.
pub(crate) fn microsecond_interval(value: f64, (low, high): (f64, f64)) -> String {
    let (size, _) = unit_for(value, &TIME_UNITS);
    format!("{}–{}", number(low / size), number(high / size))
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
    fn an_interval_shares_the_unit_of_its_value() {
        assert_eq!(microsecond_interval(1010.0, (990.0, 1200.0)), "0.990–1.20");
    }
}
