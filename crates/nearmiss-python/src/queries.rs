//! The functions on two shapes. Their comments are the docstrings.

use nearmiss_collide::{self as collide, Error, Pose, Witness};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::answers::{Answer, indices, record, rows, scalars, vectors, witnesses};
use crate::arrays::{Rows, common_shape, one_pose, usual_pose};
use crate::batch::each;
use crate::error::raise;
use crate::shapes::{AnyShape, convex, mesh};

#[inline]
fn flags<'py>(
    (py, pose, threads): (Python<'py>, Option<&Bound<'py, PyAny>>, isize),
    ask: impl Fn(&Pose) -> Result<bool, Error> + Sync,
) -> Answer<'py> {
    if let Some(pose) = pose.filter(|_| threads == 1).and_then(usual_pose) {
        return ask(&pose).map_err(raise)?.into_bound_py_any(py);
    }
    let poses = Rows::poses(pose)?;
    scalars(py, &poses.shape, each(py, (&poses.shape, threads), |index| ask(&poses.pose(index)?))?)
}

/// The witnesses, or else their distances times a sign.
#[inline]
pub(crate) fn lengths<'py>(
    (py, shape, threads): (Python<'py>, &[usize], isize),
    (witness, sign): (bool, f64),
    ask: impl Fn(usize) -> Result<Option<Witness>, Error> + Sync,
) -> Answer<'py> {
    if witness {
        return witnesses(py, shape, &each(py, (shape, threads), ask)?);
    }
    let length = |index| Ok(ask(index)?.map_or(0.0, |it| sign * it.distance));
    scalars(py, shape, each(py, (shape, threads), length)?)
}

/// Whether two shapes share a point. A mesh is its triangles alone; `overlap` also looks inside.
///
/// `pose` places `b` in the frame of `a`. It is tx, ty, tz, qx, qy, qz, qw, or a 4 x 4 matrix. An
/// array of poses gives an array, for which `threads` may be more than 1, or -1 for all cores.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None, *, threads=1))]
pub(crate) fn intersect<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    threads: isize,
) -> Answer<'py> {
    let (first, second) = (AnyShape::of(a)?, AnyShape::of(b)?);
    flags((a.py(), pose, threads), |pose| Ok(collide::intersect(&*first, &*second, pose)))
}

/// Whether two solids share a point. One may lie wholly inside the other.
///
/// A mesh that has no inside, such as a sheet, raises ValueError. The arguments are as for
/// `intersect`.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None, *, threads=1))]
pub(crate) fn overlap<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    threads: isize,
) -> Answer<'py> {
    let (first, second) = (AnyShape::of(a)?, AnyShape::of(b)?);
    flags((a.py(), pose, threads), |pose| collide::overlap(&*first, &*second, pose))
}

/// Whether the `distance` is at most a margin. This is mostly much quicker than finding it.
#[pyfunction]
#[pyo3(signature = (a, b, pose, margin, *, threads=1))]
pub(crate) fn within<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    margin: f64,
    threads: isize,
) -> Answer<'py> {
    let (first, second) = (AnyShape::of(a)?, AnyShape::of(b)?);
    flags((a.py(), pose, threads), |pose| collide::within(&*first, &*second, pose, margin))
}

/// The least distance between two shapes, which is 0 where they `intersect`.
///
/// With `witness`, a `Witness` that also has their nearest points, in the frame of `a`.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None, *, witness=false, threads=1))]
pub(crate) fn distance<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    witness: bool,
    threads: isize,
) -> Answer<'py> {
    let (first, second, poses) = (AnyShape::of(a)?, AnyShape::of(b)?, Rows::poses(pose)?);
    lengths((a.py(), &poses.shape, threads), (witness, 1.0), |index| {
        Ok(Some(collide::distance(&*first, &*second, &poses.pose(index)?)))
    })
}

