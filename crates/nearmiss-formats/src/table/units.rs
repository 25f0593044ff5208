//! The units that a header gives. Angles become radians, rates are made per second, and every
//! length takes the unit of the positions, which is taken to be that of the meshes.

use std::f64::consts::{PI, TAU};

use crate::error::quoted;

/// What a column measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// Something without a unit, or an angle.
    Number,
    /// A coordinate.
    Position,
    /// A size.
    Length,
    /// A length per unit of time.
    Velocity,
    /// An angle per unit of time.
    Spin,
    /// An angle, which becomes radians.
    Angle,
    /// A length, which becomes metres.
    Metres,
}

/// The name and the unit of `x (mm)`, `x [m/s]` or `wz_deg_s`. In `q[x]` and `T[0][3]` the brackets
/// are part of the name.
pub(crate) fn split_unit(cell: &str) -> (&str, &str) {
    let is_unit = |inside: &str| {
        !inside.chars().all(|c| c.is_ascii_digit() || c == ',')
            && !["x", "y", "z", "w"].contains(&&*inside.to_lowercase())
    };
    // Without brackets, only a unit that is known is one.
    let is_known = |text: &str| {
        !text.starts_with('1') && Unit::of(text).is_known() && Unit::of(text).seconds().is_some()
    };
    let mut cuts =
        cell.match_indices(['_', ' ', '/']).map(|(at, _)| (&cell[..at], &cell[at + 1..]));
    let bare = || cuts.find(|(name, unit)| !name.is_empty() && is_known(unit));
    let parts = cell.strip_suffix([')', ']']).and_then(|open| open.rsplit_once(['(', '[']));
    let parts = parts.map(|(name, inside)| (name.trim_end_matches([' ', '/']), inside.trim()));
    parts
        .filter(|(name, inside)| !name.is_empty() && (inside.is_empty() || is_unit(inside)))
        .or_else(bare)
        .unwrap_or((cell, ""))
}

/// A unit as an amount and, for a rate, a time: `m s^-1` is `m` and `s`.
#[derive(PartialEq)]
pub(super) struct Unit {
    amount: String,
    time: String,
}

impl Unit {
    pub(super) fn of(text: &str) -> Self {
        let text = text.trim_matches(['(', ')', '[', ']', ' ']).to_lowercase().replace('_', "/");
        let text = text.replace(" per ", "/").replace("/per/", "/");
        let inverse =
            ["^-1", "^{-1}", "**-1", "-1", "⁻¹"].iter().find_map(|power| text.strip_suffix(power));
        let (amount, time) = match (&*text, inverse) {
            ("-" | "–" | "—" | "1" | "none" | "n/a", _) => ("", ""),
            ("rpm", _) => ("rev", "min"),
            ("rps", _) => ("rev", "s"),
            ("dps", _) => ("deg", "s"),
            ("mps", _) => ("m", "s"),
            ("kph", _) => ("km", "h"),
            ("mph", _) => ("mi", "h"),
            (_, Some(product)) => {
                product.rsplit_once([' ', '*', '.', '·', '⋅']).unwrap_or(("1", product))
            }
            (text, None) => text.split_once('/').unwrap_or((text, "")),
        };
        Self { amount: amount.trim().into(), time: time.trim().into() }
    }

    pub(super) fn is_absent(&self) -> bool {
        self.amount.is_empty() && self.time.is_empty()
    }

    /// Whether it is a length or an angle, or a rate of one.
    pub(super) fn is_known(&self) -> bool {
        self.nanometres().or(self.radians()).is_some()
    }

    /// Whole numbers, so that the ratio of two is rounded once.
    pub(super) fn nanometres(&self) -> Option<f64> {
        Some(match singular(&self.amount).replace("meter", "metre").as_str() {
            "nm" | "nanometre" => 1.0,
            "um" | "µm" | "μm" | "micron" | "micrometre" => 1e3,
            "mm" | "millimetre" => 1e6,
            "cm" | "centimetre" => 1e7,
            "dm" | "decimetre" => 1e8,
            "m" | "metre" => 1e9,
            "km" | "kilometre" => 1e12,
            "in" | "inch" | "inche" | "\"" => 25.4e6,
            "ft" | "foot" | "feet" => 304.8e6,
            "yd" | "yard" => 914.4e6,
            "mi" | "mile" => 1609.344e9,
            _ => return None,
        })
    }

