//! Numbers from Python: a copy of them, so that nothing changes while the GIL is released.

use std::fmt::Display;

use nearmiss_collide::{Error, Pose};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::error::{raise, room};

const POSE: [&str; 7] = ["tx", "ty", "tz", "qx", "qy", "qz", "qw"];
/// Arrays of more dimensions are refused.
const MOST_DIMENSIONS: usize = 8;

/// Items of one width, such as poses, in an array of any shape.
pub(crate) struct Rows {
    values: Vec<f64>,
    width: usize,
    /// That of the array of items. Empty for a single one.
    pub(crate) shape: Vec<usize>,
}

/// The values row by row, if it is a plain array of this type.
fn of_array<T: Element + Copy + Into<f64>>(
    value: &Bound<PyAny>,
) -> PyResult<Option<(Vec<f64>, Vec<usize>)>> {
    let Ok(array) = value.cast::<PyArrayDyn<T>>() else { return Ok(None) };
    if !array.is_aligned() || array.ndim() > MOST_DIMENSIONS {
        return Ok(None);
    }
    // A view must be registered, which would take longer than a query.
    if array.len() <= 64 && array.is_c_contiguous() {
        return Ok(Some((
            array.to_vec()?.into_iter().map(Into::into).collect(),
            array.shape().into(),
        )));
    }
    let (mut values, view) = (room(array.len())?, array.try_readonly()?);
    match view.as_slice() {
        Ok(all) if array.is_c_contiguous() => values.extend(all.iter().map(|&it| it.into())),
        _ => values.extend(view.as_array().iter().map(|&it| it.into())),
    }
    Ok(Some((values, array.shape().into())))
}

/// The usual input is read here, and any other by numpy. `names` gives the columns of a table.
fn numbers<'a>(
    value: &Bound<PyAny>,
    what: &str,
    names: impl FnOnce() -> Vec<&'a str>,
) -> PyResult<(Vec<f64>, Vec<usize>)> {
    if value.is_exact_instance_of::<PyUntypedArray>() {
        if let Some(found) = of_array::<f64>(value)? {
            return Ok(found);
        } else if let Some(found) = of_array::<f32>(value)? {
            return Ok(found);
        }
    } else if let Some(values) = flat(value) {
        let shape = vec![values.len()];
        return Ok((values, shape));
    }
    let module = value.py().import("nearmiss._arrays")?;
    let array = module.call_method1("as_floats", (value, what, names()))?;
    of_array::<f64>(&array)?.ok_or_else(|| {
        PyValueError::new_err(format!(
            "{what}: the array has over {MOST_DIMENSIONS} dimensions; reshape it"
        ))
    })
}

fn flat(value: &Bound<PyAny>) -> Option<Vec<f64>> {
    let number = |item: Bound<PyAny>| {
        let is_plain = item.is_instance_of::<pyo3::types::PyFloat>()
            || item.is_instance_of::<pyo3::types::PyInt>();
        is_plain.then(|| item.extract().ok())?
    };
    match (value.cast::<PyList>(), value.cast::<PyTuple>()) {
        (Ok(list), _) => list.iter().map(number).collect(),
        (_, Ok(tuple)) => tuple.iter().map(number).collect(),
        _ => None,
    }
}

fn wrong_shape(what: &str, shape: &[usize], wanted: impl Display) -> PyErr {
    let sizes = Vec::from_iter(shape.iter().map(usize::to_string)).join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    PyValueError::new_err(format!("{what}: the shape is ({sizes}{comma}); give {wanted}"))
}

