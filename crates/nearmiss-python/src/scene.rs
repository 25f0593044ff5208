//! `Scene`. Its comments are the docstrings.

use std::collections::HashMap;

use nearmiss_collide as collide;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::answers::{Answer, gap, matrix, witnesses};
use crate::arrays::{Rows, one_pose};
use crate::error::raise;
use crate::shapes::{AnyShape, Mesh};

/// Named shapes at poses in one world, which can be added, moved and removed.
///
/// A convex shape is a solid. So is a mesh whose holes are under a tenth of its area, and what lies
/// wholly inside it collides with it. Lists of objects are in the order in which they were added.
#[pyclass(module = "nearmiss")]
#[derive(Default)]
pub(crate) struct Scene {
    scene: collide::Scene,
    /// For a pickle: each object's shape, and whether it is hollow.
    shapes: HashMap<String, (Py<PyAny>, bool)>,
}

/// An object in a pickle: its name, shape, pose, whether it is hollow, and those that it may touch.
type Stored<'py> = (String, Bound<'py, PyAny>, Bound<'py, PyAny>, bool, Vec<String>);

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Adds an object under a new name. Any number of objects may share one `Mesh` or `Convex`.
    ///
    /// A `hollow` mesh is its triangles alone, such as a room that others are inside of.
    #[pyo3(signature = (name, shape, pose=None, *, hollow=false))]
    fn add(
        &mut self,
        name: &str,
        shape: &Bound<PyAny>,
        pose: Option<&Bound<PyAny>>,
        hollow: bool,
    ) -> PyResult<()> {
        let (py, pose, built) = (shape.py(), one_pose(pose)?, AnyShape::of(shape)?);
        match hollow {
            true => self.scene.add_hollow(name, built.hollow()?, &pose),
            false => py.detach(|| self.scene.add(name, &*built, &pose)),
        }
        .map_err(raise)?;
        let own = match built {
            AnyShape::Mesh(mesh) if !shape.is_instance_of::<Mesh>() => {
                Mesh::from(mesh.into_owned()).into_py_any(py)?
            }
            AnyShape::Mesh(_) | AnyShape::Convex(_) => shape.clone().unbind(),
        };
        self.shapes.insert(name.into(), (own, hollow));
        Ok(())
    }

    /// Moves an object to a pose, or each of a list of names to its row of an array of poses.
    ///
    /// If one name or pose is wrong, nothing moves.
    fn place(&mut self, name: &Bound<PyAny>, pose: &Bound<PyAny>) -> PyResult<()> {
        if let Ok(name) = name.cast::<PyString>() {
            return self.scene.place(name.to_str()?, &one_pose(Some(pose))?).map_err(raise);
        }
        let (names, poses) =
            (name.try_iter()?.collect::<PyResult<Vec<_>>>()?, Rows::poses(Some(pose))?);
        if poses.shape != [names.len()] {
            let (count, shape) = (names.len(), &poses.shape);
            return Err(PyValueError::new_err(format!(
                "there are {count} names and {shape:?} poses; give a pose for each"
            )));
        }
        let mut moves = Vec::with_capacity(names.len());
        for (index, name) in names.iter().enumerate() {
            let name = name.cast::<PyString>()?.to_str()?;
            let fault = |error| PyValueError::new_err(format!("the pose of `{name}`: {error}"));
            self.scene.pose(name).map_err(raise)?;
            moves.push((name, poses.pose(index).map_err(fault)?));
        }
        moves.iter().try_for_each(|(name, pose)| self.scene.place(name, pose)).map_err(raise)
    }

    /// Removes an object.
    fn remove(&mut self, name: &str) -> PyResult<()> {
        self.shapes.remove(name);
        self.scene.remove(name).map_err(raise)
    }

    /// Lets two objects touch: no query gives them as a pair, until one is removed.
    fn allow(&mut self, a: &str, b: &str) -> PyResult<()> {
        self.scene.allow(a, b).map_err(raise)
    }

    /// The names of its objects.
    #[getter]
    fn names(&self) -> Vec<&str> {
        self.scene.names()
    }

    /// Where an object is, as a 4 x 4 matrix.
    fn pose<'py>(&self, py: Python<'py>, name: &str) -> Answer<'py> {
        matrix(py, &self.scene.pose(name).map_err(raise)?)
    }

    /// The names of every two objects that share a point.
    fn colliding_pairs(&self, py: Python) -> Vec<(&str, &str)> {
        py.detach(|| self.scene.colliding_pairs().into_iter().map(Into::into).collect())
    }

    /// A `Gap` for every two objects that are no further apart than a margin.
    fn pairs_within<'py>(&self, py: Python<'py>, margin: f64) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let found = py.detach(|| self.scene.pairs_within(margin)).map_err(raise)?;
        found.into_iter().map(|it| gap(py, it)).collect()
    }

    /// The `Gap` of the two objects that are nearest to each other, or None if there is no pair.
    fn nearest_pair<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        py.detach(|| self.scene.nearest_pair()).map(|it| gap(py, it)).transpose()
    }

    /// The names of the objects that share a point with a shape which is not in the scene.
    #[pyo3(signature = (shape, pose=None))]
    fn colliding_with(
        &self,
        shape: &Bound<PyAny>,
        pose: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<&str>> {
        Ok(self.scene.colliding_with(&*AnyShape::of(shape)?, &one_pose(pose)?))
    }

    /// The name of the object that is nearest to such a shape, and a `Witness` whose `on_a` is on
    /// that object. None if the scene is empty.
    #[pyo3(signature = (shape, pose=None))]
    fn nearest_to<'py>(
        &self,
        shape: &Bound<'py, PyAny>,
        pose: Option<&Bound<PyAny>>,
    ) -> PyResult<Option<(&str, Bound<'py, PyAny>)>> {
        let found = self.scene.nearest_to(&*AnyShape::of(shape)?, &one_pose(pose)?);
        found
            .map(|(name, witness)| Ok((name, witnesses(shape.py(), &[], &[Some(witness)])?)))
            .transpose()
    }

    fn __len__(&self) -> usize {
        self.shapes.len()
    }

    fn __contains__(&self, name: &Bound<PyAny>) -> bool {
        name.extract::<&str>().is_ok_and(|name| self.shapes.contains_key(name))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let stored = |name: &str| {
            let ((shape, hollow), allowed) =
                (&self.shapes[name], self.scene.allowed(name).map_err(raise)?);
            (name, shape, self.pose(py, name)?, hollow, allowed).into_bound_py_any(py)
        };
        let objects = self.names().into_iter().map(stored).collect::<PyResult<Vec<_>>>()?;
        (py.get_type::<Self>(), (), objects).into_bound_py_any(py)
    }

    fn __setstate__(&mut self, objects: Vec<Stored>) -> PyResult<()> {
        objects.iter().try_for_each(|(name, shape, pose, hollow, _)| {
            self.add(name, shape, Some(pose), *hollow)
        })?;
        objects.iter().try_for_each(|(name, .., allowed)| {
            allowed.iter().try_for_each(|other| self.allow(name, other))
        })
    }

    fn __repr__(&self) -> String {
        format!("<nearmiss.{:?}>", self.scene)
    }
}
