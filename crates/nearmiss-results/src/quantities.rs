//! Numbers that are written with a unit, such as `0.5 mm`.

/// Units, each with its size in the first.
pub type Units = &'static [(&'static str, f64)];

/// Of length.
pub const LENGTHS: Units =
    &[("m", 1.0), ("cm", 1e-2), ("mm", 1e-3), ("um", 1e-6), ("in", 0.0254), ("ft", 0.3048)];
/// Of time.
pub const TIMES: Units = &[("us", 1.0), ("ns", 1e-3), ("ms", 1e3), ("s", 1e6)];
/// Of memory.
pub const BYTES: Units = &[
    ("B", 1.0),
    ("kB", 1e3),
    ("MB", 1e6),
    ("GB", 1e9),
    ("KiB", 1024.0),
    ("MiB", 1_048_576.0),
    ("GiB", 1_073_741_824.0),
];
/// Of angle.
pub const ANGLES: Units = &[("rad", 1.0), ("deg", std::f64::consts::PI / 180.0)];
/// Of a share.
pub const SHARES: Units = &[("%", 0.01)];

/// The size of a unit, in any letter case.
pub fn size_of_unit(name: &str, units: Units) -> Option<f64> {
    let name = name.replace(['µ', 'μ'], "u").replace('°', "deg");
    units.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).map(|&(_, size)| size)
}

/// A number that is followed by one of these units, in a unit of the size `wanted`.
pub fn parse(text: &str, units: Units, wanted: f64) -> Option<f64> {
    let (number, unit) = text.split_at(text.rfind(|it: char| it.is_ascii_digit())? + 1);
    let factor = size_of_unit(unit.trim(), units)? / wanted;
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|value| value.is_finite())
}

/// Their names, for a message.
pub fn names(units: Units) -> String {
    Vec::from_iter(units.iter().map(|(name, _)| *name)).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_comes_in_the_wanted_unit() {
        let in_millimetres = |text| parse(text, LENGTHS, 1e-3);
        assert_eq!(["0.3 mm", "-2e-1cm", "1 IN"].map(in_millimetres), [0.3, -2.0, 25.4].map(Some));
        assert_eq!(["mm", "3", "3 kg", "1,5 mm"].map(in_millimetres), [None; 4]);
    }
}
