//! Any bounding volume in one form, for drawing it and measuring how tight it is.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use crate::{Mat3, Vec3};

/// The points within a radius of where some slabs meet. Only a box may have a radius.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// A direction d, with the least and the greatest value of d·p. The first three are
    /// orthonormal.
    slabs: Vec<(Vec3, [f64; 2])>,
    radius: f64,
}

impl Outline {
    /// A box along the orthonormal columns of `axes`, grown by a radius.
    pub fn of_box(centre: &Vec3, axes: &Mat3, half: &Vec3, radius: f64) -> Self {
        let slab = |i: usize| {
            (
                axes.column(i).into(),
                [-half[i], half[i]].map(|side| axes.column(i).dot(centre) + side),
            )
        };
        Self { slabs: (0..3).map(slab).collect(), radius }
    }

    pub(super) fn of_slabs(slabs: Vec<(Vec3, [f64; 2])>) -> Self {
        Self { slabs, radius: 0.0 }
    }

    /// How far the surface is from the faces.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The corners of each face, in order around it.
    pub fn faces(&self) -> Vec<Vec<Vec3>> {
        let corner = |bits: u32| {
            (0..3).map(|i| self.slabs[i].0 * self.slabs[i].1[bits as usize >> i & 1]).sum()
        };
        let mut faces: Vec<Vec<Vec3>> =
            super::Obb::FACES.iter().map(|face| face.map(corner).into()).collect();
        for &(direction, [low, high]) in &self.slabs[3..] {
            cut(&mut faces, direction, high);
            cut(&mut faces, -direction, -low);
        }
        faces
    }

    /// The area of its surface, by Steiner's formula.
    pub fn area(&self) -> f64 {
        let flat = |face: &Vec<Vec3>| {
            face.windows(2)
                .map(|edge| (edge[0] - face[0]).cross(&(edge[1] - face[0])).norm() / 2.0)
                .sum::<f64>()
        };
        let sides: f64 = self.slabs[..3].iter().map(|(_, [low, high])| high - low).sum();
        self.faces().iter().map(flat).sum::<f64>()
            + 2.0 * PI * self.radius * (sides + 2.0 * self.radius)
    }
}

/// Keeps what has d·p ≤ `limit`, and closes it with a new face.
fn cut(faces: &mut Vec<Vec<Vec3>>, direction: Vec3, limit: f64) {
    let mut rim = Vec::new();
    for face in faces.iter_mut() {
        let mut kept = Vec::new();
        for (&from, to) in face.iter().zip(face.iter().cycle().skip(1)) {
            let [here, there] = [&from, to].map(|point| direction.dot(point) - limit);
            kept.extend((here <= 0.0).then_some(from));
            if (here <= 0.0) != (there <= 0.0) {
                kept.push(*rim.push_mut(from.lerp(to, here / (here - there))));
            }
        }
        *face = kept;
    }
    let middle = rim.iter().sum::<Vec3>() / rim.len() as f64;
    let across = direction.normalize().cross(&Vec3::ith(direction.iamin(), 1.0));
    let angle = |point: &Vec3| {
        (point - middle)
            .dot(&across)
            .atan2((point - middle).dot(&direction.normalize().cross(&across)))
    };
    rim.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    faces.push(rim);
    faces.retain(|face| face.len() >= 3);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::volume::{Kdop, Volume};

    #[test]
    fn a_ball_and_an_octahedron_have_their_areas() {
        let ball = Outline::of_box(&Vec3::x(), &Mat3::identity(), &Vec3::zeros(), 2.0);
        assert!((ball.area() - 16.0 * PI).abs() < 1e-12);
        let corners = [[Vec3::x(), Vec3::y(), Vec3::z()], [-Vec3::x(), -Vec3::y(), -Vec3::z()]];
        assert!(
            (Kdop::<7>::fit(corners.iter(), ()).outline().area() - 4.0 * 3_f64.sqrt()).abs() < 1e-9
        );
    }
}
