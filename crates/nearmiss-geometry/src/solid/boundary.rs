//! The boundary of the union of some shells.
//!
//! Triangles are cut where others meet them. What is inside is then the same all over either side
//! of a piece, so one ray tells both. A piece with solid on both sides is dropped. Of pieces that
//! lie on each other, the first triangle's is kept.

use std::borrow::Cow;

use rayon::prelude::*;

use super::box_tree::BoxTree;
use super::knives::Target;
use super::ray::{covering, ray_bounds, upward_crossing};
use super::{Defect, Shells};
use crate::edges::Edges;
use crate::polygon::{Prism, centre, fan};
use crate::volume::Aabb;
use crate::{Mesh, Triangle, Vec3, rounding_slack};

/// Faces that were drawn on each other part by up to this share of their coordinates once they are
/// saved as `f32`.
const SINGLE_ROUNDING: f64 = 1.0 / 524_288.0;

/// No rounding of a file is taken to be more than this share of the diagonal.
const MOST_ROUNDING: f64 = 1.0 / 8192.0;

/// Shells, and the boundary of their union.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solid {
    /// They tell what is inside.
    pub shells: Shells,
    /// `None` if it is the shells as they are. Its faces point outward, and its sheets come last.
    /// Where it was cut, it is closed only up to rounding.
    pub cut: Option<Mesh>,
    /// The triangles of the boundary that have solid behind them.
    faces: usize,
}

/// What a piece of a triangle is to the solid.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Outward,
    Inward,
    Sheet,
    Dropped,
}

impl Solid {
    /// Searches the mesh for where it meets itself, on the current rayon pool.
    pub fn of(mesh: &Mesh) -> Result<Self, Defect> {
        Self::around(Shells::of(mesh)?)
    }

    /// The surface of a mesh that need not bound a solid. If it is nearly closed, that is the
    /// boundary, without inner faces.
    pub fn surface(mesh: &Mesh) -> Cow<'_, Mesh> {
        let shells = Shells::of(mesh).ok().filter(Shells::is_nearly_closed);
        let solid = shells.and_then(|shells| Self::around(shells).ok());
        solid
            .map_or(Cow::Borrowed(mesh), |solid| Cow::Owned(solid.cut.unwrap_or(solid.shells.mesh)))
    }

    /// What distances and depths are measured to.
    pub fn boundary(&self) -> &Mesh {
        self.cut.as_ref().unwrap_or(&self.shells.mesh)
    }

    /// The boundary without its sheets.
    pub fn faces(&self) -> impl Iterator<Item = Triangle> + Clone {
        self.boundary().triangles().take(self.faces)
    }

    /// The volume.
    pub fn volume(&self) -> f64 {
        let centre = self.boundary().bounds().centre();
        self.faces().map(|[a, b, c]| (a - centre).dot(&(b - a).cross(&(c - a)))).sum::<f64>() / 6.0
    }

    /// The same, from shells that are at hand.
    pub fn around(shells: Shells) -> Result<Self, Defect> {
        let (mesh, count) = (&shells.mesh, shells.mesh.triangle_count());
        let (cutter, met) = Cutter::new(&shells);
        let mut roles = cutter.roles_of_unmet(&met);
        let pieces: Vec<_> =
            met.par_iter().map(|(id, knives)| cutter.pieces(*id, knives)).collect();
        let (mut vertices, mut faces, mut sheets) =
            (mesh.vertices().to_vec(), Vec::new(), Vec::new());
        let mut keep = |[a, b, c]: [u32; 3], role| match role {
            Role::Outward => faces.push([a, b, c]),
            Role::Inward => faces.push([a, c, b]),
            Role::Sheet => sheets.push([a, b, c]),
            Role::Dropped => {}
        };
        for (&(id, _), pieces) in met.iter().zip(pieces) {
            if pieces.iter().all(|piece| piece.1 == pieces[0].1) {
                roles[id as usize] = pieces.first().map_or(Role::Dropped, |piece| piece.1);
                continue;
            }
            for (polygon, role) in pieces.into_iter().filter(|piece| piece.1 != Role::Dropped) {
                let corners: Vec<u32> = (vertices.len() as u32..).take(polygon.len()).collect();
                fan(&corners).for_each(|face| keep(face, role));
                vertices.extend(polygon);
            }
        }
        if roles.iter().all(|&role| role == Role::Outward) {
            return Ok(Self { shells, cut: None, faces: count });
        }
        mesh.indices().iter().zip(roles).for_each(|(&face, role)| keep(face, role));
        vertices.shrink_to_fit();
        let cut =
            Mesh::new(vertices, [&faces[..], &sheets].concat()).ok().filter(|_| !faces.is_empty());
        Ok(Self { shells, cut: Some(cut.ok_or(Defect::Flat)?), faces: faces.len() })
    }
}

