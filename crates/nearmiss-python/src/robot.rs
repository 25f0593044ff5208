//! `Robot`. Its comments are the docstrings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use nearmiss_collide::{self as collide, Error, RobotOptions};
use nearmiss_core::problems::robot::read_planning_scene;
use nearmiss_core::yaml::{Files, Place, Source};
use nearmiss_formats::robot::Packages;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};

use crate::answers::{Answer, matrix, rows, scalars};
use crate::arrays::{Rows, common_shape, one_pose, triples};
use crate::batch::{build, each};
use crate::error::raise;
use crate::shapes::AnyShape;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A robot among obstacles, checked on the collision geometry of its URDF.
///
/// `srdf` names the pairs of links that may touch; without it, those that are adjacent or always
/// collide may. `obstacles` is a MoveIt planning scene in YAML. `packages` has the folder of each
/// `package://NAME` that is not near the URDF or on ROS's paths. `base` is the pose of the root,
/// `hold` has the joints that stay at a value, and `padding` grows every link.
///
/// A configuration has a value for each of `joints`, in radians or metres. A dict or a DataFrame is
/// read by their names. An array of configurations gives an array.
#[pyclass(module = "nearmiss")]
pub(crate) struct Robot(collide::Robot);

impl Robot {
    fn configurations(&self, value: &Bound<PyAny>) -> PyResult<Rows> {
        Rows::of(value, ("configuration", self.0.joint_count()), || self.0.joints())
    }

    #[inline]
    fn ask<'py, T>(
        &self,
        q: &Bound<'py, PyAny>,
        threads: isize,
        ask: impl Fn(&[f64]) -> Result<T, Error> + Sync,
    ) -> Answer<'py>
    where
        T: numpy::Element + Copy + Default + IntoPyObject<'py>,
    {
        let all = self.configurations(q)?;
        scalars(
            q.py(),
            &all.shape,
            each(q.py(), (&all.shape, threads), |index| ask(all.row(index)))?,
        )
    }
}

