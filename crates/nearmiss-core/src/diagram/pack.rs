//! From a diagram to what is stored of it, in a bounded number of triangles.

use std::sync::Arc;

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};
use nearmiss_results::{FailureView, Piece, Surface};

use super::simplify::{self, MOST_TRIANGLES};
use super::{Body, Diagram, Form};
use crate::scene::spread;

/// A mesh of up to so many triangles is stored as it is. A curved shape has no more.
const FEW_TRIANGLES: usize = 800;
/// The true triangles that are kept of a larger one.
const IN_A_PATCH: usize = 160;
const MOST_PATCHES: usize = 4;
/// Those that the failure is about are kept first, and then the nearest.
const MOST_BODIES: usize = 100;

/// Stores diagrams, and simplifies a mesh once for all that share it.
#[doc(hidden)]
pub struct Packer {
    /// For the large meshes of one diagram together.
    triangles: usize,
    known: Vec<(Arc<Mesh>, Arc<Surface>)>,
}

impl Packer {
    /// One that leaves the large meshes of a diagram about so many triangles in all.
    pub fn new(triangles: usize) -> Self {
        Self { triangles, known: Vec::new() }
    }

    /// The view, without its trial, sample and finding, and the surfaces that it needs.
    pub fn pack(&mut self, mut diagram: Diagram) -> (FailureView, Vec<Arc<Surface>>) {
        let (focus, radius) = diagram.camera();
        let is_large = |body: &&Body| match &body.form {
            Form::Mesh(mesh) => mesh.triangle_count() > FEW_TRIANGLES,
            Form::Cloud(points) => points.len() > FEW_TRIANGLES,
        };
        let share = self.triangles / diagram.bodies.iter().filter(is_large).count().max(1);
        let share = share.clamp(FEW_TRIANGLES / 2, MOST_TRIANGLES);
        // The bits of numbers that are not negative are in their order.
        diagram.bodies.sort_by_cached_key(|body| {
            (!body.is_involved, distance(&body.bounds(), &focus).to_bits())
        });
        if diagram.bodies.len() > MOST_BODIES {
            let count = diagram.bodies.len();
            diagram.caption += &format!(" The nearest {MOST_BODIES} of {count} shapes are drawn.");
        }
        let (mut pieces, mut surfaces) = (Vec::new(), Vec::new());
        for (rank, body) in diagram.bodies.iter().take(MOST_BODIES).enumerate() {
            let whole = self.whole(&body.form, share);
            let patch = match &body.form {
                Form::Mesh(mesh) if is_large(&body) && body.is_involved && rank < MOST_PATCHES => {
                    Some(simplify::patch(mesh, &body.pose.inverse().apply(&focus), IN_A_PATCH))
                }
                Form::Mesh(_) | Form::Cloud(_) => None,
            };
            let (turn, shift) = (body.pose.rotation(), body.pose.translation());
            pieces.push(Piece {
                role: body.role,
                is_involved: body.is_involved,
                surface: whole.id,
                is_simplified: is_large(&body),
                patch: patch.as_ref().map(|(surface, radius)| (surface.id, *radius)),
                pose: std::array::from_fn(|i| match i % 4 {
                    3 => shift[i / 4],
                    column => turn[(i / 4, column)],
                }),
            });
            surfaces.push(whole);
            surfaces.extend(patch.map(|(surface, _)| surface.into()));
        }
        surfaces.sort_by_key(|surface| surface.id);
        surfaces.dedup_by_key(|surface| surface.id);
        // A mesh that no scene holds is of one sample alone.
        diagram.bodies.clear();
        self.known.retain(|(mesh, _)| Arc::strong_count(mesh) > 1);
        let view = FailureView {
            caption: diagram.caption.trim().into(),
            legend: diagram.legend.map(String::from),
            focus: focus.into(),
            radius,
            across: diagram.across.into(),
            up: diagram.up.into(),
            pieces,
            marks: diagram.marks,
            ..FailureView::default()
        };
        (view, surfaces)
    }

    fn whole(&mut self, form: &Form, most: usize) -> Arc<Surface> {
        let mesh = match form {
            Form::Mesh(mesh) => mesh,
            Form::Cloud(points) => {
                let origin = points.first().copied().unwrap_or_default();
                let points = spread(points, most.max(FEW_TRIANGLES));
                return simplify::rounded(origin, points.into_iter(), Vec::new()).into();
            }
        };
        if let Some((_, surface)) = self.known.iter().find(|(it, _)| Arc::ptr_eq(it, mesh)) {
            return surface.clone();
        }
        let surface = Arc::new(match mesh.triangle_count() {
            count @ ..=FEW_TRIANGLES => simplify::exact(mesh, 0..count),
            _ => simplify::clustered(mesh, most),
        });
        self.known.push((mesh.clone(), surface.clone()));
        surface
    }
}

fn distance(bounds: &Aabb, point: &Vec3) -> f64 {
    (bounds.min - point).sup(&(point - bounds.max)).sup(&Vec3::zeros()).norm()
}
