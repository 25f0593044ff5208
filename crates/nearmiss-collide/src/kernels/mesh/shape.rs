//! A mesh with its trees. Each is built once, when a query first needs it.

use std::sync::OnceLock;

use fearless_simd::Level;
use nearmiss_geometry::solid::{self, Defect, Reading};
use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{self as geometry, Probe, Vec3};

use super::solid::{Inside, Solid};
use super::tree::{LeafVertices, Side, Tree};
use super::{Options, Update, build, self_pairs};
use crate::kernels::on_live_pool;

/// A triangle mesh that is ready for queries.
///
/// The queries on its solid need more than those on its surface. That is built by the first such
/// query, or beforehand by [`prepare_solid`](Self::prepare_solid).
pub struct Mesh {
    geometry: geometry::Mesh,
    options: Options,
    level: Level,
    surface: OnceLock<Tree>,
    /// A vertex of each connected piece of the surface.
    pieces: OnceLock<Vec<u32>>,
    leaf_vertices: OnceLock<Vec<LeafVertices>>,
    shells: OnceLock<Result<Shells, Defect>>,
    /// `None` where the shells are the boundary as they are.
    boundary: OnceLock<Result<Option<Boundary>, Defect>>,
}

/// The closed shells, which tell what is inside.
struct Shells {
    closed: solid::Shells,
    /// `None` where they are the surface as it is.
    tree: Option<Tree>,
    pieces: Vec<u32>,
    is_nearly_closed: bool,
}

/// What is left of the shells without their inner faces.
struct Boundary {
    geometry: geometry::Mesh,
    tree: Tree,
    pieces: Vec<u32>,
}

/// Builds outside the cell's lock. A build uses rayon, so its thread may take up another query on
/// this mesh meanwhile.
#[inline]
fn once<T: Send>(cell: &OnceLock<T>, build: impl FnOnce() -> T + Send) -> &T {
    #[cold]
    #[inline(never)]
    fn fill<T: Send>(cell: &OnceLock<T>, build: impl FnOnce() -> T + Send) -> &T {
        let built = on_live_pool(build);
        cell.get_or_init(|| built)
    }
    cell.get().unwrap_or_else(|| fill(cell, build))
}

impl Mesh {
    /// Builds the tree of the surface, on the current rayon pool.
    pub fn new(geometry: geometry::Mesh) -> Self {
        let mesh = Self::unprepared(geometry, Options::default());
        mesh.prepare_surface();
        mesh
    }

    /// Builds nothing yet.
    pub fn unprepared(geometry: geometry::Mesh, options: Options) -> Self {
        Self {
            geometry,
            options,
            level: options.simd.level(),
            surface: OnceLock::new(),
            pieces: OnceLock::new(),
            leaf_vertices: OnceLock::new(),
            shells: OnceLock::new(),
            boundary: OnceLock::new(),
        }
    }

    /// Its vertices and triangles.
    pub fn geometry(&self) -> &geometry::Mesh {
        &self.geometry
    }

    /// Builds what the queries on two surfaces need.
    pub fn prepare_surface(&self) {
        self.surface();
    }

    /// Builds what `self_pairs` needs.
    pub fn prepare_self_pairs(&self) {
        self.leaf_vertices();
    }

    /// Builds what `overlap` needs, or tells why the mesh has no inside.
    pub fn prepare_inside(&self) -> Result<(), Defect> {
        self.inside().map(|_| ())
    }

    /// Builds what `penetration` and `signed_distance` need too.
    pub fn prepare_solid(&self) -> Result<(), Defect> {
        self.solid().map(|_| ())
    }

    /// Builds what `penetration` needs of mesh B, which need not bound a solid.
    pub fn prepare_outer_surface(&self) {
        self.outer_surface();
    }

    /// Takes on the vertices of another frame of the same mesh, and brings all that is built up to
    /// date. A seam may have opened, or a fold passed through a wall, so a solid is found again.
    ///
    /// # Panics
    /// If the frame has another number of vertices.
    pub fn deform(&mut self, frame: &geometry::Mesh, update: Update) {
        self.geometry.follow(frame);
        if let Some(tree) = self.surface.take() {
            self.surface = self.tree(&self.geometry, Some((tree, &self.geometry)), update).into();
        }
        if self.pieces.take().is_some() {
            self.pieces = self.geometry.one_of_each_piece().into();
        }
        if update == Update::Rebuild && self.leaf_vertices.take().is_some() {
            self.leaf_vertices();
        }
        if let Some(old) = self.shells.take() {
            self.shells = self.find_shells(old.ok(), update).into();
        }
        if let Some(old) = self.boundary.take() {
            self.boundary = self.find_boundary(old.ok().flatten(), update).into();
        }
    }

    /// The heap bytes of the geometry, and of all that is built so far.
    pub fn memory_bytes(&self) -> usize {
        let shells = self.shells.get().into_iter().flatten().map(
            |Shells { closed, tree, pieces, .. }| {
                let of_tree = tree.as_ref().map_or(0, Tree::memory_bytes);
                closed.mesh.memory_bytes()
                    + closed.interior.memory_bytes()
                    + of_tree
                    + size_of_val(&**pieces)
            },
        );
        let boundary = self.boundary.get().into_iter().flatten().flatten().map(|boundary| {
            boundary.geometry.memory_bytes()
                + boundary.tree.memory_bytes()
                + size_of_val(&*boundary.pieces)
        });
        self.geometry.memory_bytes()
            + self.surface.get().map_or(0, Tree::memory_bytes)
            + self.pieces.get().map_or(0, |pieces| size_of_val(&**pieces))
            + self.leaf_vertices.get().map_or(0, |vertices| size_of_val(&**vertices))
            + shells.chain(boundary).sum::<usize>()
    }

