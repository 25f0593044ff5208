//! `Mesh` and `Convex`. Their comments are the docstrings.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::PathBuf;

use nearmiss_collide::{self as collide, Error, Shape};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::answers::{Answer, indices, rows};
use crate::arrays::{Rows, one_vector, triples};
use crate::batch::build;
use crate::error::raise;
use crate::queries::lengths;

/// A triangle mesh that is ready for queries.
///
/// Give its vertices, of the shape (n, 3), and three indices of them for each triangle. Or give one
/// object that has `vertices` and `faces`, such as a trimesh. The numbers are copied.
#[pyclass(module = "nearmiss", frozen)]
pub(crate) struct Mesh(collide::Mesh);

/// A convex solid that is ready for queries: a hull, or a primitive that is centred on the origin
/// with its axis along z.
#[pyclass(module = "nearmiss", frozen)]
pub(crate) struct Convex {
    shape: collide::Convex,
    /// For a primitive: the method that made it, and its arguments.
    recipe: Option<(&'static str, Py<PyTuple>)>,
}

pub(crate) enum AnyShape<'a> {
    Mesh(Cow<'a, collide::Mesh>),
    Convex(&'a collide::Convex),
}

impl<'a> AnyShape<'a> {
    #[inline]
    pub(crate) fn of(value: &'a Bound<PyAny>) -> PyResult<Self> {
        if value.is_exact_instance_of::<Convex>() {
            convex(value).map(Self::Convex)
        } else {
            mesh(value).map(Self::Mesh)
        }
    }

    /// The mesh that is to be added as its triangles alone.
    pub(crate) fn hollow(&self) -> PyResult<&collide::Mesh> {
        match self {
            Self::Mesh(mesh) => Ok(mesh),
            Self::Convex(_) => {
                Err(PyValueError::new_err("only a mesh can be hollow; pass shape.to_mesh()"))
            }
        }
    }
}

impl Deref for AnyShape<'_> {
    type Target = dyn Shape;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Mesh(mesh) => &**mesh,
            Self::Convex(convex) => *convex,
        }
    }
}

fn wrong_type(value: &Bound<PyAny>, wanted: &str) -> PyErr {
    let name = value.get_type().name().map_or_else(|_| "this".into(), |it| it.to_string());
    PyTypeError::new_err(format!("expected {wanted}, but found {name}"))
}

pub(crate) fn convex<'a>(value: &'a Bound<PyAny>) -> PyResult<&'a collide::Convex> {
    let found = value.cast_exact::<Convex>();
    Ok(&found.map_err(|_| wrong_type(value, "a Convex, such as Convex.hull(mesh)"))?.get().shape)
}

/// Any but our own is built now.
#[inline]
pub(crate) fn mesh<'a>(value: &'a Bound<PyAny>) -> PyResult<Cow<'a, collide::Mesh>> {
    match value.cast_exact::<Mesh>() {
        Ok(mesh) => Ok(Cow::Borrowed(&mesh.get().0)),
        Err(_) => foreign_mesh(value).map(Cow::Owned),
    }
}

fn foreign_mesh(value: &Bound<PyAny>) -> PyResult<collide::Mesh> {
    // A trimesh has both, and its `triangles` are coordinates.
    let faces = value
        .getattr_opt("faces")?
        .map_or_else(|| value.getattr_opt("triangles"), |it| Ok(Some(it)))?;
    match value.getattr_opt("vertices")?.zip(faces) {
        Some((vertices, faces)) => of_arrays(&vertices, &faces),
        None => Err(wrong_type(value, "a mesh, which has `vertices` and `faces`")),
    }
}

fn of_arrays(vertices: &Bound<PyAny>, triangles: &Bound<PyAny>) -> PyResult<collide::Mesh> {
    let (py, vertices) = (vertices.py(), triples(vertices, "vertices", &["x", "y", "z"])?);
    let triangles = triples(triangles, "triangles", &[])?;
    let is_wrong = |&index: &f64| f64::from(index as u32) != index;
    if let Some(at) = triangles.as_flattened().iter().position(is_wrong) {
        let (triangle, index) = (at / 3, triangles[at / 3][at % 3]);
        return Err(PyValueError::new_err(format!(
            "triangle {triangle} has the index {index}; give whole numbers that count the vertices \
             from 0"
        )));
    }
    build(py, move || {
        collide::Mesh::new(vertices, triangles.into_iter().map(|row| row.map(|it| it as u32)))
    })
}

fn vertices<'py>(py: Python<'py>, mesh: &collide::Mesh) -> Answer<'py> {
    rows(py, &[mesh.vertices().len()], mesh.vertices())
}

#[pymethods]
impl Mesh {
    #[new]
    #[pyo3(signature = (vertices, triangles=None))]
    fn new(vertices: &Bound<PyAny>, triangles: Option<&Bound<PyAny>>) -> PyResult<Self> {
        triangles
            .map_or_else(|| mesh(vertices).map(Cow::into_owned), |it| of_arrays(vertices, it))
            .map(Self)
    }

    /// Reads an OBJ, STL, PLY, OFF, COLLADA or glTF file. Vertices and triangles keep their order.
    #[classmethod]
    fn load(class: &Bound<PyType>, path: PathBuf) -> PyResult<Self> {
        build(class.py(), move || collide::Mesh::load(path)).map(Self)
    }

