//! Answers for Python: a scalar for one item, and an array for an array of them.

use nearmiss_collide::{Gap, Pose, Witness};
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

pub(crate) type Answer<'py> = PyResult<Bound<'py, PyAny>>;

const UNKNOWN: [f64; 3] = [f64::NAN; 3];

pub(crate) fn scalars<'py, T>(py: Python<'py>, shape: &[usize], values: Vec<T>) -> Answer<'py>
where
    T: Element + Copy + IntoPyObject<'py>,
{
    match shape {
        [] => values[0].into_bound_py_any(py),
        _ => Ok(values.into_pyarray(py).reshape(shape)?.into_any()),
    }
}

/// With one more axis.
pub(crate) fn rows<'py, T: Element, const WIDTH: usize>(
    py: Python<'py>,
    shape: &[usize],
    rows: impl Iterator<Item = [T; WIDTH]>,
) -> Answer<'py> {
    let values = Vec::from_iter(rows.flatten());
    Ok(values.into_pyarray(py).reshape([shape, &[WIDTH]].concat())?.into_any())
}

/// NaN where there is none.
pub(crate) fn vectors<'py>(
    py: Python<'py>,
    shape: &[usize],
    all: impl Iterator<Item = Option<[f64; 3]>>,
) -> Answer<'py> {
    rows(py, shape, all.map(|it| it.unwrap_or(UNKNOWN)))
}

pub(crate) fn indices<'py, const WIDTH: usize>(
    py: Python<'py>,
    all: &[[u32; WIDTH]],
) -> Answer<'py> {
    rows(py, &[all.len()], all.iter().map(|row| row.map(i64::from)))
}

pub(crate) fn matrix<'py>(py: Python<'py>, pose: &Pose) -> Answer<'py> {
    rows(py, &[4], pose.matrix().into_iter())
}

/// One of the named tuples of `_answers.py`.
pub(crate) fn record<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl PyCallArgs<'py>,
) -> Answer<'py> {
    py.import("nearmiss._answers")?.call_method1(name, fields)
}

/// `None` is a distance of 0, without points.
pub(crate) fn witnesses<'py>(
    py: Python<'py>,
    shape: &[usize],
    all: &[Option<Witness>],
) -> Answer<'py> {
    let distances = all.iter().map(|it| it.map_or(0.0, |it| it.distance)).collect();
    let points = |side: usize| vectors(py, shape, all.iter().map(|&it| Some(it?.points?[side])));
    let normals = vectors(py, shape, all.iter().map(|&it| it?.normal))?;
    record(py, "Witness", (scalars(py, shape, distances)?, points(0)?, points(1)?, normals))
}

pub(crate) fn gap<'py>(py: Python<'py>, Gap { names: [a, b], witness, .. }: Gap) -> Answer<'py> {
    let point = |side: usize| vectors(py, &[], [witness.points.map(|it| it[side])].into_iter());
    record(py, "Gap", (a, b, witness.distance, point(0)?, point(1)?))
}