    /// For a picture: the surface's boxes at a depth of its tree, with those of any leaf above it.
    pub fn boxes_at_depth(&self, depth: u32) -> Vec<Outline> {
        self.surface().tree.level(depth)
    }

    /// The distance of a point from the solid's boundary, negative inside, with the outward normal.
    /// `known` is another point with its signed distance, which speeds the search up if it is near.
    #[inline]
    pub fn signed_distance(
        &self,
        point: &Vec3,
        known: Option<(&Vec3, f64)>,
        probe: &mut impl Probe,
    ) -> Result<Reading, Defect> {
        Ok(self.solid()?.read(point, known, probe).0)
    }

    /// Into how many tasks [`Workspace::self_pairs`](crate::kernels::Workspace::self_pairs) can be
    /// split.
    pub fn self_pair_tasks(&self) -> usize {
        self.surface().tree.nodes.len()
    }

    #[inline]
    fn side<'a>(&self, tree: &'a Tree, mesh: &'a geometry::Mesh) -> Side<'a> {
        Side { level: self.level, tree, mesh }
    }

    #[inline]
    pub(super) fn surface(&self) -> Side<'_> {
        self.side(once(&self.surface, || build::tree(self.options, &self.geometry)), &self.geometry)
    }

    pub(super) fn leaf_vertices(&self) -> &[LeafVertices] {
        once::<Vec<_>>(&self.leaf_vertices, || self_pairs::leaf_vertices(self.surface()))
    }

    #[inline]
    fn shells(&self) -> Result<&Shells, Defect> {
        once(&self.shells, || self.find_shells(None, Update::Rebuild))
            .as_ref()
            .map_err(Defect::clone)
    }

    #[inline]
    pub(super) fn inside(&self) -> Result<Inside<'_>, Defect> {
        let Shells { closed, tree, pieces, .. } = self.shells()?;
        let shells =
            tree.as_ref().map_or_else(|| self.surface(), |tree| self.side(tree, &closed.mesh));
        Ok(Inside { shells, interior: &closed.interior, pieces })
    }

    #[inline]
    pub(super) fn solid(&self) -> Result<Solid<'_>, Defect> {
        let inside = self.inside()?;
        Ok(match once(&self.boundary, || self.find_boundary(None, Update::Rebuild)) {
            Ok(None) => Solid { inside, boundary: inside.shells, pieces: inside.pieces },
            Ok(Some(own)) => {
                Solid { inside, boundary: self.side(&own.tree, &own.geometry), pieces: &own.pieces }
            }
            Err(defect) => return Err(defect.clone()),
        })
    }

    #[inline]
    pub(crate) fn is_nearly_closed(&self) -> bool {
        self.shells().is_ok_and(|shells| shells.is_nearly_closed)
    }

    /// The boundary if the mesh is nearly closed, and otherwise the surface; with a vertex of each
    /// of its pieces.
    pub(super) fn outer_surface(&self) -> (Side<'_>, &[u32]) {
        match self.is_nearly_closed().then(|| self.solid()) {
            Some(Ok(solid)) => (solid.boundary, solid.pieces),
            Some(Err(_)) | None => {
                (self.surface(), once::<Vec<_>>(&self.pieces, || self.geometry.one_of_each_piece()))
            }
        }
    }

    fn find_shells(&self, old: Option<Shells>, update: Update) -> Result<Shells, Defect> {
        let closed = solid::Shells::of(&self.geometry)?;
        let (old_tree, old_mesh) = old.map(|old| (old.tree, old.closed.mesh)).unzip();
        let tree = (closed.mesh.indices() != self.geometry.indices())
            .then(|| self.tree(&closed.mesh, old_tree.flatten().zip(old_mesh.as_ref()), update));
        Ok(Shells {
            tree,
            pieces: closed.mesh.one_of_each_piece(),
            is_nearly_closed: closed.is_nearly_closed(),
            closed,
        })
    }

    fn find_boundary(
        &self,
        old: Option<Boundary>,
        update: Update,
    ) -> Result<Option<Boundary>, Defect> {
        let Some(geometry) = solid::Solid::around(self.shells()?.closed.clone())?.cut else {
            return Ok(None);
        };
        let (old_tree, old_mesh) = old.map(|old| (old.tree, old.geometry)).unzip();
        let tree = self.tree(&geometry, old_tree.zip(old_mesh.as_ref()), update);
        Ok(Some(Boundary { pieces: geometry.one_of_each_piece(), geometry, tree }))
    }

    /// Refits the tree of an earlier frame if that is asked for and its triangles are the same.
    fn tree(
        &self,
        mesh: &geometry::Mesh,
        old: Option<(Tree, &geometry::Mesh)>,
        update: Update,
    ) -> Tree {
        let is_alike =
            |old: &geometry::Mesh| std::ptr::eq(old, mesh) || old.indices() == mesh.indices();
        match old.filter(|(_, old)| update == Update::Refit && is_alike(old)) {
            Some((tree, _)) => build::refit(self.options, tree, mesh),
            None => build::tree(self.options, mesh),
        }
    }
}