#[pymethods]
impl Robot {
    #[new]
    #[pyo3(signature = (urdf, srdf=None, obstacles=None, *, packages=None, base=None, hold=None, padding=0.0))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python,
        urdf: PathBuf,
        srdf: Option<PathBuf>,
        obstacles: Option<PathBuf>,
        packages: Option<BTreeMap<String, PathBuf>>,
        base: Option<&Bound<PyAny>>,
        hold: Option<BTreeMap<String, f64>>,
        padding: f64,
    ) -> PyResult<Self> {
        let mut options = RobotOptions::default();
        (options.srdf, options.padding) = (srdf, padding);
        options.packages.extend(packages.into_iter().flatten());
        options.hold.extend(hold.into_iter().flatten());
        options.base = base.map(|pose| one_pose(Some(pose))).transpose()?;
        let load = move || {
            collide::Robot::load_among(&urdf, &options, |robot| {
                let Some(path) = obstacles else { return Ok(Vec::new()) };
                path.metadata().map_err(|error| Error::Io(path.clone(), error))?;
                let source = Arc::new(Source { name: "obstacles".into(), ..Source::default() });
                let (place, packages) =
                    (Place { source, position: (1, 1) }, Packages(options.packages.clone()));
                let robot = (robot, options.base.is_some());
                read_planning_scene((&path, &place), robot, &packages, &mut Files::default())
                    .map_err(|error| Error::Input(error.0))
            })
        };
        build(py, load).map(Self)
    }

    /// The joints that move, in the order of a configuration. A mimic joint follows its leader.
    #[getter]
    fn joints(&self) -> Vec<&str> {
        self.0.joints()
    }

    /// The least and the greatest value of each joint, of the shape (n, 2). A query may go beyond.
    #[getter]
    fn limits<'py>(&self, py: Python<'py>) -> Answer<'py> {
        rows(py, &[self.0.joint_count()], self.0.limits().into_iter())
    }

    /// The names of its obstacles, sorted.
    #[getter]
    fn obstacles(&self) -> Vec<&str> {
        self.0.obstacles()
    }

    /// Whether it touches itself or an obstacle.
    #[pyo3(signature = (q, *, threads=1))]
    fn collides<'py>(&self, q: &Bound<'py, PyAny>, threads: isize) -> Answer<'py> {
        self.ask(q, threads, |q| Ok(self.0.collides(q)?.is_some()))
    }

    /// Whether its `clearance` is at most a margin.
    #[pyo3(signature = (q, margin, *, threads=1))]
    fn within<'py>(&self, q: &Bound<'py, PyAny>, margin: f64, threads: isize) -> Answer<'py> {
        self.ask(q, threads, |q| Ok(self.0.within(q, margin)?.is_some()))
    }

    /// The least distance from a link to an obstacle or to a link that it may not touch; 0 in
    /// collision.
    #[pyo3(signature = (q, *, threads=1))]
    fn clearance<'py>(&self, q: &Bound<'py, PyAny>, threads: isize) -> Answer<'py> {
        self.ask(q, threads, |q| Ok(self.0.clearance(q)?.0))
    }

    /// Whether it collides anywhere on the straight line between two configurations. It never
    /// misses.
    #[pyo3(signature = (q0, q1, *, threads=1))]
    fn path_collides<'py>(
        &self,
        q0: &Bound<'py, PyAny>,
        q1: &Bound<'py, PyAny>,
        threads: isize,
    ) -> Answer<'py> {
        let (from, to) = (self.configurations(q0)?, self.configurations(q1)?);
        let shape = common_shape(&[&from, &to])?;
        let ask = |index| Ok(self.0.path_collides(from.row(index), to.row(index))?.is_some());
        scalars(q0.py(), shape, each(q0.py(), (shape, threads), ask)?)
    }

    /// The names of the two that give one configuration its `clearance`, and so of two that touch
    /// if any do. None if nothing is checked.
    fn nearest_pair(&self, q: &Bound<PyAny>) -> PyResult<Option<(&str, &str)>> {
        let one = self.configurations(q)?.single("configuration")?;
        Ok(self.0.clearance(one.row(0)).map_err(raise)?.1.map(Into::into))
    }

    /// The 4 x 4 matrix of each link in the world, by its name, in one configuration.
    fn link_poses<'py>(&self, q: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let (one, poses) = (self.configurations(q)?.single("configuration")?, PyDict::new(q.py()));
        for (name, pose) in self.0.link_poses(one.row(0)).map_err(raise)? {
            poses.set_item(name, matrix(q.py(), &pose)?)?;
        }
        Ok(poses)
    }

    /// Adds an obstacle under a new name. A mesh is a solid if its holes are under a tenth of its
    /// area, unless it is `hollow`, as a cell that the robot stands in or a deep bin should be.
    #[pyo3(signature = (name, shape, pose=None, *, hollow=false))]
    fn add(
        &mut self,
        name: &str,
        shape: &Bound<PyAny>,
        pose: Option<&Bound<PyAny>>,
        hollow: bool,
    ) -> PyResult<()> {
        let (pose, built) = (one_pose(pose)?, AnyShape::of(shape)?);
        let surface = hollow.then(|| built.hollow()).transpose()?;
        let add = || match surface {
            Some(mesh) => self.0.add_hollow(name, mesh, &pose),
            None => self.0.add(name, &*built, &pose),
        };
        shape.py().detach(add).map_err(raise)
    }

    /// Adds a point cloud in the world's frame, as a sphere around each point.
    fn add_points(&mut self, name: &str, points: &Bound<PyAny>, radius: f64) -> PyResult<()> {
        let all = triples(points, "points", &["x", "y", "z"])?;
        points.py().detach(|| self.0.add_points(name, all, radius)).map_err(raise)
    }

    /// Moves an obstacle to a pose. One from a planning scene has the frame of its first shape.
    fn place(&mut self, name: &str, pose: &Bound<PyAny>) -> PyResult<()> {
        self.0.place(name, &one_pose(Some(pose))?).map_err(raise)
    }

    /// Removes an obstacle.
    fn remove(&mut self, name: &str) -> PyResult<()> {
        self.0.remove(name).map_err(raise)
    }

    /// Lets a link touch an obstacle.
    fn allow(&mut self, link: &str, obstacle: &str) -> PyResult<()> {
        self.0.allow(link, obstacle).map_err(raise)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let bytes = postcard::to_stdvec(&self.0.parts())
            .map_err(|it| PyValueError::new_err(it.to_string()))?;
        let restore = py.get_type::<Self>().getattr("_restore")?;
        (restore, (VERSION, PyBytes::new(py, &bytes))).into_bound_py_any(py)
    }

    #[classmethod]
    fn _restore(class: &Bound<PyType>, version: &str, bytes: &[u8]) -> PyResult<Self> {
        let parts =
            postcard::from_bytes(bytes).ok().filter(|_| version == VERSION).ok_or_else(|| {
                PyValueError::new_err(format!(
                    "nearmiss {version} pickled this robot, and {VERSION} \
                cannot read it; load its URDF again"
                ))
            })?;
        build(class.py(), move || collide::Robot::assemble(parts)).map(Self)
    }

    fn __repr__(&self) -> String {
        format!("<nearmiss.{:?}>", self.0)
    }
}