/// How far the file may have parted two faces: by `f32`, or by twice the last decimal place that
/// its coordinates use.
fn file_rounding(mesh: &Mesh) -> f64 {
    let is_whole = |x: f64| (x - x.round()).abs() < 1e-4;
    let has_places =
        |&scale: &f64| mesh.triangles().flatten().all(|it| it.iter().all(|x| is_whole(x * scale)));
    let (decimal, most) = (
        (0..=9).map(|places| 10_f64.powi(places)).find(has_places),
        MOST_ROUNDING * mesh.diagonal(),
    );
    let decimal =
        decimal.map(|scale| 2.0 / scale).filter(|&rounding| rounding <= most).unwrap_or(0.0);
    (SINGLE_ROUNDING * mesh.reach()).min(most / 8.0).max(decimal)
}

/// A triangle, and those that meet it.
type Met = (u32, Vec<u32>);

struct Cutter<'a> {
    shells: &'a Shells,
    tree: BoxTree,
    tolerance: f64,
}

impl<'a> Cutter<'a> {
    /// The tolerance is that of `f64`, unless faces that abut were parted by the file's rounding.
    /// Then it is the file's.
    fn new(shells: &'a Shells) -> (Self, Vec<Met>) {
        let (mesh, tight) = (&shells.mesh, rounding_slack(shells.mesh.reach()));
        let tolerance = file_rounding(mesh).max(tight);
        let mut cutter =
            Self { shells, tree: BoxTree::over(mesh.triangles().map(Aabb::around)), tolerance };
        let met: Vec<Met> = (0..mesh.triangle_count() as u32)
            .into_par_iter()
            .filter_map(|id| cutter.met(id))
            .collect();
        if met.par_iter().any(|met| cutter.faces_a_slit(met, tight)) {
            return (cutter, met);
        }
        cutter.tolerance = tight;
        let met = met.par_iter().filter_map(|&(id, _)| cutter.met(id)).collect();
        (cutter, met)
    }

    fn target(&self, id: u32) -> Target {
        Target::new(self.shells.mesh.triangle(id), self.tolerance)
    }

    fn met(&self, id: u32) -> Option<Met> {
        let (target, mut knives) = (self.target(id), Vec::new());
        self.tree.visit(&Aabb::of(&target.corners).grown(self.tolerance), |other| {
            knives.extend(
                (other != id && target.is_met_by(&self.shells.mesh.triangle(other)))
                    .then_some(other),
            );
        });
        knives.sort_unstable();
        (!knives.is_empty()).then_some((id, knives))
    }

    /// Whether a triangle lies face to face on another, with more than `tight` between them.
    fn faces_a_slit(&self, (id, knives): &Met, tight: f64) -> bool {
        let target = self.target(*id);
        knives.iter().map(|&other| self.shells.mesh.triangle(other)).any(|knife| {
            let (prism, plane) = (Prism::of(&knife), &target.prism.plane);
            // Faces along the axes round alike, so a slit between those was drawn.
            prism.plane.normal.dot(&plane.normal) < 0.0
                && (plane.normal.amax() < 1.0
                    || plane.height(&knife[0]) < SINGLE_ROUNDING * self.shells.mesh.reach())
                && target.is_level_with(&knife, &prism)
                && prism.width > 64.0 * self.tolerance
                && target
                    .trace(&knife, &prism, -32.0 * self.tolerance)
                    .iter()
                    .any(|it| plane.height(it) > tight)
        })
    }

