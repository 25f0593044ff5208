//! The one error of the crate, and the checks that most input shares.

use std::path::PathBuf;
use std::{fmt, io};

use nearmiss_geometry::{LARGEST_COORDINATE, Vec3};

/// Why there is no answer. Its text gives the cause, and the cure.
///
/// ```
/// # use nearmiss_collide::*;
/// let error = Mesh::new([[0.0; 3]], [[0, 0, 7]]).unwrap_err();
/// assert!(matches!(error, Error::Input(_)) && error.to_string().contains("vertex 7"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A number, a shape or a file's content is wrong.
    Input(String),
    /// No object, link or joint has this name.
    UnknownName(String),
    /// This file cannot be read.
    Io(PathBuf, io::Error),
    /// A search for a first contact reached its limit of work. There is none before this time.
    Undecided(f64),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(fault) => f.write_str(fault),
            Self::UnknownName(name) => write!(f, "nothing here is called `{name}`"),
            Self::Io(path, error) => write!(f, "{}: {error}", path.display()),
            Self::Undecided(time) => write!(
                f,
                "the shapes do not touch before time {time}, but slide too near each other to tell \
                 the rest; ask again from there, with a shorter motion"
            ),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn input(fault: impl ToString) -> Error {
    Error::Input(fault.to_string())
}

/// A length that is not negative.
pub(crate) fn length(value: f64, what: &str) -> Result<f64, Error> {
    if (0.0..=LARGEST_COORDINATE).contains(&value) {
        Ok(value)
    } else {
        Err(input(format!("{what} is {value:?}; give a number from 0 to {LARGEST_COORDINATE:e}")))
    }
}

pub(crate) fn vector(value: impl Into<[f64; 3]>, what: &str) -> Result<Vec3, Error> {
    let value = value.into();
    if value.iter().all(|it| it.abs() <= LARGEST_COORDINATE) {
        Ok(value.into())
    } else {
        Err(input(format!(
            "{what} is {value:?}; give finite numbers of at most {LARGEST_COORDINATE:e}"
        )))
    }
}

pub(crate) fn points(all: impl IntoIterator<Item: Into<[f64; 3]>>) -> Result<Vec<Vec3>, Error> {
    let point =
        |(index, it)| vector(it, "").map_err(|error| input(format!("point {index}{error}")));
    all.into_iter().enumerate().map(point).collect()
}
