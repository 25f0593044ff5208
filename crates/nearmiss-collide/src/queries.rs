//! The queries on two shapes that stand still. In each, `pose` places `b` in the frame of `a`, and
//! answers are in that frame.

use nearmiss_geometry::NoProbe;

use crate::error::{Error, input, length};
use crate::mesh::no_solid;
use crate::shape::Form;
use crate::{Contact, Convex, Mesh, Pose, Shape, Witness, workspaces};

/// Whether two shapes share a point. A mesh is its triangles alone; [`overlap`] also looks inside.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// assert!(intersect(&cube, &cube, &Pose::translation([2.0, 0.0, 0.0])?));
/// assert!(!intersect(&cube, &Convex::sphere(0.5)?, &Pose::IDENTITY));
/// # Ok::<(), Error>(())
/// ```
#[inline]
pub fn intersect(a: &dyn Shape, b: &dyn Shape, pose: &Pose) -> bool {
    workspaces::with(|it| it.within([a.form(), b.form()], &pose.0, 0.0))
}

/// Whether two solids share a point. It fails for a mesh that has no inside, such as a sheet.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// assert!(overlap(&cube, &Convex::sphere(0.5)?, &Pose::IDENTITY)?);
/// # Ok::<(), Error>(())
/// ```
pub fn overlap(a: &dyn Shape, b: &dyn Shape, pose: &Pose) -> Result<bool, Error> {
    fn solid(shape: &dyn Shape) -> Result<Form<'_>, Error> {
        match shape.form().mesh() {
            Ok(mesh) => mesh.trees().prepare_inside().map(|()| Form::Solid(mesh)).map_err(no_solid),
            Err(convex) => Ok(Form::Convex(convex)),
        }
    }
    workspaces::with(|it| match [a.form().mesh(), b.form().mesh()] {
        [Ok(a), Ok(b)] => {
            it.meshes.overlap([a.trees(), b.trees()], &pose.0, &mut NoProbe).map_err(input)
        }
        _ => Ok(it.within([solid(a)?, solid(b)?], &pose.0, 0.0)),
    })
}

/// The least distance between two shapes, with their nearest points. Where they [`intersect`] it is
/// 0, and has no points.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// assert_eq!(distance(&cube, &cube, &Pose::translation([5.0, 0.0, 0.0])?).distance, 3.0);
/// # Ok::<(), Error>(())
/// ```
pub fn distance(a: &dyn Shape, b: &dyn Shape, pose: &Pose) -> Witness {
    workspaces::with(|it| it.nearest([a.form(), b.form()], &pose.0))
}

/// Whether their [`distance`] is at most a margin. This is mostly much quicker than finding it.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// let pose = Pose::translation([5.0, 0.0, 0.0])?;
/// assert!(within(&cube, &cube, &pose, 3.0)? && !within(&cube, &cube, &pose, 2.9)?);
/// # Ok::<(), Error>(())
/// ```
pub fn within(a: &dyn Shape, b: &dyn Shape, pose: &Pose, margin: f64) -> Result<bool, Error> {
    let margin = length(margin, "the margin")?;
    Ok(workspaces::with(|it| it.within([a.form(), b.form()], &pose.0, margin)))
}

/// The distance between two convex shapes or, if they overlap, minus the length of the shortest
/// translation that parts them. Round shapes that nearly share an axis may get a depth that is a
/// little too great, and no points.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?;
/// let found = separation(&cube, &cube, &Pose::translation([1.5, 0.25, 0.0])?);
/// assert_eq!((found.distance, found.normal), (-0.5, Some([1.0, 0.0, 0.0])));
/// # Ok::<(), Error>(())
/// ```
pub fn separation(a: &Convex, b: &Convex, pose: &Pose) -> Witness {
    let shapes = [&a.0.shape, &b.0.shape];
    Witness::of_separation(workspaces::with(|it| {
        it.convex.separation(shapes, &pose.0, &mut NoProbe)
    }))
}

/// Every triangle of `a` and triangle of `b` that share a point, in order.
///
/// ```
/// # use nearmiss_collide::*;
/// let triangle = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]])?;
/// assert_eq!(pairs(&triangle, &triangle, &Pose::IDENTITY), [[0, 0]]);
/// # Ok::<(), Error>(())
/// ```
pub fn pairs(a: &Mesh, b: &Mesh, pose: &Pose) -> Vec<[u32; 2]> {
    let mut found = Vec::new();
    workspaces::with(|it| {
        it.meshes.pairs([a.trees(), b.trees()], &pose.0, &mut NoProbe, &mut found)
    });
    found.sort_unstable();
    found
}

/// A point, a normal and a depth for each of their [`pairs`].
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// let found = contacts(&cube, &cube, &Pose::translation([0.5, 0.25, 1.75])?);
/// assert!(found.len() > 3 && found.iter().all(|it| (it.depth - 0.25).abs() < 1e-9));
/// # Ok::<(), Error>(())
/// ```
pub fn contacts(a: &Mesh, b: &Mesh, pose: &Pose) -> Vec<Contact> {
    let (pairs, mut found) = (pairs(a, b, pose), Vec::new());
    let (meshes, connectivity) = ([a, b].map(Mesh::geometry), [a, b].map(Mesh::connectivity));
    workspaces::with(|it| it.manifold.derive(meshes, connectivity, &pose.0, &pairs, &mut found));
    let contacts = found.into_iter().zip(pairs).map(|(it, triangles)| Contact {
        point: it.point.into(),
        normal: it.normal.into(),
        depth: it.depth,
        triangles,
    });
    contacts.collect()
}

/// The point of the surface of `b` that lies deepest in the solid of `a`, as its
/// [signed distance](Mesh::signed_distance). That is right to 10⁻⁶ of the smaller diagonal. `None`
/// if no point is inside.
///
/// ```
/// # use nearmiss_collide::*;
/// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
/// let deepest = penetration(&cube, &cube, &Pose::translation([1.75, 0.0, 0.0])?)?.unwrap();
/// assert!((deepest.distance + 0.25).abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
pub fn penetration(a: &Mesh, b: &Mesh, pose: &Pose) -> Result<Option<Witness>, Error> {
    let meshes = [a.trees(), b.trees()];
    let depth = workspaces::with(|it| it.meshes.penetration(meshes, &pose.0, &mut NoProbe));
    let depth = depth.map_err(input)?;
    let point = depth.point.filter(|_| depth.value > 0.0);
    Ok(point.map(|point| Witness::of_reading(point, -depth.value, &depth)))
}
