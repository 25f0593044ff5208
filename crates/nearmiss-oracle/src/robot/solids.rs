//! The distance between two parts.

use std::sync::Arc;

use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::Shape;
use nearmiss_geometry::solid::Shells;
use nearmiss_geometry::volume::Obb;
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::curved;
use crate::tree::{Bounds, Node};
use crate::{ConvexOracle, PairOracle};

pub(super) struct Solid {
    form: Form,
    pub(super) bounds: Bounds,
}

enum Form {
    Curved(Curved),
    Surface(Box<Surface>),
}

struct Surface {
    mesh: Arc<Mesh>,
    root: Arc<Node>,
    shells: Option<(Shells, Node)>,
    /// A point of each piece.
    pieces: Vec<Vec3>,
}

impl Surface {
    fn holds(&self, point: &Vec3) -> bool {
        self.shells
            .as_ref()
            .is_some_and(|(it, root)| crate::solid::holds(it, root, &Pose::IDENTITY, point))
    }
}

impl Solid {
    /// For a cloud, the sphere of one point. A link is solid however large its holes are.
    pub(super) fn new(shape: &Shape, is_link: bool) -> Self {
        let curved = match shape {
            Shape::Cloud { radius, .. } => Some(Curved::Sphere(*radius)),
            Shape::Convex(convex) => convex.polytope().err().copied(),
            Shape::Mesh(_) => None,
        };
        let Some(mesh) = shape.surface() else {
            let curved = curved.unwrap_or(Curved::Sphere(0.0));
            let corners =
                Obb::new(Convex::Curved(curved).bounds().size() / 2.0, &Pose::IDENTITY).corners();
            let bounds = Bounds::along([Vec3::x(), Vec3::y(), Vec3::z()], corners.into_iter());
            return Self { form: Form::Curved(curved), bounds };
        };
        let root = Arc::new(Node::root(&mesh));
        let pieces = match shape {
            Shape::Convex(convex) => vec![convex.centre()],
            Shape::Mesh(_) | Shape::Cloud { .. } => {
                mesh.one_of_each_piece().iter().map(|&it| mesh.vertices()[it as usize]).collect()
            }
        };
        let shells = Shells::of(&mesh).ok().filter(|it| is_link || it.is_nearly_closed());
        let shells = shells.map(|it| (Node::root(&it.mesh), it)).map(|(root, it)| (it, root));
        Self {
            bounds: root.bounds,
            form: Form::Surface(Surface { mesh, root, shells, pieces }.into()),
        }
    }

    /// A lower bound on the distance of another, at a pose in this one's frame.
    pub(super) fn gap(&self, other: &Self, pose: &Pose) -> f64 {
        let rounder = |solid: &Self, other: &Self, pose: &Pose| match &solid.form {
            Form::Curved(shape) => curved::to_box(shape, &other.bounds.posed(pose)),
            Form::Surface(_) => 0.0,
        };
        let boxes = self.bounds.gap(&other.bounds.posed(pose)).0;
        boxes.max(rounder(self, other, pose)).max(rounder(other, self, &pose.inverse()))
    }

    /// The distance itself. Any up to `enough` will do, and one above `limit` may be too great.
    pub(super) fn distance(&self, other: &Self, pose: &Pose, wanted: [f64; 2]) -> f64 {
        let back = pose.inverse();
        match (&self.form, &other.form) {
            (Form::Surface(a), Form::Surface(b)) => {
                let swallows = |outer: &Surface, inner: &Surface, pose: &Pose| {
                    inner.pieces.iter().any(|point| outer.holds(&pose.apply(point)))
                };
                if swallows(a, b, pose) || swallows(b, a, &back) {
                    return 0.0;
                }
                let pair = PairOracle {
                    meshes: [&a.mesh, &b.mesh],
                    roots: [a.root.clone(), b.root.clone()],
                };
                pair.distance_between(pose, wanted).distance
            }
            (Form::Curved(_), Form::Surface(surface)) if surface.holds(back.translation()) => 0.0,
            (Form::Curved(shape), Form::Surface(it)) => {
                curved::to_mesh(shape, (&it.mesh, &it.root), pose, wanted)
            }
            (Form::Curved(shape), &Form::Curved(Curved::Sphere(radius))) => {
                let centre = pose.translation();
                ((centre - curved::nearest(shape, centre)).norm() - radius).max(0.0)
            }
            (Form::Surface(_) | Form::Curved(Curved::Sphere(_)), Form::Curved(_)) => {
                other.distance(self, &back, wanted)
            }
            (&Form::Curved(a), &Form::Curved(b)) => {
                // Projecting on each in turn mostly gives bounds that settle it.
                let there = |point: Vec3| pose.apply(&curved::nearest(&b, &back.apply(&point)));
                let mut point = Vec3::zeros();
                for _ in 0..30 {
                    let other = there(point);
                    point = curved::nearest(&a, &other);
                    let (way, upper) = (other - point, (other - point).norm());
                    let lower =
                        way.dot(&(pose.apply(&b.support(&back.rotate(&-way))) - a.support(&way)));
                    if upper <= wanted[0] || lower > wanted[1] * upper {
                        return upper;
                    }
                }
                ConvexOracle::new([&Convex::Curved(a), &Convex::Curved(b)])
                    .separation(pose)
                    .gap
                    .max(0.0)
            }
        }
    }
}