    /// A copy of its vertices, of the shape (n, 3).
    #[getter]
    fn vertices<'py>(&self, py: Python<'py>) -> Answer<'py> {
        vertices(py, &self.0)
    }

    /// A copy of the three indices of each triangle.
    #[getter]
    fn triangles<'py>(&self, py: Python<'py>) -> Answer<'py> {
        indices(py, self.0.triangles())
    }

    /// How far a point, or each of an array, is from the boundary of its solid; negative inside.
    ///
    /// With `witness`, a `Witness` whose `on_a` is the nearest point of the boundary.
    #[pyo3(signature = (point, *, witness=false, threads=1))]
    fn signed_distance<'py>(
        &self,
        point: &Bound<'py, PyAny>,
        witness: bool,
        threads: isize,
    ) -> Answer<'py> {
        let points = Rows::vectors(point, "point")?;
        let ask = |index| self.0.signed_distance(points.vector(index)).map(Some);
        lengths((point.py(), &points.shape, threads), (witness, 1.0), ask)
    }

    /// The pairs of its triangles that meet anywhere but in a corner or an edge that they share.
    fn self_pairs<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let mesh = self.0.clone();
        indices(py, &build(py, move || Ok(mesh.self_pairs()))?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Answer<'py> {
        (py.get_type::<Self>(), (self.vertices(py)?, self.triangles(py)?)).into_bound_py_any(py)
    }

    fn __repr__(&self) -> String {
        format!("<nearmiss.{:?}>", self.0)
    }
}

impl From<collide::Mesh> for Mesh {
    fn from(mesh: collide::Mesh) -> Self {
        Self(mesh)
    }
}

impl Convex {
    fn primitive(
        made: Result<collide::Convex, Error>,
        method: &'static str,
        arguments: Bound<PyTuple>,
    ) -> PyResult<Self> {
        Ok(Self { shape: made.map_err(raise)?, recipe: Some((method, arguments.unbind())) })
    }
}

#[pymethods]
impl Convex {
    /// The convex hull of an array of points, or of a mesh.
    #[classmethod]
    fn hull(class: &Bound<PyType>, points: &Bound<PyAny>) -> PyResult<Self> {
        let used = class.py().import("nearmiss._arrays")?.call_method1("as_points", (points,))?;
        let points = triples(&used, "points", &["x", "y", "z"])?;
        Ok(Self { shape: build(class.py(), move || collide::Convex::hull(points))?, recipe: None })
    }

    /// The hull of a mesh file, which may hold points alone.
    #[classmethod]
    fn load(class: &Bound<PyType>, path: PathBuf) -> PyResult<Self> {
        Ok(Self { shape: build(class.py(), move || collide::Convex::load(path))?, recipe: None })
    }

    /// A box with these three sides.
    #[classmethod]
    #[pyo3(name = "box")]
    fn cuboid(class: &Bound<PyType>, size: &Bound<PyAny>) -> PyResult<Self> {
        let size = one_vector(size, "size")?;
        Self::primitive(collide::Convex::cuboid(size), "box", (size,).into_pyobject(class.py())?)
    }

    /// A sphere.
    #[classmethod]
    fn sphere(class: &Bound<PyType>, radius: f64) -> PyResult<Self> {
        Self::primitive(
            collide::Convex::sphere(radius),
            "sphere",
            (radius,).into_pyobject(class.py())?,
        )
    }

    /// An ellipsoid with these three radii.
    #[classmethod]
    fn ellipsoid(class: &Bound<PyType>, radii: &Bound<PyAny>) -> PyResult<Self> {
        let radii = one_vector(radii, "radii")?;
        Self::primitive(
            collide::Convex::ellipsoid(radii),
            "ellipsoid",
            (radii,).into_pyobject(class.py())?,
        )
    }

    /// A capsule. Its length leaves out its caps.
    #[classmethod]
    fn capsule(class: &Bound<PyType>, radius: f64, length: f64) -> PyResult<Self> {
        Self::primitive(
            collide::Convex::capsule(radius, length),
            "capsule",
            (radius, length).into_pyobject(class.py())?,
        )
    }

    /// A cylinder.
    #[classmethod]
    fn cylinder(class: &Bound<PyType>, radius: f64, length: f64) -> PyResult<Self> {
        Self::primitive(
            collide::Convex::cylinder(radius, length),
            "cylinder",
            (radius, length).into_pyobject(class.py())?,
        )
    }

    /// A cone, whose apex is at z = length / 2.
    #[classmethod]
    fn cone(class: &Bound<PyType>, radius: f64, length: f64) -> PyResult<Self> {
        Self::primitive(
            collide::Convex::cone(radius, length),
            "cone",
            (radius, length).into_pyobject(class.py())?,
        )
    }

    /// Its surface. That of a curved shape is a mesh of up to 512 vertices just inside it.
    fn to_mesh(&self) -> PyResult<Mesh> {
        self.shape.to_mesh().map(Mesh).map_err(raise)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let (method, arguments) = match &self.recipe {
            Some((method, arguments)) => (*method, arguments.bind(py).clone()),
            None => ("hull", PyTuple::new(py, [vertices(py, &self.to_mesh()?.0)?])?),
        };
        (py.get_type::<Self>().getattr(method)?, arguments).into_bound_py_any(py)
    }

    fn __repr__(&self) -> String {
        format!("<nearmiss.Convex {:?}>", self.shape)
    }
}