/// The distance between two convex shapes or, if they overlap, minus the length of the shortest
/// translation that parts them.
///
/// With `witness`, a `Witness` that also has the direction, and a point on each.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None, *, witness=false, threads=1))]
pub(crate) fn separation<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    witness: bool,
    threads: isize,
) -> Answer<'py> {
    let (first, second, poses) = (convex(a)?, convex(b)?, Rows::poses(pose)?);
    lengths((a.py(), &poses.shape, threads), (witness, 1.0), |index| {
        Ok(Some(collide::separation(first, second, &poses.pose(index)?)))
    })
}

/// How deep the surface of mesh `b` reaches into the solid of mesh `a`, to 1e-6 of the smaller
/// diagonal.
///
/// With `witness`, a `Witness` whose distance is minus that, and whose `on_b` is the deepest point.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None, *, witness=false, threads=1))]
pub(crate) fn penetration<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    witness: bool,
    threads: isize,
) -> Answer<'py> {
    let (first, second, poses) = (mesh(a)?, mesh(b)?, Rows::poses(pose)?);
    lengths((a.py(), &poses.shape, threads), (witness, -1.0), |index| {
        collide::penetration(&first, &second, &poses.pose(index)?)
    })
}

/// Every triangle of mesh `a` and triangle of mesh `b` that share a point at one pose, as an array
/// of the shape (n, 2).
#[pyfunction]
#[pyo3(signature = (a, b, pose=None))]
pub(crate) fn pairs<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
) -> Answer<'py> {
    indices(a.py(), &collide::pairs(&*mesh(a)?, &*mesh(b)?, &one_pose(pose)?))
}

/// The `Contacts` of two meshes at one pose: a point, a normal and a depth for each of their
/// `pairs`.
#[pyfunction]
#[pyo3(signature = (a, b, pose=None))]
pub(crate) fn contacts<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
) -> Answer<'py> {
    let (py, (first, second, pose)) = (a.py(), (mesh(a)?, mesh(b)?, one_pose(pose)?));
    let all = py.detach(|| collide::contacts(&first, &second, &pose));
    let shape = &[all.len()];
    let fields = (
        rows(py, shape, all.iter().map(|it| it.point))?,
        rows(py, shape, all.iter().map(|it| it.normal))?,
        scalars(py, shape, all.iter().map(|it| it.depth).collect())?,
        rows(py, shape, all.iter().map(|it| it.triangles.map(i64::from)))?,
    );
    record(py, "Contacts", fields)
}

/// The earliest time from 0 to 1 at which two shapes `intersect`, or infinity. It is never late.
///
/// At time t, the origin of `b` has moved from `pose` by t * `velocity`, and `b` has turned about
/// it by the rotation vector t * `spin`. Both are in the frame of `a`, and each may be an array.
/// With `witness`, an `Impact` that also has the point and the normal.
#[pyfunction]
#[pyo3(signature = (a, b, pose, velocity, spin=None, *, witness=false, threads=1))]
pub(crate) fn first_contact<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    pose: Option<&Bound<'py, PyAny>>,
    velocity: &Bound<'py, PyAny>,
    spin: Option<&Bound<'py, PyAny>>,
    witness: bool,
    threads: isize,
) -> Answer<'py> {
    let (py, first, second) = (a.py(), AnyShape::of(a)?, AnyShape::of(b)?);
    let (poses, velocities) = (Rows::poses(pose)?, Rows::vectors(velocity, "velocity")?);
    let spins = spin.map(|it| Rows::vectors(it, "spin")).transpose()?;
    let shape = common_shape(&[&poses, &velocities, spins.as_ref().unwrap_or(&poses)])?;
    let all = each(py, (shape, threads), |index| {
        let spin = spins.as_ref().map_or([0.0; 3], |it| it.vector(index));
        collide::first_contact(
            &*first,
            &*second,
            &poses.pose(index)?,
            velocities.vector(index),
            spin,
        )
    })?;
    let times =
        scalars(py, shape, all.iter().map(|it| it.map_or(f64::INFINITY, |it| it.time)).collect())?;
    if !witness {
        return Ok(times);
    }
    let points = vectors(py, shape, all.iter().map(|&it| it?.point))?;
    record(py, "Impact", (times, points, vectors(py, shape, all.iter().map(|&it| it?.normal))?))
}
