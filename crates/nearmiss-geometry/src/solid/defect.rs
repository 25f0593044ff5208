//! Meshes that bound no solid.
//!
//! The winding number is read on both sides of a sample of the surface, and of each piece. Where a mesh bounds a solid
//! it is nearly whole on both, and not zero on one.

use super::Topology;
use crate::{Mesh, Pose, Triangle, Vec3, rounding_slack};

/// Half of the spots are spread by area, and half by index, which also reaches small pieces.
const SPOTS: usize = 128;

/// The share of the spots at which the holes may leave the winding number in doubt.
const MOST_DOUBTFUL: f64 = 0.1;

/// Rims this close, as a share of an edge's length, are the two sides of one seam.
const SEAM_WIDTH: f64 = 0.01;

/// The most visits to edges of the rims that the checks of all pieces, or of all seams, may make.
const MOST_WORK: usize = 4_000_000;

/// Why a mesh has no inside. Each message goes on from "it".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// Neighbours disagree on which side is outside.
    #[error("has {0} edges whose triangles disagree on which side is outside; orient its faces alike")]
    Misoriented(usize),
    /// It is a sheet, a soup, or a shell with a large opening.
    #[error(
        "has {0} boundary edges, and its holes are too large to tell inside from outside; close them, or remove loose sheets"
    )]
    Open(usize),
    /// Some faces have nothing behind them.
    #[error("encloses nothing at triangle {0}, as doubled, reversed faces or a flat piece do; remove those")]
    Hollow(u32),
    /// Where such parts overlap, they would cancel.
    #[error("has parts that face outward, and at triangle {0} one that faces inward; orient them alike")]
    PartlyInward(u32),
    /// No triangle has any area.
    #[error("has no area, and so encloses nothing")]
    NoArea,
}

/// What the winding number beside a triangle shows.
#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Outward,
    Inward,
    Hollow,
    Doubtful,
}

impl Topology {
    /// Finds what keeps the mesh from bounding a solid. `crossings` is as for [`winding`](Self::winding), with no pose.
    pub fn check(&self, mesh: &Mesh, mut crossings: impl FnMut(&Vec3) -> i32) -> Result<(), Defect> {
        if let misoriented @ 1.. = if self.misoriented > 0 { self.misoriented } else { self.misoriented_seams(mesh) } {
            return Err(Defect::Misoriented(misoriented));
        }
        let (open, mut spots) = (Err(Defect::Open(self.rim.len())), Vec::new());
        let mut read = |id: u32| Some((self.beside(mesh, id, &mut crossings)?, id));
        let doubtful = |spots: &[(Spot, u32)]| spots.iter().filter(|(spot, _)| *spot == Spot::Doubtful).count();
        for id in spread_over(mesh) {
            spots.extend(read(id));
            if doubtful(&spots) as f64 > MOST_DOUBTFUL * SPOTS as f64 {
                return open;
            }
        }
        for faces in self.faces_of_each_piece.iter().step_by(self.stride(4 * self.faces_of_each_piece.len())) {
            let own: Vec<(Spot, u32)> = faces.iter().filter_map(|&id| read(id)).collect();
            if !own.is_empty() && doubtful(&own) == own.len() {
                return open;
            }
            spots.extend(own);
        }
        let first = |kind: Spot| spots.iter().find(|(spot, _)| *spot == kind).map(|&(_, id)| id);
        match (first(Spot::Hollow), first(Spot::Outward).and(first(Spot::Inward))) {
            _ if spots.is_empty() => Err(Defect::NoArea),
            (Some(id), _) => Err(Defect::Hollow(id)),
            (_, Some(id)) => Err(Defect::PartlyInward(id)),
            _ => Ok(()),
        }
    }

    /// How thinly to take some tests that each go through the rims, so as to stay within [`MOST_WORK`].
    fn stride(&self, tests: usize) -> usize {
        (tests.saturating_mul(self.rim.len() + 32)).div_ceil(MOST_WORK).max(1)
    }

    /// `None` if the triangle is too thin to have a spot well within it.
    fn beside(&self, mesh: &Mesh, id: u32, crossings: &mut impl FnMut(&Vec3) -> i32) -> Option<Spot> {
        let ([a, b, c], step) = (mesh.triangle(id), rounding_slack(mesh.reach()) / 16.0);
        let normal =
            (b - a).cross(&(c - a)).try_normalize(64.0 * step * (b - a).norm().max((c - a).norm()).max(1e-140))?;
        // The spot is off the lines along which a twin might be cut.
        let sides = [-step, step].map(|step| a + (b - a) * 0.31 + (c - a) * 0.37 + normal * step);
        let windings = sides.map(|side| self.winding(mesh, &Pose::IDENTITY, &side, crossings(&side)));
        Some(match windings.map(f64::round) {
            _ if windings.iter().any(|winding| (winding - winding.round()).abs() > 0.25) => Spot::Doubtful,
            [0.0, 0.0] => Spot::Hollow,
            [behind, ahead] if behind.min(ahead) < 0.0 => Spot::Inward,
            _ => Spot::Outward,
        })
    }

    /// The edges of the rims beside which another runs the same way. Across a crack or a T-junction they run opposite ways.
    fn misoriented_seams(&self, mesh: &Mesh) -> usize {
        let ends = |edge: &[u32; 2]| edge.map(|vertex| mesh.vertices()[vertex as usize]);
        let is_doubled = |&[a, b]: &[Vec3; 2]| {
            let (along, centre) = (b - a, a.lerp(&b, 0.47));
            let through_disc = |[p, q]: [Vec3; 2]| {
                let (from, to) = ((p - centre).dot(&along), (q - centre).dot(&along));
                let near = || (p.lerp(&q, from / (from - to)) - centre).norm() < SEAM_WIDTH * along.norm();
                if (from < 0.0) == (to < 0.0) || !near() {
                    0
                } else if from < 0.0 {
                    1
                } else {
                    -1
                }
            };
            self.rim.iter().map(ends).map(through_disc).sum::<i32>() > 1
        };
        self.rim.iter().step_by(self.stride(self.rim.len())).map(ends).filter(is_doubled).count()
    }
}

/// [`SPOTS`] triangles.
fn spread_over(mesh: &Mesh) -> impl Iterator<Item = u32> {
    let add = |total: &mut f64, [a, b, c]: Triangle| {
        *total += (b - a).cross(&(c - a)).norm();
        Some(*total)
    };
    let (areas, count): (Vec<f64>, _) = (mesh.triangles().scan(0.0, add).collect(), mesh.triangle_count());
    let by_area = move |share: f64| areas.partition_point(|&area| area <= share * areas[count - 1]).min(count - 1);
    let shares = (0..SPOTS / 2).map(|spot| (spot as f64 * 0.618_033_988_749_895 + 0.3).fract());
    shares.flat_map(move |share| [by_area(share) as u32, (share * count as f64) as u32])
}