    fn radians(&self) -> Option<f64> {
        Some(match singular(&self.amount) {
            "rad" | "radian" | "1" => 1.0,
            "mrad" => 1e-3,
            // The last is what becomes of a spreadsheet's degree sign that is not in UTF-8.
            "deg" | "degree" | "°" | "º" | "\u{FFFD}" => PI / 180.0,
            "rev" | "revolution" | "turn" => TAU,
            _ => return None,
        })
    }

    fn is_per_step(&self) -> bool {
        matches!(singular(&self.time), "step" | "frame")
    }

    fn seconds(&self) -> Option<f64> {
        Some(match singular(&self.time) {
            "" | "s" | "sec" | "second" | "step" | "frame" => 1.0,
            "ms" | "msec" | "millisecond" => 1e-3,
            "min" | "minute" => 60.0,
            "h" | "hr" | "hour" => 3600.0,
            _ => return None,
        })
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

/// What to multiply each column by. A column is its name, its unit as written, and what it
/// measures.
pub(super) fn factors(columns: &[(&str, &str, Quantity)]) -> Result<Vec<f64>, String> {
    let units: Vec<Unit> = columns.iter().map(|column| Unit::of(column.1)).collect();
    let first = |test: &dyn Fn(Quantity, &Unit) -> bool| {
        (0..units.len()).find(|&i| test(columns[i].2, &units[i]))
    };
    let described = |i: usize| format!("`{}` is in {}", columns[i].0, quoted(columns[i].1));
    let differ = |i, j, cure: &str| format!("{}, but {}; {cure}", described(i), described(j));

    let is_rate = |quantity, unit: &Unit| {
        matches!(quantity, Quantity::Velocity | Quantity::Spin) && !unit.time.is_empty()
    };
    let [stepped, timed] = [true, false]
        .map(|kind| first(&|it, unit| is_rate(it, unit) && unit.is_per_step() == kind));
    if let Some((stepped, timed)) = stepped.zip(timed) {
        return Err(differ(stepped, timed, "give every rate for the same span of time"));
    }
    let is_length =
        |quantity| matches!(quantity, Quantity::Position | Quantity::Length | Quantity::Velocity);
    let reference = first(&|it, unit| it == Quantity::Position && unit.nanometres().is_some())
        .or_else(|| first(&|it, unit| is_length(it) && unit.nanometres().is_some()));
    let factor = |i: usize| {
        let (unit, quantity) = (&units[i], columns[i].2);
        let unknown = |example| {
            format!("{}, which is no unit that is known for it; use {example}", described(i))
        };
        let amount = match (quantity, reference) {
            _ if unit.is_absent() || quantity == Quantity::Number => return Ok(1.0),
            (Quantity::Angle, _) => unit.radians().ok_or_else(|| unknown("rad or deg"))?,
            (Quantity::Metres, _) => unit.nanometres().ok_or_else(|| unknown("m or mm"))? / 1e9,
            (Quantity::Spin, _) => unit.radians().ok_or_else(|| unknown("rad/s, deg/s or rpm"))?,
            // Without any known length, a bracket is a remark, as in `x (east)`.
            (_, None) if unit.radians().is_none() || unit.amount == "1" => 1.0,
            (_, None) => return Err(unknown("a length such as mm")),
            (_, Some(reference)) => {
                let is_converted =
                    quantity != Quantity::Position && columns[reference].2 == Quantity::Position;
                match unit.nanometres().zip(units[reference].nanometres()) {
                    Some((own, wanted)) if own == wanted || is_converted => own / wanted,
                    _ => return Err(differ(reference, i, "give both in the unit of the meshes")),
                }
            }
        };
        match quantity {
            Quantity::Velocity | Quantity::Spin => {
                Ok(amount / unit.seconds().ok_or_else(|| unknown("a rate per s"))?)
            }
            _ if unit.is_known() && !unit.time.is_empty() => Err(unknown("a length such as mm")),
            _ => Ok(amount),
        }
    };
    (0..columns.len()).map(factor).collect()
}
