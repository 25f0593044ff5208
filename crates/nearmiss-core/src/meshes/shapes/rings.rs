//! Closed surfaces made of rings of vertices.
//!
//! Each ring has as many vertices as its length deserves, so triangles keep their size and shape
//! towards a pole, and the total can be any number. By Euler's formula V vertices then give 2V − 4
//! triangles on a sphere, and 2V on a torus.

use std::f64::consts::TAU;

use nearmiss_geometry::{Mesh, Vec3};

use nearmiss_formats::SceneError;

/// The height of an equilateral triangle of side 1: the best ratio of ring spacing to vertex
/// spacing.
const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// The distance between rings at which `vertices` cover `area` with equilateral triangles.
pub(crate) fn ring_spacing(area: f64, vertices: usize) -> f64 {
    (area * ROW_HEIGHT / vertices as f64).sqrt()
}

/// Shares out `vertices` in proportion to the rings' lengths. Each gets at least three.
pub(crate) fn apportion(vertices: usize, lengths: &[f64]) -> Vec<usize> {
    let mut length_left: f64 = lengths.iter().sum();
    let mut left = vertices.max(3 * lengths.len());
    let mut share = |(ring, length): (usize, &f64)| {
        let later = lengths.len() - 1 - ring;
        let fair =
            if later == 0 { left } else { (left as f64 * length / length_left).round() as usize };
        let size = fair.clamp(3, left - 3 * later);
        (left, length_left) = (left - size, length_left - length);
        size
    };
    lengths.iter().enumerate().map(&mut share).collect()
}

#[derive(Clone, Copy)]
struct Ring {
    first: usize,
    size: usize,
    /// 1 if the ring is turned by half a step, so that its vertices face the edges of its
    /// neighbours.
    stagger: usize,
}

impl Ring {
    fn vertex(self, step: usize) -> u32 {
        (self.first + step % self.size) as u32
    }
}

/// A surface that grows ring by ring. Rings that run anticlockwise around +z and follow each other
/// upward face outward.
#[derive(Default)]
pub(crate) struct Rings {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    ends: Option<(Ring, Ring)>,
}

impl Rings {
    /// Adds a ring, given the point at each cosine and sine. A ring of one vertex is a pole.
    pub(crate) fn add(&mut self, size: usize, staggered: bool, point: impl Fn(f64, f64) -> Vec3) {
        let ring = Ring { first: self.vertices.len(), size, stagger: staggered.into() };
        self.vertices.extend((0..size).map(|step| {
            let (sin, cos) =
                libm::sincos(TAU * (2 * step + ring.stagger) as f64 / (2 * size) as f64);
            point(cos, sin)
        }));
        let (first, last) = self.ends.unwrap_or((ring, ring));
        if self.ends.replace((first, ring)).is_some() {
            self.stitch(last, ring);
        }
    }

    /// Adds a circle around the z axis.
    pub(super) fn add_circle(&mut self, size: usize, staggered: bool, radius: f64, z: f64) {
        self.add(size, staggered, |cos, sin| Vec3::new(radius * cos, radius * sin, z));
    }

    /// Joins the last ring to the first.
    pub(crate) fn close_loop(&mut self) {
        if let Some((first, last)) = self.ends {
            self.stitch(last, first);
        }
    }

    pub(super) fn vertices_mut(&mut self) -> &mut [Vec3] {
        &mut self.vertices
    }

    pub(crate) fn into_mesh(self) -> Result<Mesh, SceneError> {
        Ok(Mesh::new(self.vertices, self.triangles)?)
    }

    /// Takes the edges of both rings in the order of their midpoints' angles. Between coaxial
    /// circles that gives the convex hull, so a sphere is convex and no band folds over.
    fn stitch(&mut self, low: Ring, high: Ring) {
        let edges = |ring: Ring| if ring.size == 1 { 0 } else { ring.size };
        let midpoint = |ring: Ring, step: usize, other: Ring| {
            (2 * step + 1 + ring.stagger) as u64 * other.size as u64
        };
        let (mut i, mut j) = (0, 0);
        while i < edges(low) || j < edges(high) {
            // A tie goes to the smaller or the unstaggered ring, so two rings join alike in either
            // order.
            let rank = |ring: Ring, step: usize, other: Ring| {
                (midpoint(ring, step, other), ring.size, ring.stagger)
            };
            if j == edges(high) || i < edges(low) && rank(low, i, high) <= rank(high, j, low) {
                self.triangles.push([low.vertex(i), low.vertex(i + 1), high.vertex(j)]);
                i += 1;
            } else {
                self.triangles.push([low.vertex(i), high.vertex(j + 1), high.vertex(j)]);
                j += 1;
            }
        }
    }
}