impl Rows {
    /// Items with a number for each name.
    pub(crate) fn of<'a>(
        value: &Bound<PyAny>,
        (what, width): (&str, usize),
        names: impl Fn() -> Vec<&'a str>,
    ) -> PyResult<Self> {
        let (values, mut shape) = numbers(value, what, &names)?;
        if shape.pop_if(|last| *last == width).is_none() {
            let wanted = format!("({width},) or (n, {width}), with {}", names().join(", "));
            return Err(wrong_shape(what, &shape, wanted));
        }
        Ok(Self { values, width, shape })
    }

    pub(crate) fn vectors(value: &Bound<PyAny>, what: &str) -> PyResult<Self> {
        Self::of(value, (what, 3), || vec!["x", "y", "z"])
    }

    /// `None` is the identity.
    pub(crate) fn poses(value: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let Some(value) = value else {
            return Ok(Self {
                values: vec![0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
                width: 7,
                shape: Vec::new(),
            });
        };
        let (values, mut shape) = numbers(value, "pose", || POSE.into())?;
        let (width, own) = match shape[..] {
            [.., 7] => (7, 1),
            [.., 4, 4] => (16, 2),
            _ => {
                let wanted = "tx, ty, tz, qx, qy, qz, qw, or a 4 x 4 matrix, or an array of either";
                return Err(wrong_shape("pose", &shape, wanted));
            }
        };
        shape.truncate(shape.len() - own);
        Ok(Self { values, width, shape })
    }

    /// Refuses an array of items.
    pub(crate) fn single(self, what: &str) -> PyResult<Self> {
        if self.shape.is_empty() {
            return Ok(self);
        }
        Err(PyValueError::new_err(format!("{what}: this takes one, and not an array of them")))
    }

    /// A single item stands for every index.
    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[f64] {
        let start = if self.shape.is_empty() { 0 } else { index * self.width };
        &self.values[start..start + self.width]
    }

    #[inline]
    pub(crate) fn vector(&self, index: usize) -> [f64; 3] {
        std::array::from_fn(|axis| self.row(index)[axis])
    }

    #[inline]
    pub(crate) fn pose(&self, index: usize) -> Result<Pose, Error> {
        match self.row(index) {
            &[tx, ty, tz, qx, qy, qz, qw] => [tx, ty, tz, qx, qy, qz, qw].try_into(),
            matrix => [0, 1, 2, 3].map(|i| [0, 1, 2, 3].map(|j| matrix[4 * i + j])).try_into(),
        }
    }
}

/// A sound pose in a plain array of seven floats, read with no allocation.
#[inline]
pub(crate) fn usual_pose(value: &Bound<PyAny>) -> Option<Pose> {
    let array = value.cast_exact::<PyUntypedArray>().ok()?.cast::<PyArray1<f64>>().ok()?;
    let mut numbers = (array.shape() == [7] && array.is_aligned()).then_some([0.0; 7])?;
    for (index, number) in numbers.iter_mut().enumerate() {
        *number = array.get_owned(index)?;
    }
    numbers.try_into().ok()
}

pub(crate) fn one_pose(value: Option<&Bound<PyAny>>) -> PyResult<Pose> {
    Rows::poses(value)?.single("pose")?.pose(0).map_err(raise)
}

pub(crate) fn one_vector(value: &Bound<PyAny>, what: &str) -> PyResult<[f64; 3]> {
    Ok(Rows::vectors(value, what)?.single(what)?.vector(0))
}

/// An array of the shape (n, 3). A table is read by its columns' names if there are any.
pub(crate) fn triples(value: &Bound<PyAny>, what: &str, names: &[&str]) -> PyResult<Vec<[f64; 3]>> {
    match numbers(value, what, || names.into())? {
        (values, shape) if matches!(shape[..], [_, 3] | [0]) => Ok(values.as_chunks().0.into()),
        (_, shape) => Err(wrong_shape(what, &shape, "(n, 3)")),
    }
}

/// The shape that several arguments share. Each may also be a single item.
pub(crate) fn common_shape<'a>(all: &[&'a Rows]) -> PyResult<&'a [usize]> {
    let mut shapes = all.iter().map(|rows| &rows.shape[..]).filter(|shape| !shape.is_empty());
    let first = shapes.next().unwrap_or_default();
    match shapes.find(|shape| *shape != first) {
        Some(other) => Err(PyValueError::new_err(format!(
            "one argument has {first:?} items and another {other:?}; give as many of each, or a \
             single one"
        ))),
        None => Ok(first),
    }
}
