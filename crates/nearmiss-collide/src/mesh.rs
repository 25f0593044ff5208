//! A triangle mesh, and the queries on it alone.

use std::fmt;
use std::sync::{Arc, OnceLock};

use nearmiss_geometry::solid::Defect;
use nearmiss_geometry::{self as geometry, Connectivity, NoProbe, Vec3};

use crate::error::{Error, input, vector};
use crate::kernels::{self, on_live_pool};
use crate::{Witness, workspaces};

/// A triangle mesh that is ready for queries.
///
/// It may be any soup of triangles. The queries on its inside take the union of its shells, with
/// seams closed, holes capped and faces turned outward. The first of them builds that solid.
///
/// ```
/// # use nearmiss_collide::*;
/// let triangle = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]])?;
/// assert!(intersect(&triangle, &triangle, &Pose::translation([1.0, 0.0, 0.0])?));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(Arc<Built>);

struct Built {
    trees: kernels::Mesh,
    /// For facets that came with three vertices each, and are kept compacted: the indices as given.
    loose: Option<OnceLock<Vec<[u32; 3]>>>,
    /// With one index for each point. `None` if it has that already.
    welded: OnceLock<Option<kernels::Mesh>>,
    connectivity: OnceLock<Connectivity>,
    probes: OnceLock<Probes>,
    radius: OnceLock<f64>,
}

/// The vertices that tell whether a piece of the mesh lies in a solid that it does not touch.
struct Probes {
    of_pieces: Vec<Vec3>,
    /// For a single piece, its extremes along the axes. If one is outside, all of it is.
    extremes: Vec<Vec3>,
}

/// Builds outside the cell's lock, since a thread that waits in rayon may ask for the same again.
pub(crate) fn lazily<T: Send>(cell: &OnceLock<T>, build: impl FnOnce() -> T + Send) -> &T {
    cell.get().unwrap_or_else(|| {
        let built = on_live_pool(build);
        cell.get_or_init(|| built)
    })
}

pub(crate) fn no_solid(defect: Defect) -> Error {
    input(format!("the mesh bounds no solid: it {defect}"))
}

