//! The library's errors as Python's.

use nearmiss_collide::Error;
use pyo3::exceptions::{PyKeyError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub(crate) fn raise(error: Error) -> PyErr {
    match error {
        Error::UnknownName(_) => PyKeyError::new_err(error.to_string()),
        Error::Undecided(_) => PyRuntimeError::new_err(error.to_string()),
        // With a number, Python chooses the subclass, such as FileNotFoundError.
        Error::Io(path, cause) => PyOSError::new_err((
            cause.raw_os_error(),
            cause.kind().to_string(),
            path.into_os_string(),
        )),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// An empty list with room for so many. Failing to find that must not end the interpreter.
pub(crate) fn room<T>(count: usize) -> PyResult<Vec<T>> {
    let mut list = Vec::new();
    let fault =
        |_| PyMemoryError::new_err(format!("no room for {count} values; pass fewer at a time"));
    list.try_reserve_exact(count).map(|()| list).map_err(fault)
}
