//! A mesh as the pairs see it: features with neighbours (Raghupathi et al. 2004).
//!
//! The features are triangles. The distance between two of them covers their vertices and edges
//! too.

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use nearmiss_geometry::{Mesh, Triangle, Vec3};

use super::SampledFeatures;
use super::guide::Guide;
use super::neighbours::Neighbours;

/// A ball around a triangle, about its centroid. It steers a pair, and decides nothing.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) centre: Vec3,
    pub(super) radius: f64,
}

impl Ball {
    fn around([a, b, c]: Triangle) -> Self {
        let centre = (a + b + c) / 3.0;
        let squared = |corner: Vec3| (corner - centre).norm_squared();
        Self { centre, radius: squared(a).max(squared(b)).max(squared(c)).sqrt() }
    }
}

pub(super) struct Surface {
    pub(super) mesh: Mesh,
    pub(super) neighbours: Neighbours,
    pub(super) guide: Option<Guide>,
    balls: Box<[Ball]>,
    /// Only for a rigid mesh: building it for each frame would cost more than the whole search.
    centroids: Option<ImmutableKdTree<f64, 3>>,
}

impl Surface {
    pub(super) fn new(mesh: &Mesh, deforms: bool, options: &SampledFeatures) -> Self {
        let balls: Box<[Ball]> = mesh.triangles().map(Ball::around).collect();
        let centroids =
            (options.climb && options.centroids && options.nearest && !deforms).then(|| {
                let points: Vec<[f64; 3]> = balls.iter().map(|ball| ball.centre.into()).collect();
                ImmutableKdTree::new_from_slice(&points).ok()
            });
        Self {
            mesh: mesh.clone(),
            // An animation is welded already, and vertices that coincide in just one frame must
            // stay apart.
            neighbours: if deforms {
                Neighbours::new(mesh.indices())
            } else {
                Neighbours::new(&mesh.welded_indices())
            },
            guide: options.guidance.then(|| {
                let margin = if deforms { options.lazy * mesh.diagonal() } else { 0.0 };
                Guide::new(mesh, options.depth, margin)
            }),
            balls,
            centroids: centroids.flatten(),
        }
    }

    pub(super) fn follow(&mut self, frame: &Mesh) {
        self.mesh.follow(frame);
        self.balls
            .iter_mut()
            .zip(frame.triangles())
            .for_each(|(ball, triangle)| *ball = Ball::around(triangle));
        self.guide.iter_mut().for_each(|guide| guide.refit(frame));
    }

    #[inline]
    pub(super) fn ball(&self, face: u32) -> &Ball {
        &self.balls[face as usize]
    }

    /// Of a triangle and its ring, the one whose centroid is nearest to a point.
    #[inline]
    pub(super) fn nearest_around(&self, face: u32, point: &Vec3) -> u32 {
        let measure = |face: u32| ((self.ball(face).centre - point).norm_squared(), face);
        let ring = self.neighbours.ring(face).iter().map(|&other| measure(other));
        ring.fold(measure(face), |best, other| if other.0 < best.0 { other } else { best }).1
    }

    /// The same of the whole mesh, if it has a k-d tree.
    pub(super) fn nearest_anywhere(&self, point: &Vec3) -> Option<u32> {
        let point: [f64; 3] = (*point).into();
        Some(
            self.centroids
                .as_ref()?
                .query(&point)
                .nearest_one::<SquaredEuclidean<f64>>()
                .execute()
                .item,
        )
    }

    pub(super) fn memory_bytes(&self) -> usize {
        // kiddo does not tell its size, so this follows its layout: the points, and a record and a
        // plane for each leaf.
        let of_tree = |tree: &ImmutableKdTree<f64, 3>| {
            tree.size() * (size_of::<[f64; 3]>() + size_of::<u32>())
                + tree.leaf_count() * size_of::<[usize; 2]>()
                + (2 << tree.max_stem_level().max(0)) * size_of::<f64>()
        };
        self.mesh.memory_bytes()
            + self.neighbours.memory_bytes()
            + self.guide.as_ref().map_or(0, Guide::memory_bytes)
            + size_of_val(&*self.balls)
            + self.centroids.as_ref().map_or(0, of_tree)
    }
}