impl Mesh {
    /// Builds one from its vertices, and three indices of them for each triangle.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// use nalgebra::Point3;
    /// let vertices = vec![Point3::origin(), Point3::new(1.0, 0.0, 0.0), Point3::new(0.0, 1.0, 0.0)];
    /// assert!(Mesh::new(vertices.clone(), [[0, 1, 2]]).is_ok());
    /// assert!(Mesh::new(vertices, [[0, 1, 3]]).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(
        vertices: impl IntoIterator<Item: Into<[f64; 3]>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices = vertices.into_iter().map(|it| Vec3::from(it.into())).collect();
        geometry::Mesh::new(vertices, triangles.into_iter().collect()).map(Self::of).map_err(input)
    }

    pub(crate) fn of(mesh: geometry::Mesh) -> Self {
        let corners = mesh.indices().as_flattened().iter().map(|&vertex| vertex as usize);
        let is_loose = corners.eq(0..mesh.vertices().len());
        Self(Arc::new(Built {
            trees: kernels::Mesh::new(if is_loose { mesh.compacted() } else { mesh }),
            loose: is_loose.then(OnceLock::new),
            welded: OnceLock::new(),
            connectivity: OnceLock::new(),
            probes: OnceLock::new(),
            radius: OnceLock::new(),
        }))
    }

    /// Its vertices, in the order in which they were given.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
    /// assert!(cube.vertices().any(|vertex| vertex == [1.0, 1.0, 1.0]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 3]> + '_ {
        let (vertices, corners) =
            (self.geometry().vertices(), self.geometry().indices().as_flattened());
        let is_loose = self.0.loose.is_some();
        let count = if is_loose { corners.len() } else { vertices.len() };
        (0..count).map(move |at| vertices[if is_loose { corners[at] as usize } else { at }].into())
    }

    /// Its triangles, likewise. Answers count them from 0.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
    /// assert_eq!(cube.triangles().len(), 12);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn triangles(&self) -> &[[u32; 3]] {
        let indices = self.geometry().indices();
        let given = || (0..indices.len() as u32).map(|id| [0, 1, 2].map(|k| 3 * id + k)).collect();
        self.0.loose.as_ref().map_or(indices, |cell| cell.get_or_init(given))
    }

    /// How far a point is from the boundary of its solid, negative inside. The first of the two
    /// points is the nearest one of the boundary.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let cube = Convex::cuboid([2.0; 3])?.to_mesh()?;
    /// assert_eq!(cube.signed_distance([0.75, 0.0, 0.0])?.distance, -0.25);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn signed_distance(&self, point: impl Into<[f64; 3]>) -> Result<Witness, Error> {
        let point = vector(point, "the point")?;
        let reading = self.0.trees.signed_distance(&point, None, &mut NoProbe).map_err(no_solid)?;
        Ok(Witness::of_reading(point, reading.value, &reading))
    }

    /// The pairs of its triangles that meet anywhere but in a corner or an edge that they share, in
    /// order.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let flat = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
    /// let upright = [[1.0, 1.0, -1.0], [1.0, 1.0, 1.0], [2.0, 1.0, 1.0]];
    /// assert_eq!(Mesh::new([flat, upright].concat(), [[0, 1, 2], [3, 4, 5]])?.self_pairs(), [[0, 1]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn self_pairs(&self) -> Vec<[u32; 2]> {
        let welded = lazily(&self.0.welded, || {
            let indices = Some(self.geometry().welded_indices())
                .filter(|it| it != self.geometry().indices())?;
            geometry::Mesh::new(self.geometry().vertices().into(), indices)
                .ok()
                .map(kernels::Mesh::new)
        });
        let (mesh, mut found) = (welded.as_ref().unwrap_or(self.trees()), Vec::new());
        let tasks = 0..mesh.self_pair_tasks();
        workspaces::with(|it| it.meshes.self_pairs(mesh, tasks, &mut NoProbe, &mut found));
        found.iter_mut().for_each(|pair| pair.sort_unstable());
        found.sort_unstable();
        found
    }

    #[inline]
    pub(crate) fn trees(&self) -> &kernels::Mesh {
        &self.0.trees
    }

    #[inline]
    pub(crate) fn geometry(&self) -> &geometry::Mesh {
        self.0.trees.geometry()
    }

    /// How far its triangles reach from the centre of its box.
    pub(crate) fn radius(&self) -> f64 {
        *self.0.radius.get_or_init(|| {
            let (corners, centre) =
                (self.geometry().triangles().flatten(), self.geometry().bounds().centre());
            corners.map(|it| (it - centre).norm()).fold(0.0, f64::max)
        })
    }

    pub(crate) fn connectivity(&self) -> &Connectivity {
        lazily(&self.0.connectivity, || Connectivity::of(self.geometry()))
    }

    /// Whether its solid holds a point.
    pub(crate) fn holds(&self, point: &Vec3) -> bool {
        self.may_hold(point) && self.0.trees.encloses(point, &mut NoProbe)
    }

    fn may_hold(&self, point: &Vec3) -> bool {
        let bounds = self.geometry().bounds();
        bounds.min <= *point && *point <= bounds.max
    }

    /// Whether its solid holds a piece of a mesh whose surface it does not touch.
    pub(crate) fn swallows(&self, inner: &Self, pose: &geometry::Pose) -> bool {
        let probes = lazily(&inner.0.probes, || Probes::of(inner.geometry()));
        probes.extremes.iter().all(|it| self.may_hold(&pose.apply(it)))
            && probes.of_pieces.iter().any(|it| self.holds(&pose.apply(it)))
    }
}

impl Probes {
    fn of(mesh: &geometry::Mesh) -> Self {
        let pieces = mesh.one_of_each_piece();
        let ends = [mesh.bounds().min, mesh.bounds().max];
        let extreme = |side: usize| {
            mesh.triangles().flatten().find(|it| it[side % 3] == ends[side / 3][side % 3])
        };
        Self {
            extremes: (0..6).filter(|_| pieces.len() == 1).filter_map(extreme).collect(),
            of_pieces: pieces.into_iter().map(|it| mesh.vertices()[it as usize]).collect(),
        }
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Mesh({} vertices, {} triangles)",
            self.vertices().len(),
            self.geometry().triangle_count()
        )
    }
}
