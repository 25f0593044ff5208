//! The answer to one sample, as it is written to a table and read from a plug-in.

use std::sync::Arc;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::solid::Reading;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Value;
use crate::score::Verdict;

/// The type of a query's answers, or of its oracle's.
pub trait Answer: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The further columns of `answers/TRIAL.csv`.
    const COLUMNS: &[&str] = &[];

    /// The numbers by which a plug-in gives one, in words. Empty if none can.
    const FORM: &str = "";

    /// The column `answer` or `truth`.
    fn headline(&self) -> String;

    /// The cells under [`COLUMNS`](Self::COLUMNS).
    fn details(&self, _verdict: &Verdict) -> Vec<String> {
        Vec::new()
    }

    /// Reads a plug-in's answer. `None` unless it has the [`FORM`](Self::FORM).
    fn from_numbers(_numbers: &[f64]) -> Option<Self> {
        None
    }
}

impl Answer for bool {
    const FORM: &str = "0 or 1";

    fn headline(&self) -> String {
        u8::from(*self).to_string()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        [[0.0], [1.0]].iter().position(|hit| hit == numbers).map(|hit| hit == 1)
    }
}

impl Answer for f64 {
    const FORM: &str = "one number";

    fn headline(&self) -> String {
        number(*self)
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        numbers.first().copied().filter(|_| numbers.len() == 1)
    }
}

impl Answer for Reading {
    const COLUMNS: &[&str] = &["nx", "ny", "nz"];
    const FORM: &str = "a length, alone or with a normal";

    fn headline(&self) -> String {
        number(self.value)
    }

    fn details(&self, _: &Verdict) -> Vec<String> {
        coordinates(Some(self.normal))
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            [value] => Some(Self::new(value, Vec3::zeros())),
            [value, x, y, z] => Some(Self::new(value, Vec3::new(x, y, z))),
            _ => None,
        }
    }
}

/// A member of a set.
pub trait Member: Copy + Ord + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// See [`Answer::FORM`].
    const FORM: &str;
    /// How many indices make one.
    const INDICES: usize;

    /// What it is made of.
    fn indices(self) -> Vec<u32>;

    /// The way back.
    fn from_indices(indices: &[u32]) -> Option<Self>;

    /// In brackets.
    fn spelled(self) -> String;
}

impl Member for [u32; 2] {
    const FORM: &str = "two indices for each pair";
    const INDICES: usize = 2;

    fn indices(self) -> Vec<u32> {
        self.into()
    }

    fn from_indices(indices: &[u32]) -> Option<Self> {
        indices.try_into().ok()
    }

    fn spelled(self) -> String {
        format!("({} {})", self[0], self[1])
    }
}

/// A set. A member that a backend reports twice is here twice.
impl<T: Member> Answer for Vec<T> {
    const COLUMNS: &[&str] = &["digest", "missed", "invented"];
    const FORM: &str = T::FORM;

    fn headline(&self) -> String {
        self.len().to_string()
    }

    fn details(&self, verdict: &Verdict) -> Vec<String> {
        let bytes: Vec<u8> =
            self.iter().flat_map(|member| member.indices()).flat_map(u32::to_le_bytes).collect();
        vec![
            blake3::hash(&bytes).to_hex()[..16].to_owned(),
            verdict.missed.clone(),
            verdict.invented.clone(),
        ]
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let indices: Vec<u32> = numbers.iter().map(|&number| number as u32).collect();
        let are_whole =
            indices.iter().zip(numbers).all(|(&index, &number)| f64::from(index) == number);
        are_whole.then(|| indices.chunks(T::INDICES).map(T::from_indices).collect())?
    }
}

/// The shortest text that reads back as the same bits.
pub fn number(value: f64) -> String {
    Value::Number(value).to_string()
}

/// The same, but never and nowhere are empty cells.
pub fn finite(value: f64) -> String {
    if value.is_finite() { number(value) } else { String::new() }
}

/// The cells of a point or a direction that may not be known.
pub fn coordinates(vector: Option<Vec3>) -> Vec<String> {
    (0..3).map(|axis| vector.map_or(String::new(), |vector| number(vector[axis]))).collect()
}

/// The answers to the samples of a scene, whatever their type. Two lists are equal if their bits
/// are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnswerList {
    count: usize,
    bytes: Arc<[u8]>,
}

impl AnswerList {
    /// Encodes them.
    pub fn of<A: Answer>(answers: &[A]) -> Self {
        let bytes = postcard::to_stdvec(answers).expect("plain data can be written to memory");
        Self { count: answers.len(), bytes: bytes.into() }
    }

    /// The way back.
    ///
    /// # Panics
    /// If they are not of this type.
    pub fn decode<A: Answer>(&self) -> Vec<A> {
        match postcard::take_from_bytes(&self.bytes) {
            Ok((answers, [])) => answers,
            Ok(_) | Err(_) => panic!("the answers are no {}", std::any::type_name::<A>()),
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The bytes that they take.
    pub fn memory_bytes(&self) -> usize {
        self.bytes.len()
    }
}
