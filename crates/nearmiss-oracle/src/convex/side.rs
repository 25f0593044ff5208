//! The extreme points of one shape, from all its vertices that could be one.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::volume::Aabb;

const CLUSTER: usize = 32;

/// A shape as a core, and a radius around that.
pub(super) struct Side {
    curved: Option<Curved>,
    clusters: Vec<Cluster>,
    pub(super) radius: f64,
    pub(super) reach: f64,
}

/// Some vertices, in a ball.
struct Cluster {
    centre: Vec3,
    radius: f64,
    vertices: Vec<Vec3>,
}

impl Side {
    pub(super) fn new(shape: &Convex) -> Self {
        let (core, radius) = shape.polytope().err().and_then(Curved::core).unzip();
        let (core, mut clusters) = (core.as_ref().unwrap_or(shape).polytope(), Vec::new());
        core.iter().for_each(|polytope| divide(&mut polytope.vertices().to_vec(), &mut clusters));
        Self {
            curved: core.err().copied(),
            clusters,
            radius: radius.unwrap_or(0.0),
            reach: shape.reach(),
        }
    }

    pub(super) fn is_curved(&self) -> bool {
        self.curved.is_some()
    }

    /// That of the core, along a unit vector.
    pub(super) fn support(&self, direction: &Vec3) -> Vec3 {
        if let Some(curved) = &self.curved {
            return curved.support(direction);
        }
        let higher = |best: (f64, Vec3), it: (f64, Vec3)| if it.0 > best.0 { it } else { best };
        let with_height = |vertex: &Vec3| (vertex.dot(direction), *vertex);
        let firsts = self.clusters.iter().map(|cluster| with_height(&cluster.vertices[0]));
        let mut best = firsts.fold((f64::NEG_INFINITY, Vec3::zeros()), higher);
        for Cluster { centre, radius, vertices } in &self.clusters {
            if centre.dot(direction) + radius >= best.0 {
                best = vertices.iter().map(with_height).fold(best, higher);
            }
        }
        best.1
    }
}

fn divide(vertices: &mut [Vec3], clusters: &mut Vec<Cluster>) {
    let bounds = Aabb::around(vertices.iter().copied());
    if vertices.len() <= CLUSTER {
        return clusters.push(Cluster {
            centre: bounds.centre(),
            radius: bounds.size().norm() / 2.0,
            vertices: vertices.into(),
        });
    }
    let (axis, middle) = (bounds.size().imax(), vertices.len() / 2);
    vertices.select_nth_unstable_by(middle, |p, q| p[axis].total_cmp(&q[axis]));
    let (low, high) = vertices.split_at_mut(middle);
    divide(low, clusters);
    divide(high, clusters);
}