    /// Neighbours that nothing meets have one role, which is read on the widest of them. The
    /// others' is left as dropped.
    fn roles_of_unmet(&self, met: &[Met]) -> Vec<Role> {
        let mesh = &self.shells.mesh;
        let mut is_met = vec![false; mesh.triangle_count()];
        met.iter().for_each(|&(id, _)| is_met[id as usize] = true);
        let joins =
            |edge: &[u32]| edge.len() == 2 && edge.iter().all(|&side| !is_met[side as usize / 3]);
        let (region_of, mut widest) =
            (Edges::of(&mesh.welded_indices()).pieces(joins), vec![(0.0, 0); is_met.len()]);
        for (([a, b, c], id), &region) in mesh.triangles().zip(0..).zip(&region_of) {
            let width = (b - a).cross(&(c - a)).norm() / ((b - a).norm() + (c - a).norm());
            if !is_met[id as usize] && width > widest[region as usize].0 {
                widest[region as usize] = (width, id);
            }
        }
        let role = |&(width, id): &(f64, u32)| {
            (width > 0.0)
                .then(|| self.pieces(id, &[]).pop())
                .flatten()
                .map_or(Role::Dropped, |piece| piece.1)
        };
        let roles: Vec<Role> = widest.par_iter().map(role).collect();
        region_of.iter().map(|&region| roles[region as usize]).collect()
    }

    fn pieces(&self, id: u32, knives: &[u32]) -> Vec<(Vec<Vec3>, Role)> {
        let target = self.target(id);
        let cuts =
            knives.iter().flat_map(|&other| target.cuts_by(&self.shells.mesh.triangle(other)));
        let with_role = |piece: Vec<Vec3>| {
            let role = self.role(id, &target, &centre(&piece));
            (piece, role)
        };
        target.pieces(cuts.collect()).into_iter().map(with_role).collect()
    }

    /// A ray leaves the spot along the axis nearest to the normal. From just behind, it also
    /// crosses all that lies on the spot.
    fn role(&self, id: u32, target: &Target, spot: &Vec3) -> Role {
        let axis = target.prism.plane.normal.iamax();
        let upright =
            |point: &Vec3| Vec3::new(point[(axis + 1) % 3], point[(axis + 2) % 3], point[axis]);
        let (mut ahead, mut level) = (Vec::new(), Vec::new());
        self.tree.visit(
            &ray_bounds(&(spot - Vec3::ith(axis, 4.0 * self.tolerance)), axis),
            |other| {
                let corners = self.shells.mesh.triangle(other);
                let (seen, spot) = (corners.each_ref().map(upright), upright(spot));
                match covering(&seen, &spot) {
                    0 => {}
                    turn if other == id || target.is_level_with(&corners, &Prism::of(&corners)) => {
                        level.push((other, turn.into()));
                    }
                    _ => ahead.push((other, upward_crossing(&seen, &spot))),
                }
            },
        );
        let is_inside = |more: &[(u32, i32)]| {
            self.shells
                .interior
                .encloses(|found| ahead.iter().chain(more).for_each(|&(id, turn)| found(id, turn)))
        };
        match (is_inside(&level), is_inside(&[])) {
            _ if level.iter().any(|&(other, _)| other < id) => Role::Dropped,
            (false, false) if (id as usize) < self.shells.starts[0] => Role::Sheet,
            (false, false) | (true, true) => Role::Dropped,
            (behind, _) if behind == (target.prism.plane.normal[axis] > 0.0) => Role::Outward,
            _ => Role::Inward,
        }
    }
}
