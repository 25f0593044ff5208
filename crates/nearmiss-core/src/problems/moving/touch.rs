//! The answer to `first-contact`.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::Contact;
use serde::{Deserialize, Serialize};

use crate::problem::{Answer, Verdict, coordinates, number};

/// A first contact, with as much of it as the method knows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// From 0 to 1.
    pub time: f64,
    /// Where, in A's frame.
    pub point: Option<Vec3>,
    /// A unit vector from B towards A.
    pub normal: Option<Vec3>,
    /// Whether the method reached a limit on its work, and reports a contact only to be safe.
    pub gave_up: bool,
}

impl Touch {
    /// A contact of which only the time is known.
    pub fn at(time: f64) -> Self {
        Self { time, point: None, normal: None, gave_up: false }
    }

    /// Says whether the method gave up.
    pub fn giving_up(self, gave_up: bool) -> Self {
        Self { gave_up, ..self }
    }

    /// Adds the point and the normal. A normal of zero is none.
    pub fn placed(self, point: Vec3, normal: Vec3) -> Self {
        Self { point: Some(point), normal: (normal != Vec3::zeros()).then_some(normal), ..self }
    }
}

impl From<Contact> for Touch {
    fn from(contact: Contact) -> Self {
        Self::at(contact.time).placed(contact.point, contact.normal)
    }
}

impl Answer for Option<Touch> {
    const COLUMNS: &[&str] = &["px", "py", "pz", "nx", "ny", "nz"];
    const FORM: &str = "nothing, or a time, alone or with a point and a normal";

    fn headline(&self) -> String {
        self.map_or(String::new(), |touch| number(touch.time))
    }

    fn details(&self, _: &Verdict) -> Vec<String> {
        [self.and_then(|touch| touch.point), self.and_then(|touch| touch.normal)]
            .map(coordinates)
            .concat()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            [] => Some(None),
            [time] => Some(Some(Touch::at(time))),
            [time, x, y, z, u, v, w] => {
                Some(Some(Touch::at(time).placed(Vec3::new(x, y, z), Vec3::new(u, v, w))))
            }
            _ => None,
        }
    }
}
