//! What became of the free bodies of a run, judged by the oracle on their true shapes.

use std::sync::Arc;

use crate::scene::{Mode, Moment, Role, Shape, WorldScene};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3, triangles_intersect};
use nearmiss_oracle::SignedField;

use super::exact_run;
use crate::response::Mass;
use crate::{Context, surface};

/// Two runs have diverged once a body is this share of its size from its place in the other.
pub(crate) const APART: f64 = 0.1;

/// The fixed objects of a world, and after them the free ones.
pub(crate) struct Bodies<'a> {
    scene: &'a WorldScene,
    all: Vec<Body>,
    fixed: usize,
}

struct Body {
    object: usize,
    shape: usize,
    surface: Arc<Mesh>,
    /// See [`heart`].
    centre: Vec3,
    /// The longest side of its box. Infinite for a fixed one.
    size: f64,
}

impl<'a> Bodies<'a> {
    /// `None` if none is free, or if the run does not have a pose for each.
    pub(crate) fn of(scene: &'a WorldScene, run: &[&Moment]) -> Option<Self> {
        let shapes: Vec<_> = scene
            .shapes
            .iter()
            .map(|shape| {
                Some(surface(shape).ok()?).map(|surface| (heart(shape, &surface), surface))
            })
            .collect::<Option<_>>()?;
        let body = |(object, role): (usize, Role)| {
            let (Role::Fixed(shape) | Role::Free { shape, .. }) = role else { return None };
            let (centre, surface) = shapes[shape].clone();
            let size = if matches!(role, Role::Fixed(_)) {
                f64::INFINITY
            } else {
                surface.bounds().size().max()
            };
            Some(Body { object, shape, centre, surface, size })
        };
        let mut all: Vec<Body> =
            scene.objects.iter().map(|object| object.role).enumerate().filter_map(body).collect();
        all.sort_by_key(|body| body.size.is_finite());
        let fixed = all.partition_point(|body| body.size.is_infinite());
        (fixed < all.len() && run.iter().all(|moment| moment.poses.len() == all.len() - fixed))
            .then_some(Self { scene, all, fixed })
    }

    /// In each step, how far the body that is furthest from its place in the exact run is, over its
    /// size.
    pub(crate) fn divergence(&self, run: &[&Moment], exact: &[&Moment]) -> Vec<f64> {
        let apart = |(own, exact): (&&Moment, &&Moment)| {
            let poses = self.all[self.fixed..].iter().zip(own.poses.iter().zip(&exact.poses));
            poses
                .map(|(body, (a, b))| {
                    (a.apply(&body.centre) - b.apply(&body.centre)).norm() / body.size
                })
                .fold(0.0, f64::max)
        };
        run.iter().zip(exact).map(apart).collect()
    }

    /// How many have their centre pass into a fixed object that their class does not ignore.
    pub(crate) fn tunnelled(&self, run: &[&Moment]) -> u64 {
        let passes = |index: usize, body: &Body, wall: &Body| {
            let into_wall = self.scene.objects[wall.object].pose.inverse();
            let path: Vec<Vec3> = run
                .iter()
                .map(|moment| into_wall.apply(&moment.poses[index].apply(&body.centre)))
                .collect();
            let mut near = path
                .windows(2)
                .map(|ends| [ends[0], ends[1], ends[1]])
                .filter(|leg| Aabb::of(leg).overlaps(wall.surface.bounds()));
            self.interact(body, wall)
                && near.any(|leg| {
                    wall.surface.triangles().any(|face| triangles_intersect(&leg, &face))
                })
        };
        let (walls, free) = self.all.split_at(self.fixed);
        free.iter()
            .enumerate()
            .filter(|(index, body)| walls.iter().any(|wall| passes(*index, body, wall)))
            .count() as u64
    }

    /// The greatest depth of a contact, over the smaller free body's size.
    pub(crate) fn penetration(&self, run: &[&Moment]) -> Option<f64> {
        let mut context = Context::new(exact_run::as_backend(), exact_run::as_backend(), 0);
        let class = context.class("all");
        let mut add = |body: &Body| {
            let id = context.add(class);
            context
                .attach(
                    id,
                    self.scene.shapes[body.shape].clone(),
                    self.scene.objects[body.object].pose,
                )
                .ok()
        };
        let parts: Vec<_> = self.all.iter().map(&mut add).collect::<Option<_>>()?;
        let mut deepest = 0.0_f64;
        for moment in run {
            parts[self.fixed..]
                .iter()
                .zip(&moment.poses)
                .for_each(|(&part, &pose)| context.place(part, pose));
            context.collide(self.scene.dt).ok()?;
            for pair in context.all_collisions().chunk_by(|a, b| a.parts == b.parts) {
                let [a, b] = [pair[0].this, pair[0].other].map(|id| &self.all[id.index()]);
                if b.size.is_infinite() || !self.interact(a, b) {
                    continue;
                }
                deepest = pair
                    .iter()
                    .filter_map(|it| it.contact)
                    .fold(deepest, |most, it| most.max(it.depth / a.size.min(b.size)));
            }
        }
        Some(deepest)
    }

    fn interact(&self, a: &Body, b: &Body) -> bool {
        self.scene.modes[self.scene.objects[a.object].class][self.scene.objects[b.object].class]
            != Mode::Ignore
    }
}

/// The centre of mass, or where that lies outside the solid, as in a ring, a point deep inside.
fn heart(shape: &Shape, surface: &Arc<Mesh>) -> Vec3 {
    let (centre, bounds) =
        (Mass::of(shape, 1.0).map_or(Vec3::zeros(), |mass| mass.centre), surface.bounds());
    if !matches!(shape, Shape::Mesh(_)) {
        return centre;
    }
    let shares = (0..729).map(|i| {
        Vec3::new(f64::from(i % 9), f64::from(i / 9 % 9), f64::from(i / 81)).add_scalar(0.5) / 9.0
    });
    let points: Vec<Vec3> = [centre]
        .into_iter()
        .chain(shares.map(|share| bounds.min + bounds.size().component_mul(&share)))
        .collect();
    let field = SignedField::new(surface);
    let depths: Vec<f64> = field
        .iter()
        .flat_map(|field| points.iter().map(|point| -field.read(point).0.value))
        .collect();
    let deepest = (0..depths.len())
        .filter(|&i| depths[0] <= 0.0 && depths[i] > 0.0)
        .max_by(|&i, &j| depths[i].total_cmp(&depths[j]));
    points[deepest.unwrap_or(0)]
}
